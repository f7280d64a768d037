"""What each system call says about the things that a page depends on."""

import os
import re
import socket
import struct
from contextlib import suppress
from functools import cache, lru_cache
from io import FileIO
from typing import Any

from geomsan.cache.dependencies import library_folders
from geomsan.running.watching import hints
from geomsan.running.watching.ledger import SOCKET, Ledger
from geomsan.running.watching.seccomp import Call

_AT_FDCWD = -100 & 0xFFFFFFFF
_PATH_MAX = 4096
_OWN_VIEW = re.compile(r"/proc/(?:self|thread-self)/(?=cwd|root/|fd/\d+/)|/dev/(?=fd/\d+/)")
# The action, then each path's arguments: the folder that it starts from, if any, and its text.
_ON_PATHS: dict[str, tuple[str, list[tuple[int | None, int]]]] = {
    **dict.fromkeys(("stat", "lstat", "getxattr", "lgetxattr"), ("stat", [(None, 0)])),
    **dict.fromkeys(("newfstatat", "statx"), ("stat", [(0, 1)])),
    **dict.fromkeys(("access", "readlink", "chdir"), ("probe", [(None, 0)])),
    **dict.fromkeys(("faccessat", "faccessat2", "readlinkat"), ("probe", [(0, 1)])),
    **dict.fromkeys(("creat", "mknod"), ("write", [(None, 0)])),
    "mknodat": ("write", [(0, 1)]),
    **dict.fromkeys(("unlink", "rmdir"), ("remove", [(None, 0)])),
    "unlinkat": ("remove", [(0, 1)]),
    "symlink": ("make_link", [(None, 1)]),
    "symlinkat": ("make_link", [(1, 2)]),
    "truncate": ("truncate", [(None, 0)]),
    "rename": ("rename", [(None, 0), (None, 1)]),
    **dict.fromkeys(("renameat", "renameat2"), ("rename", [(0, 1), (2, 3)])),
    "link": ("link", [(None, 0), (None, 1)]),
    "linkat": ("link", [(0, 1), (2, 3)]),
    "open": ("open", [(None, 0)]),
    **dict.fromkeys(("openat", "openat2"), ("open", [(0, 1)])),
    "mkdir": ("make_folder", [(None, 0)]),
    "mkdirat": ("make_folder", [(0, 1)]),
    "execve": ("execute", [(None, 0)]),
    "execveat": ("execute", [(0, 1)]),
}
_EVER_CHANGING = ("/proc/uptime", "/proc/loadavg", "/proc/meminfo", "/dev/urandom", "/dev/random")
_NAME_SERVICES = ("/var/run/nscd/", "/run/nscd/", "/run/systemd/userdb/", "/var/lib/sss/")


@lru_cache(maxsize=1)  # Calls come in long runs from one thread.
def _memory_of(thread: int) -> FileIO:
    try:
        return FileIO(f"/proc/{thread}/mem")
    except FileNotFoundError:
        raise ProcessLookupError from None


def read_memory(thread: int, address: int, size: int) -> bytes:
    """Up to `size` bytes: fewer where the memory ends."""
    descriptor = _memory_of(thread).fileno()
    try:
        if data := os.pread(descriptor, size, address):
            return data
        _memory_of.cache_clear()  # The process has become another program since.
        return os.pread(_memory_of(thread).fileno(), size, address)
    except ProcessLookupError, PermissionError:
        raise
    except OSError, OverflowError:  # A bad pointer, which the kernel will refuse too.
        return b""


def forget_memory() -> None:
    """After `exec`: until then, a child of `vfork` had its parent's."""
    _memory_of.cache_clear()


def is_about_a_library(call: Call) -> bool:
    """Only asks about an installed file, as most of the calls that imports make do."""
    if call.name != "newfstatat":
        return False
    return read_memory(call.thread, call.arguments[1], _longest_prefix()).startswith(_prefixes())


@cache
def _prefixes() -> tuple[bytes, ...]:
    folders = [os.fsencode(folder) for folder in library_folders()]
    return (*folders, *(folder[:-1] + b"\0" for folder in folders))


@cache
def _longest_prefix() -> int:
    return max(map(len, _prefixes()))


