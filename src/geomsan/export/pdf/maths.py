"""MathML as Typst's mathematics.

Pandoc's way there is through TeX, and it knows fewer commands than KaTeX, loses colours, and puts
a space in 1{,}200. Symbols are written as escapes, so none is taken for syntax.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import cycle
from xml.etree.ElementTree import Element

from geomsan.export.document.formulas import (
    ACCENTS,
    APPLIED,
    BARS,
    TOKENS,
    Unconvertible,
    ems,
    is_aligned,
    rgb,
)
from geomsan.export.pdf.syntax import array, string

_VARIANTS = {
    "normal": "upright({})",
    "italic": "italic({})",
    "bold": "bold(upright({}))",
    "bold-italic": "bold({})",
    "double-struck": "bb({})",
    "script": "cal({})",
    "fraktur": "frak({})",
    "sans-serif": "sans(upright({}))",
    "sans-serif-italic": "sans({})",
    "bold-sans-serif": "bold(sans(upright({})))",
    "monospace": "mono({})",
}
_SPANNING = {
    ("mover", "‾"): "overline",
    ("munder", "‾"): "underline",
    ("mover", "⏞"): "overbrace",
    ("munder", "⏟"): "underbrace",
    ("mover", "⎴"): "overbracket",
    ("munder", "⎵"): "underbracket",
    ("mover", "⏠"): "overparen",
    ("munder", "⏡"): "underparen",
}
_SCRIPTS = {
    "msub": ("br",),
    "msup": ("tr",),
    "msubsup": ("br", "tr"),
    "munder": ("b",),
    "mover": ("t",),
    "munderover": ("b", "t"),
}
_ENCLOSURES = {
    "box": "boxed({})",
    "top": "overline({})",
    "bottom": "underline({})",
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel({},inverted:#true)",
    "horizontalstrike": "cancel({},angle:#90deg)",
}
_NOTHING = "blank()"


def typst_of(element: Element) -> str:
    tag = element.tag
    if tag in TOKENS and not len(element):
        written = _token(element)
    elif tag == "mo":  # From \mathop, \mathbin and their like.
        words = "".join(element.itertext())
        kind = (
            "binary" if ems(element.get("lspace")) else "large" if words.isalpha() else "relation"
        )
        written = f'class("{kind}",{_row(element)})'
        if kind == "binary" and len(words) > 1:  # Typst spaces no word as one, such as mod.
            written = f"gap(#0.22em){_row(element)}gap(#0.22em)"
    elif tag in _SCRIPTS:
        written = _scripted(element)
    else:
        written = _structure(element)
    if colour := element.get("mathcolor"):
        written = f"tinted(#rgb{rgb(colour)},{written})"
    if colour := element.get("mathbackground"):
        written = f"shaded(#rgb{rgb(colour)},{written})"
    return written


def terms_of(formula: Element) -> list[str]:
    """Its stretches between the outermost signs, before which a line may break."""
    while formula.tag in ("mrow", "mtd") and len(formula) == 1:
        formula = formula[0]
    is_broken = formula.find("mspace[@linebreak]") is not None
    if formula.tag not in ("mrow", "mtd") or is_broken or any(map(_stretches, formula)):
        return []
    terms = [Element("mrow")]
    for child in formula:
        follows_operand = len(terms[-1]) and not _is_sign(terms[-1][-1], "([{,")
        if _is_sign(child) and follows_operand:
            terms.append(Element("mrow"))
        terms[-1].append(child)
    # After nothing, a sign would lose its spaces.
    return [_NOTHING * bool(index) + _row(term) for index, term in enumerate(terms)]


def _is_sign(element: Element, others: str = "") -> bool:
    return element.tag == "mo" and element.text in {*"+−±×⋅=≈≠<>≤≥≡∝∼→⇒⟹⟺∪∩", *others}


def row_numbers(formula: Element) -> str:
    """A column as tall as the formula's table, row for row, that shows only their numbers."""
    for table in formula.iter("mtable"):
        if any(row.get("number") for row in table):
            rows = (
                f"unseen({_row(row)})numbered(#{string(row.get('number', ''))})" for row in table
            )
            return f"mat(delim:#none,align:#right,row-gap:#{_row_gap(table)}em,{';'.join(rows)})"
    return ""


def _structure(element: Element) -> str:
    match element.tag:
        case "mrow" | "mtd" | "mi" | "mn" | "mtext" | "mpadded":
            return _row(element)
        case "mstyle":
            return _styled(element)
        case "mfrac":
            above, below = map(typst_of, element)
            if re.fullmatch(r"0[a-z]*", element.get("linethickness", "")):
                return f"mat(delim:#none,{above};{below})"
            return f"frac({above},{below})"
        case "msqrt":
            return f"sqrt({_row(element)})"
        case "mroot":
            return f"root({typst_of(element[1])},{typst_of(element[0])})"
        case "mphantom":
            return f"phantom({_row(element)})"
        case "mspace" if element.get("linebreak") == "newline":
            return "\\ "
        case "mspace" if element.get("mathbackground"):
            return f"ruled(#{ems(element.get('width'))}em,#{ems(element.get('height'))}em)"
        case "mspace":
            return f"gap(#({ems(element.get('width'))}em))"
        case "mtable":
            return _table(element)
        case "menclose":
            written = _row(element)
            for notation in element.get("notation", "").split():
                if notation not in _ENCLOSURES:
                    raise Unconvertible(f"Typst has no enclosure `{notation}`")
                written = _ENCLOSURES[notation].format(written)
            return written
    raise Unconvertible(f"Typst has nothing for `<{element.tag}>`")


