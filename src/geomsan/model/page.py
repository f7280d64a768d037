"""What a page holds. Offsets point into the text of the page's source."""

from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple

from geomsan.model.cells import Cell
from geomsan.model.codes import Code
from geomsan.model.constructs import Construct
from geomsan.model.findings import Finding, Place, Summary
from geomsan.model.languages import DRAWN_LANGUAGES, PYTHON_LANGUAGES, shell_session
from geomsan.model.source import Source
from geomsan.model.tied import TableCell, Tied

type TieMode = Literal["=", "==", "~", "?", "@", "-"]
type Span = tuple[int, int]
type Splice = tuple[int, int, str]  # A span, and the text that takes its place.
type SliderValue = int | float | str
type SessionKey = tuple[str, str]  # The program that keeps a session, and its name.

# Validated options hold this key if the fence is markdown-exec's.
EXECUTED = "geomsan-executed"
BLANK = "\ufffc"
TOP: Span = (0, 0)  # Where a finding about the whole page stands.


class Tie(NamedTuple):
    mode: TieMode
    written: str  # The number or words, without Markdown's line prefixes.
    expression: str  # For a quoted number, its source.
    start: int  # The opening bracket.
    text_end: int  # The closing bracket.
    end: int
    written_start: int  # Inside any `**` or `$` that stand within the brackets.
    written_end: int
    formula: Span | None  # The formula around the number, with its delimiters.
    # A cell of a tied table has its table's expression, and no markup: it is all written text.
    cell: TableCell | None = None
    in_comment: bool = False

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def markup(self) -> list[Span]:
        return [] if self.cell else [(self.start, self.start + 1), (self.text_end, self.end)]

    @property
    def computed(self) -> bool:
        return self.mode not in "@-"

    @property
    def is_value(self) -> bool:
        """Whether the text is a value that can be recomputed and rewritten."""
        return self.mode in ("=", "==", "~")

    def between(self, opening: str, closing: str, text: str) -> list[Splice]:
        """The edits to `text` that take its markup away, and put these around what is written."""
        return [
            (self.start, self.written_start, text[self.start + 1 : self.written_start] + opening),
            (self.written_end, self.end, closing + text[self.written_end : self.text_end]),
        ]


class Block(NamedTuple):
    """A fence that markdown-exec handles, or a notebook's code cell."""

    language: str
    code: str  # As it is shown: a tie in a comment is only its text.
    options: dict[str, Any]  # As markdown-exec's validator gives them.
    start: int  # The first character of the fence, after any indentation.
    end: int
    cell: Cell | None = None
    ties: tuple[Tie, ...] = ()  # In its comments.
    bare_code: str = ""  # If it has any: the code with a stand-in for each, which is what runs.

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def runs(self) -> bool:
        return self.cell.saved is None if self.cell else self.language not in DRAWN_LANGUAGES

    @property
    def session(self) -> str:
        return self.session_key[1] if self.session_key else ""

    @property
    def session_key(self) -> SessionKey | None:
        name = str(self.options["session"])
        if name and self.language in PYTHON_LANGUAGES:
            return "python", name
        return shell_session(self.language, name)


class Variable(NamedTuple):
    name: str
    label: str
    values: tuple[SliderValue, ...]
    start: int  # An index into `values`.


class Region(NamedTuple):
    """An `/// explore` block."""

    variables: tuple[Variable, ...]
    start: int
    header_end: int
    end: int

    @property
    def header(self) -> Span:
        return self.start, self.header_end

    def positions(self) -> list[dict[str, SliderValue]]:
        """Every combination of values; the last variable changes fastest."""
        names = [variable.name for variable in self.variables]
        combinations = product(*(variable.values for variable in self.variables))
        return [dict(zip(names, values, strict=True)) for values in combinations]

    @property
    def start_position(self) -> int:
        index = 0
        for variable in self.variables:
            index = index * len(variable.values) + variable.start
        return index


@dataclass
class Page:
    path: str
    source: Source
    blocks: list[Block] = field(default_factory=list)
    ties: list[Tie] = field(default_factory=list)  # In order of their opening brackets.
    tied: list[Tied] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    fences: list[Span] = field(default_factory=list)  # Executed or not.
    constructs: list[Construct] = field(default_factory=list)  # In order of their starts.
    untied: list[Span] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)  # Found without running anything.
    # Those of the faults that are a malformed tie, fence or region: the preview marks them.
    malformed: dict[Span, Finding] = field(default_factory=dict)
    # Where a block should have run and cannot, so that names below may be missing.
    broken_at: int | None = None
    # What the includes depended on: a path, and its fingerprint then.
    includes: dict[str, str] = field(default_factory=dict)
    digest: str = ""  # Of everything the page was read from.
    is_unchecked: bool = False  # A notebook that is shown as saved.

    @property
    def has_code(self) -> bool:
        return bool(self.ties or self.tied or self.regions or self.blocks)

    @property
    def sessions(self) -> set[SessionKey]:
        return {key for block in self.blocks if (key := block.session_key)}

    def printer(self, kept: Tied) -> int | None:
        """The index of the nearest executed block above."""
        above = bisect_left(self.blocks, kept.start, key=lambda block: block.start)
        return next((index for index in reversed(range(above)) if self.blocks[index].runs), None)

    @cached_property
    def kept_blocks(self) -> set[int | None]:
        """Those whose printed text is shown only as kept output. Ask once the page is read."""
        return {self.printer(tied) for tied in self.tied if tied.is_output}

    def finding(self, span: Span, code: Code, message: str, detail: str = "") -> Finding:
        return Finding(*self.source.places(*span), code, message, detail)

    def fault(self, span: Span, code: Code, message: str) -> None:
        self.faults.append(self.finding(span, code, message))

    def malformed_at(self, span: Span, code: Code, message: str) -> None:
        self.fault(span, code, message)
        self.malformed[span] = self.faults[-1]

    def code_place(self, block: Block, line: int, column: int = 0) -> Place:
        """The place of a 1-based line and 0-based column of a block's code."""
        source = self.source
        fence_line = source.line_index(block.start)
        indent = block.start - source.line_starts[fence_line]
        index = min(fence_line + line, source.line_index(block.end))
        start, end = source.line_starts[index : index + 2]
        return source.place(min(start + indent + column, end - 1))

    def summary(self) -> Summary:
        modes = [tie.mode for tie in self.ties]
        quoted, waived = modes.count("@"), modes.count("-")
        computed = len(modes) - quoted - waived + sum(tied.is_output for tied in self.tied)
        return Summary(1, computed, quoted, waived, len(self.untied), int(self.is_unchecked))


def blanked(text: str, spans: list[Span]) -> str:
    """`text` with the spans overwritten, so that every offset and line stays where it is."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            hidden = "\n".join(BLANK * len(line) for line in text[start:end].split("\n"))
            parts += [text[done:start], hidden]
            done = end
    return "".join([*parts, text[done:]])


def spliced(text: str, edits: list[Splice]) -> str:
    """`text` with each `(start, end, replacement)` applied. The edits must not overlap."""
    parts: list[str] = []
    done = 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += [text[done:start], replacement]
        done = end
    return "".join([*parts, text[done:]])
