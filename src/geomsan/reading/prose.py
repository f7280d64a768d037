"""The stretches of Markdown that are not ordinary prose: code spans, comments and formulas."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

lazy from markdown import Markdown

from geomsan.model import limits, marks
from geomsan.model.page import Span, spliced
from geomsan.model.patterns import deferred
from geomsan.reading.strings import tokens

type StretchKind = Literal["code", "comment", "inline-maths", "display-maths"]

BLANK_LINE = r"\n[ \t>]*+(?=\n)"
_ENVIRONMENTS = r"(?:align|alignat|aligned|array|cases|eqnarray|equation|gather|\w?matrix|multline)"
_OPENER = deferred(
    rf"\\begin\{{{_ENVIRONMENTS}\*?\}}|\\.|`+|<!--|<(?:script|style)(?=[\s>])|\$\$?"
    r"|\]\{(?=[=~?] |== )",
    re.DOTALL,
)
# Markdown pairs backticks within one paragraph, list item, heading or table row.
_INLINE_END = deferred(rf"{BLANK_LINE}|\n[ \t>]*+(?:[-*+][ \t]|\d++\.[ \t]|[#|]|!!!|///)")
_IN_FORMULA = deferred(rf"\\.|\$\$?|`|\]\{{(?=[=~?] |== )|{BLANK_LINE}", re.DOTALL)
_IN_EXPRESSION = deferred(
    rf"""[{{}}]|{BLANK_LINE}|(["'])\1\1(?:(?!\1{{3}})[^\\\n]|\\.)*+\1{{3}}"""
    r"""|"(?>(?:[^"\\\n]|\\.)*)"|'(?>(?:[^'\\\n]|\\.)*)'""",
)
_LINE_REST = deferred(r"[ \t]*+(?:\{[^\n{}]*+\}[ \t]*+)?(?:\n|$)")
_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_RAW_HTML = deferred(r"^ {0,3}<[a-zA-Z]", re.MULTILINE)
_INDENTED = deferred(r"[>\-*+\d. ]{0,200}?(?: {4}|\t)")


class Stretch(NamedTuple):
    kind: StretchKind
    start: int
    end: int
    inner_start: int
    inner_end: int

    @property
    def is_maths(self) -> bool:
        return self.kind in ("inline-maths", "display-maths")


def closing_brace(text: str, start: int) -> int | None:
    """The brace that ends the Python expression at `start`, within its paragraph."""
    depth = 0
    for token in tokens(_IN_EXPRESSION, text, start, start + limits.EXPRESSION_CHARACTERS):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            if not depth:
                return token.start()
            depth -= 1
        elif token[0][0] == "\n":
            break
    return None


def stretches(text: str) -> Iterator[Stretch]:
    """The code spans, comments and formulas of a text without fences, in order."""
    return iter(_Scanner(text))


def unquoted(tex: str, line_start: str) -> str:
    """Drop the `>` that begins each further line of a formula inside a quotation."""
    depth = line_start[: len(line_start) - len(line_start.lstrip("> "))].count(">")
    return re.sub(rf"\n(?: *>){{1,{depth}}}", "\n", tex) if depth else tex


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.backticks: dict[int, list[int]] = defaultdict(list)
        for run in re.finditer("`+", text):
            self.backticks[len(run[0])].append(run.start())
        self.inline_end = -1
        # How far each opener is known to have no closer, which keeps the scan linear.
        self.unclosed: dict[str, int] = defaultdict(int)

    def __iter__(self) -> Iterator[Stretch]:
        position = 0
        while match := _OPENER.search(self.text, position):
            opener, (start, position) = match[0], match.span()
            stretch = None
            if start < self.unclosed[opener]:
                continue
            if opener == "]{":
                position = self.after_expression(position)
            elif opener[0] == "`":
                stretch = self.code(start, position)
            elif opener == "<!--":
                stretch = self.enclosed("comment", opener, "-->", start)
            elif opener[0] == "<" and self.begins_line(start):
                stretch = self.enclosed("code", opener, f"</{opener[1:]}>", start)
            elif opener.startswith(r"\begin") and self.begins_line(start):
                stretch = self.environment(opener, start)
            elif opener in _CLOSERS:
                stretch = self.formula(opener, start, position)
            if stretch:
                position = stretch.end
                yield stretch

    def after_expression(self, start: int) -> int:
        if start < self.unclosed["]{"]:
            return start
        brace = closing_brace(self.text, start)
        if brace is None:
            self.unclosed["]{"] = start + limits.EXPRESSION_CHARACTERS
        return brace or start

    def code(self, start: int, inner: int) -> Stretch | None:
        if self.inline_end < start:
            end = _INLINE_END.search(self.text, start)
            self.inline_end = end.start() if end else len(self.text)
        runs = self.backticks[inner - start]
        index = bisect_left(runs, inner)
        if index == len(runs) or runs[index] > self.inline_end:
            return None
        return Stretch("code", start, runs[index] + inner - start, inner, runs[index])

    def begins_line(self, start: int) -> bool:
        return not self.text[max(0, start - 200) : start].rpartition("\n")[2].strip(" \t>")

    def enclosed(self, kind: StretchKind, opener: str, closer: str, start: int) -> Stretch | None:
        inner = start + len(opener)
        end = self.text.find(closer, inner)
        if end < 0:
            self.unclosed[opener] = len(self.text)
            return None
        return Stretch(kind, start, end + len(closer), inner, end)

    def environment(self, opener: str, start: int) -> Stretch | None:
        """It needs no dollars, and its `\\begin` and `\\end` are part of the formula."""
        closer = opener.replace("begin", "end", 1)
        found = re.compile(f"{re.escape(closer)}|{BLANK_LINE}").search(self.text, start)
        if not found or found[0] != closer:
            self.unclosed[opener] = found.start() if found else len(self.text)
            return None
        return Stretch("display-maths", start, found.end(), start, found.end())

    def formula(self, opener: str, start: int, inner: int) -> Stretch | None:
        text = self.text
        if opener == "$" and not text[inner : inner + 1].strip():
            return None
        # Within a line, `\[` is Markdown's escaped bracket.
        if opener == r"\[" and not self.begins_line(start):
            return None
        position, stop = inner, len(text)
        while token := _IN_FORMULA.search(text, position):
            position = token.end()
            if token[0] == "]{":
                position = self.after_expression(position)
            elif token[0].startswith(_CLOSERS[opener]):
                stop = token.start()
                end = stop + len(opener)
                if stop > inner and self.closes(opener, stop, end):
                    inline = opener in ("$", r"\(")
                    kind: StretchKind = "inline-maths" if inline else "display-maths"
                    return Stretch(kind, start, end, inner, stop)
                break
            elif token[0][0] == "\n" or (token[0] == "`" and opener == "$"):
                stop = token.start()
                break
        self.unclosed[opener] = stop
        return None

    def closes(self, opener: str, start: int, end: int) -> bool:
        if opener == "$":  # Not in "$5 or $6", nor in "$5-$6".
            return not (self.text[start - 1].isspace() or self.text[end : end + 1].isdigit())
        return opener != r"\[" or _LINE_REST.match(self.text, end) is not None


def spare(md: Markdown) -> Markdown:
    """A second parser with the same extensions, since parsing leaves footnotes and more behind."""
    extensions, options = getattr(md, "geomsan_recipe", ([], {}))
    return Markdown(extensions=extensions, extension_configs=options)


def indented_code(
    md: Markdown, text: str, spans: Sequence[Span], inline: Sequence[Span] = ()
) -> set[Span]:
    """Those of the spans that start in an indented code block, in a text without fences.

    Indentation also nests lists and admonitions, so only Markdown's block parser can tell.
    Of `inline`, also those in raw HTML, where Markdown looks for no inline markup.
    """
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    indented = {start for start in line_starts if _INDENTED.match(text, start)}
    suspects = [
        span for span in spans if line_starts[bisect_left(line_starts, span[0] + 1) - 1] in indented
    ]
    raw = _RAW_HTML.search(text) if inline else None
    maybe_raw = {span for span in inline if raw and span[0] > raw.start()}
    suspects = sorted({*suspects, *maybe_raw})
    if not suspects:
        return set()
    # Marks go after the first character, which may be what makes the line a block.
    probes = [
        (start + 1, start + 1, marks.opening(index) + marks.closing())
        for index, (start, _) in enumerate(suspects)
    ]
    probed = spliced(re.sub(marks.ANY, "?", text), probes)
    parser = spare(md)
    lines = probed.split("\n")
    for name in ("normalize_whitespace", "html_block"):
        lines = parser.preprocessors[name].run(lines)
    document = parser.parser.parseDocument(lines)
    found: set[Span] = set()

    def note(index: int, _: str) -> str:
        found.add(suspects[index])
        return ""

    for html in parser.htmlStash.rawHtmlBlocks:
        marks.replace(html if isinstance(html, str) else "", note)
    found &= maybe_raw
    for code in document.iterfind(".//pre/code"):
        marks.replace(code.text or "", note)
    return found
