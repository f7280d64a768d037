"""Linux's seccomp user notification: the kernel pauses chosen system calls and reports them."""

import ctypes
import os
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

# On x86-64 and on ARM64, which has only the calls that take a folder's descriptor.
_NUMBERS: dict[str, tuple[int, int | None]] = {
    "openat": (257, 56),
    "newfstatat": (262, 79),
    "statx": (332, 291),
    "faccessat": (269, 48),
    "faccessat2": (439, 439),
    "readlinkat": (267, 78),
    "chdir": (80, 49),
    "getdents64": (217, 61),
    "openat2": (437, 437),
    "mkdirat": (258, 34),
    "mknodat": (259, 33),
    "unlinkat": (263, 35),
    "renameat": (264, 38),
    "renameat2": (316, 276),
    "linkat": (265, 37),
    "symlinkat": (266, 36),
    "truncate": (76, 45),
    "getxattr": (191, 8),
    "lgetxattr": (192, 9),
    "execve": (59, 221),
    "execveat": (322, 281),
    "connect": (42, 203),
    "accept": (43, 202),
    "accept4": (288, 242),
    "sendto": (44, 206),
    "sendmsg": (46, 211),
    "sendmmsg": (307, 269),
    "io_uring_setup": (425, 425),
    "open_by_handle_at": (304, 265),
    "chroot": (161, 51),
    "mount": (165, 40),
    "open": (2, None),
    "creat": (85, None),
    "stat": (4, None),
    "lstat": (6, None),
    "access": (21, None),
    "readlink": (89, None),
    "getdents": (78, None),
    "mkdir": (83, None),
    "mknod": (133, None),
    "rmdir": (84, None),
    "unlink": (87, None),
    "rename": (82, None),
    "link": (86, None),
    "symlink": (88, None),
}
FOREIGN = "a foreign ABI"
# An absolute path needs no folder's descriptor. This one in its place keeps the call unreported.
UNREPORTED = 0x7EE05A17

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_ALLOW, _NOTIFY = 0x7FFF0000, 0x7FC00000
_X32 = 0x40000000
_AT_EMPTY_PATH = 0x1000
_PR_SET_NO_NEW_PRIVS, _SET_MODE_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 38, 1, 8, 32
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_CONTINUE = 1
_NOTIFICATION, _RESPONSE = struct.Struct("QIIiIQ6Q"), struct.Struct("QqiI")


class Machine(NamedTuple):
    architecture: int  # The kernel's AUDIT_ARCH.
    seccomp: int
    calls: dict[str, int]


def _calls(column: int) -> dict[str, int]:
    return {name: n for name, row in _NUMBERS.items() if (n := row[column]) is not None}


MACHINES = {
    "x86_64": Machine(0xC000003E, 317, _calls(0)),
    "aarch64": Machine(0xC00000B7, 277, _calls(1)),
}


class Call(NamedTuple):
    id: int
    thread: int
    name: str
    arguments: tuple[int, ...]


@cache
def this_machine() -> Machine | None:
    """None unless the kernel can let a reported call go on, as Linux can from 5.5."""
    if sys.platform != "linux" or sys.maxsize < 2**32:
        return None
    system = os.uname()
    version = tuple(map(int, re.findall(r"\d+", system.release)[:2]))
    return MACHINES.get(system.machine) if version >= (5, 5) else None


_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_syscall = _libc and _libc.syscall


def syscall(*arguments: int | bytes) -> int:
    assert _syscall
    return int(_syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)))


def program(machine: Machine) -> bytes:
    """The filter, in classic BPF. Each jump gives how many instructions to skip if so, if not."""
    allow, notify = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)

    def argument(index: int, half: int = 0) -> tuple[int, int, int, int]:
        return _LOAD, 0, 0, 16 + 8 * index + 4 * half

    unreported = [argument(0), (_IF_EQUAL, 0, 1, UNREPORTED), allow]
    # `fstat` is made of `newfstatat` or `statx`, and `send` of `sendto`: they name nothing new.
    conditions = {
        "openat": unreported,
        "newfstatat": [*unreported, argument(3), (_IF_ANY_BIT, 0, 1, _AT_EMPTY_PATH), allow],
        "statx": [argument(2), (_IF_ANY_BIT, 0, 1, _AT_EMPTY_PATH), allow],
        "sendto": [argument(4), (_IF_EQUAL, 0, 3, 0), argument(4, 1), (_IF_EQUAL, 0, 1, 0), allow],
    }
    code = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, machine.architecture), notify]
    code += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, _X32), notify]
    for name, number in machine.calls.items():
        body = [*conditions.get(name, ()), notify]
        code += [(_IF_EQUAL, 0, len(body), number), *body]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in [*code, allow])


def install(machine: Machine) -> int | None:
    """Filter this thread and all that it starts. Gives the listener, or None if refused."""
    assert _libc
    code = program(machine)
    buffer = ctypes.create_string_buffer(code, len(code))
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(buffer))
    _libc.prctl(*map(ctypes.c_ulong, (_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)))
    # From Linux 5.19, a signal need not interrupt a call that is being looked at.
    for flags in (_NEW_LISTENER | _WAIT_KILLABLE, _NEW_LISTENER):
        if (listener := syscall(machine.seccomp, _SET_MODE_FILTER, flags, header)) >= 0:
            return listener
    return None


class Listener:
    def __init__(self, descriptor: int, machine: Machine) -> None:
        import fcntl

        self._ioctl, self._descriptor, self._machine = fcntl.ioctl, descriptor, machine

    def __iter__(self) -> Iterator[Call]:
        """Each call waits until it is resumed or answered."""
        names = {number: name for name, number in self._machine.calls.items()}
        blank = bytes(_NOTIFICATION.size)
        while True:
            try:
                fields = _NOTIFICATION.unpack(self._ioctl(self._descriptor, _RECEIVE, blank))
            except FileNotFoundError, InterruptedError:  # The caller was killed or interrupted.
                continue
            is_native = fields[4] == self._machine.architecture
            name = names.get(fields[3], FOREIGN) if is_native else FOREIGN
            yield Call(fields[0], fields[1], name, fields[6:])

    def respond(self, call: Call, result: int | None = None) -> None:
        """Let the call go on, or give its result in the kernel's place."""
        response = _RESPONSE.pack(call.id, result or 0, 0, _CONTINUE * (result is None))
        with suppress(FileNotFoundError):
            self._ioctl(self._descriptor, _SEND, response)
