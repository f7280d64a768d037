"""Two versions of a project on one cache. Each has its own entries, and may borrow the other's."""

import os
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from geomsan.cache.dependencies import World, library_folders
from geomsan.model.results import JobResult


@dataclass(frozen=True)
class Side:
    """Entries are stored in the working tree's terms, whichever side made them."""

    root: str  # The working tree's, which holds the cache.
    shelves: tuple[str, str]  # Its own, then the other side's. Builds use "".
    tree: str = ""  # For a revision: the repository, and the copy that stands in for it.
    copy: str = ""
    aliases: dict[str, str] = field(default_factory=dict)  # Parts of keys that differ by place.
    python_path: str | None = None  # The working tree's, which the revision's process may not have.

    def key(self, key: str) -> str:
        for own, stored in self.aliases.items():
            key = key.replace(own, stored)
        return key

    def stored(self, value: object) -> object:
        return _moved(value, self.copy, self.tree, self._environments)

    def choose(self, entries: Iterable[object], world: World) -> tuple[object, bool]:
        """The first entry that is current, else the first, and whether it is a borrowed result."""
        first = None
        for index, entry in enumerate(entries):
            entry = _moved(entry, self.tree, self.copy, lambda: self._environments()[::-1])
            if isinstance(entry, JobResult):
                if not world.why_stale(entry.dependencies):
                    return entry, index > 0
            elif entry is not None and not isinstance(entry, str):
                return entry, False
            first = entry if first is None else first
        return first, False

    def _environments(self) -> tuple[World, ...]:
        """The revision's, and the one that it stands for."""
        theirs = {name: text.replace(self.copy, self.tree) for name, text in os.environ.items()}
        theirs.pop("PYTHONPATH", None)
        theirs |= {} if self.python_path is None else {"PYTHONPATH": self.python_path}
        return World("", dict(os.environ)), World("", theirs)


def _moved(
    value: object, source: str, target: str, worlds: Callable[[], tuple[World, ...]]
) -> object:
    """Files outside the book's folder are known by their full paths."""
    if not (source and isinstance(value, JobResult)):
        return value
    inside = os.path.join(source, "")
    fixed = (os.path.join(sys.prefix, ""), *library_folders())

    def moved(name: str) -> str:
        is_inside = (name + os.sep).startswith(inside) and not (name + os.sep).startswith(fixed)
        return target + name[len(source) :] if is_inside else name

    seen = value.dependencies.fingerprints
    fingerprints = {(aspect, moved(name)): mark for (aspect, name), mark in seen.items()}
    if whole := seen.keys() & {("exported", ""), ("environment", "")}:
        here, there = worlds()
        fingerprints |= {key: there.look(*key) for key in whole if seen[key] == here.look(*key)}
    return replace(value, dependencies=replace(value.dependencies, fingerprints=fingerprints))


current: ContextVar[Side | None] = ContextVar("side", default=None)
