"""Which values in scope a written number could stand for, and how easily that could be chance."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from geomsan import numbers
from geomsan.editing.expressions import grouped, shape_of
from geomsan.model.results import Found, Surveyed
from geomsan.numbers.reading import read
from geomsan.numbers.spelling import PERCENT
from geomsan.numbers.values import Number, power

TELLING_DIGITS = 3
# How many of the values in scope may be expected to round to any one number of that size.
_CHANCE = 1 / 40
# Halves, thirds and quarters come out of too many calculations for their digits to tell which.
_SIMPLE_DENOMINATOR = 4


class Candidate(NamedTuple):
    written: str  # What goes in the brackets: the number, perhaps without its per cent sign.
    mode: numbers.Mode
    expression: str
    value: Number

    def __str__(self) -> str:
        return f"[{self.written}]{{{self.mode} {self.expression}}}"


class Proposal(NamedTuple):
    candidates: list[Candidate]  # The likeliest first.
    doubt: str  # Empty if the first candidate is sure.
    near_miss: Candidate | None = None  # The tie of a number that is one slip away.


class Form(NamedTuple):
    """One way to read a number: 84.5% is 0.845, or 84.5 with the sign left outside the tie."""

    written: str
    low: float
    high: float
    scale: int = 1  # 100 for a share under a heading such as "accuracy (%)".

    def candidate(self, expression: str, value: Number) -> Candidate | None:
        if self.scale != 1:
            expression, value = f"{self.scale} * {grouped(expression)}", self.scale * value
        if not numbers.holds(self.written, "=", value):
            return None
        is_exact = numbers.holds(self.written, "==", value)
        return Candidate(self.written, "==" if is_exact else "=", expression, value)


@lru_cache(maxsize=4096)
def forms(written: str) -> tuple[Form, ...]:
    bare = re.sub(PERCENT + r"\Z", "", written)
    ways = [(written, 1), (written, 100) if bare == written else (bare, 1)]
    found = []
    for text, scale in ways:
        if reading := read(text):
            value, step = reading.value / scale, _unit(text) / scale
            if reading.is_bound:  # It holds for too many values to single one out.
                continue
            reach = (abs(value) or 1) / Fraction(10**9) + step / 2
            found.append(Form(text, size(value - reach), size(value + reach), scale))
    return tuple(found)


def size(value: Number) -> float:
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def slips(written: str) -> Iterator[tuple[str, bool]]:
    """The texts one digit or one swap away, and whether that is how people usually slip."""
    if numbers.significant_digits(written) < TELLING_DIGITS:
        return
    digits = re.match(r"\D*+[0-9.,]{1,24}", written)
    places = [at for at, letter in enumerate(digits[0] if digits else "") if letter.isdigit()]
    for at in places:
        for digit in "0123456789".replace(written[at], ""):
            text = written[:at] + digit + written[at + 1 :]
            yield text, at == places[-1] and abs(int(digit) - int(written[at])) == 1
        if at + 1 in places and written[at] != written[at + 1]:
            yield written[:at] + written[at + 1] + written[at] + written[at + 2 :], True
    if places and written[places[-1]] == "9" and (carried := _carried(written)):
        yield carried, True


def _carried(written: str) -> str | None:
    """0.250 for a 0.249 that was cut off where it should have been rounded."""
    value = numbers.as_fraction(written)
    if value is None:
        return None
    return numbers.rewrite(written, "=", value + _unit(written) * (1 if value > 0 else -1))


class Scope:
    """The numbers at one point of a page, sorted by size."""

    def __init__(self, surveyed: Surveyed) -> None:
        self.is_complete = surveyed.is_complete
        self.found = sorted(surveyed.found, key=lambda found: size(found.value))
        self.sizes = [size(found.value) for found in self.found]
        self.by_expression = {found.expression: found for found in surveyed.found}
        self.family_sizes: Counter[str] = Counter()
        self.turns: dict[str, int] = {}  # Each item's place among those of its list or table.
        for found in surveyed.found:
            family = shape_of(found.expression).family
            self.turns[found.expression] = self.family_sizes[family]
            self.family_sizes[family] += 1

    def between(self, one: float, other: float) -> list[Found]:
        low, high = sorted((one, other))
        return self.found[bisect_left(self.sizes, low) : bisect_right(self.sizes, high)]

    def chance(self, written: str, found: Found, is_placed: bool) -> str:
        """Why the match could be an accident, even if nothing else matches.

        A cell that its table points to is one guess, not one among all the values in scope.
        """
        if not self.is_complete:
            return "the page holds more values than were searched"
        if telling_digits(written, found.value) < TELLING_DIGITS - is_placed:
            return "too few digits to rule out chance"
        if is_placed:
            return ""
        value = numbers.as_fraction(written) or Fraction(0)
        simple = Fraction(found.value).limit_denominator(_SIMPLE_DENOMINATOR)
        # One decimal does not make a quarter of 43.27.
        is_plain = _unit(written) < Fraction(1, 10) or math.isclose(size(found.value), size(simple))
        if simple.denominator > 1 and is_plain and numbers.holds(written, "=", simple):
            return "many calculations end in a half, a third or a quarter"
        # A text is likelier to be about a variable than about an item, so deeper ones don't count.
        alike = self.between(size(value / 2), size(value * 2))
        rivals = len({other.value for other in alike if other.depth <= found.depth})
        step = _unit(written) or Fraction(1, value.denominator)
        if rivals * step / abs(value * 3 / 2) > _CHANCE:
            return f"too few digits among {rivals:,} values of this size"
        return ""


def _unit(written: str) -> Fraction:
    """The step between this number and the next that could be written so, or 0 for a fraction."""
    reading = read(written)
    assert reading
    if reading.form.place is None:
        return Fraction(0)
    return power(reading.form.place) / (100 if reading.percent else 1)


def telling_digits(written: str, value: Number) -> int:
    """The zeros that pad an exact 0.500 say nothing of where it came from."""
    digits = numbers.significant_digits(written)
    if numbers.holds(written, "==", value):
        exact = numbers.as_fraction(written) or Fraction(0)
        units = exact / _unit(written) if _unit(written) else exact.numerator
        return min(digits, len(str(abs(units)).rstrip("0")))
    return digits
