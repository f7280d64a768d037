"""Whether the first proposal is sure enough to be written without asking."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from geomsan.editing.evidence import Option
from geomsan.editing.expressions import normalised, shape_of
from geomsan.editing.matching import Scope, size
from geomsan.editing.surroundings import Code, Setting

_LEAD = 4.0  # By this much, a sure candidate beats one that only rounds to the same digits.
_EXTREME = re.compile(r"\A(?:max|min)\(|\.(?:max|min|median)\(\)\Z")
_BEFORE_YEAR = re.compile(r"\b(?:in|since|until|before|after|during)\s\Z")


class Twins(NamedTuple):
    """Where else the same digits stand."""

    beside: bool  # In its paragraph or table.
    on_page: bool


def doubt_of(
    options: Sequence[Option], scope: Scope, code: Code, is_cell: bool, twins: Twins
) -> str:
    """Empty if there is none."""
    if not options:
        return "no value matches"
    best, *others = options
    is_placed = is_cell and (_is_labelled(best) or _is_in_a_run(best))
    # A variable and the expression that it was set to are one quantity.
    definition = code.definitions.get(best.candidate.expression)
    others = [other for other in others if normalised(other.candidate.expression) != definition]
    if rivals := [other for other in others if _is_rival(other, best, is_placed, code)]:
        return f"{len(rivals) + 1:,} values match"
    if not best.found:
        return "it matches only by arithmetic or as a tie nearby"
    if best.signs["call"] and not best.signs["spelled in a block"]:
        return "it matches only a call that the page does not make"
    if best.candidate.expression != best.found.expression:
        return "it matches only as a per cent"
    if best.signs["loop counter"]:
        return "it matches only what a loop left behind"
    if chance := scope.chance(best.candidate.written, best.found, is_placed):
        return chance
    if twins.beside and not (is_cell and _is_labelled(best)):
        # Two numbers side by side may be two quantities, and one value is not both.
        where = "cell of its table" if is_cell else "number of its paragraph"
        return f"another {where} reads the same"
    if twins.on_page and not is_placed:
        # As when a text derives a number by hand, and then shows that the code agrees.
        return "another number of the page reads the same"
    return ""


def may_be_year(written: str, setting: Setting) -> bool:
    """As in "in 1347 plague came". It counts as a quantity, since the words do not decide."""
    return bool(re.fullmatch("[12][0-9]{3}", written) and _BEFORE_YEAR.search(setting.before))


def _is_labelled(option: Option) -> bool:
    """Its row and its column both name it."""
    return option.signs["keys mentioned"] >= 2 and not option.signs["keys not mentioned"]


def _is_in_a_run(option: Option) -> bool:
    """The cells around it are the items around it."""
    signs = option.signs
    in_line = max(signs.get("family of the column", 0), signs.get("family of the row", 0))
    return in_line > 0.9 and signs.get("next in turn", 0) > 0.9 and not signs["summary"]


def _is_rival(other: Option, best: Option, is_placed: bool, code: Code) -> bool:
    is_close = best.score - other.score < _LEAD
    if not math.isclose(size(other.candidate.value), size(best.candidate.value), rel_tol=1e-6):
        return is_close or bool(other.found and not other.found.depth and not is_placed)
    # No score tells equal values apart, since symmetry makes their neighbours equal too.
    if is_placed and _is_labelled(best):
        return other.signs["keys mentioned"] >= best.signs["keys mentioned"]
    if not other.found:
        # Arithmetic on the value itself, as in `a + b - b`, only leads back to it.
        used = shape_of(other.candidate.expression).names
        texts = [other.candidate.expression, *(code.definitions.get(name, "") for name in used)]
        itself = re.compile(rf"(?<![\w.]){re.escape(best.candidate.expression)}(?![\w\[.])")
        return not any(map(itself.search, texts))
    is_own = best.found is not None and other.found.name == best.found.name
    # Some item must be the largest, and the text says that it means the item.
    is_named = best.signs["keys mentioned"] > 0.5 and not best.signs["keys not mentioned"]
    return not (
        (is_placed or is_named)
        and is_own
        and _EXTREME.search(shape_of(other.found.expression).family)
    )
