"""The formats of the whole book, and what each needs installed."""

import tempfile
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from geomsan.export.document.value import Document
from geomsan.export.site import Site
from geomsan.model.findings import CannotRun

_WRITERS = {"pdf": "pdf.writer", "epub": "epub", "docx": "docx.writer"}


def require_extra(kind: str) -> None:
    if not all(map(find_spec, ("typst", "pypandoc"))):
        raise CannotRun(f'exporting {kind} needs an extra: pip install "geomsan[export]"')


def written(kind: str, document: Document, site: Site) -> bytes:
    """Raises `Unfit`."""
    writer = import_module(f"geomsan.export.{_WRITERS[kind]}")
    with tempfile.TemporaryDirectory(prefix="geomsan-export-") as scratch:
        content: bytes = writer.write(document, site, Path(scratch))
    return content
