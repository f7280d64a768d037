"""The author's formulas, such as `entropy(p)`, tried on the small values in scope.

A function is called only if all that it can name is plain data or mathematics. Even then it runs
in a copy of the process, which is ended if it takes long, and is dropped if it changes anything.
"""

import builtins
import dis
import heapq
import itertools
import math
import os
import pickle
import signal
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from types import CodeType, FunctionType, ModuleType
from typing import Any, BinaryIO

from geomsan.model import limits
from geomsan.model.results import Computed, Found
from geomsan.running.steps import values
from geomsan.running.steps.survey_parts import is_a, is_public

_NEWEST = {1: 40, 2: 12, 3: 5}  # By a function's count of arguments, how many names are tried.
_LARGEST_COUNT = 10_000  # A larger argument may be the size of what the function builds.
_MODULES = ("numpy", "math", "itertools", "heapq", "scipy.special", "scipy.stats")
_BUILTINS = """abs all any bool dict divmod enumerate filter float int isinstance len list map max
    min pow range reversed round set sorted str sum tuple zip ValueError TypeError"""
_NUMPY = """allclose append arange array asarray atleast_1d average bincount column_stack
    concatenate corrcoef count_nonzero cov det diag diff eigh eigvalsh einsum errstate eye full
    full_like inf inner interp inv isclose linalg linspace matrix_power median newaxis norm ones
    ones_like outer percentile quantile slogdet solve stack unique where zeros zeros_like"""
_SCIPY = "binom cdf expit logsumexp pdf pmf poisson ppf sf softmax xlogy"
_FORBIDDEN = ("IMPORT_", "STORE_GLOBAL", "STORE_ATTR", "DELETE_GLOBAL", "DELETE_ATTR", "LOAD_BUILD")


def calls(scope: dict[str, Any]) -> Iterator[Found]:
    named = [(name, value) for name, value in reversed(scope.items()) if is_public(name)]
    data = {name: value for name, value in named if _is_argument(value)}
    variants = dict(_variants(data))
    attributes = _harmless_attributes()
    for name, function in named:
        if type(function) is not FunctionType:
            continue
        count = function.__code__.co_argcount - len(function.__defaults__ or ())
        read: list[object] = []
        if count in _NEWEST and _is_formula(function, attributes, read, set()):
            tried = list(itertools.permutations(list(data)[: _NEWEST[count]], count))
            tried += [(variant,) for variant in variants if count == 1]
            given_values = data | {text: value for text, (_, value) in variants.items()}
            for given, value in _apart(function, tried, given_values, read):
                source = (variants[given[0]][0] or name) if given[0] in variants else given[0]
                depth = 2 if given[0] in data and count == 1 else 3
                yield Found(f"{name}({', '.join(given)})", source, depth, value)


def _variants(data: dict[str, Any]) -> Iterator[tuple[str, tuple[str, object]]]:
    """Arguments that are written in the call, each with the name it comes from and its value."""
    yield from ((str(count), ("", count)) for count in range(1, 5))
    for name, value in itertools.islice(data.items(), _NEWEST[2]):
        if isinstance(value, float) and 0 < value < 1:
            yield f"1 - {name}", (name, 1 - value)
        elif is_a(value, "numpy", "ndarray") and value.ndim == 2:
            yield f"{name}.T", (name, value.T)
        if _is_short_sequence(value):
            yield from ((f"{name}[{at}]", (name, item)) for at, item in enumerate(value))


def _is_short_sequence(value: Any) -> bool:
    is_array = is_a(value, "numpy", "ndarray") and value.ndim > 0
    return (is_array or type(value) is list) and len(value) <= 4


def products(scope: dict[str, Any]) -> Iterator[Found]:
    """Weighted sums, as in `p @ lengths`."""
    newest = ((name, value) for name, value in reversed(scope.items()) if is_public(name))
    vectors = (pair for pair in newest if is_a(pair[1], "numpy", "ndarray") and _is_data(pair[1]))
    for (name, one), (other_name, other) in itertools.combinations(
        itertools.islice(vectors, _NEWEST[2]), 2
    ):
        if one.ndim == 1 and one.shape == other.shape:
            product = values.plain(other @ one)
            if isinstance(product, Computed) and type(product.value) in (int, float):
                yield Found(f"{other_name} @ {name}", name, 3, product.value)  # type: ignore[arg-type]


