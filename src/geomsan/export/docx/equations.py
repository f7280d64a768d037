"""MathML as Word's own equations.

Pandoc's way there is through TeX. It loses boxes, strikes and colours without a word, and
LibreOffice drops parts of what it writes. LibreOffice parses an equation as an expression, so
here brackets are paired, a script goes on the whole pair, and each operator has two sides.
"""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from itertools import cycle, islice, takewhile
from xml.etree.ElementTree import Element

from geomsan.export.document.formulas import (
    ACCENTS,
    APPLIED,
    BARS,
    TOKENS,
    Formula,
    Unconvertible,
    ems,
    is_aligned,
    rgb,
)

_CLOSING = {")": "(", "]": "[", "}": "{", "⟩": "⟨", "⌋": "⌊", "⌉": "⌈"}
_BRACKETS = {*_CLOSING, *_CLOSING.values()}
_BESIDE = {"msub": ("sub",), "msup": ("sup",), "msubsup": ("sub", "sup")}
_LIMITS = {"munder": ("sub",), "mover": ("sup",), "munderover": ("sub", "sup")}
_LARGE = set("∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂⨀⨄⨆")
_OPERANDS = {*_BRACKETS, *"′!.…⋯⋮⋱%∞∂∇"}  # Marks that KaTeX calls operators.
_LITERAL = {*_BRACKETS, *"|‖#&%^_~`\\"}  # They mean something else to one of the two programs.
_ALPHABETS = {"double-struck", "script", "fraktur", "sans-serif", "monospace"}
_STYLES = {"normal": "p", "bold": "b", "bold-italic": "bi", "italic": "i"}
_STRIKES = {
    "horizontalstrike": "strikeH",
    "updiagonalstrike": "strikeBLTR",
    "downdiagonalstrike": "strikeTLBR",
}


def equation(formula: Formula) -> str:
    """Raises `Unconvertible`."""
    math = _tag("oMath", _Equation().row(list(formula.standard())))
    return _tag("oMathPara", math) if formula.is_display else math


def _tag(name: str, *content: str) -> str:
    return f"<m:{name}>{''.join(content)}</m:{name}>"


def _options(**values: object) -> str:
    return "".join(f'<m:{name} m:val="{escape(str(value))}"/>' for name, value in values.items())


def _built(name: str, *parts: str, **values: object) -> str:
    return _tag(name, _tag(f"{name}Pr", _options(**values)), *parts)


