"""Cells run once, in ipykernel, through the cache; and what goes wrong in them is a finding."""

import pytest

from notebook_support import PLUGINS, code, install_kernel, notebook, prose
from support import Project

# Each is a notebook of one cell, with the reason that it runs again, if it does.
RERUNS = {
    "plain": ("import numpy as np\nprint(np.random.default_rng(0).random())", None),
    "drawn": ("%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);", None),
    "displayed": ("display(1, display_id=True).update(2)", None),
    "awaited": ("import asyncio\nawait asyncio.sleep(0.001)", None),
    "moved": ("%cd -q ..", None),
    "warned": ("import warnings\nwarnings.warn('careful')", None),
    "module": ("from helper import value", "snippets/helper.py changed"),
    "neighbour": ("from beside import value", "docs/beside.py changed"),
    "data": ("open('data.txt').read()", "docs/data.txt changed"),
    "script": ("%run beside.py", "docs/beside.py changed"),
    "callback": (
        "get_ipython().events.register('post_run_cell', lambda _: open('data.txt').close())",
        "docs/data.txt changed",
    ),
    "habits": (
        "%load_ext autoreload\n%autoreload 2\n%config InlineBackend.figure_format = 'retina'",
        None,
    ),
    "clock": ("import time\ntime.time()", "it reads the clock"),
    "timed": ("%timeit -n1 -r1 1", None),
    "chance": ("import random\nrandom.random()", "it draws random numbers without a seed"),
    "shell": ("!echo hello; cat data.txt", "docs/data.txt changed"),
    "socket": (
        "import socket\nown = socket.create_server(('127.0.0.1', 0))\n"
        "socket.create_connection(own.getsockname())",
        "it opens a socket",
    ),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("kernel"))
    project.configure(plugins=["geomsan", {"mkdocs-jupyter": {"ignore": ["beside.py"]}}])
    project.write({f"docs/{name}.ipynb": notebook(code(c)) for name, (c, _) in RERUNS.items()})
    stale = [{"output_type": "stream", "name": "stdout", "text": "saved long ago"}]
    real = notebook(
        code("open('../runs.txt', 'a').write('x');", outputs=stale),
        code("%%capture caught\nprint('hidden')"),
        code("1 / 0", ["raises-exception"]),
        code("raise ValueError", ["skip-execution"]),
        code("import asyncio\nrunning = asyncio.get_event_loop().is_running()\n6 * 7"),
        prose("""
            [IPythonKernel]{= type(get_ipython().kernel).__name__}, [a loop runs]{? running},
            [caught]{? caught.stdout == "hidden\\n"}, [42]{= _}, [__main__]{= __name__}
        """),
        code("import pickle\ndef f(): return 5\npickle.loads(pickle.dumps(f))()"),
        prose("Ties took no count: [42]{= Out[4]}, [5]{= Out[5]}."),
    )
    files = {"docs/real.ipynb": real, "docs/data.txt": "1"}
    project.write(files | {"snippets/helper.py": "value = 1", "docs/beside.py": "value = 1"})
    result = project.build()
    assert result.status == 0, result.output
    return project


def test_cells_run_once_and_saved_outputs_are_replaced(built):
    html = built.html("real")
    assert built.read("runs.txt") == "x"
    assert "saved long ago" not in html
    assert "ZeroDivisionError: division by zero" in html
    assert "Out[5]:" in html
    assert "<code>UserWarning: careful</code>" in built.html("warned")
    assert "hello" in built.html("shell").partition("gs-cell-output")[2]


def test_only_what_could_differ_runs_again(built, tmp_path):
    project = built.copy_to(tmp_path / "moved")
    project.write({"snippets/helper.py": "value = 2", "docs/beside.py": "value = 2"})
    project.write({"docs/data.txt": "2"})
    reran = project.check("-v").reran
    reran.pop("docs/real.ipynb", None)  # It appends to a file.
    assert reran == {f"docs/{name}.ipynb": why for name, (_, why) in RERUNS.items() if why}


def test_an_unchanged_or_reworded_notebook_starts_no_process(project, tmp_path):
    project.configure(plugins=PLUGINS, hooks=["spy.py"])
    (home := tmp_path / "home").mkdir()
    project.env["HOME"] = str(home)
    spy = """import sys
def spy(event, given):
    if event == "subprocess.Popen" and "nursery" in str(given[1]): print("STARTED")
sys.addaudithook(spy)
def on_post_build(config): print(*{"mkdocs_jupyter", "jupytext", "IPython"} & set(sys.modules))
"""
    project.write({"spy.py": spy, "docs/a.ipynb": notebook(code("x = 2"), prose("[2]{= x} old"))})
    assert project.build().stdout.split() == ["STARTED"]
    (home / ".ipython").mkdir()  # The build made none, and does not mind that Jupyter does.
    project.replace("docs/a.ipynb", "old", "new")
    assert project.build().stdout.split() == []
    assert "new" in project.html("a")


