"""Gives each `/// explore` region its controls, and a file of what changes as they move.

A slot is one thing that changes, with its text at every position. assets/sliders.js has a way to
show each kind of slot.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from html import escape, unescape
from typing import NamedTuple

from geomsan.cache.fingerprints import digest
from geomsan.checking.judge import Checked
from geomsan.model import marks
from geomsan.model.page import Span, Tie, spliced
from geomsan.model.patterns import deferred
from geomsan.model.results import Outcome
from geomsan.reading.plain_text import tie_fault
from geomsan.reading.prose import unquoted
from geomsan.render.context import Conversion
from geomsan.render.sliders import positions
from geomsan.render.sliders.controls import controls_html
from geomsan.render.sliders.outputs import Outputs
from geomsan.render.sliders.packing import Pool
from geomsan.render.tied import kept, tables
from geomsan.render.tied.blocks import at_position

_REGION = deferred(r'<div class="gs-explore" data-gs-region="(\d+)"[^<>]*>')
_ATTRIBUTE = deferred(r"""(?<=\s)([^\s=<>"']++)=(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""")
_EXPONENT = deferred(r"&lt;sup&gt;([^&]*+)&lt;/sup&gt;")
# geomsan-book fills these in on the page once the whole book is known, which a data file is not.
# The rows of an `align` keep the numbers that they have at the start.
_FILLED_LATER = deferred(r' data-gs-(?:ref|count|term|list)=(?!"equation" data-gs-label="")')


class Slot(NamedTuple):
    kind: str
    target: int | str | tuple[int, str]  # What its elements are known by, and any attribute.
    texts: list[str]


def add_sliders(html: str, conversion: Conversion) -> str:
    _refuse_ties_in_controls(conversion)
    unseen = dict(enumerate(conversion.regions))

    def opened(tag: re.Match[str]) -> str:
        number = int(tag[1])
        if not (unseen.pop(number, None) and positions.is_live(*conversion.regions[number])):
            return tag[0]
        checked, index = conversion.regions[number]
        region = checked.page.regions[index]
        data = _data_file(list(_Region(conversion, checked, index).slots()), region.start_position)
        uri = f"assets/geomsan/positions/{digest(data)[:20]}.js"
        conversion.assets[uri] = data
        return tag[0] + controls_html(region, number, conversion.href(uri), conversion.site.labels)

    html = _REGION.sub(opened, html) if unseen else html
    for checked, index in () if conversion.findings else unseen.values():
        message = "this region would be published without its sliders; is it inside raw HTML?"
        header = checked.page.regions[index].header
        conversion.findings.append(checked.page.finding(header, "bad-slider", message))
    return html


def _refuse_ties_in_controls(conversion: Conversion) -> None:
    for checked, index in conversion.regions:
        region = checked.page.regions[index]
        words = (str(word) for v in region.variables for word in (v.label, *v.values))
        if fault := tie_fault("\0".join(words), "a slider's label or value"):
            conversion.findings.append(checked.page.finding(region.header, "misplaced-tie", fault))


def _data_file(slots: list[Slot], start: int) -> str:
    """A script rather than JSON, which a page opened from disk may not fetch."""
    pool = Pool()
    packed = []
    for kind, target, texts in slots:
        versions = {text: n for n, text in enumerate(dict.fromkeys([texts[start], *texts]))}
        at = [versions[text] for text in texts]
        runs = [pool.pack(text) for text in versions]
        packed.append({"kind": kind, "target": target, "versions": runs, "at": at})
    data = json.dumps({"pieces": pool.pieces, "slots": packed}, separators=(",", ":"))
    return f"document.currentScript.positions={data}\n"


def _as_html(word: str, tie: Tie) -> str:
    html = escape(word)
    return _EXPONENT.sub(r"<sup>\1</sup>", html) if "<sup>" in tie.written else html


class _Region:
    def __init__(self, conversion: Conversion, checked: Checked, index: int) -> None:
        self.conversion, self.checked, self.page = conversion, checked, checked.page
        self.labels = conversion.site.labels
        self.index, self.region = index, checked.page.regions[index]
        self.ties = {
            number: mark.tie
            for number, mark in enumerate(conversion.marks)
            if mark.tie and self.holds(mark.checked, mark.tie.start)
        }
        self.words = {n: positions.words(checked, t) for n, t in self.ties.items() if t.is_value}
        self.truths = {
            n: positions.truths(checked, t) for n, t in self.ties.items() if t.mode == "?"
        }
        self.particles = {
            number: forms
            for number, (owner, tie, forms) in conversion.particles.items()
            if self.holds(owner, tie.start)
        }
        self.count = len(self.region.positions())

    def holds(self, checked: Checked, offset: int) -> bool:
        return checked is self.checked and self.region.start <= offset < self.region.end

    def fault(self, span: Span, message: str) -> None:
        self.conversion.findings.append(self.page.finding(span, "bad-slider", message))

    def slots(self) -> Iterator[Slot]:
        # Claims are marked after the formulas that they may stand in are replaced.
        slots = [*self.blocks(), *self.tied(), *self.formulas(), *self.attributes(), *self.prose()]
        return (slot for slot in slots if positions.varies(slot.texts))

    def prose(self) -> Iterator[Slot]:
        for number, words in self.words.items():
            if not self.ties[number].formula:
                yield Slot("text", number, [_as_html(word, self.ties[number]) for word in words])
        for number, forms in self.particles.items():
            yield Slot("particle", number, forms)
        for number, truths in self.truths.items():
            yield Slot("claim", number, ["" if true else self.labels["false"] for true in truths])
        site = self.conversion.site
        for number, tie in self.ties.items() if site.settings.origins else ():
            if tie.in_comment:  # It has no origin.
                continue
            outcomes = positions.outcomes(self.checked, tie)
            yield Slot("value", number, [positions.origin_value(tie, o, site) for o in outcomes])

    def blocks(self) -> Iterator[Slot]:
        outputs = Outputs(self.conversion)
        for number, (checked, index) in enumerate(list(self.conversion.blocks)):
            block = checked.page.blocks[index]
            if not self.holds(checked, block.start):
                continue

            def show(outcome: Outcome, number: int = number) -> str:
                return outputs.html(number, outcome)

            try:
                texts = positions.each(positions.outcomes(checked, index), show)
            except Exception as error:  # An extension's.
                self.fault(block.span, f"the block's output cannot be shown: {error}")
                continue
            if any(map(_FILLED_LATER.search, set(texts))):
                message = "output that follows a slider cannot hold a reference, term or caption"
                self.fault(block.span, f"{message}; write that in the text")
            if block.ties:  # A console's source is part of what is replaced.
                false = self.labels["false"]
                texts = [at_position(t, checked, block, at, false) for at, t in enumerate(texts)]
            yield Slot("block", number, texts)

    def tied(self) -> Iterator[Slot]:
        outputs = Outputs(self.conversion)
        for tied in self.page.tied:
            if positions.region_of(self.checked, tied) != self.index:
                continue
            outcomes = positions.outcomes(self.checked, tied)
            name = tables.slot_name(self.conversion, self.checked, tied)
            if tied.is_output:
                yield Slot(
                    "block",
                    name,
                    positions.each(outcomes, partial(kept.html, outputs, self.page, tied)),
                )
            else:
                yield Slot("rows", name, positions.each(outcomes, partial(tables.rows_at, tied)))

    def formulas(self) -> Iterator[Slot]:
        members: dict[Span, list[int]] = defaultdict(list)
        for number, tie in self.ties.items():
            if tie.formula:
                members[tie.formula].append(number)
        for span, numbers in members.items():
            moving = [
                n for n in numbers if positions.varies(self.words.get(n) or self.truths.get(n, []))
            ]
            if moving:
                yield from self.formula(span, numbers, self.ties[moving[0]])

    def formula(self, span: Span, numbers: list[int], culprit: Tie) -> Iterator[Slot]:
        typeset, text = self.conversion.site.typeset, self.page.source.text
        if typeset is None:
            self.fault(
                culprit.span,
                "a slider changes this tie, and a formula follows a slider only with the "
                "geomsan-book plugin; add that, or move the tie out of the formula",
            )
            return
        opener = text[span[0] : span[0] + 2]
        edge = {"$$": 2, r"\[": 2, r"\(": 2, r"\b": 0}.get(opener, 1)  # `\begin` is kept.
        is_display = opener in ("$$", r"\[", r"\b")
        start, end = span[0] + edge, span[1] - edge
        line_start = text[text.rfind("\n", 0, span[0]) + 1 : span[0]]

        found = (positions.particles(self.checked, self.ties[number]) for number in numbers)
        particles = [particle for particle in found if particle and particle[0][0] < end]

        def tex_at(position: int) -> str:
            edits = [edit for number in numbers for edit in self.tex_edits(number, position)]
            edits += [(*place, forms[position]) for place, forms in particles]
            # The brackets of `[$10^{-6}$]{= x}` stand outside the formula.
            inside = [(max(a, start) - start, min(b, end) - start, new) for a, b, new in edits]
            return unquoted(spliced(text[start:end], inside), line_start)

        sources = [tex_at(position) for position in range(self.count)]
        try:
            texts = positions.each(sources, lambda tex: typeset(tex, is_display))
        except ValueError as error:
            self.fault(culprit.span, f"bad formula at another position of the slider: {error}")
            return
        yield Slot("formula", numbers[0], texts)

    def tex_edits(self, number: int, position: int) -> Iterator[tuple[int, int, str]]:
        tie = self.ties[number]
        opening, closing = marks.opening(number), marks.closing()
        if (truths := self.truths.get(number)) and not truths[position]:
            opening, closing = opening + r"\xcancel{", "}" + closing
        (start, first, before), (last, end, after) = tie.between(
            opening, closing, self.page.source.text
        )
        if tie.formula and tie.start < tie.formula[0]:
            before, after = before.rpartition("$")[2], after.partition("$")[0]
        yield start, first, before
        if words := self.words.get(number):
            yield first, last, words[position]
        yield last, end, after

    def attributes(self) -> Iterator[Slot]:
        """Ties in an image's alternative text, or in a link's title."""

        def at(position: int, marked: str) -> str:
            def show(number: int, text: str) -> str:
                if words := self.words.get(number) or self.particles.get(number):
                    return escape(words[position])
                truths = self.truths.get(number)
                return (
                    f"{text} ({self.labels['false']})" if truths and not truths[position] else text
                )

            return unescape(marks.replace(marked, show))

        for tag, number in self.conversion.tags.items():
            for found in _ATTRIBUTE.finditer(tag):
                if marks.ANY.search(marked := found[2] or found[3] or found[4] or ""):
                    texts = [at(position, marked) for position in range(self.count)]
                    yield Slot("attribute", (number, found[1]), texts)
