"""A cell of a tied table: the value that is in its place, and how that is written there."""

import math
import re
from datetime import date, datetime
from fractions import Fraction

from geomsan import numbers
from geomsan.model.page import Tie
from geomsan.model.patterns import deferred
from geomsan.model.results import Computed, Entry, Grid, Outcome, Skipped
from geomsan.model.tied import Column, TableCell
from geomsan.numbers import Value
from geomsan.numbers.spelling import SPACES
from geomsan.numbers.values import exact
from geomsan.reading.tied.tables import DASHES
from geomsan.reading.tied.text import cell_markdown, width

_WITH_UNIT = deferred(r"[$€£¥₩] ?[\d.,]++|[-+−]?\d[\d.,]*+ ?[^\d]{1,12}")
_INFINITY = deferred(r"\+?(?:∞|\$\\infty\$|[Ii]nf(?:inity)?)")
_SHORT = deferred(r"\d{1,3}(\.\d++)?")
_PLAIN = deferred(r"[-+−]?[\d,]*+(\.\d++|(?=\\?%))(\\?%)?")
_LONG = deferred(r"\d[\d,]{3,}+(\.\d++)?")


def own_outcome(tie: Tie, outcome: Outcome) -> Outcome:
    """A cell's share of its table's outcome. Any other tie has its outcome to itself."""
    if not (cell := tie.cell):
        return outcome
    skipped = outcome.skipped(len(cell.columns)) if isinstance(outcome, Grid) else None
    if not isinstance(outcome, Grid) or skipped is None or cell.row >= len(outcome.rows):
        return Skipped()
    entry = outcome.rows[cell.row][skipped + cell.column]
    return Computed(value_of(entry, cell.columns[cell.column], tie))


def value_of(entry: Entry, column: Column, tie: Tie | None = None) -> Value:
    """What has more than one right spelling becomes the one that the cell has, if it has one."""
    written = tie.written if tie else None
    if entry in (None, "") and written is not None and written in DASHES:
        return written
    if entry is None:
        return column.missing
    if isinstance(entry, datetime):
        is_day = numbers.is_date(written or "") or numbers.is_date(column.model)
        return entry.date() if is_day and written != str(entry) else str(entry)
    if isinstance(entry, float) and math.isinf(entry):
        sign = "-" * (entry < 0)
        unsigned, signs = re.subn(r"^(\$?)[-−]", r"\1", written or "")
        is_right = written and signs == len(sign) and _INFINITY.fullmatch(unsigned)
        return written if written and is_right else f"{sign}∞"
    if tie and tie.cell and tie.cell.wrapping[0].endswith("$") and entry == f"${written}$":
        return tie.written
    # The author may let data that is Markdown, such as a formula, be Markdown.
    return tie.written if tie and tie.cell and entry == tie.cell.markdown else entry


def said(value: Value, column: Column, tie: Tie | None = None) -> str:
    """The value in the style of the cell or, where that shows none, of its column."""
    written = tie.written if tie else ""
    if isinstance(value, str):
        return value
    if tie and numbers.holds(written, "=", value):
        return written
    is_own = numbers.is_date(written) if isinstance(value, date) else numbers.is_number(written)
    # A short number does not show whether thousands are grouped.
    if (short := _SHORT.fullmatch(written)) and (long := _LONG.fullmatch(column.model)):
        is_own = len(long[1] or "") != len(short[1] or "")
    tex = bool(tie.formula) if tie else column.wrapping[0].endswith("$")
    model = column.model if tex or not re.search(r"[\\{]", column.model) else ""
    plain = _PLAIN.fullmatch(model := written if is_own else model)
    number = None if isinstance(value, date) else exact(value)
    is_whole = number is not None and number.denominator == 1
    if plain and not (is_own or plain[2]) and column.has_whole and is_whole:
        model = model[: plain.start(1)] or "0"
    text = numbers.show(model, "=", value, tex=tex)
    if plain and (new := _PLAIN.fullmatch(text)) and len(new[1]) > len(plain[1]):
        # Too small for the column's decimals, it takes just one digit that is not 0.
        text = numbers.show(re.sub(r"(\.0*+\d)\d++", r"\1", text), "=", value, tex=tex)
    has_signs = model.startswith("=") or column.model.startswith("=")
    return text if has_signs else re.sub(rf"\A={SPACES}", "", text)


def doubt(tie: Tie, cell: TableCell, value: Value) -> str:
    """Why only the author can rewrite the cell, if that is so."""
    if isinstance(value, numbers.Verbal):
        return ""
    if not numbers.is_number(tie.written) and _WITH_UNIT.fullmatch(tie.written):
        return "a cell holds only the number; put its unit in the header"
    unit = "%" * ("%" in cell.columns[cell.column].heading)
    old, size = (abs(Fraction(n or 0)) for n in (numbers.as_fraction(tie.written), exact(value)))
    is_far = tie.written.endswith("%") and 0 < old <= 1 and size > 1 and size > 10 * old
    if is_far or numbers.is_percent_slip(tie.written, "=", value, following=unit):
        return "it may be off by a factor of 100: 12.5% stands for 0.125, and 12.5 for 12.5"
    return ""


def slot_text(value: Value, column: Column, tie: Tie | None = None) -> str:
    """All that stands between the cell's bars once it holds the value."""
    text = said(value, column, tie)
    cell = tie.cell if tie else None
    before, after = cell.wrapping if cell and cell.markdown not in DASHES else column.wrapping
    as_code = before == "`" or bool(cell and cell.markdown.startswith("`"))
    if before == "`" or not text or (text in DASHES and not cell):
        before = after = ""
    if before.endswith("$") and isinstance(value, numbers.Verbal):
        before, after = before[:-1], after[1:]
    if isinstance(value, str) and text not in DASHES:
        text = cell_markdown(text, begins_line=column.begins_line, as_code=as_code)
    elif not text and (column.begins_line or column.ends_line):  # The row might be left short.
        text = "—"
    elif column.begins_line and text in DASHES:  # It might begin a list.
        text = cell_markdown(text, begins_line=True)
    return padded(f"{before}{text}{after}", column)


def padded(markdown: str, column: Column) -> str:
    left, right = " " * (not column.begins_line), " " * (not column.ends_line)
    room = max(0, column.width - width(left + markdown + right))
    first = {"left": 0, "center": room // 2, "right": room}[column.alignment] * bool(left)
    return f"{left}{' ' * first}{markdown}{' ' * (room - first) * bool(right)}{right}"
