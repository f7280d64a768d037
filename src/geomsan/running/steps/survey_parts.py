"""How the survey writes the way from an object to one of its parts."""

import keyword
import numbers
import re
import sys
import unicodedata
from datetime import date
from typing import NamedTuple

WHOLE = "\0"
# Any other character could be taken for markup, in a table or in a formula.
_UNSAFE = re.compile(r"[^\w .,:;=+/()%?-]")
_KEY_CHARACTERS = 60


class Part(NamedTuple):
    template: str  # An expression, in which WHOLE stands for the object.
    value: object
    steps: int = 1  # How much less likely than the object itself a text is to mean it.


def is_public(name: object) -> bool:
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        return False
    # Python reads names in their NFKC form.
    return not name.startswith("_") and unicodedata.is_normalized("NFKC", name)


def is_a(value: object, module: str, name: str) -> bool:
    """Of a library's own class. A subclass of the author's could do anything when it is read."""
    kind = getattr(sys.modules.get(module), name, None)
    is_own = str(type(value).__module__).partition(".")[0] == module.partition(".")[0]
    return is_own and isinstance(kind, type) and issubclass(type(value), kind)


def literal(key: object) -> str:
    """The key as Python source that is safe in a tie, or "" if it has none."""
    if is_a(key, "numpy", "bool_"):
        key = bool(key)
    if isinstance(key, str):
        text = str.__str__(key)
        unsafe = _UNSAFE if unicodedata.is_normalized("NFC", text) else re.compile(r"[^a-z ]")
        return f'"{unsafe.sub(_escaped, text)}"' if len(text) <= _KEY_CHARACTERS else ""
    if isinstance(key, bool) or key is None:
        return repr(key)
    if isinstance(key, numbers.Integral):
        return str(int(key))
    if isinstance(key, float):
        return repr(float(key)) if abs(key) < float("inf") else ""
    if type(key) is tuple and len(key) > 1 and not any(isinstance(part, tuple) for part in key):
        parts = list(map(literal, key))
        return ", ".join(parts) if all(parts) else ""
    return ""


def label(key: object) -> str:
    """A row's or column's label. pandas finds a timestamp by its text."""
    text = literal(str(key).removesuffix(" 00:00:00") if is_timestamp(key) else key)
    return f"({text})" if text and isinstance(key, tuple) else text


def is_timestamp(key: object) -> bool:
    return isinstance(key, date) and is_a(key, "pandas", "Timestamp")


def _escaped(character: re.Match[str]) -> str:
    code = ord(character[0])
    if code < 0x100:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
