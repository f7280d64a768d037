"""Take formulas out of a page before Markdown can misread them, and put them back typeset."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.serializers import to_html_string
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, STX

from geomsan.book import mathjax, slots
from geomsan.book.maths import COUNTED_BY_KATEX, ROW_NUMBER, BadFormula, Macros, text_of, typeset
from geomsan.model import marks
from geomsan.model.constructs import Fault
from geomsan.model.patterns import deferred
from geomsan.reading.constructs import EQUATION_LABEL, VERBATIM, formula_key, formula_spans
from geomsan.reading.prose import Stretch, indented_code, stretches, unquoted
from geomsan.render import context, displays

_PLACEHOLDER = f"{STX}gsmath:%s{ETX}"
_PLACEHOLDERS = deferred(_PLACEHOLDER % r"(\d+)")
_TAG = deferred(r"<[a-zA-Z][^<>]*+>")
_PIECES = deferred(f"{VERBATIM.pattern}|{_TAG.pattern}|{_PLACEHOLDERS.pattern}", VERBATIM.flags)


class _Formula(NamedTuple):
    source: str
    html: str
    text: str
    fault: str
    key: str


class _Formulas:
    """The formulas of the page being converted."""

    def __init__(self, report: Callable[[Fault], None], macros: Macros, in_book: bool) -> None:
        self.report, self.macros, self.in_book = report, dict(macros), in_book
        self.is_jupyters = is_jupyters()
        if self.is_jupyters and (conversion := context.current()):
            # A cell's output is converted before the text above it.
            self.macros |= mathjax.first_definitions(conversion.checked.page.source.text)
        self.found: list[_Formula] = []
        self.in_headings = False  # True while the contents and the title are read off the headings.

    def typeset(self, tex: str, display: bool) -> str:
        if not self.is_jupyters:
            return typeset(tex, display, self.macros)
        tex, defined = mathjax.definitions(tex)
        self.macros.update(defined)
        try:
            return typeset(tex, display, self.macros)
        except BadFormula:
            tex = mathjax.translated(tex)
            macros = {name: mathjax.translated(body) for name, body in self.macros.items()}
            return typeset(tex, display or bool(mathjax.NEEDS_DISPLAY.search(tex)), macros)


def is_jupyters() -> bool:
    """Whether the text being converted was written for Jupyter: a notebook, or a display."""
    conversion = context.current()
    return displays.converting.get() or bool(conversion and conversion.notebook)


def register(
    md: Markdown, report: Callable[[Fault], None], macros: Macros, *, in_book: bool = True
) -> None:
    formulas = _Formulas(report, macros, in_book)
    md.ESCAPED_CHARS = [*md.ESCAPED_CHARS, "$"]
    md.preprocessors.register(_Extract(md, formulas), "gs-formulas", 22)
    md.treeprocessors.register(_Phase(formulas, in_headings=True), "gs-headings-begin", 9)
    md.treeprocessors.register(_Phase(formulas, in_headings=False), "gs-headings-end", -100)
    md.postprocessors.register(_Restore(formulas), "gs-formulas", 28)  # Just after raw HTML.


class _Extract(Preprocessor):
    def __init__(self, md: Markdown, formulas: _Formulas) -> None:
        super().__init__(md)
        self.formulas = formulas

    def run(self, lines: list[str]) -> list[str]:
        text = "\n".join(lines)
        found = self.formulas.found = []
        candidates = list(formula_spans(text, list(stretches(text))))
        in_code = indented_code(self.md, text, [(start, end) for start, end, _ in candidates])
        pieces, done = [], 0
        for start, end, stretch in candidates:
            # To Jupyter, `\[1\]` and a lone `$$` are text.
            is_text = not stretch or text.startswith((r"\[", r"\("), start)
            if (start, end) in in_code or (is_text and not self.formulas.in_book):
                continue
            pieces += [text[done:start], _PLACEHOLDER % len(found)]
            found.append(_formula(text, stretch, self.formulas) if stretch else _unpaired())
            done = start + len(found[-1].source)
        return "".join([*pieces, text[done:]]).split("\n")


def _formula(text: str, stretch: Stretch, formulas: _Formulas) -> _Formula:
    display = stretch.kind == "display-maths"
    label = EQUATION_LABEL.match(text, stretch.end) if display else None
    source = text[stretch.start : label.end() if label else stretch.end]
    tex = text[stretch.inner_start : stretch.inner_end]
    if "\n" in tex:
        tex = unquoted(tex, text[text.rfind("\n", 0, stretch.start) + 1 : stretch.start])
    try:
        element, fault = formulas.typeset(tex, display), ""
    except BadFormula as error:
        element, fault = _broken(source), f"bad formula: {error}"
    plain = marks.strip(tex) if fault else text_of(element)
    key = formula_key(text[stretch.start : stretch.end])
    if not formulas.in_book:  # Nothing counts across pages, so KaTeX's style sheet counts.
        anchor = f'<span id="{html.escape(label[1])}"></span>' if label else ""
        return _Formula(
            source, anchor + element.replace(ROW_NUMBER, COUNTED_BY_KATEX), plain, fault, key
        )
    return _Formula(source, _numbered(element, label[1] if label else ""), plain, fault, key)


def _numbered(element: str, label: str) -> str:
    """The label names the first numbered row, or else the whole formula."""

    def number(name: str) -> str:
        return to_html_string(slots.number("equation", name))

    element, *rows = element.split(ROW_NUMBER)
    for index, row in enumerate(rows):
        element += ROW_NUMBER + number("" if index else label) + row
    if not label:
        return element
    beside = "" if rows else number(label)
    return f'<span class="gs-equation" id="{html.escape(label)}">{element}{beside}</span>'


def _unpaired() -> _Formula:
    fault = "`$$` has no partner; a formula cannot hold a blank line, and a dollar sign is `\\$`"
    return _Formula("$$", _broken("$$"), "$$", fault, "$$")


def _broken(source: str) -> str:
    return f'<code class="gs-broken">{html.escape(source)}</code>'


class _Phase(Treeprocessor):
    def __init__(self, formulas: _Formulas, *, in_headings: bool) -> None:
        self.formulas = formulas
        self.in_headings = in_headings

    def run(self, root: Element) -> None:
        self.formulas.in_headings = self.in_headings


class _Restore(Postprocessor):
    """The contents and the title run the postprocessors on each heading, and get plain text."""

    def __init__(self, formulas: _Formulas) -> None:
        self.formulas = formulas

    def run(self, text: str) -> str:
        return _PIECES.sub(self._piece, text) if _PLACEHOLDERS.search(text) else text

    def _piece(self, piece: re.Match[str]) -> str:
        if piece[1]:  # Raw HTML whose dollars are not maths.
            escape = str if piece[1].lower() in ("script", "style") else html.escape
            return _PLACEHOLDERS.sub(lambda m: escape(self._at(m[1]).source), piece[0])
        if piece[2] and not self.formulas.in_headings:
            return self._show(piece[2]).html
        return _PLACEHOLDERS.sub(lambda m: html.escape(self._show(m[1]).text), piece[0])

    def _at(self, index: str) -> _Formula:
        return self.formulas.found[int(index)]

    def _show(self, index: str) -> _Formula:
        formula = self._at(index)
        if formula.fault:
            self.formulas.report(
                Fault("formula", _as_read(formula.key), "bad-formula", formula.fault)
            )
        return formula


def _as_read(key: str) -> str:
    """A formula with a tie has been rewritten, and the tie's number leads back to it."""
    conversion = context.current()
    for number in marks.numbers(key):
        if conversion and (mark := conversion.marks[number]).tie and mark.tie.formula:
            return formula_key(mark.checked.page.source.text[slice(*mark.tie.formula)])
    return marks.strip(key)
