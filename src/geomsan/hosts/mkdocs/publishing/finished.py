"""Pages as the theme lays them out, cached by everything that its templates can see."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from geomsan.cache.fingerprints import digest
from geomsan.cache.store import Store
from geomsan.hosts.mkdocs import purity
from geomsan.hosts.mkdocs.publishing.search_entries import cache_search_entries
from geomsan.patches.mkdocs import wrap_template
from geomsan.running.processes.forks import can_fork, fork_map
from geomsan.running.processes.progress import progress


class FinishedPages:
    def __init__(
        self,
        config: MkDocsConfig,
        nav: Navigation,
        store: Store,
        salt: str,
        content_digest: Callable[[Page], str],
    ) -> None:
        self.config, self.nav, self.store = config, nav, store
        self._content_digest = content_digest
        settings = purity.template_key(config)
        outline = purity.key(_outline(nav.items), nav.homepage and nav.homepage.url)
        self._site_key = settings and outline and digest(salt + settings + outline)
        self._keys: dict[str, str | None] = {}
        self._loaded: tuple[Page, str] | None = None
        cache_search_entries(config, store, salt, self._key_of, self._after_search)

    def take_over(self, env: jinja2.Environment, files: Sequence[File]) -> None:
        """From now on `env` hands pages over from the cache, where it has them."""
        if not (self._site_key and self.store.reads):
            return
        pages = [file.page for file in files if file.page]
        for page in pages:
            self.remember(page)
        wrap_template(env.get_template("main.html"), self._laid_out)
        keys = ((page, self._whole_key(page)) for page in pages)
        missing = [page for page, key in keys if key and not self.store.has("finished", key)]
        if can_fork(len(missing)) and self.store.is_writable():
            self._finish_ahead(missing, env, files)

    def _laid_out(self, page: Page, afresh: Callable[[], str]) -> str:
        if self._loaded and self._loaded[0] is page:
            (_, html), self._loaded = self._loaded, None
            return html
        key = self._whole_key(page)
        return self.store.memo("finished", key, afresh) if key else afresh()

    def remember(self, page: Page) -> None:
        """The page is final, and may come from the cache."""
        self._keys[page.file.src_uri] = self._site_key and self._page_key(page)

    def forget(self, page: Page) -> None:
        """The page has changed since its key was taken."""
        self._keys.pop(page.file.src_uri, None)

    def _key_of(self, page: Page) -> str | None:
        return self._keys.get(page.file.src_uri) or self._page_key(page)

    def _page_key(self, page: Page) -> str | None:
        facts = purity.key(page.url, page.title, page.meta, page.edit_url)
        return facts and digest(f"{facts}{list(_headings(page.toc))}{self._content_digest(page)}")

    def _whole_key(self, page: Page) -> str | None:
        key = self._keys.get(page.file.src_uri)
        is_usual = "template" not in page.meta
        return f"{self._site_key}{page.file.inclusion}{key}" if key and is_usual else None

    def _after_search(self, page: Page) -> None:
        """Material next runs a slow pattern over the content, which a finished page can spare."""
        key = self._whole_key(page)
        if key and (html := self.store.get("finished", key)):
            self._loaded, page.content = (page, html), ""

    def _finish_ahead(
        self, pages: list[Page], env: jinja2.Environment, files: Sequence[File]
    ) -> None:
        """Forks fill the cache, with search entries too, and the build then finds it all there."""
        from mkdocs.commands.build import _build_page

        def finish(page: Page) -> None:
            excluded = page.file.inclusion.is_excluded()
            page.file.abs_dest_path = os.devnull
            _build_page(page, self.config, files, self.nav, env, excluded=excluded)

        for _ in progress(fork_map(finish, pages), len(pages), "laying out"):
            pass


def _headings(toc: Any) -> Iterator[object]:
    for entry in toc:
        yield entry.title, entry.id, entry.level, len(entry.children)
        yield from _headings(entry.children)


def _outline(items: Sequence[StructureItem]) -> list[object]:
    return [
        [item.title, getattr(item, "url", None), getattr(item, "meta", None), _outline(children)]
        for item in items
        for children in [getattr(item, "children", None) or []]
    ]
