"""Gives each role of the document its named style, and each formula to Word's equations."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from geomsan.export import pandoc
from geomsan.export.bitmaps import save_pictures
from geomsan.export.document import listings, tree
from geomsan.export.document.formulas import Unconvertible
from geomsan.export.document.tree import Node, node, pairs_of, role_of, text
from geomsan.export.document.value import Document, Unfit
from geomsan.export.docx import styles
from geomsan.export.docx.equations import equation
from geomsan.export.site import Site

_STYLES = {
    **{role: role.title() for role in tree.BOXES},
    "picture": "Figure",
    "setting": "Slider Values",
    "caption": "caption",
    "bibliography": "Bibliography",
    "index": "index 1",
    "number": "Number",
    "badge": "Badge",
    "english": "English Term",
}
_TAB = node("RawInline", "openxml", "<w:r><w:tab/></w:r>")
_NUMBER_WIDTH = 900  # Twips.


def write(document: Document, site: Site, scratch: Path) -> bytes:
    page = styles.Page.of(site.options.page_size)
    default, _ = pandoc.run(["--print-default-data-file=reference.docx"], "", scratch)
    sheet = styles.reference(default, page, site.options.font_size, document.language)
    (scratch / "styles.docx").write_bytes(sheet)
    formulas = _formulas(document)
    pictures = save_pictures(document, site, scratch, lambda _: False)
    blocks = tree.rewritten(document.blocks, _ForWord(document, site, formulas, pictures).changed)
    given = pandoc.as_json(document, [*_contents(document), *blocks])
    arguments = ["--from=json", "--to=docx", "--reference-doc=styles.docx"]
    content, warnings = pandoc.run(arguments, given, scratch)
    pandoc.refuse_warnings(warnings)
    return content


def _formulas(document: Document) -> list[Node]:
    formulas, findings = [], []
    for formula, spot in document.formulas:
        try:
            formulas.append(node("RawInline", "openxml", equation(formula)))
        except Unconvertible as reason:
            findings += spot.formula_findings(str(reason))
    if findings:
        raise Unfit(findings)
    return formulas


def _contents(document: Document) -> Iterator[Node]:
    """Word's own field, which gains page numbers when it is updated."""
    headings = [b["c"] for b in document.blocks if b["t"] == "Header" and b["c"][0] <= 2]
    yield _styled("TOC Heading", [node("Para", [text(document.words.contents)])])
    for index, (level, (name, _, _), inlines) in enumerate(headings):
        line = [tree.link([text(tree.plain(inlines))], f"#{name}")]
        if index == 0:
            code = r'<w:r><w:instrText>TOC \o "1-2" \h \z</w:instrText></w:r>'
            line.insert(
                0, node("RawInline", "openxml", _field("begin") + code + _field("separate"))
            )
        if index == len(headings) - 1:
            line.append(node("RawInline", "openxml", _field("end")))
        yield _styled(f"toc {level}", [node("Para", line)])


