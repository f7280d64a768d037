"""One pass of MkDocs over a site, or over one of its languages. Both plugins share it."""

import importlib.util
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation

from geomsan.book.book import Book, BookPage
from geomsan.book.maths import KATEX_FOLDER
from geomsan.book.volume import Matter, closest
from geomsan.cache.store import Store
from geomsan.hosts.mkdocs import excerpts
from geomsan.hosts.mkdocs.binding import bind
from geomsan.hosts.mkdocs.converter import Converter
from geomsan.hosts.mkdocs.links import broken_anchors, compose_file_names, mkdocs_refuses_anchors
from geomsan.hosts.mkdocs.session import Session
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.model.constructs import Fault
from geomsan.model.findings import Finding
from geomsan.model.settings import Settings
from geomsan.render import charts, displays
from geomsan.render.origins.snippets import read_snippet

_ASSETS = Path(__file__).parents[2] / "render" / "assets"
_KATEX = "assets/geomsan/katex"


@runtime_checkable
class Finisher(Protocol):
    """The plugin that gives the Book its matter, and adds its own things to the site."""

    def matter(self) -> Matter: ...
    def publish(self, book: Book, pages: Sequence[tuple[SitePage, BookPage]]) -> None: ...


class Build:
    book: Book  # Once the pages are finished.

    def __init__(
        self, config: MkDocsConfig, settings: Settings, session: Session, store: Store
    ) -> None:
        self.config, self.settings, self.session, self.store = config, settings, session, store
        self.finishers: list[Finisher] = []
        self.typeset: Callable[[str, bool], str] | None = None
        self.watched: set[str] = set()
        self.snippets: dict[str, str] = {}  # The text of each that the site shows, by its name.
        self.unseen_targets: set[str] = set()  # Pages not run, which may print a linked anchor.
        self._findings: list[Finding] = []

    def begin(self, files: Files) -> Files:
        self.files = compose_file_names(files)
        self.converter = Converter(
            self.config, self.files, self.settings, self.store, self.session, self.typeset
        )
        self.workspace = self.converter.workspace
        self.excerpts = excerpts.Excerpts(self.converter)
        excerpts.active.set(self.excerpts)
        return self.files

    def page_files(self) -> Sequence[File]:
        drafts = self.settings.preview
        shown = InclusionLevel.is_in_serve if drafts else InclusionLevel.is_included
        return self.files.documentation_pages(inclusion=shown)

    def take_nav(self, nav: Navigation, files: Files) -> None:
        self.nav, self.files, self.converter.files = nav, files, files

    @property
    def pages(self) -> list[SitePage]:
        """In the order of the navigation, then the pages outside it."""
        order = {page.file.src_uri: index for index, page in enumerate(self.nav.pages)}
        pages = (page for page in self.converter.pages.values() if page.file.page)
        return sorted(pages, key=lambda page: order.get(page.file.src_uri, len(order)))

    @property
    def selected_pages(self) -> list[SitePage]:
        return [page for page in self.pages if self.session.is_selected(page.path)]

    def finish(self, only: Collection[str] | None = None) -> None:
        """The work that needs every page. It may be done again after some are converted again.

        With `only`, it is done for the pages with these URIs and those that they link to.
        """
        pages = self.pages
        self._findings = list(self.workspace.evaluator.interference())
        for page in pages:
            page.later_findings = []
            if page.content is None:
                page.content = page.page.content
        matter = self.finishers[0].matter() if self.finishers else Matter(has_slots=False)
        self.book = bind(self.config, self.nav, pages, self.workspace, matter)
        self._findings += self.book.findings
        asked = [page for page in pages if only is None or page.file.src_uri in only]
        needed = {uri for page in asked if page.converted for uri in page.converted.links}
        needed |= {page.file.src_uri for page in asked}
        both = zip(pages, self.book.pages, strict=True)
        published = [(own, finished) for own, finished in both if own.file.src_uri in needed]
        for own, finished in published:
            own.later_findings += finished.filled.findings
            own.page.content = finished.filled.html
        for finisher in self.finishers:
            finisher.publish(self.book, published)
        for own, _ in published:
            own.page.content = charts.with_specs_apart(own.page.content or "", self.add_asset)
        for page in asked if self.finishers or mkdocs_refuses_anchors(self.config) else ():
            self._check_anchors(page)
        self._read_snippets(pages)
        self._add_assets(pages)

    def _check_anchors(self, page: SitePage) -> None:
        faults = []
        for target, anchor, link in broken_anchors(page, self.converter.pages, self.config):
            better, hint = closest(unquote(anchor), sorted(target.page.present_anchor_ids or ()))
            message = f"the link `{link}` leads to no anchor in {target.path}{hint}"
            address = better and f"{link.partition('#')[0]}#{better}"
            faults.append(Fault("link", link, "broken-link", message, address))
            # MkDocs need not say so again.
            (page.page.links_to_anchors or {}).get(target.file, {}).pop(anchor, None)
            if self.session.is_selected(page.path) and not self.session.is_selected(target.path):
                self.unseen_targets.add(target.path)
        page.later_findings += page.constructs.findings(faults)

    def _read_snippets(self, pages: Sequence[SitePage]) -> None:
        """They are read anew in each build. A link to one that cannot be shown is a finding."""
        self.snippets = {}
        for page in pages:
            for name, link in page.converted.snippets.items() if page.converted else ():
                if name not in self.snippets:
                    self.watch(os.path.join(self.settings.snippets, name))
                    try:
                        self.snippets[name] = read_snippet(self.settings, name)
                    except ValueError as error:
                        message = f"the link's target `{link or name}` {error}"
                        fault = Fault("link", link, "broken-link", message)
                        page.later_findings += page.constructs.findings([fault])

    def report(self, finding: Finding) -> None:
        """A finding that belongs to no page."""
        self._findings.append(finding)

    @property
    def other_findings(self) -> list[Finding]:
        return [*self._findings, *self.excerpts.findings]

    def findings_of(self, page: SitePage) -> list[Finding]:
        judged = self.workspace.findings(page.checked) if page.checked else []
        return [*judged, *(page.converted.findings if page.converted else []), *page.later_findings]

    def watch(self, path: str | os.PathLike[str]) -> None:
        """Have the preview rebuild when this changes."""
        self.watched.add(os.path.join(self.settings.root, path))

    def add_asset(self, uri: str, source: Path | str) -> None:
        """Publish a file, or a text."""
        if old := self.files.get_file_from_path(uri):
            self.files.remove(old)
        file = File(uri, None, self.config.site_dir, False, inclusion=InclusionLevel.INCLUDED)
        if isinstance(source, Path):
            file.abs_src_path = str(source)
        else:
            file.content_bytes = source.encode()
        self.files.append(file)

    def _add_assets(self, pages: Sequence[SitePage]) -> None:
        for page in pages:
            for uri, text in page.converted.assets.items() if page.converted else ():
                self.add_asset(uri, text)
        own = ["geomsan.css", "geomsan.js", "sliders.js"] * self.settings.executes
        own += ["preview.css"] * self.settings.preview
        asked = {uri for page in pages if page.converted for uri in page.converted.assets}
        unlinked = charts.library_files(asked)
        own += ["charts.js"] * bool(unlinked) + ["displays.css"] * (displays.STYLE_URI in asked)
        linked = {f"assets/geomsan/{name}": _ASSETS / name for name in own}
        if not self.finishers and any(map(_has_formulas, pages)):
            linked[f"{_KATEX}/katex.min.css"] = KATEX_FOLDER / "katex.min.css"
            linked["assets/geomsan/formulas.css"] = _ASSETS / "formulas.css"
            for path in [KATEX_FOLDER / "LICENSE", *sorted(KATEX_FOLDER.glob("fonts/*.woff2"))]:
                unlinked[f"{_KATEX}/{path.relative_to(KATEX_FOLDER).as_posix()}"] = path
        for uri, path in unlinked.items():
            self.add_asset(uri, path)
        if "markdown-exec" not in self.config.plugins:
            linked |= _markdown_exec_assets(pages)
        for uri, path in linked.items():
            self.add_asset(uri, path)
            extras = self.config.extra_css if uri.endswith(".css") else self.config.extra_javascript
            if uri not in extras:
                extras.insert(0, uri)


def _has_formulas(page: SitePage) -> bool:
    """At any position of its sliders."""
    positions = page.converted.assets.values() if page.converted else ()
    return '<data class="gs-math' in (page.content or "") or any("katex" in t for t in positions)


def _markdown_exec_assets(pages: Sequence[SitePage]) -> dict[str, Path]:
    """What its plugin would add, for the sites that use it."""
    blocks = [block for page in pages for block in page.read.blocks]
    names = ["pyodide.css", "pyodide.js"] * any(block.language == "pyodide" for block in blocks)
    names += ["ansi.css"] * any(block.options["result"] == "ansi" for block in blocks)
    spec = importlib.util.find_spec("markdown_exec") if names else None
    folder = Path(spec.origin).parent / "assets" if spec and spec.origin else Path()
    return {f"assets/_markdown_exec_{name}": folder / name for name in names}
