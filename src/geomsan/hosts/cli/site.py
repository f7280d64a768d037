"""How commands find and open the site."""

import sys
from collections.abc import Sequence
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Self

from geomsan.checking.reporters import Report
from geomsan.checking.selection import Selection
from geomsan.hosts.mkdocs.gate import Gate, find_configuration
from geomsan.model.settings import Settings


class OpenSite:
    """The site that a command works on, and the pages that its arguments name."""

    def __init__(self, config_file: str | None, paths: Sequence[Path], **options: bool) -> None:
        configuration = find_configuration(config_file, Path.cwd())
        self._gate = Gate(configuration, **options)
        self._paths = [path.absolute() for path in paths]
        # Where `mkdocs build` would be run, since other plugins look from there.
        self._folder = Path.cwd() if config_file else configuration.parent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._gate.close()

    def check(self) -> Report:
        """Of the files as they now stand. What a plugin prints cannot spoil the report."""
        with chdir(self._folder), redirect_stdout(sys.stderr):
            return self._gate.check_paths(self._paths)

    @property
    def settings(self) -> Settings:
        """Of the last check."""
        return self._gate.publication.builds[0].settings

    def selection(self) -> Selection:
        return self._gate.selection()
