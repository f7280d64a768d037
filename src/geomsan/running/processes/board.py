"""Which block each job is in. Workers write it to shared memory, which wakes nobody."""

import mmap
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic

_SLOT = struct.Struct("iid")  # A page of the job, one of its blocks, and when that began or 0.
_own: tuple[mmap.mmap, int] | None = None


def create(path: str, jobs: int) -> None:
    with open(path, "wb") as file:
        file.write(bytes(_SLOT.size * jobs))


def take_slot(path: str, job: int) -> None:
    global _own
    with suppress(FileNotFoundError), open(path, "r+b") as file:  # Gone if it was called off.
        _own = mmap.mmap(file.fileno(), 0), job * _SLOT.size


def announce(page: int, block: int | None) -> None:
    if _own:
        _SLOT.pack_into(*_own, page, block or 0, 0 if block is None else monotonic())


def read(path: str) -> Iterator[tuple[int, int, int, float]]:
    """Each job that is in a block, its page, the block, and the seconds that it has taken."""
    with suppress(OSError, struct.error), open(path, "rb") as file:
        for job, (page, block, began) in enumerate(_SLOT.iter_unpack(file.read())):
            if began:
                yield job, page, block, monotonic() - began


def remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)
