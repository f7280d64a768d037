"""The book's markup and a page's links as the reader found them, and faults that name them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

from geomsan.model.codes import Code
from geomsan.model.findings import Finding, Range, Replacement

if TYPE_CHECKING:
    from geomsan.model.page import Page, Span

type ConstructKind = Literal[
    "formula", "reference", "term", "label", "block", "open-block", "speaker", "link", "directive"
]


class Construct(NamedTuple):
    kind: ConstructKind
    name: str  # A label, citation key, term, block's or speaker's name, address, or TeX.
    span: Span
    name_span: Span
    # All that decides whether it is at fault: constructs with one key stand or fall together.
    key: str


class Placed(NamedTuple):
    """A construct in the author's files."""

    kind: ConstructKind
    key: str
    whole: Range
    name: Range


class Fault(NamedTuple):
    """What is wrong with the constructs that have this key."""

    kind: ConstructKind
    key: str
    code: Code
    message: str
    better_name: str = ""
    nth: int | None = None  # If only one of them is at fault, as with a repeated label.


def placed(page: Page) -> Iterator[Placed]:
    places = page.source.places
    for each in page.constructs:
        yield Placed(each.kind, each.key, places(*each.span), places(*each.name_span))


class Constructs:
    """Those of a page, and of the fragments that its conversion met."""

    def __init__(self, page: Page, in_fragments: Sequence[Placed] = (), top: Span = (0, 0)) -> None:
        self._page, self._in_fragments, self._top = page, in_fragments, top

    @cached_property
    def _by_key(self) -> dict[tuple[ConstructKind, str], list[Placed]]:
        found = defaultdict(list)
        for each in dict.fromkeys(chain(placed(self._page), self._in_fragments)):
            found[each.kind, each.key].append(each)
        return found

    def find(self, kind: ConstructKind, key: str, nth: int | None = None) -> list[Placed]:
        """What an extension made up is in no file, and stands at the top of the page."""
        top = self._page.source.places(*self._top)
        found = self._by_key.get((kind, key)) or [Placed(kind, key, top, (top[0], top[0]))]
        return found if nth is None else [found[min(nth, len(found) - 1)]]

    def findings(self, faults: Iterable[Fault]) -> Iterator[Finding]:
        for fault in dict.fromkeys(faults):
            for each in self.find(fault.kind, fault.key, fault.nth):
                start, end = each.name
                is_written = start.line == end.line and start != end  # Not printed by a block.
                mends = fault.better_name and is_written
                edit = (Replacement(start, end, fault.better_name),) if mends else ()
                yield Finding(*each.whole, fault.code, fault.message, edit=edit)
