"""Follows `multiprocessing` and joblib into the processes that they start."""

import os
from collections.abc import Callable
from typing import Any

from geomsan.patches.calls import Notice, Watched, watch

SPAWNERS = ("multiprocessing.spawn", "joblib.externals.loky.backend.spawn", "loky.backend.spawn")


class _Errand:
    """Unpickling it runs the code."""

    def __init__(self, code: str) -> None:
        self._code = code

    def __reduce__(self) -> tuple[Callable[..., None], tuple[object, ...]]:
        return exec, (self._code, {})


def run_in_spawned(spawner: Any, code: Callable[[], str]) -> None:
    """A new interpreter first unpickles what prepares it, and ignores a key it does not know."""
    prepare = spawner.get_preparation_data

    def with_errand(*arguments: Any, **keywords: Any) -> Any:
        return prepare(*arguments, **keywords) | {"geomsan": _Errand(code())}

    spawner.get_preparation_data = with_errand


def watch_exit(notice: Notice) -> None:
    watch(os, "_exit", notice)


def watch_replies(connection: Any, notice: Notice) -> None:
    send = Watched(connection.Connection._send_bytes, notice)
    connection.Connection._send_bytes = lambda *arguments: send(*arguments)
