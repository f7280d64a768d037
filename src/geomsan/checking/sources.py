"""From text to documents, and from documents to pages, through the cache."""

import os
from collections.abc import Callable
from functools import cached_property

lazy from markdown import Markdown

from geomsan.cache.fingerprints import digest
from geomsan.cache.results import ResultCache
from geomsan.cache.store import Store
from geomsan.checking.documents import Dialect, Document
from geomsan.model import limits
from geomsan.model.findings import Finding
from geomsan.model.page import Page, Span
from geomsan.model.settings import Settings
from geomsan.model.source import Line, Source, traced_lines
from geomsan.reading.files import Unreadable, read_text
lazy from geomsan.reading.notebooks.notebook import Options, read_notebook
lazy from geomsan.reading.reader import Reader


class Sources:
    def __init__(
        self, settings: Settings, dialect: Dialect, store: Store, results: ResultCache
    ) -> None:
        self.settings, self.dialect, self.store, self.results = settings, dialect, store, results
        how = settings.executes, os.environ.get("MARKDOWN_EXEC_AUTO"), os.getcwd() == settings.root
        self._reader_key = dialect.key and f"{dialect.key}{how}"

    def from_file(self, path: str, location: str, notebook: Options | None = None) -> Document:
        limit = limits.NOTEBOOK_CHARACTERS if notebook else limits.PAGE_CHARACTERS
        try:
            return self.from_text(path, read_text(location, path, limit=limit), notebook)
        except Unreadable as error:
            return Document(path, "", "", {}, fault=error.finding)

    def from_text(self, path: str, text: str, options: Options | None = None) -> Document:
        """With `options`, the text is a notebook. Raises `Unreadable` if it is none."""
        notebook = None
        if options:
            key = digest(f"{path}{options}{self.results.installation}{text}")
            notebook = self.store.memo("notebook", key, lambda: read_notebook(path, text, options))
        whole = notebook.markdown if notebook else text
        # MkDocs would also take a cell's first line, such as "Note: …", for metadata.
        has_none = notebook and not notebook.has_front_matter
        markdown, meta = (whole, {}) if has_none else self.dialect.split(whole)
        above = whole.count("\n") - markdown.count("\n")
        return Document(path, text, markdown, meta, above, notebook=notebook)

    def _key(self, document: Document) -> str:
        how = document.notebook.options if document.notebook else document.fault
        text, markdown = document.text, document.markdown
        texts = f"{text}\0{len(markdown)}" if text.endswith(markdown) else f"{text}\1{markdown}"
        return digest(f"{self._reader_key}{document.path}{how}\0{texts}")

    def cached(self, document: Document) -> Page | None:
        page: Page | None = None
        if self._reader_key:
            page = self.store.get("page", self._key(document))
        included = {("content", path): seen for path, seen in page.includes.items()} if page else {}
        return None if self.results.world.changed(included) else page

    def seems_to_have_new_code(self, document: Document) -> bool:
        """A guess that is far quicker than reading the page. No result rests on it."""
        if not (document.notebook or 'exec="' in document.text):
            return False
        fenced = "".join(document.markdown.split("```")[1::2])
        if is_new := not self.store.has("fenced", fenced):
            self.store.put("fenced", fenced, True)
        return is_new

    def read(self, document: Document) -> Page:
        lines = document.saved_lines
        if document.fault:
            return Page(document.path, Source(lines), faults=[document.fault])
        page = self.read_lines(document.path, traced_lines(document.markdown, lines))
        if document.notebook:
            document.notebook.complete(page)
        for text, origin in lines[: document.front_matter_lines] if self.settings.executes else ():
            if any(f"]{{{mode}" in text for mode in "=~?"):
                message = "a tie does not work in front matter; put it in the page's heading"
                span = origin.place(), origin.place(len(text))
                page.faults.append(Finding(*span, "misplaced-tie", message))
        key = self._key(document)
        page.digest = digest(f"{key}{page.includes}{page.source.text}")
        if self._reader_key:
            self.store.put("page", key, page)
        return page

    def read_lines(self, path: str, lines: list[Line]) -> Page:
        with self.dialect.reading(path):
            return self._reader.read(path, lines)

    def outside_code(self, page: Page, spans: list[Span]) -> Callable[[Span], bool]:
        with self.dialect.reading(page.path):
            return self._reader.outside_indented_code(page, spans)

    @cached_property
    def _reader(self) -> Reader:
        extensions, options = self.dialect.recipe
        md = Markdown(extensions=extensions, extension_configs=options)
        md.geomsan_recipe = self.dialect.recipe  # type: ignore[attr-defined]
        name = "pymdownx.snippets"
        includes = options.get(name, {}) if name in extensions else None
        return Reader(md, self.settings.root, includes, self.settings.executes)
