"""A finished page's HTML as the Markdown that Jupyter and GitHub show."""

import re
from collections.abc import Callable
from html import escape
from typing import Any
from urllib.parse import urljoin, urlsplit

from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser, LexborNode

from geomsan.book.maths import Macros

# scikit-learn's style sheet hides this advice, which stands beside an estimator's repr.
JUPYTER_ADVICE = ".sk-text-repr-fallback > b"
_NOT_CONTENT = (
    "script, style, svg, template, [hidden], .headerlink, .footnote-backref, .footnote > hr,"
    f" .linenos, .gs-controls, .gs-colophon, .tabbed-set > input, {JUPYTER_ADVICE}"
)
_TITLES = (
    "summary, .admonition-title, .gs-problem-title, .gs-statement-title, .gs-speaker, dt, .filename"
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)


def parse(html: str) -> LexborNode:
    """An exporter may change this tree before it hands it to `markdown_of`."""
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    return body


def markdown_of(body: LexborNode, macros: Macros, address: Callable[[str], str]) -> str:
    """`address` gives a link's new URL, or "" to leave only its words. The tree is used up."""
    for formula in body.css("data.gs-math"):
        tex, is_display = tex_of(formula, macros), "gs-display" in str(formula.attributes["class"])
        replace(formula, f"<gs-tex{' display' * is_display}>{escape(tex)}</gs-tex>")
    for node in reversed(body.css(f"{_NOT_CONTENT}, .gs-equation > .gs-number")):
        node.decompose()
    for listing in body.css(".highlighttable"):
        replace(listing, "".join(pre.html or "" for pre in listing.css("pre")))
    for tabs in reversed(body.css(".tabbed-set")):
        _title_tabs(tabs)
    for number in body.css("figcaption .gs-number"):
        replace(number, f"<strong>{number.inner_html}</strong>")
    for title in body.css(_TITLES):
        replace(title, f"<p><strong>{title.inner_html}</strong></p>")
    text: str = Converter(address).convert(body.inner_html or "")
    return text.strip()


def on_site(page_url: str) -> Callable[[str], str]:
    """Addresses for a copy of the page at this full URL, or with "", of a site that has none."""

    def address(url: str) -> str:
        try:
            return url if urlsplit(url).scheme else page_url and urljoin(page_url, url)
        except ValueError:
            return ""

    return address


def tex_of(formula: LexborNode, macros: Macros) -> str:
    """A formula's TeX with its numbers, and with the definitions of the macros that it uses."""
    annotation = formula.css_first("annotation")
    tex = annotation.text().strip() if annotation else ""
    rows = [number.attributes["data-gs-number"] for number in formula.css(".gs-number")]
    if rows:
        tex = _with_row_numbers(tex, [rf" \tag{{{row}}}" for row in rows])
    elif (
        (beside := formula.next) and beside.tag == "span" and beside.attributes.get("data-gs-kind")
    ):
        tex += rf" \tag{{{beside.attributes['data-gs-number']}}}"
    used = [name for name in dict.fromkeys(_COMMAND.findall(tex)) if name in macros]
    for name in used:  # It grows by the macros that these use.
        inner = dict.fromkeys(_COMMAND.findall(macros[name]))
        used += [other for other in inner if other in macros and other not in used]
    return "".join(_definition(name, macros[name]) for name in used) + tex


def _definition(name: str, body: str) -> str:
    count = max(map(int, re.findall(r"#([1-9])", body)), default=0)
    return rf"\def{name}{''.join(f'#{n + 1}' for n in range(count))}{{{body}}}"


def _with_row_numbers(tex: str, tags: list[str]) -> str:
    depth, row_start, pieces, done = 0, 0, [], 0
    for token in _COMMAND.finditer(tex):
        ends_row = depth == 1 and token[0] in (r"\\", r"\end")
        depth += (token[0] == r"\begin") - (token[0] == r"\end")
        if ends_row:
            if tags and not re.search(
                r"\\(?:nonumber|notag|tag)\b", tex[row_start : token.start()]
            ):
                pieces += [tex[done : token.start()], tags.pop(0)]
                done = token.start()
            row_start = token.end()
    return "".join([*pieces, tex[done:]])


