"""A checked page as the Markdown to convert: ties become marks, and blocks become stubs."""

from collections.abc import Iterator
from html import escape

from geomsan import numbers
from geomsan.checking.judge import Checked
from geomsan.model import marks
from geomsan.model.page import Span, Splice, Tie, spliced
from geomsan.reading.particles import particle_after
from geomsan.reading.prose import stretches
from geomsan.reading.wording import shown
from geomsan.render.context import Conversion, Mark
from geomsan.render.fences import STUB
from geomsan.render.notes import note
from geomsan.render.sliders import positions
from geomsan.render.tied.markers import tied_edits


def prepare(checked: Checked, conversion: Conversion) -> str:
    page = checked.page
    edits: list[Splice] = []
    # A table that is at fault as a whole has no verdict on its cells.
    faulty = (tied for tied in page.tied if tied.start in checked.at)
    unjudged = {tie.start for tied in faulty for row in tied.rows for tie in row.cells}
    for tie in page.ties:
        if not (tie.in_comment or tie.start in unjudged):
            edits += _tie_edits(tie, checked, conversion)
    for index, block in enumerate(page.blocks):
        conversion.blocks.append((checked, index))
        edits.append(_fence(checked, (block.start, block.end), STUB, len(conversion.blocks) - 1))
    for index, region in enumerate(page.regions):
        slashes = page.source.text[region.start : region.header_end].partition("explore")[0]
        header = f"{slashes}explore | {len(conversion.regions)}"
        conversion.regions.append((checked, index))
        edits.append((region.start, region.header_end, header))
    for tied in page.tied:
        edits += tied_edits(tied, checked, conversion)
    if conversion.site.settings.preview:
        edits += _preview_edits(checked, conversion)
    return spliced(page.source.text, edits)


def _fence(checked: Checked, span: Span, language: str, body: object) -> Splice:
    text = checked.page.source.text
    prefix = text[text.rfind("\n", 0, span[0]) + 1 : span[0]]
    return *span, f"```{language}\n{prefix}{body}\n{prefix}```"


def _mark(conversion: Conversion, mark: Mark) -> str:
    conversion.marks.append(mark)
    return marks.opening(len(conversion.marks) - 1)


def _tie_edits(tie: Tie, checked: Checked, conversion: Conversion) -> Iterator[Splice]:
    number = len(conversion.marks)
    kind = {"?": " gs-claim", "@": " gs-quoted", "-": " gs-waived"}.get(tie.mode, "")
    finding = checked.at.get(tie.start) if conversion.site.settings.preview else None
    tags = f'<span class="gs-tie{kind}" data-gs="{number}">', "</span>"
    if tie.formula:  # A script in the browser typesets it, and would stop at a tag.
        tags = "", ""
    elif finding:
        tags = (
            f'<span class="gs-tie gs-wrong{kind}" data-gs="{number}">',
            f"{note(finding)}</span>",
        )
    opening = _mark(conversion, Mark(checked, tie, *tags))
    closing = marks.closing()
    if finding and tie.formula and tie.mode == "?":
        opening, closing = opening + r"{\color{red}\xcancel{", "}}" + closing
    before, after = tie.between(opening, closing, checked.page.source.text)
    yield before

    moving = positions.particles(checked, tie)
    if moving and not (tie.formula and moving[0][0] < tie.formula[1]):  # Else it is typeset anew.
        (start, end), forms = moving
        conversion.particles[len(conversion.marks)] = checked, tie, forms
        tag = f'<span data-gs-particle="{len(conversion.marks)}">'
        yield start, start, _mark(conversion, Mark(checked, None, tag, "</span>"))
        yield end, end, marks.closing()

    value = checked.value(tie)
    if conversion.site.settings.preview and tie.is_value and (finding or value is None):
        yield from _both_values(tie, checked, conversion, value)
    yield after  # Last, for in an empty cell all of these have one place.


def _both_values(
    tie: Tie, checked: Checked, conversion: Conversion, value: numbers.Value | None
) -> Iterator[Splice]:
    """The written number struck out, and beside it what the code gives now."""
    new = "?" if value is None else shown(checked.page, tie, value)
    if tie.formula:
        text = rf"{{\color{{red}}{{{tie.written} \to {new}}}}}"
    else:
        both = f"<del>{escape(tie.written)}</del> <ins>{escape(new)}</ins>"
        text = _mark(conversion, Mark(checked, None, both, "")) + marks.closing()
    yield tie.written_start, tie.written_end, text
    if value is not None and (particle := particle_after(checked.page, tie, new)):
        yield *particle[0], particle[1]


def _preview_edits(checked: Checked, conversion: Conversion) -> Iterator[Splice]:
    page = checked.page
    flagged = page.malformed | {s: checked.at[s[0]] for s in page.untied if s[0] in checked.at}
    formulas = [s for s in stretches(page.source.text) if s.is_maths] if flagged else []
    for span, finding in flagged.items():
        if span in page.fences:
            yield _fence(checked, span, "text", f"{finding.place}: {finding.message}")
        elif finding.code == "bad-slider":  # In a paragraph above, for a header has to stay whole.
            text = page.source.text
            margin = text[text.rfind("\n", 0, span[0]) + 1 : span[0]]
            cause = f'<span class="gs-wrong">{escape(f"{finding.place}: {finding.message}")}'
            mark = _mark(conversion, Mark(checked, None, cause, "</span>")) + marks.closing()
            yield span[0], span[0], f"{mark}\n{margin}\n{margin}"
        elif not any(formula.start <= span[0] < formula.end for formula in formulas):
            opening = '<span class="gs-wrong">'
            mark = _mark(conversion, Mark(checked, None, opening, f"{note(finding)}</span>"))
            yield span[0], span[0], mark
            yield span[1], span[1], marks.closing()