def _row(row: Element) -> str:
    children = list(row)
    pieces = []
    for child, following in zip(children, [*children[1:], None], strict=False):
        if following is not None and following.text == APPLIED:
            pieces.append(f"op({string(_name(child))})" if child.text else f"op({typst_of(child)})")
        elif child.text != APPLIED:
            pieces.append(_fence(child) if _stretches(child) else typst_of(child))
    if any(map(_stretches, children)):
        # With \left. or \right. there is no mark at that end.
        opening, closing = (_NOTHING * (not _stretches(children[end])) for end in (0, -1))
        inner = [
            f"mid({piece})" if _stretches(child) and child.get("lspace") else piece
            for child, piece in zip((c for c in children if c.text != APPLIED), pieces, strict=True)
        ]
        return f"lr({opening}{''.join(inner)}{closing})"
    return "".join(pieces) or _NOTHING


def _name(element: Element) -> str:
    return (element.text or "").replace("\u2009", "\u202f")


def _stretches(element: Element) -> bool:
    return element.get("fence") == "true" and not element.get("minsize")


def _fence(element: Element) -> str:
    return _symbols(BARS.get(element.text or "", element.text or ""))


def _token(element: Element) -> str:
    words, tag, variant = element.text or "", element.tag, element.get("mathvariant")
    if not words.strip(APPLIED):
        return _NOTHING if tag != "mo" else "gap(#0em)"
    if tag == "mo":
        written = _operator(element, words)
    elif tag == "mi" and len(words) == 1 and unicodedata.east_asian_width(words) != "W":
        written = _symbols(BARS.get(words, words))
        written = written if words.isalpha() else f'class("normal",{written})'
    else:
        written = string(words.replace("\xa0", " "))
    if variant and variant not in _VARIANTS:
        raise Unconvertible(f"Typst has no alphabet `{variant}`")
    is_plain = not variant or (variant == "normal" and not words.isalpha())
    return written if is_plain else _VARIANTS[str(variant)].format(written)


def _operator(element: Element, words: str) -> str:
    if len(words) > 1 and words.isalpha():
        return f"op({string(words)})"
    size = ems(element.get("minsize"))
    if size and element.get("maxsize"):  # From \big.
        return f'class("{_side(words)}",stretch({_fence(element)},size:#{size}em))'
    if element.get("stretchy") == "false" and words in BARS:
        return f'class("normal",{_fence(element)})'
    if element.get("stretchy") == "true":
        return f"stretch({_symbols(words)},size:#(100%+0.6em))"
    if space := element.get("lspace"):
        return f'class("{"binary" if ems(space) else "normal"}",{_symbols(words)})'
    return f'class("relation",{_symbols(words)})' if words.isalpha() else _symbols(words)


def _side(bracket: str) -> str:
    return {"Ps": "opening", "Pe": "closing"}.get(unicodedata.category(bracket[0]), "normal")


def _scripted(element: Element) -> str:
    base, *scripts = element
    written, mark = typst_of(base), scripts[0].text or ""
    if len(scripts) == 1 and (name := _SPANNING.get((element.tag, mark))):
        return f"{name}({written})"
    if element.get("accent") == "true" and len(mark) == 1:
        return f"accent({written},{_symbols(ACCENTS.get(mark, mark))})"
    if element.tag.startswith(("munder", "mover")):
        written = f"limits({written})"
    places = zip(_SCRIPTS[element.tag], scripts, strict=True)
    return f"attach({written},{','.join(f'{place}:{_script(s)}' for place, s in places)})"


def _script(element: Element) -> str:
    words = "".join(element.itertext())
    return f"primes(#{len(words)})" if set(words) == {"′"} else typst_of(element)


def _styled(element: Element) -> str:
    written = _row(element)
    level = element.get("scriptlevel")
    if element.get("displaystyle") == "true":
        written = f"display({written})"
    elif size := {"0": "inline", "1": "script", "2": "sscript"}.get(level or ""):
        written = f"{size}({written},cramped:#false)"
    if factor := ems(element.get("mathsize")):
        written = f"sized(#{factor}em,{written})"
    return written


def _table(table: Element) -> str:
    sides = table.get("columnalign", "center").split() or ["center"]
    is_paired = is_aligned(table)
    width = max(map(len, table), default=0)
    if not width:
        return _NOTHING
    rows = []
    for row in table:
        cells = [*map(typst_of, row), *[_NOTHING] * (width - len(row))]
        if is_paired:
            cells = ["&".join(cells[index : index + 2]) for index in range(0, width, 2)]
        else:
            cells = list(_flushed(cells, cycle(sides)))
        rows.append(",".join(cells))
    lines = (array(_solid(table.get(name, ""))) for name in ("rowlines", "columnlines"))
    rules = "augment:#(hline:{},vline:{}),".format(*lines) * (not is_paired)
    gaps = f"row-gap:#{_row_gap(table)}em,column-gap:#{2 if is_paired else 0.9}em"
    return f"mat(delim:#none,{gaps},{rules}{';'.join(rows)})"


def _flushed(cells: Iterable[str], sides: Iterable[str]) -> Iterator[str]:
    for cell, side in zip(cells, sides, strict=False):
        yield {"left": f"&{cell}", "right": f"{cell}&"}.get(side, cell)


def _solid(lines: str) -> list[str]:
    return [str(index) for index, line in enumerate(lines.split(), 1) if line != "none"]


def _row_gap(table: Element) -> float:
    spacing = ems(table.get("rowspacing"))
    return 0.6 if spacing == 0.25 else spacing + 0.1 * (spacing > 0.1)  # 0.25 parts equations.


def _symbols(words: str) -> str:
    return "".join(f"\\u{{{ord(each):x}}}" for each in words) or _NOTHING
