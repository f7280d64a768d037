"""The conversion under way, which Markdown extensions reach without being handed it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from geomsan.checking.fragments import Printer
from geomsan.model import limits
from geomsan.model.constructs import Constructs, Fault, Placed, placed
from geomsan.model.findings import Finding, Place, Range, Summary
from geomsan.model.page import TOP, Block
from geomsan.model.results import Skipped
from geomsan.model.settings import Settings
from geomsan.render.labels import slider_and_origin_words

if TYPE_CHECKING:
    from geomsan.checking.documents import Recipe
    from geomsan.checking.judge import Checked
    from geomsan.model.page import Page, Span, Tie
    from geomsan.model.results import Outcome
    from geomsan.reading.notebooks.notebook import Options


@dataclass(frozen=True)
class Site:
    """What every conversion of one build has in common."""

    settings: Settings
    recipe: Recipe  # For a spare parser.
    # Formulas with ties in them are typeset at build time by this, if geomsan-book is in use.
    typeset: Callable[[str, bool], str] | None
    # Of Markdown that turns up during conversion: see `Fragments.look_up`. It runs nothing.
    fragment: Callable[[str, Page, Printer | None], tuple[Checked, str]]
    docs: str  # The folder of the pages.
    language: str  # The theme's.

    @property
    def labels(self) -> dict[str, str]:
        return slider_and_origin_words(self.language)

    @property
    def has_origins(self) -> bool:
        return self.settings.origins and self.settings.executes


class Mark(NamedTuple):
    """A marked stretch of text; its number is its index in `Conversion.marks`."""

    checked: Checked
    tie: Tie | None
    opening: str  # The HTML that takes the marks' place.
    closing: str


@dataclass
class Conversion:
    site: Site
    checked: Checked
    markdown: str | None = None  # The text that `checked` was read from, until it is met.
    url: str = ""  # The page's, from the root of the site.
    notebook: Options | None = None
    findings: list[Finding] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)  # Findings that have yet to be placed.
    constructs: list[Placed] = field(default_factory=list)  # Of the fragments.
    fragments: Summary = field(default_factory=Summary)
    marks: list[Mark] = field(default_factory=list)
    published: set[int] = field(default_factory=set)  # The marks that reached the HTML.
    blocks: list[tuple[Checked, int]] = field(default_factory=list)  # By their stubs' numbers.
    insets: list[str] = field(default_factory=list)  # HTML, likewise.
    regions: list[tuple[Checked, int]] = field(default_factory=list)  # Likewise.
    # The marks around particles that a slider changes, each with its form at every position.
    particles: dict[int, tuple[Checked, Tie, list[str]]] = field(default_factory=dict)
    tags: dict[str, int] = field(default_factory=dict)  # With marks in their attributes, numbered.
    snippets: dict[str, str] = field(default_factory=dict)  # To publish, each with a link to it.
    assets: dict[str, str] = field(default_factory=dict)  # Files the page needs, by URI.
    printers: list[Printer] = field(default_factory=list)  # One for each block in a block.
    directive: Span | None = None  # The `::: name` line whose docstrings are being converted.
    # All of a fragment stands at one point, the start of the line that made it. That line's end.
    ends: dict[Place, Place] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)  # Fragments that have yet to run.
    is_cacheable: bool = True

    @property
    def here(self) -> Span:
        """Where a finding stands that has no text of its own on the page."""
        return self.directive or TOP

    @contextmanager
    def showing(self, number: int, outcome: Outcome) -> Iterator[None]:
        """While the output of the block with this number is converted."""
        checked, index = self.blocks[number]
        block = checked.page.blocks[index]
        if len(self.printers) >= limits.NESTING:
            raise RecursionError(f"blocks print blocks more than {limits.NESTING} deep")
        self.printers.append(Printer(checked.page, block, outcome))
        try:
            yield
        finally:
            self.printers.pop()

    def read(self, text: str) -> tuple[Checked, str]:
        """Note where the constructs of a fragment stand. See `Site.fragment` for the result."""
        printer = self.printers[-1] if self.printers else None
        if self.directive and not printer:  # As if the line were a block that prints the text.
            printer = Printer(self.checked.page, Block("", "", {}, *self.directive), Skipped())
        if printer:
            source, (start, end) = printer.page.source, printer.block.span
            line_end = source.line_starts[source.line_index(start) + 1] - 1
            self.ends.setdefault(*source.places(start, min(end, line_end)))
        checked, waiting = self.site.fragment(text, self.checked.page, printer)
        self.constructs += (
            each._replace(whole=self._widened(*each.whole)) for each in placed(checked.page)
        )
        return checked, waiting

    def fragment(self, text: str) -> Checked:
        checked, waiting = self.read(text)
        page = checked.page
        if page.includes or any(block.runs for block in page.blocks) or page.ties:
            self.is_cacheable = False  # No key covers what these depend on.
        if waiting and self.checked.result:
            self.waiting.add(waiting)
        # markdown-exec copies a block's options into the fence that shows its source.
        told = {found.place for found in self.findings if found.code == "misplaced-tie"}
        self.findings += [
            f for f in checked.findings if f.code != "bad-fence" or f.place not in told
        ]
        self.fragments += page.summary() + Summary(pages=-1)
        return checked

    def href(self, uri: str) -> str:
        """The way from the page to a file of the site."""
        return "../" * self.url.removeprefix("./").count("/") + uri

    def place_faults(self) -> None:
        self.findings += Constructs(self.checked.page, self.constructs).findings(self.faults)
        self.faults.clear()
        self.findings[:] = [f._replace(end=self._widened(f.place, f.end)[1]) for f in self.findings]

    def _widened(self, start: Place, end: Place) -> Range:
        return start, self.ends.get(start, end) if start == end else end


_current: ContextVar[Conversion | None] = ContextVar("conversion", default=None)


def current() -> Conversion | None:
    return _current.get()


@contextmanager
def converting(conversion: Conversion | None) -> Iterator[None]:
    token = _current.set(conversion)
    try:
        yield
    finally:
        _current.reset(token)


def report(fault: Fault) -> None:
    if conversion := current():
        conversion.faults.append(fault)
