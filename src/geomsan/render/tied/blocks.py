"""An executed block whose output is kept, or whose comments hold ties."""

import re
from html import escape
from typing import cast

from geomsan.checking.judge import Checked
from geomsan.model import marks
from geomsan.model.page import Block, Page, Tie
from geomsan.model.patterns import deferred
from geomsan.model.results import Outcome, Output
from geomsan.reading.particles import particle_after
from geomsan.reading.tied.comments import STAND_IN
from geomsan.reading.wording import shown
from geomsan.render.context import Conversion, Mark
from geomsan.render.notes import note
from geomsan.render.sliders import positions

_WITH_NEXT_WORD = deferred(f"{STAND_IN.pattern}([가-힣]*+)")


def as_shown[Result: Outcome](page: Page, index: int, outcome: Result) -> tuple[Block, Result]:
    """With stand-ins for the ties in its comments, and without the text that is kept below."""
    block = page.blocks[index]
    block = block._replace(code=block.bare_code or block.code)
    if index not in page.kept_blocks or not isinstance(outcome, Output):
        return block, outcome
    rest = tuple(display for display in outcome.displays if display.kind != "stdout")
    options = block.options | {"result": "", "html": False}
    if options["source"] not in ("", "console") and not (outcome.figures or rest):
        options["source"] = "above"  # A tab for the result would be empty.
    return block._replace(options=options), cast(Result, outcome._replace(text="", displays=rest))


def with_comment_ties(html: str, checked: Checked, block: Block, conversion: Conversion) -> str:
    """Only a tie that the HTML shows gets a mark, so one in hidden code is not published."""

    def marked(mark: Mark, text: str) -> str:
        conversion.marks.append(mark)
        return f"{marks.opening(len(conversion.marks) - 1)}{text}{marks.closing()}"

    def show(found: re.Match[str]) -> str:
        if int(found[1]) >= len(block.ties):
            return found[0]
        tie, after = block.ties[int(found[1])], found[2]
        number, text, tags = len(conversion.marks), escape(tie.written), ("", "")
        if conversion.site.settings.preview and (finding := checked.at.get(tie.start)):
            tags = f'<span class="gs-wrong" data-gs="{number}">', f"{note(finding)}</span>"
            if (value := checked.value(tie)) is not None:
                text = f"<del>{text}</del> <ins>{escape(shown(checked.page, tie, value))}</ins>"
        elif positions.outcomes(checked, tie):
            tags = f'<span data-gs="{number}">', "</span>"
        text = marked(Mark(checked, tie, *tags), text)
        moving = positions.particles(checked, tie)
        if moving and moving[0][0] == tie.end:
            length = moving[0][1] - tie.end
            conversion.particles[number + 1] = checked, tie, moving[1]
            tag = f'<span data-gs-particle="{number + 1}">'
            after = marked(Mark(checked, None, tag, "</span>"), after[:length]) + after[length:]
        return text + after

    return _WITH_NEXT_WORD.sub(show, str(html))


def at_position(html: str, checked: Checked, block: Block, position: int, false: str) -> str:
    """With the ties in its comments as they read at one position. `false` labels a failed claim."""

    def show(found: re.Match[str]) -> str:
        if int(found[1]) >= len(block.ties):
            return found[0]
        tie: Tie = block.ties[int(found[1])]
        words, after = positions.words(checked, tie) if tie.is_value else [], found[2]
        word = words[position] if words else tie.written
        particle = particle_after(checked.page, tie, word) if words else None
        if particle and particle[0][0] == tie.end:
            after = particle[1] + after[particle[0][1] - tie.end :]
        truths = positions.truths(checked, tie) if tie.mode == "?" else []
        if truths and not truths[position]:
            return f'<span data-gs-false="{escape(false)}">{escape(word)}</span>{after}'
        return escape(word) + after

    return _WITH_NEXT_WORD.sub(show, html)