def _is_argument(value: object) -> bool:
    if type(value) is int and abs(value) > _LARGEST_COUNT:
        return False
    return type(value) not in (str, bool, type(None)) and _is_data(value)


def _is_data(value: Any, depth: int = 3) -> bool:
    kind = type(value)
    if kind in (list, tuple, dict, frozendict, set, frozenset):
        if not depth or len(value) > limits.SURVEY_ITEMS:
            return False
        items = [*value, *value.values()] if kind in (dict, frozendict) else value
        return all(_is_data(item, depth - 1) for item in items)
    if kind is getattr(sys.modules.get("numpy"), "ndarray", None):
        return bool(value.size <= limits.SURVEY_ITEMS and value.dtype.kind in "iufb")
    return kind in (int, float, str, bool, Fraction, type(None)) or is_a(value, "numpy", "number")


def _harmless_attributes() -> set[str]:
    owners = (math, itertools, heapq, dict, list, set, str, float, Fraction)
    names = {*_NUMPY.split(), *_SCIPY.split(), *(name for owner in owners for name in dir(owner))}
    if numpy := sys.modules.get("numpy"):
        names.update(dir(numpy.ndarray))
        names.update(name for name, part in vars(numpy).items() if type(part) is numpy.ufunc)
    return set(filter(is_public, names)) - {"tofile", "dump", "ctypes"}


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_formula(value: Any, attributes: set[str], read: list[object], seen: set[int]) -> bool:
    """Whether using the value can only compute. The data that it reaches is added to `read`."""
    if id(value) in seen:
        return True
    seen.add(id(value))
    if _is_data(value):
        read.append(value)
        return True
    if is_a(value, "scipy.stats", "rv_continuous") or is_a(value, "scipy.stats", "rv_discrete"):
        return True
    if type(value) is ModuleType:
        return value.__name__ in _MODULES
    if type(value) is not FunctionType:
        known = [
            Fraction,
            Counter,
            defaultdict,
            *(vars(builtins)[name] for name in _BUILTINS.split()),
        ]
        known += [part for module in (math, itertools, heapq) for part in vars(module).values()]
        return is_a(value, "numpy", "ufunc") or any(value is each for each in known)
    used = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    for step in _instructions(value.__code__):
        is_attribute = step.opname == "LOAD_ATTR"
        if step.opname.startswith(_FORBIDDEN) or (is_attribute and step.argval not in attributes):
            return False
        if step.opname == "LOAD_GLOBAL":
            used.append(value.__globals__.get(step.argval, vars(builtins).get(step.argval)))
    return not value.__closure__ and all(_is_formula(u, attributes, read, seen) for u in used)


def _apart(
    function: FunctionType, tried: list[tuple[str, ...]], data: dict[str, Any], read: list[object]
) -> list[tuple[tuple[str, ...], Any]]:
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            with open(writer, "wb", buffering=0) as pipe:
                _try_all(function, tried, data, read, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    results = []
    with open(reader, "rb") as answers, suppress(EOFError, pickle.UnpicklingError):
        while True:
            results.append(pickle.load(answers))
    with suppress(ChildProcessError):
        os.waitpid(child, 0)
    return [] if None in results else results


def _try_all(
    function: FunctionType,
    tried: list[tuple[str, ...]],
    data: dict[str, Any],
    read: list[object],
    pipe: BinaryIO,
) -> None:
    """Sends each result as it comes, and None if the function changes what it reads."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, give_up)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # Ends what no exception can interrupt.
    signal.setitimer(signal.ITIMER_PROF, limits.SURVEY_CALL_SECONDS)
    for given in tried:
        arguments = [data[name] for name in given]
        before, result = pickle.dumps((arguments, read)), None
        with suppress(Exception):
            signal.setitimer(signal.ITIMER_VIRTUAL, limits.SURVEY_CALL_SECONDS / 10)
            try:
                result = values.plain(function(*arguments))
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if pickle.dumps((arguments, read)) != before:
            pipe.write(pickle.dumps(None))
            return
        if isinstance(result, Computed) and type(result.value) in (int, float, Fraction):
            pipe.write(pickle.dumps((given, result.value)))
