"""What a matplotlib figure plots, in Braille dots: a job summary cannot hold an image."""

import re
from collections.abc import Iterator
from itertools import pairwise

from selectolax.lexbor import LexborHTMLParser

_COLUMNS, _ROWS = 40, 12
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
type Point = tuple[float, float]


def sketch(svg: str) -> list[str]:
    """Empty if it has no lines, outlines or markers."""
    document = LexborHTMLParser(svg)
    top = document.css_first("svg")
    box = _NUMBER.findall((top.attributes.get("viewBox") or "") if top else "")
    if len(box) != 4 or not (float(box[2]) and float(box[3])):
        return []
    across, down = 2 * _COLUMNS / float(box[2]), 4 * _ROWS / float(box[3])
    cells = [[0] * _COLUMNS for _ in range(_ROWS)]
    for stroke in _strokes(document):
        points = [(x * across, y * down) for x, y in stroke]
        for (x0, y0), (x1, y1) in pairwise(points[:1] + points):
            steps = int(min(max(abs(x1 - x0), abs(y1 - y0)), 8 * _COLUMNS)) + 1
            for step in range(1, steps + 1):
                x, y = int(x0 + (x1 - x0) * step / steps), int(y0 + (y1 - y0) * step / steps)
                if 0 <= x < 2 * _COLUMNS and 0 <= y < 4 * _ROWS:
                    cells[y // 4][x // 2] |= _DOTS[y % 4][x % 2]
    lines = ["".join(chr(0x2800 + cell) for cell in row) for row in cells]
    return lines if any(map(any, cells)) else []


def _strokes(document: LexborHTMLParser) -> Iterator[list[Point]]:
    """Data is what matplotlib clips to the axes. So is the grid, which is drawn with its ticks."""
    for path in document.css("path[clip-path]"):
        runs = [_NUMBER.findall(run) for run in (path.attributes.get("d") or "").split("M")]
        for run in runs:
            points = list(zip(map(float, run[::2]), map(float, run[1::2]), strict=False))
            is_rule = len(points) == 2 and any(a == b for a, b in zip(*points, strict=True))
            if not is_rule:
                yield points
    for marker in document.css("g[clip-path] use[x][y]"):
        at = _NUMBER.findall(f"{marker.attributes['x']} {marker.attributes['y']}")
        if len(at) == 2:
            yield [(float(at[0]), float(at[1]))]
