import os
import pty
import re
import textwrap
import time

import pytest

from geomsan.checking.plan import Plan
from geomsan.editing.ranking import candidates_at
from geomsan.hosts.cli.site import OpenSite
from geomsan.running.steps.survey import survey
from support import Project, block

VALUES = block(
    """
    from dataclasses import dataclass
    from typing import NamedTuple
    import numpy as np
    import constants

    type Row[T] = list[T]

    class Fit(NamedTuple):
        slope: float

    @dataclass(slots=True)
    class Model:
        loss: float

        @property
        def trap(self):
            open("called", "w")

    direct, accuracy, error_rate = 1.7577796, 0.84519, 37.2581
    gains = {"전망": 0.0024675, ("a", 1): 912.34, "a|b": 66.777, "top": 3e7}
    table = np.array([[11.111, 22.226, -9e5], [4e5, -7.6543, 0]])
    fit, model, rows = Fit(3.14159e-5), Model(5432.1), [0] * 1987
    gain, ratio, half, step, quarter = 0.24675, 0.2472, 0.5, 0.0625, 0.75
    mean_age, n_train, share = 43.27, 1347, 8.25
    loop = []
    loop.append(loop)
    """
)
SURE = [
    ("곧장 1.758이다", "곧장 [1.758]{= direct}이다"),
    ("$d = 1.7578$", "$d = [1.7578]{= direct}$"),
    ("**84.52%**가", "**[84.52%]{= accuracy}**가"),
    ("37.26%", "[37.26]{= error_rate}%"),
    ("전망은 0.002468", '전망은 [0.002468]{= gains["전망"]}'),
    ("912.34", '[912.34]{== gains["a", 1]}'),
    ("[22.23, −7.654]", "[[22.23]{= table[0, 1]}, [−7.654]{= table[1, 1]}]"),
    ("3.142 ×\n10⁻⁵", "[3.142 ×\n10⁻⁵]{= fit.slope}"),
    ("5,432.1", "[5,432.1]{== model.loss}"),
    ("1987명", "[1987]{== len(rows)}명"),
    ("66.78", '[66.78]{= gains["a\\x7cb"]}'),
    ("0.0625", "[0.0625]{== step}"),
    ("43.3", "[43.3]{= mean_age}"),
    ("In 1347 plague came", "In 1347 plague came"),
    ("299,792", "[299,792]{== constants.LIGHT}"),
]
DOUBTED = {
    "0.247": "values match",
    "0.500": "too few digits|values match",
    "1.8": "too few digits",
    "84.519": "only as a per cent",
    "8.25": "a half, a third or a quarter",
    "55.55": "no value matches",
}
LATER = block("direct = 9.8765") + "1.75778 {}\n\n| a | b |\n| - | - |\n| 11.11 | 11.11 |\n"
SLIDER = (
    "/// explore\n    t: {{values: [1, 2], start: 2}}\n\n"
    + block("y = t / 7")
    + "{}\n///\n\n0.28571\n"
)


def page(side):
    lines = "\n\n".join([*(pair[side] for pair in SURE), *DOUBTED])
    later = LATER.format(["9.877", "[9.877]{= direct}"][side])
    return f"{VALUES}{lines}\n\n{later}\n" + SLIDER.format(["0.2857", "[0.2857]{= y}"][side])


