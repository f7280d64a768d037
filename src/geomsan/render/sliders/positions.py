"""What a tie or a block gives at each position of the sliders around it."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction

from geomsan import numbers
from geomsan.checking.judge import Checked, usable_value
from geomsan.model.page import Span, Tie
from geomsan.model.results import Computed, Failure, Outcome, Skipped
from geomsan.model.tied import Tied
from geomsan.reading.particles import particle_after
from geomsan.reading.wording import shown
from geomsan.render.context import Site

UNKNOWN = "?"  # In the preview, where a position failed.
_SURE_DIGITS = 13  # Of a float. Those after them may be the noise of its arithmetic.
_ROUND_DIGITS = 9  # A float whose sure digits end this early is taken to be that round number.


def is_live(checked: Checked, region: int) -> bool:
    """Whether the region has results for every position. It has none if its start failed."""
    positions = checked.result.positions.get(region) if checked.result else None
    if not positions:
        return False
    start = positions[checked.page.regions[region].start_position]
    return not any(isinstance(outcome, Failure | Skipped) for outcome in start.values())


def outcomes(checked: Checked, item: Tie | Tied | int) -> list[Outcome]:
    """Of a tie, a tied block, or the block with this index. Empty unless a slider changes it."""
    if not (checked.result and checked.result.positions):
        return []
    if isinstance(item, Tie) and not item.computed:
        return []
    region = region_of(checked, item)
    if region is None or not is_live(checked, region):
        return []
    found = [checked.outcome(item, position) for position in checked.result.positions[region]]
    return found if varies(found) else []


def region_of(checked: Checked, item: Tie | Tied | int) -> int | None:
    """Kept output follows the sliders of its block."""
    page = checked.page
    if isinstance(item, Tied) and item.is_output and (printer := page.printer(item)) is not None:
        item = printer
    return checked.plan.region_at(page.blocks[item].start if isinstance(item, int) else item.start)


def varies(items: Sequence[object]) -> bool:
    return any(item != items[0] for item in items)


def each[T](items: Sequence[T], show: Callable[[T], str]) -> list[str]:
    """`show` of every item, called once for those that are equal."""
    texts = {item: show(item) for item in dict.fromkeys(items)}
    return [texts[item] for item in items]


def words(checked: Checked, tie: Tie) -> list[str]:
    """A value in its tie's style, at each position."""

    def show(outcome: Outcome) -> str:
        value = usable_value(outcome)
        return UNKNOWN if value is None else shown(checked.page, tie, value)

    return each(outcomes(checked, tie), show)


def truths(checked: Checked, claim: Tie) -> list[bool]:
    return [isinstance(o, Computed) and o.value is True for o in outcomes(checked, claim)]


def particles(checked: Checked, tie: Tie) -> tuple[Span, list[str]] | None:
    """The particle after a value, if a slider changes it."""
    said = words(checked, tie) if tie.is_value else []
    changes = {word: particle_after(checked.page, tie, word) for word in dict.fromkeys(said)}
    span = next((change[0] for change in changes.values() if change), None)
    if not span:
        return None
    written = checked.page.source.text[slice(*span)]
    return span, [change[1] if (change := changes[word]) else written for word in said]


def origin_value(tie: Tie, outcome: Outcome, site: Site) -> str:
    """What a tie's origin gives as its value. Only `origins: full` says more than the text does."""
    if tie.is_value and site.settings.origins != "full":
        return ""
    value = usable_value(outcome)
    # A text with that many digits is about the noise.
    if isinstance(value, float) and sum(map(str.isdigit, tie.written)) <= _SURE_DIGITS:
        sure = f"{value:.{_SURE_DIGITS}g}"
        is_round = float(sure) == float(f"{value:.{_ROUND_DIGITS}g}")
        if is_round and float(sure) != value and not value.is_integer():
            return sure
    return in_full(outcome, site.labels)


def in_full(outcome: Outcome, labels: dict[str, str]) -> str:
    if not isinstance(outcome, Computed):
        return UNKNOWN
    value = outcome.value
    if isinstance(value, bool):
        return labels["true" if value else "false"]
    if isinstance(value, numbers.Verbal | float):
        return str(value)
    if isinstance(value, Decimal):
        return str(value) if len(value.as_tuple().digits) <= 100 else numbers.full(value)
    if max(abs(value.numerator), value.denominator) >= 10**100:
        return numbers.full(value)
    is_ratio = isinstance(value, Fraction) and value.denominator > 1
    return f"{value} = {numbers.full(value)}" if is_ratio else str(value)
