"""Changes to Python's imports: hooks that only look on, and no `.pyc` for chosen modules."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from io import FileIO
from types import CodeType, ModuleType
from typing import Any

type Around = Callable[[ModuleType], AbstractContextManager[object]]
type Remember = Callable[[str, bytes, Callable[[], CodeType]], CodeType]  # Path, source, compiler.


class Onlooker:
    """Reports each search for a module, and wraps the loading of some."""

    def __init__(self, on_search: Callable[[str, Sequence[str]], None]) -> None:
        self._on_search = on_search
        self._around: dict[str, list[Around]] = {}
        sys.meta_path.insert(0, self)

    def around(self, name: str, context: Around) -> None:
        self._around.setdefault(name, []).append(context)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        self._on_search(name, sys.path if path is None else path)
        spec = PathFinder.find_spec(name, path) if name in self._around else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_within(module: ModuleType) -> None:
                with ExitStack() as stack:
                    for context in reversed(self._around.get(name, ())):
                        stack.enter_context(context(module))
                    execute(module)
                self._around.pop(name, None)

            spec.loader.exec_module = execute_within  # type: ignore[method-assign]
        return spec


def watch_loading(on_start: Callable[[str], None], on_end: Callable[[str], None]) -> None:
    """By the lock that each import holds, so that no frame is added to the import's stack."""
    machinery = sys.modules["_frozen_importlib"]
    for lock in (machinery._ModuleLockManager, machinery._HierarchicalLockManager):
        _watch_lock(lock, on_start, on_end)


def _watch_lock(lock: Any, on_start: Callable[[str], None], on_end: Callable[[str], None]) -> None:
    enter, leave = lock.__enter__, lock.__exit__

    def entering(held: Any) -> None:
        enter(held)
        on_start(held._name)

    def leaving(held: Any, *error: object) -> None:
        leave(held, *error)
        on_end(held._name)

    lock.__enter__, lock.__exit__ = entering, leaving


def spare_libraries(
    is_spared: Callable[[object], bool], folder: int, notes: Callable[[str], bool]
) -> None:
    """Have imports reach these absolute paths by way of the descriptor `folder`.

    A file is read that way only if `notes` answers for it. A `.pyc` goes by its source's path.
    """
    machinery = vars(sys.modules["_frozen_importlib_external"])
    status, get_data = machinery["_os"].stat, SourceFileLoader.get_data

    def read(loader: SourceFileLoader, path: str) -> bytes:
        if not (is_spared(path) and notes(loader.path if path.endswith(".pyc") else path)):
            return get_data(loader, path)
        with FileIO(path, opener=partial(os.open, dir_fd=folder)) as file:
            return file.readall()

    machinery["_path_stat"] = lambda path: status(path, dir_fd=folder if is_spared(path) else None)
    SourceFileLoader.get_data = read  # type: ignore[method-assign,assignment]


def compile_from_source(is_chosen: Callable[[str, str], bool], remember: Remember) -> None:
    """By name and path. Python trusts a .pyc whose source has the same size and time."""
    get_code = SourceFileLoader.get_code

    def from_source(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = os.path.abspath(loader.path)
        if not is_chosen(name, path):
            return get_code(loader, name)
        source = loader.get_data(path)
        return remember(path, source, lambda: loader.source_to_code(source, path, name))

    SourceFileLoader.get_code = from_source  # type: ignore[method-assign,assignment]