@pytest.fixture(scope="module")
def tied(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tied"))
    project.configure(markdown_extensions=["pymdownx.snippets"])
    shared = '--8<-- "shared.md"\n'
    project.write(
        {
            "docs/index.md": page(0).replace("\n", "\r\n"),
            "snippets/constants.py": "LIGHT = 299_792",
            "docs/a.md": block("both, mine = 1.23456, 7.65432") + shared,
            "docs/b.md": block("both, mine = 1.23456, 1") + shared,
            "shared.md": "1.2346 7.6543\n",
            "docs/vast.md": block(
                "x, big = 1.23456, [[[0] * 99 for _ in 'a' * 99] for _ in 'abcde']"
            )
            + "1.2346",
            "docs/fails.md": block("x = 1.23456") + block("1 / 0") + "1.2346",
        }
    )
    project.proposed = project.geomsan("tie", "docs/index.md")
    project.proposing_wrote = project.read("docs/index.md") != page(0)
    pages = ("index", "a", "vast", "fails")
    project.result = project.geomsan("tie", "--write", *(f"docs/{name}.md" for name in pages))
    return project


def test_proposes_without_writing(tied):
    assert (tied.proposed.status, tied.proposing_wrote) == (0, False)
    assert re.search(r"index.md:\d+:4: 1.758 → \[1.758\]\{= direct\}\n", tied.proposed.stdout)
    for proposal in ("[0.247]{= gain}", "[0.247]{= ratio}", "[84.519]{== 100 * accuracy}"):
        assert proposal in tied.proposed.stdout


def test_writes_the_sure_ties_and_no_other_byte(tied):
    assert (tied.root / "docs/index.md").read_bytes().decode() == page(1).replace("\n", "\r\n")
    assert [finding[0] for finding in tied.result.findings] == ["docs/fails.md"]
    assert not (tied.root / "called").exists()


@pytest.mark.parametrize(("written", "reason"), DOUBTED.items())
def test_says_why_it_left_a_number(tied, written, reason):
    assert re.search(f": {written}: .*({reason})", tied.result.stdout)


def test_a_shared_tie_must_hold_on_pages_that_were_not_named(tied):
    assert tied.read("shared.md") == "[1.2346]{= both} 7.6543\n"


def test_is_not_sure_after_a_failure_or_a_search_cut_short(tied):
    assert "vast.md:5:1: 1.2346: the page holds more values" in tied.result.stdout
    assert "fails.md:9:1: 1.2346: a block above it did not run" in tied.result.stdout


def test_asks_about_the_rest_on_a_terminal(project):
    values = block("half = 0.5")
    project.write({"docs/index.md": values + "0.5 0.50 0.500 50% 0.5 0.5"})
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"1\n\n7\n-\n1\nq\n")
    result = project.run("geomsan", "tie", "--write", stdin=terminal, stdout=terminal)
    os.close(terminal)
    os.close(keyboard)
    assert result.status == 0, result.output
    expected = "[0.5]{== half} 0.50 [0.500]{-} [50%]{== half} 0.5 0.5"
    assert project.read("docs/index.md") == values + expected


FRAMES = block(
    """
    import numpy as np, pandas as pd, polars as pl

    rng = np.random.default_rng(3)
    birds = pd.DataFrame({"kind": rng.choice(["gull", "tern", "skua"], 344)})
    birds["wing"] = rng.normal(200, 14, 344)
    birds["mass"] = 21 * birds["wing"] + rng.normal(0, 400, 344)
    birds.loc[:16, "mass"] = np.nan
    spread = birds.groupby("kind")[["wing", "mass"]].std()
    sales = pl.DataFrame({"shop": ["a", "b", "a", "b"], "paid": [713.25, 88.5, 902.75, 61.125]})
    daily = pd.Series([51.234, 58.765, 55.5, 1], pd.date_range("2024-03-01", periods=4))
    before, after = 7321.4, 8455.9
    """
)
MANUSCRIPT = """
We weighed [344]{== len(birds)} birds, and lost the mass of [17]{== birds["mass"].isna().sum()}.
The mean wing is [201.3]{= birds["wing"].mean()} mm.

Of the birds, [32.3%]{= (birds["kind"] == "tern").mean()} are of the kind tern.

| Kind | wing | mass |
| --- | --- | --- |
| gull | [13.9]{= spread.loc["gull", "wing"]} | [496.5]{= spread.loc["gull", "mass"]} |
| tern | [12.7]{= spread.loc["tern", "wing"]} | [455.3]{= spread.loc["tern", "mass"]} |

Shop a took [1,616]{== sales["paid"].filter(sales["shop"] == "a").sum()}, of
[1,765.625]{== sales["paid"].sum()} paid. One day gave [58.765]{== daily["2024-03-02"]}.

It rose from [7321.4]{== before} to [8455.9]{== after}, by [1134.5]{== after - before}, or
[1.155]{= after / before} times. Together they make [15777.3]{== after + before}.
"""
TIE = re.compile(r"\[([^\[\]]+)\]\{[^}]+\}")
SLIPS = (
    block('gains = {"outlook": 0.24675}\nrecall, cost = 0.83619, 1.24962')
    + "0.246, then 0.863, then 1.249, then 5.555\n"
)
# Each has one variable's digits, and means something else.
LOOKALIKES = (
    block(
        """
    import numpy as np
    def top_share(table):
        return table[0].sum() / table.sum() ** 1.1
    table = np.array([[61.0, 13.37], [13.37, 22.0]])
    by_rows = top_share(table)
    high, low = 9.87654, 3.21987
    lead = 6.65667
    only, plain, exact = 4.56789, 77.1234, 0.0051371
    for turn in (1, 2):
        last = turn / 0.7123
    """
    )
    + "By columns 0.4236.\n\nBelow 13.37.\n\n9.877 less 3.220 is 6.657.\n\n"
    + "4.568 or 4.568.\n\n2.8078 77.12\n\nBy hand 0.005137.\n\nIn code 0.005137.\n"
)
KEYS = ["a|b", "x}y{", "$5 `q`", "]{= 1}", 'say "\\"', "<b>\n*", "[[한]]", "\u1112\u1161\u202e\0"]
MARKUP = (
    block(f"f = {{key: 1.0371 * 3**n for n, key in enumerate({KEYS!a})}}")
    + "| n | again |\n| - | - |\n"
    + "".join(f"| {'$' * (n % 2)}{1.0371 * 3**n:.4f}{'$' * (n % 2)} | end |\n" for n in range(8))
)


