"""An export's findings, each where the author wrote what is at fault."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from geomsan.book.places import Locator
from geomsan.model.codes import Code
from geomsan.model.findings import Finding, Place, Range


class Spot(NamedTuple):
    """An element of a page, an executed block, an entry of another file, or a page's own words."""

    whole: Locator
    of_character: Callable[[str], list[Range]] | None = None  # Only a page's own words tell.

    @classmethod
    def at(cls, start: Place, end: Place | None = None) -> Spot:
        return cls(lambda: [(start, end or start)])

    def findings(self, code: Code, message: str) -> list[Finding]:
        return [Finding(*each, code, message) for each in self.whole()]

    def glyph_findings(self, character: str) -> list[Finding]:
        name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
        message = f"no font has {character} ({name}); add one that does to `export.fonts.fallback`"
        ranges = self.of_character(character) if self.of_character else self.whole()
        return [Finding(*each, "missing-glyph", message) for each in ranges]

    def picture_findings(self, reason: str, address: str = "") -> list[Finding]:
        name = "" if address.startswith("data:") else address.rpartition("/")[2]
        message = f"the image {f'`{name}` ' * bool(name)}cannot be exported: {reason}"
        return self.findings("no-paper-form", message)

    def formula_findings(self, reason: str) -> list[Finding]:
        return self.findings("unconverted-formula", f"this formula does not convert: {reason}")