def replace(node: LexborNode, html: str) -> None:
    for new in list(parse(html).iter(include_text=True)):
        node.insert_before(new)
    node.decompose()


def tabs_of(tabs: LexborNode) -> list[tuple[LexborNode, LexborNode]]:
    """Each label with its pane."""
    children = [child for child in tabs.iter() if child.tag != "input"]
    if "tabbed-alternate" in str(tabs.attributes["class"]):
        labels, panes = list(children[0].iter()), list(children[1].iter())
    else:
        labels, panes = children[::2], children[1::2]
    return list(zip(labels, panes, strict=False))


def slider_values(region: LexborNode) -> str:
    """Where a region's sliders start, in words."""
    controls = region.css_first(".gs-controls")
    pairs = zip(controls.css("label"), controls.css("output"), strict=True) if controls else ()
    return ", ".join(f"{label.text()} = {value.text()}" for label, value in pairs)


def _title_tabs(tabs: LexborNode) -> None:
    replace(tabs, "".join(f"<p><b>{a.inner_html}</b></p>{b.html}" for a, b in tabs_of(tabs)))


def _language(pre: Any) -> str:
    around = [pre.code, pre, pre.parent]
    classes = (name for tag in around if tag for name in tag.get("class") or ())
    return next((name[9:] for name in classes if name.startswith("language-")), "")


class Converter(MarkdownConverter):
    def __init__(self, address: Callable[[str], str]) -> None:
        super().__init__(
            heading_style="atx",
            bullets="-",
            escape_misc=True,
            sub_symbol="<sub>",
            sup_symbol="<sup>",
            keep_inline_images_in=["td", "th", "a"],
        )
        self.address = address
        self.base: Any = super()  # Its type stubs leave these methods out.

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return str(self.base.escape(text, parent_tags)).replace("$", r"\$")

    def convert_gs_tex(self, el: Any, text: str, parent_tags: set[str]) -> str:
        tex = el.get_text()
        if parent_tags & {"td", "th"}:  # A bar would end the cell.
            tex = tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip()
        if el.has_attr("display") and "_inline" not in parent_tags:
            return f"\n\n$$\n{tex}\n$$\n\n"
        return f"${' '.join(tex.split())}$"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        code = el.get_text().strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"\n\n{fence}{_language(el)}\n{code}\n{fence}\n\n"

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        is_link = el.get("href") and not {"gs-term", "footnote-ref"} & set(el.get("class", ()))
        el["href"] = self.address(el["href"]) if is_link else ""
        return str(self.base.convert_a(el, text, parent_tags)) if el["href"] else text

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        el["src"] = self.address(el.get("src", ""))
        if not el["src"]:
            return self.escape(el.get("alt", ""), parent_tags)
        return str(self.base.convert_img(el, text, parent_tags))

    def convert_strong(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return self._emphasis(el, text, parent_tags, "strong", "**")

    def convert_em(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return self._emphasis(el, text, parent_tags, "em", "*")

    def _emphasis(self, el: Any, text: str, parent_tags: set[str], tag: str, mark: str) -> str:
        """CommonMark leaves **95%**가 plain."""
        words = text.strip()
        if not words or "_noformat" in parent_tags or tag in parent_tags:
            return text
        before, after = (n.get_text() if n else "" for n in (el.previous_sibling, el.next_sibling))
        is_cramped = (after[:1].isalnum() and not words[-1].isalnum()) or (
            before[-1:].isalnum() and not words[0].isalnum()
        )
        return text.replace(words, f"<{tag}>{words}</{tag}>" if is_cramped else mark + words + mark)

    def convert_div(self, el: Any, text: str, parent_tags: set[str]) -> str:
        classes = el.get("class", ())
        if "admonition" in classes or (el.name == "details" and "gs-solution" not in classes):
            return str(self.base.convert_blockquote(el, text, parent_tags))
        speaker, _, speech = text.strip().partition("\n\n")
        if "gs-turn" in classes and not re.match(r"\$\$|```|[-|>#]|\d+\. ", speech):
            text = f"{speaker}: {speech}"
        return str(self.base.convert_div(el, text, parent_tags))

    convert_details = convert_figure = convert_dd = convert_div
