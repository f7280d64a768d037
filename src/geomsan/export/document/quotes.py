"""A typewriter's quotation marks as a printer's."""

import re

_CURLED = {'"': "“”", "'": "‘’"}


class Quotes:
    """Of one paragraph, whose text comes in pieces."""

    def __init__(self) -> None:
        self.last = " "
        self._open: set[str] = set()

    def curled(self, text: str) -> str:
        def one(found: re.Match[str]) -> str:
            mark, at = found[0], found.start()
            before, after = text[at - 1] if at else self.last, text[at + 1 : at + 2]
            if mark == "'" and before.isalpha() and re.match("[A-Za-z]", after):
                return "’"
            if mark in self._open:
                self._open.remove(mark)
                return _CURLED[mark][1]
            if (before.isspace() or before in "([{“‘\"'—–/·") and not after.isspace():
                self._open.add(mark)
                return _CURLED[mark][0]
            return "’" if mark == "'" and before.isalpha() else mark  # Else feet, or inches.

        result = re.sub("[\"']", one, text)
        self.last = text[-1:] or self.last
        return result
