"""A checked page as the list of computed things that its reader sees."""

import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast

from geomsan import numbers
from geomsan.analysis.hiding import hidden_ties
from geomsan.cache.fingerprints import digest
from geomsan.checking.judge import Checked, usable_value
from geomsan.comparing import shown
from geomsan.comparing.shown import Kind, Shown
from geomsan.model.findings import Place
from geomsan.model.page import BLANK, Block, Page, Tie, blanked
from geomsan.model.program import Key
from geomsan.model.results import Computed, Grid, Outcome, Output, Skipped
from geomsan.model.tied import Tied
from geomsan.reading import wording
from geomsan.reading.notebooks.charts import LIBRARIES
from geomsan.reading.tied.refills import as_said, printed
from geomsan.render.charts import description
from geomsan.render.frames import with_plain_tables

FAILED = "(failed)"  # An error's message may hold what the page keeps back.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n(?=[ \t>]*+(?:[\n|#]|[-*+] |///))|(?<=\|)\n|///.*\n")
_PRINTED_TIE = re.compile(r"\[([^\[\]]*)\]\{(==|=|~|\?)\s*([^{}]*?)\s*\}")
_KEPT = "kept output"  # In place of the language of a block's result.
_AROUND = 60  # Characters of a sentence, on each side of a tie.


@dataclass(eq=False)
class Item:
    kind: Kind
    place: Place
    maker: str  # Its expression or its block's code, which may be hidden.
    shown: Shown | None  # With each slider at its start.
    positions: dict[str, Shown | None] = field(default_factory=dict)
    slot: str = ""  # Where it stands, by the words around it.
    context: str = ""
    expression: str = ""  # If the site publishes it.
    written: str = ""
    value: str = ""  # A digest of the full value.


@dataclass
class View:
    items: list[Item]
    lines: frozenset[str]  # By which a renamed page is known.


@dataclass
class Snapshot:
    pages: dict[str, View] = field(default_factory=dict)
    findings: int = 0
    shows_expressions: bool = True
    absence: str = ""  # Why there is no book.

    def replace_text(self, old: str, new: str) -> None:
        """A page may print the path of its folder."""

        def replaced(seen: Shown | None) -> Shown | None:
            if not seen:
                return None
            rows = tuple(tuple(cell.replace(old, new) for cell in row) for row in seen.rows)
            return replace(seen, text=seen.text.replace(old, new), rows=rows)

        for item in (item for view in self.pages.values() for item in view.items):
            item.shown = replaced(item.shown)
            item.positions = {at: replaced(seen) for at, seen in item.positions.items()}


def _prose_of(page: Page) -> str:
    text = blanked(page.source.text, page.fences)
    return blanked(text, shown.unseen(text))


def view_of(checked: Checked) -> View:
    page, prose = checked.page, _prose_of(checked.page)
    items = [*_ties(checked, prose), *(_table(checked, t) for t in page.tied if t.is_table)]
    for index, block in enumerate(page.blocks):
        if index in page.kept_blocks:  # What it prints is shown as plain text.
            block = block._replace(options=block.options | {"html": False, "result": _KEPT})
        items += _outputs(checked, index, block)
    lines = frozenset(filter(None, map(str.strip, page.source.text.split("\n"))))
    return View(items, lines)


def other_positions(checked: Checked, key: Key, offset: int) -> dict[str, Outcome]:
    """With the sliders elsewhere than at their start."""
    index = checked.plan.region_at(offset)
    if index is None or not checked.result or index not in checked.result.positions:
        return {}
    region = checked.page.regions[index]
    pairs = zip(region.positions(), checked.result.positions[index], strict=False)
    return {
        ", ".join(f"{name} = {value}" for name, value in at.items()): found.get(key, Skipped())
        for number, (at, found) in enumerate(pairs)
        if number != region.start_position
    }


def _ties(checked: Checked, prose: str) -> Iterator[Item]:
    page = checked.page
    marks = [span for t in page.ties for span in t.markup]
    words = blanked(prose, marks)
    frame = blanked(words, [tie.span for tie in page.ties if tie.mode != "?"])
    edges = [0, *(found.end() for found in _SENTENCE_END.finditer(frame)), len(frame)]
    hidden = [block.span for block in page.blocks if not block.options["source"]]
    unseen = hidden_ties(page)
    in_sentence = Counter[int]()
    previous = ""  # In a row of numbers, a tie's only landmark is its neighbour.
    for tie in page.ties:
        is_in_code = prose[tie.start] == BLANK
        if (
            tie.cell
            or tie.mode == "-"
            or tie.start in unseen
            or (is_in_code and any(a <= tie.start < b for a, b in hidden))
        ):
            continue
        index = min(bisect_right(edges, tie.start), len(edges) - 1)
        start = max(edges[index - 1], tie.start - 20 * _AROUND)
        end = min(edges[index], tie.end + 20 * _AROUND)
        in_sentence[index] += 1
        around = _plain(frame[start:end]).strip()
        landmark, previous = around if re.search(r"\w", around) else previous, tie.expression
        own = _plain(words[tie.start : tie.end])[: 3 * _AROUND]
        before, after = _plain(words[start : tie.start]), _plain(words[tie.end : end])
        before = before if len(before) <= _AROUND else f"…{before[-_AROUND:]}"
        after = after if len(after) <= _AROUND else f"{after[:_AROUND]}…"
        outcome = checked.outcome(tie)
        others = other_positions(checked, checked.plan.key(tie), tie.start) if tie.computed else {}
        said = _said(checked, tie, outcome)
        yield Item(
            said.kind,
            page.source.place(tie.start),
            tie.expression,
            said,
            {at: _said(checked, tie, other) for at, other in others.items()},
            slot=landmark and f"{in_sentence[index]} {landmark}",
            context="" if is_in_code else f"{before}[{own}]{after}".strip(),
            expression=tie.expression if tie.computed else "",
            written=tie.written if tie.is_value else "",
            value=digest(repr(outcome)) if tie.is_value and said.text != FAILED else "",
        )


