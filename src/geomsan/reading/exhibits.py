"""What a page shows besides its words. Only an export and a diff ask, so no `Page` holds it."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from geomsan.model.page import Page, Span, blanked, spliced
from geomsan.reading.constructs import LINK, link_of
from geomsan.reading.prose import stretches

_TAG = re.compile(r"""<[a-zA-Z][\w-]*+(?:\s(?:[^<>"']|"[^"]*+"|'[^']*+')*+|/)?>""")
_IMAGE = re.compile(r"(?<!\\)!\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\](?:\s?\[([^\[\]]*+)\])?")
_EMOJI = re.compile(r":[\w+-]++:")
_TABLE = re.compile(
    r"^[ \t>]*+((?=.*\|).++)\n[ \t>]*+(?=.*\|)(?=.*-)[-:| ]++$(?:\n[ \t>]*+\S.*+)*+", re.MULTILINE
)
_DIAGRAM = re.compile(r"[`~]++[ {.]*+mermaid\b")
_FOOTNOTE = re.compile(r"^ {0,3}\[\^[^\]]*+\]:.*+(?:\n.++|\n++(?: {4}|\t).*+)*+", re.MULTILINE)
_CHARACTER = re.compile(r"&#?\w++;|[^\0-\x7f]")


class Exhibit(NamedTuple):
    kind: str  # formula, directive, tag, img, emoji, table, mermaid or character.
    text: str  # Its TeX, tag, address, name, heading row or character.
    span: Span
    start: int  # Where it is shown: an image's address may be defined elsewhere.


class Exhibits:
    def __init__(self, page: Page) -> None:
        self._page, text = page, page.source.text
        self._apart = [s for s in stretches(blanked(text, page.fences)) if not s.is_maths]
        self._markup = [span for tie in page.ties for span in tie.markup]
        self._markup += [tied.opener for tied in page.tied]
        self._markup += [each.span for each in page.constructs if each.kind == "formula"]
        code = [(each.start, each.end) for each in self._apart]
        self._prose = blanked(text, [*page.fences, *code, *self._markup])
        self._notes = [note.span() for note in _FOOTNOTE.finditer(self._prose)]

    def elements(self) -> list[Exhibit]:
        """In the order of the HTML. Some may be in indented code, which only Markdown can tell."""
        return sorted(self._elements(), key=self._order)

    def characters(self) -> list[Exhibit]:
        """Those beyond ASCII that the page's own words and listings show, likewise in order."""
        page, text = self._page, self._page.source.text
        unseen = [(each.start, each.end) for each in self._apart if text[each.start] == "<"]
        unseen += [each.span for each in page.blocks]
        unseen += [each.span for each in page.constructs if each.kind in ("link", "directive")]
        unseen += [m.span() for each in (_TAG, _IMAGE) for m in each.finditer(self._prose)]
        found = (
            Exhibit("character", html.unescape(each[0]), each.span(), each.start())
            for each in _CHARACTER.finditer(blanked(text, [*unseen, *self._markup]))
            if each[0][0] != "&" or self._prose[each.start()] == "&"  # Code shows it as written.
        )
        return sorted(found, key=self._order)

    def _order(self, exhibit: Exhibit) -> tuple[bool, int]:
        return any(start <= exhibit.start < end for start, end in self._notes), exhibit.start

    def _elements(self) -> Iterator[Exhibit]:
        page, text, prose = self._page, self._page.source.text, self._prose
        for each in page.constructs:
            if each.kind in ("formula", "directive"):
                yield Exhibit(each.kind, _untied(page, each.name_span), each.span, each.span[0])
        for fence in page.fences:
            if header := _DIAGRAM.match(text, fence[0]):
                yield Exhibit("mermaid", "", header.span(), fence[0])
        for kind, pattern in ("tag", _TAG), ("emoji", _EMOJI):
            for found in pattern.finditer(prose):
                yield Exhibit(kind, text[slice(*found.span())], found.span(), found.start())
        for table in _TABLE.finditer(prose):
            start = table.start(1)
            yield Exhibit("table", _untied(page, table.span(1)), (start, table.end()), start)
        yield from self._images()

    def _images(self) -> Iterator[Exhibit]:
        links = {link.start(): link for link in LINK.finditer(self._prose)}
        defined = {_label(link[0].partition("]")[0]): link for link in links.values()}
        for image in _IMAGE.finditer(self._prose):
            if link := links.get(image.end() - 1) or defined.get(_label(image[2] or image[1])):
                address = link_of(link)
                yield Exhibit("img", address.name, address.span, image.start())


def _label(written: str) -> str:
    return " ".join(written.lstrip(" >[").lower().split())


def _untied(page: Page, span: Span) -> str:
    start, end = span
    ties = (tie for tie in page.ties if start <= tie.start < end and tie.markup)
    edits = (edit for tie in ties for edit in tie.between("", "", page.source.text))
    return spliced(page.source.text[start:end], [(a - start, b - start, s) for a, b, s in edits])
