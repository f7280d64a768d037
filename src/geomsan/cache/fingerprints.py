"""Short strings that change when something on the machine does.

None trusts a size or a modification time to stand for content. A stamp can, because it holds the
time of the last change of any kind, which no program is able to set.
"""

import hashlib
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from time import time_ns

from geomsan.model import dependencies

ABSENT = "absent"
NEVER = dependencies.NEVER  # For what cannot be checked without doing it again.

_HAS_CHANGE_TIME = os.name == "posix"
_TOO_LARGE_TO_READ = 2**28
_COARSEST_CLOCK_NS = 2 * 10**9  # A file this young could change again and keep its stamp.
_HEADER = 2**16

# By path: a stamp, and the digest of the file while it has that stamp.
digests: dict[str, tuple[str, str]] = {}

# Taken now, so that workers can watch the author's calls without seeing these.
_stat, _readlink = os.stat, os.readlink


def digest(data: str | bytes) -> str:
    if isinstance(data, str):
        data = data.encode("utf-8", "surrogatepass")
    return hashlib.sha256(data).hexdigest()[:32]


def kind(path: str) -> str:
    try:
        mode = _stat(path).st_mode
    except OSError, ValueError:
        return ABSENT
    return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else "special"


def _link(path: str) -> str:
    try:
        return f" -> {_readlink(path)}"
    except OSError, ValueError:
        return ""


def entry(path: str) -> str:
    """For code that asked whether a path exists, what it is or allows, or where it leads."""
    found = kind(path)
    with suppress(OSError):  # Only its owner's rights: the others' differ between two clones.
        found += f" {_stat(path).st_mode & stat.S_IRWXU:o}" if found == "file" else ""
    return found + _link(path)


def _stamp(found: os.stat_result) -> str:
    return f"{found.st_ino} {found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def stamp(path: str) -> str:
    try:
        return _stamp(_stat(path))
    except OSError, ValueError:
        return ABSENT


def content(path: str, *, is_installed: bool = False) -> str:
    try:
        found = _stat(path)
    except OSError, ValueError:
        return ABSENT
    if not stat.S_ISREG(found.st_mode):
        return kind(path)
    current = _stamp(found)
    if (known := digests.get(path)) and known[0] == current:
        return known[1]
    # A compiled library is never edited, and each build of it has its own ID in its header.
    is_compiled = is_installed and (".so" in path or path.endswith((".pyd", ".dll", ".dylib")))
    if _HAS_CHANGE_TIME and found.st_size > _TOO_LARGE_TO_READ and not is_compiled:
        return current
    is_settled = _HAS_CHANGE_TIME and time_ns() - found.st_ctime_ns > _COARSEST_CLOCK_NS
    try:
        with open(path, "rb") as file:
            if is_compiled:
                result = digest(b"%d %b" % (found.st_size, file.read(_HEADER)))
            elif found.st_size < 2**18:
                result = digest(file.read())
            else:
                result = hashlib.file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return "unreadable"
    if is_settled:
        digests[path] = current, result
    return result


def edition(path: str, ask: Callable[[str], os.stat_result] = _stat) -> str:
    """Unlike a stamp, it stands when uv links the file into another environment."""
    try:
        result = ask(path)
    except OSError, ValueError:
        return ABSENT
    return f"{result.st_mode} {result.st_size} {result.st_mtime_ns}"


def status(path: str) -> str:
    """For code that asked for a file's size, time or mode."""
    return found if (found := edition(path)) == ABSENT else found + _link(path)


def size(path: str) -> str:
    return str(_stat(path).st_size) if kind(path) == "file" else kind(path)


def _entries(folder: str) -> list[str] | None:
    try:
        with os.scandir(folder) as entries:
            return sorted(e.name + "/" * e.is_dir() for e in entries if e.name != "__pycache__")
    except OSError:
        return None


def listing(folder: str) -> str:
    names = _entries(folder)
    return ABSENT if names is None else digest("\0".join(names))


def distributions(folder: str) -> str:
    """Which packages `importlib.metadata` would find there."""
    return " ".join(name for name in _entries(folder) or () if name.rstrip("/").endswith("-info"))


def module(path: str) -> str:
    """Which files could be imported as `folder/name`."""
    folder, name = os.path.split(path)
    candidates = [e for e in _entries(folder) or () if e.startswith((f"{name}.", f"{name}/"))]
    return " ".join([*candidates, kind(os.path.join(path, "__init__.py"))])
