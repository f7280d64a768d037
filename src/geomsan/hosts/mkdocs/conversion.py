"""Converting one page as MkDocs does, with a record of it that can be cached and replayed."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.pages import log as _log
from mkdocs.structure.toc import TableOfContents

from geomsan.cache.fingerprints import digest
from geomsan.model.constructs import Placed
from geomsan.model.findings import Finding, Summary
from geomsan.model.page import TOP
from geomsan.patches.markdown import reset_markdown_exec
from geomsan.patches.pygments import remember_style_sheets
from geomsan.render import context
from geomsan.render.context import Conversion
from geomsan.render.page import complete


@dataclass
class Converted:
    content: str
    digest: str  # Of the content.
    toc: TableOfContents
    title: str | None
    anchors: set[str] | None
    links: dict[str, dict[str, str]]  # To anchors, by the URI of the page that should have them.
    messages: list[tuple[int, str]]  # What MkDocs logged, such as links that lead nowhere.
    findings: list[Finding]
    constructs: list[Placed]  # Of the fragments.
    fragments: Summary
    assets: dict[str, str]
    snippets: dict[str, str]
    has_code: bool  # Of its own, or in a fragment.

    def apply(self, page: Page, files: Files) -> None:
        page.content, page.toc, page.present_anchor_ids = self.content, self.toc, self.anchors
        page._title_from_render = self.title
        targets = files.src_uris
        page.links_to_anchors = {targets[uri]: dict(links) for uri, links in self.links.items()}
        for level, message in self.messages:
            _log.log(level, message)


@contextmanager
def _held_messages() -> Iterator[list[tuple[int, str]]]:
    messages: list[tuple[int, str]] = []

    def hold(record: logging.LogRecord) -> bool:
        messages.append((record.levelno, record.getMessage()))
        return False

    # One level whatever `-v` and `-q` say, which also makes MkDocs collect links to anchors.
    level = _log.level
    _log.setLevel(logging.INFO)
    _log.addFilter(hold)
    try:
        yield messages
    finally:
        _log.removeFilter(hold)
        _log.setLevel(level)


def _crash(error: Exception, conversion: Conversion) -> Finding:
    if isinstance(error, RecursionError):
        return conversion.checked.page.finding(TOP, "over-limit", "this page is nested too deeply")
    message = f"Markdown cannot convert this page: {type(error).__name__}: {error}"
    detail = "".join(traceback.format_tb(error.__traceback__, limit=-1)).strip()
    return conversion.checked.page.finding(conversion.here, "conversion-failed", message, detail)


def convert(conversion: Conversion, page: Any, render: Callable[[], None]) -> Converted:
    """`render` converts `page`, as `Page.render` does."""
    reset_markdown_exec()
    remember_style_sheets()
    with context.converting(conversion), _held_messages() as messages:
        try:
            render()
        except Exception as error:  # An extension's: the other pages are still worth checking.
            page.content, page.toc, page._title_from_render = "", TableOfContents([]), None
            page.present_anchor_ids = page.links_to_anchors = None
            conversion.findings.append(_crash(error, conversion))
            conversion.is_cacheable = False
        content = complete(page.content or "", conversion)
    return Converted(
        content,
        digest(content),
        page.toc,
        page._title_from_render,
        page.present_anchor_ids,
        {file.src_uri: links for file, links in (page.links_to_anchors or {}).items()},
        messages,
        conversion.findings,
        list(dict.fromkeys(conversion.constructs)),
        conversion.fragments,
        conversion.assets,
        conversion.snippets,
        bool(conversion.blocks or conversion.marks or conversion.regions),
    )


def convert_ahead(
    conversion: Conversion, file: File, config: MkDocsConfig, files: Files
) -> Converted:
    """Before MkDocs has come to the page, and without touching it."""
    stand_in: Any = SimpleNamespace(markdown=conversion.markdown, file=file)
    return convert(conversion, stand_in, lambda: Page.render(stand_in, config, files))
