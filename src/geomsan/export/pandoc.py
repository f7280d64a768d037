"""Runs the pandoc that pypandoc-binary brings, and never another on the PATH."""

import json
import os
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

from geomsan.export.document.tree import Node, node
from geomsan.export.document.value import Document
from geomsan.model.findings import CannotRun

_API = [1, 23]
_EARLIEST_ZIP = "315532800"  # 1980. The date in the file, unless SOURCE_DATE_EPOCH gives one.


def run(arguments: list[str], given: str, scratch: Path) -> tuple[bytes, list[dict[str, str]]]:
    """What it wrote, and its warnings."""
    spec = find_spec("pypandoc")
    program = spec and shutil.which("pandoc", path=Path(str(spec.origin)).with_name("files"))
    if not program:
        raise CannotRun('pypandoc came without pandoc: pip install "geomsan[export]"')
    # With its own data folder, it uses none of the user's templates.
    command = [program, "--data-dir=.", "--log=log.json", "--quiet", "--output=out", *arguments]
    environment = {"SOURCE_DATE_EPOCH": _EARLIEST_ZIP, **os.environ}
    (log := scratch / "log.json").write_text("[]")  # It writes none when it only prints a file.
    done = subprocess.run(
        command, input=given.encode(), capture_output=True, cwd=scratch, env=environment
    )
    if done.returncode:
        raise CannotRun(f"pandoc failed: {done.stderr.decode(errors='replace').strip()}")
    messages = json.loads(log.read_bytes())
    return (scratch / "out").read_bytes(), [
        each for each in messages if each["verbosity"] != "INFO"
    ]


def as_json(document: Document, blocks: list[Node], **more: str) -> str:
    words = {
        "title": document.title,
        "subtitle": document.subtitle,
        "lang": document.language.replace("_", "-"),
        "toc-title": document.words.contents,
        **more,
    }
    meta = {name: _meta(value) for name, value in words.items() if value}
    if document.authors:
        meta["author"] = node("MetaList", list(map(_meta, document.authors)))
    return json.dumps({"pandoc-api-version": _API, "meta": meta, "blocks": blocks})


def _meta(words: str) -> Node:
    return node("MetaInlines", [node("Str", words)])


def refuse_warnings(warnings: list[dict[str, str]]) -> None:
    """One that no writer has turned into a finding may mean a loss."""
    for warning in warnings:
        if warning["type"] not in ("NoTranslation", "CouldNotLoadTranslations"):
            raise CannotRun(f"pandoc warns: {warning.get('pretty') or warning}")
