"""One page's HTML as blocks of the document."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from selectolax.lexbor import LexborNode

from geomsan.book.book import Book, BookPage
from geomsan.book.maths import BadFormula, typeset
from geomsan.book.places import Places
from geomsan.export.document import tree
from geomsan.export.document.addresses import Addresses
from geomsan.export.document.formulas import read_formula
from geomsan.export.document.listings import UNPRINTABLE, read_listing, text_of
from geomsan.export.document.media import Media, classes_of, lacks_paper_form
from geomsan.export.document.places import Spot
from geomsan.export.document.quotes import Quotes
from geomsan.export.document.tables import read_table
from geomsan.export.document.tree import Node, attributes, div, node, span, text
from geomsan.export.document.value import Document
from geomsan.export.markdown import JUPYTER_ADVICE, parse, slider_values, tabs_of
from geomsan.export.site import Site
from geomsan.reading.tied.blocks import kept_fence
from geomsan.reading.tied.text import output_lines

_ONLY_ON_SCREEN = (
    "style, link, template, [hidden]:not(.gs-paper-only), .gs-screen-only, .headerlink, .linenos,"
    " .footnote-backref, .gs-colophon, .gs-prompt, .gs-anchor, .gs-download, .md-clipboard,"
    " .doc-symbol, .sk-container, img[src$='#only-dark'], img[src$='#gh-dark-mode-only'],"
    " :is(div, span, p, img):is([style*='display:none'], [style*='display: none']),"
    f" {JUPYTER_ADVICE}"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = frozenset(
    (*_HEADINGS, "p", "div", "pre", "ul", "ol", "li", "dl", "dt", "dd", "table", "figure", "hr")
) | {"blockquote", "details", "summary", "figcaption", "section", "article", "aside", "fieldset"}
_HOLDS_BLOCKS = ", ".join([*sorted(_BLOCKS), ".gs-display", "math[display=block]"])
_STYLES = {
    **dict.fromkeys(("strong", "b", "dfn", "mark"), "Strong"),
    **dict.fromkeys(("em", "i", "cite", "var"), "Emph"),
    **dict.fromkeys(("del", "s", "strike"), "Strikeout"),
    **dict.fromkeys(("ins", "u"), "Underline"),
    "sup": "Superscript",
    "sub": "Subscript",
}
_CSS_STYLES = {"super": "sup", "sub": "sub", "line-through": "del"}  # They change the meaning.
_CSS_STYLE = re.compile(r"(?:vertical-align|text-decoration[\w-]*):\s*(super|sub|line-through)\b")
_BOXES = {f"gs-{role}": role for role in tree.BOXES} | {"admonition": "note"}
_TITLES = {"admonition-title", "gs-problem-title", "gs-statement-title"}
_SPANS = {"gs-number": "number", "gs-killer": "badge", "gs-english": "english"}
_NUMBERINGS = {"a": "LowerAlpha", "A": "UpperAlpha", "i": "LowerRoman", "I": "UpperRoman"}
_SIGNS = "*†‡§"
_SPACE = re.compile(r"[ \t\r\n\f]+")
_DELIMITED = re.compile(r"\s*(?:\\[(\[]|\$\$?)(.*?)(?:\\[)\]]|\$\$?)\s*", re.DOTALL)


class Reader:
    def __init__(
        self, book: Book, page: BookPage, document: Document, addresses: Addresses, site: Site
    ) -> None:
        self.book, self.page, self.document, self.addresses = book, page, document, addresses
        self.media = Media(page, document, addresses, site)
        self.body = parse(page.html)
        self.places = Places(page, self.body, site.outside_code)
        of_character = partial(self.places.of_character, left_out=_ONLY_ON_SCREEN)
        self.spot = Spot(self.places.top, of_character)  # Of the words that are being read.
        self.is_output = False
        # Kept output is the author's own fence, which nothing in the HTML tells from code.
        read = page.checked.page
        self.kept = [kept_fence(read, tied)[1] for tied in read.tied if tied.is_output]
        self.quotes = Quotes()
        self.notes: dict[str, LexborNode] = {}
        self.notes_read: set[str] = set()
        self.inner_notes: list[str] | None = None  # Those that the note being read cites.

    def read(self) -> list[Node]:
        """Headings keep the levels that they have on the page."""
        body = self.body
        for element in reversed(body.css(_ONLY_ON_SCREEN)):
            element.decompose()
        for formula in body.css(".arithmatex"):
            self._typeset(formula)
        self.notes = {f"#{li.id}": li for li in body.css("div.footnote > ol > li[id]")}
        blocks = self.blocks(body)
        # The site lists a note that the text does not cite, and so does the book.
        for name in self.notes:
            if name not in self.notes_read:
                blocks.append(div("", self._note_blocks(name)))
        return blocks

    def _typeset(self, element: LexborNode) -> None:
        """What the site leaves to a script in the browser."""
        found = _DELIMITED.fullmatch(written := element.text())
        tex = found[1] if found else written
        try:
            element.inner_html = typeset(tex, element.tag == "div", self.book.macros)
        except BadFormula as error:
            self.document.findings += self._spot_of(element).formula_findings(str(error))

    def _spot_of(self, element: LexborNode) -> Spot:
        return Spot(self.places.around(element))

    @contextmanager
    def _inside(self, element: LexborNode) -> Iterator[None]:
        before = self.spot, self.is_output
        if element.tag != "table" and (own := self.places.own(element)):
            self.spot = Spot(own)
        self.is_output |= element.attributes.get("data-gs-part") == "output"
        yield
        self.spot, self.is_output = before

    # Blocks

    def blocks(self, parent: LexborNode) -> list[Node]:
        is_tight = parent.tag in ("li", "td", "th")
        return self._flow(parent.iter(include_text=True), "Plain" if is_tight else "Para")

    def _flow(self, children: Iterable[LexborNode], kind: str = "Para") -> list[Node]:
        blocks: list[Node] = []
        waiting: list[LexborNode] = []
        for child in children:
            if _is_block(child):
                blocks += self._paragraph(waiting, kind)
                waiting = []
                with self._inside(child):
                    blocks += self._anchored(child, self._block(child))
            else:
                waiting.append(child)
        return blocks + self._paragraph(waiting, kind)

    def _paragraph(self, children: Iterable[LexborNode], kind: str) -> list[Node]:
        inlines = self._line(children)
        visible = list(_visible(inlines))
        if visible and all(each["t"] == "Image" and not each["c"][0][1] for each in visible):
            return [div("picture", [node(kind, inlines)])]
        has_anchor = any(each["t"] == "Span" for each in inlines)
        return [node(kind if visible else "Plain", inlines)] if visible or has_anchor else []

    def _anchored(self, element: LexborNode, blocks: list[Node]) -> list[Node]:
        if not (element.id and blocks):
            return blocks
        if blocks[0]["t"] not in ("Div", "Header"):
            blocks = [div("", blocks[:1]), *blocks[1:]]
        marks = blocks[0]["c"][blocks[0]["t"] == "Header"]
        self.addresses.add_anchor(self.page.url, element.id, marks)
        return blocks

    def _block(self, element: LexborNode) -> list[Node]:
        tag, classes = str(element.tag), classes_of(element)
        if lacks_paper_form(element):
            self.media.refuse(element, self._spot_of(element))
            return []
        if "gs-chart" in classes:
            return self.media.chart(element, self._spot_of(element))
        if role := next((_BOXES[name] for name in classes if name in _BOXES), ""):
            return [self._box(role, element)]
        if (marked := self._marked_block(element, classes)) is not None:
            return marked
        if tag in _HEADINGS:
            inlines = self._line(element.iter(include_text=True))
            return [node("Header", int(tag[1]), attributes(), inlines)]
        match tag:
            case "details":
                return [self._box("note", element)]
            case "pre":
                return self._listing(element)
            case "ul" | "ol":
                return self._list(element)
            case "dl":
                return [self._definitions(element)]
            case "blockquote":
                return [node("BlockQuote", self.blocks(element))]
            case "hr":
                return [node("HorizontalRule")]
            case "table":
                return self._table(element)
            case "figure":
                return [self._figure(element)]
            case "math":
                return [self._formula(element)]
            case "a" if address := element.attributes.get("href"):  # A card.
                blocks = self.blocks(element)
                for first in (b for b in tree.walk(blocks) if b["t"] in ("Para", "Plain")):
                    first["c"] = [self.addresses.link(first["c"], address, self.page.url)]
                    break
                return blocks
        return self.blocks(element)

    def _marked_block(self, element: LexborNode, classes: list[str]) -> list[Node] | None:
        """What is known by its class."""
        for name in classes:
            match name:
                case "footnote" if self.notes:
                    return []
                case "gs-display":
                    return [self._formula(element)]
                case "gs-equation" if formula := element.css_first("data.gs-math"):
                    return [self._formula(formula, formula.next.text() if formula.next else "")]
                case "gs-turn":
                    speaker, speech = element.iter()
                    role = "teacher" if "gs-teacher" in classes else "student"
                    label = self._words(speaker.text())
                    return [div("turn", self.blocks(speech), label=label, speaker=role)]
                case "gs-part" if first := element.css_first(".gs-part-label"):
                    label = first.text().strip()
                    first.decompose()
                    return [div("part", self.blocks(element), label=label)]
                case "gs-explore":
                    return self._region(element)
                case "gs-glossary":
                    return [div("glossary", [self._definitions(element)])]
                case "gs-bibliography":
                    return [div("bibliography", [div("entry", i) for i in self._items(element)])]
                case "tabbed-set":
                    tabs = tabs_of(element)
                    return [div("note", [self._title(a), *self.blocks(b)]) for a, b in tabs]
                case "highlighttable":
                    return self._flow(element.css("span.filename, pre"))
                case "filename":
                    return [self._title(element)]
        return None

    def _title(self, element: LexborNode) -> Node:
        return div("title", [node("Para", self._line(element.iter(include_text=True)))])

    def _box(self, role: str, element: LexborNode) -> Node:
        children = list(element.iter(include_text=True))
        titles = [c for c in children if c.tag == "summary" or _TITLES & set(classes_of(c))][:1]
        rest = [child for child in children if all(child.mem_id != t.mem_id for t in titles)]
        return div(role, [*map(self._title, titles), *self._flow(rest)])

    def _region(self, element: LexborNode) -> list[Node]:
        """The sliders' values stand under the figure that they drew, or else first."""
        values = self._words(slider_values(element))
        blocks = self._flow(c for c in element.iter(include_text=True) if c.tag != "fieldset")
        setting = div("setting", [node("Para", [text(values)])])
        if blocks and tree.role_of(blocks[0]) == "figure":
            blocks[0]["c"][1].insert(-1, setting)
            return blocks
        return [setting, *blocks] if values else blocks

    def _listing(self, pre: LexborNode) -> list[Node]:
        if not (lines := read_listing(pre)):
            return []
        self.document.note_characters(code := text_of(lines), self.spot)
        self.document.listings.append(lines)
        role = "output" if self.is_output or output_lines(code) in self.kept else "source"
        return [node("CodeBlock", attributes(role, index=len(self.document.listings) - 1), code)]

    def _items(self, element: LexborNode) -> list[list[Node]]:
        return [self._flow([child]) for child in _listed(element)]

    def _list(self, element: LexborNode) -> list[Node]:
        if not (items := self._items(element)):
            return []
        if element.tag == "ul":
            return [node("BulletList", items)]
        style = _NUMBERINGS.get(element.attributes.get("type") or "", "Decimal")
        # Pandoc's lists only count up by one, and not from below zero.
        blocks: list[Node] = []
        following = None
        for number, item in zip(_numbers(element), items, strict=True):
            if number < 0:
                blocks.append(div("part", item, label=f"{number}."))
            elif number == following:
                blocks[-1]["c"][1].append(item)
            else:
                blocks.append(node("OrderedList", [number, node(style), node("Period")], [item]))
            following = number + 1 if number >= 0 else None
        return blocks

    def _definitions(self, element: LexborNode) -> Node:
        items: list[tuple[list[Node], list[list[Node]]]] = []
        for group in element.iter():
            with self._inside(group):
                for part in group.iter() if group.tag == "div" else [group]:
                    if part.tag == "dt":
                        term = span("", self._line(part.iter(include_text=True)))
                        for name in filter(None, (group.id, part.id)):
                            self.addresses.add_anchor(self.page.url, name, term["c"][0])
                        items.append(([term], []))
                    else:
                        items = items or [([], [])]
                        items[-1][1].append(self.blocks(part))
        return node("DefinitionList", [[term, meanings or [[]]] for term, meanings in items])

    def _table(self, element: LexborNode) -> list[Node]:
        self.document.tables.append(self._spot_of(element))
        table = read_table(element, self.blocks, len(self.document.tables) - 1)
        captions = [div("caption", self.blocks(c)) for c in element.iter() if c.tag == "caption"]
        blocks = [*captions, *([table] if table else [])]
        return [div("table", blocks)] if captions else blocks

    def _figure(self, element: LexborNode) -> Node:
        children = list(element.iter(include_text=True))
        content = self._flow(child for child in children if child.tag != "figcaption")
        captions = [div("caption", self.blocks(c)) for c in children if c.tag == "figcaption"]
        if "gs-captioned-table" in classes_of(element):
            return div("table", [*captions, *content])
        return div("figure", [*content, *captions])

    def _formula(self, element: LexborNode, number: str = "", *, is_inline: bool = False) -> Node:
        formula, spot = read_formula(element, number), self._spot_of(element)
        words = "".join(formula.mathml.itertext())
        self.document.note_characters(words + formula.number, spot)
        self.document.formulas.append((formula, spot))
        self.quotes.last = "x"
        pairs = {
            "index": len(self.document.formulas) - 1,
            "text": element.attributes.get("value") or words,
        }
        if formula.is_display and not is_inline:
            return div("equation", [], **pairs)
        return span("formula", [], **pairs)

    # Inlines

    def _line(self, children: Iterable[LexborNode]) -> list[Node]:
        outer, self.quotes = self.quotes, Quotes()
        inlines = self._inlines(children)
        self.quotes = outer
        while inlines and inlines[-1]["t"] == "Str" and not inlines[-1]["c"].strip(" "):
            inlines.pop()
        if inlines and inlines[-1]["t"] == "Str":
            inlines[-1] = text(inlines[-1]["c"].rstrip(" "))
        return inlines

    def _inlines(self, children: Iterable[LexborNode]) -> list[Node]:
        inlines: list[Node] = []
        for child in children:
            for each in self._inline(child):
                if each["t"] == "Str" and inlines and inlines[-1]["t"] == "Str":
                    inlines[-1] = text(inlines[-1]["c"] + each["c"])
                else:
                    inlines.append(each)
        return inlines

    def _words(self, written: str) -> str:
        words = UNPRINTABLE.sub("", _SPACE.sub(" ", written))
        self.document.note_characters(words, self.spot)
        return words

    def _inline(self, element: LexborNode) -> list[Node]:
        if element.tag == "-text":
            words = self._words(element.text())
            words = words.lstrip(" ") if self.quotes.last == " " else words
            curled = self.quotes.curled(words)
            return [text(words if self.is_output else curled)] if words else []
        if not element.is_element_node:
            return []
        inlines = self._inline_element(element)
        if element.id and not element.id.startswith("fnref"):
            inlines = [span("", inlines)]
            self.addresses.add_anchor(self.page.url, element.id, inlines[0]["c"][0])
        return inlines

    def _inline_element(self, element: LexborNode) -> list[Node]:
        tag, classes = str(element.tag), classes_of(element)
        if lacks_paper_form(element):
            self.media.refuse(element, self._spot_of(element))
            return []
        if "gs-math" in classes or tag == "math":
            return [self._formula(element, is_inline=True)]
        match tag:
            case "script" | "noscript":
                return []
            case "br":
                self.quotes.last = " "
                return [node("LineBreak")]
            case "img" | "svg":
                self.quotes.last = "x"
                return self.media.image(element, self._spot_of(element))
            case "input" if element.attributes.get("type") == "checkbox":
                self.quotes.last = "x"
                return [text("☑" if "checked" in element.attributes else "☐")]
            case "code" | "kbd" | "samp" | "tt" if not element.css_first("a[href]"):
                self.quotes.last = "x"
                words = self._words(element.text())
                return [node("Code", attributes(), words)] if words else []
            case "sup" if mark := element.css_first("a.footnote-ref"):
                return self._note(mark)
        inlines = self._inlines(element.iter(include_text=True))
        if tag == "code":  # With links in it, as in a signature.
            for each in [e for e in tree.walk(inlines) if e["t"] == "Str"]:
                each.update(node("Code", attributes(), each["c"]))
        if tag == "a":
            return self._link(element, classes, inlines)
        if tag == "q":
            return [text("“"), *inlines, text("”")]
        if tag == "span" and (style := _CSS_STYLE.search(element.attributes.get("style") or "")):
            tag = _CSS_STYLES[style[1]]
        if tag in _STYLES:
            return [node(_STYLES[tag], inlines)] if inlines else []
        role = next((_SPANS[name] for name in classes if name in _SPANS), "")
        return [span(role, inlines)] if role else inlines

    def _link(self, element: LexborNode, classes: list[str], inlines: list[Node]) -> list[Node]:
        address, is_term = element.attributes.get("href"), "gs-term" in classes
        if address and inlines:
            inlines = [self.addresses.link(inlines, address, self.page.url, "term" * is_term)]
        if is_term:
            anchor = (element.attributes.get("aria-describedby") or "").removeprefix("gs-card-")
            return [span("term", inlines, term=anchor)]
        return inlines

    def _note(self, mark: LexborNode) -> list[Node]:
        name = mark.attributes.get("href") or ""
        if name not in self.notes:
            return [node("Superscript", [text(mark.text())])]
        if self.inner_notes is None:
            return [node("Note", self._note_blocks(name))]
        if name not in self.inner_notes:
            self.inner_notes.append(name)
        return [_sign(self.inner_notes.index(name))]

    def _note_blocks(self, name: str) -> list[Node]:
        """Word and EPUB have no note within a note, so those that it cites follow under signs."""

        def read(name: str) -> list[Node]:
            self.notes_read.add(name)
            return self._flow(self.notes[name].iter(include_text=True))

        self.inner_notes = []
        blocks = read(name)
        for index, inner in enumerate(self.inner_notes):  # It grows by those that these cite.
            sign = [_sign(index), text(" ")]
            if inner == name:
                blocks = tree.led_by(sign, blocks)
            else:
                blocks += tree.led_by(sign, read(inner))
        self.inner_notes = None
        return blocks


