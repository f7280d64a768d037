"""Text that remembers where each of its characters came from."""

import difflib
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from geomsan.model.findings import Place, Range

# A decomposed Hangul syllable, or any character with the accents that follow it.
_CLUSTER = re.compile(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]*", re.DOTALL)


class Origin(NamedTuple):
    """Where one line came from."""

    path: str
    line: int
    shift: int = 0  # Characters put before the line, as by an indented include.
    cell: int = 0
    # The file's 0-based column for each character and for the line's end, where they differ.
    columns: tuple[int, ...] = ()

    def column(self, index: int) -> int:
        index = max(0, index - self.shift)
        return self.columns[min(index, len(self.columns) - 1)] if self.columns else index

    def place(self, index: int = 0) -> Place:
        return Place(self.path, self.line, self.column(index) + 1, self.cell)


type Line = tuple[str, Origin]


class Source:
    """Lines gathered from one or more files, with Hangul composed."""

    def __init__(self, lines: Iterable[Line]) -> None:
        texts: list[str] = []
        # Consecutive lines of one file share an entry, which keeps cached pages small.
        self._run_starts: list[int] = []
        self._run_origins: list[Origin] = []
        expected = None
        for text, origin in lines:
            if not unicodedata.is_normalized("NFC", text):
                text, origin = _composed(text, origin)
            if origin != expected:
                self._run_starts.append(len(texts))
                self._run_origins.append(origin)
            expected = (origin.path, origin.line + 1, *origin[2:])
            texts.append(text)
        self.text = "\n".join(texts)

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, and one more for the end."""
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_index(self, offset: int) -> int:
        return bisect_right(self.line_starts, min(offset, len(self.text))) - 1

    def origin(self, line_index: int) -> Origin:
        run = bisect_right(self._run_starts, line_index) - 1
        first = self._run_origins[run]
        return first._replace(line=first.line + line_index - self._run_starts[run])

    def lines(self) -> list[Line]:
        return [(text, self.origin(index)) for index, text in enumerate(self.text.split("\n"))]

    def place(self, offset: int) -> Place:
        index = self.line_index(offset)
        return self.origin(index).place(offset - self.line_starts[index])

    def places(self, start: int, end: int) -> Range:
        """A stretch of the text. One that ends in another file is cut to its first line."""
        first, last = self.place(start), self.place(end)
        if last.path != first.path or last < first:
            last = max(first, self.place(self.line_starts[self.line_index(start) + 1] - 1))
        return first, last


def _composed(text: str, origin: Origin) -> Line:
    parts: list[str] = []
    columns: list[int] = []
    for cluster in _CLUSTER.finditer(text):
        parts.append(unicodedata.normalize("NFC", cluster[0]))
        columns += [origin.column(cluster.start())] * len(parts[-1])
    columns.append(origin.column(len(text)))
    return "".join(parts), origin._replace(shift=0, columns=tuple(columns))


def file_lines(path: str, text: str) -> list[Line]:
    return [(line, Origin(path, number)) for number, line in enumerate(text.split("\n"), 1)]


def ranges_in(path: str, text: str) -> Callable[[int, int], Range]:
    """For a parser's offsets into a file's own text. A range ends before any white space."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def place(offset: int) -> Place:
        line = bisect_right(starts, offset)
        return Place(path, line, offset - starts[line - 1] + 1)

    return lambda start, end: (place(start), place(start + len(text[start:end].rstrip())))


def traced_lines(text: str, original: list[Line]) -> list[Line]:
    """The lines of `text`, which MkDocs or a plugin made from `original`, traced back to it.

    A line that the original does not have is placed where it was put in.
    """
    lines = text.split("\n")
    before = [line for line, _ in original]
    if before[-len(lines) :] == lines:
        return original[-len(lines) :]
    traced: list[Line] = []
    for _, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, before, lines
    ).get_opcodes():
        for index, line in enumerate(lines[new_start:new_end], start):
            old, origin = original[min(index, max(start, end - 1), len(original) - 1)]
            traced.append((line, origin if line == old else _realigned(line, old, origin)))
    return traced


def _realigned(line: str, old: str, origin: Origin) -> Origin:
    columns = [0] * (len(line) + 1)
    # Only ties need exact columns, and matching characters takes quadratic time.
    if "]{" in line and len(line) < 2000:
        matcher = difflib.SequenceMatcher(None, old, line, autojunk=False)
        for start, new_start, size in matcher.get_matching_blocks():
            for step in range(size + 1):
                columns[new_start + step] = origin.column(start + step)
    return origin._replace(shift=0, columns=tuple(columns))
