"""Work that pytest-xdist's workers do once between them."""

import pickle
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def once[T](folder: str | None, name: str, work: Callable[[], T]) -> T:
    """`folder` is one that the workers have in common, or None without them."""
    if folder is None:
        return work()
    file = Path(folder, name)
    with FileLock(f"{file}.lock"):
        if not file.exists():
            file.write_bytes(pickle.dumps(work()))
        result: T = pickle.loads(file.read_bytes())
    return result
