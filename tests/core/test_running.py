"""Code that fails, hangs, floods or leaks, and code that must simply work."""

import psutil
import pytest

from support import Project, block
from versions import HAS_INTERACTIVE

# The code, the line of the page that the finding is at, and words of its message.
FAULTS = {
    "raises": ("x = 1\nraise ValueError('bad')", 3, "ValueError: bad"),
    "syntax": ("x = 1\nx = = 2", 3, "SyntaxError"),
    "exits": ("import sys\nsys.exit()", 3, "the code exits"),
    "quits": ("import os\nos._exit(0)", 1, "exited with status 0"),
    "crashes": ("import os\nos.kill(os.getpid(), 11)", 1, "SIGSEGV"),
    "asks": ("input()", 2, "input()"),
    "loops": ("import time\nwhile True:\n    time.sleep(0.1)", 1, "timed out"),
    "floods": ("while True:\n    print('x' * 999)", 3, "prints more than"),
    "recurses": ("def f():\n    f()\nf()", 4, "RecursionError"),
}
FENCES = {
    'python exce="on"': "did you mean `exec`",
    'python exec="on" sesion="a"': "did you mean `session`",
    "python exec=on": "cannot run this block",
    'pyhton exec="on"': "cannot run this block",
    "python exec=“on”": "cannot run this block",
    'python exec="on" source="abve"': "is not one of",
    'python exec="on" returncode="x"': "cannot run this block",
    '{ .python exce="on" }': "did you mean `exec`",
}
DAEMON = """
import subprocess
child = subprocess.Popen(["sleep", "60"], start_new_session=True)
open("daemon.pid", "w").write(str(child.pid))
"""


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("faults"))
    project.configure(plugins=[{"geomsan": {"timeout": 3}}])
    project.write({"docs/index.md": "good"})
    assert project.build().status == 0
    project.good_site = project.site_bytes()
    project.write({f"docs/{name}.md": block(code) for name, (code, *_) in FAULTS.items()})
    for index, header in enumerate(FENCES):
        project.write({f"docs/fence{index}.md": f"```{header}\nx = 1\n```\n\n[1]{{= x}}"})
    project.write(
        {
            "snippets/deep.py": "def divide(a):\n    return a / 0\n",
            "snippets/part.py": "a = 1\n# --8<-- [start:bad]\nb = 2\nb.no\n# --8<-- [end:bad]\n",
            "docs/traceback.md": "text\n\n" + block("from deep import divide\n값 = divide(1)"),
            "docs/embedded.md": block('--8<-- "snippets/part.py:bad"'),
            "docs/absent.md": block('--8<-- "snippets/absent.py"') + "[1]{= x}",
            "docs/cascade.md": block("a = 1\nrows = []\nb = 1 / 0\nrows.append(b)\nc = 3")
            + "[2]{= a} [1]{= b} [1]{= len(rows)}\n\n"
            + block("d = c + 1")
            + "[4]{= d}\n\n"
            + block("e = [][0]"),
            "docs/shell.md": block("echo oops; exit 3", language="bash"),
            "docs/yes.md": block("yes", language="sh"),
            "docs/unclosed.md": '```python exec="on"\nx = 1\n',
            "docs/daemon.md": block(DAEMON),
            "docs/cp949.md": "첫 줄\n한글".encode("cp949"),
        }
    )
    project.findings = project.gates()
    return project


def on(project, name):
    return [finding[1:] for finding in project.findings if finding[0] == name]


def test_each_fault_is_one_finding_at_its_line(faulty):
    for name, (_, line, words) in FAULTS.items():
        ((found_line, _, kind, message),) = on(faulty, f"docs/{name}.md")
        assert (found_line, kind) == (line, "error"), name
        assert words in message, name
    assert "status 3" in on(faulty, "docs/shell.md")[0][3]
    assert "prints more than" in on(faulty, "docs/yes.md")[0][3]
    assert "never closed" in on(faulty, "docs/unclosed.md")[0][3]
    assert "save it as UTF-8" in on(faulty, "docs/cp949.md")[0][3]


