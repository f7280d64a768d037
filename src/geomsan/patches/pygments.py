"""Pygments works its whole style sheet out again for each code block."""

from functools import cache
from typing import Any


@cache
def remember_style_sheets() -> None:
    from pygments.formatters.html import HtmlFormatter

    formatter: Any = HtmlFormatter
    create = formatter._create_stylesheet
    sheets: dict[object, tuple[dict[Any, Any], dict[Any, Any]]] = {}

    def create_once(self: Any) -> None:
        key = type(self), self.style, self.classprefix
        if key not in sheets:
            create(self)
            sheets[key] = self.ttype2class, self.class2style
        self.ttype2class, self.class2style = map(dict, sheets[key])

    formatter._create_stylesheet = create_once
