"""The last result of each group of pages, kept while one command or one preview lasts.

Unlike the cache on disk it holds results that failed, or that another run need not repeat.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from geomsan.cache.dependencies import World
from geomsan.model.dependencies import Dependency
from geomsan.model.results import JobResult


class Asker(NamedTuple):
    name: str  # The group's.
    path: str  # Of the page that it begins with, or is a part of.
    build: object  # The same for all groups of one pass over the site.


class _Entry(NamedTuple):
    asker: Asker
    result: JobResult
    conditions: dict[Dependency, str]

    def serves(self, asker: Asker) -> bool:
        """Two pages with the same code each have their turn. A translation need not."""
        if asker.name == self.asker.name:
            return True
        is_other_page = asker.build is self.asker.build and asker.path != self.asker.path
        return not (is_other_page or self.result.dependencies.paths("written"))


class Memory:
    def __init__(self) -> None:
        self._keys: dict[str, str] = {}  # By name.
        self._entries: dict[str, dict[str, _Entry]] = defaultdict(dict)  # By key, then by name.

    def remember(self, asker: Asker, key: str, result: JobResult, day: str) -> None:
        """`day` is the fingerprint of the day on which the run began."""
        found = result.dependencies
        conditions = found.conditions()
        if found.volatile or result.failed:
            conditions["day", ""] = day
        self.forget(asker.name)
        self._keys[asker.name] = key
        self._entries[key][asker.name] = _Entry(asker, result, conditions)

    def has(self, key: str) -> bool:
        return key in self._entries

    def recall(self, asker: Asker, key: str, world: World) -> JobResult | None:
        entries = self._entries.get(key, {})
        for entry in [entries[asker.name]] if asker.name in entries else list(entries.values()):
            if entry.serves(asker) and not world.changed(entry.conditions):
                return entry.result
        return None

    def forget(self, name: str) -> None:
        if (key := self._keys.pop(name, None)) is not None:
            del self._entries[key][name]
            if not self._entries[key]:
                del self._entries[key]

    def forget_unwatched(self, sparing: Collection[str] = ()) -> None:
        for name, key in list(self._keys.items()):
            if self._entries[key][name].result.dependencies.unwatched and name not in sparing:
                self.forget(name)
