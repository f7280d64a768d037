"""Whether a tied table's columns are still those of its data, and which written row is which."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from geomsan import numbers
from geomsan.model.page import Tie
from geomsan.model.results import Entry, Grid
from geomsan.model.tied import Column, Row, Tied
from geomsan.reading.tied import cells
from geomsan.reading.tied.tables import DASHES

type Rows = Sequence[Sequence[Entry]]
_Key = tuple[str, ...]


def fits(tied: Tied, grid: Grid) -> bool:
    """Whether each written column can be given the data in its place."""
    has_width = grid.skipped(len(tied.columns)) is not None
    return has_width and not (fits_by_chance(tied, grid) or misplaced(tied, grid))


def fits_by_chance(tied: Tied, grid: Grid) -> bool:
    """A column that comes or goes may make up for an index, but the first cells give it away."""
    skipped = grid.skipped(len(tied.columns))
    if skipped is None or not (tied.rows and grid.rows and 0 < grid.levels < len(grid.headings)):
        return False
    first, ties = tied.columns[0], [row.cells[0] for row in tied.rows]
    if _name(first.heading) == _name(grid.headings[skipped]) != "":
        return False
    if all(_holds(tie, row[skipped], first) for tie, row in zip(ties, grid.rows, strict=False)):
        return False
    written = {tie.written for tie in ties}.difference(DASHES)

    def likeness(index: int) -> tuple[int, bool]:
        said = {_said(row[index], first) for row in grid.rows}.difference(DASHES)
        is_same_kind = any(map(numbers.is_number, said)) == any(map(numbers.is_number, written))
        return len(said & written), is_same_kind

    return bool(written) and likeness(grid.levels - skipped) > likeness(skipped)


def misplaced(tied: Tied, grid: Grid) -> tuple[int, int] | None:
    """A column whose heading is the data's name for another, and that other."""
    names = [_name(name) for name in grid.headings[grid.skipped(len(tied.columns)) :]]
    unnamed = list(map(str, range(len(grid.headings) - grid.levels)))
    if list(grid.headings[grid.levels :]) == unnamed:  # As pandas numbers them.
        return None
    headings = [_name(column.heading) for column in tied.columns]
    pairs = list(enumerate(zip(headings, names, strict=False)))
    elsewhere = {name: index for index, (heading, name) in pairs if name and name != heading}
    for index, (heading, name) in pairs:
        if heading != name and heading in elsewhere:
            return index, elsewhere[heading]
    return None


def _name(heading: str) -> str:
    """Without case, emphasis or a unit."""
    return re.sub(r" \([^()]*+\)\Z|[*`$]", "", heading).replace("_", " ").strip().casefold()


def paired(tied: Tied, rows: Rows) -> Iterator[tuple[Row | None, Sequence[Entry] | None]]:
    """Each written row with the data that takes its line. Either may have come or gone."""
    for old, new in _aligned(*_keys(tied, rows)):
        yield None if old is None else tied.rows[old], None if new is None else rows[new]


def former(tied: Tied, rows: Rows) -> list[Row | None]:
    """For each row of the data, the written one whose style and markup it keeps."""
    old, new = _keys(tied, rows)
    pairs = [(o, n) for o, n in _aligned(old, new) if o is not None and n is not None]
    found = {n: o for o, n in pairs if old[o] == new[n]}
    moved: defaultdict[_Key, list[int]] = defaultdict(list)
    for o in sorted(set(range(len(old))).difference(found.values())):
        moved[old[o]].append(o)
    for n, key in enumerate(new):
        if n not in found and moved[key]:
            found[n] = moved[key].pop(0)
    taken = set(found.values())
    for o, n in pairs:
        # Under another label it is another row, of which a link or a footnote says nothing.
        is_other = _is_label(rows[n][0]) and _is_marked(tied.rows[o])
        if not (n in found or o in taken or is_other):
            found[n] = o
    return [tied.rows[found[n]] if n in found else None for n in range(len(rows))]


def displaced(tied: Tied, rows: Rows) -> int | None:
    """The first row whose markup, if it were mended cell by cell, would pass to another."""
    if not any(map(_is_marked, tied.rows)):
        return None
    lines = zip(tied.rows, former(tied, rows), *_keys(tied, rows), strict=True)
    for index, (row, source, old, new) in enumerate(lines):
        if old != new and source is not row and _is_marked(row):
            return index
    return None


def _is_marked(row: Row) -> bool:
    """Whether it has markup that its columns do not."""
    own = (tie.cell for tie in row.cells if tie.cell and any(tie.cell.wrapping))
    return any(cell.wrapping != cell.columns[cell.column].wrapping for cell in own)


def _is_label(entry: Entry) -> bool:
    return isinstance(entry, int | numbers.Verbal)


def _keys(tied: Tied, rows: Rows) -> tuple[list[_Key], list[_Key]]:
    """Of the written rows and of the data: as many first cells as tell the rows apart."""
    for width in range(1, len(tied.columns) + 1):
        old = [tuple(tie.written for tie in row.cells[:width]) for row in tied.rows]
        has_more = width + 1 < len(tied.columns) and all(_is_label(row[width]) for row in rows)
        if len(set(old)) == len(old) or not has_more:
            break
    new = []
    for index, row in enumerate(rows):
        ties = tied.rows[index].cells[:width] if index < len(old) else ()
        # A row that holds stays, in whatever style.
        stays = ties and all(map(_holds, ties, row, tied.columns, strict=False))
        new.append(
            old[index] if stays else tuple(map(_said, row[:width], tied.columns, strict=False))
        )
    return old, new


def _aligned(old: list[_Key], new: list[_Key]) -> Iterator[tuple[int | None, int | None]]:
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield from zip_longest(range(start, end), range(new_start, new_end))


def _holds(tie: Tie, entry: Entry, column: Column) -> bool:
    return numbers.holds(tie.written, "=", cells.value_of(entry, column, tie))


def _said(entry: Entry, column: Column) -> str:
    return cells.said(cells.value_of(entry, column), column)
