"""Which thing of the old book is which of the new, and which of them differ."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass

from geomsan.comparing.shown import Shown
from geomsan.comparing.views import Item, Snapshot

_TOO_COMMON = 50  # A line or word that this many share tells none of them apart.


@dataclass
class Change:
    old: Item | None
    new: Item | None

    @property
    def item(self) -> Item:
        item = self.new or self.old
        assert item
        return item

    @property
    def start(self) -> tuple[Shown | None, Shown | None]:
        return self.old.shown if self.old else None, self.new.shown if self.new else None

    @property
    def positions(self) -> list[tuple[str, Shown | None, Shown | None]]:
        """The sliders' other positions that both versions have, where they differ."""
        if not (self.old and self.new):
            return []
        old, new = self.old.positions, self.new.positions
        return [(at, old[at], new[at]) for at in new if at in old and old[at] != new[at]]

    @property
    def status(self) -> str:
        if not (self.old and self.new):
            return "added" if self.new else "removed"
        if self.old.shown == self.new.shown:
            return "changed" if self.positions else ""
        return "restyled" if self.old.value and self.old.value == self.new.value else "changed"


@dataclass
class PageChanges:
    old_path: str | None
    path: str | None
    changes: list[Change]

    @property
    def status(self) -> str:
        if not (self.old_path and self.path):
            return "added" if self.path else "removed"
        return "changed" if self.old_path == self.path else "renamed"


@dataclass
class Difference:
    revision: str
    commit: str
    old: Snapshot
    new: Snapshot
    pages: list[PageChanges]


def compare(old: Snapshot, new: Snapshot) -> list[PageChanges]:
    gone = {path: view.lines for path, view in old.pages.items() if path not in new.pages}
    come = {path: view.lines for path, view in new.pages.items() if path not in old.pages}
    former = {after: before for before, after in _alike(gone, come)}
    pages = []
    for path, view in new.pages.items():
        before = path if path in old.pages else former.get(path)
        items = old.pages[before].items if before else []
        pages.append(PageChanges(before, path, _paired(items, view.items)))
    for path in sorted(gone.keys() - former.values()):
        pages.append(PageChanges(path, None, _paired(old.pages[path].items, [])))
    _drop_moved(pages)
    pages = [page for page in pages if page.changes or page.status != "changed"]
    return sorted(pages, key=lambda page: page.path or page.old_path or "")


# From the surest sign that two things are one, to the least sure. A false key says nothing.
_SIGNS: tuple[Callable[[Item], Hashable], ...] = (
    lambda item: (item.maker, item.slot, item.shown),
    lambda item: item.slot and (item.maker, item.slot),
    lambda item: item.value and (item.maker, item.value, item.shown),
    lambda item: (item.maker, item.shown),
    lambda item: item.slot and (item.slot, item.shown),
    lambda item: item.value and (item.maker, item.value),
    lambda item: item.maker,
    lambda item: item.slot,
    lambda item: item.value and (item.value, item.shown),
    lambda item: _is_output(item) and item.shown,
)


def _is_output(item: Item) -> bool:
    return item.kind not in ("value", "claim")


def _paired(old: list[Item], new: list[Item]) -> list[Change]:
    former: dict[Item, Item] = {}
    left = dict.fromkeys(old)
    for sign in _SIGNS:
        waiting: dict[Hashable, deque[Item]] = defaultdict(deque)
        for item in left:
            if key := sign(item):
                waiting[item.kind, key].append(item)
        for item in (item for item in new if item not in former):
            if candidates := waiting.get((item.kind, sign(item))):
                former[item] = candidates.popleft()
                del left[former[item]]
    for kind in ("output", "table", "figure"):  # Those whose block was edited.
        before = {item: _words(item) for item in left if item.kind == kind}
        after = {item: _words(item) for item in new if item.kind == kind and item not in former}
        for was, item in _alike(before, after, least=0.25):
            former[item] = was
            del left[was]
    changes = [Change(former.get(item), item) for item in new]
    changes += [Change(item, None) for item in left]
    return sorted((c for c in changes if c.status), key=lambda change: change.item.place)


def _words(item: Item) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", f"{item.maker} {item.shown.text if item.shown else ''}"))


def _alike[T](
    old: Mapping[T, frozenset[str]], new: Mapping[T, frozenset[str]], least: float = 0.5
) -> Iterator[tuple[T, T]]:
    """Pairs that share at least this much of their parts, the most alike first."""
    holders: dict[object, list[T]] = defaultdict(list)
    for name, parts in old.items():
        for part in (parts, *sorted(parts)):
            holders[part].append(name)
    scored = []
    for name, parts in new.items():
        groups = [holders.get(part, []) for part in (parts, *sorted(parts))]
        shared = Counter(one for group in groups if len(group) < _TOO_COMMON for one in group)
        for other, _ in shared.most_common(5):
            score = 2 * len(parts & old[other]) / (len(parts) + len(old[other]) or 1)
            scored.append((score, other, name))
    taken: set[T] = set()
    for score, before, after in sorted(scored, key=lambda entry: -entry[0]):
        if score >= least and taken.isdisjoint((before, after)):
            taken |= {before, after}
            yield before, after


def _drop_moved(pages: list[PageChanges]) -> None:
    """What went from one page to another is compared with itself."""
    removed: dict[Hashable, deque[Change]] = defaultdict(deque)
    changes = [change for page in pages for change in page.changes]

    def sign(item: Item) -> Hashable:
        return item.kind, item.maker, item.slot or item.shown

    for change in (change for change in changes if not change.new):
        removed[sign(change.item)].append(change)
    for change in changes:
        if change.new and not change.old and (sources := removed.get(sign(change.new))):
            source = sources.popleft()
            change.old, source.old = source.old, None
    for page in pages:
        page.changes = [c for c in page.changes if (c.old or c.new) and c.status]