class _Equation:
    def __init__(self, colour: str = "") -> None:
        self.colour = colour

    def row(self, children: Sequence[Element]) -> str:
        items = _paired(_flat(children))
        if len(items) == 1 and _is_operator(items[0]) and "mathcolor" not in items[0].attrib:
            return self._text(items[0].text or "")
        pieces = [self._blank()] if not items or _is_operator(items[0], "−+±") else []
        index = 0
        while index < len(items):
            item, index = items[index], index + 1
            if _large(item):
                term = list(takewhile(lambda each: not _is_operator(each, "⋅×"), items[index:]))
                pieces.append(self._sum(item, term))
                index += len(term)
            elif _is_function(item):
                before = index > 1 and not _is_operator(items[index - 2])
                after = index < len(items) and items[index].tag != "pair"
                pieces += [
                    self._text("\u2009") * before,
                    self.one(item),
                    self._text("\u2009") * after,
                ]
            else:
                is_doubled = (
                    index > 1 and _is_operator(items[index - 2]) and _is_operator(item, "−+±")
                )
                pieces += [self._blank() * is_doubled, self.one(item)]
        return "".join(pieces) + self._blank() * bool(items and _is_operator(items[-1]))

    def one(self, element: Element) -> str:
        if colour := element.attrib.pop("mathcolor", ""):
            return _Equation("".join(f"{part:02X}" for part in rgb(colour))).one(element)
        tag = element.tag
        if tag in TOKENS:
            return self._token(element)
        if tag in _BESIDE:
            places = zip(("e", *_BESIDE[tag]), element, strict=True)
            name = "s" + "".join(place.title() for place in _BESIDE[tag])
            return _tag(name, *(self._part(place, child) for place, child in places))
        if tag in _LIMITS:
            return self._stacked(element)
        match tag:
            case "mrow" | "mstyle" | "mpadded":
                return self.row(list(element))
            case "pair":
                return self._pair(element)
            case "mfrac":
                has_bar = not re.fullmatch("0[a-z]*", element.get("linethickness", ""))
                parts = self._part("num", element[0]), self._part("den", element[1])
                return _built("f", *parts, type="bar" if has_bar else "noBar")
            case "msqrt":
                return _built("rad", _tag("deg"), self._part("e", *element), degHide=1)
            case "mroot":
                return _tag("rad", self._part("deg", element[1]), self._part("e", element[0]))
            case "mphantom":
                return _built("phant", self._part("e", *element), show=0)
            case "mspace":
                width = ems(element.get("width")) or ("linebreak" in element.attrib) * 2
                whole, rest = divmod(min(max(width, 0), 40), 1)
                return self._text("\u2003" * int(whole) + "\u2009" * round(rest * 5))
            case "mtable":
                return self._table(element)
            case "menclose":
                return self._enclosed(element)
        raise Unconvertible(f"Word has nothing for `<{tag}>`")

    def _part(self, name: str, *children: Element) -> str:
        return _tag(name, self.row(children))

    def _run(self, words: str, options: str, look: str = "") -> str:
        font = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>'
        colour = self.colour and f'<w:color w:val="{self.colour}"/>'
        text = f'<m:t xml:space="preserve">{escape(words, quote=False)}</m:t>'
        return _tag(
            "r", options and _tag("rPr", options), f"<w:rPr>{font}{look}{colour}</w:rPr>", text
        )

    def _text(self, words: str, look: str = "") -> str:
        return words and self._run(words, "<m:nor/>", look)

    def _blank(self) -> str:
        return self._text("\u200b")

    def _token(self, element: Element) -> str:
        words, variant = element.text or "", element.get("mathvariant", "")
        if element.tag == "mi" or element.attrib:
            words = BARS.get(words, words)
        is_word = element.tag != "mn" and len(words) > 1 and variant not in _ALPHABETS
        is_wide = any(unicodedata.east_asian_width(each) == "W" for each in words)
        if element.tag == "mtext" or is_word or is_wide or words in _LITERAL or "," in words[1:]:
            return self._text(
                words, "<w:b/>" * ("bold" in variant) + "<w:i/>" * ("italic" in variant)
            )
        if variant in _ALPHABETS:
            letters = "".join(_lettered(each, variant) for each in words)
            return self._run(letters, _options(sty="p"))
        return words and self._run(
            words, _options(sty=_STYLES[variant]) if variant in _STYLES else ""
        )

    def _pair(self, pair: Element) -> str:
        parts: list[list[Element]] = [[]]
        middle = "|"
        for child in pair:
            if child.get("fence") == "true" and child.get("lspace"):  # From \middle.
                parts.append([])
                middle = BARS.get(child.text or "", child.text or "")
            else:
                parts[-1].append(child)
        marks = {"begChr": pair.get("open"), "sepChr": middle, "endChr": pair.get("close")}
        return _built("d", *(self._part("e", *part) for part in parts), **marks)

    def _sum(self, element: Element, term: list[Element]) -> str:
        limits = dict(zip({**_BESIDE, **_LIMITS}.get(element.tag, ()), element[1:], strict=True))
        parts = (self._part(at, limits[at]) if at in limits else _tag(at) for at in ("sub", "sup"))
        return _built(
            "nary",
            *parts,
            self._part("e", *term),
            chr=_large(element),
            limLoc="undOvr" if element.tag in _LIMITS else "subSup",
            subHide=int("sub" not in limits),
            supHide=int("sup" not in limits),
        )

    def _stacked(self, element: Element) -> str:
        base, mark = self._part("e", element[0]), element[1].text or ""
        side = "top" if element.tag == "mover" else "bot"
        if len(element) == 2 and mark == "‾":
            return _built("bar", base, pos=side)
        if element.get("accent") == "true" and len(mark) == 1 and mark not in "⏞⏠⎴":
            return _built("acc", base, chr=ACCENTS.get(mark, mark))
        if len(element) == 2 and element[1].get("stretchy") == "true":
            return _built(
                "groupChr", base, chr=mark, pos=side, vertJc="bot" if side == "top" else "top"
            )
        for place, limit in zip(_LIMITS[element.tag], element[1:], strict=True):
            whole = _tag("limLow" if place == "sub" else "limUpp", base, self._part("lim", limit))
            base = _tag("e", whole)
        return whole

    def _table(self, table: Element) -> str:
        if not (width := max(map(len, table), default=0)):
            return ""
        sides = islice(cycle(table.get("columnalign", "").split() or ["center"]), width)
        columns = (_built("mc", count=1, mcJc=side) for side in sides)
        gap = _options(cGpRule=3, cGp=0) * is_aligned(table)
        empty = _tag("e", self._blank())
        rows = (
            _tag("mr", *(self._part("e", *cell) for cell in row), empty * (width - len(row)))
            for row in table
        )
        return _tag("m", _tag("mPr", _options(plcHide=1), gap, _tag("mcs", *columns)), *rows)

    def _enclosed(self, element: Element) -> str:
        notations = element.get("notation", "").split()
        for unknown in set(notations) - {"box", "top", "bottom", "left", "right", *_STRIKES}:
            raise Unconvertible(f"Word has no enclosure `{unknown}`")
        sides = {"top": "hideTop", "bottom": "hideBot", "left": "hideLeft", "right": "hideRight"}
        hidden = [name for side, name in sides.items() if not {side, "box"} & set(notations)]
        strikes = [name for notation, name in _STRIKES.items() if notation in notations]
        return _built("borderBox", self._part("e", *element), **dict.fromkeys(hidden + strikes, 1))


