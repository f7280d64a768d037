"""The HTML of pandas' and Polars' tables, made to look like a table in the text."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode

_NUMBER = re.compile(r"[-+−]?[$€£₩]?(?:\d[\d,]*+\.?\d*+|\.\d++)(?:e[-+]?\d++)?%?|-?inf", re.I)
_GAPS = {"", "...", "…", "NaN", "nan", "<NA>", "None", "null", "-", "—"}
_SHAPE = re.compile(r"shape: \(([\d_]+),(?: ([\d_]+))?\)|\d+ rows × \d+ columns")
_STYLER = re.compile(r'<table id="(T_[0-9a-f]{5}_?)"')
_STYLER_RULES = re.compile(r'<style type="text/css">\s*+#T_[^<]*+')
_RULE = re.compile(r"\{[^{}]*+\}")
_OPAQUE = re.compile(
    r"\sbackground-color: (#(?:\w{3}){1,2}|rgb\([\d, ]+\)"
    r"|(?!transparent|none|inherit|unset)[a-z]+);"
)


def with_plain_tables(html: str, name: str) -> str:
    """`name` is unique on the page."""
    for index, random in enumerate(dict.fromkeys(_STYLER.findall(html))):
        html = re.sub(rf'(?:(?<=id=")|(?<=#)){random.rstrip("_")}', f"T_{name}-{index}", html)
    if 'class="dataframe"' not in html and '<table id="T_' not in html:
        return html
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    for table in body.css('table[class="dataframe"], table[id^="T_"]'):
        if not table.id or "class" in table.attributes:
            _undress(table)
        _join_headers(table)
        _align(table)
    return _STYLER_RULES.sub(lambda rules: _RULE.sub(_legible, rules[0]), body.inner_html or "")


def _undress(table: LexborNode) -> None:
    """The theme styles only tables that have no class."""
    if table.attributes.get("class") != "dataframe":
        return
    for node, attribute in [(table, "class"), (table, "border")]:
        if attribute in node.attributes:
            del node.attrs[attribute]
    for row in table.css("thead > tr[style]"):
        del row.attrs["style"]
    wrapper = table.parent
    assert wrapper
    is_abridged = any(cell.text() in ("...", "…") for cell in table.css("td"))
    for node in list(wrapper.iter()):
        if node.tag == "style" and ".dataframe" in node.text():
            node.decompose()
        elif node.tag in ("p", "small") and (shape := _SHAPE.fullmatch(node.text())):
            if shape[1]:
                _without_types(table)
            if is_abridged or not table.css_first("tbody td"):
                sizes = (int(size) for size in re.findall(r"\d[\d_]*", shape[0]))
                note = f'<p class="gs-shape">{" × ".join(f"{size:,}" for size in sizes)}</p>'
                table.insert_after(_element(note))
            node.decompose()
    if wrapper.tag == "div" and not wrapper.attributes:
        wrapper.unwrap()


def _element(html: str) -> LexborNode:
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    assert body.child
    return body.child


def _without_types(table: LexborNode) -> None:
    """Polars gives each column's type a row, and puts quotes round its strings."""
    if not (types := table.css("thead td")):
        return
    is_text = [cell.text() in ("str", "cat", "enum") for cell in types]
    for row in table.css("tbody > tr"):
        for cell, quoted in zip(row.iter(), is_text, strict=False):
            if quoted and (text := cell.text()).startswith('"'):
                cell.inner_html = escape(text[1:].removesuffix('"'))
    if row_of_types := types[0].parent:
        row_of_types.decompose()


def _join_headers(table: LexborNode) -> None:
    """pandas gives the name of the index a row of its own."""
    rows = table.css("thead > tr")
    if len(rows) < 2:
        return
    upper, lower = (list(row.iter()) for row in rows[-2:])
    if len(upper) != len(lower):
        return
    named = [pair for pair in zip(upper, lower, strict=True) if pair[1].text().strip()]
    if not any(above.text().strip() for above, _ in named):
        for above, below in named:
            above.inner_html = below.inner_html or ""
        rows[-1].decompose()


def _align(table: LexborNode) -> None:
    """Columns of numbers go to the right. They are counted from there, past the index's spans."""
    rows = [list(row.iter())[::-1] for row in table.css("tbody > tr")]
    heads = [list(row.iter())[::-1] for row in table.css("thead > tr")]
    heads = [row for row in heads if not any("colspan" in cell.attributes for cell in row)]
    for column in range(min(map(len, rows), default=0)):
        cells = [row[column] for row in rows]
        texts = {cell.text().strip() for cell in cells} - _GAPS
        if cells[0].tag == "td" and texts and all(map(_NUMBER.fullmatch, texts)):
            for cell in (*cells, *(row[column] for row in heads if column < len(row))):
                cell.attrs["align"] = "right"  # Unlike a style, it yields to a Styler's rules.


def _legible(rule: re.Match[str]) -> str:
    """A highlight that was chosen for black text must not get a dark page's white text."""
    background = _OPAQUE.search(rule[0])
    if not background or re.search(r"\scolor:", rule[0]):
        return rule[0]
    return f"{rule[0][:-1]}  color: lch(from {background[1]} calc((50 - l) * 1000) 0 0);\n}}"
