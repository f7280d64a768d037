"""Runs tasks in child processes, side by side, and ends those that hang or flood."""

import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from geomsan.model import limits

type Send = Callable[[Any], None]

# Messages to the supervisor itself.
DONE, RESTART_CLOCK, BUFFERS_OUTPUT, STREAMS_OUTPUT = "done", "restart", "buffers", "streams"

TOO_MUCH_OUTPUT = "the code prints more than {:,} bytes"
_JOURNAL, _SHELL_OUTPUT = ".journal", ".shell"
_serial = itertools.count()
_TICK = 0.1
_FLOOD = 4 * limits.HTML_OUTPUT_BYTES


class Task(NamedTuple):
    function: Callable[..., None]  # Called with a `Send`, then the arguments.
    arguments: tuple[Any, ...]
    method: str  # "fork" or "spawn"
    # Has another process start it, given its pipe and its output file. None if that fails.
    launch: Callable[[Any, str], Any] | None = None
    head_start: float = 0  # The seconds that it has then used up already.


class Ended(NamedTuple):
    task: int
    messages: list[Any]
    accident: str  # Why it stopped early, if it did.
    seconds: float = 0


def cores() -> int:
    return os.process_cpu_count() or 1


def start_method() -> str:
    """On macOS the system's libraries do not survive a fork, and Windows has none."""
    return os.environ.get("GEOMSAN_START_METHOD") or (
        "fork" if sys.platform == "linux" else "spawn"
    )


def has_subinterpreters() -> bool:
    """Then a fork of this process crashes."""
    interpreters = sys.modules.get("_interpreters")
    return interpreters is not None and len(interpreters.list_all()) > 1


class Line:
    """A child's connection with its supervisor."""

    def open(self, pipe: Any, output: str, own_group: bool, sent: bytes = b"") -> None:
        if own_group and hasattr(os, "setsid"):
            os.setsid()
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
        descriptor = os.open(output, flags)
        os.dup2(descriptor, 1)
        os.close(descriptor)
        self._pipe = pipe
        self.shell_output = output + _SHELL_OUTPUT  # What a session's shell prints goes here.
        self._journal = open(output + _JOURNAL, "wb")  # noqa: SIM115 - Open until the process ends.
        self._journal.write(sent)
        self._journal.flush()

    def send(self, message: Any) -> None:
        if isinstance(message, str):
            self._pipe.send(message)
        else:  # Read when the task ends, however it does, without waking the supervisor now.
            self._journal.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            self._journal.flush()

    def close(self) -> bytes:
        """Gives what was sent, for a line that is opened in its place."""
        self._pipe.close()
        self._journal.close()
        with open(self._journal.name, "rb") as journal:
            return journal.read()


_lines: list[Line] = []  # Those of the processes that this one is a fork of, and its own.


def line() -> Line:
    return _lines[-1]


def _begin(task: Task, pipe: Any, output: str, own_group: bool) -> None:
    _lines.append(own := Line())
    own.open(pipe, output, own_group)
    task.function(own.send, *task.arguments)
    own.send(DONE)
    os._exit(0)  # Without waiting for threads that the author's code left running.


