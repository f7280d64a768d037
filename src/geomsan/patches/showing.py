"""Changes inside a worker to how IPython, Plotly, Altair and pandas' Styler show things."""

import copy
import functools
from collections.abc import Callable
from typing import Any


def redirect_ipython(functions: Any, is_ours: Callable[[], bool], **ours: Any) -> None:
    """Without a shell, `IPython.core.display_functions` would only print."""

    def redirect(name: str) -> None:
        theirs = getattr(functions, name)

        @functools.wraps(theirs)
        def either(*arguments: Any, **keywords: Any) -> Any:
            return (ours[name] if is_ours() else theirs)(*arguments, **keywords)

        setattr(functions, name, either)

    for name in ours:
        redirect(name)


def format_first(formatters: Any, bundle_of: Callable[[Any], dict[str, Any] | None]) -> None:
    """Ahead of all of `IPython.core.formatters`."""
    theirs = formatters.DisplayFormatter.format

    def format(formatter: Any, value: Any, *arguments: Any, **keywords: Any) -> Any:
        bundle = bundle_of(value)
        return (bundle, {}) if bundle else theirs(formatter, value, *arguments, **keywords)

    formatters.DisplayFormatter.format = format


def replace_methods(owner: Any, names: tuple[str, ...], show: Callable[..., None]) -> None:
    """Of a class, or a module's functions. Each would open a browser, or need IPython."""

    def replacement(chart: Any, *_: Any, **options: Any) -> None:
        show(chart, **options)

    for name in names:
        setattr(owner, name, replacement)


def styler_html(styler: Any, cell_text: Callable[[object, str], str]) -> str:
    """`cell_text` is given each cell's value and its formatted HTML, and has the last word."""
    own = copy.deepcopy(styler)
    own._copy = lambda **_: own  # `to_html` would render a copy that lacks the change below.

    def translate(*arguments: Any, **keywords: Any) -> Any:
        table = type(own)._translate(own, *arguments, **keywords)
        for cell in (cell for row in (*table["head"], *table["body"]) for cell in row):
            cell["display_value"] = cell_text(cell["value"], str(cell["display_value"]))
        return table

    own._translate = translate
    return str(own.to_html())
