"""Gives MkDocs' files to the workspace, and MkDocs the HTML of the checked pages.

MkDocs goes through the pages one by one. Where it is safe, all of them are done ahead, side by
side, and each is then only handed over, provided its Markdown is still what was expected.
"""

import dataclasses
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, NoReturn

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.utils import meta
lazy from markdown_exec import markdown_config

from geomsan.cache.fingerprints import digest
from geomsan.cache.store import Store
from geomsan.checking.documents import Dialect, Document
from geomsan.checking.evaluator import Chores
from geomsan.checking.judge import Checked
from geomsan.checking.workspace import Workspace
from geomsan.hosts.mkdocs import purity
from geomsan.hosts.mkdocs.conversion import Converted, convert, convert_ahead
from geomsan.hosts.mkdocs.rehearsal import rehearse
from geomsan.hosts.mkdocs.session import Session
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.hosts.mkdocs.theme import language_of
from geomsan.model import limits
from geomsan.model.page import TOP
from geomsan.model.settings import Settings
from geomsan.patches import mkdocs as patches
from geomsan.reading.files import relative_path
from geomsan.render import context
from geomsan.render.context import Conversion, Site
from geomsan.running.processes.forks import can_fork, fork_map
from geomsan.running.processes.progress import progress

if TYPE_CHECKING:
    from geomsan.reading.notebooks.notebook import Options


class NotebookFile(File):
    options: Options

    def is_documentation_page(self) -> bool:
        return True


