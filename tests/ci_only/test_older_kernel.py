"""Ties in a kernel of the oldest Python that we support, which is sent our code as text.

OLDER_KERNEL_PYTHON names that interpreter. It has ipykernel and pandas.
"""

import os
import sys

import pytest

from notebook_support import PLUGINS, code, install_kernel, notebook, prose

SET_UP = """
    import datetime, decimal, fractions, itertools, random, re, sys
    import numpy as np, pandas as pd
    frame = pd.DataFrame({"p": [0.25, 0.75], "n": [1, 3]}, index=["a", "b"])
    values, numbers, rng = [1, 2, 3], np.arange(3), np.random.default_rng(0)
    squares, counter = (n * n for n in range(9)), itertools.count(1)
    matches = re.finditer("a", "aaa")
    calls = 0
    def counted():
        global calls
        calls += 1
        return calls
"""
TIES = """
    [yes]{{? sys.version_info < {ours}}} [1/3]{{= fractions.Fraction(1, 3)}}
    [0.1]{{== decimal.Decimal("0.1")}} [0.1]{{== np.float32(0.1)}} [4]{{= frame.n.sum()}}
    [2020-01-02]{{= datetime.date(2020, 1, 2)}} [한글]{{= "한글"}} [6]{{= sum(v for v in values)}}
"""
TABLE = """
    /// tied | frame
    |   | p    | n |
    | - | ---- | - |
    | a | 0.25 | 1 |
    | b | 0.75 | 3 |
    ///
"""
# Each ends its notebook, since nothing runs after it.
DISTURBING = {
    "values.pop()": "changes `values`",
    "next(squares)": "changes `squares`",
    "next(counter)": "changes `counter`",
    "next(matches).end()": "changes `matches`",
    "counted()": "changes `calls`",
    "rng.random()": "changes `rng`",
    "numbers.fill(1) or 1": "changes `numbers`",
    "frame.pop('n').sum()": "changes `frame`",
    "random.random()": "moves the global generator of `random`",
    "np.random.rand()": "moves the global generator of `numpy.random`",
}


@pytest.fixture
def checked(project):
    python = os.environ.get("OLDER_KERNEL_PYTHON")
    if not python:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("OLDER_KERNEL_PYTHON is not set")
    install_kernel(project.configure(plugins=PLUGINS), "older", os.path.abspath(python))

    def check(*pages):
        for number, cells in enumerate(pages):
            text = notebook(code(SET_UP), *cells, kernel="older")
            project.write({f"docs/{number}.ipynb": text})
        return project.check()

    return check


def test_ties_and_tables_hold(checked):
    result = checked([prose(TIES.format(ours=sys.version_info[:2])), prose(TABLE)])
    assert result.status == 0, result.output


def test_wrong_ties_and_tables_are_found(checked):
    ties = prose("[5]{= frame.n.sum()} [1]{= numbers} [1]{= missing}")
    tables = TABLE.replace("0.75", "0.85"), TABLE.replace("| frame", "| calls")
    found = checked([ties, *map(prose, tables)]).findings
    expected = ["gives 4", "array of 3 elements", "raises NameError", "0.75", "not a frame"]
    assert len(found) == len(expected), found
    for (*_, message), words in zip(found, expected, strict=True):
        assert words in message


def test_a_tie_only_reads(checked):
    found = checked(*([prose(f"[1]{{= {tie}}}")] for tie in DISTURBING)).findings
    said = [message.partition(", and a tie may only read")[0] for *_, message in found]
    assert said == [f"`{tie}` {what}" for tie, what in DISTURBING.items()]
