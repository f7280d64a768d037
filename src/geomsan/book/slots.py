"""The slots that conversion leaves in a page's HTML, and the patterns that find them again.

Markdown's serialiser writes attributes in alphabetical order, and escapes `"` in their values.
"""

import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from geomsan.model.patterns import deferred


class _Slot:
    """A pattern stops at every tag, so it is only tried on a page that has its mark."""

    def __init__(self, mark: str, pattern: str) -> None:
        self._mark, self._pattern = mark, deferred(pattern, re.DOTALL)

    def findall(self, html: str) -> list[Any]:
        return self._pattern.findall(html) if self._mark in html else []

    def sub(self, fill: Callable[[re.Match[str]], str], html: str) -> str:
        return self._pattern.sub(fill, html) if self._mark in html else html


NUMBER = _Slot("gs-count", r'<span data-gs-count="(\w+)" data-gs-label="([^"]*)"></span>')
# With the tags that it ends, and the particle or bracket after them.
REFERENCE = _Slot(
    "gs-ref", r'<span data-gs-ref="([^"]*)">[^<]*</span>((?:</(?:strong|em)>)*)([가-힣]+|\)?)'
)
TERM = _Slot("gs-term", r'<a data-gs-term="([^"]*)"[^<>]*>')
UNNAMED = _Slot("gs-problem", r'<div class="gs-problem[ "](?![^<>]*? id=")[^<>]*>')
SECTION = _Slot("gs-section", r'<h([1-6]) [^<>]*?data-gs-section="([^"]*)"[^<>]*>(.*?)</h\1>')
LIST = _Slot("gs-list", r'<div [^<>]*?data-gs-list="(\w+)"[^<>]*></div>')


def number(kind: str, label: str) -> Element:
    """Where the number of a figure, table, equation, problem or statement goes."""
    return Element("span", {"data-gs-count": kind, "data-gs-label": label})
