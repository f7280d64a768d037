"""Typst's literals. The author's text reaches Typst only through `string`."""

from collections.abc import Iterable

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def string(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item},' for item in items)})"
