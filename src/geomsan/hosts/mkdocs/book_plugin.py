"""The `geomsan-book` plugin."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from html import escape, unescape
from itertools import starmap
from typing import Any, NamedTuple
from urllib.parse import quote

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink
from pymdownx.betterem import BetterEmExtension

from geomsan.book import search, typography
from geomsan.book.bibliography import read_bibtex
from geomsan.book.blocks import CAPTION_TYPES
from geomsan.book.book import Book, BookPage
from geomsan.book.extension import slugify, slugify_as_selector
from geomsan.book.glossary import read_glossary
from geomsan.book.library import Library
from geomsan.book.maths import macro_fault, typeset
from geomsan.book.volume import Filled, Matter, relative_url
from geomsan.cache.fingerprints import digest
from geomsan.hosts.mkdocs.base import DrivingPlugin
from geomsan.hosts.mkdocs.book_theme import BookTheme
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.render.bounds import without_bounds
from geomsan.running.processes.forks import can_fork, fork_map
lazy from geomsan.export.notebook.code import NoDownload
lazy from geomsan.export.notebook.download import Downloads, download_uri

log = logging.getLogger("mkdocs.plugins.geomsan")

_UNFINISHED = re.compile(r"<\w+ [^<>]*?data-gs-(?:ref|count|term|list)=")
_EXTENSION = "geomsan.book.extension"
_CAPTIONS = "pymdownx.blocks.caption"


class _Globs(config_options.ListOfItems[str]):
    """One glob, or a list of them."""

    def __init__(self) -> None:
        super().__init__(config_options.Type(str), default=[])

    def run_validation(self, value: object) -> list[str]:
        return super().run_validation([value] if isinstance(value, str) else value)


class BookConfig(Config):
    speakers = config_options.ListOfItems(config_options.Type(str), default=[])
    bibliography = _Globs()
    glossary = _Globs()
    macros = config_options.DictOfItems(config_options.Type(str), default={})
    # Off unless asked for, since a download publishes all of a page's hidden blocks.
    downloads = config_options.Type(bool, default=False)


class _WebForm(NamedTuple):
    html: str
    digest: str
    passages: list[list[str]]  # For the search.


class BookPlugin(DrivingPlugin[BookConfig]):
    def configure(self, config: MkDocsConfig, *, is_first_language: bool) -> None:
        if is_first_language:
            self.index: dict[str, dict[str, Any]] = {}  # By URL. All languages share one.
        self.theme = BookTheme(config)
        self.config_file = config.config_file_path
        options = {
            "speakers": list(self.config.speakers),
            "macros": dict(self.config.macros),
            "terms": bool(self.config.glossary),
        }
        _enable(config, _EXTENSION).update(options)
        _enable_captions(config)
        anchors = slugify_as_selector if config.theme.name == "mkdocs" else slugify
        _enable(config, "toc").setdefault("slugify", anchors)
        # CommonMark's punctuation rule leaves **95%**가 plain. Older releases have no such rule.
        if "punctuation" not in BetterEmExtension().config:
            return
        if "pymdownx.betterem" in config.markdown_extensions:
            _enable(config, "pymdownx.betterem").setdefault("punctuation", False)
        if "pymdownx.extra" in config.markdown_extensions:
            betterem = _enable(config, "pymdownx.extra").setdefault("pymdownx.betterem", {})
            betterem.setdefault("punctuation", False)

    def localise(self, config: MkDocsConfig) -> None:
        _enable(config, _EXTENSION)["language"] = self.theme.language
        self.build.typeset = partial(typeset, macros=self.config.macros)

    def matter(self) -> Matter:
        library = Library(self.config_file, self.build.report)
        for pattern in [*self.config.bibliography, *self.config.glossary]:
            for path in library.to_watch(pattern):
                self.build.watch(path)
        macros = self.config.macros
        for name in macros:
            judge = partial(macro_fault, macros=macros)
            if fault := self._cached("macro", judge, macros)(name):
                library.option_fault("macros", name, f"bad macro `{name}`: {fault}")
        labels = self.theme.labels
        read_works = self._cached("bibtex", partial(read_bibtex, labels=labels), labels)
        read_terms = self._cached("glossary", partial(read_glossary, macros=macros), macros)
        works = library.read("bibliography", self.config.bibliography, read_works)
        terms = library.read("glossary", self.config.glossary, read_terms)
        return Matter(
            tuple(self.config.speakers),
            macros,
            works if self.config.bibliography else None,
            terms if self.config.glossary else None,
        )

    def publish(self, book: Book, pages: Sequence[tuple[SitePage, BookPage]]) -> None:
        for uri, content in self.theme.assets():
            self.build.add_asset(uri, content)
        is_published = self.build.session.command != "check"
        has_downloads = self.config.downloads and self.build.settings.executes and is_published
        self.volume, self.unfinished = book.volume, len(book.pages)
        for (own, finished), web in zip(pages, self._web_forms(pages), strict=True):
            page = own.page
            page.content, own.on_the_web = web.html, web[:2]
            # Other plugins keep copies of the HTML on the page, as for a page that prints the site.
            for name, html in vars(page).items():
                if (
                    name not in ("markdown", "content")
                    and isinstance(html, str)
                    and _UNFINISHED.search(html)
                ):
                    vars(page)[name] = _for_the_web(book.volume.fill(finished.draft, html))
            self._name_references(page.toc)
            if self.theme.searches:
                self._index(page, web.passages)
            page.content += self._download(book, own, finished) if has_downloads else ""

    def _web_forms(self, pages: Sequence[tuple[SitePage, BookPage]]) -> Iterator[_WebForm]:
        store, searches = self.build.store, self.theme.searches

        def form(key: str, filled: Filled) -> _WebForm:
            def create() -> _WebForm:
                html = _for_the_web(filled)
                return _WebForm(html, digest(html), search.passages(html) if searches else [])

            return store.memo("web", key, create)

        fills = ((own, finished.filled) for own, finished in pages)
        keyed = [(f"{searches}{own.digest_of(f.html)}{f.pop_ups}", f) for own, f in fills]
        missing = [each for each in keyed if not store.has("web", each[0])]
        if can_fork(len(missing) // 8) and store.reads and store.is_writable():
            list(fork_map(lambda each: bool(form(*each)), missing))
        return starmap(form, keyed)

    def _download(self, book: Book, own: SitePage, page: BookPage) -> str:
        """Publish the page's notebook, if it can have one, and give the HTML that leads to it."""
        build = self.build
        site_url = build.config.site_url or ""
        downloads = Downloads(
            book, build.settings, build.workspace.evaluator, build.store, site_url
        )
        try:
            if build.findings_of(own) or not (text := downloads.notebook(page)):
                return ""
        except NoDownload as reason:
            log.info("%s is not offered as a notebook: %s", own.path, reason)
            return ""
        build.add_asset(uri := download_uri(own.file.src_uri), text)
        href = escape(relative_url(quote(uri), page.url))
        link = f'<a href="{href}" download>{book.labels.download}</a>'
        return f'<p class="gs-download" data-search-exclude="true">{link}</p>'

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self.theme.rewrite(output)

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return self.theme.rewrite(output)

    def _name_references(self, headings: Iterable[AnchorLink]) -> None:
        for heading in headings:
            # The preview finishes a page again when numbers change elsewhere.
            written = vars(heading).setdefault("written_title", heading.title)
            heading.title = self.volume.in_title(written)
            self._name_references(heading.children)

    def _index(self, page: Page, passages: list[list[str]]) -> None:
        options = page.meta.get("search") or {}
        if not options.get("exclude"):
            own, *rest = passages
            tags = " ".join(map(str, page.meta.get("tags") or ()))
            own = ["", own[1] or unescape(str(page.title)), f"{own[2]} {tags}".strip()]
            boost = options.get("boost", 1)
            self.index[page.url] = {"url": page.url, "boost": boost, "passages": [own, *rest]}
        self.unfinished -= 1
        if not self.unfinished:
            for uri, content in self.theme.search_assets(list(self.index.values())):
                self.build.add_asset(uri, content)

    def _cached[T](self, kind: str, read: Callable[..., T], given: object = "") -> Callable[..., T]:
        memo = self.build.store.memo
        return lambda *texts: memo(kind, "\0".join([str(given), *texts]), partial(read, *texts))


def _for_the_web(filled: Filled) -> str:
    return typography.refine(without_bounds(filled.html) + filled.pop_ups)


def _enable(config: MkDocsConfig, extension: str) -> dict[str, Any]:
    """Turn a Markdown extension on, and give its options."""
    if extension not in config.markdown_extensions:
        config.markdown_extensions.append(extension)
    return config.mdx_configs.setdefault(extension, {})


def _enable_captions(config: MkDocsConfig) -> None:
    """The book numbers figures and tables; the author's other kinds of caption stay."""
    options = _enable(config, _CAPTIONS)
    ours = [kind["name"] for kind in CAPTION_TYPES]
    others = [
        kind
        for kind in options.get("types", ["caption"])
        if (kind["name"] if isinstance(kind, dict) else kind) not in ours
    ]
    options["types"] = [*others, *CAPTION_TYPES]