class Observer:
    """Enters the calls of one job's processes in its ledger, before they take effect."""

    def __init__(self, ledger: Ledger, owner: int) -> None:
        self.ledger, self._owner = ledger, owner
        self._has_children = False
        # By thread: the path of a call that Python is about to make, and has described better.
        self._described: dict[int, str] = {}
        self._muted: set[int] = set()

    def tell(self, thread: int, method: str, *arguments: Any) -> Any:
        """A request from Python's side."""
        if method == "mute":
            self._muted = {thread} if arguments[0] else set()
            return None
        if method == "describe":
            self._described[thread] = os.path.normpath(self._absolute(thread, None, arguments[1]))
        return getattr(self.ledger, method)(*arguments)

    def see(self, call: Call) -> None:
        if call.name in _ON_PATHS:
            self._on_paths(call, *_ON_PATHS[call.name])
        elif call.thread in self._muted:
            pass
        elif call.name.startswith("getdents"):
            folder = self._descriptor(call.thread, call.arguments[0])
            if folder and folder != self._described.get(call.thread):
                self.ledger.look("listing", folder)
        elif call.name in ("connect", "sendto", "sendmsg"):
            self._on_address(call)
        elif call.name.startswith("accept"):
            self._on_accept(call)
        elif call.name == "sendmmsg":
            self.ledger.rerun(SOCKET)
        else:
            self.ledger.unseen(
                f"it uses {call.name.removesuffix('_setup')}, which cannot be watched"
            )

    def _descriptor(self, thread: int, number: int | None) -> str:
        number = _AT_FDCWD if number is None else number & 0xFFFFFFFF
        link = "cwd" if number == _AT_FDCWD else f"fd/{number}"
        try:
            return os.readlink(f"/proc/{thread}/{link}").removesuffix(" (deleted)")
        except FileNotFoundError:  # It is not open, so the call fails.
            return ""

    def _absolute(self, thread: int, folder: int | None, path: str) -> str:
        if own_view := _OWN_VIEW.match(path):
            return os.path.realpath(f"/proc/{thread}/{path[own_view.end() :]}")
        return path if path[:1] == "/" else os.path.join(self._descriptor(thread, folder), path)

    def _on_paths(self, call: Call, action: str, places: list[tuple[int | None, int]]) -> None:
        thread, arguments, ledger = call.thread, call.arguments, self.ledger
        paths = []
        for folder, text in places:
            written = read_memory(thread, arguments[text], _PATH_MAX).partition(b"\0")[0]
            if not written and call.name not in ("execveat", "linkat"):
                return
            start = None if folder is None else arguments[folder]
            paths.append(self._absolute(thread, start, os.fsdecode(written)).rstrip("/") or "/")
        path, following = paths[0], arguments[places[0][1] + 1]
        if path[0] != "/":
            return
        if self._muted and action == "execute" and path.endswith("/fc-list"):
            self._muted.add(thread)
        is_library = f"{path}/".startswith(ledger.libraries)
        if thread in self._muted and not is_library:
            return
        if self._described.pop(thread, None) == os.path.normpath(path):
            if action == "open" and following & os.O_DIRECTORY:
                self._described[thread] = os.path.normpath(path)  # For the listing that follows.
                return
            if action in ("stat", "probe"):
                return
        if action in ("stat", "probe"):
            if not is_library:
                ledger.look("kind" if action == "probe" else self._aspect(thread), path)
        elif action == "open":
            if call.name == "openat2":
                following = int.from_bytes(read_memory(thread, following, 8), "little")
            self._on_open(thread, path, following)
        elif action == "execute":
            self._on_program(thread, path, following)
        elif action == "make_folder":
            ledger.make_folder(path, following)
        else:
            getattr(ledger, action)(*paths)

    def _is_child(self, thread: int) -> bool:
        return self._has_children and not os.path.exists(f"/proc/{self._owner}/task/{thread}")

    def _aspect(self, thread: int) -> str:
        """Nothing tells which part of a `stat` was wanted."""
        return "stat" if self._is_child(thread) else "stat-unless-read"

    def _on_open(self, thread: int, path: str, flags: int) -> None:
        if flags & os.O_TMPFILE == os.O_TMPFILE:
            return
        if flags & (os.O_DIRECTORY | os.O_PATH):
            self.ledger.look("kind", path)
            return
        self.ledger.open(path, flags)
        if path in _EVER_CHANGING and self._is_child(thread):
            self.ledger.rerun(f"it reads {path}")
        elif path.endswith(hints.SCRIPTS) and self._is_child(thread):
            self.ledger.scan_file(path)

    def _on_program(self, thread: int, path: str, argument_list: int) -> None:
        self._has_children = True
        self.ledger.run_opaque_code()
        self.ledger.look("kind", path)
        if not os.path.isfile(path):
            return
        pointers = read_memory(thread, argument_list, 8 * 64)
        words = []
        for (pointer,) in struct.iter_unpack("Q", pointers[: len(pointers) // 8 * 8]):
            if not pointer:
                break
            words.append(os.fsdecode(read_memory(thread, pointer, 2**17).partition(b"\0")[0]))
        self.ledger.scan(" ".join(words))
        if reason := hints.PROGRAMS.get(os.path.basename(path)):
            self.ledger.rerun(reason)
        # The kernel itself reads a program, and the interpreter that a script names.
        self.ledger.look("content", path)
        with suppress(OSError), open(path, "rb") as file:
            if interpreter := re.match(rb"#!\s*(/\S+)", file.read(256)):
                self.ledger.look("content", os.fsdecode(interpreter[1]))
                self.ledger.scan_file(path)

    def _on_address(self, call: Call) -> None:
        pointer, size = call.arguments[4:6] if call.name == "sendto" else call.arguments[1:3]
        if call.name == "sendmsg":
            pointer, size = struct.unpack("QI", read_memory(call.thread, pointer, 12).ljust(12))
        if not pointer:
            return
        address = read_memory(call.thread, pointer, min(size & 0xFFFFFFFF, 128))
        family = int.from_bytes(address[:2], "little")
        path = os.fsdecode(address[2:].partition(b"\0")[0])
        if family == socket.AF_UNIX and path:
            path = self._absolute(call.thread, None, path)
            if path.startswith(_NAME_SERVICES):  # The C library is asking for a user's name.
                self.ledger.depend("day", "")
            else:
                self.ledger.look("content", path)
        elif family not in (socket.AF_UNSPEC, socket.AF_NETLINK):
            self.ledger.rerun(SOCKET)

    def _on_accept(self, call: Call) -> None:
        """A pool's processes reach each other by sockets in a temporary folder of their own."""
        inode = self._descriptor(call.thread, call.arguments[0]).removeprefix("socket:[")[:-1]
        with open(f"/proc/{call.thread}/net/unix", errors="replace") as table:
            paths = [row[7] for row in map(str.split, table) if len(row) > 7 and row[6] == inode]
        if paths and paths[0].startswith("/"):
            self.ledger.look("content", paths[0])
        else:
            self.ledger.rerun(SOCKET)
