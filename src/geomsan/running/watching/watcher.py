"""The process that the kernel reports to. It keeps a ledger for each job."""

import os
import pickle
import socket
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn

from geomsan.cache import fingerprints
from geomsan.cache.dependencies import World
from geomsan.running.watching import channel, seccomp
from geomsan.running.watching.ledger import Ledger
from geomsan.running.watching.syscalls import (
    Observer,
    forget_memory,
    is_about_a_library,
    read_memory,
)


def start(*unneeded: int) -> None:
    """Go on in a child that the kernel reports on, if it will. The watcher closes `unneeded`.

    The watcher is the parent, since most systems let only an ancestor read a process's memory.
    """
    machine = seccomp.this_machine()
    if not machine:
        return
    if channel.is_open():  # A page is building another site, and a process has only one listener.
        channel.request("unseen", "it runs geomsan")
        channel.carry(0)
        return
    ours, theirs = socket.socketpair()
    if child := os.fork():
        theirs.close()
        for descriptor in unneeded:
            os.close(descriptor)
        _watch(child, ours, machine)
    ours.close()
    listeners: SimpleQueue[int | None] = SimpleQueue()

    def hand_over() -> None:  # In a thread without the filter, as nobody is listening yet.
        with theirs:
            if (listener := listeners.get()) is not None:
                socket.send_fds(theirs, [b"."], [listener])
                os.close(listener)

    thread = threading.Thread(target=hand_over)
    thread.start()
    listeners.put(seccomp.install(machine))
    thread.join()
    if channel.request("ping") == 1:
        with suppress(OSError, ValueError):
            channel.carry(channel.IDLE)


def _watch(child: int, connection: socket.socket, machine: seccomp.Machine) -> NoReturn:
    def leave_with_child() -> NoReturn:
        os.waitpid(child, 0)
        os._exit(0)

    if listeners := socket.recv_fds(connection, 1, 1)[1]:
        threading.Thread(target=leave_with_child, daemon=True).start()
        Watcher().serve(seccomp.Listener(listeners[0], machine))
    leave_with_child()


class Watcher:
    def __init__(self) -> None:
        self.observers: dict[int, Observer] = {}  # By tag.

    def serve(self, listener: seccomp.Listener) -> None:
        for call in listener:
            observer = result = None
            try:
                if is_about_a_library(call):
                    listener.respond(call)
                    continue
                tag = channel.tag_of(call.thread)
                observer = self.observers.get(tag)
                if call.name == "faccessat" and call.arguments[0] == channel.REQUEST:
                    result = 0
                    message = pickle.loads(read_memory(call.thread, *call.arguments[1:3]))
                    result = int(self._answer(observer, call.thread, *message) or 0)
                elif observer:
                    observer.see(call)
                elif 0 != tag < channel.IDLE:
                    raise LookupError("its tag is lost")
            except ProcessLookupError:  # It was killed, so the call never happens.
                pass
            except Exception as error:
                for suspect in [observer] if observer else self.observers.values():
                    suspect.ledger.unseen(f"one of its processes cannot be watched ({error})")
            if call.name.startswith("exec"):
                forget_memory()
            listener.respond(call, result)

    def _answer(self, observer: Observer | None, thread: int, method: str, *arguments: Any) -> Any:
        if method == "ping":
            return True
        if method == "learn":
            return fingerprints.digests.update(arguments[0])
        if method == "branch":
            return self._branch(thread, *arguments)
        if method == "collect":
            return self._collect(*arguments)
        if method == "stands":
            return not World(*arguments[:2]).changed(arguments[2])
        if method == "drop":
            if dropped := self.observers.pop(arguments[0], None):
                dropped.ledger.clear_shared_memory()
            return None
        return observer and observer.tell(thread, method, *arguments)

    def _branch(
        self, thread: int, tag: int, parent: int, root: str, variables: dict[str, str], scratch: str
    ) -> None:
        inherited = self.observers.get(parent)
        ledger = Ledger(World(root, variables), scratch, inherited.ledger if inherited else None)
        self.observers[tag] = Observer(ledger, thread)

    def _collect(self, tag: int, path: str, close: bool) -> bool:
        observer = self.observers.pop(tag, None) if close else self.observers.get(tag)
        if observer:
            if close:
                observer.ledger.clear_shared_memory()
            found = observer.ledger.collect(is_pausing=not close)
            with open(path, "wb") as file:
                pickle.dump(found, file, pickle.HIGHEST_PROTOCOL)
        return bool(observer)