class _Child:
    def __init__(self, index: int, task: Task, scratch: str, timeout: float | None) -> None:
        context: Any = multiprocessing.get_context(task.method)
        self.index, self.timeout = index, timeout
        self.output = os.path.join(scratch, f"{os.getpid()}-{next(_serial)}")
        self.pipe, far_end = context.Pipe(duplex=False)
        self.process: Any = task.launch and task.launch(far_end, self.output)
        self.started = self.first_started = time.monotonic() - task.head_start * bool(self.process)
        if not self.process:
            # A slider's positions have no clock of their own, and stay in their page's group.
            arguments = task._replace(launch=None), far_end, self.output, timeout is not None
            self.process = context.Process(target=_begin, args=arguments)
            self.process.start()
        far_end.close()
        self.memory_before: int | None = None

    def receive(self) -> str | None:
        """None while the child goes on; then why it stopped, or "" if it finished."""
        with suppress(EOFError, OSError):
            while self.pipe.poll():
                message = self.pipe.recv()
                if message == DONE:
                    return ""
                if message == RESTART_CLOCK:
                    self.started = time.monotonic()
                else:
                    self.memory_before = self.memory() if message == BUFFERS_OUTPUT else None
            if self.process.exitcode is None or self.pipe.poll():
                return None
        self.process.join(1)
        return _death(self.process.exitcode)

    def memory(self) -> int:
        import psutil

        with suppress(psutil.Error):
            return psutil.Process(self.process.pid).memory_info().rss
        return 0

    def overstep(self) -> str | None:
        if self.timeout is not None and time.monotonic() - self.started > self.timeout:
            return (
                f"timed out: the page ran for more than {self.timeout:g} s (the `timeout` option)"
            )
        printed = _size(self.output) + _size(self.output + _SHELL_OUTPUT)
        if self.memory_before is not None:
            printed += self.memory() - self.memory_before
        return TOO_MUCH_OUTPUT.format(limits.HTML_OUTPUT_BYTES) if printed > _FLOOD else None

    def end(self) -> None:
        if sys.platform == "win32":
            kill_descendants(self.process.pid)
        elif self.timeout is not None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.pipe.close()

    def messages(self) -> list[Any]:
        """Once it has ended: all that it sent whole."""
        found = []
        journal = self.output + _JOURNAL
        with suppress(OSError, EOFError, pickle.UnpicklingError), open(journal, "rb") as file:
            while True:
                found.append(pickle.load(file))
        for path in (self.output, self.output + _SHELL_OUTPUT, journal):
            with suppress(OSError):
                os.remove(path)
        return found


def _size(path: str) -> int:
    with suppress(OSError):
        return os.path.getsize(path)
    return 0


def _death(code: int | None) -> str:
    if code is not None and code < 0:
        return f"the process died of {signal.Signals(-code).name}"
    return f"the process exited with status {code} before the page was done"


def _is_childless() -> bool:
    """Where the system can tell, which is far quicker than listing all its processes."""
    if sys.platform == "linux":
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return True
    return False


def kill_descendants(pid: int, sparing: Collection[int] = ()) -> None:
    if pid == os.getpid() and _is_childless():
        return
    import psutil

    with suppress(psutil.Error):
        killed = []
        for process in psutil.Process(pid).children(recursive=True):
            if process.pid in sparing:
                continue
            with suppress(psutil.Error):
                # multiprocessing's helper ends with us, and complains if it is ended sooner.
                if "resource_tracker" not in "".join(process.cmdline()[-1:]):
                    process.kill()
                    killed.append(process)
        psutil.wait_procs(killed, timeout=1)


def supervise(
    tasks: Iterable[Task | None],
    scratch: str,
    timeout: float | None = None,
    each_tick: Callable[[], None] = lambda: None,
) -> Iterator[Ended]:
    """Each task as it ends. Closing the iterator ends those that are still running.

    A task is taken when a core is free. None says that no other can start before one has ended.
    """
    waiting, numbers = iter(tasks), itertools.count()
    running: list[_Child] = []
    unreaped: list[Any] = []
    next_tick = 0.0

    def fill() -> None:
        while len(running) < cores() and (task := next(waiting, None)):
            running.append(_Child(next(numbers), task, scratch, timeout))
            unreaped[:] = [*(p for p in unreaped if p.exitcode is None), running[-1].process]

    try:
        fill()
        while running:
            ready = wait([child.pipe for child in running], _TICK)
            if is_tick := time.monotonic() >= next_tick:
                next_tick = time.monotonic() + _TICK
                each_tick()
            for child in [child for child in running if is_tick or child.pipe in ready]:
                accident = child.receive()
                if accident is None and is_tick:
                    accident = child.overstep()
                if accident is not None:
                    running.remove(child)
                    child.end()
                    seconds = time.monotonic() - child.first_started
                    fill()
                    yield Ended(child.index, child.messages(), accident, seconds)
                    fill()
    finally:
        for child in running:
            child.end()
        for process in unreaped:
            process.join()
