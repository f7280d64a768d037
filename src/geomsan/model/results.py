"""What a worker sends back."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from geomsan.model.cells import Display
from geomsan.model.dependencies import Dependencies
from geomsan.model.program import Key


class Figure(NamedTuple):
    svg: str
    description: str  # From its titles and axis labels.


class Output(NamedTuple):
    text: str
    figures: tuple[Figure, ...] = ()
    displays: tuple[Display, ...] = ()  # Of a cell, or a block that displays: all, text included.
    # The ties in the Markdown that it prints: each expression, and its outcome.
    printed_ties: tuple[tuple[str, Outcome], ...] = ()


class Computed(NamedTuple):
    value: bool | int | float | Fraction | Decimal | str | date


type Entry = int | float | Fraction | Decimal | str | date | None  # None is a missing value.


class Grid(NamedTuple):
    """What the expression of a tied table gave."""

    rows: tuple[tuple[Entry, ...], ...]
    headings: tuple[str, ...]  # One for each column, "" if it has no name.
    levels: int  # How many of the first columns are an index, or keys.
    is_labelled: bool  # Whether those say more than which row it is.

    def skipped(self, columns: int) -> int | None:
        """How many first columns a table this wide leaves out. None if it does not fit."""
        extra = len(self.headings) - columns
        return extra if extra in (0, self.levels) else None if self.headings else 0


class Found(NamedTuple):
    """A number in a page's namespace."""

    expression: str
    name: str  # The variable that the expression starts from.
    depth: int
    value: int | float | Fraction | Decimal


class Surveyed(NamedTuple):
    found: tuple[Found, ...]
    is_complete: bool


class Frame(NamedTuple):
    """One of the author's frames in a traceback."""

    where: str | tuple[int, int]  # A file, or a page of the job and one of its blocks.
    line: int
    column: int
    function: str
    code: str


class Failure(NamedTuple):
    message: str
    frames: tuple[Frame, ...] = ()
    detail: str = ""
    missing_name: bool = False


class Skipped(NamedTuple):
    """Not run, because it depends on something that failed."""


type Outcome = Output | Computed | Grid | Surveyed | Failure | Skipped
type Outcomes = dict[Key, Outcome]


@dataclass
class PageResult:
    outcomes: Outcomes = field(default_factory=dict)  # With each slider at its start.
    positions: dict[int, list[Outcomes]] = field(default_factory=dict)  # By region.
    modules: dict[str, str] = field(default_factory=dict)  # The project's, by import name.
    digest: str = ""  # Differs if anything here, or the source of those modules, does.

    def all_outcomes(self) -> list[Outcome]:
        tables = [self.outcomes, *(t for region in self.positions.values() for t in region)]
        return [outcome for table in tables for outcome in table.values()]


@dataclass
class JobResult:
    pages: list[PageResult]
    dependencies: Dependencies

    @property
    def failed(self) -> bool:
        outcomes = [outcome for page in self.pages for outcome in page.all_outcomes()]
        outcomes += [tie for o in outcomes if isinstance(o, Output) for _, tie in o.printed_ties]
        return any(isinstance(outcome, Failure | Skipped) for outcome in outcomes)
