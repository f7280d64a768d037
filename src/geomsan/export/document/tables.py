"""An HTML table as pandoc's."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from geomsan.export.document.tree import Node, attributes, node

_ALIGNED = re.compile(r"text-align:\s*(left|right|center)")
_MOST_SPANNED = 1000  # As in a browser.
type Row = list[object]


def read_table(
    table: LexborNode, read: Callable[[LexborNode], list[Node]], index: int
) -> Node | None:
    """Every row comes out as wide as the widest."""
    groups = [(g.tag, [r for r in g.iter() if r.tag == "tr"]) for g in table.iter()]
    head = [row for tag, rows in groups if tag == "thead" for row in rows]
    body = [
        row for part in ("tbody", "tfoot") for tag, rows in groups if tag == part for row in rows
    ]
    if not head and len(body) > 1 and all(cell.tag == "th" for cell in body[0].iter()):
        head, body = body[:1], body[1:]
    alignments: dict[int, str] = {}
    parts = [_cells(rows, read, alignments) for rows in (head, body)]
    width = max((taken for part in parts for _, taken in part), default=0)
    if not width:
        return None
    empty = [attributes(), node("AlignDefault"), 1, 1, []]
    head_rows, body_rows = (
        [[attributes(), cells + [empty] * (width - taken)] for cells, taken in part]
        for part in parts
    )
    columns = [
        [node(alignments.get(column, "AlignDefault")), node("ColWidthDefault")]
        for column in range(width)
    ]
    bodies = [[attributes(), 0, [], body_rows]]
    return node(
        "Table",
        attributes(index=index),
        [None, []],
        columns,
        [attributes(), head_rows],
        bodies,
        [attributes(), []],
    )


def _cells(
    rows: list[LexborNode], read: Callable[[LexborNode], list[Node]], alignments: dict[int, str]
) -> list[tuple[Row, int]]:
    """Each row's cells, and how many columns are taken in it."""
    taken: list[set[int]] = [set() for _ in rows]
    result = []
    for index, row in enumerate(rows):
        cells: Row = []
        column = 0
        for cell in (each for each in row.iter() if each.tag in ("td", "th")):
            while column in taken[index]:
                column += 1
            down, across = min(_span(cell, "rowspan"), len(rows) - index), _span(cell, "colspan")
            for below in taken[index : index + down]:
                below.update(range(column, column + across))
            found = _ALIGNED.search(cell.attributes.get("style") or "")
            side = found[1] if found else cell.attributes.get("align")
            own = f"Align{side.title()}" if side in ("left", "right", "center") else "AlignDefault"
            if across == 1 and side:
                alignments[column] = own
            cells.append([attributes(), node(own), down, across, read(cell)])
        result.append((cells, len(taken[index])))
    return result


def _span(cell: LexborNode, name: str) -> int:
    written = cell.attributes.get(name) or ""
    return min(max(int(written), 1), _MOST_SPANNED) if written.isdecimal() else 1
