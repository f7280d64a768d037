"""Comments that say where each executed block begins and ends. They change no layout."""

import re

from markdown import Markdown
from markdown.postprocessors import Postprocessor
from markdown.util import HTML_PLACEHOLDER

from geomsan.model.patterns import deferred

BOUNDED = deferred(r"<!--gs-block (\d+)-->(.*?)<!--/gs-block-->", re.DOTALL)
_STASHED = deferred(f"(<p>)?{HTML_PLACEHOLDER % '([0-9]+)'}(?(1)</p>)")
_NAME = "geomsan_bounds"


class _Bounds(Postprocessor):
    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.blocks: dict[int, int] = {}  # Each block's index, by its place in the stash.

    def run(self, text: str) -> str:
        def bounded(stashed: re.Match[str]) -> str:
            index = self.blocks.get(int(stashed[2]))
            return (
                stashed[0]
                if index is None
                else f"<!--gs-block {index}-->{stashed[0]}<!--/gs-block-->"
            )

        return _STASHED.sub(bounded, text)


def note_block(md: Markdown, index: int) -> None:
    """The HTML that is stashed next is that of the page's block with this index."""
    if _NAME not in md.postprocessors:
        md.postprocessors.register(_Bounds(md), _NAME, 31)  # Just before raw HTML is put back.
    bounds = md.postprocessors[_NAME]
    assert isinstance(bounds, _Bounds)
    bounds.blocks[md.htmlStash.html_counter] = index


def without_bounds(html: str) -> str:
    first, *blocks = html.split("<!--gs-block ")  # A pattern would stop at every tag.
    inside = (block.partition("-->")[2].replace("<!--/gs-block-->", "") for block in blocks)
    return "".join([first, *inside])
