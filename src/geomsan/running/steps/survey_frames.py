"""The cells and the usual summaries of pandas and Polars frames and Series."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any

from geomsan.model import limits
from geomsan.running.steps.survey_parts import Part, is_a, is_timestamp, label, literal

_SUMMARIES = ("mean", "sum", "median", "std", "min", "max")
_GROUP_SUMMARIES = ("mean", "median", "sum")
_CELLS = 10 * limits.SURVEY_ITEMS
_CROSSED = 8  # The columns of each kind that are tried against one another.


def is_frame(value: object) -> bool:
    return any(is_a(value, m, n) for m in ("pandas", "polars") for n in ("DataFrame", "Series"))


def parts(frame: Any) -> Iterator[Part]:
    rows, width = (*frame.shape, 1)[:2]
    yield Part("len(\0)", rows)
    if len(frame.shape) == 2:
        yield Part("\0.shape[1]", width, 2)
    if rows * width > limits.SURVEY_CELLS or width > limits.SURVEY_ITEMS:
        return
    library = _Pandas() if type(frame).__module__.startswith("pandas") else _Polars()
    if rows <= limits.SURVEY_ITEMS and rows * width <= _CELLS:
        yield from library.cells(frame)
    columns = {"\0": frame} if len(frame.shape) == 1 else library.columns(frame)
    numeric = {name: column for name, column in columns.items() if library.is_numeric(column)}
    groups = {}
    for name, column in columns.items():
        with suppress(Exception):  # A column of lists, say, has no distinct values.
            if name in numeric:
                for summary in _SUMMARIES:
                    yield Part(f"{name}.{summary}()", getattr(column, summary)(), 2)
            yield from library.counts(name, column)
            if keys := library.groups(column):
                groups[name] = keys
    for name, keys in groups.items():
        for key in keys:
            is_in = columns[name] == key
            yield Part(f"({name} == {literal(key)}).sum()", is_in.sum(), 2)
            yield Part(f"({name} == {literal(key)}).mean()", is_in.mean(), 3)
    measured = list(numeric)[:_CROSSED]
    for name in list(groups)[:_CROSSED]:
        for key in groups[name]:
            is_in, condition = columns[name] == key, f"{name} == {literal(key)}"
            for other in (other for other in measured if other != name):
                written, group = library.where(other, numeric[other], condition, is_in)
                for summary in _GROUP_SUMMARIES:
                    value = getattr(group, summary)()
                    yield Part(f"{written}.{summary}()", value, 3 if summary == "mean" else 4)
    if isinstance(library, _Pandas):
        for one, other in combinations(measured, 2):
            yield Part(f"{one}.corr({other})", numeric[one].corr(numeric[other]), 3)


def _repeated(distinct: Any, rows: int) -> list[Any]:
    """The values of a column that sorts its rows into a few groups."""
    if not 1 < len(distinct) <= min(limits.SURVEY_GROUPS, rows // 2):
        return []
    keys = distinct.to_list()
    return [key for key in keys if isinstance(key, str | int) and literal(key)]


class _Pandas:
    def cells(self, frame: Any) -> Iterator[Part]:
        rows = self._labels(frame.index)
        if frame.ndim == 1:
            for at, (row, value) in enumerate(zip(rows, frame.array, strict=True)):
                yield Part(f"\0[{row}]" if row else f"\0.iloc[{at}]", value)
            return
        for place, name in enumerate(self._labels(frame.columns)):
            for at, (row, value) in enumerate(zip(rows, frame.iloc[:, place].array, strict=True)):
                if row and name:
                    yield Part(f"\0.loc[{row}, {name}]", value)
                elif name:
                    yield Part(f"\0[{name}].iloc[{at}]", value)
                else:
                    yield Part(f"\0.iloc[{at}, {place}]", value)

    def _labels(self, index: Any) -> list[str]:
        """Empty where a label would not select exactly one row or column."""
        keys = list(index)
        # The text of a day selects all its hours.
        is_timed = any(is_timestamp(key) and (key.tz or key != key.normalize()) for key in keys)
        has_flags = any(literal(key) in ("True", "False", "None") for key in keys)
        is_coarse = is_timed or (has_flags and index.dtype != bool)
        is_misread = any(map(is_timestamp, keys)) and index.dtype.kind != "M"
        if is_coarse or is_misread or not index.is_unique:
            return [""] * len(keys)
        return list(map(label, keys))

    def columns(self, frame: Any) -> dict[str, Any]:
        names = enumerate(self._labels(frame.columns))
        return {f"\0[{name}]": frame.iloc[:, place] for place, name in names if name}

    def is_numeric(self, column: Any) -> bool:
        return column.dtype.kind in "iufb"

    def counts(self, name: str, column: Any) -> Iterator[Part]:
        if missing := column.isna().sum():
            yield Part(f"{name}.isna().sum()", missing, 2)
            yield Part(f"{name}.isna().mean()", missing / len(column), 3)
            yield Part(f"{name}.count()", column.count(), 3)
        if column.dtype.kind != "f":
            yield Part(f"{name}.nunique()", column.nunique(), 3)

    def groups(self, column: Any) -> list[Any]:
        if column.dtype.kind in "fb":
            return []
        return _repeated(column.dropna().drop_duplicates(), len(column))

    def where(self, name: str, column: Any, condition: str, is_in: Any) -> tuple[str, Any]:
        return f"\0.loc[{condition}, {name[2:-1]}]", column[is_in]


class _Polars:
    def cells(self, frame: Any) -> Iterator[Part]:
        columns = {"\0": frame} if len(frame.shape) == 1 else self.columns(frame)
        for name, column in columns.items():
            if column.dtype.is_numeric():
                yield from (Part(f"{name}[{at}]", value) for at, value in enumerate(column))

    def columns(self, frame: Any) -> dict[str, Any]:
        named = ((literal(column.name), column) for column in frame.get_columns())
        return {f"\0[{name}]": column for name, column in named if name}

    def is_numeric(self, column: Any) -> bool:
        return column.dtype.is_numeric() or str(column.dtype) == "Boolean"

    def counts(self, name: str, column: Any) -> Iterator[Part]:
        if missing := column.null_count():
            yield Part(f"{name}.null_count()", missing, 2)
            yield Part(f"{name}.count()", column.count(), 3)
        if not column.dtype.is_float():
            yield Part(f"{name}.n_unique()", column.n_unique(), 3)

    def groups(self, column: Any) -> list[Any]:
        if column.dtype.is_float() or str(column.dtype) == "Boolean":
            return []
        return _repeated(column.drop_nulls().unique(maintain_order=True), len(column))

    def where(self, name: str, column: Any, condition: str, is_in: Any) -> tuple[str, Any]:
        return f"{name}.filter({condition})", column.filter(is_in)
