"""An object as the MIME bundle that Jupyter would be sent, made without IPython."""

import base64
import copy
import html
import json
import pprint
import re
import sys
from typing import Any

from geomsan.model import limits
from geomsan.patches.showing import styler_html
from geomsan.reading.notebooks.charts import PLOTLY, VEGA_LITE
from geomsan.reading.notebooks.displays import PREFERRED

type Bundle = dict[str, Any]

_METHODS = {
    "text/html": "_repr_html_",
    "text/markdown": "_repr_markdown_",
    "image/svg+xml": "_repr_svg_",
    "text/latex": "_repr_latex_",
    "image/png": "_repr_png_",
    "image/jpeg": "_repr_jpeg_",
    "application/javascript": "_repr_javascript_",
    "application/json": "_repr_json_",
}
_ONLY_AN_ADDRESS = re.compile(r"<.* at 0x[0-9a-fA-F]+>")
_JUPYTERS_COLUMNS = 20  # Of a pandas frame.
_LAID_OUT_CHARACTERS = 100_000  # pprint is slow on more.


class CannotShow(ValueError):
    __module__ = "builtins"  # A finding need not say where it is defined.


def is_a(value: object, module: str, name: str) -> bool:
    """Imports nothing: no object can be of a class that has not been loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def method_of(value: object, name: str) -> Any:
    """Not from a `__getattr__` that answers to everything, nor from a class that is shown."""
    method = getattr(value, name, None) if hasattr(type(value), name) else None
    return method if callable(method) else None


def own_bundle(value: Any) -> Bundle | None:
    """For the objects that blocks and notebooks both show otherwise than Jupyter would."""
    if is_a(value, "plotly.basedatatypes", "BaseFigure"):
        return plotly_bundle(value)
    if is_a(value, "altair", "TopLevelMixin"):
        return altair_bundle(value)
    if is_a(value, "pandas.io.formats.style", "Styler"):
        return {"text/html": _styled(value)}
    if is_a(value, "pandas", "Series"):
        value = value.to_frame("" if value.name is None else value.name)
    elif is_a(value, "polars", "Series"):
        value = value.to_frame()
    if is_a(value, "pandas", "DataFrame"):
        pandas = sys.modules["pandas"]
        rows, columns = map(pandas.get_option, ("display.max_rows", "display.max_columns"))
        columns = _JUPYTERS_COLUMNS if columns == 0 else columns  # 0 is the terminal's width.
        _require_small(value.shape, rows, columns)
        with pandas.option_context("display.max_columns", columns):
            table = value._repr_html_()
    elif is_a(value, "polars", "DataFrame"):
        state = sys.modules["polars"].Config.state()
        rows, columns = (state.get(f"POLARS_FMT_MAX_{side}") for side in ("ROWS", "COLS"))
        _require_small(value.shape, int(rows or 10), int(columns or 75))
        table = value._repr_html_()
    else:
        return None
    return {"text/html": table} if table else None


def _require_small(shape: tuple[int, int], rows: int | None, columns: int | None) -> None:
    """`rows` and `columns` are where the library abridges, if they are positive."""
    height, width = (
        min(size, most) if most and most > 0 else size
        for size, most in zip(shape, (rows, columns), strict=True)
    )
    if height * width > limits.DISPLAYED_CELLS:
        raise CannotShow(
            f"a table of {shape[0]:,} rows and {shape[1]:,} columns would show more than "
            f"{limits.DISPLAYED_CELLS:,} cells; show a part of it, as with .head()"
        )


def _styled(styler: Any) -> str:
    _require_small(styler.data.shape, None, None)
    styler = copy.copy(styler)
    if re.fullmatch("[0-9a-f]{5}", styler.uuid):  # Drawn at random. The page gives it its own.
        styler.uuid = "00000"
    written = styler_html(styler, _cell_text)
    rules, table, rest = written.rpartition(f'</style>\n<table id="T_{styler.uuid}"')
    # A tooltip puts data into the style sheet.
    return rules[:1] + rules[1:].replace("<", r"\3c ") + table + rest


def _cell_text(value: object, shown: str) -> str:
    """A Styler escapes nothing unless asked. The tags that a formatter adds are the author's."""
    from markupsafe import escape

    text = str(value)
    safe = str(escape(text))
    if text == "&nbsp;" or safe in shown or safe == text or html.escape(text) in shown:
        return shown
    return shown.replace(text, safe) if text in shown else html.escape(html.unescape(shown))


def plotly_bundle(figure: Any, **options: Any) -> Bundle:
    from plotly.io import to_json

    spec = json.loads(to_json(figure, validate=options.get("validate", True)))
    sizes = {side: options[side] for side in ("width", "height") if options.get(side)}
    spec["layout"] = spec.get("layout", {}) | sizes
    return {PLOTLY: spec | {"config": options.get("config") or {}}}


def altair_bundle(chart: Any, **_: Any) -> Bundle:
    """With its data in it, where another transformer would leave them in a file or a server."""
    transformers = sys.modules["altair"].data_transformers
    rows = transformers.options.get("max_rows", limits.CHART_ROWS) or limits.CHART_ROWS
    with transformers.enable("default", max_rows=min(rows, limits.CHART_ROWS)):
        return {VEGA_LITE: chart.to_dict()}


def bundle_of(value: Any) -> tuple[Bundle, Bundle]:
    """Its data and its metadata, by the methods that IPython documents."""
    whole = method_of(value, "_repr_mimebundle_")
    data, metadata = _pair(whole(include=None, exclude=None) if whole else None)
    data, metadata = dict(data or {}), dict(metadata)
    for mime in PREFERRED:  # Only the form that is shown is made.
        if mime not in data and (method := method_of(value, _METHODS.get(mime, ""))):
            form, metadata[mime] = _pair(method())
            data |= {} if form is None else {mime: form}
        if mime in data:
            break
    return data or {"text/plain": _text(value)}, metadata


def as_sent(data: Bundle) -> Bundle:
    """A kernel sends an image's bytes as base 64."""

    def sent(mime: str, form: bytes) -> str:
        is_text = mime == "image/svg+xml" or not mime.startswith("image/")
        return (form if is_text else base64.b64encode(form)).decode(errors="replace")

    return {m: sent(m, form) if isinstance(form, bytes) else form for m, form in data.items()}


def _pair(result: Any) -> tuple[Any, Bundle]:
    return (result[0], result[1] or {}) if isinstance(result, tuple) else (result, {})


def _text(value: object) -> str:
    text = repr(value)
    if not text.strip() or _ONLY_AN_ADDRESS.fullmatch(text):
        name = type(value).__name__
        raise CannotShow(
            f"this `{name}` has nothing to show: no `_repr_html_`, and no telling repr"
        )
    is_container = type(value) in (list, tuple, dict, set)
    if is_container and len(text) < _LAID_OUT_CHARACTERS:
        return pprint.pformat(value, compact=True, sort_dicts=False)
    return text
