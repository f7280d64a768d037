"""The document's tree as calls to the functions of book.typ."""

import re
from typing import Any

from geomsan.export.document import listings, tree
from geomsan.export.document.formulas import Unconvertible
from geomsan.export.document.tree import Node, pairs_of, plain, role_of
from geomsan.export.document.value import Document
from geomsan.export.pdf.columns import Cell, Grid
from geomsan.export.pdf.maths import row_numbers, terms_of, typst_of
from geomsan.export.pdf.syntax import array, string
from geomsan.model.findings import Finding

_STYLES = {
    "Strong": "strong",
    "Emph": "emph",
    "Strikeout": "strike",
    "Underline": "underline",
    "Superscript": "super",
    "Subscript": "sub",
}
_NUMBERINGS = {"LowerAlpha": "a.", "UpperAlpha": "A.", "LowerRoman": "i.", "UpperRoman": "I."}
_SIDES = {"AlignRight": "right", "AlignCenter": "center"}
_SHORT_TABLE = 14  # Rows. A longer one may go on to the next page.
_TALL_FIGURE = 270  # Points. Kept in its place, it could leave half a page empty.
_TALL = ("Para", "LineBreak", "BulletList", "OrderedList")
_LONG_WORD = re.compile(r"[!-~]{28,}")


