"""The pieces that written numbers share (signs, digits, exponents), to read and to write."""

import re
from typing import NamedTuple

from geomsan.model.patterns import deferred
from geomsan.numbers.values import MAX_LENGTH

SPACES = r"(?>(?:\s|\\[,;:! ]|~|&(?:nbsp|thinsp);)*)"
SIGN = r"[-+−–]"
SEPARATOR = r"(?:,|\{,\}|\\,|&(?:nbsp|thinsp);|\s)"
WHOLE = rf"(?:[1-9][0-9]{{0,2}}(?>(?:{SEPARATOR}[0-9]{{3}})+)|[0-9]++)"
DECIMAL = rf"(?:{WHOLE}(?:\.[0-9]++)?|\.[0-9]++)"
TIMES = rf"{SPACES}(?:[×xX✕·⋅∙*]|\\times|\\cdot|&times;){SPACES}"
PERCENT = rf"{SPACES}(?:(?:\\?[%％]|퍼센트)(?:[pP](?![A-Za-z])| ?포인트)?|per ?cent\b)"
RELATION = r"(?:<=?|>=?|[=≤≥]|&[lg][te];|\\[lg](?:eq?|t)(?![a-z]))"
_INTEGER = rf"{SIGN}?[0-9]++"
RAISED = (
    rf"(?:[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]++|<sup>{_INTEGER}</sup>"
    rf"|\^(?:\{{\s*+{_INTEGER}\s*+\}}|\({_INTEGER}\)|{_INTEGER}\^?))"
)

NARROW = str.maketrans("０１２３４５６７８９．，－＋／", "0123456789.,-+/")
_RAISE = str.maketrans("0123456789-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺")
_LOWER = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺−–", "0123456789-+--")
_NOT_DIGITS = deferred(r"[^0-9]+")
_EXPONENT = deferred(r"([^-+0-9]*)([-+]?)([0-9]+)(.*)", re.DOTALL)


class Digits(NamedTuple):
    """An unsigned decimal such as 1,234.50: `units` (123450) at a `place` (-2), and its style."""

    units: int = 0
    place: int = 0
    separator: str = ""
    leading_zero: bool = True

    @classmethod
    def read(cls, text: str) -> Digits:
        whole, _, decimals = text.partition(".")
        separator = _NOT_DIGITS.search(whole)
        units = int(_NOT_DIGITS.sub("", whole) + decimals)
        return cls(units, -len(decimals), separator[0] if separator else "", bool(whole))

    @property
    def significant(self) -> int:
        """The zeros that end a whole number do not count."""
        digits = str(self.units).lstrip("0")
        return len(digits if self.place else digits.rstrip("0"))

    def write(self, units: int, place: int) -> str:
        """Other digits in this style. Too many come out as "…", which is no number."""
        if abs(place) > MAX_LENGTH or units.bit_length() > MAX_LENGTH * 10 // 3:
            return "…"
        digits = (str(units) + "0" * place if units else "0").zfill(1 - place)
        whole, decimals = (digits[:place], "." + digits[place:]) if place < 0 else (digits, "")
        if whole == "0" and decimals and not self.leading_zero:
            return decimals
        groups = [whole[max(end - 3, 0) : end] for end in range(len(whole), 0, -3)]
        return self.separator.join(reversed(groups)) + decimals


class Signs(NamedTuple):
    plus: str = ""
    minus: str = "-"

    @classmethod
    def read(cls, sign: str, text: str) -> Signs:
        """From the number's own sign, or else from a minus elsewhere in its text."""
        return cls("+" * (sign == "+"), next((dash for dash in "−–" if dash in text), "-"))

    def write(self, *, negative: bool) -> str:
        return self.minus if negative else self.plus


class Exponent(NamedTuple):
    """The exponent in e-04, 10⁻⁴, 10^{-4} or 10<sup>-4</sup>, with what surrounds it."""

    value: int = 0
    opening: str = ""  # empty for superscript digits
    closing: str = ""
    signs: Signs = Signs()
    width: int = 1

    @classmethod
    def read(cls, text: str) -> Exponent:
        [(opening, sign, digits, closing)] = _EXPONENT.findall(text.translate(_LOWER))
        padded = len(digits) > 1 and digits[0] == "0"
        # Whatever pads an exponent, as printf does, also signs it.
        signs = Signs.read("+" if padded and sign else sign, text)
        return cls(int(sign + digits), opening, closing, signs, len(digits) if padded else 1)

    def write(self, value: int, *, tex: bool) -> str:
        digits = self.signs.write(negative=value < 0) + str(abs(value)).zfill(self.width)
        if not self.opening:
            return digits.translate(_RAISE)
        if tex and self.opening == "^" and len(digits) > 1:
            return f"^{{{digits}}}"
        return self.opening + digits + self.closing
