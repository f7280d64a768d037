"""Exact arithmetic on computed values. A `place` is a power of ten: 0.01 is place -2."""

import math
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Literal, NamedTuple

type Number = int | float | Fraction | Decimal
Verbal = str | date  # A value that is no number.
type Value = Number | Verbal
type Mode = Literal["=", "==", "~"]

MAX_LENGTH = 4000  # of a written number; below Python's limit on converting digits to an int
MAX_EXPONENT = 100_000  # beyond this, exact arithmetic is no longer instant
FLOAT_DIGITS = 17


class Target(NamedTuple):
    """A computed number, and how a tie wants it written."""

    value: Fraction
    is_float: bool
    mode: Mode
    tex: bool = False
    before_particle: bool = False
    ordinal: str = ""  # The 번째 or 째 that follows.


def exact(value: Number) -> Fraction | None:
    """The value as a fraction (a float as its shortest repr), or None if it is out of range."""
    if isinstance(value, float):
        return Fraction(Decimal(repr(value)))
    if not value:
        return Fraction(0)
    if isinstance(value, Decimal):
        fits = abs(value.adjusted()) <= MAX_EXPONENT and len(value.as_tuple().digits) <= MAX_LENGTH
    else:
        fits = math.log10(max(abs(value.numerator), value.denominator)) <= MAX_EXPONENT
    return Fraction(value) if fits else None


def power(place: int) -> Fraction:
    return Fraction(10) ** place


def _shifted(value: Fraction, place: int) -> tuple[int, int]:
    """|value| / 10**place as an unreduced pair: reducing huge numbers is slow."""
    top, bottom = abs(value.numerator), value.denominator
    return (top, bottom * 10**place) if place >= 0 else (top * 10**-place, bottom)


def truncated(value: Fraction, place: int) -> tuple[int, bool]:
    """|value| in whole units of the place, and whether anything is left over."""
    top, bottom = _shifted(value, place)
    units, rest = divmod(top, bottom)
    return units, rest > 0


def rounded(value: Fraction, place: int) -> int:
    """|value| in units of the place, a half going up as it does at school."""
    top, bottom = _shifted(value, place)
    return (2 * top + bottom) // (2 * bottom)


def magnitude(value: Fraction) -> int:
    """The place of the first significant digit (0 for zero)."""
    if not value:
        return 0
    guess = round(math.log10(abs(value.numerator)) - math.log10(value.denominator))
    return guess if truncated(value, guess)[0] else guess - 1


def significant_place(value: Fraction, digits: int) -> int:
    """The place that shows so many digits, allowing for 9.99 rounding up to 10.0."""
    place = magnitude(value) - digits + 1
    return place + 1 if rounded(value, place) == 10**digits else place


def finer_places(value: Fraction, start: int) -> Iterator[int]:
    """`start`, then ever finer places, ending with the value's own last digit if it has one."""
    yield start
    first = magnitude(value)
    yield from range(min(start - 1, first), first - FLOAT_DIGITS, -1)
    finest = first - MAX_LENGTH + 1
    units, more = truncated(value, finest)
    if units and not more:
        yield min(start, finest + trailing_zeros(units))


def trailing_zeros(whole: int) -> int:
    digits = str(whole)
    return len(digits) - len(digits.rstrip("0")) if whole else 0
