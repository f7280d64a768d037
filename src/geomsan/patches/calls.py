"""Replaces a function with one that reports each call first."""

import sys
from collections.abc import Callable
from typing import Any

type Notice = Callable[..., None]  # Called with the caller's frame, then the call's arguments.


class Watched:
    """Unlike a Python function, it never binds as a method."""

    def __init__(self, function: Any, notice: Notice) -> None:
        self.__wrapped__, self._notice = function, notice

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        self._notice(sys._getframe(1), *arguments, **keywords)
        return self.__wrapped__(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __reduce__(self) -> str:  # A pool may be handed it.
        return str(self.__wrapped__.__name__)

    # As `os.stat in os.supports_dir_fd` needs.
    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)


def watch(owner: Any, name: str, notice: Notice) -> None:
    watched = Watched(getattr(owner, name), notice)
    watched.__module__ = owner.__name__
    setattr(owner, name, watched)
