"""Inline markup that points elsewhere in the book: `[@label]` and `[[term]]`."""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor
from markdown.postprocessors import Postprocessor
from markdown.util import ETX, STX, AtomicString

from geomsan.model.patterns import deferred
from geomsan.reading.constructs import OWN_LABELS, TERM_NAME

_BAR = f"{STX}gsbar{ETX}"
_REFERENCE = rf"\[@(\w[^\[\]{STX}]*+)\]"
_TERM = rf"\[\[({TERM_NAME})(?:(\||\\?{_BAR})([^\[\]]++))?\]\]"
_TERM_TO_BAR = deferred(rf"(\[\[{TERM_NAME}\\?)\|(?=[^\[\]|\n]++\]\])")

_Found = tuple[Element, int, int] | tuple[None, None, None]


def register(md: Markdown, *, terms: bool) -> None:
    # Between backslash escapes (180) and reference links (170).
    md.inlinePatterns.register(_Reference(_REFERENCE, md), "gs-reference", 172)
    if terms:
        md.inlinePatterns.register(_Term(_TERM, md), "gs-term", 173)
        md.parser.blockprocessors.register(_HideBars(md.parser), "gs-term-bars", 76)
        md.postprocessors.register(_ShowBars(md), "gs-term-bars", 28)


class _Reference(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> _Found:  # type: ignore[override]
        is_link = data.startswith("(", m.end()) or f"@{m[1]}".lower() in self.md.references
        if is_link and not m[1].startswith(OWN_LABELS):
            return None, None, None  # [@someone](url)
        slot = Element("span", {"data-gs-ref": m[1]})
        slot.text = AtomicString(m[0])
        return slot, m.start(), m.end()


class _Term(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> _Found:  # type: ignore[override]
        # MkDocs expects an address on every link.
        slot = Element("a", {"data-gs-term": m[1], "href": ""})
        slot.text = m[3] or m[1]
        return slot, m.start(), m.end()


class _HideBars(BlockProcessor):
    """Keep the bar of `[[term|words]]` from splitting a table's cell."""

    def test(self, parent: Element, block: str) -> bool:
        others = self.parser.blockprocessors
        return "[[" in block and "table" in others and others["table"].test(parent, block)

    def run(self, parent: Element, blocks: list[str]) -> bool:
        blocks[0] = _TERM_TO_BAR.sub(rf"\1{_BAR}", blocks[0])
        return False  # The table processor comes next.


class _ShowBars(Postprocessor):
    def run(self, text: str) -> str:
        return text.replace(_BAR, "|")
