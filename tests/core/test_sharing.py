"""Pages that touch the same files give what they would if run one after another."""

import pytest

from support import block
from watching_support import on_both_paths, project_at

FILLS = """
import os, shutil, time
time.sleep(0.2)
shutil.rmtree('FOLDER', ignore_errors=True)
os.makedirs('FOLDER', exist_ok=True)
for n in range(COUNT):
    with open(f'FOLDER/NAME{n}', 'w') as file:
        file.write('COUNT')
    time.sleep(0.002)
total = sum(int(open(f'FOLDER/{name}').read()) for name in os.listdir('FOLDER'))
"""
COUNTS = "import glob\ncount = len(glob.glob('out/*'))"
APPENDS = "with open('log', 'a') as log:\n    log.write('.')\nsize = len(open('log').read())"


def fills(folder, name, count):
    code = FILLS.replace("FOLDER", folder).replace("NAME", name).replace("COUNT", str(count))
    return block(code) + f"[{count**2}]{{= total}}"


@pytest.mark.slow
@on_both_paths
def test_sharing_is_no_finding_and_hides_no_drift(tmp_path, watched):
    project = project_at(tmp_path / "book", watched)
    project.write(
        {
            "docs/a.md": fills("out", "a", 3),
            "docs/b.md": block(COUNTS) + "[3]{= count}",
            "docs/c.md": fills("both", "same", 30),
            "docs/d.md": fills("both", "same", 20),
            "docs/e.md": block("sleep 0.2; echo 7 > made", language="sh"),
            "docs/f.md": block("x = int(open('made').read())") + "[7]{= x}",
            "docs/f1.md": block("import time\ntime.sleep(0.1)\nopen('gen.py', 'w').write('y = 1')"),
            "docs/f2.md": block("from gen import y"),
            "docs/g.md": block(APPENDS) + "[1]{= size}",
            "docs/h.md": block(APPENDS) + "[2]{= size}",
        }
    )
    for options in ((), (), ("--no-cache",))[: 2 + watched]:
        result = project.check(*options)
        assert result.status == 0, result.output
        (project.root / "log").unlink()

    project.write({"docs/a.md": fills("out", "a", 5)}).replace("docs/e.md", "echo 7", "echo 8")
    assert [(f[0], f[3]) for f in project.check("docs/b.md").findings] == [("docs/b.md", "drift")]
    assert [f[0] for f in project.check().findings] == ["docs/b.md", "docs/f.md"]


def test_a_page_never_passes_on_what_a_later_one_left(project):
    project.write(
        {
            "out/x": "1",
            "docs/a.md": block("x = int(open('out/x').read())") + "[1]{= x}",
            "docs/b.md": block(COUNTS) + "[1]{= count}",
            "docs/b1.md": block('x = \\\n--8<-- "out/x"'),
            "docs/c.md": block("open('out/x', 'w').write('1')"),
        }
    )
    for _ in range(2):
        assert {(f[0], f[4].partition(";")[0]) for f in project.check().findings} == {
            (page, "this page reads out/x, which docs/c.md writes only after it has run")
            for page in ("docs/a.md", "docs/b.md", "docs/b1.md")
        }


READS_OUTPUT = """
def on_page_markdown(markdown, **_):
    return markdown.replace("MADE", open("made").read())
"""


@pytest.mark.slow
@pytest.mark.parametrize("hooks", [[], ["hook.py"]], ids=["plain", "rehearsed"])
def test_includes_and_hooks_get_what_code_has_just_written(project, hooks):
    copies = "open('{}', 'w').write(open('in').read())"
    project.configure(hooks=hooks).write(
        {f"docs/p{n}.md": "Enough pages for a rehearsal." for n in range(10)}
        | {"hook.py": READS_OUTPUT, "in": "x = 1", "made": "x = 0", "own": "x = 0"}
        | {
            "docs/a.md": block(copies.format("made")),
            "docs/b.md": block('--8<-- "made"') + "[1]{= x}",
            "docs/c.md": block(copies.format("own")) + block('--8<-- "own"') + "[1]{= x}",
            "docs/d.md": block("with open('log', 'a') as log:\n    log.write('MADE')"),
        }
    )
    assert project.check().findings == []
    assert project.read("log") == ("x = 1" if hooks else "MADE")
    project.write({"in": "x = 2"})
    assert [(f[0], f[3]) for f in project.check("docs/b.md").findings] == [("docs/b.md", "drift")]
    assert [f[0] for f in project.check().findings] == ["docs/b.md", "docs/c.md"]


@pytest.mark.slow
def test_a_printed_include_waits_for_a_slow_page_above(project):
    slow = "import time\ntime.sleep(1.5)\nopen('made', 'w').write('new words')"
    prints = "print('--8<' + '-- \"made\"')"
    project.configure(markdown_extensions=["pymdownx.snippets"])
    project.write({"made": "old words", "docs/a.md": block(slow), "docs/b.md": block(prints)})
    assert project.build().status == 0
    assert "new words" in project.html("b")


CONVERTS = """
import os, time
time.sleep(PAUSE)
if not os.path.exists('data.csv'):
    open('data.csv', 'w').write(open('data.txt').read())
    os.remove('data.txt')
"""


@on_both_paths
def test_no_file_is_lost_or_added_to_twice(tmp_path, watched):
    project = project_at(tmp_path / "book", watched)
    project.write(
        {
            "data.txt": "the only copy",
            "docs/a.md": block(CONVERTS.replace("PAUSE", "0.3")),
            "docs/b.md": block(CONVERTS.replace("PAUSE", "0")),
            "log": "",
            "docs/c.md": fills("out", "c", 2),
            "docs/d.md": block(APPENDS) + block(COUNTS) + "[1]{= size} [2]{= count}",
        }
    )
    assert project.check().findings == []
    assert (project.read("data.csv"), project.read("log")) == ("the only copy", ".")
