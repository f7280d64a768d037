"""The written forms. Each knows its value and precision, and spells other values in its style."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fractions import Fraction

from geomsan.numbers import english
from geomsan.numbers.korean import words
from geomsan.numbers.spelling import Digits, Exponent
from geomsan.numbers.values import (
    Target,
    finer_places,
    magnitude,
    power,
    rounded,
    significant_place,
    trailing_zeros,
    truncated,
)

FRESH_DIGITS = 4
# The sizes that read well without a power of ten: when choosing freely, and when keeping a style.
_FRESH_RANGE = range(-4, 15)
_KEPT_RANGE = range(-20, 21)
VULGAR = {
    glyph: Fraction(top, bottom)
    for bottom, glyphs in enumerate(
        ["½", "⅓⅔", "¼ ¾", "⅕⅖⅗⅘", "⅙   ⅚", "⅐", "⅛ ⅜ ⅝ ⅞", "⅑", "⅒"], start=2
    )
    for top, glyph in enumerate(glyphs, start=1)
    if glyph != " "
}


class Form(ABC):
    """An unsigned written number. Its sign and any per cent sign are the concern of `Reading`."""

    value: Fraction
    significant: int
    place: int | None = None  # where it was rounded; None claims exactness

    @abstractmethod
    def spellings(self, target: Target) -> Iterator[str]:
        """Ways to write |value| in this style, best first. The caller takes one that holds."""


class Positional(Form):
    """1.758, or 12.5 before a per cent sign."""

    def __init__(self, digits: Digits) -> None:
        self.digits = digits
        self.value = digits.units * power(digits.place)
        self.significant = digits.significant
        self.place = digits.place

    def spellings(self, target: Target) -> Iterator[str]:
        value, start = target.value, self.digits.place
        if magnitude(value) not in _KEPT_RANGE:
            yield from Scientific.fresh(self.significant, tex=target.tex).spellings(target)
            return
        if value and not rounded(value, start) and target.mode != "==":
            start = significant_place(value, max(self.significant, 1))
        for place in finer_places(value, start):
            if (units := rounded(value, place)) or not value:
                yield self.digits.write(units, place)


class Whole(Positional):
    """1,000."""

    def __init__(self, digits: Digits) -> None:
        super().__init__(digits)
        self.place = None

    def spellings(self, target: Target) -> Iterator[str]:
        value, size = target.value, magnitude(target.value)
        if size >= 0 and (size in _KEPT_RANGE or not target.is_float):
            # "About 1,000" stays a round number.
            start = trailing_zeros(self.digits.units) if target.mode == "~" else 0
            for place in range(min(start, size), max(start - 3, 0) - 1, -1):
                yield self.digits.write(rounded(value, place), place)
        if size in _FRESH_RANGE:
            yield from _decimals(self.digits, target)
        else:
            yield from Fresh().spellings(target)


class Fresh(Form):
    """The style of a tie that is still empty: four significant digits, or all of a whole part."""

    value = Fraction(0)
    significant = 0

    def spellings(self, target: Target) -> Iterator[str]:
        value, size = target.value, magnitude(target.value)
        if size in _FRESH_RANGE:
            if size >= 0:
                yield str(rounded(value, 0))
            yield from _decimals(Digits(), target)
        digits = size - _fresh_place(target) + 1
        yield from Scientific.fresh(digits, tex=target.tex).spellings(target)


def _fresh_place(target: Target) -> int:
    """The place of the fourth significant digit (second for `~`), or of an earlier last one."""
    place = magnitude(target.value) + 1 - (2 if target.mode == "~" else FRESH_DIGITS)
    units, more = truncated(target.value, place - 8)  # 0.1 + 0.2 ends at the 3
    units = rounded(target.value, place - 8) if more else units
    return max(place, place - 8 + trailing_zeros(units))


def _decimals(style: Digits, target: Target) -> Iterator[str]:
    start = _fresh_place(target)
    start = max(start, significant_place(target.value, FRESH_DIGITS))
    for place in finer_places(target.value, min(start, -1)):
        yield style.write(rounded(target.value, place), place)


class Scientific(Form):
    """2.8e-4 or 1.25 × 10⁻³."""

    def __init__(self, digits: Digits, base: str, exponent: Exponent) -> None:
        self.digits, self.base, self.exponent = digits, base, exponent
        self.place = digits.place + exponent.value
        self.value = digits.units * power(self.place)
        self.significant = digits.significant

    @classmethod
    def fresh(cls, significant: int, *, tex: bool) -> Scientific:
        digits = Digits(place=1 - max(significant, 1))
        if tex:
            return cls(digits, r" \times 10", Exponent(opening="^{", closing="}"))
        return cls(digits, " × 10", Exponent())

    def spellings(self, target: Target) -> Iterator[str]:
        if not target.value:
            return
        size = magnitude(target.value)
        for place in finer_places(target.value, size + self.digits.place):
            units, exponent = rounded(target.value, place), size
            if units == 10 ** (size - place + 1):
                units, exponent = units // 10, size + 1
            raised = self.exponent.write(exponent, tex=target.tex or "\\" in self.base)
            yield self.digits.write(units, place - size) + self.base + raised


class Power(Form):
    """10⁻⁶."""

    significant = 1

    def __init__(self, exponent: Exponent) -> None:
        self.exponent = exponent
        self.value = power(exponent.value)

    def spellings(self, target: Target) -> Iterator[str]:
        size = magnitude(target.value)
        for exponent in (size, size + 1):
            yield "10" + self.exponent.write(exponent, tex=target.tex)


class Ratio(Form):
    r"""5/70, \frac{5}{70} or 70분의 5. The template has the fields `top` and `bottom`."""

    def __init__(self, top: Digits, bottom: Digits, template: str) -> None:
        self.top, self.bottom, self.template = top, bottom, template
        self.value = Fraction(top.units, bottom.units)
        self.significant = max(top.significant, bottom.significant)

    def spellings(self, target: Target) -> Iterator[str]:
        value = abs(target.value)
        if magnitude(value) not in _KEPT_RANGE:
            return
        yield self._write(rounded(value * self.bottom.units, 0), self.bottom.units)
        # An unreduced fraction counts something out of a total, which the value does not reveal.
        if self.value.denominator == self.bottom.units:
            for largest in (10, max(100, 2 * self.bottom.units)):
                yield self._write(*value.limit_denominator(largest).as_integer_ratio())
            if not target.is_float:
                yield self._write(*value.as_integer_ratio())

    def _write(self, top: int, bottom: int) -> str:
        fields = {"top": self.top.write(top, 0), "bottom": self.bottom.write(bottom, 0)}
        return self.template % fields


class Named(Form):
    """A fraction with a name of its own, such as ½ or 절반, among the others of its kind."""

    significant = 1

    def __init__(self, name: str, names: dict[str, Fraction]) -> None:
        self.names = names
        self.value = names[name]

    def spellings(self, target: Target) -> Iterator[str]:
        yield from sorted(self.names, key=lambda name: abs(self.names[name] - abs(target.value)))


class Spelt(Form):
    """A whole number in words, which takes no sign."""

    def __init__(self, number: int) -> None:
        self.value = Fraction(number)
        self.significant = Digits(number).significant

    @abstractmethod
    def spell(self, number: int, target: Target) -> str | None: ...

    def spellings(self, target: Target) -> Iterator[str]:
        size = magnitude(target.value)
        if size not in _KEPT_RANGE:
            return
        # "About 만" becomes 이만 or 만 이천, not 만 이천삼백마흔다섯.
        start = size if target.mode == "~" and size >= 2 else 0
        for place in range(start, -1, -1):
            if spelt := self.spell(rounded(target.value, place) * 10**place, target):
                yield spelt


class EnglishWords(Spelt):
    """Twenty-one or twice."""

    def __init__(self, number: int, times: bool, *, is_capital: bool) -> None:
        super().__init__(number)
        self.times, self.is_capital = times, is_capital

    def spell(self, number: int, target: Target) -> str | None:
        spelt = english.spell(number, times=self.times)
        return spelt.capitalize() if spelt and self.is_capital else spelt


class Words(Spelt):
    """열네 or 만. 첫 has no way of counting: 두 해 is not the year after 첫 해."""

    def __init__(self, number: int, counting: words.Counting | None) -> None:
        super().__init__(number)
        self.counting = counting

    def spell(self, number: int, target: Target) -> str | None:
        if target.ordinal:
            return words.ordinal(number, target.ordinal)
        if self.counting is None:
            return None
        stands_alone = self.counting is words.Counting.NATIVE and target.before_particle
        return words.spell(number, words.Counting.STANDALONE if stands_alone else self.counting)


class Over(Form):
    """1,200여: more than that, and less than one `step` more."""

    def __init__(self, floor: Form) -> None:
        self.floor, self.value, self.significant = floor, floor.value, floor.significant
        self._zeros = trailing_zeros(int(floor.value))
        self.step = power(self._zeros)

    def spellings(self, target: Target) -> Iterator[str]:
        size = magnitude(target.value)
        if size not in _KEPT_RANGE:
            return
        if size >= 1:
            place = max(min(self._zeros, size), 1)
            floor = Target(truncated(target.value, place)[0] * power(place), False, "==")
            for style in (self.floor, Whole(Digits(separator=","))):
                yield from (text + "여" for text in style.spellings(floor) if "." not in text)
        # A round or a small value is written as it is.
        yield from self.floor.spellings(target)


class Myriads(Form):
    """3만, 1억 2천만 or 3.5 million: parts of digits, a unit as written, and that unit's place."""

    def __init__(self, parts: list[tuple[Digits, str, int]]) -> None:
        self.parts = parts
        self.value = sum((d.units * power(d.place + at) for d, _, at in parts), Fraction(0))
        last, unit, at = parts[-1]
        self.place = last.place + at if unit or last.place else None
        self.significant = Digits(rounded(self.value, last.place + at), last.place).significant

    def spellings(self, target: Target) -> Iterator[str]:
        *leading, (last, unit, at) = self.parts
        if magnitude(target.value) not in _KEPT_RANGE:
            return
        if not leading:
            scaled = target._replace(value=target.value / power(at))
            yield from (digits + unit for digits in Positional(last).spellings(scaled))
            return
        for place in finer_places(target.value, last.place + at):
            rest, text = rounded(target.value, place) * power(place), ""
            for digits, name, size in leading:
                count, rest = divmod(rest, power(size))
                text = _append_part(text, digits.write(count, 0), name)
            yield _append_part(text, last.write(rounded(rest, place), place - at), unit).rstrip()


def _append_part(text: str, digits: str, unit: str) -> str:
    """A part that is zero is dropped, but not the 만 that 2천 5백만 shares with the part before."""
    if digits != "0":
        return text + digits + unit
    if text.rstrip()[-1:] in words.SMALL_UNITS:
        return text.rstrip() + unit.strip().lstrip("십백천") + " " * text[-1].isspace()
    return text
