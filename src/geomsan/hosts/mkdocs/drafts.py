"""Unsaved text, put through the steps of the last build. No block, tie or plugin is run on it."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from mkdocs.structure.files import InclusionLevel

from geomsan.book.book import Book
from geomsan.checking import reuse, unsaved
from geomsan.checking.documents import Document
from geomsan.checking.judge import Checked, judge
from geomsan.checking.plan import Plan
from geomsan.hosts.mkdocs import purity
from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.conversion import Converted, convert_ahead
from geomsan.hosts.mkdocs.publishing.publication import Publication, Warnings
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.model.constructs import Construct, Constructs, placed
from geomsan.model.findings import Finding
from geomsan.model.page import Page
from geomsan.model.results import Output, PageResult
from geomsan.model.source import Line, Origin
from geomsan.patches import mkdocs as patches
from geomsan.reading.files import Unreadable
from geomsan.render.context import Conversion

_MOST_NEW_CONSTRUCTS = 20  # A paste with more waits for the conversion of the whole page.


@dataclass
class LastRun:
    """What the check of a saved page gave."""

    text: str
    plan: Plan
    result: PageResult
    group: list[Page]  # The pages of its session, in the order they ran.
    unseeded: bool
    # Where a draft of the same text differs from the check, as by a plugin's warning or anchor.
    missed: list[Finding] = field(default_factory=list)
    spurious: set[tuple[str, str]] = field(default_factory=set)  # Codes and messages.


@dataclass
class Draft:
    document: Document
    checked: Checked  # With the outcomes that still stand.
    last: LastRun | None
    unsure: set[int]  # The lines that a plugin may rewrite.
    converted: Converted | None = None

    @property
    def page(self) -> Page:
        return self.checked.page


class Drafts:
    """The pages of one language's build."""

    def __init__(self, publication: Publication, build: Build) -> None:
        self.publication, self.build = publication, build
        self.saved = {page.path: page for page in build.pages}
        self._is_rewritten = not purity.may_run_ahead(build.config)
        self._drafts: dict[str, Draft] = {}
        # Of each page's last whole conversion: its text, what it read as, and what was found.
        self._settled = {
            own.path: (own.document.text, own.read, list(_after_reading(own)))
            for own in build.pages
        }
        build.store.writes = False  # Else each keystroke would leave an entry.
        for own in build.pages:  # A check of some pages leaves the others out of the site.
            own.file.inclusion = InclusionLevel.INCLUDED

    @property
    def book(self) -> Book:
        return self.build.book

    def read(self, path: str, text: str, last: LastRun | None) -> Draft:
        document, unsure = self._document(self.saved[path].document, text)
        plan = Plan(self.build.workspace.sources.read(document))
        if last and not self._follows_edited_code(path, last):
            result = reuse.standing(last.plan, last.result, plan)
        else:
            result = PageResult()
        group = [plan.page if page.path == path else page for page in last.group] if last else []
        required = document.requires_ties(self.build.settings.require_ties)
        checked = judge(plan, result, group, required, unseeded=bool(last and last.unseeded))
        self._drafts[path] = Draft(document, checked, last, unsure)
        return self._drafts[path]

    def close(self, path: str) -> None:
        """The other pages see the saved text again."""
        if self._drafts.pop(path, None):
            own = self.saved[path]
            self.build.converter.pages[own.file.src_uri] = own
            self._settled[path] = own.document.text, own.read, list(_after_reading(own))

    def _document(self, saved: Document, text: str) -> tuple[Document, set[int]]:
        if text == saved.text and not saved.fault:
            return saved, set()
        sources = self.build.workspace.sources
        options = saved.notebook_options
        try:
            typed = sources.from_text(saved.path, text, options)
        except Unreadable as error:
            return Document(saved.path, text, "", {}, fault=error.finding), set()
        if saved.fault:
            return typed, set()
        plain = sources.from_text(saved.path, saved.text, options)
        added = {name: value for name, value in saved.meta.items() if name not in plain.meta}
        typed = typed._replace(meta={**added, **typed.meta})
        if not self._is_rewritten and plain.markdown == saved.markdown:
            return typed, set()
        markdown, unsure = unsaved.with_rewrites(plain.markdown, saved.markdown, typed.markdown)
        return typed._replace(markdown=markdown), {n + typed.front_matter_lines + 1 for n in unsure}

    def _follows_edited_code(self, path: str, last: LastRun) -> bool:
        """Whether an earlier page of its session has unsaved changes to its blocks."""
        for page in last.group:
            if page.path == path:
                break
            other = self._drafts.get(page.path)
            if other and reuse.course_of(other.checked.plan) != reuse.course_of(Plan(page)):
                return True
        return False

    def first_findings(self, draft: Draft) -> list[Finding]:
        """At once: the reader's and the judge's, and those of the markup that was just typed."""
        path = draft.page.path
        text, read, found = self._settled[path]
        known = {(each.kind, each.key) for each in read.constructs}
        new = [each for each in draft.page.constructs if (each.kind, each.key) not in known]
        carried = unsaved.moved(found, path, text, draft.document.text)
        return self._with_the_rest(draft, [*carried, *self._tried_alone(draft, new)])

    def all_findings(self, draft: Draft) -> list[Finding]:
        """Converts the whole page, and finishes the book with it and the other drafts."""
        build, path = self.build, draft.page.path
        if draft.converted is None:
            build.workspace.fragments.forget()  # Their places are those of the text before.
            draft.converted = self._converted(draft.checked, draft.document.markdown)
        file, converted = self.saved[path].file, draft.converted
        own = SitePage(
            file, draft.document, draft.page, draft.checked, converted, converted.content
        )
        build.converter.pages[file.src_uri] = own
        with closing(Warnings()) as warnings:
            converted.apply(own.page, build.files)
        build.finish(only=[file.src_uri])
        self.publication.warnings = warnings
        found = [*_after_reading(own), *self.publication.strict_findings()]
        self._settled[path] = draft.document.text, draft.page, found
        return self._with_the_rest(draft, found)

    def _converted(self, checked: Checked, markdown: str) -> Converted:
        build, own = self.build, self.saved[checked.page.path]
        file, options = own.file, own.document.notebook_options
        conversion = Conversion(build.converter.site, checked, markdown, file.url, options)
        with patches.current_file(build.config, file):
            return convert_ahead(conversion, file, build.config, build.files)

    def _tried_alone(self, draft: Draft, constructs: list[Construct]) -> list[Finding]:
        """The faults of formulas, references and terms, converted as a page of their own."""
        page = draft.page
        apart = [lines for each in constructs if (lines := _standing_alone(page, each))]
        if not (self.build.finishers and 0 < len(apart) <= _MOST_NEW_CONSTRUCTS):
            return []
        lines = [line for each in apart for line in [*each, ("", each[-1][1])]]
        small = self.build.workspace.sources.read_lines(page.path, lines)
        checked = judge(Plan(small), None, [], require_ties=False)
        converted = self._converted(checked, small.source.text)
        whole = next(each.draft for each in self.book.pages if each.path == page.path)
        stand_in = replace(whole, checked=checked, constructs=Constructs(small))
        filled = self.book.volume.fill(stand_in, converted.content)
        spans = {each.whole for each in placed(small)}
        return [f for f in (*converted.findings, *filled.findings) if (f.place, f.end) in spans]

    def _with_the_rest(self, draft: Draft, found: Iterable[Finding]) -> list[Finding]:
        path, last = draft.page.path, draft.last
        findings = [*self.build.workspace.findings(draft.checked)]
        findings += (each for each in found if not _may_be_printed(each, draft))
        if last:
            findings = [each for each in findings if (each.code, each.message) not in last.spurious]
            # What a block printed is placed at the block, and waits with it.
            ran, now = last.plan.page, draft.checked.result
            edited = (b for i, b in enumerate(ran.blocks) if not (now and i in now.outcomes))
            waiting = {ran.source.place(block.start) for block in edited}
            missed = (each for each in last.missed if each.place not in waiting)
            findings += unsaved.moved(missed, path, last.text, draft.document.text, keeps_all=True)
        return sorted(
            {f for f in findings if f.place.path != path or f.place.line not in draft.unsure}
        )


