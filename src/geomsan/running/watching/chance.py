"""Notices code whose result the next run need not repeat: it reads the clock or draws unseeded.

What the author's code asks for makes the page rerun. A library that times itself or names a file
does not, but one that may have learnt the date makes the result last only for the day.
"""

import atexit
import dis
import os
import random
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from os import urandom  # Before it is watched.
from types import CodeType, FrameType
from typing import Any

from geomsan.patches import calls, clocks, imports, pools
from geomsan.running.steps.disturbance import global_state, is_same_state
from geomsan.running.watching.hints import CLOCK, UNSEEDED
from geomsan.running.watching.tracking import Tracker, package_of

# They time their own waiting, and name their own files and keys.
_HOUSEKEEPING = {
    *("threading", "selectors", "queue", "subprocess", "asyncio", "concurrent"),
    *("multiprocessing", "tempfile", "socket"),
}
_QUIET = {"matplotlib", "PIL", "fontTools", "geomsan", "markdown_exec"}
_ASKS_TIME = {"now", "utcnow", "today"}
# NumPy and pandas turn "now" into the time in native code.
_NATIVE_DATES = {"datetime64", "Timestamp", "Period", "to_datetime", "date_range", "DatetimeIndex"}
_DATE_TYPE = re.compile(r"[<>=]?(?:datetime64|M8|parse_dates)\b")
_LOG_TIMES = {"created", "relativeCreated", "msecs"}
_ASKS_CHANCE = re.compile(r"(?<![a-z])rand|shuffle")
# The interpreter of a pool may be another, which lacks geomsan.
_IN_SPAWNED = """
try:
    from geomsan.running.watching.chance import watch_spawned
except ImportError:
    pass
else:
    watch_spawned({!r})
"""
# A subinterpreter starts with neither the author's folders nor any of this watch.
_IN_INTERPRETER = "import sys; sys.path[:] = {!r}\n"
_AFTER_A_CALL = """
import sys
sys.stdout.flush()
if watch := sys.modules.get("geomsan.running.watching.chance"):
    watch.check_spawned()
"""
_until_exit = ExitStack()
_spawned: list[Chance] = []


class _GlobalGenerator:
    """`random` or `numpy.random`: a draw before any seed changes a state nobody chose."""

    def __init__(self, tracker: Tracker, module: Any, restorer: str) -> None:
        self.tracker, self.state = tracker, partial(global_state, module.__name__)
        self.reseed, self.restore = module.seed, getattr(module, restorer)
        self.unchosen: list[object] = []  # The states that it has had without a seed.
        self.unseeded_state: object = None
        self.forget_seed()
        calls.watch(module, "seed", self.on_seed)
        calls.watch(module, restorer, self.on_restore)

    @property
    def is_seeded(self) -> bool:
        return self.unseeded_state is None

    def shuffle(self) -> None:
        self.reseed(int.from_bytes(urandom(4)))  # NumPy takes far longer to choose one itself.
        self.forget_seed()

    def forget_seed(self) -> None:
        if (state := self.state()) is not self.unseeded_state:
            self.unseeded_state = state
            self.unchosen.append(state)

    def excuse(self) -> None:
        if not self.is_seeded:
            self.forget_seed()

    def on_restore(self, _: FrameType, *arguments: object, **keywords: object) -> None:
        """Going back to a state from before the seed takes the seed back."""
        self.check()
        self.restore(*arguments, **keywords)
        state = self.state()
        if any(is_same_state(state, earlier) for earlier in self.unchosen):
            self.unseeded_state = state

    def on_seed(self, _: FrameType, *arguments: object, **keywords: object) -> None:
        self.check()
        self.unseeded_state = None
        if next(iter([*arguments, *keywords.values()]), None) is None:
            self.tracker.always_rerun(UNSEEDED)

    def check(self) -> None:
        if not (self.is_seeded or is_same_state(self.state(), self.unseeded_state)):
            self.tracker.always_rerun(UNSEEDED)


class _TorchGenerator:
    """PyTorch remembers its seed, so nothing needs wrapping."""

    def __init__(self, tracker: Tracker, torch: Any) -> None:
        self.tracker, self.generator = tracker, torch.default_generator
        self.shuffle()

    def shuffle(self) -> None:
        self.seed = self.generator.seed()
        self.excuse()

    @property
    def is_seeded(self) -> bool:
        return bool(self.generator.initial_seed() != self.seed)

    def state(self) -> object:
        return self.generator.get_state().tolist()

    def excuse(self) -> None:
        self.unseeded_state = self.generator.get_state()

    def check(self) -> None:
        if not (self.is_seeded or self.generator.get_state().equal(self.unseeded_state)):
            self.tracker.always_rerun(UNSEEDED)


