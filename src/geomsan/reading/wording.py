"""How a new value reads in a tie, among the tie's neighbours."""

from collections.abc import Iterable
from datetime import date
from fractions import Fraction
from typing import cast

from geomsan import numbers
from geomsan.model.page import Page, Tie
from geomsan.model.patterns import deferred
from geomsan.numbers import Mode, Value, dates, forms
from geomsan.numbers.reading import Reading, read
from geomsan.numbers.values import exact, trailing_zeros
from geomsan.reading.neighbours import PER_CENT, Comparison, Neighbours
from geomsan.reading.tied import cells

_HUNDRED = deferred(r"(?<![\w.])(?:100(?:\.0*+)?|1e2)\s*+\*|\*\s*+(?:100(?:\.0*+)?|1e2)(?![\w.])")
_NOT_IN_TEX = deferred(r"[\\{}$%&#^_~`|<]")
_SHARE_OR_PER_CENT = (
    "it may be off by a factor of 100: write [12.5%]{= share} or [12.5]{= 100 * share}%"
)


class Unwritable(Exception):
    """Only the author can write the value. The message says why, and how."""


def shown(page: Page, tie: Tie, value: Value) -> str:
    """The value in the tie's own style, or failing that in a plain one."""
    if tie.cell:
        text = cells.said(value, tie.cell.columns[tie.cell.column], tie)
        is_words = tie.formula and text != tie.written and isinstance(value, str)
        return rf"\text{{{_NOT_IN_TEX.sub(' ', text)}}}" if is_words else text
    text = _styled(page, tie, value)
    if text == tie.written or isinstance(value, numbers.Verbal):
        return text
    around = Neighbours(page, tie)
    if around.takes_one_character and len(text) > 1:
        return f"{{{text}}}"
    return _grouped(text, around)


def rewritten(page: Page, tie: Tie, value: Value) -> str:
    """The value in the tie's own style. Raises `Unwritable` if the sentence might then mislead."""
    if tie.cell:
        if doubt := cells.doubt(tie, tie.cell, value):
            raise Unwritable(doubt)
        return cells.said(value, tie.cell.columns[tie.cell.column], tie)
    mode, after = cast(Mode, tie.mode), _following(page, tie)
    if numbers.holds(tie.written, mode, value):
        return tie.written
    around, old = Neighbours(page, tie), read(tie.written)
    number = None if isinstance(value, numbers.Verbal) else exact(value)
    if number is not None:
        if numbers.is_percent_slip(tie.written, mode, value, following=after):
            raise Unwritable(_SHARE_OR_PER_CENT)
        _check_scale(tie, old, abs(number), around.scale)
        if old and mode == "=" and _is_rounded(old, number):
            raise Unwritable(
                f"{tie.written} looks rounded, and a whole number is exact: "
                "use round() in the expression, or tie it with ~"
            )
        if number < 0 and around.has_minus and not (old and old.is_grouped):
            raise Unwritable(
                "the value is negative, and a sign stands before the tie: "
                "move the sign into the brackets, or put the tie in parentheses"
            )
        _check_whole(around)
    text = numbers.rewrite(tie.written, mode, value, tex=bool(tie.formula), following=after)
    if text is None:
        if old and isinstance(old.form, forms.Ratio):
            raise Unwritable("the value does not show the fraction's terms; tie each of them")
        raise Unwritable("the value cannot be written in this style; reword it")
    if around.takes_one_character and len(text) > 1:
        raise Unwritable("TeX would take only its first character; put braces around the tie")
    _check_sentence(page, around, text, value)
    return text if number is None else _grouped(text, around)


def misleading(page: Page, tie: Tie, values: Iterable[Value]) -> tuple[Value, str] | None:
    """The first of a slider's values that the words around the tie might not fit, and why.

    The text holds at the start, so its scale and its sign are not in doubt as they are for `fix`.
    """
    around, mode = Neighbours(page, tie), cast(Mode, tie.mode)
    for value in values if around.may_mislead else ():
        if numbers.holds(tie.written, mode, value):
            continue
        try:
            if not isinstance(value, numbers.Verbal):
                _check_whole(around)
            _check_sentence(page, around, _styled(page, tie, value), value)
        except Unwritable as reason:
            return value, str(reason)
    return None


def _check_whole(around: Neighbours) -> None:
    if around.says_more:
        raise Unwritable("여 makes the number a bound; put it in the brackets: [1,200여]{= n}")
    if around.continues_number:
        raise Unwritable("the tie holds only part of a number; put all of it in the brackets")


