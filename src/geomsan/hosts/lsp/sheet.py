"""One version of an open page, and what stands at a place in it."""

import re
from dataclasses import dataclass
from functools import cached_property

from geomsan.book.book import Book
from geomsan.cache.fingerprints import digest
from geomsan.checking.reuse import is_computed
from geomsan.hosts.lsp.messages import Note, View
from geomsan.hosts.lsp.surveys import Survey
from geomsan.hosts.mkdocs.drafts import Draft, Drafts
from geomsan.model.constructs import Construct
from geomsan.model.findings import Finding, Place
from geomsan.model.page import Page, Span, Tie
from geomsan.model.tied import Tied
from geomsan.reading import wording
from geomsan.render.origins.provenance import InBlock, InSnippet, Maker, Provenance

NOT_YET = "not yet computed"
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.[^\W\d]\w*)*")


@dataclass
class Sheet:
    version: int
    drafts: Drafts
    draft: Draft
    survey: Survey | None
    findings: list[Finding]

    @property
    def page(self) -> Page:
        return self.draft.page

    @property
    def book(self) -> Book:
        return self.drafts.book

    @cached_property
    def lines(self) -> list[str]:
        return self.draft.document.text.split("\n")

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(self.draft.checked, self.drafts.build.settings)

    @cached_property
    def _source_lines(self) -> dict[int, int]:
        """For each line of the file, the line of the page that was made from it."""
        source, found = self.page.source, dict[int, int]()
        for index, (text, origin) in enumerate(source.lines()):
            if origin.path == self.page.path:
                is_as_typed = self.lines[origin.line - 1 : origin.line] == [text]
                if is_as_typed or origin.line not in found or any(origin.columns):
                    found[origin.line] = index
        return found

    def offset(self, place: Place) -> int | None:
        """None in front matter, and on a line that an include replaces."""
        if (index := self._source_lines.get(place.line)) is None:
            return None
        source = self.page.source
        start, end = source.line_starts[index : index + 2]
        origin = source.origin(index)
        columns = [origin.column(at) for at in range(end - start)]
        nearest = max((column for column in columns if column < place.column), default=columns[0])
        return start + columns.index(nearest)

    def tie_at(self, offset: int) -> Tie | None:
        """The innermost, since a claim may hold others."""
        return next((t for t in reversed(self.page.ties) if t.start <= offset < t.end), None)

    def tied_at(self, offset: int) -> Tied | None:
        return next((t for t in self.page.tied if t.opener[0] <= offset < t.opener[1]), None)

    def construct_at(self, offset: int) -> Construct | None:
        named = (c for c in self.page.constructs if c.kind in ("reference", "term", "label"))
        return next((c for c in named if c.span[0] <= offset < c.span[1]), None)

    def name_at(self, offset: int) -> tuple[str, Span] | None:
        """In a tie's expression or a block: the dotted name, up to the part under the cursor."""
        text, tie = self.page.source.text, self.tie_at(offset)
        spans = [(tie.text_end, tie.end)] if tie and tie.computed else []
        spans += [tied.opener for tied in self.page.tied]
        spans += [block.span for block in self.page.blocks]
        for start, end in (span for span in spans if span[0] <= offset < span[1]):
            for found in _NAME.finditer(text, max(start, text.rfind("\n", 0, offset)), end):
                if found.start() <= offset <= found.end():
                    dot = text.find(".", offset, found.end())
                    span = found.start(), found.end() if dot < 0 else dot
                    return text[slice(*span)], span
        return None

    def makers(self, expression: str, offset: int) -> list[Maker]:
        """The statements behind an expression, if it stood in a tie at this offset."""
        return self.provenance.makers(Tie("=", "", expression, *(offset,) * 5, None))

    def place_of(self, maker: Maker) -> Place:
        where, line = maker.place, maker.statement.line
        if isinstance(where, InBlock):
            return self.page.code_place(self.page.blocks[where.block], line)
        if isinstance(where, InSnippet):
            return Place(f"{self.drafts.build.settings.snippets}/{where.name}", max(line, 1))
        return self.page.source.place(self.page.regions[where.region].start)

    def is_waiting(self, tie: Tie | Tied) -> bool:
        if isinstance(tie, Tie) and not tie.computed:
            return False
        unsure = self.draft.unsure
        is_unsure = bool(unsure) and self.page.source.place(tie.start).line in unsure
        return is_unsure or not is_computed(self.draft.checked, tie)

    def view(self) -> View:
        page, places = self.page, self.page.source.places
        # A table's one note stands for those of its cells.
        waiting = [tied.opener for tied in page.tied if self.is_waiting(tied)]
        waiting += [tie.span for tie in page.ties if not tie.cell and self.is_waiting(tie)]
        notes = [Note(places(*span), "= ?", NOT_YET) for span in waiting]
        notes += filter(None, map(self._present_value, page.ties))
        for line in sorted(self.draft.unsure):
            ends = Place(page.path, line), Place(page.path, line, len(self.lines[line - 1]) + 1)
            why = "not yet checked: a plugin may rewrite this line when the page is saved"
            notes.append(Note(ends, "", why))
        markup = [places(*span) for tie in page.ties for span in tie.markup]
        return View(
            self.version,
            self.findings,
            sorted(note for note in notes if note.stretch[0].path == page.path),
            [stretch for stretch in markup if stretch[0].path == page.path],
            digest(repr(self.draft.checked.plan.program)),
        )

    def _present_value(self, tie: Tie) -> Note | None:
        checked = self.draft.checked
        if tie.start not in checked.at or self.is_waiting(tie):
            return None
        if (value := checked.value(tie)) is None:
            return None
        shown = wording.shown(self.page, tie, value)
        return Note(self.page.source.places(*tie.span), f"= {shown}", "") if shown else None
