"""Finished HTML as Markdown that Python-Markdown and CommonMark read alike.

Admonitions, tabs, footnotes and the options of images and listings go back to the syntax that they
were written in. What else Markdown cannot say stays HTML.
"""

import re
import textwrap
from collections.abc import Callable, Collection, Iterable
from html import escape
from typing import Any

from selectolax.lexbor import LexborNode

from geomsan.book.maths import Macros
from geomsan.export.markdown import (
    JUPYTER_ADVICE,
    Converter,
    replace,
    slider_values,
    tabs_of,
    tex_of,
)
from geomsan.reading.tied.text import cell_markdown

_APPARATUS = (
    "[hidden], .headerlink, .footnote-backref, .footnote > hr, .linenos, .gs-controls, .gs-prompt,"
    f" .gs-colophon, .gs-anchor, .gs-equation > .gs-number, {JUPYTER_ADVICE}"
)
_BOLD = ".gs-problem-title, .gs-statement-title, .gs-speaker, dt, span.filename"
_NO_MARKDOWN = ("iframe", "video", "audio", "canvas", "object", "embed", "form", "script", "svg")
# Python-Markdown counts 1, 2, 3, whatever is written.
_COUNTED_OTHERWISE = (
    ":is(ol, ul, :is(ol, ul) > li):is([type], [reversed], [value], [style]),"
    " ol[start]:not([start='1'])"
)
_KEPT_INLINE = re.compile(
    "mark|kbd|samp|ins|del|[suq]|strike|abbr|small|big|cite|var|dfn|time|bd[io]|ruby|r[pt]|font|tt"
    "|progress|meter|label|button"
)
_BLOCK = re.compile("p|div|h[1-6]|[oud]l|dd|pre|blockquote|figure|details|table|section|aside")
# Those that an extension gave, and not the author.
_MADE_CLASS = re.compile(
    "(gs|jp|md|sk|doc|tabbed|language|admonition|highlight|footnote|toc|result|twemoji)([-_].*)?"
)
# It ends where a backslash keeps a line from beginning a list, a heading or a quotation.
BLOCK_MARK = re.compile(r"^[ \t]*(?:\d+(?=[.)](?:\s|$))|(?=[#>]|[-+*](?:\s|$)))", re.MULTILINE)


def portable(
    body: LexborNode, macros: Macros, address: Callable[[str], str], anchors: Collection[str]
) -> str:
    """`anchors` are the ids to keep. The tree is used up."""
    for formula in body.css("data.gs-math"):
        is_display = "gs-display" in str(formula.attributes["class"])
        replace(
            formula, f"<gs-tex{' display' * is_display}>{escape(tex_of(formula, macros))}</gs-tex>"
        )
    for region in body.css(".gs-explore > .gs-controls"):
        replace(region, f"<p><em>{escape(slider_values(region.parent or region))}</em></p>")
    for listing in body.css(".highlight"):
        _note_options(listing)
    for node in reversed(body.css(_APPARATUS)):
        node.decompose()
    for listing in body.css(".highlighttable"):
        replace(listing, "".join(each.html or "" for each in listing.css("span.filename, pre")))
    for tabs in reversed(body.css(".tabbed-set")):
        panes = (f"<gs-tab><p>{a.inner_html}</p>{b.html}</gs-tab>" for a, b in tabs_of(tabs))
        replace(tabs, "".join(panes))
    for number in body.css("figcaption .gs-number"):
        replace(number, f"<strong>{number.inner_html}</strong>")
    for title in body.css(_BOLD):
        replace(title, f"<p><strong>{title.inner_html}</strong></p>")
    for each in body.css(_COUNTED_OTHERWISE):
        owner = each.parent if each.tag == "li" and each.parent else each
        owner.attrs["data-gs-html"] = ""
    for tie in body.css("[data-gs]:not(a, [id])"):  # It is escaped with the words around it.
        tie.unwrap()
    text: str = _Portable(address, anchors).convert(body.inner_html or "")
    return text.strip()


def _note_options(listing: LexborNode) -> None:
    """Its line numbers and marked lines, as SuperFences' options."""
    if not (code := listing.css_first("pre > code")) or not code.parent:
        return
    options = ""
    if first := listing.css_first(".linenos"):
        start = re.search(r"\d+", first.attributes.get("data-linenos") or first.text())
        options += f' linenums="{start[0]}"' if start else ""
    lines = enumerate((code.inner_html or "").split("\n"), 1)
    if marked := [str(number) for number, line in lines if '<span class="hll">' in line]:
        options += f' hl_lines="{" ".join(marked)}"'
    if options:
        code.parent.attrs["data-gs-options"] = options


