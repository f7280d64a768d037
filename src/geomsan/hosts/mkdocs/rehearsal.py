"""Learns what hooks and plugins will make of the pages' Markdown, before MkDocs comes to them.

They are tried in a copy of the build, which ends before it could change anything outside itself.
"""

import logging
import os
import sys
from collections.abc import Sequence
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from geomsan.running.processes.forks import fork_map
lazy from geomsan.running.forking.belongings import descriptors

_REACHES_OUT = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "ctypes.", "_thread.start")
_ONLY_LOOKS = ("os.listdir", "os.scandir", "os.walk")


def rehearse(config: MkDocsConfig, files: Files, wanted: Sequence[File]) -> list[str] | None:
    """The final Markdown of each, or None if making it takes more than reading files."""
    inherited = {number for number, _ in descriptors()}

    def markdown_of(file: File) -> str:
        page = config._current_page = file.page or Page(None, file, config)
        page = config.plugins.on_pre_page(page, config=config, files=files)
        page.read_source(config)
        text = page.markdown or ""
        return str(config.plugins.on_page_markdown(text, page=page, config=config, files=files))

    def in_the_copy(_: None) -> list[str]:
        _cut_off(inherited)
        return list(map(markdown_of, wanted))

    return dict(fork_map(in_the_copy, [None])).get(None)


def _cut_off(inherited: set[int]) -> None:
    quiet, unusable = os.open(os.devnull, os.O_WRONLY), os.open(os.devnull, os.O_PATH)
    for descriptor in inherited:
        os.dup2(quiet if descriptor in (1, 2) else unusable, descriptor)
    logging.disable()
    sys.dont_write_bytecode = True

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        if writes or (event.startswith(_REACHES_OUT) and event not in _ONLY_LOOKS):
            os._exit(0)

    sys.addaudithook(audit)
