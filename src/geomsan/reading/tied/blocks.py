"""Finds the `/// tied` blocks of a page."""

import re
from bisect import bisect_left
from collections.abc import Callable

from geomsan.model.page import Page, Span
from geomsan.model.patterns import deferred
from geomsan.model.tied import Tied
from geomsan.reading import ties
from geomsan.reading.slashes import SlashBlock, slash_blocks
from geomsan.reading.tied.tables import Malformed, read_table
from geomsan.reading.tied.text import output_lines

_LINE = deferred(r"^[ \t>]*+([^\n]++)", re.MULTILINE)
_AFTER_BULLET = deferred(r"^[ \t>]*+(?:[-*+:]|\d++\.) ++(/{3,}+ *+tied\b.*)", re.MULTILINE)


def find_tied(
    page: Page, prose: str, outside_code: Callable[[list[Span]], Callable[[Span], bool]]
) -> list[Tied]:
    """`prose` is the page's text without code. Faults are added to the page."""
    if "tied" not in prose:
        return []
    blocks = [block for block in slash_blocks(prose) if block.name == "tied"]
    strays = [stray.span(1) for stray in _AFTER_BULLET.finditer(prose)]
    is_shown = outside_code([*strays, *(block.first_line for block in blocks)])
    for span in filter(is_shown, strays):
        page.fault(span, "bad-tied-block", "`/// tied` needs a line of its own")
    found: list[Tied] = []
    for block in blocks:
        if not is_shown(block.first_line) or (found and block.first_line[0] < found[-1].span[1]):
            continue
        end = block.end or block.opener.end()
        closer = prose.index("/", prose.rfind("\n", 0, end)) if block.end else end
        tied = Tied("", block.first_line, (closer, end))
        try:
            found.append(_read(page, prose, block, tied))
        except Malformed as fault:
            page.fault(fault.span, "bad-tied-block", fault.message)
            found.append(tied._replace(fault=page.faults[-1]))
    return found


def _read(page: Page, prose: str, block: SlashBlock, tied: Tied) -> Tied:
    text = page.source.text
    before, bar, argument = text[slice(*block.opener.span(4))].partition("|")
    if not block.end:
        raise Malformed(tied.opener, f"this tied block has no closing {block.opener[2]}")
    if before.strip() or (bar and not argument.strip()):
        usage = "write `/// tied | expression` for a table, or `/// tied` for what a block prints"
        raise Malformed(tied.opener, usage)
    lines = [line.span(1) for line in _LINE.finditer(text, tied.opener[1], tied.closer[0])]
    if lines:
        tied = tied._replace(body=(lines[0][0], lines[-1][1]))
        own, opener = (text[slice(*margin_at(page, at))] for at in (lines[0][0], tied.start))
        if len(own.expandtabs(4)) >= len(opener.expandtabs(4)) + 4:
            raise Malformed(lines[0], "indent this no further than its `/// tied`")
    if bar:
        expression, problem = ties.expression_of("=", argument.strip())
        if problem:
            raise Malformed(tied.opener, problem)
        return read_table(page, prose, tied._replace(expression=expression), lines)
    if tied.body and page.fences[bisect_left(page.fences, tied.body) :][:1] != [tied.body]:
        message = "kept output is one fence and nothing more; a table needs `/// tied | expression`"
        raise Malformed(lines[0], message)
    return tied


def margin_at(page: Page, offset: int) -> Span:
    """What stands before the offset on its line."""
    return page.source.line_starts[page.source.line_index(offset)], offset


def kept_fence(page: Page, tied: Tied) -> tuple[str, list[str]]:
    """The first line of its fence, and the output that it holds."""
    if not tied.body:
        return "```text", []
    start, end = margin_at(page, tied.body[0])
    opening, *lines, _ = page.source.text[slice(*tied.body)].split("\n")
    margin = re.compile(rf"^[ \t>]{{0,{end - start}}}")
    return opening, output_lines("\n".join(margin.sub("", line, count=1) for line in lines))
