"""`geomsan export`."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from geomsan.book.book import Book
from geomsan.checking.reporters import as_text
from geomsan.export import formats
from geomsan.export.copy.folder import write_folder
from geomsan.export.copy.pages import files_of
from geomsan.export.document.assembly import document_of
from geomsan.export.document.value import Unfit
from geomsan.export.site import Site
from geomsan.hosts.cli.site import OpenSite
from geomsan.hosts.mkdocs.exported import site_of
from geomsan.model.findings import CannotRun


class _Exported(OpenSite):
    def book(self, language: str | None) -> tuple[Book, Site]:
        book = self._gate.book(language)
        builds = self._gate.publication.builds
        return book, site_of(next(build for build in builds if build.book is book))


def export(
    kinds: Sequence[str], output: Path | None, config_file: str | None, language: str | None
) -> bool:
    targets = _targets(kinds, output)
    with _Exported(config_file, ()) as opened:
        report = opened.check()
        if not report.findings:
            try:
                _write(targets, *opened.book(language))
            except Unfit as unfit:
                report = replace(report, findings=sorted(set(unfit.findings)))
            except OSError as error:
                raise CannotRun(f"cannot write the export: {error}") from None
    print(as_text(report))
    for target in () if report.findings else targets.values():
        print(f"wrote {target}")
    return bool(report.findings)


def _targets(kinds: Sequence[str], output: Path | None) -> dict[str, Path]:
    """With several formats, `output` is their name without its ending."""
    if "markdown" in kinds:
        if len(kinds) > 1 or not output:
            raise CannotRun("export markdown on its own, and name a folder with -o")
        return {"markdown": output}
    targets = {kind: Path(f"{output or 'book'}.{kind}") for kind in kinds}
    if output and len(targets) == 1:
        targets[kinds[0]] = output
    for kind, target in targets.items():
        formats.require_extra(kind)
        if target.is_dir():
            raise CannotRun(f"{target} is a folder; name a file with -o")
    return targets


def _write(targets: dict[str, Path], book: Book, site: Site) -> None:
    """Nothing is written unless all of it can be."""
    if "markdown" in targets:
        write_folder(targets["markdown"], files_of(book, site), site.docs)
        return
    document = document_of(book, site)
    findings, contents = list(document.findings), {}
    for kind, target in targets.items():
        try:
            contents[target] = formats.written(kind, document, site)
        except Unfit as unfit:
            findings += unfit.findings
    if findings:
        raise Unfit(findings)
    for target, content in contents.items():
        _replace(target.resolve(), content)


def _replace(target: Path, content: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".geomsan-", dir=target.parent) as folder:
        (draft := Path(folder, target.name)).write_bytes(content)
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)
        os.replace(draft, target)
