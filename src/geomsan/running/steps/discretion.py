"""What a traceback, a warning or a log record may say about files, since it can be published."""

import linecache
import os
import re
import sys

from geomsan.analysis.hiding import hidden_lines
from geomsan.model.languages import HIDE


class Discretion:
    def __init__(self, root: str, sources: dict[str, tuple[str, str]]) -> None:
        self._root = root
        self._sources = sources  # Each block's code and language, by traceback file name.

    def without_paths(self, text: str) -> str:
        """Files are named from the project's folder, or from the one that holds their package."""
        folders = {self._root}
        for folder in filter(os.path.isabs, map(str, sys.path)):
            if not folder.startswith(self._root + os.sep) or folder.endswith("-packages"):
                folders.add(folder)
        choices = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
        pattern = rf"(?<![\w.-])(?:{choices})(?:([/\\])|(?![\w.-]))"
        return re.sub(pattern, lambda found: "" if found[1] else ".", text)

    def is_hidden(self, filename: str, first: int, last: int) -> bool:
        unknown = "".join(linecache.getlines(filename)), "python"
        code, language = self._sources.get(filename, unknown)
        if HIDE not in code:
            return False
        return not hidden_lines(code, language).isdisjoint(range(first, last + 1))
