"""The ties in Markdown that a block prints or a cell displays."""

import re
from itertools import accumulate

_MARKUP = re.compile(r"\][\s>]*+\{\s*+[=~?]")


def expressions(markdown: str) -> list[str]:
    """Those outside code spans, fences and comments."""
    if not _MARKUP.search(markdown):
        return []
    # Few blocks print a tie, and these would slow the start of every worker.
    from markdown import Markdown

    from geomsan.model.page import Tie, blanked
    from geomsan.reading import ties
    from geomsan.reading.fences import find_fences
    from geomsan.reading.prose import stretches

    lines = markdown.splitlines()
    text = "\n".join(lines)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    fences = find_fences(Markdown(extensions=["pymdownx.superfences"]), lines)
    prose = blanked(text, [(starts[f.first], starts[f.last + 1] - 1) for f in fences])
    found = list(stretches(prose))
    prose = blanked(prose, [(s.start, s.end) for s in found if s.kind in ("code", "comment")])
    scanned = ties.scan(text, prose, [stretch for stretch in found if stretch.is_maths])
    return [tie.expression for tie in scanned if isinstance(tie, Tie) and tie.computed]
