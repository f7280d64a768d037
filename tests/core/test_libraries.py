"""Libraries load once for the pages that use them, and no page can tell."""

import sys
import warnings
from contextlib import nullcontext
from functools import partial

import pytest

from geomsan.model.program import Run
from geomsan.running.forking.libraries import Finder, Wants
from geomsan.running.forking.schedule import guess_seconds
from geomsan.running.forking.tree import Tree
from geomsan.running.watching import bytecode
from notebook_support import PLUGINS, code, notebook
from support import block
from watching_support import on_both_paths, project_at


def job(*codes):
    return (tuple(Run(index, "python", text) for index, text in enumerate(codes)),)


@pytest.mark.parametrize(
    ("codes", "expected"),
    [
        (["import os, seaborn as sns\nfrom sklearn import svm"], "seaborn sklearn sklearn.svm"),
        (["import pandas\nf()", "from sklearn.svm import SVC"], "pandas sklearn sklearn.svm"),
        (["N = 3\ndef f(): g()\nimport duckdb"], "duckdb"),
        (["f()\nimport duckdb, seaborn, pandas"], "pandas"),
        (["import helper\nimport joblib"], "pandas joblib"),
        (["from package import part"], "scipy"),
        (["import mkdocs\nmkdocs.patch()\nimport pandas"], "mkdocs"),
        (["import warnings\nwarnings.simplefilter('error')\nimport pandas"], ""),
        (["import sys\nsys.path.insert(0, 'x')\nimport pandas"], ""),
        (["import json\njson.loads = None\nimport pandas"], ""),
        (["if False:\n    import pandas\ndef f():\n    import scipy"], ""),
        (["import absent\nimport pandas"], ""),
        (["import threads\nimport pandas"], ""),
        (["lazy import duckdb, helper\nlazy from scipy import stats\nimport joblib"], "joblib"),
        (["import joblib\n__lazy_modules__ = ['pandas']", "import pandas"], "joblib"),
        (["type Rows = list[float]\nimport duckdb"], "duckdb"),
    ],
)
def test_what_may_be_loaded_ahead(tmp_path, monkeypatch, codes, expected):
    (tmp_path / "helper.py").write_text("import pandas\n")
    (tmp_path / "threads.py").write_text("import os\nos.environ['OMP_NUM_THREADS'] = '2'\n")
    (tmp_path / "package").mkdir()
    (tmp_path / "package/part.py").write_text("from . import deep\n")
    (tmp_path / "package/deep.py").write_text("import scipy\n")
    monkeypatch.syspath_prepend(tmp_path)
    finder = Finder(lambda path: path.startswith(str(tmp_path)))
    roots = ("pandas", "scipy", "sklearn", "seaborn", "joblib", "duckdb", "mkdocs")
    for name in [name for name in sys.modules if name.partition(".")[0] in roots]:
        monkeypatch.delitem(sys.modules, name)
    assert " ".join(finder.wants(job(*codes)).modules) == expected


@pytest.mark.parametrize(
    ("text", "seeds_first"),
    [("import sympy\nrandom.seed(0)", False), ("random.seed(0)\nimport sympy", True)],
)
def test_a_seed_above_an_import_is_noted(monkeypatch, text, seeds_first):
    monkeypatch.delitem(sys.modules, "sympy", raising=False)
    wants = Finder(lambda _: False).wants(job(text))
    assert (wants.modules, wants.seeds_first) == (("sympy",), seeds_first)


def test_a_job_gets_only_what_it_asked_for_and_in_an_order_that_it_allows():
    def loaded(tree, *wants):
        paths, _ = tree.paths([job("")] * len(wants), wants, will_recur=False)
        return [[branch.modules for branch in path] for path in paths]

    both, one = Wants(("torch", "pandas")), Wants(("pandas", "scipy"))
    assert loaded(Tree(), both, one, both, Wants()) == [
        *([("pandas",), ("torch",)], [("pandas",)], [("pandas",), ("torch",)], []),
    ]
    assert loaded(Tree(), Wants(("a", "b"), False), Wants(("b", "a"), False)) == [[], []]
    one_by_one = Tree()
    assert [loaded(one_by_one, one) for _ in range(2)] == [[[]], [[("pandas", "scipy")]]]


def test_training_is_guessed_to_be_slow():
    codes = ["print(1)", "Forest(n_estimators=20).fit(x)", "Forest(n_estimators=700).fit(x)"]
    first, second, third = (guess_seconds(job(text), Wants()) for text in codes)
    assert first < second < third


