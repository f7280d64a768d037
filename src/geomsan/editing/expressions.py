"""What proposals have in common, and the arithmetic that joins two values into a third."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

from geomsan.analysis import names
from geomsan.numbers.values import Number

_KEY = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|(?<![\w.])-?\d++(?:\.\d++)?""")
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*+")
_VALUE = re.compile(r"(?<![\w.])\w++(?!\()(?:\[[^\]]*+\])*+")
_WORD = re.compile(r"[^\W\d_]{3,}+")


class Shape(NamedTuple):
    family: str  # The expression without its keys: `gain[§]`.
    operation: str  # What is done, to whatever values: `§ - §`, `entropy(§)`.
    keys: tuple[str, ...]
    names: tuple[str, ...]
    words: frozenset[str]  # Of its names and attributes.


@lru_cache(maxsize=100_000)
def shape_of(expression: str) -> Shape:
    family = _KEY.sub("§", expression)
    keys = tuple(key.strip("\"'") for key in _KEY.findall(expression))
    words = frozenset(_WORD.findall(family.casefold())) - {"loc", "iloc", "len", "item"}
    return Shape(family, _VALUE.sub("§", family), keys, tuple(_NAME.findall(family)), words)


class Operand(NamedTuple):
    expression: str
    value: Number
    remoteness: float  # 0 for a number that stands right beside the one to be explained.


class Operation(NamedTuple):
    template: str
    compute: Callable[..., Any]
    rarity: float = 0
    commutes: bool = False


_OF_ONE = (
    Operation("1 - {}", lambda a: 1 - a),
    Operation("round({})", round, 1),
    Operation("-{}", operator.neg, 1),
    Operation("2 * {}", lambda a: 2 * a, 2),
    Operation("{} / 2", lambda a: a / 2, 2),
    Operation("{} + 1", lambda a: a + 1, 2),
    Operation("{} - 1", lambda a: a - 1, 2),
    Operation("1 / {}", lambda a: 1 / a, 2),
)
_OF_TWO = (
    Operation("{} - {}", operator.sub),
    Operation("{} / {}", operator.truediv),
    Operation("{} + {}", operator.add, commutes=True),
    Operation("{} * {}", operator.mul, commutes=True),
    Operation("{} / {} - 1", lambda a, b: a / b - 1, 2),
    Operation("1 - {} / {}", lambda a, b: 1 - a / b, 2),
    Operation("({} + {}) / 2", lambda a, b: (a + b) / 2, 2, commutes=True),
    Operation("round({} * {})", lambda a, b: round(a * b), 3, commutes=True),
)
_OF_THREE = (
    Operation("{} + {} + {}", lambda a, b, c: a + b + c, 2, commutes=True),
    Operation("{} + {} - {}", lambda a, b, c: a + b - c, 2, commutes=True),
    Operation("{2} + {0} * {1}", lambda a, b, c: c + a * b, 2, commutes=True),
    Operation("{2} - {0} * {1}", lambda a, b, c: c - a * b, 2, commutes=True),
)
_VAST = 10**100  # Their products still fit in a float.
_NEAREST = 4  # Of the operands, only these are taken three at a time.


class Combined(NamedTuple):
    expression: str
    value: Number
    operation: Operation
    operands: tuple[Operand, ...]


def combinations(operands: Sequence[Operand], fits: Callable[[float], bool]) -> Iterator[Combined]:
    """Those whose value fits. 0 and 1 are no operands, since they change nothing."""
    usable = [each for each in operands if each.value not in (0, 1) and -_VAST < each.value < _VAST]
    sizes = [float(each.value) for each in usable]
    for operations, count in ((_OF_ONE, 1), (_OF_TWO, 2), (_OF_THREE, 3)):
        for chosen in permutations(range(len(usable))[: _NEAREST if count == 3 else None], count):
            given = [sizes[at] for at in chosen]
            for operation in operations if all(given) else ():
                if operation.commutes and chosen[0] > chosen[1]:
                    continue
                if fits(operation.compute(*given)):
                    yield from _combined(operation, tuple(usable[at] for at in chosen))


def _combined(operation: Operation, operands: tuple[Operand, ...]) -> Iterator[Combined]:
    with suppress(TypeError, ArithmeticError):  # A Decimal and a float do not mix.
        value = operation.compute(*(each.value for each in operands))
        if all(value != each.value for each in operands):
            text = operation.template.format(*(grouped(each.expression) for each in operands))
            yield Combined(text, value, operation, operands)


@lru_cache(maxsize=4096)
def grouped(expression: str) -> str:
    """In parentheses, unless it binds more tightly than any operator."""
    tight = ast.Name | ast.Attribute | ast.Subscript | ast.Call
    body = names.parsed(expression).body
    is_tight = body and isinstance(getattr(body[0], "value", None), tight)
    return expression if is_tight else f"({expression})"


@lru_cache(maxsize=4096)
def normalised(expression: str) -> str:
    return ast.unparse(names.parsed(expression))
