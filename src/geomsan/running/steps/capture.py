"""Standard output in a worker. Descriptor 1 is a file, so native code is heard too."""

import ctypes
import io
import os
import sys
from os import fstat  # Before it is watched.

_flush_native = ctypes.CDLL(None).fflush if os.name == "posix" else lambda _: None


class TooMuchOutput(BaseException):
    pass


def printed_bytes() -> int:
    """So far, in this block."""
    _flush_native(None)
    return fstat(1).st_size


class _Counted(io.FileIO):
    allowance = 0

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.allowance -= len(data)
        if self.allowance < 0:
            raise TooMuchOutput
        return super().write(data)

    def close(self) -> None:
        pass


class Capture:
    def __init__(self) -> None:
        self._raw = _Counted(1, "w", closefd=False)
        self._limit = 0
        # Unbuffered, so that Python's output and a child process's keep their order.
        self._text = io.TextIOWrapper(self._raw, "utf-8", "replace", "\n", write_through=True)

    def begin(self, limit: int) -> None:
        self._raw.allowance = self._limit = limit
        sys.stdout = sys.__stdout__ = self._text  # type: ignore[misc]
        if fstat(1).st_size:
            os.ftruncate(1, 0)

    def take(self) -> str:
        """What was printed since the last time."""
        if text := self.end():
            os.ftruncate(1, 0)
        return text

    def end(self) -> str:
        if (size := printed_bytes()) > self._limit:
            raise TooMuchOutput
        os.lseek(1, 0, os.SEEK_SET)
        return os.read(1, size).decode(errors="replace")
