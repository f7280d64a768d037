"""The document, with the things that each format sets in its own way."""

from dataclasses import dataclass, field
from typing import NamedTuple

from geomsan.export.document.formulas import Formula
from geomsan.export.document.listings import Line
from geomsan.export.document.pictures import Picture
from geomsan.export.document.places import Spot
from geomsan.export.document.tree import Node
from geomsan.model.findings import Finding


class Words(NamedTuple):
    """What only a bound book says."""

    contents: str
    index_title: str
    chart: str


def words_for(language: str) -> Words:
    if language == "ko":
        return Words("차례", "찾아보기", "웹에서 차트 보기")
    return Words("Contents", "Index", "See the chart online")


@dataclass
class Document:
    title: str
    subtitle: str
    authors: tuple[str, ...]
    language: str
    cover: Picture | None = None
    blocks: list[Node] = field(default_factory=list)
    # The tree refers to these by their indices.
    formulas: list[tuple[Formula, Spot]] = field(default_factory=list)
    listings: list[list[Line]] = field(default_factory=list)
    pictures: list[tuple[Picture, Spot]] = field(default_factory=list)
    tables: list[Spot] = field(default_factory=list)
    characters: dict[str, list[Spot]] = field(default_factory=dict)  # Those beyond ASCII.
    findings: list[Finding] = field(default_factory=list)

    @property
    def words(self) -> Words:
        return words_for(self.language)

    def note_characters(self, text: str, spot: Spot) -> None:
        for character in () if text.isascii() else set(text):
            if not character.isascii():
                spots = self.characters.setdefault(character, [])
                if not spots or spots[-1] is not spot:
                    spots.append(spot)


class Unfit(Exception):
    """The format cannot hold some of the book."""

    def __init__(self, findings: list[Finding]) -> None:
        self.findings = findings
