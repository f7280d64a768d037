"""How much speaks for a candidate: its kind, the code above, and the words and numbers nearby."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from geomsan import numbers
from geomsan.editing.expressions import Combined, Shape, normalised, shape_of
from geomsan.editing.matching import Candidate, Scope
from geomsan.editing.surroundings import Code, Setting, mention
from geomsan.model.results import Found
from geomsan.numbers.values import Number

type Signs = dict[str, float]

# In natural logarithms of the odds. benchmarks/tie_recovery.py shows what a change does.
WEIGHTS = {
    "depth": -1.1,
    "crowded family": -0.5,
    "call": -0.5,
    "age": -1.0,
    "read by the nearest block": 0.4,
    "read by no block": 0.7,
    "loop counter": -2.5,
    "spelled in a block": 1.2,
    "rounded to few digits": -2.1,
    "scaled": -3.9,
    "per cent outside": -2.2,
    "arithmetic": -2.6,
    "operands of one object": 0.6,
    "older operands": -0.4,
    "has a name": -1.3,
    "summary": -1.5,
    "first item": 0.2,
    "new to the text": 1.2,
    "said on the page": 0.5,
    "rare operation": -1.0,
    "remote operands": -0.7,
    "terms as written": 4.0,
    "keys mentioned": 2.0,
    "keys not mentioned": -0.5,
    "words mentioned": 1.4,
    "next in turn": 1.6,
    "same family": 0.8,
    "family of the column": 1.1,
    "family of the row": 0.8,
    "next in the code": 0.6,
    "against the code": -0.2,
    "same operation": 1.7,
    "keys of the row": 1.4,
    "same names": 0.7,
    "said before": -0.2,
    "said just now": -0.6,
    "in another cell": -1.9,
}


class Option(NamedTuple):
    candidate: Candidate
    found: Found | None  # None for arithmetic.
    signs: Signs
    score: float


class Neighbour(NamedTuple):
    """A number nearby that has a tie, or is likely to get this one."""

    expression: str
    value: Number
    belief: float  # 1 for a tie.
    distance: int  # In numbers. Negative if it comes first.
    setting: Setting


def score(signs: Signs) -> float:
    return sum(WEIGHTS[name] * strength for name, strength in signs.items())


def of_value(found: Found, scope: Scope, code: Code) -> Signs:
    shape = shape_of(found.expression)
    functions = [name for name in shape.names[:1] if found.expression.startswith(f"{name}(")]
    is_call = any(name in code.ages for name in functions)
    return {
        "depth": found.depth,
        "crowded family": math.log(scope.family_sizes[shape.family]),
        "call": is_call,
        "summary": not is_call and "(" in shape.family,
        "first item": bool(shape.keys) and scope.turns[found.expression] == 0,
        "has a name": found.depth > 0 and normalised(found.expression) in code.definitions.values(),
        "age": math.log1p(code.ages.get(found.name, 20)),
        "read by the nearest block": found.name in code.used,
        "read by no block": found.name in code.unread,
        "loop counter": not code.counters.isdisjoint(shape.names),
        "spelled in a block": found.depth > 0 and normalised(found.expression) in code.spelled,
    }


def of_arithmetic(combined: Combined, written: str, code: Code) -> Signs:
    shapes = [shape_of(operand.expression) for operand in combined.operands]
    ages = [min((code.ages.get(name, 20) for name in s.names), default=0) for s in shapes]
    terms = [numbers.as_fraction(term) for term in written.split("/")]
    return {
        "arithmetic": 1,
        "operands of one object": len(shapes) == 2 and shapes[0].names[:1] == shapes[1].names[:1],
        "older operands": sum(map(math.log1p, ages)),
        "rare operation": combined.operation.rarity,
        "remote operands": sum(operand.remoteness for operand in combined.operands),
        "terms as written": len(terms) == 2 and terms == [o.value for o in combined.operands],
    }


def of_wording(candidate: Candidate, written: str, is_scaled: bool, setting: Setting) -> Signs:
    shape = shape_of(candidate.expression)
    labels = [mention(key, setting) for key in set(shape.keys) if not key.lstrip("-").isdigit()]
    digits = numbers.significant_digits(written)
    return {
        "rounded to few digits": 0 if candidate.mode == "==" else max(0, 3 - digits),
        "scaled": is_scaled and "%" not in setting.after,
        "per cent outside": candidate.written != written,
        "keys mentioned": sum(labels),
        "keys not mentioned": labels.count(0),
        "words mentioned": min(2, sum(mention(word, setting) for word in shape.words)),
    }


def _gap(one: Shape, other: Shape, code: Code) -> int:
    """How many names later the code sets the other. A text tends to follow its code."""
    first, second = (
        max((code.order.get(n, -1) for n in s.names), default=-1) for s in (one, other)
    )
    return second - first if min(first, second) >= 0 else 0


def of_neighbours(
    expression: str, setting: Setting, neighbours: Sequence[Neighbour], scope: Scope, code: Code
) -> Signs:
    signs: Signs = defaultdict(float)
    shape, turn = shape_of(expression), scope.turns.get(expression)

    def note(name: str, strength: float) -> None:
        signs[name] = max(signs[name], strength)

    for other in neighbours:
        theirs, belief = shape_of(other.expression), other.belief
        is_together = other.setting.paragraph == setting.paragraph
        nearness = belief * (1 if is_together else 0.5) / math.sqrt(abs(other.distance))
        cells = (setting.cell, other.setting.cell) if is_together else (None, None)
        if other.expression == expression:
            if cells[0] and cells[0] != cells[1]:
                note("in another cell", belief)
            else:
                is_beside = is_together and abs(other.distance) <= 2
                note("said just now" if is_beside else "said before", belief)
            continue
        if shared := set(shape.names).intersection(theirs.names):
            note("same names", nearness * len(shared) / len(set(shape.names)))
        if abs(other.distance) == 1:
            gap = _gap(shape, theirs, code) * other.distance
            signs["next in the code"] += belief / gap if gap > 0 else 0
            signs["against the code"] += belief * (gap < 0)
        if shape.operation != "§" and shape.operation == theirs.operation:
            note("same operation", nearness)
        is_sibling = theirs.family == shape.family
        has_same_key = bool(shape.keys) and shape.keys[:1] == theirs.keys[:1]
        if is_sibling:
            note("same family", nearness)
            step = 1 if other.distance > 0 else -1
            if turn is not None and scope.turns.get(other.expression) == turn + step:
                signs["next in turn"] += nearness
        if cells[0] and cells[1]:
            if cells[0][1] == cells[1][1] and is_sibling:
                note("family of the column", belief)
            if cells[0][0] == cells[1][0] and is_sibling:
                note("family of the row", belief)
            if cells[0][0] == cells[1][0] and has_same_key:
                note("keys of the row", belief)
    return signs
