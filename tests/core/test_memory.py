"""What one runner remembers from check to check, and what it tells while pages run."""

import threading
from contextlib import closing

import pytest

from geomsan.cache import dependencies
from geomsan.hosts.mkdocs.gate import Gate
from support import block, wait_until
from watching_support import on_both_paths, project_at


def counted(name):
    return f"import time; time.time()\nprint('.', end='', file=open('{name}.runs', 'a'))\n"


def test_fix_runs_a_page_that_cannot_be_cached_twice(project):
    project.write({"docs/index.md": block(counted("index") + "x = 2") + "It is [1]{= x}.\n"})
    assert project.geomsan("fix").status == 0
    assert "[2]{= x}" in project.read("docs/index.md")
    assert project.read("index.runs") == ".."


def test_an_excerpt_costs_no_run(project):
    post = "---\ndate: 2024-01-01\n---\n# Post\n\n" + block(
        counted("post") + "x = 2; print(x * 21)"
    )
    post += "[2]{= x}\n\n<!-- more -->\n\n[4]{= 2 * x}\n\n" + block("print(x)")
    project.configure(plugins=["blog", "geomsan"])
    project.write({"docs/blog/posts/one.md": post, "docs/blog/index.md": "# Blog\n"})
    result = project.build()
    assert result.status == 0, result.output
    assert "42" in project.html("blog")
    assert project.read("post.runs") == "."


CHECKS = """
from pathlib import Path
from geomsan.hosts.mkdocs.gate import Gate

gate = Gate(Path("mkdocs.yml").absolute(), uses_cache=False)

def check():
    gate.check()
    print(*(len(Path(f"{name}.runs").read_text()) for name in ("clock", "fails", "hangs")))

check()
for page in Path("docs").iterdir():
    page.write_text("More words.\\n\\n" + page.read_text())
check()
Path("data.txt").write_text("2")
check()
gate.close()
"""


@pytest.mark.slow
@on_both_paths
def test_prose_reruns_nothing_and_data_reruns_its_readers(tmp_path, watched):
    project = project_at(tmp_path, watched).configure(plugins=[{"geomsan": {"timeout": 1.5}}])
    read = "open('data.txt').read()\n"
    pages = {"clock": "", "fails": read + "1 / 0", "hangs": read + "time.sleep(60)"}
    project.write({f"docs/{name}.md": block(counted(name) + code) for name, code in pages.items()})
    result = project.write({"data.txt": "1"}).run("python", "-c", CHECKS)
    assert result.stdout.splitlines() == ["1 1 1", "1 1 1", "1 2 2"], result.output


@pytest.fixture
def gate(project):
    with closing(Gate(project.root / "mkdocs.yml", uses_cache=False)) as gate:
        yield gate


def test_a_result_that_read_the_clock_lasts_a_day(project, gate, monkeypatch):
    project.write({"docs/index.md": block(counted("index"))})
    gate.check()
    gate.session.runner.forget_unwatched()
    gate.check()
    assert project.read("index.runs") == "."
    monkeypatch.setattr(dependencies, "localtime", lambda: (1999, 1, 1))
    gate.check()
    assert project.read("index.runs") == ".."


def test_the_running_block_is_known(project, gate):
    waits = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.02)"
    project.write({"docs/index.md": block("x = 1") + block(waits)})
    runner = gate.session.runner
    checking = threading.Thread(target=gate.check)
    checking.start()
    try:
        (found,) = wait_until(lambda: [a for a in runner.activity() if a.seconds > 0.1 and a.block])
    finally:
        project.write({"go": ""})
        checking.join()
    assert found[:2] == ("docs/index.md", 1)
    assert runner.activity() == []
