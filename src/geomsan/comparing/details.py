"""The lines and cells in which two outputs differ."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from geomsan.comparing.shown import Rows, Shown

_ALIGNED_LINES = 2000  # Aligning takes quadratic time. Longer outputs are compared line by line.


class Cell(NamedTuple):
    row: str
    column: str
    old: str | None
    new: str | None


def changed_lines(old: Shown | None, new: Shown | None) -> Iterator[str]:
    """Each with `-` or `+` before it."""
    before, after = (side.text.split("\n") if side else [] for side in (old, new))
    if min(len(before), len(after)) > _ALIGNED_LINES:
        pairs = (pair for pair in zip_longest(before, after) if pair[0] != pair[1])
        for pair in pairs:
            yield from (f"{s} {x}" for s, x in zip("-+", pair, strict=True) if x is not None)
        return
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if tag != "equal":
            yield from (f"- {line}" for line in before[start:end])
            yield from (f"+ {line}" for line in after[new_start:new_end])


def changed_cells(old: Shown | None, new: Shown | None) -> list[Cell]:
    """Rows are known by their first cell and columns by their heading, wherever they stand."""
    before, after = (_cells(side.rows if side else ()) for side in (old, new))
    cells = [
        Cell(key[0][0], key[1][0], before.get(key), after.get(key))
        for key in after | before
        if (before.get(key) or "") != (after.get(key) or "")
    ]
    if old and new and old.text != new.text:
        cells.insert(0, Cell("(caption)", "", old.text, new.text))
    if old and new and not cells and old.rows != new.rows:
        for name, labels in (
            ("rows", _row_labels),
            ("columns", lambda rows: rows[0] if rows else ()),
        ):
            if labels(old.rows) != labels(new.rows):
                orders = [", ".join(labels(side.rows)) for side in (old, new)]
                cells.append(Cell(f"({name})", "", *orders))
    return cells


def _row_labels(rows: Rows) -> tuple[str, ...]:
    return tuple(row[0] if row else "" for row in rows[1:])


def _numbered(labels: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    seen = Counter[str]()
    for label in labels:
        seen[label] += 1
        yield label, seen[label]


def _cells(rows: Rows) -> dict[tuple[tuple[str, int], tuple[str, int]], str]:
    width = max(map(len, rows), default=0)
    header = rows[0] if rows else ()
    columns = list(_numbered(header + ("",) * (width - len(header))))
    body = rows[1:] or rows
    labels = _numbered(_row_labels(rows) or ("",))
    return {
        (label, column): text
        for label, row in zip(labels, body, strict=False)
        for column, text in list(zip(columns, row, strict=False))[len(row) > 1 < len(rows) :]
    }