def _table(checked: Checked, tied: Tied) -> Item:
    """As a whole, so that its cells are known by their row and column."""

    def said(outcome: Outcome) -> Shown:
        if not isinstance(outcome, Grid):
            return Shown("table", FAILED)
        return Shown("table", rows=tuple(map(tuple, as_said(tied, outcome))))

    others = other_positions(checked, checked.plan.key(tied), tied.start)
    return Item(
        "table",
        checked.page.source.place(tied.start),
        tied.expression,
        said(checked.outcome(tied)),
        {at: said(other) for at, other in others.items()},
        slot="|".join(column.heading for column in tied.columns),
        expression=tied.expression,
    )


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text.replace(BLANK, ""))


def _said(checked: Checked, tie: Tie, outcome: Outcome) -> Shown:
    if tie.mode == "?":
        truth = outcome.value if isinstance(outcome, Computed) else None
        return Shown("claim", str(truth).lower() if isinstance(truth, bool) else FAILED)
    if not tie.computed:
        return Shown("value", tie.written)
    value = usable_value(outcome)
    return Shown("value", FAILED if value is None else wording.shown(checked.page, tie, value))


def _outputs(checked: Checked, index: int, block: Block) -> Iterator[Item]:
    def parts(outcome: Outcome) -> dict[tuple[Kind, int], Shown]:
        counts = Counter[Kind]()
        numbered = {}
        for part in _parts(block, outcome):
            counts[part.kind] += 1
            numbered[part.kind, counts[part.kind]] = part
        return numbered

    first = parts(checked.outcome(index))
    others = {
        at: parts(other) for at, other in other_positions(checked, index, block.start).items()
    }
    place = checked.page.source.place(block.start)
    for key in dict.fromkeys(key for each in (first, *others.values()) for key in each):
        positions = {at: other.get(key) for at, other in others.items()}
        yield Item(key[0], place, block.code, first.get(key), positions)


def _parts(block: Block, outcome: Outcome) -> Iterator[Shown]:
    cell, alt = block.cell, block.options["extra"].get("alt", "")
    output = outcome if isinstance(outcome, Output) else Output("")
    if cell and not cell.shows_output:
        if block.options["result"] == _KEPT:
            yield from shown.terminal_text("\n".join(printed(output)))
        return
    if block.runs and output is not outcome:
        yield Shown("output", FAILED)
    if not cell:
        if block.options["html"]:
            yield from shown.of_html(output.text, alt)
        elif block.options["result"] or block.options["source"] == "console":
            yield from shown.terminal_text(output.text)
        else:
            yield from shown.of_markdown(_with_values(output))
        yield from (shown.drawing(f.svg, alt or f.description) for f in output.figures)
    for display in (cell and cell.saved) or output.displays:
        if not (cell.shows(display) if cell else display.kind != "stdout"):
            continue  # A block's text is given above.
        if display.kind in LIBRARIES:
            described = alt or description(json.loads(display.data)) or "chart"
            yield Shown("figure", described, digest=digest(display.data))
        elif display.kind == "text/html":
            yield from shown.of_html(with_plain_tables(display.data, ""), alt)
        elif display.kind == "text/markdown":
            yield from shown.of_markdown(_with_values(output._replace(text=display.data)))
        else:
            yield from shown.of_display(display, alt)


def _with_values(output: Output) -> str:
    """Printed Markdown, with each of its ties as the code now gives it."""
    outcomes = dict(output.printed_ties)

    def said(tie: re.Match[str]) -> str:
        outcome = outcomes.get(tie[3], Skipped())
        if tie[2] == "?":
            return tie[1] + " (false)" * (outcome == Computed(False))
        value = usable_value(outcome)
        return tie[1] if value is None else numbers.show(tie[1], cast(numbers.Mode, tie[2]), value)

    # The code of a block that it prints may be hidden.
    text = shown.FENCE.sub(lambda f: "" if re.search(r"\bexec=", f[2]) else f[0], output.text)
    return _PRINTED_TIE.sub(said, text)