def _attributes(el: Any, names: Iterable[str]) -> str:
    values = ((name, " ".join(el.get_attribute_list(name))) for name in names if el.has_attr(name))
    return "".join(f' {name}="{escape(value)}"' for name, value in values)


def _look(el: Any) -> str:
    """The attributes by which the author styled it."""
    classes = el.get("class", ()) if el.name in ("div", "p", "span") else ()
    is_authors = classes and not any(map(_MADE_CLASS.fullmatch, classes))
    return _attributes(el, ["class", "style"] if is_authors else ["style"])


def _is_plain_list(el: Any) -> bool:
    return not el.has_attr("data-gs-html")


def _is_indented(el: Any) -> bool:
    """Python-Markdown heeds no `markdown` attribute there."""
    return any(
        each.name in ("gs-tab", "blockquote")
        or "admonition" in each.get("class", ())
        or (each.name == "li" and _is_plain_list(each.parent))
        for each in el.parents
    )


def _enclosed(el: Any, tag: str, marks: str, text: str) -> str:
    marks += ' markdown="block"' * (not _is_indented(el))
    return f"\n\n<{tag}{marks}>\n\n{text.strip()}\n\n</{tag}>\n\n"


def _inert(html: str) -> str:
    """Markdown reads the words between the tags of inline HTML."""

    def entities(words: re.Match[str]) -> str:
        return re.sub(r"[\\`*_\[\]{|$~^]", lambda found: f"&#{ord(found[0])};", words[0])

    return re.sub(r">[^<]+", entities, " ".join(html.split("\n")))


def _indented(opening: str, text: str) -> str:
    return f"\n\n{opening}\n\n{textwrap.indent(text.strip(), '    ')}\n\n"