@pytest.fixture(scope="module")
def applied(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("applied"))
    pages = {"index": FRAMES + TIE.sub(r"\1", MANUSCRIPT), "slips": SLIPS}
    pages |= {"lookalikes": LOOKALIKES, "markup": MARKUP}
    project.write({f"docs/{name}.md": text for name, text in pages.items()})
    project.result = project.geomsan("tie", "--write")
    return project


def test_first_proposals_for_a_manuscript_on_frames(applied):
    assert applied.result.status == 0, applied.result.output
    first = re.findall(r"(?m)^docs/index.md:.*?(?:→ |\n    )(\[.*\})", applied.result.stdout)
    assert sorted(first) == sorted(tie[0] for tie in TIE.finditer(MANUSCRIPT))
    assert '| tern | [12.7]{= spread.loc["tern", "wing"]} |' in applied.read("docs/index.md")


def test_points_out_near_misses(applied):
    assert re.findall(r"(?m)^    (.* from `.*`)", applied.result.stdout) == [
        '0.246 is one digit from `gains["outlook"]`',
        "0.863 is two swapped digits from `recall`",
        "1.249 is one digit from `cost`",
    ]
    assert applied.read("docs/slips.md") == SLIPS


def test_writes_nothing_that_symmetry_or_chance_could_explain(applied):
    ties = [tie[0] for tie in TIE.finditer(applied.read("docs/lookalikes.md"))]
    assert ties == ["[77.12]{= plain}"]
    for offered in ("top_share(table.T)", "table[1, 0]", "high - low", "only", "last", "exact"):
        assert f" {offered}}}" in applied.result.stdout


def test_keys_cannot_leave_the_tie_or_its_cell(applied):
    rows = applied.read("docs/markup.md").splitlines()[-len(KEYS) :]
    for row in rows:
        assert re.fullmatch(r'\| \$?\[[\d.]+\]\{==? f\["[^|{}$`<*\[\]"]+"\]\}\$? \| end \|', row)


def test_one_number_for_an_editor(project):
    text = block("x, y = 1.5, 0.25") + "From [1.5]{== x} take [0.25]{== y} to leave 1.25."
    project.write({"docs/index.md": text})
    with OpenSite(str(project.root / "mkdocs.yml"), []) as site:
        site.check()
        (checked,) = site.selection().checked()
        ((_, surveyed, _),) = site.selection().run_afresh([checked.page.path], Plan.survey)
    assert str(candidates_at(checked, surveyed, checked.page.untied[0])[0]) == "[1.25]{== x - y}"
    assert candidates_at(checked, surveyed, (0, 1)) == []


