"""What a reader sees of a value or an output, and none of what lies behind it."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from selectolax.lexbor import LexborHTMLParser, LexborNode

from geomsan.cache.fingerprints import digest
from geomsan.model.cells import Display
from geomsan.model.page import Span, blanked, spliced
from geomsan.reading.notebooks.displays import FIGURE
from geomsan.reading.prose import stretches

type Kind = Literal["value", "claim", "output", "table", "figure"]
type Rows = tuple[tuple[str, ...], ...]

_UNSEEN = re.compile(r"<!--.*?-->|<(script|style)\b.*?(?:</\1\s*>|\Z)", re.S | re.I)
FENCE = re.compile(r"(?ms)^[ \t>]*+(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*+).*?(?:^[ \t>]*+\1|\Z)")
_NO_TAG = re.compile(r"""<(?![!?]|/?[a-zA-Z](?:"[^"\n]*+"|[^<>])*+>)""")
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_TAG = re.compile(r"</?(?:table|svg|img|script|div|span|p|pre|template)[\s>/]", re.I)
_RANDOM_ID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{32}\b")
_SVG_ID = re.compile(r'(?:(?<= id=")|(?<=href="#)|(?<=url\(#))[^")]+')
_HIDDEN = "style, template, [hidden], [style*='display:none'], [style*='display: none']"


@dataclass(frozen=True)
class Shown:
    kind: Kind
    text: str = ""  # Of a figure: its description.
    rows: Rows = ()
    digest: str = ""  # Of a figure.
    svg: str = field(default="", compare=False)
    image: str = field(default="", compare=False)  # As a data URI.


def terminal_text(text: str) -> Iterator[Shown]:
    """A progress bar leaves its last state."""
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in _COLOURS.sub("", text).split("\n"))
    if text := "\n".join(line.rstrip() for line in lines).strip("\n"):
        yield Shown("output", text)


def drawing(svg: str, description: str) -> Shown:
    svg = re.sub(r"(?s)<!--.*?-->|<metadata>.*?</metadata>", "", svg)
    ids: dict[str, int] = {}  # They may be random.
    plain = _SVG_ID.sub(lambda found: str(ids.setdefault(found[0], len(ids))), svg)
    image = data_uri("image/svg+xml", svg.encode(errors="replace"))
    return Shown("figure", description, digest=digest(plain), svg=svg, image=image)


def data_uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def picture(uri: str, description: str) -> Shown:
    return Shown("figure", description, digest=digest(uri), image=uri)


def _scripted(code: str) -> Shown:
    return Shown("figure", "drawn by a script", digest=digest(_RANDOM_ID.sub("", code)))


def _shown_brackets(markdown: str) -> list[Span]:
    """Each `<` that a reader sees, because it is in code or opens nothing."""
    code = [fence.span() for fence in FENCE.finditer(markdown)]
    code += [s[1:3] for s in stretches(blanked(markdown, code)) if markdown[s.start] == "`"]
    prose, last_closer = blanked(markdown, code), markdown.rfind("-->")
    return [
        (at, at + 1)
        for at in (found.start() for found in re.finditer("<", markdown))
        if prose[at] != "<"
        or _NO_TAG.match(markdown, at)
        or (at > last_closer and markdown.startswith("<!--", at))
    ]


def unseen(markdown: str) -> list[Span]:
    """Its comments, scripts and style sheets."""
    if "<" not in markdown:
        return []
    return [each.span() for each in _UNSEEN.finditer(blanked(markdown, _shown_brackets(markdown)))]


def of_markdown(text: str) -> Iterator[Shown]:
    html = spliced(text, [(*span, "&lt;") for span in _shown_brackets(text)])
    if _TAG.search(html):
        return of_html(html)
    return terminal_text(spliced(text, [(*span, "") for span in unseen(text)]))


def of_html(html: str, alt: str = "") -> Iterator[Shown]:
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    for node in reversed(body.css("svg")):
        yield drawing(node.html or "", alt)
        node.decompose()
    for node in reversed(body.css(_HIDDEN)):
        node.decompose()
    if scripts := "".join(node.text() for node in body.css("script")):
        yield _scripted(scripts)
    body.strip_tags(["script"])
    for node in body.css("img"):
        yield picture(node.attributes.get("src") or "", alt or node.attributes.get("alt") or "")
    tables = body.css("table")
    for table in tables:
        caption = table.css_first("caption")
        yield Shown("table", _words(caption) if caption else "", _rows(table))
    for table in reversed(tables):
        table.decompose()
    for node in body.css("p, div, br, li, h1, h2, h3, h4"):
        node.insert_before("\n")
    yield from terminal_text(re.sub(r"\n\s*\n", "\n", body.text()))


def _words(node: LexborNode) -> str:
    return " ".join(node.text().split())


def _rows(table: LexborNode) -> Rows:
    """A cell that spans others stands in each of their places."""
    rows: list[tuple[str, ...]] = []
    above: dict[int, tuple[str, int]] = {}  # By column: a text, and the row that it ends before.
    for index, row in enumerate(table.css("tr")):
        cells = {column: text for column, (text, end) in above.items() if end > index}
        column = 0
        for cell in (child for child in row.iter() if child.tag in ("td", "th")):
            for _ in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = _words(cell)
                above[column] = cells[column], index + _span(cell, "rowspan")
        rows.append(tuple(cells[column] for column in sorted(cells)))
    return tuple(rows)


def _span(cell: LexborNode, name: str) -> int:
    written = cell.attributes.get(name) or ""
    return max(1, int(written)) if re.fullmatch("[0-9]{1,3}", written) else 1


def of_display(display: Display, alt: str) -> Iterator[Shown]:
    kind, data = display.kind, display.data
    described = alt or dict(display.attributes).get("alt", "")
    if kind in (FIGURE, "image/svg+xml"):
        yield drawing(data, described)
    elif kind.startswith("image/"):
        yield picture(f"data:{kind};base64,{''.join(data.split())}", described)
    elif kind == "text/html":
        yield from of_html(data, alt)
    elif kind == "text/markdown":
        yield from of_markdown(data)
    elif kind.startswith("application/"):
        yield _scripted(data)
    else:
        yield from terminal_text(data)
