"""A checked block's HTML, in place of the stub that stood for it during conversion."""

lazy from markdown import Markdown

from geomsan.model.results import Output
from geomsan.render import context
from geomsan.render.blocks import block_html, failure_html, with_headings
from geomsan.render.bounds import note_block
from geomsan.render.origins.table import block_anchor
from geomsan.render.sliders import positions
from geomsan.render.sliders.outputs import moving_block_html
from geomsan.render.tied.blocks import as_shown, with_comment_ties


def block_for(number: int, md: Markdown) -> str:
    conversion = context.current()
    assert conversion
    checked, index = conversion.blocks[number]
    block, outcome = checked.page.blocks[index], checked.outcome(index)
    if block.runs and checked.result is None:
        return "<div></div>"
    try:
        show = moving_block_html if positions.outcomes(checked, index) else block_html
        with conversion.showing(number, outcome):
            html = show(*as_shown(checked.page, index, outcome), md, number)
        if block.ties:
            html = with_headings(with_comment_ties(html, checked, block, conversion), html, md)
        if anchor := block_anchor(block, number, checked, conversion):
            html = with_headings(f"{anchor}{html}", html, md)
    except Exception as error:  # SuperFences would swallow it, and publish the stub.
        message = f"the block's output cannot be shown: {error}"
        conversion.findings.append(checked.page.finding(block.span, "conversion-failed", message))
        html = ""
    if checked is conversion.checked:
        note_block(md, index)
    if block.runs and not isinstance(outcome, Output) and conversion.site.settings.preview:
        return f"{html}{failure_html(checked.at.get(block.start))}"
    return html
