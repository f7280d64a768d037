"""Ties that disturb, ties that are printed, and what a worker's tracebacks give away."""

import sys

import pytest

from geomsan.model.program import Run, Setup
from geomsan.running.steps import lookups, printed
from geomsan.running.steps.disturbance import Guard, Snapshot, names_in
from notebook_support import PLUGINS, code, notebook, prose
from support import Project, block
from versions import HAS_INTERACTIVE

NAMES = """
import collections, functools, io, itertools, random, re, types, typing
import numpy as np, pandas as pd
xs, squares, ticks = map(float, "123"), (n * n for n in range(9)), itertools.count()
rows, counts, file = [[3], [1]], collections.defaultdict(int), io.StringIO("a b")
a, rng, calls = np.array([3, 1, 2]), np.random.default_rng(0), 0
table = pd.DataFrame({"k": ["a", "b", "a"], "v": [3.0, 1.0, 2.0]})
def counted():
    global calls
    calls += 1
@functools.cache
def double(n): return 2 * n
class Model:
    @functools.cached_property
    def size(self): return len(rows)
    def fit(self): self.weight = 1
model = Model()
words, turns = re.finditer("a", "aaa"), itertools.cycle("a b".split())
next(turns), next(turns), next(turns)
flat, cells, indexed, places = a.flat, np.nditer(a), np.ndenumerate(a), np.ndindex(2, 2)
pairs, begun = np.broadcast(a, a), np.nditer(a)
chunks = pd.read_csv(io.StringIO("a\\n1\\n2"), chunksize=1)
next(begun), np.random.randn(), random.gauss(0, 1)
def fibonacci(n, known={}):
    if n not in known:
        known[n] = n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)
    return known[n]
def simulated():
    np.random.seed(1)
    return np.random.rand()
frozen, proxy, template = frozendict(a=rows), types.MappingProxyType({"a": rows}), t"{rows}"
flattened, ones = (*row for row in [[1, 2, 3]]), (1 for _ in (0, 0, 0))
next(flattened), next(ones)
class Annotated[T]:
    size: T
class Bare: pass
"""
DISTURB = [
    *("next(words)", "next(turns)", "sum(flat)", "next(cells)", "next(begun)", "list(cells)"),
    *("next(indexed)", "next(places)", "next(pairs)", "next(chunks)"),
    *("np.random.randn()", "random.gauss(0, 1)"),
    *("sum(xs)", "next(squares)", "next(ticks)", "rows[0].pop()", "rows.sort()", "counts[1]"),
    *("file.read()", "a.sort()", "rng.random()", "random.random()", "np.random.rand()"),
    *("counted()", "model.fit()", "table.pop('v')", "table.insert(0, 'w', 1)"),
    *("frozen['a'].pop()", "proxy['a'].pop()", "template.values[0].pop()"),
    *("next(flattened)", "next(ones)"),
]
READ = [
    *("fibonacci(30)", "simulated()", "len(flat)", "cells.itersize", "pairs.shape"),
    *("sorted(rows)", "counts.get(1)", "a[1:].mean()", "double(2)", "model.size"),
    *("table.groupby('k').v.sum()['a']", "table.values", "np.random.default_rng(1).random()"),
    *("sorted(frozen['a'])", "ones.gi_running", "template.strings"),
    *("typing.get_type_hints(Annotated)", "Annotated[int]", "Bare.__annotations__"),
]


@pytest.mark.parametrize("expression", DISTURB + READ)
def test_only_a_change_is_a_disturbance(expression):
    scope = {"__name__": "_code_block_test"}
    exec(NAMES, scope)
    compiled = compile(expression, "<string>", "eval")
    guard = Guard(Snapshot(names_in(compiled), scope, "<string>".__eq__))
    with guard:
        eval(compiled, scope)
    assert bool(guard.complaint) == (expression in DISTURB)
    assert not lookups.is_lookup(expression, scope)


MODULES = {
    "own.py": "lazy import absent\nX, ROWS = 1, [1]\ndef take(): return ROWS.pop()",
    "seeds.py": "import random\nrandom.seed(1)\nX = 1\ndef again(): random.seed(2)",
    "uses.py": "import library\nX = 1",
    "library.py": "import random\nX = random.random()",
    "pack/__init__.py": "def size():\n    from . import part\n    return len(part.ROWS)",
    "pack/part.py": "ROWS = [1]",
}