class Markup:
    def __init__(self, document: Document, line: float) -> None:
        """`line` is the width of the text in ems."""
        self.document, self._line = document, line
        self.findings: list[Finding] = []
        self._depth = 0
        self._in_note = False
        turns = (pairs_of(e)["label"] for e in tree.walk(document.blocks) if role_of(e) == "turn")
        self._speakers = min(max(map(listings.columns, turns), default=0) * 0.5 + 0.7, 7)

    def blocks(self, blocks: list[Node]) -> str:
        self._depth += 1
        written = "".join(f"{self._block(block)}\n\n" for block in blocks)
        self._depth -= 1
        return written

    def formula(self, index: int) -> str:
        formula, spot = self.document.formulas[index]
        try:
            body = typst_of(formula.mathml)
            rows = row_numbers(formula.mathml)
        except Unconvertible as reason:
            self.findings += spot.formula_findings(str(reason))
            return ""
        if not formula.is_display:
            return f"${body}$"
        number = f"$display({rows})$" if rows else string(formula.number)
        terms = array(f"$display({term})$" for term in terms_of(formula.mathml))
        options = f"terms: {terms}, rows: {str(bool(rows)).lower()}"
        return f"#displayed({index}, $display({body})$, {number}, {options});"

    def _block(self, block: Node) -> str:
        content: Any = block.get("c")
        match block["t"]:
            case "Para" | "Plain":
                return self._inlines(content)
            case "Header":
                return self._heading(block)
            case "Div":
                return self._div(block)
            case "CodeBlock":
                return self._listing(block)
            case "BlockQuote":
                return f"#quoted[{self.blocks(content)}]"
            case "BulletList":
                return f"#list{self._items(content)}"
            case "OrderedList":
                (start, style, _), items = content
                pattern = string(_NUMBERINGS.get(style["t"], "1."))
                return f"#enum(start: {start}, numbering: {pattern}, ..{self._items(items)})"
            case "DefinitionList":
                return "\n".join(
                    f"#defined[{self._inlines(term)}][{''.join(map(self.blocks, meanings))}]"
                    for term, meanings in content
                )
            case "Table":
                return self._table(block)
        assert block["t"] == "HorizontalRule"
        return "#divider()"

    def _items(self, items: list[list[Node]]) -> str:
        return array(f"[{self.blocks(item)}]" for item in items)

    def _div(self, element: Node) -> str:
        (name, _, _), blocks = element["c"]
        role, pairs = role_of(element), pairs_of(element)
        anchor = f"#anchor(<{name}>);" if name else ""
        if role == "equation":
            return f"#block(width: 100%)[{anchor}{self.formula(int(pairs['index']))}]"
        if role in ("turn", "part"):
            width = self._speakers if role == "turn" else 1.9
            label = f"{pairs.get('speaker', 'part')}({string(pairs['label'])})"
            starts = str(bool(blocks) and blocks[0]["t"] == "Para").lower()
            return f"#hanging({width}em, {label}, {starts})[{anchor}{self.blocks(blocks)}]"
        if role in tree.BOXES:
            return self._box(role, anchor, blocks)
        if role in ("figure", "table"):
            return self._captioned(role, anchor, blocks)
        if role:
            return f"#{role}-block[{anchor}{self.blocks(blocks)}]"
        return anchor + self.blocks(blocks)

    def _box(self, role: str, anchor: str, blocks: list[Node]) -> str:
        titles = [block for block in blocks[:1] if role_of(block) == "title"]
        title = f"[{self._inlines(titles[0]['c'][1][0]['c'])}]" if titles else "none"
        rest = blocks[len(titles) :]
        body = self.blocks(rest)
        if role == "proof":
            is_text = bool(rest) and rest[-1]["t"] == "Para"
            body = (body.rstrip() if is_text else body) + "#proved()\n\n"
        is_prose = all(each["t"] == "Para" or role_of(each) == "equation" for each in rest)
        is_short = is_prose and len(rest) < 6 and len(plain(rest)) < 350
        whole = ", breakable: false" * (is_short and role in ("note", "statement"))
        return f"#{role}-box([{anchor}], {title}, [{body}]{whole})"

    def _captioned(self, role: str, anchor: str, blocks: list[Node]) -> str:
        inside = list(tree.walk(blocks))
        kinds = [each["t"] for each in inside]
        tables = [each for each in inside if each["t"] == "Table"]
        rows = sum(len(tree.rows_of(each)[1]) for each in tables)
        indices = (int(pairs_of(each)["index"]) for each in inside if each["t"] == "Image")
        heights = [self.document.pictures[index][0].height for index in indices]
        is_long = rows > _SHORT_TABLE or len(plain(blocks)) > 1200 or len(heights) > 1
        is_long |= "CodeBlock" in kinds or kinds.count("Para") > 12
        is_long |= any(len(Grid(each).parts(self._line)) > 1 for each in tables)
        # Text that does not refer to a figure by its number counts on where it stands.
        may_move = bool(anchor) or sum(heights) > _TALL_FIGURE
        floats = role == "figure" and may_move and self._depth == 1
        floats &= not is_long and "Note" not in kinds
        if blocks and role_of(blocks[0]) == "caption":
            blocks = [tree.div("heading-caption", blocks[0]["c"][1]), *blocks[1:]]
        options = f"floats: {floats}, breakable: {is_long}".lower()
        return f"#captioned({options})[{anchor}{self.blocks(blocks)}]"

    def _listing(self, block: Node) -> str:
        lines = self.document.listings[int(pairs_of(block)["index"])]
        written, widest = [], 0
        for line in lines:
            column, tokens = 0, []
            for kind, words in line:
                *cells, last = words.split("\t")
                words = ""
                for cell in cells:
                    words += cell + " " * (8 - (column + listings.columns(words + cell)) % 8)
                column += listings.columns(words := words + last)
                tokens.append((kind, words))
            whole = "".join(words for _, words in tokens)
            indent = len(whole) - len(whole.lstrip(" "))
            pieces = (f"code-{kind}({string(w)})" if kind else string(w) for kind, w in tokens)
            written.append(f"({indent},{array(pieces)})")
            widest = max(widest, column)
        has_tabs = str("\t" in block["c"][1]).lower()
        return f"#listing({string(role_of(block))}, {widest}, {has_tabs}, {array(written)})"

    def _table(self, table: Node) -> str:
        is_long = len(tree.rows_of(table)[1]) > _SHORT_TABLE or len(plain(table)) > 1200
        is_long |= sum(each["t"] in _TALL for each in tree.walk(table["c"])) > 12
        is_long |= any(each["t"] in ("Image", "CodeBlock") for each in tree.walk(table))
        grid, written = Grid(table), []
        done: set[int] = set()
        for columns in grid.parts(self._line):
            sides = array(_SIDES.get(table["c"][2][each][0]["t"], "left") for each in columns)
            head, body = (
                array(filter(None, (self._cell(cell, columns, done) for cell in cells)))
                for cells in (grid.head, grid.body)
            )
            look = f"{sides}, {grid.width(columns):.1f}, {str(is_long).lower()}"
            written.append(f"#tabular({pairs_of(table)['index']}, {look}, {head}, {body})")
            done.update(columns)
        return "\n".join(written)

    def _cell(self, cell: Cell, columns: list[int], done: set[int]) -> str:
        """As much of it as is in these columns. An earlier part of the table had those done."""
        if not (across := sum(column in columns for column in cell.columns)):
            return ""
        is_repeated = cell.columns[0] in done
        blocks = tree.rewritten(cell.blocks, _repeatable) if is_repeated else cell.blocks
        content = f"[{self.blocks(blocks).rstrip()}]"
        if (cell.down, across) == (1, 1):
            return content
        return f"table.cell(rowspan: {cell.down}, colspan: {across}, {content})"

    def _heading(self, heading: Node) -> str:
        """Its words are repeated in the contents, so its notes and anchors are given apart."""
        level, (name, classes, _), inlines = heading["c"]
        number = plain(inlines[0]) if inlines and role_of(inlines[0]) == "number" else ""
        words = tree.rewritten(inlines[bool(number) :], _repeatable)
        if words and words[0]["t"] == "Str":
            words[0] = tree.text(words[0]["c"].lstrip())
        notes = [each for each in tree.walk(inlines) if each["t"] == "Note"]
        anchors = [name for name in _anchors(inlines) if name not in _anchors(notes)]
        once = "".join(f"#anchor(<{each}>);" for each in anchors) + self._inlines(notes)
        arguments = f"{level}, {string(number)}, {array(map(string, classes))}, <{name}>"
        return f"#titled({arguments})[{self._inlines(words)}][{once}]"

    def _inlines(self, inlines: list[Node]) -> str:
        return "".join(map(self._inline, inlines))

    def _inline(self, element: Node) -> str:
        content: Any = element.get("c")
        match element["t"]:
            case "Str":
                return f"#{'breakable' * bool(_LONG_WORD.search(content))}({string(content)});"
            case "Code":
                return f"#code({string(content[1])});"
            case "LineBreak":
                return "#linebreak();"
            case "Note":
                outer, self._in_note = self._in_note, True
                body = self.blocks(content).rstrip()
                self._in_note = outer
                return f"#footnote[{body}];"
            case "Link":
                return self._link(element)
            case "Image":
                index = int(pairs_of(element)["index"])
                picture, _ = self.document.pictures[index]
                size = f"{picture.width:.2f}pt, {picture.height:.2f}pt"
                return f'#picture("{index}.{picture.suffix}", {size}, {string(plain(content[1]))});'
            case "Span":
                return self._span(element)
        return f"#{_STYLES[element['t']]}[{self._inlines(content)}];"

    def _link(self, element: Node) -> str:
        _, inlines, (address, _) = element["c"]
        words = self._inlines(inlines)
        if address.startswith("#"):
            return f"#link(<{address[1:]}>)[{words}];"
        # On paper an address must be read, unless the words are the address or a name in code.
        is_read = plain(inlines).strip("/") in address or all(e["t"] == "Code" for e in inlines)
        noted = str(not (is_read or self._in_note)).lower()
        return f"#web({string(address)}, {noted})[{words}];"

    def _span(self, element: Node) -> str:
        (name, _, _), inlines = element["c"]
        role = role_of(element)
        if role == "formula":
            index = int(pairs_of(element)["index"])
            written = self.formula(index)
            return f"#box[{written}];" if self.document.formulas[index][0].is_display else written
        if role == "places":
            names = (place["c"][2][0].removeprefix("#") for place in inlines)
            return f"#pages({array(f'<{name}>' for name in names)});"
        words = self._inlines(inlines)
        words = f"#{role}-span[{words}];" if role in ("number", "badge", "english") else words
        return f"#anchor(<{name}>);{words}" if name else words


def _anchors(inlines: list[Node]) -> list[str]:
    return [e["c"][0][0] for e in tree.walk(inlines) if e["t"] == "Span" and e["c"][0][0]]


def _repeatable(element: Node) -> Node:
    if element["t"] == "Note":
        return tree.text("")
    if element["t"] in ("Link", "Span") and role_of(element) != "formula":
        return tree.span("", element["c"][1])
    if element["t"] == "Div":
        return tree.div(role_of(element), element["c"][1], **pairs_of(element))
    return element
