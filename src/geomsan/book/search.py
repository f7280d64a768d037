"""The search index: each page as plain text, cut into passages. search.js does the searching."""

import re
import unicodedata
from html import escape

lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

from geomsan.model import marks

# arrival.js reads the published page by the same rules.
_NOT_TEXT = (
    "script, style, svg, template, button, [hidden], [popover], [data-search-exclude],"
    " .headerlink, .footnote-ref, .footnote-backref, .linenos"
)
_BLOCKS = "p, div, li, dt, dd, td, th, pre, br, summary, figcaption, label, .gs-display"
_HEADINGS = ":is(h1, h2, h3, h4, h5, h6)[id]"
# What is a passage of its own within a section, and where its title is.
_INSETS = {
    ".gs-equation[id]": ".gs-number",
    ".gs-captioned[id]": "figcaption .gs-number",
    ".gs-glossary > div[id]": "dt",
    ".gs-bibliography > li[id]": ".gs-authors",
}
# The first row of a labelled formula is that formula's title.
_ROWS = ".gs-row-number:not(.gs-equation .gs-row-number:first-child)"
# Noncharacters, which no finished page holds. Each but the last is followed by a passage's number.
_SWITCH, _ENTER, _LEAVE = "\ufdd0", "\ufdd1", "\ufdd2"
_TURN = re.compile(f"([{_SWITCH}{_ENTER}{_LEAVE}])(\\d*);")


def passages(html: str) -> list[list[str]]:
    """Anchor, title and text of each part of a page. The first part is the page's own.

    A glossary entry with other spellings has them in a fourth field.
    """
    page = _readable(html)
    found = _cut(page)
    text = page.body.text() if page.body else ""
    lead, *rest = _TURN.split(text)
    found[0][2] = lead
    within = [0]
    for turn, number, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if turn != _ENTER:
            within.pop()
        if turn != _LEAVE:
            within.append(int(number))
        found[within[-1]][2] += f" {words}"
    return [[anchor, *map(_tidy, fields)] for anchor, *fields in found]


def _readable(html: str) -> LexborHTMLParser:
    page = LexborHTMLParser(marks.strip(html))
    for formula in page.css("data.gs-math"):
        # The formula as plain text, and the numbers of its rows.
        rows = "".join(row.html or "" for row in formula.css(".gs-row-number:has(.gs-number)"))
        formula.inner_html = escape(formula.attributes["value"] or "") + rows
    # Backwards, so that an element is changed only after those inside it.
    for node in reversed(page.css(_NOT_TEXT)):
        node.decompose()
    for node in page.css(_BLOCKS):
        node.insert_before(" ")
        node.insert_after(" ")
    return page


def _cut(page: LexborHTMLParser) -> list[list[str]]:
    """Mark where each passage starts and ends, and give the passages, still without text."""
    found = [["", "", ""]]
    titles = []

    def add(node: LexborNode, title: LexborNode | None) -> int:
        also = node.attributes.get("data-gs-also")
        found.append([node.id or "", title.text() if title else "", "", *([also] if also else [])])
        if title:
            titles.append(title)
        return len(found) - 1

    def enclose(node: LexborNode, number: int) -> None:
        node.insert_before(f"{_ENTER}{number};")
        node.insert_after(f"{_LEAVE};")

    problem = 0  # The one that a solution answers.
    latest = None  # What a row of a formula is reached by, since it has no anchor.
    for node in page.css(f"{_HEADINGS}, .gs-problem[id], .gs-solution, {_ROWS}"):
        classes = (node.attributes.get("class") or "").split()
        if "gs-row-number" in classes:
            add(latest or node, node)
            continue
        if "gs-solution" in classes:
            if problem:
                enclose(node, problem)
            continue
        latest = node
        if "gs-problem" in classes:
            problem = add(node, node.css_first(".gs-problem-title"))
            enclose(node, problem)
        elif node.tag == "h1" and len(found) == 1 and not found[0][1]:
            found[0][1] = node.text()
            titles.append(node)
        else:
            problem = 0
            node.insert_before(f"{_SWITCH}{add(node, node)};")
    for inset, title in _INSETS.items():
        for node in page.css(inset):
            enclose(node, add(node, node.css_first(title)))
    for node in reversed(titles):
        node.decompose()
    return found


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