def test_a_misspelt_fence_is_a_finding_and_its_ties_add_no_noise(faulty):
    for index, (header, words) in enumerate(FENCES.items()):
        ((line, _, kind, message),) = on(faulty, f"docs/fence{index}.md")
        assert (line, kind) == (1, "syntax"), header
        assert words in message, header
    assert [finding[:3] for finding in on(faulty, "docs/absent.md")] == [(2, 1, "syntax")]


def test_what_depends_on_a_failure_is_quiet_and_the_rest_is_checked(faulty):
    assert [(f[0], f[2]) for f in on(faulty, "docs/cascade.md")] == [
        (4, "error"),
        (9, "drift"),
        (18, "error"),
    ]


def test_a_traceback_has_only_the_authors_frames(faulty):
    assert faulty.check("docs/traceback.md").stdout.split("\n")[:-2] == [
        "docs/traceback.md:5:5: error: ZeroDivisionError: division by zero",
        "    docs/traceback.md:5",
        "      값 = divide(1)",
        "    snippets/deep.py:2, in divide",
        "      return a / 0",
    ]
    assert [finding[0] for finding in on(faulty, "snippets/part.py")] == [4]


@pytest.mark.slow
def test_the_last_good_site_survives_and_no_process_does(faulty):
    assert faulty.site_bytes() == faulty.good_site
    assert not psutil.pid_exists(int(faulty.read("daemon.pid")))


LEAKS = """
import os, random, sys
import matplotlib.pyplot as plt, numpy as np, shared
print(os.path.exists("mkdocs.yml"), np.array([1 / 3]), plt.rcParams["lines.linewidth"],
      plt.get_fignums(), shared.seen, os.environ.get("LEAK"), "leak" in globals())
leak = 1
shared.seen.append(1)
os.chdir("docs")
os.environ.__setitem__("LEAK", "1")
np.set_printoptions(precision=1)
plt.rcParams["lines.linewidth"] = 9
plt.figure()
"""
PRINTS = """
import os, pprint, subprocess, sys, shared
print(1, 2, sep="-")
sys.stdout.write("written\\n")
pprint.pprint("pretty")
shared.speak()
os.write(1, b"native\\n")
subprocess.run(["echo", "child"])
print("aside", file=sys.stderr)
"""
POOL = """
import multiprocessing
def square(n):
    return n * n
with multiprocessing.Pool(2) as pool:
    total = sum(pool.map(square, range(4)))
"""
FIGURES = """
import io, matplotlib.pyplot as plt
plt.plot([-1, 1]); plt.title("한글"); plt.show()
plt.plot([1, 2]); plt.savefig(io.BytesIO())
plt.figure(); plt.plot([2, 3])
"""


@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_pages_are_apart_and_all_output_is_captured(project, method):
    project.env["GEOMSAN_START_METHOD"] = method
    project.write(
        {
            "snippets/shared.py": "seen = []\ndef speak():\n    print('imported')\n",
            **{f"docs/leak{n}.md": block(LEAKS, 'result="text"') for n in range(3)},
            "docs/prints.md": block(PRINTS, 'result="text"'),
            "docs/pool.md": block(POOL) + "[14]{= total}",
            "docs/figures.md": block(FIGURES),
            "docs/a.md": block("kept = 7", 'session="s"') + block("own = 1"),
            "docs/b.md": block("kept += 1", 'session="s"')
            + "[8]{= kept} [no]{? 'own' not in dir()}",
            "docs/status.md": block("exit 3", 'returncode="3"', "bash"),
        }
    )
    if HAS_INTERACTIVE:
        console = block(">>> print(1)\n>>> 1 / 0", 'interactive="on"', "pycon")
        project.write({"docs/console.md": console})
    result = project.build("--strict")
    assert result.status == 0, result.output
    assert "Glyph" not in result.output
    for n in range(3):
        assert "True [0.33333333] 1.5 [] [] None False" in project.html(f"leak{n}")
    printed = project.html("prints").replace("&#39;", "'")  # As older Pygments writes it.
    assert "1-2\nwritten\n'pretty'\nimported\nnative\nchild\n<" in printed
    assert project.html("figures").count('<div class="gs-figure"') == 2
    if HAS_INTERACTIVE:
        assert "ZeroDivisionError" in project.html("console")