def _sign(index: int) -> Node:
    rounds, place = divmod(index, len(_SIGNS))
    return node("Superscript", [text(_SIGNS[place] * (rounds + 1))])


def _listed(element: LexborNode) -> list[LexborNode]:
    return [c for c in element.iter(include_text=True) if c.tag == "li" or c.text().strip()]


def _numbers(ordered: LexborNode) -> Iterator[int]:
    """Of its items, as a browser counts."""

    def given(element: LexborNode, name: str, usual: int) -> int:
        written = element.attributes.get(name) if element.is_element_node else None
        return int(written) if written and re.fullmatch(r"-?[0-9]{1,9}", written) else usual

    items, step = _listed(ordered), -1 if "reversed" in ordered.attributes else 1
    number = given(ordered, "start", len(items) if step < 0 else 1)
    for item in items:
        yield (number := given(item, "value", number))
        number += step


def _is_block(element: LexborNode) -> bool:
    if element.tag in _BLOCKS:
        return True
    if element.tag in ("svg", "code") or not element.is_element_node:
        return False
    classes = classes_of(element)
    if "gs-math" in classes or "filename" in classes:
        return "gs-display" in classes or "filename" in classes
    return element.css_first(_HOLDS_BLOCKS) is not None


def _visible(inlines: list[Node]) -> Iterator[Node]:
    for each in inlines:
        kind = each["t"]
        if kind in ("Code", "Image", "Note") or tree.role_of(each) == "formula":
            yield each
        elif kind == "Str":
            yield from [each] * bool(each["c"].strip())
        elif kind != "LineBreak":
            yield from _visible(each["c"][1] if kind in ("Span", "Link") else each["c"])
