"""Has Typst set the document."""

import json
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import typst

from geomsan.export.document.listings import COLOURS
from geomsan.export.document.value import Document, Unfit
from geomsan.export.fonts import Fonts
from geomsan.export.pdf.markup import Markup
from geomsan.export.site import Site
from geomsan.model.findings import CannotRun, Finding

_IMPORT = '#import "book.typ": *\n'
_MARGINS = 0.14, 0.125  # Inside and outside, as shares of the paper's width.


def write(document: Document, site: Site, scratch: Path) -> bytes:
    line = site.options.page_size[0] * 72 / 25.4 * (1 - sum(_MARGINS)) / site.options.font_size
    fonts, markup = Fonts(site, scratch), Markup(document, line)
    body = markup.blocks(document.blocks)
    if findings := [*markup.findings, *_missing_glyphs(document, fonts)]:
        raise Unfit(findings)
    shutil.copy(Path(__file__).with_name("book.typ"), scratch)
    (scratch / "book.json").write_text(json.dumps(_facts(document, site, fonts)), "utf-8")
    for index, (picture, _) in enumerate(document.pictures):
        (scratch / f"{index}.{picture.suffix}").write_bytes(picture.data)
    if document.cover:
        (scratch / f"cover.{document.cover.suffix}").write_bytes(document.cover.data)

    def compiled(source: str) -> bytes:
        (main := scratch / "main.typ").write_text(_IMPORT + source, "utf-8")
        pdf: bytes = typst.compile(main, root=scratch, font_paths=fonts.typst)
        return pdf

    try:
        return compiled(f"#show: book\n{body}")
    except typst.TypstError as error:
        findings = list(_illegible(document, error.diagnostic))
        if findings := findings or list(_culprits(document, markup, compiled)):
            raise Unfit(findings) from None
        raise CannotRun(f"Typst cannot set the book: {error.message}") from None


def _facts(document: Document, site: Site, fonts: Fonts) -> dict[str, object]:
    language = document.language.replace("_", "-").partition("-")[0].lower()
    return {
        "title": document.title,
        "subtitle": document.subtitle,
        "authors": document.authors,
        "language": language if language.isalpha() and len(language) in (2, 3) else "en",
        "contents": document.words.contents,
        "cover": document.cover and f"cover.{document.cover.suffix}",
        "page": site.options.page_size,
        "margins": _MARGINS,
        "size": site.options.font_size,
        "fonts": fonts.families,
        "colours": COLOURS,
    }


def _missing_glyphs(document: Document, fonts: Fonts) -> Iterator[Finding]:
    for character in fonts.lacking(document.characters):
        for spot in document.characters[character]:
            yield from spot.glyph_findings(character)


def _illegible(document: Document, diagnostic: str) -> Iterator[Finding]:
    reason = "it fits the page only in type too small to read; split it, or use a larger page"
    faults = set(re.findall(r'panicked with: "?illegible (\w+) (\d+)', diagnostic))
    for index in (int(index) for kind, index in faults if kind == "formula"):
        yield from document.formulas[index][1].formula_findings(reason)
    for index in (int(index) for kind, index in faults if kind == "table"):
        message = f"this table cannot be exported: {reason}"
        yield from document.tables[index].findings("no-paper-form", message)


def _culprits(
    document: Document, markup: Markup, compiled: Callable[[str], bytes]
) -> Iterator[Finding]:
    """The formulas and pictures that Typst refuses on their own."""
    formulas = [markup.formula(index) for index in range(len(document.formulas))]
    for index, reason in _refused(list(enumerate(formulas)), compiled):
        yield from document.formulas[index][1].formula_findings(reason)
    images = [f'#image("{n}.{each.suffix}")' for n, (each, _) in enumerate(document.pictures)]
    for index, reason in _refused(list(enumerate(images)), compiled):
        picture, spot = document.pictures[index]
        yield from spot.picture_findings(reason, picture.address)


def _refused(
    parts: Sequence[tuple[int, str]], compiled: Callable[[str], bytes]
) -> Iterator[tuple[int, str]]:
    try:
        compiled("\n\n".join(source for _, source in parts))
    except typst.TypstError as error:
        if len(parts) == 1:
            yield parts[0][0], error.message
        elif parts:
            yield from _refused(parts[: len(parts) // 2], compiled)
            yield from _refused(parts[len(parts) // 2 :], compiled)
