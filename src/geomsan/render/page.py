"""What is done to a page's HTML once Markdown has converted it."""

import re

from geomsan.model.patterns import deferred
from geomsan.render.context import Conversion
lazy from geomsan.render.origins.table import add_origins
lazy from geomsan.render.sliders.slots import add_sliders

_TIE = deferred(r' data-gs="(\d+)"')
# What sliders and origins add around the author's text. Neither holds another of its own tag.
APPARATUS = deferred(r'<(fieldset|section) class="gs-(?:controls|colophon)".*?</\1>', re.DOTALL)


def complete(html: str, conversion: Conversion) -> str:
    # A build with a full cache converts nothing, and need not load these.
    conversion.place_faults()
    _require_published(html, conversion)
    html = add_sliders(html, conversion)
    conversion.place_faults()
    return add_origins(html, conversion)


def _require_published(html: str, conversion: Conversion) -> None:
    """What is checked is what is published: a tie that Markdown dropped is a fault."""
    if conversion.findings:  # A bad formula has already said so for the ties in it.
        return
    published = conversion.published | set(map(int, _TIE.findall(html)))
    for number, mark in enumerate(conversion.marks):
        if mark.tie and number not in published:
            message = "this tie is checked but not published: Markdown drops the text around it"
            page = mark.checked.page
            conversion.findings.append(page.finding(mark.tie.span, "unpublished-tie", message))