def surveyed(code):
    scope = {}
    exec(textwrap.dedent(code), scope)
    result = survey(scope, lambda path: False)
    assert result.is_complete
    return scope, {found.expression: found.value for found in result.found}


def test_a_frozendict_is_surveyed_and_a_lazy_import_is_left_alone():
    _, found = surveyed("lazy import absent\nrates = frozendict(a=0.5)")
    assert found == {"len(rates)": 1, 'rates["a"]': 0.5}


def test_every_expression_gives_the_value_that_was_found():
    scope, found = surveyed(
        """
        import numpy as np, pandas as pd, polars as pl
        from sklearn.pipeline import make_pipeline
        from sklearn.tree import DecisionTreeClassifier
        raw = pd.DataFrame({"k": list("abab"), "n": [1, 1, 2, 2], "v": [.5, None, 2, 4]})
        raw["lists"] = [[1]] * 4
        twice = pd.DataFrame([[1, 2], [3, 4]], ["r", "r"], ["c", "d"])
        nested = raw.groupby(["k", "n"])[["v"]].agg(["mean", "size"])
        flags = (raw["v"] > 1).value_counts()
        hours = pd.Series([1, 2], pd.to_datetime(["2024-01-01 00:00", "2024-01-01 05:00"]))
        bins = pd.cut(raw["n"], 2).value_counts()
        polar = pl.DataFrame({"k": list("abab"), "v": [.5, None, 2, 4]})
        pipe = make_pipeline(DecisionTreeClassifier()).fit([[0, 1], [1, 1]], [0, 1])
        """
    )
    assert {
        'twice["d"].iloc[1]',
        'nested.loc[("a", 2), ("v", "mean")]',
        "flags[True]",
        "hours.iloc[0]",
        'raw.loc[raw["k"] == "a", "v"].mean()',
        'polar["v"].null_count()',
        'pipe["decisiontreeclassifier"].feature_importances_[0]',
    } <= found.keys()
    for expression, value in found.items():
        assert float(eval(expression, scope)) == pytest.approx(value), expression


def test_calls_only_what_computes_and_changes_nothing(tmp_path):
    scope, found = surveyed(
        f"""
        import numpy as np
        class Raises:
            def __getattribute__(self, name): raise SystemExit
        class Counts(dict):
            def __getitem__(self, key): self[key] = self.get(key) + 1; return self.get(key)
        class Shadows:
            n = property(lambda self: stack.pop())
        raises, counts, shadows, rest = Raises(), Counts(a=1), Shadows(), iter([1])
        vars(shadows)["n"] = 5
        stack, p = [3.0, 1.0], 0.25
        def odds(p): return p / (1 - p)
        def pops(items): return items.pop()
        def logs(x): stack.append(x); return 1
        def saves(x): np.save({str(tmp_path / "saved")!r}, x); return 1
        def opens(x): open({str(tmp_path / "opened")!r}, "w"); return 1
        def draws(x): return np.random.random()
        def hangs(x):
            while True: pass
        """
    )
    assert found["odds(p)"] == 1 / 3
    starts = {re.match(r"\w+", expression)[0] for expression in found}
    assert starts == {"odds", "p", "stack", "len", "sum", "max", "min"}
    assert (scope["stack"], next(scope["rest"]), list(tmp_path.iterdir())) == ([3, 1], 1, [])


def test_passes_over_a_million_rows():
    scope, found = surveyed(
        """
        import numpy as np, pandas as pd, polars as pl
        a, b = (library.DataFrame({"x": np.arange(10**6)}) for library in (pd, pl))
        """
    )
    assert found == {"len(a)": 10**6, "len(b)": 10**6, "a.shape[1]": 1, "b.shape[1]": 1}
    began = time.thread_time()
    survey(scope, lambda path: False)
    assert time.thread_time() - began < 0.1
