"""What a `/// tied` block holds: a table whose cells are ties, or what a block prints."""

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from geomsan.model.findings import Finding
    from geomsan.model.page import Span, Tie

type Alignment = Literal["left", "center", "right"]


class Column(NamedTuple):
    heading: str
    alignment: Alignment
    width: int = 0  # From bar to bar, if the author lines the bars up; otherwise 0.
    model: str = ""  # A number or date of the column, in whose style new ones are written.
    wrapping: tuple[str, str] = ("", "")  # The markup that all of its cells have around their text.
    missing: str = "—"  # What stands for a missing value.
    begins_line: bool = False  # No bar stands before it.
    ends_line: bool = False
    has_whole: bool = False  # Some whole number in it stands without decimals.


class TableCell(NamedTuple):
    row: int
    column: int
    columns: tuple[Column, ...]
    slot: Span  # All that lies between its bars.
    wrapping: tuple[str, str]
    markdown: str  # Its text as typed, inside the wrapping.


class Row(NamedTuple):
    span: Span  # From the end of the line above to the end of its own.
    cells: tuple[Tie, ...]


class Tied(NamedTuple):
    expression: str  # "" for kept output.
    opener: Span
    closer: Span
    body: Span | None = None  # The table or the fence. None until it is filled in.
    columns: tuple[Column, ...] = ()
    rows: tuple[Row, ...] = ()
    fault: Finding | None = None  # If it is malformed.

    @property
    def start(self) -> int:
        return self.opener[0]

    @property
    def span(self) -> Span:
        return self.start, self.closer[1]

    @property
    def is_table(self) -> bool:
        return bool(self.expression) and not self.fault

    @property
    def is_output(self) -> bool:
        return not (self.expression or self.fault)
