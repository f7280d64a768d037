"""Marks that carry a tie through Markdown conversion.

Before conversion each tie is replaced by its text between two marks, and afterwards the marks
become HTML. They are Unicode noncharacters, which Markdown treats as ordinary text.
"""

import re
from collections.abc import Callable

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_DIGITS = "".join(map(chr, range(0xFDE0, 0xFDEA)))
_ENCODE = str.maketrans("0123456789", _DIGITS)
_DECODE = str.maketrans(_DIGITS, "0123456789")

ANY = re.compile("[\ufdd0-\ufdef]")
_INNERMOST = re.compile(f"{_OPEN}([{_DIGITS}]++)([^{_OPEN}{_CLOSE}]*+){_CLOSE}")


def opening(number: int) -> str:
    return _OPEN + str(number).translate(_ENCODE)


def closing() -> str:
    return _CLOSE


def replace(text: str, show: Callable[[int, str], str]) -> str:
    """Replace each marked stretch by `show(number, its text)`, inner stretches first."""
    has_marks = _OPEN in text
    while has_marks:
        text, found = _INNERMOST.subn(lambda m: show(int(m[1].translate(_DECODE)), m[2]), text)
        has_marks = found > 0 and _OPEN in text
    return text


def numbers(text: str) -> list[int]:
    """Of the marks that open in the text."""
    return [int(found.translate(_DECODE)) for found in re.findall(f"{_OPEN}([{_DIGITS}]+)", text)]


def strip(text: str) -> str:
    """The text as a reader sees it."""
    return ANY.sub("", text)
