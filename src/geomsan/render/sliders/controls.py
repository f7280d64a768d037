"""A region's sliders. Until a script shows the inputs, each reads as a label and its value."""

import json
from decimal import Decimal
from html import escape
from itertools import pairwise

from geomsan.model.page import Region, SliderValue, Variable


def control_id(region_number: int, name: str) -> str:
    return f"gs-slider-{region_number}-{name}"


def controls_html(region: Region, number: int, data_url: str, labels: dict[str, str]) -> str:
    rows = "".join(_row(v, control_id(number, v.name)) for v in region.variables)
    # On a phone, long words go on a line above their slider.
    widths = (_width(v.label) + max(_width(_text(x)) for x in v.values) for v in region.variables)
    layout = " data-gs-wordy" * (max(widths) > 16)
    return (
        f'<fieldset class="gs-controls"{layout} data-search-exclude="true"'
        f' data-gs-loading="{escape(labels["loading"])}"'
        f' data-gs-data="{data_url}" data-gs-unloaded="{escape(labels["unloaded"])}">{rows}'
        f'<button type="button" class="gs-reset" title="{labels["reset"]}"'
        f' aria-label="{labels["reset"]}" disabled></button></fieldset>'
    )


def _row(variable: Variable, identifier: str) -> str:
    texts = [_text(value) for value in variable.values]
    first, step = _scale(variable.values)
    last, start = (first + step * index for index in (len(texts) - 1, variable.start))
    values = escape(json.dumps(texts, ensure_ascii=False, separators=(",", ":")))
    shown, widest = escape(texts[variable.start]), escape(max(texts, key=_width))
    return (
        f'<label for="{identifier}">{escape(variable.label)}</label>'
        f'<output for="{identifier}" aria-live="off" data-gs-widest="{widest}">{shown}</output>'
        f'<input type="range" id="{identifier}" min="{first}" max="{last}" step="{step}"'
        f' value="{start}" aria-valuetext="{shown}" data-gs-values="{values}"'
        ' autocomplete="off" hidden>'
    )


def _text(value: SliderValue) -> str:
    return value if isinstance(value, str) else str(value).removesuffix(".0").replace("-", "−")


def _width(text: str) -> int:
    return len(text.encode())  # Hangul is wider than digits, in bytes as on the screen.


def _scale(values: tuple[SliderValue, ...]) -> tuple[Decimal, Decimal]:
    """The input's first value and step: the values themselves if evenly spaced, else indices."""
    numbers = [Decimal(str(value)) for value in values if not isinstance(value, str)]
    steps = {after - before for before, after in pairwise(numbers)}
    # A browser's slider keeps about fifteen digits.
    is_short = all(len(f"{number:f}") < 12 for number in numbers)
    if len(numbers) == len(values) and len(steps) == 1 and min(steps) > 0 and is_short:
        return numbers[0], min(steps)
    return Decimal(0), Decimal(1)
