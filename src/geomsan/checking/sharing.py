"""Which pages touch the same files, and whether they met them in MkDocs' order.

Pages run side by side, but must give what they would one after another. Those that turn out to
have got in each other's way are done again, in turn.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from geomsan.cache.dependencies import World
from geomsan.cache.fingerprints import ABSENT
from geomsan.model.dependencies import INPUTS, Dependencies


class Footprint:
    """The files of one group of pages, each by its real name."""

    def __init__(
        self, found: Dependencies, batch: int, ran: bool, included: Collection[str] = ()
    ) -> None:
        self.found, self.included = found, included
        self.batch = batch  # Groups of one batch may have been running at the same time.
        self.ran = ran  # Otherwise its result was found in the cache, and it touched nothing.
        left = {name: found.fingerprints["written", name] for name in found.paths("written")}
        self.folders = self._real(name for name in left if left[name] == "folder")
        self.writes = self._real(left) - self.folders
        self.created = self._real(found.created)
        self.may_write = bool(self.writes or self.created or found.unwatched)

    def _real(self, names: Iterable[str]) -> set[str]:
        return {self.found.real_names.get(name, name) for name in names}

    @cached_property
    def reads(self) -> set[str]:
        modules = (
            f"{m}{end}" for m in self.found.paths("module") for end in (".py", "/__init__.py")
        )
        return self._real([*self.found.paths(*INPUTS), *modules, *self.included]) - self.folders

    @cached_property
    def listings(self) -> set[str]:
        return self._real(self.found.paths("listing"))

    def sees(self, paths: Collection[str]) -> set[str]:
        """Those of the paths that it looked at, or would have found in a listing."""
        listed = {path for path in paths if _folder_of(path) in self.listings}
        return listed | self.reads.intersection(paths)

    def affects(self, other: Footprint) -> bool:
        if not self.may_write:
            return False
        if other.found.unwatched and (self.writes or self.found.starts_processes):
            return True
        return bool(self.writes & other.writes or other.sees(self.writes | self.created))


def _folder_of(path: str) -> str:
    return os.path.dirname(path) or "."


class Sharing:
    """Groups are known by their first page."""

    def __init__(self, order: Mapping[str, int]) -> None:
        self.order = order
        self.footprints: dict[str, Footprint] = {}
        self._writers: set[str] = set()

    def record(self, name: str, footprint: Footprint) -> None:
        self.footprints[name] = footprint
        (self._writers.add if footprint.may_write else self._writers.discard)(name)

    def forget(self, name: str) -> None:
        self.footprints.pop(name, None)
        self._writers.discard(name)

    def partners(self, name: str) -> list[str]:
        own = self.footprints[name]
        others = self.footprints if own.may_write else self._writers
        return [
            other
            for other in others
            if other != name
            and (own.affects(self.footprints[other]) or self.footprints[other].affects(own))
        ]

    def circle(self, names: Iterable[str]) -> list[str]:
        """These groups and all that they share files with, however indirectly, in order."""
        members = set(names)
        unvisited = list(members)
        while unvisited:
            new = set(self.partners(unvisited.pop())) - members
            members |= new
            unvisited += new
        return sorted(members, key=self.order.__getitem__)

    def disturbed(
        self, pairs: Iterable[tuple[str, str]], known: set[str], world: World
    ) -> set[str]:
        """The groups to do again, given the pairs that went out of turn and some that must."""

        def has_lost_files(name: str) -> bool:
            left = self.footprints[name].found.fingerprints.items()
            return bool(world.changed({key: value for key, value in left if key[0] == "written"}))

        found = set(known)
        for pair in pairs:
            for name, other in (pair, pair[::-1]):
                if self.footprints[other].affects(self.footprints[name]) or has_lost_files(name):
                    found.add(name)
        unvisited = list(found)
        while unvisited:
            name = unvisited.pop()
            for other in set(self.partners(name)) - found:
                first, second = sorted((name, other), key=self.order.__getitem__)
                feeds = self.footprints[first].affects(self.footprints[second])
                if feeds and (name == first or has_lost_files(first)):
                    found.add(other)
                    unvisited.append(other)
        return found

    def irreplaceable(self, world: World) -> set[str]:
        """The groups whose new files may hold all that is left of one that was there before."""
        ran = {name: one for name, one in self.footprints.items() if one.ran}
        new = {path for one in ran.values() for path in one.created}

        def has_used_up_an_input(one: Footprint) -> bool:
            real = one.found.real_names
            inputs = {
                (aspect, name): seen
                for (aspect, name), seen in one.found.fingerprints.items()
                if aspect in ("content", "kind") and seen != ABSENT
                if real.get(name, name) not in new
            }
            return bool(world.changed(inputs))

        users = [name for name, one in ran.items() if one.created and has_used_up_an_input(one)]
        return {*self.circle(users), *(name for name, one in ran.items() if one.found.unwatched)}

    def undo(self, first: str, second: str, root: str, sparing: Collection[str]) -> None:
        """Delete what two groups have just made and the first must not find. Both run again."""
        earlier, later = self.footprints[first], self.footprints[second]
        makers = (self.footprints[name] for name in (first, second) if name not in sparing)
        made = {path for one in makers if one.ran for path in one.created}
        early = earlier.sees(later.created) - earlier.folders
        unwanted = made & (early | (earlier.writes & later.writes))
        inside = tuple(f"{path}/" for path in unwanted)
        for path in sorted(made, reverse=True):
            if path in unwanted or path.startswith(inside):
                with suppress(OSError):
                    path = os.path.join(root, path)
                    (os.rmdir if os.path.isdir(path) else os.remove)(path)

    def out_of_turn(self, names: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each earlier and later group, of which one is named, that did not go in that order."""
        for name in names:
            for partner in self.partners(name):
                first, second = sorted((name, partner), key=self.order.__getitem__)
                earlier, later = self.footprints[first], self.footprints[second]
                if later.batch > earlier.batch:
                    continue
                if (earlier.ran and earlier.affects(later)) or (
                    later.ran and later.affects(earlier)
                ):
                    yield first, second

    def read_too_early(self, searched: Collection[str]) -> Iterator[tuple[str, str, str]]:
        """Each group that looks at a file before it is written, the file, and its writer.

        Another process's imports list the `searched` folders, with no regard for other files.
        """
        first_writer: dict[str, str] = {}
        for name in sorted(self._writers, key=self.order.__getitem__):
            for path in self.footprints[name].writes:
                first_writer.setdefault(path, name)
        outputs = {p: name for p, name in first_writer.items() if self._is_output(name, p)}
        for name, own in self.footprints.items() if outputs else ():
            filled = {_folder_of(path) for path in own.writes} | own.folders
            ignored = filled.union(searched if own.found.starts_processes else ())
            for path in sorted(own.sees(outputs)):
                is_later = self.order[outputs[path]] > self.order[name]
                if is_later and (path in own.reads or _folder_of(path) not in ignored):
                    yield name, path, outputs[path]

    def _is_output(self, name: str, path: str) -> bool:
        """Not a scratch file, nor one that is only written when it is found missing."""
        known = self.footprints[name].found.fingerprints
        return ABSENT not in (known.get(("written", path)), known.get(("kind", path)))
