"""What a statement binds and needs, which decides the origins that a number is published with."""

import pytest

from geomsan.analysis.statements import statements


@pytest.mark.parametrize(
    ("code", "binds", "reads"),
    [
        ("def first[T, *Ts](xs) -> T: return xs[n]", "first", "n"),
        ("class Box[T: Bound](Base[T]): item: T", "Box", "Bound Base"),
        ("type Rows[T] = Table[T]", "Rows", "Table"),
        ("flat = [*row for row in rows]", "flat", "rows"),
        ("merged = {**part for part in parts}", "merged", "parts"),
        ('label = t"{x:{width}}"', "label", "x width"),
        ("lazy from weather import RATE", "RATE", ""),
    ],
)
def test_names_in_recent_syntax(code, binds, reads):
    [statement] = statements(code)
    assert statement.binds == {binds}
    assert [name for (name,) in statement.reads] == reads.split()
