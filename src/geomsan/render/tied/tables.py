"""A tied table whose rows come and go: under a slider, or drifted in the preview."""

import json
from collections.abc import Callable, Iterator
from html import escape

from geomsan import numbers
from geomsan.checking.judge import Checked
from geomsan.model.page import Splice
from geomsan.model.results import Entry, Grid, Outcome
from geomsan.model.tied import Column, Tied
from geomsan.reading.tied import cells, places, refills
from geomsan.render.context import Conversion


def slot_name(conversion: Conversion, checked: Checked, tied: Tied) -> str:
    """Unique on the page, whose generated parts have tied blocks of their own."""
    region = next(n for n, (owner, _) in enumerate(conversion.regions) if owner is checked)
    return f"t{region}-{checked.page.tied.index(tied)}"


def _said(entry: Entry, column: Column) -> str:
    """Outside any formula."""
    plain = column._replace(wrapping=("", ""))
    return cells.said(cells.value_of(entry, plain), plain)


def rows_at(tied: Tied, outcome: Outcome) -> str:
    """For sliders.js: how many of the written rows stay, then each row that follows them."""
    if not (isinstance(outcome, Grid) and tied.body) or outcome.skipped(len(tied.columns)) is None:
        return json.dumps([len(tied.rows)])
    rows = refills.entries(tied, outcome)
    columns = refills.styled_columns(tied, rows)
    added = (list(map(_said, row, columns, strict=False)) for row in rows[len(tied.rows) :])
    return json.dumps([min(len(rows), len(tied.rows)), *added], ensure_ascii=False)


def drifted_rows(
    tied: Tied, grid: Grid, margin: str, inline: Callable[[str], str]
) -> Iterator[Splice]:
    """Rows that went are struck out, and those that came are put in. `inline` carries HTML."""
    if not (tied.body and places.fits(tied, grid)):
        return
    rows = refills.entries(tied, grid)
    columns = refills.styled_columns(tied, rows)
    after = tied.rows[0].span[0] if tied.rows else tied.body[1]
    added: dict[int, str] = {}

    def wrong(old: str | None, new: str | None) -> str:
        parts = (("del", old), ("ins", new))
        html = " ".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in parts if text is not None)
        return inline(f'<span class="gs-wrong">{html}</span>')

    for row, data in places.paired(tied, rows):
        if row is None:
            slots = (wrong(None, text) for text in map(_said, data or (), columns, strict=False))
            line = refills.barred(slots, columns)
            added[after] = f"{added.get(after, '')}\n{margin}{line}"
            continue
        after = row.span[1]
        for index, tie in enumerate(row.cells):
            value = None if data is None else cells.value_of(data[index], columns[index], tie)
            if tie.cell and (value is None or not numbers.holds(tie.written, "=", value)):
                new = None if value is None else cells.said(value, columns[index], tie)
                yield *tie.cell.slot, wrong(tie.written, new)
    for at, lines in added.items():
        yield at, at, lines