def _lettered(letter: str, alphabet: str) -> str:
    """Unicode's own 𝔼, which LibreOffice shows too."""
    name = re.sub("^LATIN | LETTER", "", unicodedata.name(letter, ""))
    for family in (f"mathematical {alphabet}", alphabet.replace("fraktur", "black-letter")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{family} {name}")
    return letter


def _flat(children: Sequence[Element]) -> list[Element]:
    """Without the groups that only TeX needs, and with upright letters joined into words."""
    items: list[Element] = []
    for child in children:
        is_group = child.tag in ("mrow", "mstyle") and "mathcolor" not in child.attrib
        if is_group and (pair := _fenced(child)) is not None:
            items.append(pair)
        elif is_group:
            items += _flat(list(child))
        elif child.text == APPLIED and items:
            items[-1].set("function", "")
        elif items and _is_upright(items[-1]) and _is_upright(child):
            items[-1] = _joined(items[-1], child)
        else:
            items.append(child)
    return items


def _is_upright(element: Element) -> bool:
    is_word = element.tag == "mi" and (element.text or "").isalpha()
    return is_word and element.attrib == {"mathvariant": "normal"}


def _joined(first: Element, second: Element) -> Element:
    word = Element("mi", first.attrib)
    word.text = f"{first.text}{second.text}"
    return word


def _fenced(row: Element) -> Element | None:
    """From \\left and \\right."""
    inner, marks = list(row), {}
    for end, name in ((0, "open"), (-1, "close")):
        if inner and inner[end].get("fence") == "true" and len(inner[end].attrib) == 1:
            mark = inner.pop(end).text or ""
            marks[name] = BARS.get(mark, mark)
    if not marks:
        return None
    pair = Element("pair", {"open": "", "close": "", **marks})
    pair.extend(inner)
    return pair


def _paired(children: list[Element]) -> list[Element]:
    done: list[Element] = []
    opened: list[int] = []
    for child in children:
        mark = child[0] if child.tag in _BESIDE else child
        if child.tag == "mo" and child.text in _CLOSING.values():
            opened.append(len(done))
        elif opened and mark.tag == "mo" and _CLOSING.get(mark.text or "") == done[opened[-1]].text:
            start = opened.pop()
            pair = Element("pair", open=done[start].text or "", close=mark.text or "")
            pair.extend(done[start + 1 :])
            del done[start:]
            if mark is not child:
                child[0] = pair
            done.append(pair if mark is child else child)
            continue
        done.append(child)
    return done


def _large(element: Element) -> str:
    base = element[0] if element.tag in _BESIDE or element.tag in _LIMITS else element
    return base.text or "" if base.tag == "mo" and base.text in _LARGE else ""


def _is_function(element: Element) -> bool:
    base = element[0] if element.tag in _BESIDE or element.tag in _LIMITS else element
    return "function" in element.attrib or (len(base) > 0 and base[-1].text == APPLIED)


def _is_operator(element: Element, unless: str = "") -> bool:
    words = element.text or ""
    is_bar = words in BARS and bool(element.attrib)
    return element.tag == "mo" and not is_bar and words not in {*_OPERANDS, *_LARGE, *unless, ""}
