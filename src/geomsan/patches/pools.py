"""Follows `multiprocessing`, joblib and `concurrent.interpreters` into what they start."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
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


def run_in_interpreters(interpreters: Any, first: Callable[[], str], after_each: str) -> None:
    """Have each new one run some code first, and other code after all that it is asked to do."""
    create, kind = interpreters.create, interpreters.Interpreter
    execute = kind.exec
    prepared = set()

    def run(interpreter: Any, code: str) -> None:
        execute(interpreter, f"exec({code!r}, {{}})")  # Its `__main__` gains no name.

    @wraps(create)
    def create_prepared() -> Any:
        interpreter = create()
        run(interpreter, first())
        prepared.add(interpreter.id)
        return interpreter

    def followed(method: Any) -> Any:
        @wraps(method)
        def follow(interpreter: Any, *arguments: Any) -> Any:
            try:
                return method(interpreter, *arguments)
            finally:
                if interpreter.id in prepared:
                    with suppress(interpreters.InterpreterError):  # It is closed, or busy.
                        run(interpreter, after_each)

        return follow

    interpreters.create = create_prepared
    kind.exec, kind._call = followed(execute), followed(kind._call)


def watch_exit(notice: Notice) -> None:
    watch(os, "_exit", notice)


def watch_replies(connection: Any, notice: Notice) -> None:
    send = Watched(connection.Connection._send_bytes, notice)
    connection.Connection._send_bytes = lambda *arguments: send(*arguments)
