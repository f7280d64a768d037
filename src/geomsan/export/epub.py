"""The document as EPUB 3, with MathML."""

import hashlib
import uuid
from html import escape
from pathlib import Path
from xml.etree.ElementTree import tostring

from geomsan.export import pandoc
from geomsan.export.bitmaps import save_pictures
from geomsan.export.document import tree
from geomsan.export.document.listings import COLOURS
from geomsan.export.document.tree import Node, node, pairs_of, role_of, span, text
from geomsan.export.document.value import Document
from geomsan.export.site import Site


def write(document: Document, site: Site, scratch: Path) -> bytes:
    pictures = save_pictures(document, site, scratch, lambda picture: picture.is_plain)
    blocks = tree.rewritten(document.blocks, _for_the_contents)
    blocks = tree.rewritten(blocks, lambda element: _for_epub(element, document, pictures))
    colours = (f".code-{kind} {{ color: #{colour}; }}\n" for kind, colour in COLOURS.items())
    style = Path(__file__).with_name("epub.css").read_text("utf-8") + "".join(colours)
    (scratch / "book.css").write_text(style, "utf-8")
    arguments = ["--from=json", "--to=epub3", "--css=book.css", "--wrap=none"]
    arguments += ["--toc", "--toc-depth=2", "--split-level=2"]
    if document.cover:
        (scratch / (cover := f"cover.{document.cover.suffix}")).write_bytes(document.cover.data)
        arguments.append(f"--epub-cover-image={cover}")
    # A new edition of one book takes the old one's place on a reader's shelf.
    name = hashlib.sha256(repr((site.url, document.title, document.authors)).encode()).digest()
    identifier = uuid.UUID(bytes=name[:16], version=4).urn
    given = pandoc.as_json(document, blocks, identifier=identifier)
    content, warnings = pandoc.run(arguments, given, scratch)
    pandoc.refuse_warnings(warnings)
    return content


def _for_the_contents(element: Node) -> Node:
    """A reader's own list of contents shows no MathML."""

    def spelt(inline: Node) -> Node:
        return text(pairs_of(inline)["text"]) if role_of(inline) == "formula" else inline

    if element["t"] == "Header" and element["c"][0] <= 2:
        return {**element, "c": tree.rewritten(element["c"], spelt)}
    return element


def _for_epub(element: Node, document: Document, pictures: list[str]) -> Node:
    kind, role = element["t"], role_of(element)
    if kind not in ("Div", "Span", "CodeBlock", "Image"):
        return element
    (name, classes, _), content, *_ = element["c"]
    pairs = pairs_of(element)
    if kind == "Image":
        picture, _ = document.pictures[index := int(pairs["index"])]
        size = [["style", f"width: {picture.width / 11:.1f}em"]]
        return node("Image", ["", classes, size], content, [pictures[index], ""])
    if kind == "CodeBlock":
        lines = (
            "".join(
                f'<span class="code-{style}">{escape(words)}</span>' if style else escape(words)
                for style, words in line
            )
            for line in document.listings[int(pairs["index"])]
        )
        code = "\n".join(lines)
        return node("RawBlock", "html", f'<pre class="{role}"><code>{code}</code></pre>')
    if role in ("formula", "equation"):
        formula, _ = document.formulas[int(pairs["index"])]
        content = [node("RawInline", "html", tostring(formula.standard(), encoding="unicode"))]
        if role == "equation":
            number = [span("tag", [text(formula.number)])] if formula.number else []
            content = [node("Plain", content + number)]
    elif role in ("turn", "part"):
        label = span(f"label {pairs.get('speaker', '')}".strip(), [text(pairs["label"])])
        content = tree.led_by([label, text(" ")], content)
    elif role == "places":
        content = tree.listed_once(content)
    return node(kind, [name, [f"gs-{each}" for each in classes], []], content)
