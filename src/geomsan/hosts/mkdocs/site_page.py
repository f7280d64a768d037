"""One of MkDocs' pages, with what the engine has made of it."""

from dataclasses import dataclass, field

from mkdocs.structure.files import File
from mkdocs.structure.pages import Page as MkDocsPage

from geomsan.cache.fingerprints import digest
from geomsan.checking.documents import Document
from geomsan.checking.judge import Checked
from geomsan.hosts.mkdocs.conversion import Converted
from geomsan.model.constructs import Constructs
from geomsan.model.findings import Finding, Summary
from geomsan.model.page import Page


@dataclass
class SitePage:
    file: File
    document: Document
    read: Page
    checked: Checked | None = None
    converted: Converted | None = None
    content: str | None = None  # As other plugins left it, before it is finished.
    on_the_web: tuple[str, str] | None = None  # As geomsan-book finished it, and its digest.
    later_findings: list[Finding] = field(default_factory=list)  # Once all pages are known.

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def page(self) -> MkDocsPage:
        assert self.file.page
        return self.file.page

    def digest_of(self, html: str) -> str:
        """Digesting every page would take a twentieth of a rebuild, so known ones are reused."""
        known = [
            self.on_the_web,
            self.converted and (self.converted.content, self.converted.digest),
        ]
        return next((each[1] for each in known if each and each[0] is html), "") or digest(html)

    @property
    def summary(self) -> Summary:
        return self.read.summary() + (self.converted.fragments if self.converted else Summary())

    @property
    def constructs(self) -> Constructs:
        return Constructs(self.read, self.converted.constructs if self.converted else ())
