"""A notebook's cells, from .ipynb or from one of jupytext's text formats."""

import json
import os
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

lazy import jupytext

from geomsan.model.findings import Place
from geomsan.model.source import Line, Origin
from geomsan.reading.files import Unreadable
from geomsan.reading.notebooks.displays import joined

type Json = dict[str, Any]

_BETWEEN = re.compile(r"[\s,:]*+")
# What stands for one character in a JSON string.
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_decode = json.JSONDecoder().raw_decode


class SavedCell(NamedTuple):
    content: Json
    lines: list[Line]  # Of its source.


def read_cells(path: str, text: str) -> tuple[Json, list[SavedCell]]:
    """The notebook's metadata and cells. Raises `Unreadable`."""
    return _from_json(path, text) if path.endswith(".ipynb") else _from_text(path, text)


def _from_json(path: str, text: str) -> tuple[Json, list[SavedCell]]:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        place = Place(path, error.lineno, error.colno)
        raise Unreadable(place, f"this notebook is not valid JSON: {error.msg}") from None
    except RecursionError:
        raise Unreadable(Place(path), "this notebook is nested too deeply") from None
    if not (isinstance(notebook, dict) and isinstance(notebook.get("cells"), list)):
        message = "this is not a notebook of format 4, which has `cells`; save it again in Jupyter"
        raise Unreadable(Place(path), message)

    file = _JsonFile(path, text)
    starts = file.entries(file.members(text.index("{"))["cells"])
    cells = []
    for number, (cell, start) in enumerate(zip(notebook["cells"], starts, strict=True), 1):
        if problem := _problem(cell):
            line, column = file.position(start)
            raise Unreadable(Place(path, line, column + 1, number), problem)
        cells.append(SavedCell(cell, file.lines(file.members(start)["source"], number)))
    metadata = notebook.get("metadata")
    return metadata if isinstance(metadata, dict) else {}, cells


def _problem(cell: Any) -> str:
    if not isinstance(cell, dict) or cell.get("cell_type") not in ("code", "markdown", "raw"):
        return "a cell's `cell_type` should be code, markdown or raw"
    source = cell.get("source")
    if not all(isinstance(part, str) for part in (source if type(source) is list else [source])):
        return "a cell's `source` should be a text, or a list of texts"
    if _SURROGATE.search(joined(source)):
        return "this cell holds half of a surrogate pair, which is not a character"
    for name, kind in ("metadata", dict), ("attachments", dict), ("outputs", list):
        if not isinstance(cell.get(name) or kind(), kind):
            return f"a cell's `{name}` should be {'a list' if kind is list else 'an object'}"
    if not isinstance((cell.get("metadata") or {}).get("tags", []), list):
        return "a cell's `tags` should be a list"
    return ""


class _JsonFile:
    """Finds where the values of valid JSON stand in its text."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1]

    def entries(self, start: int) -> Iterator[int]:
        """Where each item of a list starts, or each key and each value of an object."""
        position = start + 1
        while (gap := _BETWEEN.match(self.text, position)) and self.text[gap.end()] not in "]}":
            yield gap.end()
            position = _decode(self.text, gap.end())[1]

    def members(self, start: int) -> dict[str, int]:
        starts = self.entries(start)
        return {_decode(self.text, key)[0]: next(starts) for key in starts}

    def lines(self, start: int, cell: int) -> list[Line]:
        """The lines of the string, or list of strings, at `start`."""
        parts: list[str] = []
        offsets: list[int] = []
        end = start + 1
        for quote in [start] if self.text[start] == '"' else self.entries(start):
            part, end = _decode(self.text, quote)
            parts.append(part)
            offsets += (m.start() for m in _CHARACTER.finditer(self.text, quote + 1, end - 1))
        offsets.append(end - 1)
        lines: list[Line] = []
        first = 0
        for text in "".join(parts).split("\n"):
            shown = text.removesuffix("\r")
            line, column = self.position(offsets[first])
            shift = offsets[first] - column
            columns = tuple(offset - shift for offset in offsets[first : first + len(shown) + 1])
            lines.append((shown, Origin(self.path, line, cell=cell, columns=columns)))
            first += len(text) + 1
        return lines


def _from_text(path: str, text: str) -> tuple[Json, list[SavedCell]]:
    """These lines stand in the file as they are, so their origins name no cell."""
    try:
        notebook = jupytext.reads(text, {"extension": os.path.splitext(path)[1]})
    except Exception as error:  # It has no error class of its own.
        raise Unreadable(Place(path), f"jupytext cannot read this notebook: {error}") from None
    notebook = json.loads(json.dumps(notebook, default=str))

    file = text.split("\n")
    indexes: dict[str, list[int]] = defaultdict(list)
    for index, line in enumerate(file):
        indexes[_uncommented(line)].append(index)
    position = 0
    cells = []
    for cell in notebook["cells"]:
        lines: list[Line] = []
        for line in cell["source"].split("\n"):
            candidates = indexes[_uncommented(line)] if _uncommented(line) else []
            if (next_one := bisect_left(candidates, position)) < len(candidates):
                position = candidates[next_one] + 1
            shift = -max(0, file[position - 1].rfind(line))
            lines.append((line, Origin(path, max(position, 1), shift)))
        cells.append(SavedCell(cell, lines))
    return notebook["metadata"], cells


def _uncommented(line: str) -> str:
    return line.lstrip("# \t").rstrip()