class _Portable(Converter):
    def __init__(self, address: Callable[[str], str], anchors: Collection[str]) -> None:
        super().__init__(address)
        self.anchors = anchors

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return BLOCK_MARK.sub(r"\g<0>\\", cell_markdown(text))

    def process_tag(self, node: Any, parent_tags: set[str] | None = None) -> str:
        around, classes = parent_tags or set(), node.get("class") or ()
        if node.name in _NO_MARKDOWN or node.has_attr("data-gs-verbatim"):
            html = node.decode_contents() if node.has_attr("data-gs-verbatim") else str(node)
            return html if "p" in around else f"\n\n{html}\n\n"
        if node.name == "math":
            return _inert(str(node))
        if "arithmatex" in classes:
            return f"\n\n{node.get_text()}\n\n" if node.name == "div" else str(node.get_text())
        written = dict(node.attrs)  # Converting changes an address, and a cell is converted twice.
        text = self._with_html(node, around)
        node.attrs = written
        name = node.get("id")
        if name not in self.anchors or re.match("fn(ref\\d*)?:", name) or "_noformat" in around:
            return text
        anchor = f'<a id="{escape(name)}"></a>'
        if node.name == "li":
            return re.sub(r"^\S+ +|<li.*>\s*", lambda bullet: bullet[0] + anchor, text, count=1)
        return f"\n\n{anchor}{text}" if text.startswith("\n") else anchor + text

    def _with_html(self, el: Any, around: set[str]) -> str:
        """Its Markdown, inside the tags that say the rest."""
        if "_noformat" not in around and _KEPT_INLINE.fullmatch(el.name):
            words = "".join(self.base.process_element(each, around) for each in el)
            marks = _attributes(el, (name for name in el.attrs if name != "id"))
            return f"<{el.name}{marks}>{words}</{el.name}>"
        text, look = str(self.base.process_tag(el, around)), _look(el)
        if el.name in ("ol", "ul") and not _is_plain_list(el):
            return _enclosed(
                el, el.name, _attributes(el, ("type", "start", "reversed")) + look, text
            )
        if (
            el.name in ("ol", "ul")
            and el.parent.name == "li"
            and not _is_plain_list(el.parent.parent)
        ):
            return f"\n\n{text.strip()}\n\n"  # In an item that is HTML, it stands apart.
        if not (look and text.strip()) or "_noformat" in around or el.name in ("li", "img"):
            return text
        if _BLOCK.fullmatch(el.name) and "_inline" not in around:
            return _enclosed(el, "div", look, text)
        return f"<span{look}>{text}</span>"

    def _title(self, el: Any, selector: str) -> str:
        return self._line(el.select_one(f":scope > {selector}") or (), set())

    def _line(self, children: Any, around: set[str]) -> str:
        words = "".join(self.base.process_element(each, {*around, "_inline"}) for each in children)
        return re.sub(r"[ \n]+", " ", words).strip()

    def convert_p(self, el: Any, text: str, parent_tags: set[str]) -> str:
        is_title = "admonition-title" in el.get("class", ())
        is_title |= el.parent.name == "gs-tab" and el.previous_sibling is None
        return "" if is_title else str(self.base.convert_p(el, text, parent_tags))

    def convert_summary(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_gs_tab(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return _indented(f'=== "{self._title(el, "p")}"', text)

    def convert_div(self, el: Any, text: str, parent_tags: set[str]) -> str:
        classes = el.get("class", ())
        if "admonition" in classes:
            kind = " ".join(name for name in classes if name != "admonition") or "note"
            return _indented(f'!!! {kind} "{self._title(el, ".admonition-title")}"', text)
        return super().convert_div(el, text, parent_tags)

    def convert_details(self, el: Any, text: str, parent_tags: set[str]) -> str:
        title = f'<summary markdown="span">{self._title(el, "summary")}</summary>'
        kind = escape(" ".join(name for name in el.get("class", ()) if name != "gs-solution"))
        marks = f' class="{kind}"' * bool(kind) + " open" * el.has_attr("open")
        if parent_tags & {"li", "gs-tab", "details"} or el.find_parent(class_="admonition"):
            # Python-Markdown reads no Markdown inside HTML that is indented.
            return f"\n\n**{self._title(el, 'summary')}**\n\n{text.strip()}\n\n"
        return f'\n\n<details{marks} markdown="1">\n{title}\n\n{text.strip()}\n\n</details>\n\n'

    def convert_sup(self, el: Any, text: str, parent_tags: set[str]) -> str:
        kind, _, name = el.get("id", "").partition(":")
        return f"[^{name}]" if kind.startswith("fnref") else f"<sup>{text}</sup>"

    def convert_li(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Python-Markdown wants four spaces, whatever the bullet."""
        if not _is_plain_list(el.parent):
            return _enclosed(el, "li", _attributes(el, ("type", "value", "style")), text)
        if el.get("id", "").startswith("fn:"):
            bullet = f"[^{el['id'][3:]}]: "
        elif el.parent.name == "ol":
            bullet = f"{len(el.find_previous_siblings('li')) + 1}. "
        else:
            bullet = "-"
        body = textwrap.indent(text.strip(), "    ").lstrip()
        is_loose = "\n\n" in body or el.find("p") or "gs-bibliography" in el.parent.get("class", ())
        return f"{bullet:<4}{body}\n" + "\n" * bool(is_loose)

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Not as HTML, in which generators disagree on what an address is relative to."""
        image = super().convert_img(el, text, parent_tags)
        marks = _attributes(el, ("width", "height", "align", "style"))
        return f"{image}{{{marks} }}" if marks and image.startswith("![") else image

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        fenced = super().convert_pre(el, text, parent_tags)
        if options := el.get("data-gs-options"):
            return re.sub("(`+)(.*)", lambda m: m[1] + (m[2] or "text") + options, fenced, count=1)
        return fenced

    def convert_input(self, el: Any, text: str, parent_tags: set[str]) -> str:
        is_task = el.get("type") == "checkbox"
        return f"[{'x' if el.has_attr('checked') else ' '}] " if is_task else str(el)

    def convert_br(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return "\n" if "pre" in parent_tags else "<br>"

    def convert_table(self, el: Any, text: str, parent_tags: set[str]) -> str:
        rows = [row.find_all(["td", "th"], recursive=False) for row in el.find_all("tr")]
        cells = [cell for row in rows for cell in row]
        is_merged = any(
            cell.get(span, "1") != "1" for cell in cells for span in ("colspan", "rowspan")
        )
        styles = (each["style"] for each in el.select(":is(tbody, tr, td, th)[style]"))
        is_styled = not all(re.fullmatch(r"\s*text-align:[\s\w]*;?\s*", each) for each in styles)
        is_nested = len(el.select("thead tr")) > 1 or el.select("table, pre, li")
        if not cells or is_merged or is_styled or is_nested:
            for formula in el.find_all("gs-tex"):
                formula.name, formula["class"] = "span", "arithmatex"
                formula.string = rf"\({formula.get_text()}\)"
            return f"\n\n{el}\n\n"
        around = parent_tags | {"table", "tr", "td"}
        lines = [[self._line(cell, around) for cell in row] for row in rows]
        if not (el.find("thead") or all(cell.name == "th" for cell in rows[0])):
            lines.insert(0, [""] * len(rows[0]))
        lines.insert(1, list(map(_rule, rows[-1])))
        table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"\n\n{self._title(el, 'caption')}\n\n{table}\n\n"

    def convert_style(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return ""


def _rule(cell: Any) -> str:
    side = f"{cell.get('style', '')} {cell.get('align', '')}"
    return "---:" if "right" in side else ":---:" if "center" in side else "---"
