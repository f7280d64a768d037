"""The front matter at the start of a notebook's cell."""

import re

lazy import yaml

from geomsan.model.source import Line
from geomsan.reading.files import Unreadable

_KEY = re.compile(r"[a-z_][\w-]*+:(?:\s|$)")


def front_matter_in(lines: list[Line]) -> list[Line]:
    """With its fences. Raises `Unreadable` if it is broken, since it may be meant to hide."""
    texts = [text for text, _ in lines]
    if texts[0].rstrip(" \t") != "---":
        return []
    ends = (n for n, text in enumerate(texts) if n and text.rstrip(" \t") in ("---", "..."))
    if (end := next(ends, 0)) and _is_mapping("\n".join(texts[1:end])):
        return lines[: end + 1]
    if any(map(_KEY.match, texts[1:2])):  # Otherwise the cell starts with a rule.
        message = "this front matter should be a YAML mapping, with `---` below it in the same cell"
        raise Unreadable(lines[0][1].place(), message)
    return []


def _is_mapping(text: str) -> bool:
    try:
        return isinstance(yaml.safe_load(text), dict)
    except yaml.YAMLError, ValueError, RecursionError:  # A ValueError is a date that is none.
        return False
