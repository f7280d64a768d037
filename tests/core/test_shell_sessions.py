"""A shell that lives on between the blocks of a `session=`."""

import psutil
import pytest

from support import block
from versions import HAS_SHELL_SESSIONS
from watching_support import needs_the_kernel, on_both_paths, project_at

pytestmark = [
    pytest.mark.skipif(not HAS_SHELL_SESSIONS, reason="it needs markdown-exec 1.15"),
    pytest.mark.slow,
]
REGION = "/// explore\n    n: {{values: [1, 2, 3]}}\n\n{}///\n\n"


def shell(code, session="s", language="bash"):
    return block(code, f'session="{session}"', language)


@on_both_paths
def test_a_page_reruns_with_what_its_session_ran_or_read(tmp_path, watched):
    project = project_at(tmp_path / "book", watched)
    project.env["GITHUB_RUN_ID"] = "1"
    project.write(
        {
            "x.txt": "1\n",
            "docs/a.md": shell("read x < x.txt; y=1"),
            "docs/b.md": shell('test "$x$y" = 11'),
            "docs/python.md": block("x = 1", 'session="s"'),
            "docs/sh.md": shell('test -z "$x"', language="sh"),
            "docs/variable.md": shell("test $GITHUB_RUN_ID = 1", "variable"),
            "docs/random.md": shell("n=$RANDOM", "random"),
        }
    )
    assert project.check().findings == []
    always = {"docs/random.md"}
    always |= set() if watched else {"docs/a.md, docs/b.md", "docs/sh.md", "docs/variable.md"}

    def check():
        result = project.check("-v")
        return result.reran.keys() - always, {finding[0] for finding in result.findings}

    assert project.check("-v").reran.keys() == always
    project.write({"x.txt": "2\n"}).env["GITHUB_RUN_ID"] = "2"
    stale = {"docs/a.md, docs/b.md", "docs/variable.md"}
    assert check() == (stale - always, {"docs/b.md", "docs/variable.md"})
    project.write({"x.txt": "1\n"}).env["GITHUB_RUN_ID"] = "1"
    assert check()[1] == set()
    project.replace("docs/a.md", "y=1", "y=2")
    assert [finding[0] for finding in project.check("docs/b.md").findings] == ["docs/b.md"]


@needs_the_kernel
def test_a_script_on_a_programs_standard_input_is_read_for_variables(project):
    run = "import shutil, subprocess\nsubprocess.run(['x'], executable=shutil.which('sh'), {})"
    project.env["GITHUB_RUN_ID"] = "1"
    project.write(
        {
            "test.sh": "test $GITHUB_RUN_ID = 1",
            "docs/file.md": block(run.format("stdin=open('test.sh'), check=True")),
            "docs/text.md": block(run.format("input=b'test $GITHUB_RUN_ID = 1', check=True")),
        }
    )
    assert project.check().findings == []
    project.env["GITHUB_RUN_ID"] = "2"
    assert [finding[0] for finding in project.check().findings] == ["docs/file.md", "docs/text.md"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_faults_and_sliders_leave_no_process_or_file(project, tmp_path, method):
    (temporary := tmp_path / "temporary").mkdir()
    project.env |= {"TMPDIR": str(temporary), "GEOMSAN_START_METHOD": method}
    project.configure(plugins=[{"geomsan": {"timeout": 6}}])

    lingers = "trap 'touch trapped' EXIT; sleep 60 &"
    own = shell(lingers, "own") + shell("n=$n.; test $n = .", "own")
    project.write(
        {
            "docs/floods.md": shell("yes", "floods"),
            "docs/hangs.md": shell(lingers, "hangs") + shell("sleep 60", "hangs"),
            "docs/own.md": shell("kept=1", "outer")
            + REGION.format(own)
            + shell("test $kept = 1", "outer")
            + shell('test -z "$n"', "own"),
            "docs/shared.md": shell(lingers) + REGION.format(shell("n=1")),
        }
    )
    findings = project.check().findings
    assert [(*finding[:2], finding[4][:24]) for finding in findings] == [
        ("docs/floods.md", 1, "the code prints more tha"),
        ("docs/hangs.md", 5, "timed out: the page ran "),
        ("docs/shared.md", 8, "the shell of session `s`"),
    ]
    assert not [p for p in psutil.process_iter(["cwd"]) if p.info["cwd"] == str(project.root)]
    assert not (project.root / "trapped").exists()
    assert not [path for path in temporary.rglob("*") if path.is_file()]
