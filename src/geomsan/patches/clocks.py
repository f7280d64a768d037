"""Reports reads of the clock and unseeded draws, in the standard library and in others."""

import datetime
import functools
import gc
import inspect
import os
import random
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from geomsan.patches.calls import Notice, Watched, watch

_STOPWATCHES = ("monotonic", "perf_counter", "process_time", "thread_time")
# These read the clock unless they are given a time, as their last argument of so many.
_CALENDARS = {"localtime": 1, "gmtime": 1, "ctime": 1, "asctime": 1, "strftime": 2}


def _edit_type(owner: type, name: str, change: Callable[[Any], Any]) -> None:
    """A subclass would change every `type(x) is datetime`, so the C type's own table is edited."""
    (table,) = gc.get_referents(vars(owner))
    table[name] = change(table[name])
    sys._clear_internal_caches()


def watch_clocks(on_stopwatch: Notice, on_timestamp: Notice, on_calendar: Notice) -> None:
    def unless_given(count: int) -> Notice:
        def notice(frame: FrameType, *arguments: object) -> None:
            if len(arguments) < count or arguments[-1] is None:
                on_calendar(frame)

        return notice

    for clock in (*_STOPWATCHES, "time", "clock_gettime"):
        for name in (clock, f"{clock}_ns"):
            if hasattr(time, name):
                watch(time, name, on_stopwatch if clock in _STOPWATCHES else on_timestamp)
    watch(os, "times", on_stopwatch)
    for name, count in _CALENDARS.items():
        watch(time, name, unless_given(count))
    for owner, name in (
        (datetime.datetime, "now"),
        (datetime.datetime, "utcnow"),
        (datetime.date, "today"),
    ):
        _edit_type(owner, name, lambda method: classmethod(Watched(method, on_calendar)))


def watch_uuids(uuid: Any, on_timestamp: Notice) -> None:
    """`uuid1` leaves the clock to the system's library, if there is one."""
    if uuid._generate_time_safe:
        watch(uuid, "_generate_time_safe", on_timestamp)


def watch_entropy(on_draw: Notice) -> None:
    watch(os, "urandom", on_draw)
    if hasattr(os, "getrandom"):
        watch(os, "getrandom", on_draw)
    random._urandom = os.urandom  # type: ignore[attr-defined]
    seed = random.Random.seed

    def seeded(generator: random.Random, a: Any = None, version: int = 2) -> None:
        if a is None:
            on_draw(sys._getframe(1))
        seed(generator, a, version)

    random.Random.seed = seeded  # type: ignore[method-assign,assignment]


def watch_numpy_entropy(module: Any, on_draw: Notice, on_reseed: Notice) -> None:
    """`RandomState(seed)` draws entropy, and at once puts the seed in its place."""
    draw = module.bit_generator.randbits

    def randbits(count: int) -> Any:
        on_draw(sys._getframe(1))
        return draw(count)

    def reporting(method: Any) -> Any:
        def reseed(generator: Any, seed: Any) -> Any:
            if seed is not None:
                on_reseed(sys._getframe(1))
            return method(generator, seed)

        return reseed

    module.bit_generator.randbits = randbits
    _edit_type(module.MT19937, "_legacy_seeding", reporting)


def watch_polars(polars: Any, on_draw: Notice) -> None:
    """Its generator is native. A series draws through an expression."""
    seeds: list[object] = []

    def reporting(method: Any) -> Any:
        @functools.wraps(method)
        def draw(*arguments: Any, **keywords: Any) -> Any:
            result = method(*arguments, **keywords)
            given = inspect.signature(method).bind_partial(*arguments, **keywords).arguments
            draws = method.__name__ != "rank" or given.get("method") == "random"
            if draws and given.get("seed") is None and not seeds:
                on_draw(sys._getframe(1))
            return result

        return draw

    lists = polars.expr.list.ExprListNameSpace
    for owner in (polars.Expr, lists, polars.DataFrame, polars.LazyFrame):
        for name in vars(owner).keys() & {"sample", "shuffle", "rank"}:
            setattr(owner, name, reporting(getattr(owner, name)))
    watch(polars, "set_random_seed", lambda *_, **__: seeds.append(True))


def watch_arrow(compute: Any, on_draw: Notice) -> None:
    def notice(frame: FrameType, *_: object, initializer: object = "system", **__: object) -> None:
        if initializer == "system":
            on_draw(frame)

    watch(compute, "random", notice)


def watch_sympy(module: Any, on_draw: Notice) -> None:
    """It has a `Random` of its own, whose other methods all draw through these two."""
    seeds: list[object] = [None]

    def notice(frame: FrameType, *_: object) -> None:
        if seeds[-1] is None:
            on_draw(frame)

    for name in ("random", "getrandbits"):
        setattr(module.rng, name, Watched(getattr(module.rng, name), notice))
    watch(module, "random", notice)
    module.rng.seed = Watched(module.rng.seed, lambda _, a=None, *__, **___: seeds.append(a))
