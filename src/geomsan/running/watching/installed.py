"""Spares the watcher the thousands of calls that importing a library makes."""

import os
from collections.abc import Callable

from geomsan.cache.fingerprints import edition
from geomsan.patches import imports, system
from geomsan.running.watching.seccomp import UNREPORTED


class InstalledFiles:
    """Asking about one is of no account. Those that are read are noted, to be told all at once."""

    def __init__(self, folders: tuple[str, ...], will_be_told: Callable[[], bool]) -> None:
        self._folders, self._will_be_told = folders, will_be_told
        self._editions: dict[str, str] = {}

    def keep_from_the_kernel(self) -> None:
        system.spare_status(self._is_installed, UNREPORTED)
        system.remember_real_folders(self._folders)
        imports.spare_libraries(self._is_installed, UNREPORTED, self._note)

    def take(self) -> dict[str, str]:
        """The files read since the last time, each as it was before that."""
        taken, self._editions = self._editions, {}
        return taken

    def _is_installed(self, path: object) -> bool:
        return type(path) is str and path.startswith(self._folders) and os.pardir not in path

    def _note(self, path: str) -> bool:
        if is_noted := self._will_be_told():
            self._editions.setdefault(path, edition(path, os.stat))
        return is_noted
