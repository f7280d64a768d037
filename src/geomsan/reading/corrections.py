"""The change to a page's text that mends one tie. `fix` and a finding's edit both come from it."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from geomsan.model.findings import Replacement
from geomsan.model.page import Page, Span, Tie
from geomsan.model.patterns import deferred
from geomsan.numbers import Value
from geomsan.reading import wording
from geomsan.reading.particles import doubtful_particle, particle_after
from geomsan.reading.tied import cells

_LINE_CONTENT = deferred(r"\S(?:[^\n]*\S)?")
_HANGUL = deferred("[가-힣]")


class Correction(NamedTuple):
    text: str  # What the tie then holds.
    parts: tuple[tuple[Span, str], ...]  # Each within one line.
    span: Span  # From the tie to the last of the parts.
    old: str  # These two are for a report, and have the particle if it changes.
    new: str
    note: str  # What the author should look at afterwards.


def correction(page: Page, tie: Tie, value: Value) -> Correction:
    """The new number and its particle. Raises `wording.Unwritable` if that takes judgement."""
    text = wording.rewritten(page, tie, value)
    if cell := tie.cell:
        slot = cell.slot, cells.slot_text(value, cell.columns[cell.column], tie)
        return Correction(text, (slot,), cell.slot, tie.written or "[]", text or "[]", "")
    parts, source = list(_parts(page, tie, text)), page.source
    old, new, end, note = tie.written or "[]", text, tie.end, ""
    if particle := particle_after(page, tie, text):
        span, agreed = particle
        if source.place(span[0]).path == source.place(tie.start).path:
            parts.append(particle)
            old, new, end = old + source.text[slice(*span)], new + agreed, span[1]
    elif particle := doubtful_particle(page, tie, text):
        kept = source.text[slice(*particle[0])]
        note = f"{kept} may be a noun, and is kept; if it is a particle, write {particle[1]}"
    return Correction(text, tuple(parts), (tie.start, end), old, new, note)


def replacements(page: Page, mend: Correction) -> tuple[Replacement, ...]:
    """The correction as the page's own file would hold it. Empty if the text is not from there."""
    return saved_as(page, mend.span, mend.parts)


def saved_as(page: Page, whole: Span, parts: Iterable[tuple[Span, str]]) -> tuple[Replacement, ...]:
    source, made = page.source, []
    first = source.place(whole[0])
    if first.path != page.path:  # Another page that includes it may get another value.
        return ()
    if not first.cell and not all(_is_as_saved(page, line) for line in lines_of(page, whole)):
        return ()
    nearby = _HANGUL.search(source.text, whole[0], whole[1] + 200)
    is_decomposed = bool(nearby and _width(page, nearby.start()) in (2, 3))
    for span, text in parts:
        saved = unicodedata.normalize("NFD", text) if is_decomposed else text
        saved = json.dumps(saved, ensure_ascii=False)[1:-1] if first.cell else saved
        made.append(Replacement(source.place(span[0]), source.place(span[1]), saved))
    return tuple(made)


def lines_of(page: Page, span: Span) -> Iterator[Span]:
    """What a span holds on each of its lines, without the spaces around."""
    return (match.span() for match in _LINE_CONTENT.finditer(page.source.text, *span))


def _width(page: Page, offset: int) -> int:
    return page.source.place(offset + 1).column - page.source.place(offset).column


def _is_as_saved(page: Page, line: Span) -> bool:
    """Text that a plugin changed does not line up with the file's columns."""
    return all(
        _width(page, at) in (1, len(unicodedata.normalize("NFD", page.source.text[at])))
        for at in range(*line)
    )


def _parts(page: Page, tie: Tie, new: str) -> Iterator[tuple[Span, str]]:
    """The new text, broken into lines after as many words as the old one is."""
    text = page.source.text
    lines = list(lines_of(page, (tie.written_start, tie.written_end)))
    if len(lines) < 2:
        yield (tie.written_start, tie.written_end), new
        return
    words = new.split(" ")
    for start, end in lines:
        if start > tie.written_start:  # Past the marks of a quotation.
            start = end - len(text[start:end].lstrip("> \t"))
        count = len(text[start:end].split()) if end < tie.written_end else len(words)
        yield (start, end), " ".join(words[:count])
        del words[:count]
