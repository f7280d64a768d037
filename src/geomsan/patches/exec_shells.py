"""The shells that markdown-exec keeps alive for `session=`, from its release 1.15."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

_MODULE = "markdown_exec._internal.formatters._shell_session"


def live_shells() -> dict[tuple[str, str], Any]:
    """Each one's `Popen`, by its program and its session."""
    sessions = getattr(sys.modules.get(_MODULE), "_sessions", {})
    return {key: session.process for key, session in sessions.items()}


def collect_output_in(path: Callable[[], str]) -> None:
    """In place of a temporary file, which could fill the disk unseen and outlive a killed page."""

    @contextmanager
    def output_file(mode: str, encoding: str) -> Iterator[IO[Any]]:
        # A new file for each block, since a background job goes on writing to its own.
        with open(name := path(), "x+", encoding=encoding) as file:
            try:
                yield file
            finally:
                file.close()
                os.remove(name)

    if module := sys.modules.get(_MODULE):
        vars(module)["NamedTemporaryFile"] = output_file
