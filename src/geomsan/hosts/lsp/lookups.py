"""What stands under the cursor: in words for a hover, and as the place where it is defined."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from geomsan.book.bibliography import Work
from geomsan.book.book import Book
from geomsan.book.glossary import Term, key_of
from geomsan.book.volume import Target
from geomsan.checking.reporters import counted
from geomsan.hosts.lsp.messages import Hover
from geomsan.hosts.lsp.sheet import NOT_YET, Sheet
from geomsan.model.findings import Place
from geomsan.model.page import Tie
from geomsan.model.results import Computed, Failure, Grid, Output
from geomsan.model.tied import Tied
from geomsan.render.sliders.positions import in_full

_STATEMENTS = 6
_UNSEEN = re.compile(r"<annotation\b.*?</annotation>|<[^<>]*>", re.DOTALL)


class Entry(NamedTuple):
    """A label's target, a work or a term."""

    place: Place
    title: str  # Plain text, as is the rest.
    description: str

    @property
    def markdown(self) -> str:
        parts = f"**{escaped(self.title)}**", escaped(self.description), _where(self.place)
        return "\n\n".join(filter(None, parts))


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&$#|~]", r"\\\g<0>", text)


def _code(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _where(place: Place) -> str:
    return escaped(f"{place.path}:{place.line}")


def _plain(html: str) -> str:
    return " ".join(unescape(_UNSEEN.sub("", html)).split())


def of_target(target: Target) -> Entry:
    """With the line that carries the label, or for an equation its TeX."""
    page, place = target.page.checked.page, target.place
    said, text = "", page.source.text
    for before, each in zip([None, *page.constructs], page.constructs, strict=False):
        if each.kind == "label" and each.name == target.label and target.kind != "section":
            if target.kind == "equation":
                said = before.name if before and before.kind == "formula" else ""
            else:
                lines = text[each.span[1] : each.span[1] + 600].partition("\n///")[0].split("\n")
                said = " ".join(lines[1:]).strip()[:200]
            break
    return Entry(place, f"{target.name} · {_plain(target.page.title)}", " ".join(said.split()))


def of_work(work: Work) -> Entry:
    listed = f"{work.authors} ({work.year}). {_plain(work.details)}"
    return Entry(work.range[0], work.citation(), listed)


def of_term(term: Term) -> Entry:
    title = f"{term.name} ({term.english})" if term.english else term.name
    return Entry(term.range[0], title, _plain(term.definition))


def _entry(book: Book, kind: str, name: str) -> Entry | None:
    if kind == "term":
        return of_term(book.terms[key_of(name)]) if key_of(name) in book.terms else None
    if name in book.works and kind != "label":
        return of_work(book.works[name])
    return of_target(book.targets[name]) if name in book.targets and kind != "source" else None


def hover(sheet: Sheet, place: Place) -> Hover | None:
    if (offset := sheet.offset(place)) is None:
        return None
    places = sheet.page.source.places
    if construct := sheet.construct_at(offset):
        entry = _entry(sheet.book, construct.kind, construct.name)
        return entry and Hover(places(*construct.span), entry.markdown)
    if tie := sheet.tie_at(offset):
        return Hover(places(*tie.span), "\n\n".join(_about(sheet, tie)))
    if (tied := sheet.tied_at(offset)) and not tied.fault:
        return Hover(places(*tied.opener), "\n\n".join(_about_outcome(sheet, tied)))
    return None


def _about(sheet: Sheet, tie: Tie) -> Iterator[str]:
    if tie.mode == "-":
        yield "Waived: this number is not checked."
    elif tie.mode == "@":
        entry = _entry(sheet.book, "source", tie.expression)
        yield f"Quoted from {entry.markdown if entry else escaped(tie.expression)}"
    else:
        yield from _about_outcome(sheet, tie)


def _about_outcome(sheet: Sheet, tie: Tie | Tied) -> Iterator[str]:
    outcome = sheet.draft.checked.outcome(tie)
    expression = _code(tie.expression) if tie.expression else "The output of the block above"
    if isinstance(tie, Tie) and tie.cell:
        expression += f", row {tie.cell.row + 1:,}, column {tie.cell.column + 1}"
    if sheet.is_waiting(tie):
        yield f"{expression}: {NOT_YET}. Code runs when the page is saved."
    elif isinstance(outcome, Computed):
        has_sliders = sheet.draft.checked.plan.region_at(tie.start) is not None
        value = escaped(" ".join(in_full(outcome, {"true": "True", "false": "False"}).split()))
        yield f"{expression} = **{value}**" + ", with the sliders at their start" * has_sliders
    elif isinstance(outcome, Grid):
        yield f"{expression} gives {counted(len(outcome.rows), 'row')}."
    elif isinstance(outcome, Output):
        yield f"{expression} has {counted(len(outcome.text.splitlines()), 'line')}."
    elif isinstance(outcome, Failure):
        yield f"{expression} {escaped(outcome.message)}"
    else:
        yield f"{expression} has no value."
    for maker in sheet.makers(tie.expression, tie.start)[:_STATEMENTS]:
        yield f"{_code(maker.statement.code)} · {_where(sheet.place_of(maker))}"


def definition(sheet: Sheet, place: Place) -> Place | None:
    if (offset := sheet.offset(place)) is None:
        return None
    if named := sheet.name_at(offset):
        return _of_name(sheet, named[0], offset)
    tie, entry = sheet.tie_at(offset), None
    if construct := sheet.construct_at(offset):
        entry = _entry(sheet.book, construct.kind, construct.name)
    elif tie and tie.mode == "@":
        entry = _entry(sheet.book, "source", tie.expression)
    elif tie and tie.computed:
        return next(map(sheet.place_of, sheet.provenance.makers(tie)), None)
    return entry.place if entry else None


def _of_name(sheet: Sheet, name: str, offset: int) -> Place | None:
    """In a block, a name may be set above the cursor by the block itself, or set again below."""
    blocks, here = sheet.page.blocks, sheet.page.source.place(offset)
    around = next((block for block in blocks if block.start <= offset < block.end), None)
    moments = [around.start + 1, around.start] if around and not sheet.tie_at(offset) else [offset]
    for moment in moments:
        for found in map(sheet.place_of, sheet.makers(name, moment)[:1]):
            if found.path != here.path or found.line <= here.line:
                return found
    return None
