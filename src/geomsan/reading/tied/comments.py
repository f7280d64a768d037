"""Ties in the comments of executed Python."""

import re
from collections.abc import Iterator

from geomsan.model.languages import PROMPTS, PYTHON_LANGUAGES
from geomsan.model.page import Block, Page, Tie, blanked, spliced
from geomsan.model.patterns import deferred
from geomsan.reading import ties
from geomsan.reading.prose import stretches
from geomsan.reading.strings import tokens

# Where a block's nth tie stands in the code that is run.
STAND_IN = deferred(r"⟬(\d++)⟭")
_MARKUP = deferred(r"\] ?\{ ?[=~?@-]")
# Python's own tokenizer stops at a notebook's magics, and at the first fault in the code.
_STRING_OR_COMMENT = deferred(
    r"""(\"{3}|'{3})(?:\\.|(?!\1)[^\\])*+\1?|(["'])(?:\\.|(?!\2)[^\\\n])*+\2?|(#[^\n]*+)""",
    re.DOTALL,
)


def read_comments(page: Page) -> None:
    """Add the ties in the comments of the page's blocks, and take their markup out of the code."""
    for index, block in enumerate(page.blocks):
        is_python = block.language in PYTHON_LANGUAGES and not block.code.startswith("%%")
        if is_python and _MARKUP.search(block.code):
            page.blocks[index] = _read(page, block)
            page.ties += page.blocks[index].ties
    page.ties.sort(key=lambda tie: tie.start)


def _read(page: Page, block: Block) -> Block:
    source = page.source
    shown, bare = block.code.split("\n"), block.code.split("\n")
    found: list[Tie] = []
    for number, column in _comments(block):
        index = source.line_index(block.start) + 1 + number
        start, end = source.line_starts[index] - 1, source.line_starts[index + 1] - 1
        # Tabs and margins move columns, but not which # it is.
        for _ in range(shown[number].count("#", 0, column + 1)):
            start = source.text.index("#", start + 1)
        comment, code = source.text[start:end], shown[number][:column]
        own = list(_ties(page, comment, start))
        spans = [(tie.start - start, tie.end - start) for tie in own]
        texts = [(*span, tie.written) for span, tie in zip(spans, own, strict=True)]
        stand_ins = [(*span, f"⟬{n}⟭") for n, span in enumerate(spans, len(found))]
        shown[number], bare[number] = (code + spliced(comment, each) for each in (texts, stand_ins))
        found += own
    if not found:
        return block
    return block._replace(code="\n".join(shown), bare_code="\n".join(bare), ties=tuple(found))


def _comments(block: Block) -> Iterator[tuple[int, int]]:
    """The line and column, from 0, of each that may hold a tie."""
    code = block.code
    if block.language == "pycon":
        code = "\n".join(line * line.startswith(PROMPTS) for line in code.split("\n"))
    line = done = 0
    for token in tokens(_STRING_OR_COMMENT, code, 0, len(code)):
        if token[3] and _MARKUP.search(token[3]):
            line, done = line + code.count("\n", done, token.start()), token.start()
            yield line, done - code.rfind("\n", 0, done) - 1


def _ties(page: Page, comment: str, at: int) -> Iterator[Tie]:
    prose = blanked(comment, [(s.start, s.end) for s in stretches(comment) if s.kind == "code"])
    done = 0
    for tie in sorted(ties.scan(comment, prose, []), key=lambda tie: tie.start):
        span = at + tie.start, at + tie.end
        if not isinstance(tie, Tie):
            page.fault(span, "malformed-tie", tie.message)
        elif tie.start < done:
            page.fault(span, "misplaced-tie", "in a comment, a tie cannot hold another")
        else:
            done = tie.end
            start, text_end, end, first, last = (at + offset for offset in tie[3:8])
            yield Tie(*tie[:3], start, text_end, end, first, last, None, in_comment=True)
