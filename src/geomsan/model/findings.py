"""What a check reports: findings at places in the author's files, and the closing summary."""

from dataclasses import dataclass, fields
from typing import NamedTuple

from geomsan.model.codes import KINDS, Code, Kind


class Place(NamedTuple):
    """A position in a file that the author edits.

    The path is relative to the folder of mkdocs.yml. Line and column count characters from 1.
    """

    path: str
    line: int = 1
    column: int = 1
    cell: int = 0  # The notebook cell, counted from 1; 0 in any other file.

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


type Range = tuple[Place, Place]  # A start, and just past the end, in one file.


class Replacement(NamedTuple):
    """New text for a part of a file. Only a table's rows and kept output take several lines."""

    start: Place
    end: Place
    text: str


class Finding(NamedTuple):
    place: Place
    end: Place  # Just past what it is about, in the same file.
    code: Code
    message: str
    detail: str = ""  # Further lines, such as a traceback.
    edit: tuple[Replacement, ...] = ()  # What mends it, if no judgement is needed.

    @classmethod
    def at(cls, place: Place, code: Code, message: str, detail: str = "") -> Finding:
        """About a point, or about a whole file."""
        return cls(place, place, code, message, detail)

    @property
    def kind(self) -> Kind:
        return KINDS[self.code]


@dataclass(frozen=True)
class Summary:
    pages: int = 0
    ties: int = 0
    quoted: int = 0
    waived: int = 0
    untied: int = 0
    unchecked: int = 0  # Notebooks shown as saved.

    def __add__(self, other: Summary) -> Summary:
        return Summary(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))


class CannotRun(Exception):
    """Nothing could be checked: no configuration, no such path, or no pages."""
