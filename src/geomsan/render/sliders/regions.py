"""`/// explore` as a block of pymdownx.blocks."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from pymdownx.blocks import BlocksExtension
from pymdownx.blocks.block import Block


class _Explore(Block):  # type: ignore[misc]
    NAME = "explore"
    ARGUMENT = True

    def on_create(self, parent: Element) -> Element:
        return SubElement(parent, "div", {"class": "gs-explore", "data-gs-region": self.argument})


class ExploreExtension(BlocksExtension):  # type: ignore[misc]
    def extendMarkdownBlocks(self, md: Markdown, blocks: Any) -> None:
        blocks.register(_Explore, {})
