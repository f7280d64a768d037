"""How a watched process reaches its ledger, which the watcher keeps.

A process carries its ledger's number, the tag, in a resource limit that Linux no longer uses. So
its threads, forks, children and even daemons inherit it, and the watcher can read it from outside.
A request is a system call that is meaningless to the kernel, and that the watcher answers.
"""

import itertools
import os
import pickle
import sys
from typing import Any

from geomsan.model.dependencies import Dependencies
from geomsan.running.watching import seccomp

if sys.platform == "linux":
    import resource

REQUEST = 0x8EE05A17  # In place of the descriptor in `faccessat`.
IDLE = 1 << 62  # The tag of geomsan's own work, which no ledger records.
_RLIMIT_LOCKS = 10
_serial = itertools.count(1)


def tag_of(thread: int = 0) -> int:
    """-1 for a process without one. "No limit" reads as a huge number."""
    limit = resource.prlimit(thread, _RLIMIT_LOCKS)[0]
    return -1 if limit == resource.RLIM_INFINITY else limit


def is_open() -> bool:
    """Whether the kernel reports this process's calls to a watcher."""
    return seccomp.this_machine() is not None and tag_of() >= IDLE


def new_tag() -> int:
    return IDLE + (os.getpid() << 32) + next(_serial)


def carry(tag: int) -> None:
    resource.setrlimit(_RLIMIT_LOCKS, (tag, resource.getrlimit(_RLIMIT_LOCKS)[1]))


def request(*message: Any) -> int:
    machine = seccomp.this_machine()
    assert machine
    data = pickle.dumps(message)
    return seccomp.syscall(machine.calls["faccessat"], REQUEST, data, len(data))


def collect(tag: int, scratch: str, *, close: bool) -> Dependencies:
    """All that the ledger has recorded, with what it inherited."""
    path = os.path.join(scratch, f"ledger-{tag}")
    if request("collect", tag, path, close) != 1:
        return Dependencies(volatile="it stopped early")
    with open(path, "rb") as file:
        found: Dependencies = pickle.load(file)
    os.remove(path)
    return found


class RemoteLedger:
    """Calls the methods of the ledger whose tag this process carries."""

    def __getattr__(self, method: str) -> Any:
        return lambda *arguments: request(method, *arguments)
