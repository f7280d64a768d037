"""Markdown that a plugin converts outside any page, such as a blog's excerpt, is checked too."""

from collections.abc import Callable
from contextvars import ContextVar

from markdown import Extension, Markdown

from geomsan.checking.judge import judge
from geomsan.checking.plan import Plan
from geomsan.hosts.mkdocs.converter import Converter
from geomsan.model.findings import Finding
from geomsan.model.page import Page
from geomsan.model.results import PageResult
from geomsan.model.source import Source, file_lines
from geomsan.patches.markdown import wrap_convert
from geomsan.render import context
from geomsan.render.context import Conversion

_NO_PAGE = Page("mkdocs.yml", Source(file_lines("mkdocs.yml", "")))


class Excerpts:
    def __init__(self, converter: Converter) -> None:
        self.converter = converter
        self.findings: list[Finding] = []
        self.has_code_of_no_page = False

    def convert(self, md: Markdown, convert: Callable[[str], str], text: str) -> str:
        owner, site = self._owner(text), self.converter.site
        runs = self.converter.session.is_selected(owner.path)
        # It stands in for the page, whose own ties are not this conversion's concern.
        frame = judge(
            Plan(Page(owner.path, owner.source)), PageResult() if runs else None, [], False
        )
        md.geomsan_recipe = site.recipe  # type: ignore[attr-defined]
        attempts: list[Conversion] = []

        def work(conversion: Conversion) -> str:
            if attempts:
                md.reset()
            attempts.append(conversion)
            with context.converting(conversion):
                return convert(text)

        html = self.converter.with_fragments(lambda: Conversion(site, frame), work)
        attempts[-1].place_faults()
        self.findings += attempts[-1].findings if runs else []
        if owner is _NO_PAGE and (attempts[-1].blocks or attempts[-1].marks):
            self.has_code_of_no_page = True
        return html

    def _owner(self, text: str) -> Page:
        """The page that this text is the whole or a part of, if there is one."""
        related = (
            page.read
            for page in self.converter.pages.values()
            if text in (markdown := page.document.markdown)
            or (markdown.strip() and markdown in text)
        )
        return min(
            related, key=lambda page: abs(len(page.source.text) - len(text)), default=_NO_PAGE
        )


active: ContextVar[Excerpts | None] = ContextVar("excerpts", default=None)


class ExcerptsExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        def around(convert: Callable[[str], str], text: str) -> str:
            excerpts = None if context.current() else active.get()
            return excerpts.convert(md, convert, text) if excerpts else convert(text)

        wrap_convert(md, around)
