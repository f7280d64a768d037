"""The verdict on a tied table's shape, and on kept output. Cells are judged as other ties are."""

import difflib
from itertools import islice

from geomsan.checking.reporters import counted
from geomsan.model.codes import Code
from geomsan.model.page import Page
from geomsan.model.results import Grid, Output
from geomsan.model.tied import Tied
from geomsan.reading.tied import places
from geomsan.reading.tied.blocks import kept_fence
from geomsan.reading.tied.refills import entries, printed

type Verdict = tuple[Code, str, str]  # With a message, and further lines.
_DIFFERENCES = 20  # Lines in a finding.


def table_fault(tied: Tied, grid: Grid, as_written: bool) -> Verdict | None:
    """Away from the sliders' start, rows may come and go."""
    gives, rows = f"`{tied.expression}` gives", counted(len(grid.rows), "row")
    if not tied.body:
        return "empty-tie", f"the table is not written yet, {gives} {rows}", ""
    skipped = grid.skipped(len(tied.columns))
    if skipped is None or (as_written and places.fits_by_chance(tied, grid)):
        has = f"the table has {counted(len(tied.columns), 'column')}"
        if skipped is not None:
            has += " with the index" if skipped else " without the index"
        message = f"{has}, {gives} {len(grid.headings) - grid.levels:,}"
        index = f", or {len(grid.headings):,} with its index" * bool(grid.levels)
        return "table-drift", message + index, ""
    if pair := places.misplaced(tied, grid):
        has = f"the table has {tied.columns[pair[0]].heading} in column {pair[0] + 1}"
        return "table-drift", f"{has}, {gives} it in column {pair[1] + 1}", ""
    if not as_written:
        return None
    if len(grid.rows) != len(tied.rows):
        has = f"the table has {counted(len(tied.rows), 'row')}"
        return "table-drift", f"{has}, {gives} {len(grid.rows):,}", ""
    if (row := places.displaced(tied, entries(tied, grid))) is not None:
        has = f"the table has {tied.rows[row].cells[0].written} in row {row + 1:,}"
        return "table-drift", f"{has}, {gives} another row there", ""
    return None


def output_fault(page: Page, tied: Tied, output: Output) -> Verdict | None:
    kept, lines = kept_fence(page, tied)[1], printed(output)
    if not tied.body:
        prints = f"the block above prints {counted(len(lines), 'line')}"
        return "empty-tie", f"the output is not written yet, {prints}", ""
    if kept == lines:
        return None
    changes = (f"{sign} {line}"[:200] for sign, line in differences(kept, lines) if sign != " ")
    shown = list(islice(changes, _DIFFERENCES + 1))
    detail = "\n".join([*shown[:_DIFFERENCES], *["…"] * (len(shown) > _DIFFERENCES)])
    return "output-drift", "the kept output is not what the block above prints", detail


def differences(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    """Every line, after a `-`, a `+` or a space."""
    if len(old) * len(new) > 10**6:  # Matching may take quadratic time.
        pairs = [(old[n : n + 1], new[n : n + 1]) for n in range(max(len(old), len(new)))]
    else:
        codes = difflib.SequenceMatcher(None, old, new).get_opcodes()
        pairs = [(old[a:b], new[c:d]) for _, a, b, c, d in codes]
    return [
        (sign, line)
        for before, after in pairs
        for sign, lines in ([(" ", before)] if before == after else [("-", before), ("+", after)])
        for line in lines
    ]
