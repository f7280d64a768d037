"""`/// explore` regions and their sliders."""

import keyword
import math
import textwrap
from decimal import Decimal, InvalidOperation
from typing import Any

import yaml

from geomsan.model import limits
from geomsan.model.page import Page, Region, SliderValue, Variable
from geomsan.reading.slashes import SlashBlock, slash_blocks

_KEYS = {"from", "to", "step", "start", "label", "values"}
_EXAMPLE = "theta: {from: 0.1, to: 0.9, step: 0.1, start: 0.3}"


class _BadSlider(Exception):
    pass


def find_regions(page: Page, prose: str) -> list[Region]:
    """The regions in `prose`, the page's text without code. Faults are added to the page."""
    if "explore" not in prose:
        return []
    regions: list[Region] = []
    done = 0
    for block in slash_blocks(prose):
        if block.name != "explore":
            continue
        if block.opener.start() < done:
            message = "an explore region cannot stand inside another"
            page.malformed_at(block.first_line, "bad-slider", message)
        elif block.end:
            regions.append(_region(page, block, block.end))
        if not block.end:
            message = f"this explore region has no closing {block.opener[2]}"
            page.malformed_at(block.first_line, "bad-slider", message)
            page.broken_at = block.first_line[0]
        done = max(done, block.end or len(prose))
    return regions


def _region(page: Page, block: SlashBlock, end: int) -> Region:
    text, opener, header_end = page.source.text, block.opener, block.header_end
    lines = text[opener.end() : header_end].split("\n")
    options = textwrap.dedent("\n".join(line[len(opener[1]) :].expandtabs(4) for line in lines))
    try:
        variables = _variables(options)
    except _BadSlider as error:
        page.malformed_at((opener.start(2), header_end), "bad-slider", str(error))
        variables = ()
    return Region(variables, opener.start(2), header_end, end)


def _variables(options: str) -> tuple[Variable, ...]:
    try:
        # Read as text: YAML would take 1e-3 for a word, and 0.1 for the nearest float.
        sliders = yaml.load(options, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise _BadSlider(
            f"the sliders are not valid YAML: {getattr(error, 'problem', '')}"
        ) from None
    if not isinstance(sliders, dict) or not sliders:
        raise _BadSlider(f"put a slider on the next line, indented by four spaces: {_EXAMPLE}")
    variables = tuple(_variable(name, slider) for name, slider in sliders.items())
    _refuse_too_many(math.prod(len(variable.values) for variable in variables))
    return variables


def _refuse_too_many(count: int | Decimal) -> None:
    if count > limits.SLIDER_POSITIONS:
        raise _BadSlider(
            f"this region has {count:,} positions, and the limit is {limits.SLIDER_POSITIONS:,}; "
            "use a larger step or fewer sliders"
        )


def _variable(name: str, slider: Any) -> Variable:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise _BadSlider(f"the slider `{name}` is not a Python name")
    if not isinstance(slider, dict):
        raise _BadSlider(f"the slider `{name}` should read like {_EXAMPLE}")
    if unknown := slider.keys() - _KEYS:
        raise _BadSlider(f"the slider `{name}` has an unknown key `{min(unknown)}`")
    values = _listed(name, slider) if "values" in slider else _range(name, slider)
    start = _value(str(slider["start"])) if "start" in slider else values[0]
    if start not in values:
        raise _BadSlider(f"the slider `{name}` starts at {start}, which is not one of its values")
    return Variable(name, str(slider.get("label", name)), values, values.index(start))


def _listed(name: str, slider: dict[str, Any]) -> tuple[SliderValue, ...]:
    values = slider["values"]
    if slider.keys() & {"from", "to", "step"}:
        raise _BadSlider(f"the slider `{name}` has both `values` and a range")
    if not (values and isinstance(values, list) and all(isinstance(v, str) for v in values)):
        raise _BadSlider(f"the `values` of `{name}` should be a list of numbers or words")
    return tuple(map(_value, values))


def _range(name: str, slider: dict[str, Any]) -> tuple[SliderValue, ...]:
    texts = [str(slider.get(key, "")) for key in ("from", "to", "step")]
    if any(isinstance(_value(text), str) for text in texts):
        raise _BadSlider(f"the slider `{name}` needs numbers for `from`, `to` and `step`")
    first, last, step = map(Decimal, texts)
    if not step or (last - first) / step < 0:
        raise _BadSlider(f"the `step` of `{name}` does not lead from {first} to {last}")
    count = ((last - first) / step).to_integral_value("ROUND_FLOOR") + 1
    _refuse_too_many(count)
    kind = int if all(isinstance(_value(text), int) for text in texts) else float
    return tuple(kind(first + index * step) for index in range(int(count)))


def _value(text: str) -> SliderValue:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    if not number.is_finite() or abs(number.adjusted()) > 300:
        return text
    return int(number) if text.lstrip("+-").isdigit() else float(number)
