"""The finished book as a value, from which the site and every export are made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import unescape
from types import MappingProxyType
from typing import NamedTuple

from geomsan.book.bibliography import Work
from geomsan.book.executed import with_blocks_marked
from geomsan.book.glossary import Term
from geomsan.book.labels import Labels, labels_for
from geomsan.book.maths import Macros
from geomsan.book.volume import Draft, Filled, Matter, Target, Volume
from geomsan.checking.judge import Checked
from geomsan.model.findings import Finding


@dataclass(frozen=True, eq=False)
class BookPage:
    """It is finished when it is first asked for."""

    draft: Draft = field(repr=False)
    volume: Volume = field(repr=False)

    @property
    def path(self) -> str:
        return self.checked.page.path

    @property
    def url(self) -> str:
        return self.draft.url

    @property
    def title(self) -> str:
        """Plain text."""
        return unescape(self.volume.in_title(self.draft.title))

    @property
    def checked(self) -> Checked:
        return self.draft.checked

    @cached_property
    def filled(self) -> Filled:
        return self.volume.fill(self.draft, self.draft.unfinished)

    @cached_property
    def html(self) -> str:
        """With nothing of the theme. The manual's book-markup page lists what marks each thing."""
        return with_blocks_marked(self.filled.html, self.checked.page.blocks)


class Chapter(NamedTuple):
    """A section of the navigation, at any depth."""

    title: str
    number: str  # "" unless it is a numbered chapter.
    items: tuple[Chapter | BookPage, ...]


class Outline(NamedTuple):
    """A chapter before the book is made, with each page as its URL."""

    title: str
    number: str
    items: Sequence[Outline | str]


@dataclass(frozen=True, eq=False)
class Book:
    title: str
    language: str
    contents: tuple[Chapter | BookPage, ...]  # The navigation, less its links to other sites.
    pages: tuple[BookPage, ...]  # In that order, then the pages outside it.
    volume: Volume = field(repr=False)

    @classmethod
    def of(cls, outline: Outline, language: str, matter: Matter, drafts: Sequence[Draft]) -> Book:
        volume = Volume(labels_for(language), matter, drafts)
        pages = tuple(BookPage(draft, volume) for draft in drafts)
        by_url = {page.url: page for page in pages}

        def items(section: Outline) -> tuple[Chapter | BookPage, ...]:
            return tuple(
                by_url[item] if isinstance(item, str) else Chapter(*item[:2], items(item))
                for item in section.items
                if not isinstance(item, str) or item in by_url
            )

        return cls(outline.title, language, items(outline), pages, volume)

    @property
    def labels(self) -> Labels:
        return self.volume.labels

    @property
    def speakers(self) -> tuple[str, ...]:
        return self.volume.matter.speakers

    @property
    def macros(self) -> Macros:
        return MappingProxyType(dict(self.volume.matter.macros))

    @property
    def targets(self) -> Mapping[str, Target]:
        """By their labels."""
        return MappingProxyType(self.volume.targets)

    @property
    def works(self) -> Mapping[str, Work]:
        """By their keys, in the order of the bibliography."""
        return MappingProxyType(self.volume.works)

    @property
    def terms(self) -> Mapping[str, Term]:
        """By `glossary.key_of` their names."""
        return MappingProxyType(self.volume.terms)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Those of no page. A page's are in its `filled`."""
        return tuple(self.volume.definition_findings())
