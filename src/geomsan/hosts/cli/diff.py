"""`geomsan diff`."""

import logging
import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from geomsan.cache import sides
from geomsan.cache.dependencies import import_sources, installation
from geomsan.comparing.changes import Difference, compare
from geomsan.comparing.formats import FORMATS, figures_page
from geomsan.comparing.images import images_of
from geomsan.comparing.imports import redirected_path
from geomsan.comparing.revision import Revision
from geomsan.comparing.views import Snapshot, View, view_of
from geomsan.export.site import Site
from geomsan.hosts.cli.site import OpenSite
from geomsan.hosts.mkdocs.exported import site_of
from geomsan.hosts.mkdocs.gate import find_configuration
from geomsan.hosts.mkdocs.publishing.staging import Staging
from geomsan.model.findings import CannotRun

_SHELF = "revision"


def diff(
    revision: str, config_file: str | None, style: str, figures: Path | None, verbose: bool
) -> None:
    configuration = find_configuration(config_file, Path.cwd())
    root = configuration.parent.resolve()
    found = Revision.find(root, revision)
    # The revision goes first, while the cache may still hold what it gave.
    old = _of_revision(found, root / configuration.name, bool(config_file), verbose)
    sides.current.set(sides.Side(str(root), ("", _SHELF)))
    new = _snapshot(config_file, "working tree" if verbose else "")
    difference = Difference(revision, found.commit, old, new, compare(old, new))
    if figures and (page := figures_page(difference)):
        try:
            figures.write_text(page, encoding="utf-8", errors="replace")
        except OSError as error:
            raise CannotRun(f"cannot write {figures}: {error.strerror}") from None
    print(FORMATS[style](difference))


def _snapshot(config_file: str | None, logged_as: str) -> Snapshot:
    if logged_as:
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter(f"{logged_as}: %(message)s"))
        logging.getLogger("geomsan").addHandler(handler)
        logging.getLogger("geomsan").setLevel(logging.INFO)
    with _Compared(config_file, []) as site:
        report = site.check()
        return Snapshot(site.views(), len(report.findings), bool(site.settings.origins))


class _Compared(OpenSite):
    def views(self) -> dict[str, View]:
        views = {each.page.path: view_of(each) for each in self.selection().checked()}
        waiting = dict(views)  # A page in several languages counts once.
        for build in self._gate.publication.builds:
            site = site_of(build)
            for page in build.book.pages:
                if view := waiting.pop(page.path, None):
                    source, read = site.sources[page.url], partial(_read, site)
                    view.items += images_of(page, source, read, site.outside_code)
        return views


def _read(site: Site, path: str) -> bytes:
    """Code may have drawn it since MkDocs listed the files."""
    return site.files[path].read() if path in site.files else (site.docs / path).read_bytes()


class _Request(NamedTuple):
    configuration: str
    side: sides.Side
    environment: tuple[str, str]  # As the working tree's cache keys have it.
    verbose: bool
    answer: str


def _environment(root: str) -> tuple[str, str]:
    return installation(), import_sources(root)


def _of_revision(
    revision: Revision, configuration: Path, is_named: bool, verbose: bool
) -> Snapshot:
    """In a process of its own, since hooks and their modules stay loaded."""
    tree, root = revision.tree, configuration.parent
    scratch = Staging(tempfile.gettempdir())  # It goes even if this process is killed.
    try:
        folder = Path(scratch.folder).resolve()
        try:
            folder.chmod(0o700)
            copy = revision.write_under(folder / "tree")
        except OSError as error:
            raise CannotRun(f"cannot copy the revision: {error}") from None
        old = copy / configuration.relative_to(tree)
        if not (old.is_file() or is_named):
            with suppress(CannotRun):  # It may have had another of the usual names.
                old = old.with_name(find_configuration(None, old.parent).name)
        if not old.is_file():
            return Snapshot(absence=f"it has no {configuration.relative_to(tree).as_posix()}")
        start = Path.cwd().resolve() if is_named else root
        if start.is_relative_to(tree):
            start = copy / start.relative_to(tree)
            start.mkdir(parents=True, exist_ok=True)
        side = sides.Side(
            str(root), (_SHELF, ""), str(tree), str(copy), python_path=os.getenv("PYTHONPATH")
        )
        answer = folder / "answer"
        request = _Request(str(old), side, _environment(str(root)), verbose, str(answer))
        path = redirected_path(tree, copy)
        subprocess.run(
            [sys.executable, "-P", "-c", f"from {__name__} import answer; answer()"],
            input=pickle.dumps(request),
            stdout=sys.stderr,
            cwd=start,
            env={**os.environ, **({"PYTHONPATH": path} if path else {})},
        )
        if not answer.exists():
            raise CannotRun("the process that checks the revision died")
        snapshot: Snapshot = pickle.loads(answer.read_bytes())
        return snapshot
    finally:
        scratch.discard()


def answer() -> None:
    """The work of the revision's process."""
    with suppress(KeyboardInterrupt):
        request: _Request = pickle.load(sys.stdin.buffer)
        side, root = request.side, os.path.dirname(request.configuration)
        aliases = dict(zip(_environment(root), request.environment, strict=True))
        sides.current.set(replace(side, aliases=aliases | {side.copy: side.tree}))
        try:
            snapshot = _snapshot(request.configuration, "revision" if request.verbose else "")
        except CannotRun as error:
            # The cause may quote hidden code, so it stays out of the result.
            cause = str(error).replace(side.copy, side.tree)
            print(f"geomsan: the revision cannot be built: {cause}", file=sys.stderr)
            snapshot = Snapshot(absence="it cannot be built")
        snapshot.replace_text(side.copy, side.tree)
        Path(request.answer).write_bytes(pickle.dumps(snapshot))