def _after_reading(own: SitePage) -> Iterator[Finding]:
    yield from own.converted.findings if own.converted else ()
    yield from own.later_findings


def _standing_alone(page: Page, construct: Construct) -> list[Line]:
    """Its lines, if it means the same without the text around it."""
    source, (start, end) = page.source, construct.span
    written = source.text[start:end]
    is_whole = construct.kind in ("formula", "reference", "term") and not written.startswith("@")
    if not is_whole or any(line.lstrip().startswith(">") for line in written.split("\n")):
        return []
    if "]{" in written:  # A tie's markup may begin outside it.
        return []
    lines = []
    for text in written.split("\n"):
        places = [source.place(at) for at in range(start, start + len(text) + 1)]
        columns = tuple(place.column - 1 for place in places)
        lines.append((text, Origin(places[0].path, places[0].line, columns=columns)))
        start += len(text) + 1
    return lines


def _may_be_printed(finding: Finding, draft: Draft) -> bool:
    """Whether it misses a label or anchor that a block printed before the block was edited."""
    if finding.code not in ("unknown-reference", "broken-link") or not draft.last:
        return False
    now = draft.checked.result.outcomes if draft.checked.result else {}
    waiting = [
        outcome.text
        for key, outcome in draft.last.result.outcomes.items()
        if isinstance(outcome, Output) and key not in now
    ]
    page = draft.page
    names = (
        each.name.rpartition("#")[2].casefold()
        for each in (page.constructs if waiting else ())
        if each.kind in ("reference", "link") and page.source.place(each.span[0]) == finding.place
    )
    return any(name in text.casefold().replace(" ", "-") for name in names for text in waiting)
