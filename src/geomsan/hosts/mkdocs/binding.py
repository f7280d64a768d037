"""Makes the Book from MkDocs' navigation and the converted pages."""

from collections.abc import Sequence

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Navigation, Section
from mkdocs.structure.pages import Page

from geomsan.book.book import Book, Outline
from geomsan.book.volume import Draft, Matter, chapter_of
from geomsan.checking.workspace import Workspace
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.hosts.mkdocs.theme import language_of


def bind(
    config: MkDocsConfig,
    nav: Navigation,
    pages: Sequence[SitePage],
    workspace: Workspace,
    matter: Matter,
) -> Book:
    outline = Outline(config.site_name, "", _outline(nav.items))
    drafts = [_draft(own, workspace) for own in pages]
    return Book.of(outline, language_of(config), matter, drafts)


def _outline(items: Sequence[StructureItem]) -> list[Outline | str]:
    return [
        item.url
        if isinstance(item, Page)
        else Outline(
            item.title, "" if item.parent else chapter_of(item.title or ""), _outline(item.children)
        )
        for item in items
        if isinstance(item, Page | Section)
    ]


def _draft(own: SitePage, workspace: Workspace) -> Draft:
    page = own.page
    sections = list(page.ancestors)
    chapter = chapter_of(sections[-1].title or "") if sections else ""
    checked = own.checked or workspace.unchecked(own.path)
    return Draft(
        page.url, str(page.title or ""), chapter, checked, own.constructs, own.content or ""
    )
