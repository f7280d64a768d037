"""Plotly's and Altair's charts, from the many forms in which their renderers send them."""

import json
import re
from typing import Any

from geomsan.model.patterns import deferred

PLOTLY = "application/vnd.plotly.v1+json"
VEGA_LITE = "application/vnd.vegalite+json"
LIBRARIES = {PLOTLY: "plotly", VEGA_LITE: "vega-lite"}

_VEGA_LITE = deferred(r"application/vnd\.vegalite(?:\.v\d+)?[+.]json")
_MARKUP = deferred(r"<(script|style)\b.*?(?:</\1>|\Z)|<(?!img|svg|iframe)[^<>]*+>", re.DOTALL)
_NEW_PLOT = deferred(r"""Plotly\.newPlot\(\s*+["'][\w-]++["'],\s*+(?=\[)""")
_FRAMES = deferred(r"Plotly\.addFrames\('[\w-]++',\s*+")
_EMBED = deferred(r'\}\)\((?=\{")')
_COMMA = deferred(r"\s*+,?\s*+")


def chart_in(bundle: dict[str, Any], html: str) -> tuple[str, str] | None:
    """Its kind and its specification. Their HTML would fetch a library from another host."""
    for mime, spec in bundle.items():
        if mime == PLOTLY or _VEGA_LITE.fullmatch(mime):
            return PLOTLY if mime == PLOTLY else VEGA_LITE, _json(spec)
    try:
        if len(plots := list(_NEW_PLOT.finditer(html))) == 1 and _is_only_script(html):
            spec = dict(
                zip(("data", "layout", "config"), _values(html, plots[0].end(), 3), strict=True)
            )
            if frames := _FRAMES.search(html, plots[0].end()):
                spec["frames"] = _values(html, frames.end(), 1)[0]
            return PLOTLY, _json(spec)
        embeds = list(_EMBED.finditer(html)) if "altair-viz-" in html else []
        if len(embeds) == 1 and _is_only_script(html):
            spec = _values(html, embeds[0].end(), 1)[0]
            return (VEGA_LITE, _json(spec)) if "vega-lite" in spec.get("$schema", "") else None
    except ValueError:  # Someone's own script, which only resembles theirs.
        pass
    return None


def loads_plotly(html: str) -> bool:
    """Whether this is the output with which Plotly brings its library into a notebook."""
    is_loader = "window.PlotlyConfig" in html and not _NEW_PLOT.search(html)
    return is_loader and _is_only_script(html)


def _is_only_script(html: str) -> bool:
    return not _MARKUP.sub("", html).strip()


def _values(script: str, at: int, count: int) -> list[Any]:
    values = []
    for _ in range(count):
        value, at = json.JSONDecoder().raw_decode(script, at)
        values.append(value)
        at = comma.end() if (comma := _COMMA.match(script, at)) else at
    return values


def _json(spec: object) -> str:
    text = json.dumps(spec, separators=(",", ":"))
    if "NaN" in text or "Infinity" in text:  # A browser's JSON has neither.
        return json.dumps(json.loads(text, parse_constant=lambda _: None), separators=(",", ":"))
    return text