class Chance:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.generators: list[_GlobalGenerator | _TorchGenerator] = []
        self._numpy_draws: list[tuple[int, int]] = []  # Each as a frame, and the place in it.
        self._texts: list[str] = []  # Those of each block, tie and module of the author's.
        self._parses_dates = self._says_now = self._has_logged = self._reads_log_times = False
        self._is_child = False
        self.generators.append(_GlobalGenerator(tracker, random, "setstate"))
        tracker.after_import("numpy.random", self._watch_numpy)
        tracker.after_import("torch", lambda m: self.generators.append(_TorchGenerator(tracker, m)))
        tracker.after_import("polars", lambda m: clocks.watch_polars(m, self._on_draw))
        tracker.after_import("pyarrow.compute", lambda m: clocks.watch_arrow(m, self._on_draw))
        tracker.after_import("sympy.core.random", lambda m: clocks.watch_sympy(m, self._on_entropy))
        tracker.after_import("uuid", lambda m: clocks.watch_uuids(m, self._on_timestamp))
        for spawner in pools.SPAWNERS if tracker.has_kernel else ():
            tracker.after_import(spawner, lambda m: pools.run_in_spawned(m, self._errand))
        tracker.after_import(
            "concurrent.interpreters",
            lambda m: pools.run_in_interpreters(m, self._on_interpreter, _AFTER_A_CALL),
        )
        if tracker.has_kernel:
            os.register_at_fork(after_in_child=self._on_fork)
        tracker.listeners["exec"] = self._inspect
        tracker.at_end.append(self._check)
        clocks.watch_clocks(self._on_stopwatch, self._on_timestamp, self._on_calendar)
        clocks.watch_entropy(self._on_entropy)
        self._loading: list[str] = []  # The modules being imported, the innermost last.
        imports.watch_loading(self._before_import, self._after_import)

    def shuffle(self) -> None:
        """Forked workers inherit one state, which would make unseeded code look stable."""
        for generator in self.generators:
            generator.shuffle()

    def states(self) -> list[object]:
        return [generator.state() for generator in self.generators]

    @property
    def is_seeded(self) -> bool:
        return any(generator.is_seeded for generator in self.generators)

    def has_drawn_since(self, states: list[object]) -> bool:
        return not all(map(is_same_state, self.states(), states, strict=False))

    def _errand(self) -> str:
        return _IN_SPAWNED.format(self.tracker.root) if self.tracker.active else ""

    def _on_interpreter(self) -> str:
        """Gives the code that it is to run first."""
        self.tracker.run_opaque_code("it starts an interpreter")
        errand = self._errand() if self.tracker.has_kernel else ""
        return _IN_INTERPRETER.format(list(map(str, sys.path))) + errand

    def _on_fork(self) -> None:
        """Python reseeds `random` in a fork. NumPy's seed is copied, but not who gets a task."""
        if self.tracker.active:
            for generator in self.generators:
                if isinstance(generator, _GlobalGenerator):
                    generator.forget_seed()
            self.watch_child()

    def watch_child(self) -> None:
        """A pool's process is killed without notice, so it is checked before each reply."""
        if not self._is_child:
            self._is_child = True
            watch_replies = partial(pools.watch_replies, notice=self.check_draws)
            self.tracker.after_import("multiprocessing.connection", watch_replies)
            pools.watch_exit(self.check_draws)
            atexit.register(self.check_draws)

    def _is_authors_turn(self) -> bool:
        return not self._loading or self._loading[-1] in self.tracker.found.modules

    def _before_import(self, name: str) -> None:
        if self.tracker.active and self._is_authors_turn():
            for generator in self.generators:
                generator.check()
        self._loading.append(name)

    def _after_import(self, name: str) -> None:
        """What a library draws as it loads is for its own use, and reaches no result."""
        if name in self._loading:
            self._loading.remove(name)
        for generator in self.generators if self.tracker.active else ():
            if name in self.tracker.found.modules:
                generator.check()
            elif self._is_authors_turn():
                generator.excuse()

    def _check(self) -> None:
        self.check_draws()
        self.tracker.tell("scan", *self._texts)
        if self._has_logged and self._reads_log_times:
            self.tracker.always_rerun(CLOCK)
        if self._parses_dates:
            self.tracker.tell("parse_dates")

    def check_draws(self, *_: object, **__: object) -> None:
        for generator in self.generators:
            generator.check()
        if self._numpy_draws:
            self.tracker.always_rerun(UNSEEDED)

    def _wanted_by(self, frame: FrameType | None) -> FrameType | None:
        """The frame that gets the answer, unless the standard library keeps it for itself."""
        while frame and self.tracker.is_standard(frame):
            if package_of(frame) in (*_HOUSEKEEPING, "logging", "importlib"):
                return None
            frame = frame.f_back
        return frame

    def _is_asked_for(self, frame: FrameType) -> bool:
        return self.tracker.wrote(self._wanted_by(frame))

    def _called_by_author(self, frame: FrameType) -> str:
        """The name of the function through which the author's code led here."""
        called, caller = frame, frame.f_back
        while caller and not self.tracker.wrote(called) and not self.tracker.wrote(caller):
            called, caller = caller, caller.f_back
        return called.f_code.co_name if caller else ""

    def _on_draw(self, frame: FrameType) -> None:
        if not self.tracker.in_library_import(frame):
            self.tracker.always_rerun(UNSEEDED)

    def _on_entropy(self, frame: FrameType, *_: object) -> None:
        """A library also draws on its way to a sure result, as SymPy does to factor."""
        if not (self.tracker.active and (user := self._wanted_by(frame))):
            return
        if self.tracker.wrote(user) or (
            package_of(user) not in _QUIET and _ASKS_CHANCE.search(self._called_by_author(user))
        ):
            self._on_draw(user)

    def _on_stopwatch(self, frame: FrameType, *_: object) -> None:
        if self.tracker.active and self._is_asked_for(frame):
            self.tracker.always_rerun(CLOCK)

    def _on_timestamp(self, frame: FrameType, *_: object) -> None:
        if self.tracker.active and not self.tracker.in_library_import(frame):
            self._on_calendar(frame)

    def _on_calendar(self, frame: FrameType, *_: object, **__: object) -> None:
        tracker = self.tracker
        if not tracker.active or (package_of(frame) in _HOUSEKEEPING and not tracker.wrote(frame)):
            return
        self._has_logged |= package_of(frame) == "logging"
        if self._is_asked_for(frame) or self._called_by_author(frame) in _ASKS_TIME:
            tracker.always_rerun(CLOCK)
        elif package_of(tracker.asker(frame)) not in _QUIET and not _is_trying_a_label(frame):
            tracker.depend("year" if _only_learns_the_year(frame) else "day", "")

    def _watch_numpy(self, module: Any) -> None:
        def on_draw(frame: FrameType) -> None:
            if self.tracker.active and not self.tracker.in_library_import(frame):
                self._numpy_draws.append((id(frame), frame.f_lasti))

        def on_reseed(frame: FrameType) -> None:
            if (place := (id(frame), frame.f_lasti)) in self._numpy_draws:
                self._numpy_draws.remove(place)

        self.generators.append(_GlobalGenerator(self.tracker, module, "set_state"))
        clocks.watch_numpy_entropy(module, on_draw, on_reseed)

    def _inspect(self, code: object) -> None:
        """Native code reads the clock unseen, but the author has to ask it by name."""
        if not (isinstance(code, CodeType) and self.tracker.is_authors(code.co_filename)):
            return
        parts = list(_parts(code))
        texts = {text for part in parts for text in _texts(part.co_consts)}
        self._says_now |= any(text.strip().lower() in _ASKS_TIME for text in texts)
        self._parses_dates |= any(map(_DATE_TYPE.match, texts)) or any(
            _NATIVE_DATES.intersection(part.co_names) for part in parts
        )
        self._reads_log_times |= any(_LOG_TIMES.intersection(part.co_names) for part in parts)
        if self._parses_dates:
            self.tracker.depend("day", "")
            if self._says_now:
                self.tracker.always_rerun(CLOCK)
        methods = (f"{name}()" for part in parts for name in _methods_asking_time(part))
        if said := "\n".join([*sorted(texts), *methods]):
            self._texts.append(said)


