"""The numbers that a tie could name at one point of a page, for `geomsan tie`.

No property, generator or method of the author's is called.
"""

import enum
import numbers
import os
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from types import MemberDescriptorType, ModuleType
from typing import Any

from geomsan.model import limits
from geomsan.model.results import Computed, Found, Surveyed
from geomsan.running.steps import survey_calls, survey_frames, values
from geomsan.running.steps.survey_parts import WHOLE, Part, is_a, is_public, literal

# Their objects hold thousands of numbers, and none that a text is about.
_MACHINERY = {"matplotlib", "mpl_toolkits", "PIL", "markdown_exec", "geomsan", "pandas", "polars"}
_CONTAINERS = (dict, frozendict, list, tuple, set, frozenset)
_BUILTINS = ("len", "sum", "max", "min")


def survey(scope: dict[str, Any], is_authors: Callable[[str], bool]) -> Surveyed:
    deadline = _seconds() + limits.SURVEY_SECONDS
    found: list[Found] = []
    # The page may have given one of these names to something else.
    hidden = tuple(f"{name}(" for name in _BUILTINS if name in scope)
    with warnings.catch_warnings(action="ignore"):
        for count, each in enumerate(_search(scope, is_authors)):
            if count >= limits.SURVEY_VALUES or _seconds() > deadline:
                return Surveyed(tuple(found), is_complete=False)
            if each and not each.expression.startswith(hidden):
                found.append(each)
    return Surveyed(tuple(found), is_complete=True)


def _seconds() -> float:
    """Of processor time, so that a busy machine finds what an idle one does."""
    return sum(os.times()[2:4]) + time.thread_time()


def _search(scope: dict[str, Any], is_authors: Callable[[str], bool]) -> Iterator[Found | None]:
    """Breadth first, so that an object with two names is known by the nearer, or the newer.

    None stands for an object that is no number.
    """
    history = ("In", "Out") if "get_ipython" in scope else ()  # It shifts as cells are added.
    scope = {name: value for name, value in scope.items() if name not in history}
    queue = deque((n, n, 0, 0, value) for n, value in reversed(scope.items()) if is_public(n))
    visited: dict[int, object] = {}  # Kept alive, so that no identity is used twice.
    while queue:
        expression, name, level, depth, value = queue.popleft()
        # An object that will not be looked at has nothing to offer.
        with suppress(Exception, SystemExit):
            if _is_number(value):
                if isinstance(plain := values.plain(value), Computed):
                    yield Found(expression, name, depth, plain.value)  # type: ignore[arg-type]
            elif level < limits.SURVEY_DEPTH and id(value) not in visited:
                visited[id(value)] = value
                for template, part, steps in _parts(value, is_authors):
                    whole = template.replace(WHOLE, expression)
                    if not _is_number(part):
                        queue.append((whole, name, level + 1, depth + steps, part))
                        yield None
                    elif isinstance(plain := values.plain(part), Computed):
                        yield Found(whole, name, depth + steps, plain.value)  # type: ignore[arg-type]
    with suppress(Exception):
        yield from survey_calls.products(scope)
        yield from survey_calls.calls(scope)


def _is_number(value: Any) -> bool:
    if is_a(value, "numpy", "ndarray"):
        return value.shape == () and value.dtype.kind in "iuf"
    kind = type(value)
    return issubclass(kind, numbers.Real | Decimal) and not issubclass(kind, bool | enum.Enum)


def _parts(value: Any, is_authors: Callable[[str], bool]) -> Iterator[Part]:
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        yield from _attributes(dict(zip(kind._fields, value, strict=True)))
    elif isinstance(value, _CONTAINERS):
        yield from _container(value)
    elif is_a(value, "numpy", "ndarray"):
        yield from _array(value)
    elif survey_frames.is_frame(value):
        yield from survey_frames.parts(value)
    elif is_a(value, "torch", "Tensor"):
        yield from _tensor(value)
    elif isinstance(value, getattr(sys.modules.get("torch.nn"), "Module", ())):
        for table in ("_parameters", "_buffers", "_modules"):
            yield from _attributes(vars(value)[table])
        if is_a(value, "torch.nn", "Sequential"):
            yield from _subscripts(enumerate(vars(value)["_modules"].values()))
    elif isinstance(value, ModuleType):
        if is_authors(vars(value).get("__file__") or sys.executable):
            yield from _attributes(vars(value))
    elif is_a(value, "sklearn.base", "BaseEstimator"):
        yield from _estimator(value)
    elif kind.__name__ == "SimpleNamespace" or not (
        callable(value) or package in _MACHINERY or package in sys.stdlib_module_names
    ):
        yield from _attributes(_stored(value))


