"""Reports what Python has no audit event for: `stat`, variables, spawned processes, ZeroMQ."""

import os
import sys
from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from geomsan.patches.calls import Notice, Watched, watch


def watch_status(on_status: Notice, on_kind: Notice) -> None:
    for name in ("stat", "lstat", "fstat", "statx"):
        if hasattr(os, name):
            watch(os, name, on_status)
    for name in ("access", "readlink"):
        watch(os, name, on_kind)
    for name in ("exists", "lexists", "isfile", "isdir", "islink"):  # Native on Windows.
        if not hasattr(getattr(os.path, name), "__code__"):
            watch(os.path, name, on_kind)


class _Spared(Watched):
    """Asks about some paths by way of a descriptor, and without a notice."""

    def __init__(self, watched: Watched, is_spared: Callable[[object], bool], folder: int) -> None:
        vars(self).update(vars(watched), _is_spared=is_spared, _folder=folder)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if arguments and self._is_spared(arguments[0]) and "dir_fd" not in keywords:
            return self.__wrapped__(*arguments, **keywords, dir_fd=self._folder)
        self._notice(sys._getframe(1), *arguments, **keywords)
        return self.__wrapped__(*arguments, **keywords)


def spare_status(is_spared: Callable[[object], bool], folder: int) -> None:
    """After `watch_status`. `inspect` asks about the file of every loaded module, several times."""
    for name in ("stat", "lstat"):
        setattr(os, name, _Spared(getattr(os, name), is_spared, folder))


def remember_real_folders(unchanging: tuple[str, ...]) -> None:
    """`inspect` resolves the path of every loaded module, with a reported call for each part."""
    resolve = os.path.realpath

    @wraps(resolve)
    def realpath(*arguments: Any, **options: Any) -> Any:
        match arguments:
            case [str(path)] if not options and path.startswith(unchanging):
                folder, name = os.path.split(path)
                if name not in ("", os.curdir, os.pardir) and os.pardir not in folder:
                    return resolve(path) if os.path.islink(path) else f"{real(folder)}/{name}"
        return resolve(*arguments, **options)

    real = cache(realpath)
    os.path.realpath = realpath


def watch_environment(on_variable: Notice, on_all: Notice) -> None:
    variables: Any = type(os.environ)
    get, iterate = variables.__getitem__, variables.__iter__

    def getitem(environ: Any, key: str | bytes) -> Any:
        if isinstance(key, (str, bytes)):
            on_variable(sys._getframe(1), key if isinstance(key, str) else os.fsdecode(key))
        return get(environ, key)

    def each(environ: Any) -> Any:
        on_all(sys._getframe(1))
        return iterate(environ)

    variables.__getitem__, variables.__iter__ = getitem, each


def watch_spawning(notice: Notice) -> None:
    """multiprocessing starts its processes past `subprocess`."""
    if os.name == "posix":
        import _posixsubprocess

        watch(_posixsubprocess, "fork_exec", notice)


def watch_zmq(zmq: Any, notice: Notice) -> None:
    create = Watched(zmq.Context.socket, notice)
    zmq.Context.socket = lambda *arguments, **keywords: create(*arguments, **keywords)
