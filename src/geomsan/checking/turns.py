"""Makes pages that share files give what they would one after another."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from geomsan.cache.results import ResultCache
from geomsan.checking.sharing import Footprint, Sharing
from geomsan.model.dependencies import INPUTS
from geomsan.model.findings import Finding, Place
from geomsan.model.patterns import deferred
from geomsan.model.program import Job, Setup, blocks

# Appending and moving, which a second run would not simply repeat.
_LASTING = deferred(
    r"""(?:open\(.*|mode ?= ?|if_exists ?= ?)["']a(?:[bt+]*|ppend)["']"""
    r"|shutil\.move|os\.re(?:name|place)|(?:^|[ \"'!])(?:mv|g(?:un)?zip|tee -a) |[ \"']>> ?[^\d ]",
    re.MULTILINE,
)


def looks_unrepeatable(job: Job) -> bool:
    """Such a job waits for its turn, so that it need not be done again."""
    return any(_LASTING.search(block.code) for block in blocks(job))


class Turns:
    """Groups are known by their first page."""

    def __init__(self, order: Mapping[str, int], setup: Setup, cache: ResultCache) -> None:
        self._order, self.setup, self.cache = order, setup, cache
        self.sharing = Sharing(order)
        self.batch = 0
        # The groups that shared files when they last ran, each with those before it that it did.
        self.follows: dict[str, list[str]] = cache.store.get("sharing", "") or {}

    def put_in_turn(self, names: list[str], do_again: Callable[[str], None]) -> None:
        """Do again, one after another, the groups that met each other's files out of order."""
        sharing, footprints = self.sharing, self.sharing.footprints
        pairs = set(sharing.out_of_turn(names))
        overtaken = set(self._overtaken_unseen(names))
        spared: set[str] = set()
        for _ in range(len(footprints)):  # A page that now gets further may turn out to share more.
            if not (pairs or overtaken):
                break
            self.cache.world.forget()
            spared |= sharing.irreplaceable(self.cache.world)
            for earlier, later in pairs:
                sharing.undo(earlier, later, self.setup.root, spared)
            self.cache.world.forget()
            disturbed = sharing.disturbed(pairs, overtaken, self.cache.world)
            circle = sharing.circle(overtaken.union(*pairs))
            for name in circle:
                if name in disturbed:
                    do_again(name)
                footprints[name].batch = self.batch
                self.batch += 1
            names = [*names, *circle]
            pairs, overtaken = set(sharing.out_of_turn(circle)), set()
        self._remember_partners(names)

    def _overtaken_unseen(self, names: list[str]) -> Iterator[str]:
        """Where writes cannot be watched, they can still be noticed afterwards."""
        footprints = self.sharing.footprints
        if unwatched := [n for n in names if footprints[n].ran and footprints[n].found.unwatched]:
            first = min(unwatched, key=self._order.__getitem__)
            for name, footprint in footprints.items():
                if self._order[name] > self._order[first] and self._changed_since(footprint):
                    yield name

    def _changed_since(self, footprint: Footprint) -> list[str]:
        """The files that it read, and that it did not change itself."""
        known = footprint.found.fingerprints
        read = {k: v for k, v in known.items() if k[0] in INPUTS and ("written", k[1]) not in known}
        return [path for _, path in self.cache.world.changed(read)]

    def _remember_partners(self, names: Iterable[str]) -> None:
        """So that the next build runs them in turn at once."""
        before = dict(self.follows)
        for name in set(names):
            self.follows.pop(name, None)
        for name in set(names):
            if partners := self.sharing.partners(name):
                earlier = (p for p in partners if self._order[p] < self._order[name])
                self.follows[name] = sorted(earlier)
                for partner in partners:
                    self.follows.setdefault(partner, before.get(partner, []))
        if self.follows != before:
            self.cache.store.put("sharing", "", self.follows)

    def interference(self, path_of: Callable[[str], str]) -> Iterator[Finding]:
        """The pages that would pass on a file left over from the build before."""
        searched = (".", os.path.relpath(self.setup.snippets, self.setup.root))
        faults: dict[tuple[str, str], str] = {}
        for name, path, writer in self.sharing.read_too_early(searched):
            faults.setdefault(
                (name, writer), f"{path}, which {writer} writes only after it has run"
            )
        footprints = self.sharing.footprints
        if any(footprint.ran and footprint.found.unwatched for footprint in footprints.values()):
            written = {path for footprint in footprints.values() for path in footprint.writes}
            for name, footprint in footprints.items():
                changed = set(self._changed_since(footprint)) - written
                changed &= set(footprint.found.paths("content"))
                if changed and not footprint.found.unwatched:
                    faults[name, ""] = f"{min(changed)}, which changed after it had run"
        for (name, _), fault in faults.items():
            advice = "pages run in the order of their paths, so write the file in an earlier one"
            place = Place(path_of(name))
            yield Finding.at(place, "shared-file", f"this page reads {fault}; {advice}")
