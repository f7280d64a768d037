"""From the Markdown that Jupyter accepts to what Python-Markdown shows the same way."""

import re
from collections.abc import Callable
from typing import NamedTuple

from geomsan.model import limits
from geomsan.model.source import Line

_ITEM = re.compile(r"(?:[-*+]|(\d{1,9})([.)]))[ \t]++(?=\S)")
_QUOTE = re.compile("^> ?")
_RULE = re.compile(r"([-*])(?: *+\1){2,}+ *+")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}+")
_ENVIRONMENT = re.compile(r"\\begin(\{(?:align|alignat|equation|gather|\w?matrix|cases)\*?\})")
_TABLE_RULE = re.compile(r"(?=.*\|)[\s|]*+:?-[-:|\s]*+")
_CONTAINER = re.compile(r"^<(?:details|div)\b(?![^<>]*\bmarkdown\b)")
_SPAN = re.compile(
    r"\\.|`[^`]*+`|\$\$[^$]*+\$\$|\]\{[^{}]*+\}|\$((?:\\.|[^$`\\])++)\$(?!\d)"
    r"|(?<!~)~~([^~\s][^~]*+)(?<!\s)~~"
)


def substituted(line: Line, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> Line:
    """As `pattern.sub`, with what it leaves alone keeping its columns."""
    edits = [(*m.span(), text) for m in pattern.finditer(line[0]) if (text := new(m)) != m[0]]
    return _edited(line, edits)


def _edited(line: Line, edits: list[tuple[int, int, str]]) -> Line:
    text, origin = line
    if not edits:
        return line
    parts: list[str] = []
    columns: list[int] = []
    done = 0
    for start, end, replacement in edits:
        parts += [text[done:start], replacement]
        columns += [*map(origin.column, range(done, start))]
        columns += [origin.column(start)] * len(replacement)
        done = end
    columns += map(origin.column, range(done, len(text) + 1))
    return "".join([*parts, text[done:]]), origin._replace(shift=0, columns=tuple(columns))


def _inline_markup(line: Line) -> Line:
    """In Jupyter `$ x $` is a formula, and `~~x~~` is struck out."""
    edits = []
    for span in _SPAN.finditer(line[0]):
        if span[2]:
            edits += [(span.start(), span.start(2), "<del>"), (span.end(2), span.end(), "</del>")]
        if (tex := span[1] or "").strip() and not tex.endswith("\\ "):
            start, end = span.span(1)
            edits += [(start, end - len(tex.lstrip()), ""), (start + len(tex.rstrip()), end, "")]
    return _edited(line, [edit for edit in edits if edit[0] < edit[1]])


def _indent_of(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip())].expandtabs(4))


def _indented(line: Line, width: int) -> Line:
    text = line[0]
    if not text.strip() or width == _indent_of(text):
        return line
    return _edited(line, [(0, len(text) - len(text.lstrip()), " " * width)])


class _Item(NamedTuple):
    content: int  # The column at which its text was written.
    indent: int  # Where its marker goes.


class _Cell:
    def __init__(self, lines: list[Line], depth: int = 0) -> None:
        self.depth = depth  # Of the quotations around it.
        self.waiting = lines[::-1]
        self.lines: list[Line] = []
        self.items: list[_Item] = []
        # The depth of the list item that began this run of lines, or 0 if a paragraph did.
        self.run: int | None = None
        self.has_paragraphs = any(not text.strip() for text, _ in lines)

    def translate(self) -> list[Line]:
        while self.waiting:
            line = self.waiting.pop()
            if line[0].startswith(">") and self.depth < limits.NESTING:
                self.take_quotation(line)
            elif line[0].strip():
                self.take(line, line[0].lstrip(), _indent_of(line[0]))
            else:
                self.lines.append(line)
                self.run = None
        return self.lines

    def take_quotation(self, first: Line) -> None:
        quoted = [first]
        while self.waiting and self.waiting[-1][0].startswith(">"):
            quoted.append(self.waiting.pop())
        inner = _Cell([substituted(line, _QUOTE, lambda _: "") for line in quoted], self.depth + 1)
        self.lines += [_edited(line, [(0, 0, "> ")]) for line in inner.translate()]
        self.items, self.run = [], 0

    def take(self, line: Line, text: str, written: int) -> None:
        item = None if _RULE.fullmatch(text) else _ITEM.match(text)
        if item and self.run == 0 and not self.items and item[1] not in (None, "1"):
            item = None  # A sentence that wraps before a number.
        while self.items and written < self.items[-1].content and (item or self.run is None):
            self.items.pop()
        indent = written // 4 * 4 if item else written
        if self.items and written >= self.items[-1].content:
            indent = self.items[-1].indent + 4 + (written - self.items[-1].content) // 4 * 4
        line = _indented(line, indent)

        if item:
            self.items.append(_Item(written + item.end(), indent))
            if self.run == 0 or len(self.items) < (self.run or 0):
                self.part(line)
            self.run = self.run or len(self.items)
            if item[2] == ")":
                at = len(line[0]) - len(text) + item.start(2)
                line = _edited(line, [(at, at + 1, ".")])
        elif "|" in text and self.waiting and _TABLE_RULE.fullmatch(self.waiting[-1][0]):
            self.part(line)
        self.run = self.run or 0
        self.add(line, text, indent - written)

    def part(self, line: Line) -> None:
        if self.run is not None:
            self.lines.append(("", line[1]))
        self.run = None

    def add(self, line: Line, text: str, shift: int) -> None:
        margin = " " * _indent_of(line[0])
        if fence := _FENCE.match(text):
            self.lines.append(line)
            if not self.copy_until(lambda later: later.strip() == fence[0], shift):
                self.lines.append((margin + fence[0], line[1]))
        elif environment := _ENVIRONMENT.match(text):
            end = rf"\end{environment[1]}"
            self.lines += [(margin + "$$", line[1]), line]
            if end not in text:
                self.copy_until(lambda later: end in later, shift)
            self.lines.append((margin + "$$", line[1]))
        elif text.count("$$") % 2 and "`" not in text:
            self.lines.append(line)
            self.copy_until(lambda later: "$$" in later, shift)
        elif self.has_paragraphs and _CONTAINER.match(line[0]):
            self.open_container(line)
        else:
            self.lines.append(_inline_markup(line))

    def open_container(self, line: Line) -> None:
        """The tags that follow it are HTML, which their indentation must not turn into code."""
        run = [line]
        while self.waiting and self.waiting[-1][0].lstrip().startswith("<"):
            run.append(self.waiting.pop())
        if any("<pre" in text for text, _ in run):
            self.lines += run
            return
        for each in run:
            marked = substituted(_indented(each, 0), _CONTAINER, lambda m: f'{m[0]} markdown="1"')
            self.lines.append(_inline_markup(marked))

    def copy_until(self, is_last: Callable[[str], bool], shift: int) -> bool:
        while self.waiting:
            line = self.waiting.pop()
            self.lines.append(_indented(line, max(0, _indent_of(line[0]) + shift)))
            if is_last(line[0]):
                return True
        return False


def translated(lines: list[Line]) -> list[Line]:
    """One Markdown cell, with a fence that it leaves open closed."""
    return _Cell(lines).translate()
