"""Finds a tie that the reader took for code and Markdown did not."""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString

from geomsan.model import marks
from geomsan.model.page import Page, Span, spliced
from geomsan.reading import ties
from geomsan.reading.constructs import VERBATIM
from geomsan.reading.prose import closing_brace, spare
from geomsan.render import context

_LITERAL = re.compile(r"<(?:!--|(?:code|pre|script|style|textarea)\b)")
_NOT_SHOWN = re.compile(f"{VERBATIM.pattern}|<!--.*?-->", VERBATIM.flags)


class RawTies(Treeprocessor):
    def run(self, root: Element) -> None:
        conversion = context.current()
        if not (conversion and conversion.site.settings.executes):
            return
        page = conversion.checked.page
        if conversion.printers or page.faults:
            return
        texts = [element.tail for element in root.iter()]
        texts += [element.text for element in root.iter() if element.tag != "code"]
        prose = [text for text in texts if text and not isinstance(text, AtomicString)]
        # In the author's raw HTML a backtick is only a character.
        for html in self.md.htmlStash.rawHtmlBlocks:
            if type(html) is str and "`" in html and "]{" in html:
                prose += [text for text in _shown_text(html) if text in page.source.text]
        if any(
            "\x0291\x03" not in text[: raw.start()].rpartition("[")[2]  # An escaped `\[`.
            for text in prose
            for raw in ties.RAW.finditer(text)
        ):
            message = "this tie would be published as raw text; is a ` or <!-- above unclosed?"
            spans = [] if conversion.directive else _published(page, self.md)
            for span in spans or [conversion.here]:
                conversion.findings.append(page.finding(span, "unpublished-tie", message))


def _shown_text(html: str) -> list[str]:
    """The runs of text between tags and marks, unless the HTML is or holds code."""
    return [] if _LITERAL.search(html) else re.split("<[^<>]*+>|[\ufdd0-\ufdef]", html)


def _published(page: Page, md: Markdown) -> list[Span]:
    """Numbers each tie that the reader passed over, and sees which come out as prose."""
    text = page.source.text
    read = {tie.text_end for tie in page.ties}
    edges = [0, *(edge for fence in page.fences for edge in fence), len(text)]
    spans: list[Span] = []
    probes = [(*fence, "fence") for fence in page.fences]
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        for raw in ties.RAW.finditer(text, first, last):
            start = text.rfind("[", first, raw.start())
            if raw.start() not in read and text[start - 1 : start] != "\\":
                probes.append(
                    (raw.start(), raw.start(), marks.opening(len(spans)) + marks.closing())
                )
                brace = closing_brace(text, raw.end())
                spans.append(
                    (raw.start() if start < 0 else start, brace + 1 if brace else raw.end())
                )
    with context.converting(None):  # The parser's own `convert` would take this for an excerpt.
        html = Markdown.convert(spare(md), spliced(text, probes))
    return [spans[number] for number in marks.numbers(_NOT_SHOWN.sub("", html))]
