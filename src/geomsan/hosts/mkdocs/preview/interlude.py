"""Lets another thread use the site while the build only waits for slow code."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from geomsan.model.findings import CannotRun
from geomsan.running.runner import Runner


class Interlude:
    def __init__(self, runner: Runner) -> None:
        self._turn = threading.Lock()
        self._is_waiting = False
        self._guest: threading.Thread | None = None
        self._run = runner.run
        vars(runner)["run"] = self._run_in_turn

    @contextmanager
    def taken(self) -> Iterator[bool]:
        """Whether the build is waiting. If so it goes on waiting, and no other code can run."""
        with self._turn:
            self._guest = threading.current_thread()
            try:
                yield self._is_waiting
            finally:
                self._guest = None

    def _run_in_turn(self, *arguments: Any, **options: Any) -> Iterator[Any]:
        if self._guest is threading.current_thread():
            raise CannotRun("other code is running")
        return self._awaited(self._run(*arguments, **options))

    def _awaited(self, replies: Iterator[Any]) -> Iterator[Any]:
        while True:
            self._is_waiting = True
            try:
                reply = next(replies, None)
            finally:
                with self._turn:
                    self._is_waiting = False
            if reply is None:
                return
            yield reply
