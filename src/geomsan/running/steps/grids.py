"""From whatever the expression of a tied table gave to rows of plain values."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Sized
from datetime import datetime
from itertools import islice
from typing import Any

from geomsan.model import limits
from geomsan.model.results import Computed, Failure, Grid
from geomsan.running.steps.values import plain

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufdd0-\ufdef\ufffc]")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+>")
_TABLES = "a frame, a 2-D array, a list of rows, a mapping or a Series"


class _NoTable(Exception):
    """Its message reads on from the expression."""


def grid(value: Any) -> Grid | Failure:
    try:
        headings, rows, levels, is_labelled = _parts(value)
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                lengths = f"row 1 has {len(rows[0]):,} values, and row {number:,} has {len(row):,}"
                raise _NoTable(f"gives rows of different lengths: {lengths}")
        cells = tuple(
            tuple(_cell(item, f"row {r:,}, column {c:,}") for c, item in enumerate(row, 1))
            for r, row in enumerate(rows, 1)
        )
        size = sum(len(cell) for row in cells for cell in row if isinstance(cell, str))
        if size > limits.TABLE_CHARACTERS:
            raise _NoTable(f"gives a table of over {limits.TABLE_CHARACTERS:,} characters")
        names = [_text("" if name is None else name, "a heading") for name in headings]
    except _NoTable as reason:
        return Failure(str(reason))
    width = len(cells[0]) if cells else 0
    return Grid(cells, (*[""] * (width - len(names)), *names), levels, is_labelled)


def _is(value: Any, library: str, name: str) -> bool:
    return any(
        kind.__name__ == name and kind.__module__.partition(".")[0] == library
        for kind in type(value).__mro__
    )


def _refuse_too_many(rows: int, columns: int) -> None:
    if max(rows, 1) * max(columns, 1) > limits.TABLE_CELLS:
        raise _NoTable(
            f"gives {rows:,} rows of {columns:,}, and the limit is {limits.TABLE_CELLS:,} cells; "
            "show a part or a summary"
        )


def _parts(value: Any) -> tuple[Sequence[Any], Sequence[Sequence[Any]], int, bool]:
    """The last columns' headings, the rows, and `Grid.levels` and `Grid.is_labelled`."""
    if _is(value, "pandas", "Series"):
        _refuse_too_many(len(value), 1)
        return *_pandas(value.to_frame("" if value.name is None else value.name))[:3], True
    if _is(value, "pandas", "DataFrame"):
        return _pandas(value)
    if _is(value, "polars", "DataFrame"):
        _refuse_too_many(*value.shape)
        return value.columns, value.rows(), 0, False
    if isinstance(shape := getattr(value, "shape", None), tuple):
        if len(shape) not in (1, 2):
            raise _NoTable(f"gives an array of {len(shape)} dimensions, not {_TABLES}")
        _refuse_too_many(shape[0], math.prod(shape[1:]))
        if len(shape) == 2:
            return (), [[value[r, c] for c in range(shape[1])] for r in range(shape[0])], 0, False
        if fields := getattr(getattr(value, "dtype", None), "names", None):
            return fields, [[record[name] for name in fields] for record in value], 0, False
    if isinstance(value, Mapping):
        keys = [key if isinstance(key, tuple) else (key,) for key in _listed(value)]
        headings, rows = _rows(_listed(value.values()))
        if len(set(map(len, keys))) > 1:
            raise _NoTable("gives keys of different lengths")
        keyed = [[*key, *rows[index]] for index, key in enumerate(keys)]
        return headings, keyed, len(keys[0]) if keys else 0, True
    if not _is_row(value):
        kind = "None" if value is None else f"a {type(value).__name__}"
        raise _NoTable(f"gives {kind}, not {_TABLES}")
    return *_rows(_listed(value)), 0, False


def _pandas(frame: Any) -> tuple[Sequence[Any], Sequence[Sequence[Any]], int, bool]:
    _refuse_too_many(*frame.shape)
    index = frame.index
    # By column, so that each value keeps its own type and precision.
    columns = [index.get_level_values(level).array for level in range(index.nlevels)]
    columns += [frame.iloc[:, number].array for number in range(frame.shape[1])]
    names = [" ".join(map(str, n)).strip() if isinstance(n, tuple) else n for n in frame.columns]
    is_count = index.dtype.kind in "iu" and index.isin(range(len(index))).all()
    is_labelled = index.name is not None or not is_count
    rows = [[column[row] for column in columns] for row in range(len(frame))]
    return [*index.names, *names], rows, index.nlevels, is_labelled


def _is_row(value: Any) -> bool:
    is_single = isinstance(value, (str, bytes, set, frozenset, type))
    return isinstance(value, Iterable) and not is_single and getattr(value, "shape", None) != ()


def _listed(items: Any) -> list[Any]:
    if isinstance(items, Sized):
        _refuse_too_many(len(items), 1)
    listed = list(islice(items, limits.TABLE_CELLS + 1))
    if len(listed) > limits.TABLE_CELLS:
        raise _NoTable(f"gives more than {limits.TABLE_CELLS:,} cells; show a part or a summary")
    return listed


def _rows(items: list[Any]) -> tuple[Sequence[Any], list[list[Any]]]:
    if items and all(isinstance(item, Mapping) for item in items):
        names = list(dict.fromkeys(name for item in items for name in _listed(item)))
        _refuse_too_many(len(items), len(names))
        return names, [[item.get(name) for name in names] for item in items]
    rows = []
    for item in items:
        if isinstance(item, Mapping):
            raise _NoTable("gives rows of which only some are mappings")
        rows.append(_listed(item) if _is_row(item) else [item])
        _refuse_too_many(len(items), len(rows[-1]))
    return getattr(items[0], "_fields", ()) if items else (), rows


def _cell(item: Any, where: str) -> Any:
    if item is None or type(item).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    if isinstance(item, datetime) and item.time() != datetime.min.time():
        return datetime.combine(item.date(), item.time())
    # NumPy would give a span of time as a count of its own unit.
    outcome = Failure("") if type(item).__name__ == "timedelta64" else plain(item)
    if isinstance(outcome, Computed):
        value = outcome.value
        return _text(value, where) if isinstance(value, (bool, str)) else value
    gives = outcome.message.partition(" ")[2].lower()
    if gives in ("nan", "none", "a masked value"):
        return None
    if gives.lstrip("-") in ("inf", "infinity"):
        return float(gives)
    if gives.startswith(("an array", "a text")):
        raise _NoTable(f"{outcome.message}, in {where}")
    return _text(item, where)


def _text(item: Any, where: str) -> str:
    kind = type(item).__name__
    try:
        text = str(item)
    except Exception as error:
        problem = f"raises {type(error).__name__} when it is written"
        raise _NoTable(f"gives a {kind} in {where} that {problem}") from None
    if not isinstance(item, str) and _ADDRESS.search(text):
        raise _NoTable(f"gives a {kind} in {where}, not a number or a text")
    if len(text) > limits.EXPRESSION_CHARACTERS:
        raise _NoTable(
            f"gives a text of over {limits.EXPRESSION_CHARACTERS:,} characters in {where}"
        )
    return " ".join(_NOT_TEXT.sub("\ufffd", text).split())
