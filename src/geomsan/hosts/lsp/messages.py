"""What the server and its workers tell each other. Places count characters, as findings do."""

import pickle
from typing import Literal, NamedTuple

from geomsan.model.dependencies import Dependencies
from geomsan.model.findings import Finding, Place, Replacement

type Stretch = tuple[Place, Place]
HEADER_BYTES = 8


def framed(*message: object) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(data).to_bytes(HEADER_BYTES) + data


class Outcome(NamedTuple):
    """Of a check. What only workers read stays pickled."""

    loaded: set[str]  # See `SiteFiles`.
    read: set[str]
    snippets: set[str]
    pages: dict[str, str]  # See `OpenBook.signatures`.
    findings: list[Finding]  # Those of no page.
    last_run: bytes | None = None  # None if no page of the site was asked for.
    dependencies: Dependencies | None = None
    survey_order: bytes | None = None


class Note(NamedTuple):
    """About a tie whose written number does not tell its value, or a line that has to wait."""

    stretch: Stretch
    label: str  # Shown in the sentence.
    waiting: str  # Why there is no verdict yet, if there is none.


class View(NamedTuple):
    """All that is shown of one version of a page."""

    version: int
    findings: list[Finding]
    notes: list[Note]
    markup: list[Stretch]  # What ties add to the sentences.
    program: str  # Changes with the page's code and expressions.


class Hover(NamedTuple):
    stretch: Stretch
    markdown: str


class Completion(NamedTuple):
    text: str
    kind: Literal["Variable", "Function", "Module", "Value", "Reference", "Text"]
    detail: str
    documentation: str = ""
    also: str = ""  # Other words that find it.


class Completions(NamedTuple):
    typed: int  # The characters before the cursor that an item replaces.
    items: list[Completion]
    grows: bool = False  # Whether typing on may bring other items.


class Action(NamedTuple):
    title: str
    edits: tuple[Replacement, ...]
    mends: tuple[Finding, ...] = ()
    is_preferred: bool = False
    is_for_the_page: bool = False
