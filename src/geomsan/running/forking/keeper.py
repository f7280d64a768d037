"""A keeper is a paused copy of a worker, from which the nursery has other workers forked.

It waits on a connection whose other end only the nursery has, so it cannot outlive the nursery.
"""

import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any, NamedTuple

from geomsan.model.dependencies import Dependency
from geomsan.running.processes import supervisor
from geomsan.running.watching import channel


class Label(NamedTuple):
    """What a keeper holds."""

    key: Any  # By which the nursery knows what it is good for.
    tag: int  # Of its ledger.
    conditions: dict[Dependency, str]
    seconds: float  # That the job took to get there.
    has_drawn: bool  # Its libraries drew from a global generator as they loaded, as Rich does.


def pause(registry: socket.socket, label: Callable[[], Label]) -> Any:
    """Leave a keeper behind and give None. In each worker forked from it, give that one's order."""
    line = supervisor.line()
    if child := os.fork():
        with suppress(ChildProcessError):
            os.waitpid(child, 0)
        return None
    try:
        os.setsid()  # The worker's group is killed when the job ends.
        made, sent = label(), line.close()
        ours, theirs = Pipe()
        socket.send_fds(registry, [b"."], [theirs.fileno()])
        theirs.close()
        if os.fork():  # The keeper is then the nursery's child, and none of the job's.
            os._exit(0)
        ours.send((os.getpid(), made))
        order, output, descriptor = _serve(ours)
        line.open(Connection(descriptor), output, own_group=True, sent=sent)
    except BaseException:
        os._exit(0)
    return order


def _serve(nursery: Connection[Any, Any]) -> tuple[Any, str, int]:
    """Returns only in a fork."""
    while True:
        request = nursery.recv()
        if isinstance(request, int):
            ended, status = os.waitpid(request, os.WNOHANG)
            nursery.send(os.waitstatus_to_exitcode(status) if ended else None)
            continue
        descriptor = recv_handle(nursery)
        if not (child := os.fork()):
            nursery.close()
            return request[0], request[1], descriptor
        os.close(descriptor)
        nursery.send(child)


class Keeper:
    """The nursery's handle on one."""

    def __init__(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self.connection: Connection[Any, Any] = Connection(descriptor)
        self.pid: int
        self.label: Label
        self.pid, self.label = self.connection.recv()

    def launch(self, order: object, pipe: Any, output: str) -> Forked | None:
        """None if the keeper has died."""
        with suppress(EOFError, OSError):
            self.connection.send((order, output))
            send_handle(self.connection, pipe.fileno(), self.pid)
            return Forked(self, self.connection.recv())
        return None

    def end(self) -> None:
        self.connection.close()
        with suppress(OSError):
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        if channel.is_open():
            channel.request("drop", self.label.tag)


class Forked:
    """A keeper's child, with as much of `multiprocessing.Process` as the supervisor uses."""

    def __init__(self, keeper: Keeper, pid: int) -> None:
        self._keeper, self.pid = keeper, pid
        self._exitcode: int | None = None

    @property
    def exitcode(self) -> int | None:
        if self._exitcode is None:
            try:
                self._keeper.connection.send(self.pid)
                self._exitcode = self._keeper.connection.recv()
            except EOFError, OSError:
                self.kill()
                self._exitcode = -signal.SIGKILL
        return self._exitcode

    def kill(self) -> None:
        if self._exitcode is None:
            with suppress(OSError):
                os.kill(self.pid, signal.SIGKILL)

    def join(self, timeout: float = float("inf")) -> None:
        deadline = time.monotonic() + timeout
        while self.exitcode is None and time.monotonic() < deadline:
            time.sleep(0.002)
