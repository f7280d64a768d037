"""From an output, as a kernel sends it or a file saves it, to the one form that is shown."""

import json
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import groupby
from typing import Any

from geomsan.model.cells import Display
from geomsan.reading.notebooks.charts import LIBRARIES, PLOTLY, chart_in, loads_plotly

FIGURE = "application/vnd.geomsan.figure"  # A pyplot figure: its SVG and its description.
MERMAID = "text/vnd.mermaid"
STREAMS = ("stdout", "stderr")
# The first of these that an output has is shown. A widget, which needs a kernel, has none but text.
PREFERRED = (
    *(FIGURE, "text/html", "text/markdown", "image/svg+xml", "text/latex", "image/png"),
    *("image/jpeg", "image/gif", "image/webp", MERMAID, "application/javascript"),
    *("application/json", "text/plain"),
)


def joined(text: Any) -> str:
    """nbformat allows a text to be saved as a list of its parts."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def _text(value: Any) -> str:
    return joined(value).encode(errors="replace").decode()


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def display_of(kind: object, content: dict[str, Any]) -> Display | None:
    if kind == "stream":
        return Display(STREAMS[content.get("name") == "stderr"], _text(content.get("text", "")))
    if kind == "error":
        summary = f"{content.get('ename')}: {content.get('evalue')}"
        return Display("error", "\n".join(map(_text, content.get("traceback") or [summary])))
    data, metadata = _table(content.get("data")), _table(content.get("metadata"))
    html = _text(data.get("text/html", ""))
    chart, is_loader = chart_in(data, html), loads_plotly(html)
    # Without Plotly's script in its package, the output's own HTML has to bring it.
    if html and (is_loader or (chart and chart[0] == PLOTLY)) and not find_spec("plotly"):
        chart, is_loader = None, False
    if chart:
        mime, text = chart
    elif not data or is_loader:
        return None
    else:
        mime = next((mime for mime in PREFERRED if mime in data), next(iter(data)))
        is_json = mime == "application/json"
        text = _text(
            json.dumps(data[mime], indent=2, ensure_ascii=False) if is_json else data[mime]
        )
    own = _table(metadata.get(mime))
    return Display(
        mime,
        text,
        is_result=kind == "execute_result",
        attributes=tuple((n, str(own[n])) for n in ("alt", "width", "height") if n in own),
        tags=tuple(map(str, metadata.get("tags") or ())),
    )


def is_known(display: Display) -> bool:
    """Whether a page can show it."""
    return display.kind in (*PREFERRED, *LIBRARIES, *STREAMS, "error")


def merged(displays: list[Display]) -> Iterator[Display]:
    for kind, run in groupby(displays, lambda display: display.kind):
        if kind in STREAMS:
            yield Display(kind, "".join(display.data for display in run))
        else:
            yield from run


def saved_displays(outputs: list[Any]) -> tuple[Display, ...]:
    found = (display_of(output.get("output_type"), output) for output in map(_table, outputs))
    return tuple(merged([display for display in found if display]))
