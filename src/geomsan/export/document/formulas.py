"""A formula as KaTeX's MathML, so that every format takes the TeX that the site takes."""

import re
import unicodedata
from copy import deepcopy
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from selectolax.lexbor import LexborNode
lazy from PIL import ImageColor

TOKENS = ("mi", "mo", "mn", "mtext", "ms")
APPLIED = "\u2061"  # It follows the name of a function.
BARS = {"∣": "|", "∥": "‖"}  # KaTeX writes the relations for these too.
ACCENTS = dict(
    zip(
        "^~ˉ˙¨ˊˋ˘ˇ˚→←↔⇀↼",
        "\u0302\u0303\u0304\u0307\u0308\u0301\u0300\u0306\u030c\u030a\u20d7\u20d6\u20e1\u20d1\u20d0",
        strict=True,
    )
)
# KaTeX writes TeX's small spaces as these characters. In ems.
_SPACES = {"\u200a": 0.056, "\u2009": 0.167, "\u2005": 0.222, "\u205f": 0.222, "\xa0": 0.33}
_NEGATIVE = "\u2063"


class Unconvertible(Exception):
    """Says what a format has no form for."""


class Formula(NamedTuple):
    tex: str
    mathml: Element  # An mrow.
    is_display: bool
    number: str  # "(1.4)", or "" if it has none or its rows have their own.

    def standard(self) -> Element:
        """Valid MathML, in which a numbered row ends in a cell with its number."""
        root = Element("math", xmlns="http://www.w3.org/1998/Math/MathML")
        root.set("display", "block" if self.is_display else "inline")
        root.set("alttext", " ".join(self.tex.split()))
        root.append(deepcopy(self.mathml))
        for element in list(root.iter()):
            if element.tag in TOKENS and len(element):  # As from \mathop and \overset.
                element.tag, element.attrib = "mrow", {}
            if number := element.attrib.pop("number", ""):
                SubElement(cell := SubElement(element, "mtd"), "mspace", width="2em")
                SubElement(cell, "mtext").text = number
        return root


def read_formula(element: LexborNode, number: str = "") -> Formula:
    """From a `data.gs-math`, or a page's own `math`."""
    math = element.css_first("math")
    assert math
    annotation = math.css_first("annotation")
    row = Element("mrow")
    row.extend(_converted(child) for child in math.iter())
    row = _unwrapped(row)
    if row.tag == "mtable" and row.get("width") == "100%" and len(row[0]) == 4:  # From \tag.
        _, row, _, tag = row[0]
        row.tag, number = "mrow", " ".join(filter(None, ["".join(tag.itertext()), number]))
    # The rows' numbers are only in KaTeX's HTML.
    column = element.css_first(".katex-tag .vlist")
    shown = (child.text().strip("\u200b ") for child in (column.iter() if column else ()))
    numbers = filter(None, shown)
    for table in row.iter("mtable"):
        for line in table:
            if len(line) and line[0].get("class") == "mtr-glue":
                line[:] = line[1:-2]
                line.set("number", next(numbers, ""))
        if len(table) == 1 and not number:
            number = table[0].attrib.pop("number", "")
    whole = Element("mrow")
    whole.append(_unwrapped(row))
    is_display = math.attributes.get("display") == "block"
    return Formula(
        annotation.text().strip() if annotation else math.text(), whole, is_display, number
    )


def ems(length: str | None) -> float:
    found = re.fullmatch(r"([-+]?\d*\.?\d+)em", length or "")
    return float(found[1]) if found else 0


def rgb(colour: str) -> tuple[int, ...]:
    try:
        return ImageColor.getrgb(colour)[:3]
    except ValueError:
        raise Unconvertible(f"`{colour}` is not a colour") from None


def is_aligned(table: Element) -> bool:
    """Whether its columns are the two sides of equations."""
    spacing = table.get("columnspacing", "").partition(" ")[0]
    return table.get("columnalign", "").startswith("right left") and not ems(spacing)


def _converted(source: LexborNode) -> Element:
    tag = "mrow" if source.tag == "semantics" else str(source.tag)
    element = Element(tag, {name: value or "" for name, value in source.attributes.items()})
    element.extend(
        _converted(child) for child in source.iter() if not re.match("annot|-", str(child.tag))
    )
    if tag in TOKENS and not len(element):
        element.text = words = unicodedata.normalize("NFC", source.text())  # As from \not.
        if tag == "mtext" and words and set(words) <= {*_SPACES, _NEGATIVE}:
            width = sum(_SPACES.get(each, 0) for each in words) * (-1 if _NEGATIVE in words else 1)
            return Element("mspace", width=f"{width:.3f}em")
    return element


def _unwrapped(element: Element) -> Element:
    while element.tag == "mrow" and len(element) == 1:
        element = element[0]
    return element