def _field(part: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{part}"/></w:r>'


def _styled(style: str, content: list[Node], name: str = "", kind: str = "Div") -> Node:
    return node(kind, [name, [], [["custom-style", style]] if style else []], content)


def _restyled(blocks: list[Node], old: str, new: str) -> list[Node]:
    return [
        _styled(new, b["c"][1], b["c"][0][0]) if b["t"] == "Div" and _style_of(b) == old else b
        for b in blocks
    ]


def _style_of(element: Node) -> str:
    return pairs_of(element).get("custom-style", "")


class _ForWord:
    def __init__(
        self, document: Document, site: Site, formulas: list[Node], pictures: list[str]
    ) -> None:
        self.document, self.formulas, self.pictures = document, formulas, pictures
        self.page, self.size = styles.Page.of(site.options.page_size), site.options.font_size

    def changed(self, element: Node) -> Node:
        match element["t"]:
            case "Div":
                return self._div(element)
            case "Span":
                return self._span(element)
            case "CodeBlock":
                return self._listing(element)
            case "Image":
                return self._image(element)
            case "Table":  # Word would join it to a table below, and leave no space.
                self._set_widths(element)
                gap = '<w:p><w:pPr><w:spacing w:line="160" w:lineRule="exact"/></w:pPr></w:p>'
                return _styled(
                    "", [_styled("Compact", [element]), node("RawBlock", "openxml", gap)]
                )
        return element

    def _div(self, element: Node) -> Node:
        (name, _, _), blocks = element["c"]
        role, pairs = role_of(element), pairs_of(element)
        if role == "title":
            return _styled("Note Title", blocks, name)
        if role == "equation":
            return _styled("", self._equation(int(pairs["index"])), name)
        if role in ("turn", "part"):
            label = _styled(pairs.get("speaker", "").title(), [text(pairs["label"])], kind="Span")
            first, *rest = tree.led_by([label, _TAB], blocks)
            opening = _styled("Dialogue" if role == "turn" else "Problem Part", [first])
            return _styled("Dialogue Continued" * (role == "turn"), [opening, *rest], name)
        if role in tree.BOXES:
            blocks = _restyled(blocks[:1], "Note Title", f"{role.title()} Title") + blocks[1:]
        elif role == "index":
            blocks = _restyled(blocks, "Note Title", "index heading")
        elif role == "table":
            blocks = _restyled(blocks, "caption", "Table Caption")
        return _styled(_STYLES.get(role, ""), blocks, name)

    def _set_widths(self, table: Node) -> None:
        """Without them LibreOffice gives every column an equal share of the line."""
        columns = table["c"][2]
        widest = [4] * len(columns)
        for row in (
            row for rows in tree.rows_of(table) for row in rows if len(row) == len(columns)
        ):
            for index, cell in enumerate(row):
                formulas = (e["c"][1] for e in tree.walk(cell[4]) if e["t"] == "RawInline")
                width = (
                    listings.columns(tree.plain(cell[4]))
                    + sum(xml.count("<m:t ") for xml in formulas) * 2
                )
                widest[index] = max(widest[index], min(width, 44))
        twips = [width * self.size * 11.5 + 300 for width in widest]
        for column, own in zip(columns, twips, strict=True):
            column[1] = node("ColWidth", own / max(self.page.line, sum(twips)))

    def _equation(self, index: int) -> list[Node]:
        """Word sets a formula for display only if it is alone in its paragraph."""
        formula = _styled("Equation", [node("Para", [self.formulas[index]])])
        if not (number := self.document.formulas[index][0].number):
            return [formula]
        widths = self.page.line - _NUMBER_WIDTH, _NUMBER_WIDTH
        left, right = (
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>'
            for width in widths
        )
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        opening = (
            '<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid><w:tr>{left}"
        )
        tag = _paragraph("Equation Number", _run(number))
        closing = f"</w:tc>{right}{tag}</w:tc></w:tr></w:tbl>"
        return [node("RawBlock", "openxml", opening), formula, node("RawBlock", "openxml", closing)]

    def _span(self, element: Node) -> Node:
        (name, _, _), inlines = element["c"]
        role = role_of(element)
        if role == "formula":
            return self.formulas[int(pairs_of(element)["index"])]
        inlines = tree.listed_once(inlines) if role == "places" else inlines
        return _styled(_STYLES.get(role, ""), inlines, name, "Span")

    def _listing(self, element: Node) -> Node:
        lines = (
            "".join(_run(words, kind and f"Code {kind.title()}") for kind, words in line)
            for line in self.document.listings[int(pairs_of(element)["index"])]
        )
        style = "Program Output" if role_of(element) == "output" else "Source Code"
        return node("RawBlock", "openxml", _paragraph(style, "<w:r><w:br/></w:r>".join(lines)))

    def _image(self, element: Node) -> Node:
        picture, _ = self.document.pictures[index := int(pairs_of(element)["index"])]
        tallest = self.page.height / 20 * 0.7 * picture.width / picture.height
        width = min(picture.width * 0.85, self.page.line / 20, tallest)
        size = tree.attributes(width=f"{width / 72:.3f}in")
        return node("Image", size, element["c"][1], [self.pictures[index], ""])


def _paragraph(style: str, runs: str) -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{styles.id_of(style)}"/></w:pPr>{runs}</w:p>'


def _run(words: str, style: str = "") -> str:
    look = style and f'<w:rPr><w:rStyle w:val="{styles.id_of(style)}"/></w:rPr>'
    pieces = (f'<w:t xml:space="preserve">{escape(piece)}</w:t>' for piece in words.split("\t"))
    return f"<w:r>{look}{'<w:tab/>'.join(pieces)}</w:r>"