class Converter:
    def __init__(
        self,
        config: MkDocsConfig,
        files: Files,
        settings: Settings,
        store: Store,
        session: Session,
        typeset: Callable[[str, bool], str] | None,
    ) -> None:
        self.config, self.files, self.store, self.session = config, files, store, session
        named = [name for name in config.markdown_extensions if isinstance(name, str)]
        recipe = named, config.mdx_configs
        key = purity.key({name: config.mdx_configs.get(name) for name in named})
        dialect = Dialect(recipe, key, meta.get_data, self._reading)
        self.workspace = Workspace(settings, dialect, store, session.runner)
        fragment = self.workspace.fragments.look_up
        self.site = Site(settings, recipe, typeset, fragment, config.docs_dir, language_of(config))
        self.pages: dict[str, SitePage] = {}  # By the file's URI.
        self._files: dict[str, File] = {}  # By path.
        self._is_plain = purity.is_plain(config)
        self._unrehearsed: Sequence[File] = ()  # Their Markdown is up to hooks and plugins.
        self._loaded: dict[str, Document] = {}  # Before those have had their say, by URI.

    def load(self, file: File) -> Document:
        """A generated page is named as if it stood in the docs folder."""
        root, docs = self.site.settings.root, self.config.docs_dir
        own = file.abs_src_path
        if not own or file.generated_by or not own.startswith((root, docs, *self.config.watch)):
            own = os.path.join(docs, file.src_uri)
        path, sources = relative_path(own, root), self.workspace.sources
        self._files[path] = file
        if not file.abs_src_path:
            return sources.from_text(path, file.content_string)
        notebook = file.options if isinstance(file, NotebookFile) else None
        return sources.from_file(path, file.abs_src_path, notebook)

    def add(self, documents: Sequence[Document]) -> None:
        self.workspace.add(documents)
        for document in documents:
            file = self._files[document.path]
            self.pages[file.src_uri] = SitePage(file, document, self.workspace.page(document.path))

    def run_ahead(
        self, files: Sequence[File], meanwhile: Callable[[], None] = lambda: None
    ) -> None:
        if purity.may_run_ahead(self.config):
            self.add([self.load(file) for file in files])
            self._do_ahead([self.pages[file.src_uri] for file in files], meanwhile)
        elif sys.platform == "linux" and purity.may_rehearse(self.config):
            self._unrehearsed = files

    def _rehearse_after(self, current: SitePage) -> None:
        """Once there is code to run, it pays to find out what the other pages will hold."""
        files, self._unrehearsed = [f for f in self._unrehearsed if f.src_uri not in self.pages], ()
        if not can_fork(len(files)):
            return
        self._loaded = {file.src_uri: self.load(file) for file in files}
        if texts := rehearse(self.config, self.files, files):
            both = zip(self._loaded.values(), texts, strict=True)
            self.add([loaded._replace(markdown=text) for loaded, text in both])
            # A hook may read what a page has yet to write, and then the rehearsed code is wrong.
            pages = (self.pages[file.src_uri] for file in files)
            harmless = (page for page in pages if self.workspace.evaluator.is_repeatable(page.path))
            self._do_ahead([current, *harmless], lambda: None)

    def _do_ahead(self, pages: list[SitePage], meanwhile: Callable[[], None]) -> None:
        waiting = {page.path: page for page in pages if self._conversion_key}
        is_judged = self.workspace.evaluator.is_judged

        def look_up_judged() -> None:
            meanwhile()
            for path in list(filter(is_judged, waiting)):
                self._look_up(waiting[path])
                if waiting[path].converted:
                    del waiting[path]

        def convert_one() -> bool:
            if path := next(filter(is_judged, waiting), None):
                self._look_up(page := waiting.pop(path))
                page.converted = page.converted or self._converted_early(page)
            return bool(path)

        paths = [page.path for page in pages if self.session.is_selected(page.path)]
        self.workspace.check(paths, Chores(look_up_judged, convert_one))
        if self._conversion_key:
            self._convert_ahead(pages)

    def take_over(self, page: MkDocsPage) -> None:
        """From now on the page is converted here."""
        known = self.pages.get(page.file.src_uri)
        document = self._loaded.pop(page.file.src_uri, None)
        document = document or (known.document if known else self.load(page.file))
        is_ours = document.fault or document.notebook or self._is_plain  # Then it is read once.
        patches.set_source(page, (document.markdown, document.meta) if is_ours else None)
        patches.wrap_render(page, partial(self._render, document))

    def with_fragments[T](
        self, begin: Callable[[], Conversion], work: Callable[[Conversion], T]
    ) -> T:
        """Convert, and as long as that meets code, have the code run and convert again."""
        self._configure_markdown_exec()
        for _ in range(limits.NESTING + 2):
            result = work(conversion := begin())
            if not conversion.waiting:
                return result
            self.workspace.fragments.check(sorted(conversion.waiting))
        message = "an extension adds other code to this page each time it is converted"
        conversion.findings.append(conversion.checked.page.finding(TOP, "unchecked-code", message))
        return result

    def _render(self, loaded: Document, page: MkDocsPage, original: Callable[..., None]) -> None:
        """In place of `Page.render`, when the page's Markdown is final."""
        final = loaded._replace(markdown=page.markdown or "", meta=page.meta)
        known = self.pages.get(page.file.src_uri)
        if not known or self._as_checked(known.document) != self._as_checked(final):
            self.add([final])
        own = self._with_current_includes(self.pages[page.file.src_uri])
        if self._unrehearsed and self.workspace.evaluator.is_busy_with(own.path):
            self._rehearse_after(own)
        if own.read.includes and self.session.is_selected(own.path):
            self.workspace.checked(own.path)  # Its own code may write them, or a forerunner's.
            own = self._with_current_includes(own)
        if getattr(original, "__func__", None) is MkDocsPage.render and self._conversion_key:
            self._look_up(own)
            own.converted = own.converted or self.with_fragments(
                partial(self._conversion, own), partial(self._convert_and_keep, own)
            )
        else:
            own.checked, render = self._checked(own), partial(original, self.config, self.files)
            own.converted = self.with_fragments(
                partial(self._conversion, own), lambda conversion: convert(conversion, page, render)
            )
        own.converted.apply(page, self.files)

    def _with_current_includes(self, page: SitePage) -> SitePage:
        if self.workspace.evaluator.has_outdated_includes(page.path):
            self.add([page.document])
        return self.pages[page.file.src_uri]

    def _as_checked(self, document: Document) -> tuple[str, bool]:
        return document.markdown, document.requires_ties(self.site.settings.require_ties)

    def _checked(self, page: SitePage) -> Checked:
        if self.session.is_selected(page.path):
            return self.workspace.checked(page.path)
        return self.workspace.unchecked(page.path)

    def _convert_ahead(self, pages: list[SitePage]) -> None:
        for page in pages:
            self._look_up(page)
        missing = [page for page in pages if page.converted is None]
        if can_fork(len(missing)):
            done = fork_map(self._converted_ahead, missing)
            for page, converted in progress(done, len(missing), "rendering"):
                page.converted = converted

    def _converted_ahead(self, page: SitePage) -> Converted | None:
        """None if it met code that has yet to run."""
        converted = self._convert_and_keep(page, conversion := self._conversion(page))
        return None if conversion.waiting else converted

    def _converted_early(self, page: SitePage) -> Converted | None:
        """While other pages run. None if it met a fragment, which may need what they leave."""

        def refuse(*_: object) -> NoReturn:
            conversion.is_cacheable = False
            raise LookupError

        conversion = self._conversion(page)
        conversion.site = dataclasses.replace(self.site, fragment=refuse)
        converted = self._convert_and_keep(page, conversion)
        return converted if conversion.is_cacheable else None

    def _configure_markdown_exec(self) -> None:
        markdown_config.save(self.config.markdown_extensions, self.config.mdx_configs)

    def _conversion(self, page: SitePage) -> Conversion:
        assert page.checked
        markdown, options = page.document.markdown, page.document.notebook_options
        return Conversion(self.site, page.checked, markdown, page.file.url, options)

    def _convert_and_keep(self, page: SitePage, conversion: Conversion) -> Converted:
        self._configure_markdown_exec()
        with patches.current_file(self.config, page.file):
            converted = convert_ahead(conversion, page.file, self.config, self.files)
        if conversion.is_cacheable:
            self.store.put("html", self._key(page), converted)
        return converted

    def _look_up(self, page: SitePage) -> None:
        checked = self._checked(page)
        if not page.checked or (checked.result and checked is not page.checked):
            page.checked = checked
            page.converted = self.store.get("html", self._key(page))

    def _key(self, page: SitePage) -> str:
        assert page.checked
        results = page.checked.result and page.checked.result.digest
        shown = page.checked.findings if self.site.settings.preview else ()
        return f"{self._conversion_key}{page.file.src_uri}{page.read.digest}{results}{shown}"

    @cached_property
    def _conversion_key(self) -> str | None:
        """Everything that a conversion depends on, besides the page and its results."""
        markdown = purity.markdown_key(self.config)
        targets = [(file.src_uri, file.url, file.inclusion.value) for file in self.files]
        settings = dataclasses.replace(self.site.settings, root="", import_paths=())
        parts = (settings, self.config.use_directory_urls, self.site.language)
        installation = self.workspace.evaluator.cache.installation
        return markdown and digest(repr((markdown, targets, parts, installation)))

    @contextmanager
    def _reading(self, path: str) -> Iterator[None]:
        # Extensions that the reader's parsers run must not take this for the real conversion.
        with patches.current_file(self.config, self._files.get(path)), context.converting(None):
            yield
