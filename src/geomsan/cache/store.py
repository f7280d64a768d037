"""The cache on disk: values by the digest of what made them.

An entry is written beside its place and renamed into it, and carries a checksum, so readers see
a whole entry or none. A cache that cannot be written only costs time.
"""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from time import time
from typing import Any

from geomsan.cache import sides
from geomsan.cache.dependencies import World
from geomsan.cache.fingerprints import digest
from geomsan.model import limits

_FRESH_SECONDS = 600


@cache
def own_version() -> str:
    """Changes with any edit to geomsan itself, whose classes the entries hold."""
    files: list[str] = []
    for folder, subfolders, names in os.walk(os.path.dirname(os.path.dirname(__file__))):
        subfolders[:] = {*subfolders} - {"__pycache__", "vendor"}
        files += (f"{folder}/{name}" for name in names if name.endswith(".py"))
    return digest("".join(map(_checksum, sorted(files))))


def _checksum(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return digest(file.read())


class Store:
    def __init__(self, root: str, *, reads: bool = True, writes: bool = True) -> None:
        self._side = side = sides.current.get()
        self._shelves = side.shelves if side else ("",)
        self._world = World(os.path.realpath(root), dict(os.environ))
        self.folder = os.path.join(side.root if side else root, ".cache", "geomsan")
        self.reads, self.writes = reads, writes
        self.grew = False

    def _path(self, kind: str, key: str, shelf: str) -> str:
        key = self._side.key(key) if self._side else key
        return os.path.join(self.folder, f"{kind}-{digest(own_version() + shelf + key)}")

    def get(self, kind: str, key: str) -> Any:
        """The value, or None."""
        if not self.reads:
            return None
        entries = (self._read(self._path(kind, key, shelf)) for shelf in self._shelves)
        if not self._side:
            return next(entries)
        value, is_borrowed = self._side.choose(entries, self._world)
        if is_borrowed:  # The other side may be about to replace it.
            self.put(kind, key, value)
        return value

    def _read(self, path: str) -> Any:
        try:
            with open(path, "rb", buffering=0) as file:
                whole = memoryview(file.read())
                age = time() - os.fstat(file.fileno()).st_mtime
        except OSError:
            return None
        checksum, data = whole[:4], whole[4:]
        if not data or zlib.crc32(data).to_bytes(4) != checksum:
            return None
        if age > _FRESH_SECONDS:
            with suppress(OSError):
                os.utime(path)  # Eviction takes the least recently used.
        return pickle.loads(data)

    def has(self, kind: str, key: str) -> bool:
        paths = (self._path(kind, key, shelf) for shelf in self._shelves)
        return self.reads and any(map(os.path.exists, paths))

    def is_empty(self) -> bool:
        return not (self.reads and os.path.isdir(self.folder))

    def is_writable(self) -> bool:
        return self.writes and os.access(self.folder, os.W_OK)

    def put(self, kind: str, key: str, value: object) -> None:
        if not self.writes:
            return
        value = self._side.stored(value) if self._side else value
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        path = self._path(kind, key, self._shelves[0])
        unfinished = f"{path}.{os.getpid()}"
        try:
            self._create_folder()
            with open(unfinished, "wb") as file:
                file.write(zlib.crc32(data).to_bytes(4) + data)
            os.replace(unfinished, path)
        except OSError:
            with suppress(OSError):
                os.remove(unfinished)
        self.grew = True

    def memo[T](self, kind: str, key: str, compute: Callable[[], T]) -> T:
        value: T | None = self.get(kind, key)
        if value is None:
            value = compute()
            self.put(kind, key, value)
        return value

    def _create_folder(self) -> None:
        ignore = Path(self.folder, ".gitignore")
        if not ignore.exists():
            os.makedirs(self.folder, exist_ok=True)
            ignore.write_text("*\n")

    def evict(self, limit: int = limits.CACHE_BYTES) -> None:
        """Delete the least recently used entries until the cache fits."""
        with suppress(OSError), os.scandir(self.folder) as entries:
            found = [(e.stat(), e.path) for e in entries if e.name != ".gitignore"]
            excess = sum(status.st_size for status, _ in found) - limit
            for status, path in sorted(found, key=lambda entry: entry[0].st_mtime):
                if excess <= 0:
                    break
                os.remove(path)
                excess -= status.st_size
