"""Notes which of the page's `::: name` lines mkdocstrings is rendering."""

from collections import Counter
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor

from geomsan.render.context import Conversion


class Directives(BlockProcessor):
    """Stands just before mkdocstrings' own processor, and hands each block on to it."""

    def __init__(self, md: Markdown, conversion: Conversion) -> None:
        super().__init__(md.parser)
        self.theirs: Any = md.parser.blockprocessors["mkdocstrings"]
        self.conversion, self.met = conversion, Counter[str]()

    def test(self, parent: Element, block: str) -> bool:
        return bool(self.theirs.test(parent, block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        name = self.theirs.regex.search(blocks[0])["name"].strip()
        constructs = self.conversion.checked.page.constructs
        spans = [each.span for each in constructs if (each.kind, each.name) == ("directive", name)]
        self.conversion.directive = spans[self.met[name] % len(spans)] if spans else None
        self.met[name] += 1
        self.theirs.run(parent, blocks)
        self.conversion.directive = None  # After an exception, it is where the fault is.