# Each notes the process that loads it.
PACKAGES = {
    "plain": "",
    "threaded": """
import queue, threading
asked, told = queue.Queue(), queue.Queue()
threading.Thread(target=lambda: told.put(asked.get()), daemon=True).start()
""",
    "talks": "print('hello from the package')",
    "seeds": "import random; random.seed(1)",
    "draws": "import random; random.random()",
    "reads": "SETTING = os.environ.get('SETTING')",
}
PAGES = {
    "plain": ("import plain; plain.seen.append(1); print(plain.seen)", "[1]"),
    "threaded": ("import threaded; threaded.asked.put(7); print(threaded.told.get())", "7"),
    "talks": ("import talks", "hello from the package"),
    "seeds": ("import seeds, random; print(random.random())", "0.134364"),
    "draws": ("import draws; print(draws.PID != draws.os.getpid())", "True"),
    "reads": ("import setting, reads; print(reads.SETTING)", "chosen"),
    "none": ("import sys; print('plain' in sys.modules, 'pandas' in sys.modules)", "False False"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
def test_packages_that_nobody_has_heard_of(project, tmp_path):
    folder = tmp_path / "user/lib/python{}.{}/site-packages".format(*sys.version_info)
    folder.mkdir(parents=True)
    for name, text in PACKAGES.items():
        (folder / f"{name}.py").write_text(f"import os\nPID, seen = os.getpid(), []\n{text}\n")
    project.env = {"PYTHONUSERBASE": str(tmp_path / "user"), "PYTHONPATH": str(folder)}
    project.configure(plugins=[{"geomsan": {"timeout": 30}}])
    project.write({"snippets/setting.py": "import os\nos.environ['SETTING'] = 'chosen'\n"})
    for name, (text, _) in PAGES.items():
        tie = "[shared]{? plain.PID != plain.os.getpid()}" * (name == "plain")
        project.write({f"docs/{name}{n}.md": block(text, 'result="text"') + tie for n in (1, 2)})
    result = project.build()
    assert result.status == 0, result.output
    for name, (_, shown) in PAGES.items():
        assert all(f">{shown}" in project.html(f"{name}{n}") for n in (1, 2)), name
    (folder / "plain.py").write_text("import os\nPID, seen = 0, [0]\n")
    assert {"docs/plain1.md", "docs/plain2.md"} <= project.check("-v").reran.keys()


@pytest.mark.skipif(sys.platform != "linux", reason="only there are workers forked")
def test_pandas_is_shared_and_knows_a_notebook_from_a_page(project):
    start = "import gc, pandas as pd\n"
    # What a keeper has loaded is frozen, and so out of the collector's sight.
    shared = "assert not any(each is pd.DataFrame for each in gc.get_objects())\n"
    columns = "assert pd.options.display.max_columns == {}"
    project.configure(plugins=PLUGINS)
    for n in (1, 2):
        cells = (
            code(start + shared + columns.format(20)),
            code("import asyncio\nawait asyncio.sleep(0)"),
        )
        project.write({f"docs/n{n}.ipynb": notebook(*cells)})
        project.write({f"docs/p{n}.md": block(start + shared + columns.format(0))})
    result = project.check()
    assert result.status == 0, result.output


@pytest.mark.slow
@on_both_paths
def test_workers_share_a_module_s_bytecode_only_while_its_source_stands(tmp_path, watched):
    project = project_at(tmp_path / "project", watched)
    module = "x = 1\n" + "# Long enough to be worth sharing.\n" * 99
    rewrites = (
        "import os, own, shutil\nbefore = os.stat(own.__file__)\n"
        "text = open(own.__file__).read()\nopen(own.__file__, 'w').write('x = 2' + text[5:])\n"
        "os.utime(own.__file__, ns=(before.st_atime_ns, before.st_mtime_ns))\n"
        "import importlib\nimportlib.reload(own)"
    )
    pages = {f"docs/{name}.md": block("import kept") + "[1]{= kept.x}" for name in "abc"}
    project.write(pages | {"snippets/kept.py": module, "snippets/own.py": module})
    assert project.check().findings == []
    assert project.check("-v").reran == {}
    project.write({"docs/d.md": block(rewrites) + "[2]{= own.x}"})
    assert project.check().findings == []


@pytest.mark.parametrize("code", ["x = list({8, 0, 16, 24})", r"x = '\sigma'"])
def test_the_worker_that_compiles_a_module_sees_what_the_others_do(tmp_path, code):
    source, seen = f"{code}\n{'#' * 2000}".encode(), []
    for _ in range(2):
        create, scope = partial(compile, source, "own.py", "exec"), {}
        with warnings.catch_warnings(record=True, action="always") as warned:
            exec(bytecode.shared(str(tmp_path), "own.py", source, create, nullcontext), scope)
        seen.append((scope["x"], len(warned)))
    assert seen[0] == seen[1]