class _SpawnedTracker(Tracker):
    def is_authors(self, filename: str) -> bool:
        """cloudpickle's name for the functions that it sends, and an interpreter's for a text."""
        return filename in ("<dynamic-code>", "<script>") or super().is_authors(filename)


def watch_spawned(root: str) -> None:
    """In a new interpreter of a page's pool. All that it runs is the page's."""
    tracker = _SpawnedTracker(root, {})
    _spawned.append(chance := Chance(tracker))
    chance.watch_child()
    _until_exit.enter_context(tracker.watching())


def check_spawned() -> None:
    """A subinterpreter may never be closed, so it is checked after each call."""
    for chance in _spawned:
        chance.check_draws()


def _is_trying_a_label(frame: FrameType | None) -> bool:
    """matplotlib parses a bar's label as a date, only to log a hint, and that looks up today."""
    while package_of(frame) == "dateutil":
        frame = frame and frame.f_back
    return frame is not None and frame.f_globals.get("__name__") == "matplotlib.category"


def _only_learns_the_year(frame: FrameType) -> bool:
    """dateutil, which matplotlib and pandas load, notes it to read years of two digits."""
    return package_of(frame) == "dateutil" and frame.f_code.co_qualname == "parserinfo.__init__"


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _parts(constant)


def _texts(constants: tuple[object, ...] | frozenset[object]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, tuple | frozenset):
            yield from _texts(constant)
        elif isinstance(constant, str | bytes):
            yield constant if isinstance(constant, str) else constant.decode("latin-1")


def _methods_asking_time(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code) if _ASKS_TIME.intersection(code.co_names) else ():
        if step.opname == "LOAD_ATTR" and step.argval in _ASKS_TIME:
            yield step.argval