def _stored(value: object) -> dict[str, Any]:
    """The attributes that can be read without running any of the class's code."""
    kind = type(value)
    if hasattr(kind.__getattribute__, "__code__"):
        return {}
    declared = {name: part for base in reversed(kind.__mro__) for name, part in vars(base).items()}
    own = vars(value) if "__dict__" in declared else {}
    stored = {
        name: part for name, part in own.items() if not hasattr(declared.get(name), "__set__")
    }
    for name, slot in declared.items():
        if isinstance(slot, MemberDescriptorType):
            with suppress(AttributeError):
                stored[name] = slot.__get__(value)
    return stored


def _container(value: Any) -> Iterator[Part]:
    readers = (getattr(type(value), n, None) for n in ("__getitem__", "__len__", "__iter__"))
    if any(hasattr(reader, "__code__") for reader in readers):
        return  # It may count or reorder as it is read.
    yield Part("len(\0)", len(value))
    if len(value) > limits.SURVEY_ITEMS or isinstance(value, set | frozenset):
        return
    mapping: Any = next((kind for kind in (dict, frozendict) if isinstance(value, kind)), None)
    items = list(mapping.items(value) if mapping else enumerate(value))
    yield from _subscripts(items)
    if len(items) > 1 and all(_is_number(item) for _, item in items):
        for summary in (sum, max, min):
            template = f"{summary.__name__}(\0{'.values()' * bool(mapping)})"
            yield Part(template, summary(item for _, item in items), 2)


def _array(array: Any) -> Iterator[Part]:
    yield Part("len(\0)", len(array))
    if array.ndim > 1:
        yield Part("\0.shape[1]", array.shape[1], 3)
    if array.size <= limits.SURVEY_ITEMS:
        for index in sys.modules["numpy"].ndindex(array.shape):
            yield Part(f"\0[{', '.join(map(str, index))}]", array[index])
    if array.dtype.kind not in "iufb" or not 1 < array.size <= limits.SURVEY_CELLS:
        return
    for summary in ("sum", "mean", "max", "min", "std"):
        yield Part(f"\0.{summary}()", getattr(array, summary)(), 3 if summary == "std" else 2)
    if array.ndim == 2 and 1 < min(array.shape) <= max(array.shape) <= limits.SURVEY_GROUPS:
        yield from (Part(f"\0[{at}].sum()", row.sum(), 2) for at, row in enumerate(array))
        yield from (Part(f"\0[:, {at}].sum()", row.sum(), 2) for at, row in enumerate(array.T))
        for row, column in sys.modules["numpy"].ndindex(array.shape):
            if (total := array[row].sum()) > 0 and abs(total - 1) > 1e-6 and array.min() >= 0:
                yield Part(f"\0[{row}, {column}] / \0[{row}].sum()", array[row, column] / total, 3)
        if len(array) == len(array.T):
            yield Part("\0.trace()", array.trace(), 3)


def _tensor(tensor: Any) -> Iterator[Part]:
    if not tensor.shape:
        yield Part("\0.item()", tensor.item(), 0)
        return
    yield Part("len(\0)", len(tensor))
    yield Part("\0.numel()", tensor.numel(), 2)
    if tensor.numel() <= limits.SURVEY_ITEMS:
        cells = [((), tensor.tolist())]
        for _ in tensor.shape:
            cells = [((*at, i), item) for at, row in cells for i, item in enumerate(row)]  # type: ignore[misc]
        yield from (Part(f"\0[{', '.join(map(str, at))}].item()", item) for at, item in cells)


def _estimator(model: Any) -> Iterator[Part]:
    """What fitting found comes before the settings, most of which are defaults."""
    if is_a(model, "sklearn.pipeline", "Pipeline"):
        yield from (part._replace(steps=0) for part in _subscripts(s[:2] for s in model.steps))
        return
    for part in _attributes(vars(model)):
        if part.template == "\0.estimators_":  # Hundreds of trees, and no text is about one.
            yield Part("len(\0.estimators_)", len(model.estimators_), 2)
        else:
            yield part._replace(steps=1 if part.template.endswith("_") else 2)
    if hasattr(model, "tree_"):
        yield Part("\0.get_depth()", model.get_depth())
        yield Part("\0.get_n_leaves()", model.get_n_leaves())
        yield Part("\0.tree_.node_count", model.tree_.node_count, 2)
    for name in {"feature_importances_", "coef_"}.difference(vars(model)):  # Properties.
        if (value := getattr(model, name, None)) is not None:
            yield Part(f"\0.{name}", value)


def _subscripts(items: Iterable[tuple[object, object]]) -> Iterator[Part]:
    for key, part in items:
        if text := literal(key):
            yield Part(f"\0[{text}]", part)


def _attributes(table: dict[str, Any]) -> Iterator[Part]:
    public = (Part(f"\0.{name}", part) for name, part in table.items() if is_public(name))
    return islice(public, limits.SURVEY_ITEMS)
