"""Reads the table of a `/// tied | expression` block, as Markdown's tables extension does."""

import re
from collections import Counter
from itertools import pairwise

from geomsan import numbers
from geomsan.model import limits
from geomsan.model.page import Page, Span, Tie
from geomsan.model.patterns import deferred
from geomsan.model.tied import Alignment, Column, Row, TableCell, Tied
from geomsan.reading import ties
from geomsan.reading.tied.text import cell_text, width

DASHES = ("", "-", "--", "---", "–", "—", "―", "−")
_BAR = deferred(r"\\.|\|")
_RULE = deferred(r" *+:?-*+:? *+")
_WHOLE = deferred(r"[-−]?\d[\d,]*+")
_PLAIN = r"((?:\\.|[^\\{}])+?)"
# Each has what comes before the text, the text, and what comes after.
_WRAPPINGS = [
    deferred(pattern)
    for pattern in (
        r"()(.+?)((?<!\\)\[\^[^\[\]]++\])",
        *(
            f"({re.escape(sign)}){_PLAIN.format(sign[0])}({re.escape(sign)})"
            for sign in ("***", "**", "*", "==")
        ),
        r"(__?+)(.*(?<![\\_])|.*\\[\\_])(\1)",
        r"(<(?:b|strong|i|em|u|mark)>)([^<>]++)(</\w++>)",
        r"(\[\[)([^\[\]|]++)(\]\])",
        r"(\[)((?:\\.|[^\\\[\]])++)(\]\([^()]*+\))",
    )
]


class Malformed(Exception):
    def __init__(self, span: Span, message: str) -> None:
        self.span, self.message = span, message


def read_table(page: Page, prose: str, tied: Tied, lines: list[Span]) -> Tied:
    """`lines` are those of the block that are not blank, without their margins."""
    if not lines:
        return tied
    text = page.source.text
    for above, line in pairwise(lines):
        if text.count("\n", above[1], line[0]) > 1:
            raise Malformed(line, "a tied block holds one table and nothing more")
    head = prose[slice(*lines[0])].rstrip(" ")
    borders = head.startswith("|"), head.endswith("|") and not head.endswith(r"\|")
    slots = [_slots(prose, line, any(borders)) for line in lines]
    rule = [text[slice(*slot)] for slot in slots[1]] if len(lines) > 1 else []
    if "|" not in head or len(rule) != len(slots[0]) or not all(map(_RULE.fullmatch, rule)):
        message = (
            "a tied table begins with a header, and a line like | --- | that has as many cells"
        )
        raise Malformed(lines[0], message)
    if (len(lines) - 2) * len(rule) > 2 * limits.TABLE_CELLS:  # An index is not counted.
        raise Malformed(tied.opener, f"this table has more than {limits.TABLE_CELLS:,} cells")
    for line, row in zip(lines[2:], slots[2:], strict=True):
        if len(row) != len(rule):
            raise Malformed(line, f"the header has {len(rule)} cells, and this row has {len(row)}")
        if raw := ties.RAW.search(prose, *line):
            raise Malformed(raw.span(), "each cell of a tied table is a tie already")

    bodies = [[_unwrapped(text[slice(*slot)].strip()) for slot in row] for row in slots[2:]]
    widths = {tuple(width(text[slice(*slot)]) for slot in row) for row in slots[:1] + slots[2:]}
    is_lined_up = len(widths) == 1 and (bool(bodies) or tuple(map(len, rule)) in widths)
    dashes = Counter(written for row in bodies for _, written, _ in row if written in DASHES)
    columns = tuple(
        Column(
            cell_text(text[slice(*slots[0][index])].strip()),
            _alignment(rule[index].strip()),
            min(widths)[index] if is_lined_up else 0,
            _model([cell_text(row[index][1]) for row in bodies]),
            _shared_wrapping([row[index] for row in bodies]),
            dashes.most_common(1)[0][0] if dashes else "—",
            index == 0 and not borders[0],
            index == len(rule) - 1 and not borders[1],
            any(_WHOLE.fullmatch(row[index][1]) for row in bodies),
        )
        for index in range(len(rule))
    )
    rows = []
    for number, (above, line) in enumerate(pairwise(lines[1:])):
        cells = (
            _tie(text, tied, TableCell(number, index, columns, slot, (before, after), markdown))
            for index, (slot, (before, markdown, after)) in enumerate(
                zip(slots[number + 2], bodies[number], strict=True)
            )
        )
        rows.append(Row((above[1], line[1]), tuple(cells)))
    return tied._replace(columns=columns, rows=tuple(rows))


def _slots(prose: str, line: Span, has_borders: bool) -> list[Span]:
    start, end = line[0], line[0] + len(prose[slice(*line)].rstrip(" "))
    bars = [bar.start() for bar in _BAR.finditer(prose, start, end) if bar[0] == "|"]
    if has_borders and bars[:1] == [start]:
        start = bars.pop(0) + 1
    if has_borders and bars[-1:] == [end - 1]:
        end = bars.pop()
    return [(left + 1, right) for left, right in pairwise([start - 1, *bars, end])]


def _unwrapped(markdown: str) -> tuple[str, str, str]:
    before = after = ""
    for _ in range(limits.NESTING if len(markdown) < limits.EXPRESSION_CHARACTERS else 0):
        if not (found := next(filter(None, (w.fullmatch(markdown) for w in _WRAPPINGS)), None)):
            break
        before, markdown, after = before + found[1], found[2], found[3] + after
    if markdown[:1] == markdown[-1:] == "$" and numbers.is_number(markdown[1:-1]):
        return f"{before}$", markdown[1:-1], f"${after}"
    return before, markdown, after


def _tie(text: str, tied: Tied, cell: TableCell) -> Tie:
    slot = text[slice(*cell.slot)]
    space = len(slot) - len(slot.lstrip()) if slot.strip() else len(slot[:1])
    start = cell.slot[0] + space + len(cell.wrapping[0])
    end = start + len(cell.markdown)
    formula = (start - 1, end + 1) if cell.wrapping[0].endswith("$") else None
    written = cell.markdown if formula else cell_text(cell.markdown)
    return Tie("=", written, tied.expression, start, end, end, start, end, formula, cell)


def _alignment(rule: str) -> Alignment:
    if not rule.endswith(":"):
        return "left"
    return "center" if rule.startswith(":") else "right"


def _model(texts: list[str]) -> str:
    """The one that shows the most of the style: a plain 35 does not tell 1,204 from 1204."""
    usable = [text for text in texts[::-1] if numbers.is_number(text) or numbers.is_date(text)]
    # One tiny value with more decimals does not set the style.
    decimals = {text: len(text.partition(".")[2]) for text in usable}
    counts = Counter(decimals[text] for text in usable)
    return max(usable, key=lambda text: (_detail(text), counts[decimals[text]]), default="")


def _detail(text: str) -> tuple[bool, bool, bool, bool]:
    is_plain = text[0] not in r"<>≤≥\\"
    return is_plain, "," in text, "." in text, bool(re.search(r"\d{4}", text))


def _shared_wrapping(cells: list[tuple[str, str, str]]) -> tuple[str, str]:
    """One bold cell marks a result, where a whole column of them is a style."""
    filled = [cell for cell in cells if cell[1] not in DASHES]
    if filled and all(not before and markdown[0] == "`" for before, markdown, _ in filled):
        return "`", "`"
    wrappings = {(before, after) for before, _, after in filled}
    if len(wrappings) == 1 and len(filled) > 1 and "[" not in "".join(min(wrappings)):
        return min(wrappings)
    return ("$", "$") if filled and all(cell[0].endswith("$") for cell in filled) else ("", "")
