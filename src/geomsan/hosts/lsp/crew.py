"""The server's workers. One is the desk; the others check pages, so that none blocks it."""

import asyncio
import itertools
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from geomsan.hosts.lsp.messages import HEADER_BYTES, framed
from geomsan.model.findings import CannotRun

_PATIENCE = 1.5  # Seconds for which a job waits for a busy worker, before it gets a new one.
_MOST_AT_WORK = 4
_TO_CANCEL = 10  # Seconds. A worker that takes longer hangs in a plugin.

_TO_END = 2

_tasks: set[asyncio.Task[None]] = set()


def in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    _tasks.add(task := asyncio.ensure_future(work))  # The loop holds it only weakly.
    task.add_done_callback(_tasks.discard)
    return task


class Worker:
    """Threads tend its pipes: asyncio's own processes can hang a loop that ends as they start."""

    def __init__(self, configuration: Path, on_news: Callable[[Worker, str, Any], None]) -> None:
        self.is_alive = True
        self.built_at = 0  # Orders the builds by when they began.
        self._on_news, self._loop = on_news, asyncio.get_running_loop()
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[tuple[str, Any]]] = {}
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "geomsan.hosts.lsp.worker", configuration],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=configuration.parent,  # Where `mkdocs build` would be run.
            start_new_session=True,
        )
        for tend in (self._write, self._read):
            threading.Thread(target=tend, daemon=True).start()

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as stream:
            while message := self._unsent.get():
                stream.write(message)
                stream.flush()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_TO_END)
        self._process.kill()
        self._process.wait()

    def _read(self) -> None:
        assert self._process.stdout
        with suppress(RuntimeError), self._process.stdout as stream:  # The loop may be closed.
            with suppress(EOFError, pickle.UnpicklingError):
                while header := stream.read(HEADER_BYTES):
                    message = pickle.loads(stream.read(int.from_bytes(header)))
                    self._loop.call_soon_threadsafe(self._receive, *message)
            self._loop.call_soon_threadsafe(self._receive, 0, "died", None)

    def _receive(self, number: int, kind: str, content: Any) -> None:
        if waiting := self._waiting.pop(number, None):
            waiting.set_result((kind, content))
        elif self.is_alive:
            if kind == "died":
                self.stop()
            self._on_news(self, kind, content)

    def stop(self) -> None:
        self.is_alive = False
        self._unsent.put(None)
        while self._waiting:
            waiting = self._waiting.popitem()[1]
            if not self._loop.is_closed():
                waiting.set_result(("failure", "the process of the build died"))

    def tell(self, name: str, *arguments: object, number: int = 0) -> None:
        self._unsent.put(framed(number, name, arguments))

    def ask(self, name: str, *arguments: object) -> tuple[int, asyncio.Future[tuple[str, Any]]]:
        number = next(self._numbers)
        reply = self._waiting[number] = asyncio.get_running_loop().create_future()
        self.tell(name, *arguments, number=number)
        if not self.is_alive:
            self.stop()
        return number, reply


async def result_of(reply: asyncio.Future[tuple[str, Any]]) -> Any:
    kind, content = await asyncio.shield(reply)
    if kind == "failure":
        raise CannotRun(content)
    return content


class Crew:
    def __init__(self, configuration: Path, on_news: Callable[[Worker, str, Any], None]) -> None:
        self._start = partial(Worker, configuration, on_news)
        self._all: list[Worker] = []
        self.desk: Worker | None = None
        self._idle: list[Worker] = []
        self._at_work: set[Worker] = set()
        self._outdated: set[Worker] = set()
        self._freed = asyncio.Event()
        self._clock = itertools.count(1)

    def _new(self) -> Worker:
        self._all = [*(worker for worker in self._all if worker.is_alive), self._start()]
        return self._all[-1]

    def prepare(self) -> None:
        """Have a worker load its libraries ahead of the next job."""
        self._idle = self._idle or [self._new()]

    async def work(self, job: str, argument: object) -> Any:
        """The job's result. After a check, the worker is the desk, unless that has a later one."""
        worker = await self._take()
        began = next(self._clock)
        number, reply = worker.ask(job, argument)
        try:
            result = await result_of(reply)
        except asyncio.CancelledError:
            worker.tell("cancel", number)
            in_background(self._release_after(worker, reply))
            raise
        except CannotRun:
            worker.stop()  # A plugin that failed may be in any state, or be mended by now.
            self._release(worker)
            raise
        if job == "check" and (not self.desk or self.desk.built_at < began):
            self._at_work.discard(worker)
            worker.built_at, before, self.desk = began, self.desk, worker
            self._release(before)
        else:
            self._release(worker)
        return result

    async def _take(self) -> Worker:
        clock = asyncio.get_running_loop().time
        deadline = clock() + _PATIENCE
        while not (alive := [worker for worker in self._idle if worker.is_alive]):
            has_waited = clock() > deadline and len(self._at_work) < _MOST_AT_WORK
            if not self._at_work or has_waited:
                self._idle = [self._new()]
                continue
            self._freed.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE / 3):
                    await self._freed.wait()
        self._at_work.add(worker := alive.pop())
        self._idle = alive
        return worker

    async def _release_after(self, worker: Worker, reply: asyncio.Future[Any]) -> None:
        if not (await asyncio.wait([reply], timeout=_TO_CANCEL))[0]:
            worker.stop()
        self._release(worker)

    def _release(self, worker: Worker | None) -> None:
        if worker:
            self._at_work.discard(worker)
            if self._idle or worker in self._outdated or not worker.is_alive:
                worker.stop()
                self._outdated.discard(worker)
            else:
                self._idle = [worker]
        self._freed.set()

    def renew(self) -> None:
        """What the workers have loaded has changed. The desk stays until there is a new one."""
        self._outdated |= self._at_work | ({self.desk} if self.desk else set())
        while self._idle:
            self._idle.pop().stop()

    def stop(self) -> None:
        for worker in self._all:
            worker.stop()
