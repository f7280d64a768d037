"""Plotly's and Vega-Lite's charts, which assets/charts.js draws in the reader's browser."""

import importlib.util
import json
import re
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path
from typing import Any

from geomsan.cache.fingerprints import digest
from geomsan.model.patterns import deferred
from geomsan.render import context

FOLDER = "assets/geomsan/charts"
_ASSETS = Path(__file__).parent / "assets"
_INLINE = deferred(
    r'(<div class="gs-chart" [^<>]*+)><script type="application/json">([^<]*+)</script>'
)
_ELSEWHERE = deferred(r"(?:https?:)?//", re.IGNORECASE)
_OUTLINED = ("choropleth", "scattergeo")
_TILED = deferred(r"(?:scatter|choropleth|density)(map(?:box)?)")


def chart_html(library: str, text: str, alt: str) -> str:
    """With its specification in it, as the Book has it. Raises `ValueError`."""
    spec = json.loads(text)
    if not isinstance(spec, dict):
        raise ValueError("the chart's specification is not a JSON object")
    if need := next(_plotly_needs(spec) if library == "plotly" else _vega_needs(spec), ""):
        raise ValueError(f"the chart would ask another host for {need}")
    if library == "plotly" and not _plotly_js():
        raise ValueError("a Plotly chart is drawn by the script in its package: pip install plotly")
    if conversion := context.current():  # A slider may bring the page's only chart.
        adapter = _ASSETS / "charts" / f"{library}.js"
        conversion.assets[f"{FOLDER}/{adapter.name}"] = adapter.read_text(encoding="utf-8")
    label = escape(alt or description(spec) or "chart")
    inert = text.replace("<", r"\u003c").replace(">", r"\u003e").replace("&", r"\u0026")
    return (
        f'<div class="gs-chart" data-gs-chart="{library}" role="img" aria-label="{label}">'
        f'<script type="application/json">{inert}</script></div>'
    )


def description(spec: Any) -> str:
    """From its title and those of its axes."""

    def at(value: Any, *path: str) -> Any:
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    titles = [at(spec, "title"), at(spec, "layout", "title")]
    for axis in "yx":
        channel = at(spec, "encoding", axis)
        titles += [at(spec, "layout", f"{axis}axis", "title")]
        titles += [at(channel, "title") or at(channel, "field")]
    texts = (at(spec, "description"), *(at(title, "text") or title for title in titles))
    return ", ".join(dict.fromkeys(text for text in texts if text and isinstance(text, str)))


def _plotly_needs(spec: dict[str, Any]) -> Iterator[str]:
    layout, config = spec.get("layout") or {}, spec.get("config") or {}
    for trace in spec.get("data") or ():
        kind = trace.get("type", "")
        if kind in _OUTLINED and "topojsonURL" not in config:
            own = layout.get(trace.get("geo", "geo"), {})
            if not (trace.get("geojson") and own.get("visible") is False):
                yield 'its outlines; say where they are with show(config={"topojsonURL": …})'
        tiled = _TILED.fullmatch(kind)
        if tiled and not layout.get(trace.get("subplot", tiled[1]), {}).get("style"):
            yield f'its tiles; choose them with {tiled[1]}_style, or none with "white-bg"'


def _vega_needs(part: Any) -> Iterator[str]:
    if isinstance(part, list):
        for item in part:
            yield from _vega_needs(item)
    elif isinstance(part, dict):
        data = part.get("data")
        if isinstance(data, dict) and _ELSEWHERE.match(str(data.get("url"))):
            yield f"its data, {data['url']}; read them in Python, and give the chart the frame"
        yield from _vega_needs([v for key, v in part.items() if key not in ("datasets", "values")])


def with_specs_apart(html: str, publish: Callable[[str, str], None]) -> str:
    """For the site, where each is a script, since a page opened from disk may not fetch JSON.

    The page stays light, and instant navigation does not try to run the JSON.
    """

    def apart(chart: re.Match[str]) -> str:
        uri = f"{FOLDER}/{digest(chart[2])[:20]}.js"
        publish(uri, f"document.currentScript.value={json.dumps(chart[2])}\n")
        return f'{chart[1]} data-gs-src="{uri}">'

    return _INLINE.sub(apart, html) if "gs-chart" in html else html


def library_files(uris: set[str]) -> dict[str, Path]:
    """The libraries for which the pages' own assets call, by their URIs."""
    files = {}
    if f"{FOLDER}/plotly.js" in uris and (script := _plotly_js()):
        files[f"{FOLDER}/plotly/{script.name}"] = script
    if f"{FOLDER}/vega-lite.js" in uris:
        for path in sorted(_ASSETS.glob("vendor/vega*/*")):
            files[f"{FOLDER}/{path.parent.name}/{path.name}"] = path
    return files


def _plotly_js() -> Path | None:
    package = importlib.util.find_spec("plotly")
    script = package and package.origin and Path(package.origin).parent / "package_data"
    return script / "plotly.min.js" if script and script.is_dir() else None