def _check_sentence(page: Page, around: Neighbours, text: str, value: Value) -> None:
    if isinstance(value, date) and around.has_weekday and _moves_weekday(around.tie.written, value):
        raise Unwritable(
            'the weekday beside it would be false; tie it too: [Friday]{= f"{day:%A}"}'
        )
    if isinstance(value, numbers.Verbal):
        return
    if around.breaks_time(text):
        raise Unwritable('the tie may be part of a time; tie all of it as text: [3:05]{= f"…"}')
    _check_comparison(page, around.tie, around.comparison, text, value)


def _styled(page: Page, tie: Tie, value: Value) -> str:
    mode, after = cast(Mode, tie.mode), _following(page, tie)
    return numbers.show(tie.written, mode, value, tex=bool(tie.formula), following=after)


def _following(page: Page, tie: Tie) -> str:
    """The words after a tie, on which the form of a Korean number word depends."""
    return page.source.text[tie.end : tie.end + 20].lstrip("*_")


def _moves_weekday(written: str, day: date) -> bool:
    old = dates.read(written)
    return old is not None and old.weekday() != day.weekday()


def _grouped(text: str, around: Neighbours) -> str:
    """With parentheses where -0.5² or 1/2 × 10³ would mean another number."""
    new = read(text)
    if new is None or new.is_grouped or new.relation:
        return text
    is_product = isinstance(new.form, forms.Scientific | forms.Power | forms.Ratio)
    needs = (new.negative and around.binds_sign) or (is_product and around.binds_product)
    return f"({text})" if needs else text


def _check_scale(tie: Tie, old: Reading | None, size: Fraction, scale: Fraction | None) -> None:
    """Refuse a value that may be the whole quantity, where the tie holds it in some unit."""
    written = abs(old.value) if old else 0
    if not size:
        return
    if old and old.percent:
        if written and size / written > (10 if size > 1 else 30):
            raise Unwritable(_SHARE_OR_PER_CENT)
    elif scale == PER_CENT:
        # A value under 1 is known to be in per cent only if the number was about as small before.
        was_small = 0 < written <= 1 and written <= 3 * size
        may_be_share = written / size > 30 if size > 1 else not was_small
        if may_be_share and not _HUNDRED.search(tie.expression):
            raise Unwritable(_SHARE_OR_PER_CENT)
    elif scale:
        # The boundary is halfway, by ratio, from the written number to the quantity it states.
        boundary = written**2 * scale if written else max(scale, Fraction(1)) ** 2
        if size**2 >= boundary if scale > 1 else size**2 < boundary:
            raise Unwritable(
                "the value may already include the unit after the tie: "
                "move the unit into the brackets, or scale the expression"
            )


def _check_comparison(
    page: Page, tie: Tie, comparison: Comparison | None, text: str, value: Value
) -> None:
    """Refuse a number that could falsify the comparison beside it, unless a claim checks that."""
    if comparison is None:
        return
    if any(claim.mode == "?" and claim.start < tie.start < claim.end for claim in page.ties):
        return
    if comparison.has_number:
        raise Unwritable(
            "it is compared with another number; make that a claim: [[2]{= a} < 3]{? a < 3}"
        )
    is_true = comparison.relation in "≤≥" and numbers.holds(comparison.relation + text, "=", value)
    if not (is_true or tie.mode == "=="):  # An input is the threshold, not what is compared.
        bound = f"[{comparison.relation} {tie.written or text}]{{= …}}"
        raise Unwritable(
            "the comparison beside it could become false: move the sign into the brackets, "
            f"as in {bound}, or tie a threshold with =="
        )


def _is_rounded(old: Reading, value: Fraction) -> bool:
    """Whether a whole number stands for the value roughly, as 40 does for 39.836."""
    is_whole = isinstance(old.form, forms.Whole | forms.Myriads) and old.form.place is None
    if old.is_bound or not (is_whole and old.value):
        return False
    distance, nearest = abs(value - old.value), round(value)
    if abs(value - nearest) > abs(value) / 10**12:
        return distance <= max(abs(old.value) / 10, Fraction(1, 2))
    # A count does move from 1,000 to 1,003, but it is seldom just 288,000.
    zeros = trailing_zeros(int(old.value))
    is_round = zeros >= 2 and old.form.significant >= 2
    return is_round and distance < 10**zeros and nearest % 100 != 0
