"""A table that is too wide for the page, as several of a few columns each."""

from typing import Any, NamedTuple

from geomsan.export.document import listings, tree
from geomsan.export.document.tree import Node

_PADDING = 1.3  # Ems, of a column.
# Shares of the body's type size: the least for a whole table, and what a part is cut for.
_WHOLE, _PART = 0.7, 0.8


class Cell(NamedTuple):
    columns: range
    down: int
    blocks: list[Node]


class Grid:
    def __init__(self, table: Node) -> None:
        self.head, self.body = map(_placed, tree.rows_of(table))
        # The widths in ems below which a word would cross into the next cell.
        self.widths = [1 + _PADDING] * len(table["c"][2])
        for (column, *others), _, blocks in [*self.head, *self.body]:
            for word in () if others else tree.plain(blocks).split():
                width = min(listings.columns(word), 28) * 0.52 + _PADDING
                self.widths[column] = max(self.widths[column], width)

    def width(self, columns: list[int]) -> float:
        return sum(self.widths[column] for column in columns)

    def parts(self, line: float) -> list[list[int]]:
        """The columns of each, for a line of so many ems. All begin with the rows' names."""
        columns = list(range(len(self.widths)))
        if self.width(columns) * _WHOLE <= line:
            return [columns]
        # In a frame's index of several levels, all but the last have cells that span rows.
        grouping = {cell.columns[0] for cell in self.body if cell.down > 1}
        names = columns[: next((c for c in columns if c not in grouping), 0) + 1]
        if self.width(names) * _PART > line / 2:
            names = []
        parts = [names.copy()]
        for column in columns[len(names) :]:
            if parts[-1] != names and self.width([*parts[-1], column]) * _PART > line:
                parts.append(names.copy())
            parts[-1].append(column)
        return parts


def _placed(rows: list[list[Any]]) -> list[Cell]:
    cells = []
    free_from: dict[int, int] = {}  # The first row of each column that no cell has taken.
    for index, row in enumerate(rows):
        column = 0
        for _, _, down, across, blocks in row:
            while free_from.get(column, 0) > index:
                column += 1
            cells.append(Cell(range(column, column + across), down, blocks))
            free_from |= dict.fromkeys(cells[-1].columns, index + down)
    return cells
