"""The `export` option of the `geomsan` plugin."""

import re
from collections.abc import Callable, Collection
from typing import Any

from mkdocs.config.base import BaseConfigOption, ValidationError

from geomsan.model.settings import ExportSettings

# In millimetres. B5 is the one that printers in Korea and Japan mean.
_PAGE_SIZES = {
    "b5": (182, 257),
    "iso-b5": (176, 250),
    "a4": (210, 297),
    "a5": (148, 210),
    "letter": (215.9, 279.4),
}
_MEASURED = re.compile(r"(\d+(?:\.\d+)?) *[x×] *(\d+(?:\.\d+)?) *(mm|in)")
_FONT_ROLES = ("body", "heading", "code", "math", "fallback")


class ExportOptions(BaseConfigOption[ExportSettings]):
    def run_validation(self, value: object) -> ExportSettings:
        if isinstance(value, ExportSettings):
            return value
        options = {}
        for name, given in _mapping(value, _READERS).items():
            try:
                options[name] = _READERS[name](given)
            except ValidationError as error:
                raise ValidationError(f"`{name}`: {error}") from None
        return ExportSettings(**options)


def _mapping(value: object, known: Collection[str]) -> dict[str, object]:
    if not isinstance(value, dict | None):
        raise ValidationError(f"expected a mapping, not {value!r}")
    for name in value or ():
        if name not in known:
            raise ValidationError(f"`{name}` is not one of {', '.join(known)}")
    return value or {}


def _page_size(value: object) -> tuple[float, float]:
    name = str(value).lower().strip()
    if name in _PAGE_SIZES:
        return _PAGE_SIZES[name]
    if not (found := _MEASURED.fullmatch(name)):
        raise ValidationError(f"expected {', '.join(_PAGE_SIZES)} or a size such as 152x225mm")
    width, height = (float(n) * (25.4 if found[3] == "in" else 1) for n in found.group(1, 2))
    if not (90 <= width <= 600 and 90 <= height <= 600):
        raise ValidationError("each side must be from 90 to 600 mm")
    return width, height


def _font_size(value: object) -> float:
    if not isinstance(value, int | float) or not 6 <= value <= 24:
        raise ValidationError(f"expected a number of points from 6 to 24, not {value!r}")
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValidationError(f"expected text, not {value!r}")
    return value


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _fonts(value: object) -> tuple[tuple[str, tuple[str, ...]], ...]:
    return tuple((role, _texts(files)) for role, files in _mapping(value, _FONT_ROLES).items())


_READERS: dict[str, Callable[[object], Any]] = {
    "page_size": _page_size,
    "font_size": _font_size,
    "fonts": _fonts,
    "author": _texts,
    "subtitle": _text,
    "cover": _text,
    "exclude": _texts,
}
