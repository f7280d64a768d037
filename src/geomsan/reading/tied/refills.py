"""The changes that give a tied table the rows of its data, or kept output that of its block."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from geomsan import numbers
from geomsan.model.findings import Replacement
from geomsan.model.page import Page, Span
from geomsan.model.patterns import deferred
from geomsan.model.results import Entry, Grid, Output
from geomsan.model.tied import Alignment, Column, Row, Tied
from geomsan.reading.corrections import saved_as
from geomsan.reading.tied import cells, places
from geomsan.reading.tied.blocks import kept_fence, margin_at
from geomsan.reading.tied.text import cell_markdown, fenced, output_lines, with_margin
from geomsan.reading.wording import Unwritable

type Part = tuple[Span, str]
_DECIMAL = deferred(r"-?[\d,]++(?:\.(\d++))?")


class Refill(NamedTuple):
    parts: tuple[Part, ...]  # A text may have several lines, which lack their margin.
    margin: Span
    old: int  # How many rows, or lines of output, there were.
    new: int


def printed(output: Output) -> list[str]:
    """A cell's text also has its warnings and its result, which stay with the cell."""
    streams = (display.data for display in output.displays if display.kind == "stdout")
    return output_lines("".join(streams) if output.displays else output.text)


def refill(page: Page, tied: Tied, outcome: Grid | Output) -> Refill:
    """Raises `Unwritable` if it takes judgement."""
    margin = margin_at(page, tied.body[0] if tied.body else tied.start)
    if isinstance(outcome, Output):
        (opening, kept), lines = kept_fence(page, tied), printed(outcome)
        text = fenced(lines, opening)
        old, new = len(kept), len(lines)
    else:
        old, new = len(tied.rows), len(outcome.rows)
        if tied.body:
            parts = _row_parts(page, tied, tied.body[1], outcome)
            return Refill(tuple(sorted(parts)), margin, old, new)
        text = new_table(outcome)
    end = tied.opener[1]
    return Refill(
        ((tied.body, text) if tied.body else ((end, end), f"\n{text}"),), margin, old, new
    )


def replacements(page: Page, tied: Tied, made: Refill) -> tuple[Replacement, ...]:
    """As the page's own file would hold it. Empty if the text is not from there."""
    source = page.source
    if not are_consecutive(page, tied.span) or source.origin(source.line_index(tied.start)).shift:
        return ()
    margin = source.text[slice(*made.margin)]
    return saved_as(page, tied.span, [(span, with_margin(new, margin)) for span, new in made.parts])


def are_consecutive(page: Page, span: Span) -> bool:
    """Whether these lines follow each other in one file too."""
    first, last = map(page.source.line_index, span)
    origins = map(page.source.origin, range(first, last + 1))
    return len({(o.path, o.cell or o.line - n, o.shift) for n, o in enumerate(origins)}) == 1


def entries(tied: Tied, grid: Grid) -> list[Sequence[Entry]]:
    """The rows, with the index only if the table has room for it."""
    skipped = grid.skipped(len(tied.columns))
    return [row[skipped:] for row in grid.rows]


def styled_columns(tied: Tied, rows: places.Rows) -> list[Column]:
    """A column with no number yet takes a style from its data."""
    return [
        column if column.model else _styled(column, [row[index] for row in rows])
        for index, column in enumerate(tied.columns)
    ]


def as_said(tied: Tied, grid: Grid) -> list[list[str]]:
    """The header and the rows as they read once they are mended."""
    if not (tied.body and places.fits(tied, grid)):
        tied = tied._replace(columns=_fresh_columns(grid), rows=())
    rows = entries(tied, grid)
    columns = styled_columns(tied, rows)
    said = [[column.heading for column in columns]]
    for data, row in zip(rows, places.former(tied, rows), strict=True) if columns else ():
        slots = zip(data, columns, row.cells if row else [None] * len(columns), strict=True)
        said.append([cells.said(cells.value_of(*slot), *slot[1:]) for slot in slots])
    return said


def _row_parts(page: Page, tied: Tied, end: int, grid: Grid) -> Iterator[Part]:
    if not places.fits(tied, grid):
        raise Unwritable("the header is the author's; change it, or empty the block to start anew")
    rows = entries(tied, grid)
    columns = styled_columns(tied, rows)
    after = tied.rows[0].span[0] if tied.rows else end
    added: dict[int, list[str]] = {}
    sources = iter(places.former(tied, rows))
    for row, data in places.paired(tied, rows):
        after = row.span[1] if row else after
        source = None if data is None else next(sources)
        if row and row is not source:
            yield row.span, ""
        if data is None:
            continue
        if source is None:
            added.setdefault(after, []).append(_line(data, columns))
            continue
        mended = dict(_mended(source, data, columns))
        if source is row:
            yield from mended.items()
        else:
            slots = (tie.cell.slot for tie in source.cells if tie.cell)
            texts = (mended.get(slot, page.source.text[slice(*slot)]) for slot in slots)
            added.setdefault(after, []).append(barred(texts, columns))
    for at, lines in added.items():
        yield (at, at), "".join(f"\n{line}" for line in lines)


def _mended(row: Row, data: Sequence[Entry], columns: Sequence[Column]) -> Iterator[Part]:
    for tie, entry, column in zip(row.cells, data, columns, strict=True):
        value = cells.value_of(entry, column, tie)
        if tie.cell and not numbers.holds(tie.written, "=", value):
            if doubt := cells.doubt(tie, tie.cell, value):
                raise Unwritable(f"{tie.written}: {doubt}")
            yield tie.cell.slot, cells.slot_text(value, column, tie)


def _line(row: Sequence[Entry], columns: Sequence[Column]) -> str:
    pairs = zip(row, columns, strict=True)
    return barred((cells.slot_text(cells.value_of(*pair), pair[1]) for pair in pairs), columns)


def barred(slots: Iterable[str], columns: Sequence[Column]) -> str:
    return "|" * (not columns[0].begins_line) + "|".join(slots) + "|" * (not columns[-1].ends_line)


def new_table(grid: Grid) -> str:
    """With the data's own headings, for the author to reword."""
    if not (columns := _fresh_columns(grid)):
        raise Unwritable("it gives no columns, so the header is the author's to write")
    header = (cell_markdown(column.heading) for column in columns)
    rule = ("---:" if column.alignment == "right" else "---" for column in columns)
    head = (f"| {' | '.join(line)} |" for line in (header, rule))
    return "\n".join([*head, *(_line(row[-len(columns) :], columns) for row in grid.rows)])


def _fresh_columns(grid: Grid) -> tuple[Column, ...]:
    columns = []
    for index in range(0 if grid.is_labelled else grid.levels, len(grid.headings)):
        values = [row[index] for row in grid.rows]
        alignment: Alignment = "right" if any(map(_is_number, values)) else "left"
        columns.append(_styled(Column(grid.headings[index], alignment), values))
    return tuple(columns)


def _is_number(entry: Entry) -> bool:
    return not (entry is None or isinstance(entry, numbers.Verbal) or entry in (inf, -inf))


def _styled(column: Column, data: Sequence[Entry]) -> Column:
    """With a model that gives its numbers as many decimals, or none to leave each its own style."""
    values = [entry for entry in data if entry is not None and _is_number(entry)]
    found = [_DECIMAL.fullmatch(numbers.show("", "=", value)) for value in values]
    decimals = max((len(each[1] or "") for each in found if each), default=0)
    model = f"1000.{'0' * decimals}" if decimals and all(found) else ""
    return column._replace(model=model, has_whole=any(isinstance(v, int) for v in values))
