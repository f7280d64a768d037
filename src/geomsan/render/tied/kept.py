"""Kept output where it is not simply its fence: under a slider, or drifted in the preview."""

from html import escape
from typing import TYPE_CHECKING

from geomsan.checking.tied import differences
from geomsan.model.findings import Finding
from geomsan.model.page import Page
from geomsan.model.results import Failure, Outcome, Output
from geomsan.model.tied import Tied
from geomsan.reading.tied.blocks import kept_fence
from geomsan.reading.tied.refills import printed
from geomsan.reading.tied.text import JOINER, fenced
from geomsan.render.blocks import failure_html
from geomsan.render.notes import note

if TYPE_CHECKING:
    from geomsan.render.sliders.outputs import Outputs


def html(outputs: Outputs, page: Page, tied: Tied, outcome: Outcome) -> str:
    """With the language and the options of the author's fence."""
    if not isinstance(outcome, Output):
        return failure_html(outcome.message if isinstance(outcome, Failure) else None)
    fence = fenced(printed(outcome), kept_fence(page, tied)[0])
    return outputs.md.reset().convert(fence).replace(JOINER, "")


def drifted_html(page: Page, tied: Tied, output: Output, finding: Finding) -> str:
    """The lines that went struck out, and those that came beside them."""
    forms = {"-": "<del>{}</del>", "+": "<ins>{}</ins>", " ": "{}"}
    changes = differences(kept_fence(page, tied)[1], printed(output))
    lines = "\n".join(forms[sign].format(escape(line)) for sign, line in changes)
    return f'<div class="gs-wrong gs-kept"><pre>{lines}</pre>{note(finding)}</div>'