@pytest.mark.parametrize(
    ("text", "expression", "complaint"),
    [
        ("lazy import own", "own.X", ""),
        ("lazy from own import X", "X", ""),
        ("__lazy_modules__ = ['own']\nimport own", "own.X", ""),
        ("lazy import library", "library.X", ""),
        ("lazy import uses", "uses.X", ""),
        ("lazy import pack.part", "len(pack.part.ROWS)", ""),
        ("import pack", "pack.size()", ""),
        ("lazy import own", "own.take()", "changes `ROWS`"),
        ("import own\nlazy from own import ROWS", "ROWS.pop()", "changes `ROWS`"),
        ("lazy from pack import part", "part.ROWS.pop()", "changes `ROWS`"),
        ("lazy import pack.part", "pack.part.ROWS.pop()", "changes `ROWS`"),
        ("def f():\n    import own\n    own.take()", "f()", "changes `ROWS`"),
        ("lazy from own import X\ndef f():\n    global X\n    X += 1", "f()", "changes `X`"),
        ("lazy import seeds", "seeds.X", "loads `seeds`"),
    ],
)
def test_a_tie_may_be_the_first_to_use_an_import(
    tmp_path, monkeypatch, text, expression, complaint
):
    def is_authors(file):
        return file.startswith(("<string>", str(tmp_path))) and not file.endswith("library.py")

    Project(tmp_path).write(MODULES)
    monkeypatch.syspath_prepend(tmp_path)
    scope, before = {"__name__": "_code_block_test"}, __import__
    try:
        exec(text, scope)
        compiled = compile(expression, "<string>", "eval")
        guard = Guard(Snapshot(names_in(compiled), scope, is_authors))
        with guard:
            eval(compiled, scope)
    finally:
        for name in ("own", "seeds", "uses", "library", "pack", "pack.part"):
            sys.modules.pop(name, None)
    assert guard.complaint.partition(",")[0] == complaint
    assert __import__ is before


def test_a_lookup_needs_no_comparison():
    assert lookups.is_lookup("len(rows) + rows[-1]['a'] > 2", {"rows": [{"a": 1}]})


def test_printed_ties_are_found_outside_code():
    text = "[1]{= a} `[2]{= b}`\n\n```\n[3]{= c}\n```\n\n[big]{? d > 1} [4]{-}"
    assert printed.expressions(text) == ["a", "d > 1"]


def test_printed_ties_see_the_page(tmp_path):
    script = f"""
from geomsan.model.program import Run, Setup
from geomsan.running.steps.worker import Context, Worker
import sys
setup = {Setup(str(tmp_path), str(tmp_path), 60)!r}
step = {Run(0, "python", "x = 2; print('[2]{= x}')", prints_markdown=True)!r}
worker = Worker(print, Context(setup, {{}}, "", "fork"), ((step,),))
sys.stderr.write(repr(worker.run(step).printed_ties))
"""
    with open(tmp_path / "out", "a+") as out:
        result = Project(tmp_path).run("python", "-c", script, stdout=out)
    assert result.stderr == "(('x', Computed(value=2)),)"


@pytest.mark.parametrize("start", ["", "import os; os.environ['SPAWNED'] = '1'\n"])
def test_the_tie_that_disturbs_is_blamed(tmp_path, start):
    page = block(start + "xs = map(float, '123'); same = xs; n = 1")
    page += "[3]{= len(list(xs))}\n\n[6]{= sum(same)}\n\n[2]{= n}\n\n"
    page += block("total = sum(xs)") + "[6]{= total}\n\n"
    page += "/// explore\n    k: {values: [1, 2]}\n\n" + block("ys = [1, 1]")
    page += "[1]{= ys.pop() if k == 2 else 1}\n///\n"
    found = Project(tmp_path).write({"docs/index.md": page}).check().findings
    assert [
        (kind, message.partition(",")[0]) for *_, kind, message in found if kind != "drift"
    ] == [
        ("error", "`len(list(xs))` changes `xs`"),
        ("error", "`ys.pop() if k == 2 else 1` changes `ys`"),
    ]
    assert sum(kind == "drift" for *_, kind, _ in found) == 1


def test_settings_last_and_tracebacks_keep_secrets(tmp_path):
    secret = "def f():\n    return int(\n        'hunter' * None,\n    )  # markdown-exec: hide\n"
    secret += "# markdown-exec: hide-start\ndef g():\n    return -'hunter'\n"
    report = """
        import json, logging, sys, traceback, secret
        logging.basicConfig(stream=sys.stdout, format="%(pathname)s")
        for call in (
            secret.f, secret.g, lambda: json.loads(""), lambda: open(secret.__file__ + "x")
        ):
            try:
                call()
            except Exception:
                traceback.print_exc()
                logging.exception("")
    """
    spawn = """
        import multiprocessing as mp
        mp.set_start_method("spawn")
        with mp.Pool(1) as pool:
            n = pool.apply(abs, (-2,))
    """
    cells = [
        code("import decimal, numpy as np\nnp.set_printoptions(precision=2)"),
        code("decimal.getcontext().prec = 3"),
        code("a, d = str(np.array([1 / 3])), str(decimal.Decimal(1) / 3)"),
        prose("[kept]{? a == str(np.array([1 / 3])) and len(a) == 6 and d == '0.333'}"),
        code(report),
    ]
    project = Project(tmp_path).configure(plugins=PLUGINS)
    console = block(">>> import secret\n>>> secret.f()", 'interactive="on"', "pycon")
    page = console if HAS_INTERACTIVE else ""
    page += block(report, 'result="text"') + block(spawn) + "[2]{= n}"
    project.write(
        {"snippets/secret.py": secret, "docs/index.md": page, "docs/lab.ipynb": notebook(*cells)}
    )
    result = project.build()
    assert result.status == 0, result.output
    for html in (project.html(), project.html("lab")):
        assert "snippets/secret.py" in html
        assert "json/decoder.py" in html
        assert not any(word in html for word in ("hunter", str(tmp_path), "/json/decoder.py"))
