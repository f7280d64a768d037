"""What becomes of a `/// tied` block's own lines before Markdown sees the page."""

from collections.abc import Iterator

from geomsan.checking.judge import Checked
from geomsan.model import marks
from geomsan.model.page import Span, Splice
from geomsan.model.results import Grid, Output
from geomsan.model.tied import Tied
from geomsan.reading.tied.blocks import margin_at
from geomsan.reading.tied.text import JOINER, with_margin
from geomsan.render.blocks import failure_html
from geomsan.render.context import Conversion, Mark
from geomsan.render.fences import INSET
from geomsan.render.sliders import positions
from geomsan.render.sliders.outputs import Outputs
from geomsan.render.tied import kept, tables


def tied_edits(tied: Tied, checked: Checked, conversion: Conversion) -> Iterator[Splice]:
    """The table or the fence is left on its own, so that a caption finds it."""
    page, outcome = checked.page, checked.outcome(tied)
    finding = checked.at.get(tied.start, tied.fault) if conversion.site.settings.preview else None
    margin = page.source.text[slice(*margin_at(page, tied.start))]
    moves = bool(positions.outcomes(checked, tied))

    def inset(span: Span, html: str) -> Splice:
        conversion.insets.append(html)
        return *span, with_margin(f"\n```{INSET}\n{len(conversion.insets) - 1}\n```\n", margin)

    def inline(html: str) -> str:
        conversion.marks.append(Mark(checked, None, html, ""))
        return marks.opening(len(conversion.marks) - 1) + marks.closing()

    if finding and isinstance(outcome, Output):
        yield inset(tied.span, kept.drifted_html(page, tied, outcome, finding))
        return
    if moves and tied.is_output:
        name = tables.slot_name(conversion, checked, tied)
        html = kept.html(Outputs(conversion), page, tied, outcome)
        yield inset(tied.span, f'<div class="gs-output" data-gs-block="{name}">{html}</div>')
        return
    yield inset(tied.opener, failure_html(finding)) if finding else (*tied.opener, "")
    yield *tied.closer, ""
    if not tied.body:
        return
    body = page.source.text[slice(*tied.body)]
    if tied.is_output and JOINER in body:
        yield *tied.body, body.replace(f"8{JOINER}<", "8<")
    elif finding and isinstance(outcome, Grid):
        yield from tables.drifted_rows(tied, outcome, margin, inline)
    elif moves:
        at = tied.body[0] + body.startswith("|")
        name = tables.slot_name(conversion, checked, tied)
        yield at, at, inline(f'<span data-gs-rows="{name}"></span>')
