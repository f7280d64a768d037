"""Where a Python string ends. An f-string or a t-string may hold its own quotes, in its fields."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
lazy import tokenize

from geomsan.model import limits
from geomsan.model.patterns import deferred

_PREFIX = deferred(r"(?i)(?<!\w)(?:[ft]r?|r[ft])\Z")


def tokens(pattern: re.Pattern[str], code: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The matches of a pattern that matches plain strings too, less any inside such a field."""
    while token := pattern.search(code, start, end):
        yield token
        at, start = token.span()
        may_have_fields = code[at] in "'\"" and "{" in token[0]
        if may_have_fields and (prefix := _PREFIX.search(code, max(0, at - 2), at)):
            rest = code[prefix.start() : min(end, at + limits.EXPRESSION_CHARACTERS)]
            start = max(start, prefix.start() + _length_of_string(rest))


def _length_of_string(code: str) -> int:
    """0 if it does not end."""
    lines = io.StringIO(code.replace(r"\|", " |"))  # As people write it in a table.
    depth = 0
    with suppress(tokenize.TokenError, SyntaxError), warnings.catch_warnings(action="ignore"):
        for token in tokenize.generate_tokens(lines.readline):
            depth += token.type in (tokenize.FSTRING_START, tokenize.TSTRING_START)
            depth -= token.type in (tokenize.FSTRING_END, tokenize.TSTRING_END)
            if not depth:
                line, column = token.end
                return sum(len(above) + 1 for above in code.split("\n")[: line - 1]) + column
    return 0
