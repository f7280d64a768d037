"""MkDocs' own build with nothing published: the gate of the command line and of pytest."""

import os
import tempfile
import traceback
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort, MkDocsException

from geomsan.book.book import Book
from geomsan.checking.reporters import Report
from geomsan.checking.selection import Selection
from geomsan.hosts.mkdocs import session
from geomsan.hosts.mkdocs.base import our_plugins
from geomsan.hosts.mkdocs.publishing.publication import Publication, Warnings
from geomsan.hosts.mkdocs.publishing.staging import Staging
from geomsan.model.findings import CannotRun


def find_configuration(given: str | os.PathLike[str] | None, start: Path) -> Path:
    if given:
        if not os.path.isfile(given):
            raise CannotRun(f"no such configuration file: {given}")
        return Path(given).absolute()
    for folder in (start, *start.parents):
        for name in ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml"):
            if (folder / name).is_file():
                return folder / name
    raise CannotRun(f"no mkdocs.yml in {start} or above; name one with -f")


class Gate:
    publication: Publication  # Of the last check.

    def __init__(
        self, configuration: Path, *, uses_cache: bool = True, require_ties: bool = False
    ) -> None:
        self.configuration = configuration
        self.session = session.Session("check", uses_cache, uses_cache, require_ties)

    def close(self) -> None:
        self.session.runner.close()

    def check(self, runs: Callable[[str], bool] | None = None) -> Report:
        """Check the pages with these paths, or all. Of the others, only the targets count."""
        self.session.runs = runs
        self._build()
        if runs and (unseen := set().union(*(b.unseen_targets for b in self.publication.builds))):
            self.session.runs = lambda path: path in unseen or runs(path)
            self._build()
            self.session.runs = runs
        return self.publication.verdict()

    def check_paths(self, paths: Sequence[Path]) -> Report:
        """Check the pages in these files and folders, or with none, all."""
        wanted = {comparable(path): path for path in paths}
        unmet = dict(wanted)

        @cache
        def is_inside(page: str) -> bool:
            file = comparable(self.configuration.parent / page)
            around = [place for place in (file, *file.parents) if place in wanted]
            for place in around:
                unmet.pop(place, None)
            return bool(around)

        report = self.check(is_inside if paths else None)
        for path in unmet.values():
            raise CannotRun(f"no pages in {path}" if path.exists() else f"no such path: {path}")
        return report

    def book(self, language: str | None = None) -> Book:
        """The book of the last check. In several languages, the first or the one named."""
        books = [each.book for each in self.publication.builds]
        for book in books:
            if language in (None, book.language):
                return book
        known = ", ".join(book.language for book in books)
        raise CannotRun(f"the site is not in the language `{language}`, only in {known}")

    def selection(self) -> Selection:
        """The pages of the last check."""
        workspaces = [each.workspace for each in self.publication.builds]
        return Selection(workspaces, self.session.is_selected)

    def _build(self) -> None:
        with ExitStack() as cleanup:
            warnings = cleanup.enter_context(closing(Warnings()))
            cleanup.callback(session.imposed.reset, session.imposed.set(self.session))
            scratch = Staging(tempfile.gettempdir())  # It goes even if this process is killed.
            cleanup.callback(scratch.discard)
            try:
                self.publication = self._build_into(scratch.folder)
            except CannotRun:
                raise
            except Exception as error:  # A plugin's or a hook's, which would stop a build too.
                is_explained = isinstance(error, MkDocsException)
                cause = str(error) if is_explained else traceback.format_exc(limit=-3).strip()
                message = "\n".join([*warnings.messages, cause])
                # Our own plugin has named itself, and the command will too.
                raise CannotRun(message.removeprefix("geomsan: ")) from error

    def _build_into(self, folder: str) -> Publication:
        config = load_config(str(self.configuration), site_dir=folder)
        unlisted = CannotRun(f"{self.configuration.name} does not list the `geomsan` plugin")
        if not (our_plugins(config) or any("group" in name for name in config.plugins)):
            raise unlisted
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        except Abort:  # Under `strict`, the warnings that it stops for are in the verdict.
            if not any(p.publication and p.publication.is_complete for p in our_plugins(config)):
                raise
        finally:
            config.plugins.on_shutdown()
        publication = next((plugin.publication for plugin in our_plugins(config)), None)
        if not publication:
            raise unlisted
        if not any(each.pages for each in publication.builds):
            raise CannotRun(f"there are no pages in {config.docs_dir}")
        return publication


def comparable(path: Path) -> Path:
    return Path(unicodedata.normalize("NFC", str(path.parent.resolve() / path.name))).resolve()
