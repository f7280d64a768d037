"""Offers each page of the book that runs Python as a notebook."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from geomsan.analysis.hiding import hidden_lines
from geomsan.book.book import Book, BookPage
from geomsan.cache.fingerprints import ABSENT
from geomsan.cache.store import Store
from geomsan.checking.evaluator import Evaluator
from geomsan.export.notebook.code import NoDownload, is_python
from geomsan.export.notebook.setup import Needs
from geomsan.model.cells import OWN_KERNEL
from geomsan.model.page import Page
from geomsan.model.settings import Settings
from geomsan.reading.files import relative_path
from geomsan.render.origins.includes import private_lines, untraced_lines
from geomsan.render.origins.snippets import is_inside_snippets
lazy from geomsan.export.notebook.document import notebook_of


@dataclass(frozen=True)
class Downloads:
    book: Book
    settings: Settings
    evaluator: Evaluator
    store: Store
    site_url: str

    def notebook(self, page: BookPage) -> str:
        """The text of the page's notebook, or "" if it runs no Python. Raises `NoDownload`."""
        read = page.checked.page
        if not (page.checked.result and any(map(is_python, read.blocks))):
            return ""
        setup = self.evaluator.setup
        snippets = relative_path(setup.snippets, setup.root)
        files = {path: self._text(path) for path in self._files(read, snippets)}
        style = Path(self.settings.root, "matplotlibrc")
        needs = Needs(
            snippets, files, style.read_text("utf-8-sig", "replace") if style.is_file() else ""
        )
        url = self.site_url and urljoin(self.site_url, page.url)
        given = needs, url, self.book.language, self.book.macros, self.evaluator.cache.installation
        key = f"{given}{read.digest}{page.filled.html}"

        def make() -> str:
            return notebook_of(self.book, page, needs, url)

        return self.store.memo("download", key, make)

    def _files(self, page: Page, snippets: str) -> list[str]:
        """The project's files that the page's code read."""
        cells = [block.cell for block in page.blocks if block.cell]
        if any(cell.kernel.name != OWN_KERNEL for cell in cells):
            raise NoDownload("it has a kernel of its own")
        # The first page of a session has them for all, and needs none of the others.
        found = self.evaluator.dependencies.get(page.path)
        if not found:
            raise NoDownload("it continues another page's session")
        if found.starts_processes:
            raise NoDownload("it starts a process, whose needs are not known")
        needed = []
        for (aspect, name), fingerprint in sorted(found.fingerprints.items()):
            is_input = aspect in ("content", "listing") and not name.endswith("matplotlibrc")
            if not is_input or fingerprint == ABSENT or os.path.isabs(name):
                continue
            if not f"{name}/".startswith(f"{snippets}/") or name.startswith("../"):
                raise NoDownload(f"it reads {name}, from outside {snippets}/")
            if aspect == "listing" or (cells and not name.endswith(".py")):
                raise NoDownload(f"{name} would not be where its code looks")
            needed.append(name)
        if outside := set(found.modules.values()).difference(needed):
            raise NoDownload(f"it imports {min(outside)}, from outside {snippets}/")
        for path in [*needed, *_included_unseen(page)]:
            if not is_inside_snippets(self.settings, path):
                raise NoDownload(f"it needs {path}, which is or leads outside {snippets}/")
        for block in filter(is_python, page.blocks):
            private = private_lines(page, block, self.settings) - untraced_lines(page, block)
            if not private <= hidden_lines(block.code, block.language):
                raise NoDownload("a hidden block includes lines that their snippet hides")
        return needed

    def _text(self, path: str) -> str:
        try:
            return Path(self.settings.root, path).read_text("utf-8")
        except OSError, UnicodeDecodeError:
            raise NoDownload("a file that it reads is not text") from None


def _included_unseen(page: Page) -> list[str]:
    """The other files whose lines stand in the page's hidden blocks."""
    hidden = (block for block in page.blocks if is_python(block) and not block.options["source"])
    lines = (index for block in hidden for index in range(*map(page.source.line_index, block.span)))
    return sorted({page.source.origin(index).path for index in lines} - {page.path})


def download_uri(source_uri: str) -> str:
    return f"assets/notebooks/{posixpath.splitext(source_uri)[0]}.ipynb"
