"""Lays one build's pages out in the theme."""

from contextlib import suppress
from html import escape

from jinja2 import Environment
from markdown import Markdown
from mkdocs.structure.pages import Page

from geomsan.cache.fingerprints import digest
from geomsan.checking.reporters import counted, finding_text
from geomsan.hosts.mkdocs import purity
from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.publishing.finished import FinishedPages
from geomsan.hosts.mkdocs.publishing.search_entries import keep_apparatus_out_of_search
from geomsan.hosts.mkdocs.publishing.snippet_pages import add_snippet_pages
from geomsan.hosts.mkdocs.theme import compile_templates

_SAMPLE = "# A\n\n*B*\n\n```python\nC\n```\n\n```text\nD\n```"


def warm_up(build: Build) -> None:
    """Load what the later steps need, while the workers start."""
    extensions, options = build.converter.site.recipe
    with suppress(Exception):  # A page will report it.
        Markdown(extensions=extensions, extension_configs=options).convert(_SAMPLE)
        compile_templates(build.config, build.store)


class Layout:
    def __init__(self, build: Build, env: Environment) -> None:
        self.build, self.env = build, env
        config = build.config
        if build.settings.preview:
            self.show_findings()
        if build.session.runs and purity.is_plain(config):  # Nothing will miss the other pages.
            for page in build.pages:
                if not build.session.is_selected(page.path):
                    page.file.inclusion = page.file.inclusion.EXCLUDED
        keep_apparatus_out_of_search(config)
        installation = build.workspace.evaluator.cache.installation
        self.finished = FinishedPages(config, build.nav, build.store, installation, self._digest)
        self.finished.take_over(env, build.page_files())
        add_snippet_pages(build, env, self.finished.remember)

    def _digest(self, page: Page) -> str:
        own = self.build.converter.pages.get(page.file.src_uri)
        return (own.digest_of if own else digest)(page.content or "")

    def show_findings(self) -> None:
        """At the top of each page that has any."""
        for page in self.build.pages:
            if findings := sorted({*self.build.findings_of(page), *self.build.other_findings}):
                lines = "".join(f"<pre>{escape(finding_text(f))}</pre>" for f in findings)
                title = f"<strong>{counted(len(findings), 'finding')}</strong>"
                banner = f'<div class="gs-failure" data-search-exclude="true">{title}{lines}</div>'
                page.page.content = banner + (page.page.content or "")
