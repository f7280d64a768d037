"""Lets a subclass read the files of pymdownx.snippets in the releases without `read_lines`."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from pymdownx import snippets


class IncludedFile(str):
    """A path that gives the lines of `read` when pymdownx.snippets opens it."""

    read: Callable[[str], list[str]]

    def __new__(cls, path: str, read: Callable[[str], list[str]]) -> IncludedFile:
        file = super().__new__(cls, path)
        file.read = read
        return file


def _open(path: str, *arguments: Any, **keywords: Any) -> Any:
    if isinstance(path, IncludedFile):
        return nullcontext(path.read(str(path)))
    return open(path, *arguments, **keywords)


vars(snippets)["open"] = _open
