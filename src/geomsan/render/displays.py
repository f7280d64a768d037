"""One thing that a block displays or a notebook's cell shows, as HTML."""

import base64
import re
from contextvars import ContextVar
from html import escape
from importlib.util import find_spec

lazy import markdown_exec
lazy from markdown import Markdown
lazy from nbconvert.filters.ansi import ansi2html

from geomsan.model.cells import Display
from geomsan.model.patterns import deferred
from geomsan.model.results import Figure
from geomsan.reading.notebooks.charts import LIBRARIES
from geomsan.reading.notebooks.displays import FIGURE, MERMAID, is_known
from geomsan.render import context
lazy from geomsan.model.source import file_lines
lazy from geomsan.reading.notebooks.dialect import translated
lazy from geomsan.render.charts import chart_html
lazy from geomsan.render.frames import with_plain_tables

# While the Markdown or the LaTeX of a display is converted, whose formulas are Jupyter's.
converting = ContextVar("converting a display", default=False)

STYLE_URI = "assets/geomsan/displays.css"
_RESERVED = deferred("[\x02\x03\ufdd0-\ufdef]")  # Markdown's placeholders, and the marks of ties.
_ONE_FORMULA = deferred(r"\$\$?((?:\\.|[^$\\])++)\$\$?|(\\begin\b[^$]*\\end\{\w+\*?\})", re.S)
_BRACKETS = deferred(r"\\\\|\\[][()]")
_DOLLARS = {r"\(": "$", r"\)": "$", r"\[": "$$", r"\]": "$$"}


def display_html(display: Display, alt: str, md: Markdown, name: str) -> str:
    """`name` is unique on the page. Raises `ValueError` for what cannot be shown."""
    kind, data = display.kind, _RESERVED.sub("\ufffd", display.data)
    attributes = dict(display.attributes)
    if not is_known(display):
        raise ValueError(f"a page cannot show {kind}")
    if kind == FIGURE:
        return figure_html(Figure(data, attributes["alt"]), alt, f"g{name}-")
    if conversion := context.current():
        conversion.assets[STYLE_URI] = ""  # The build puts the file in its place.
    if kind in LIBRARIES:
        return _RESERVED.sub("\ufffd", chart_html(LIBRARIES[kind], data, alt))
    if kind == "text/html":
        return with_plain_tables(data, name).strip()
    if kind == MERMAID:
        return f'<pre class="mermaid"><code>{escape(data.strip())}</code></pre>'
    if kind == "application/javascript":
        script = data.replace("</", r"<\/")
        # Jupyter gives a script the element of its output.
        return f"<script>(element => {{\n{script}\n}})(document.currentScript.parentNode)</script>"
    if kind in ("text/markdown", "text/latex"):
        return _converted(_as_markdown(data) if kind == "text/latex" else data, md, name)
    if kind.startswith("image/"):
        if kind == "image/svg+xml":  # As an image, its ids and styles cannot reach the page.
            data = base64.b64encode(data.encode()).decode()
        attributes["alt"] = alt or attributes.get("alt", "output")
        attributes["src"] = f"data:{kind};base64,{''.join(data.split())}"
        pairs = (f'{key}="{escape(value)}"' for key, value in attributes.items())
        return f"<img {' '.join(pairs)}>"
    style = " gs-stderr" if kind in ("stderr", "error") else ""
    return f'<pre class="gs-text{style}"><code>{_terminal_html(data)}</code></pre>'


def figure_html(figure: Figure, alt: str, id_prefix: str) -> str:
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{id_prefix}", figure.svg)
    label = escape(alt or figure.description or "figure")
    svg = svg.replace("<svg ", f'<svg role="img" aria-label="{label}" ', 1)
    return f'<div class="gs-figure" data-search-exclude="true">{svg}</div>'


def _as_markdown(latex: str) -> str:
    """A formula that is all of an output stands on a line of its own."""
    latex = _BRACKETS.sub(lambda found: _DOLLARS.get(found[0], found[0]), latex.strip())
    if not (whole := _ONE_FORMULA.fullmatch(latex)):
        return latex
    lines = filter(None, map(str.strip, (whole[1] or whole[2]).split("\n")))
    return "\n".join(["$$", *lines, "$$"])


def _converted(markdown: str, md: Markdown, name: str) -> str:
    text = "\n".join(line for line, _ in translated(file_lines("", markdown)))
    token = converting.set(True)
    try:
        return str(markdown_exec.MarkdownConverter(md).convert(text, id_prefix=f"exec-{name}--"))
    finally:
        converting.reset(token)


def _terminal_html(text: str) -> str:
    """A progress bar leaves its last state, and colours become classes."""
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    text = "\n".join(lines).strip("\n")
    if "\x1b" not in text or not find_spec("nbconvert"):  # A site of blocks need not have it.
        return escape(re.sub(r"\x1b\[[0-9;]*m", "", text), quote=False)
    return str(ansi2html(text))  # type: ignore[no-untyped-call]
