"""What a process has besides its memory, which a fork would lose or have to share. Linux only."""

import ctypes
import os
import random
import re
import signal
import stat
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from geomsan.running.processes.supervisor import has_subinterpreters

# These stop their idle threads for a fork, or start new ones after it.
_SURVIVES_FORKS = re.compile(r"libarrow|libparquet|lib(?:scipy_)?openblas")
_SYSTEM = re.compile(r"lib(?:c|pthread|stdc\+\+|gcc_s)[.-]|ld-|(?:lib)?python")
_INNERMOST_FRAMES = 512  # Bytes of a thread's stack.


class _File(NamedTuple):
    descriptor: int
    path: str
    flags: int
    offset: int


class _Mapping(NamedTuple):
    start: int
    end: int
    modes: str
    path: str


class CannotFork(Exception):
    """A copy of this process would not go on as the process itself does."""


def descriptors() -> set[tuple[int, str]]:
    found = set()
    for number in os.listdir("/proc/self/fd"):
        with suppress(OSError):  # That of the listing itself.
            found.add((int(number), os.readlink(f"/proc/self/fd/{number}")))
    return found


class Belongings:
    def __init__(self, ours: set[tuple[int, str]], scratch: str) -> None:
        """`ours` are geomsan's own descriptors, as are those that lead into `scratch`."""
        scratch = os.path.join(os.path.realpath(scratch), "")
        mappings = _mappings()
        if _has_company() or _has_timer() or has_subinterpreters() or not _threads_can_go(mappings):
            raise CannotFork
        self.descriptors = {d for d in descriptors() - ours if not d[1].startswith(scratch)}
        self._files = [_file(*each) for each in self.descriptors]
        written = [file.path for file in self._files if file.flags & (os.O_WRONLY | os.O_RDWR)]
        if len(set(written)) < len(written):  # They may have one offset between them.
            raise CannotFork
        shared = [m for m in mappings if m.modes[1::2] == "ws" and not m.path.startswith(scratch)]
        if not all(mapping.path.startswith("/dev/shm/sem.") for mapping in shared):
            raise CannotFork
        self._semaphores = {m.start: ctypes.string_at(m.start, 32) for m in shared}
        # Two copies that ran at once would get in each other's way.
        self.is_for_one_copy = bool(written or shared)
        self._folder, self._random = os.getcwd(), random.getstate()

    def restore(self) -> None:
        """In a copy. The files must hold what they did."""
        for file in self._files:
            reopened = os.open(file.path, file.flags)
            os.lseek(reopened, file.offset, os.SEEK_SET)
            os.dup2(reopened, file.descriptor, os.get_inheritable(file.descriptor))
            os.close(reopened)
        for address, state in self._semaphores.items():
            ctypes.memmove(address, state, len(state))
        os.chdir(self._folder)
        random.setstate(self._random)  # Python reseeds it at every fork.


def _file(descriptor: int, path: str) -> _File:
    import fcntl

    status = os.fstat(descriptor)
    is_plain = stat.S_ISREG(status.st_mode) and not path.startswith(("/proc/", "/sys/"))
    if not ((is_plain and status.st_nlink) or path in (os.devnull, "/dev/urandom")):
        raise CannotFork
    if "lock:" in Path(f"/proc/self/fdinfo/{descriptor}").read_text():
        raise CannotFork
    flags = fcntl.fcntl(descriptor, fcntl.F_GETFL)
    return _File(descriptor, path, flags, os.lseek(descriptor, 0, os.SEEK_CUR))


def _mappings() -> list[_Mapping]:
    lines = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    rows = ([*line.split(maxsplit=5), ""] for line in lines)
    spans = ((row[0].partition("-"), row) for row in rows)
    return [_Mapping(int(s[0], 16), int(s[2], 16), row[1], row[5]) for s, row in spans]


def _has_company() -> bool:
    """Whether a process that the job started is still there."""
    with suppress(ChildProcessError):
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return True
    for other in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if other != os.getpid() and os.getsid(other) == os.getsid(0):
                return True
    return False


def _has_timer() -> bool:
    timers = signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF
    return any(signal.getitimer(timer)[0] for timer in timers)


def _threads_can_go(mappings: list[_Mapping]) -> bool:
    """A fork has only the thread that made it."""
    others = [task for task in Path("/proc/self/task").iterdir() if int(task.name) != os.getpid()]
    code = [mapping for mapping in mappings if "x" in mapping.modes]
    return len(sys._current_frames()) == 1 and all(_can_go(task, code) for task in others)


def _can_go(task: Path, code: list[_Mapping]) -> bool:
    """Most threads have no name, but the return addresses on a stack tell whose one is."""
    if (task / "comm").read_text().startswith("jemalloc_bg_thd"):
        return True
    call = (task / "syscall").read_text().split()
    if len(call) < 9:  # It is not waiting in the kernel.
        return False
    with open("/proc/self/mem", "rb", buffering=0) as memory:
        stack = os.pread(memory.fileno(), _INNERMOST_FRAMES, int(call[-2], 16))
    words = [word for (word,) in struct.iter_unpack("P", stack)]
    files = {os.path.basename(m.path) for m in code if any(m.start <= w < m.end for w in words)}
    owners = [file for file in files if not _SYSTEM.match(file)]
    return bool(owners) and all(map(_SURVIVES_FORKS.match, owners))