FAILURES = {
    "raises": ("\n\nx = 1\ny = x / 0", "ZeroDivisionError", "x / 0"),
    "syntax": ("x = 1\ny = = 2", "SyntaxError", "= 2"),
    "indented": ("x = 1\n  y = 2", "IndentationError", None),
    "magic": ("%nonesuch", "UsageError", "%nonesuch"),
    "captured": ("%%capture\n1 / 0", "ZeroDivisionError", None),
    "timed": ("%%time\n1 / 0", "ZeroDivisionError", None),
    "repr": ("class A:\n    def _repr_html_(self): 1 / 0\nA()", "ZeroDivisionError", None),
    "figure": ("import matplotlib.pyplot as plt\nplt.title(r'$\\bad$');", "ValueError", None),
    "exits": ("import sys\nsys.exit(0)", "the code exits", "sys.exit"),
    "quits": ("exit()", "the code exits", "exit"),
    "asks": ("input()", "StdinNotImplementedError", "input"),
    "dies": ("import os\nos._exit(0)", "exited with status 0", "import os"),
    "killed": ("import os\nos.kill(os.getpid(), 9)", "died of SIGKILL", "import os"),
    "floods": ("while True: print('x' * 9999)", "prints more than", None),
    "floods-display": ("while True: display('x' * 99999)", "prints more than", None),
}


@pytest.mark.slow
def test_each_failure_is_one_error_at_its_cell(project):
    project.configure(plugins=["geomsan", "mkdocs-jupyter"])
    for name, (source, *_) in FAILURES.items():
        cells = prose("# A"), code(source), prose("[1]{= y}"), code("y")
        project.write({f"docs/{name}.ipynb": notebook(*cells)})
    findings = project.check("--format", "json").json()["findings"]
    assert [f["path"] for f in findings] == sorted(f"docs/{name}.ipynb" for name in FAILURES)
    for finding in findings:
        _, message, at = FAILURES[finding["path"][5:-6]]
        assert (finding["kind"], finding["cell"]) == ("error", 2), finding
        assert message in finding["message"]
        line = project.read(finding["path"]).split("\n")[finding["line"] - 1]
        assert line[finding["column"] - 1 :].startswith(at or ""), finding


def test_a_timeout_is_an_error(project):
    project.configure(plugins=[{"geomsan": {"timeout": 1}}, "mkdocs-jupyter"])
    project.write({"docs/a.ipynb": notebook(code("import time\ntime.sleep(60)"))})
    ((*_, kind, message),) = project.check().findings
    assert (kind, message[:9]) == ("error", "timed out")


@pytest.mark.slow
def test_other_kernels(project):
    install_kernel(project, "alias")
    install_kernel(project, "other", env={"PLACE": "elsewhere"})
    project.configure(plugins=PLUGINS)
    other = notebook(
        code("import os\nfrom fractions import Fraction\nfrom helper import value"),
        prose("""
            [elsewhere]{= os.environ["PLACE"]} [1/3]{= Fraction(1, 3)} [no]{? value < 0}
            [0.5]{== value / 2} [1]{= None} [1]{= missing}
        """),
        code("1 / 0", ["raises-exception"]),
        prose("[4]{= get_ipython().execution_count + 1}"),
        code("os._exit(1)"),
        kernel="other",
    )
    files = {
        "snippets/helper.py": "value = 1",
        "docs/alias.ipynb": notebook(code("x = 1"), prose("[1]{= x}"), kernel="alias"),
        "docs/other.ipynb": other,
        "docs/r.ipynb": notebook(
            code("1"), code("2"), prose("[1]{= x}"), kernel="ir", language="R"
        ),
    }
    messages = [message for *_, message in project.write(files).check().findings]
    assert messages == [
        'the text says "no", but `value < 0` is false (cell 2)',
        "`None` gives None (cell 2)",
        "`missing` raises NameError: name 'missing' is not defined (cell 2)",
        "the kernel died (cell 5)",
        messages[4],
        "a notebook in r cannot compute a tie, which is Python (cell 3)",
    ]
    assert messages[4].startswith("the kernel `ir` is not installed; install it, or set")

    (project.root / "docs/r.ipynb").unlink()
    project.write({"docs/other.ipynb": notebook(code("6 * 7"), kernel="other")})
    assert project.build().status == 0
    assert "<code>42</code>" in project.html("other")
    assert project.check("-v").reran == {"docs/other.ipynb": "its kernel, other, cannot be watched"}


def test_without_fork(project):
    project.configure(plugins=PLUGINS).env = {"GEOMSAN_START_METHOD": "spawn"}
    project.write({"docs/a.ipynb": notebook(code("%env A=1\nx = 2"), prose("[3]{= x}"))})
    assert [kind for *_, kind, _ in project.check().findings] == ["drift"]
