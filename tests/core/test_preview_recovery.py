"""The preview rebuilds for every real change and for no other, and always finds its way back."""

import os
import shutil

import pytest

from previews import STALE, Preview
from support import Project, block, wait_until

BOOK = {"bibliography": ["works.bib", "references/*.bib"]}
PLUGINS = [{"geomsan": {"timeout": 60}}, {"geomsan-book": BOOK}]
# Says that it has begun, outside the project, and goes on when it is let.
PAUSE = """
import os, time
open('../begun', 'a').write('.')
while not os.path.exists('../go'):
    time.sleep(0.01)
"""
EXPLORE = """
//// problem
Words.

/// solution
It is [5]{= 2 + 2}.
///
////

/// explore
    t: {from: 1, to: 3, step: 1}

Twice is [2]{= 2 * t}.
///
"""


def entry(key, title):
    return f"@book{{{key}, author={{Kim, A}}, title={{{title}}}, year={{2000}}}}"


@pytest.fixture(scope="module")
def preview(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("preview") / "book").configure(plugins=PLUGINS)
    project.write(
        {
            "docs/index.md": block("from own import x") + "x is [1]{= x}",
            "docs/cites.md": "/// bibliography\n///\n\n[@a]",
            "snippets/own.py": "x = 1",
            "references/a.bib": entry("a", "First"),
        }
    )
    with Preview(project) as preview:
        preview.shows("x is")
        yield preview


@pytest.fixture
def project(preview):
    yield preview.project
    (preview.project.root / "docs/new.md").unlink(missing_ok=True)
    preview.settles_without("new/")
    for name in ("go", "begun"):
        (preview.project.root.parent / name).unlink(missing_ok=True)


def builds_until_next_save(preview):
    """Counted up to a save that comes after all else has been noticed, and without its build."""
    word = os.urandom(4).hex()
    preview.project.write({"docs/last.md": word})
    preview.shows(word, "last/")
    preview.settles_without()
    return preview.builds() - 1


def test_folders_are_followed_after_they_went_and_came_back(preview, project):
    for name in ("snippets", "references"):
        shutil.rmtree(project.root / name)
    preview.shows("ModuleNotFoundError")
    project.write({"snippets/own.py": "x = 2", "references/a.bib": entry("a", "Second")})
    preview.shows("gives 2")
    project.write({"snippets/own.py": "x = 3"})
    preview.shows("gives 3")
    project.write({"references/a.bib": entry("a", "Third")})
    preview.shows("Third", "cites/")


def test_a_named_bibliography_is_read_once_it_is_made(preview, project):
    project.write({"docs/new.md": "Cited in [@b]"})
    assert "no file matches" in preview.shows("Cited", "new/")
    project.write({"works.bib": entry("b", "Newly made")})
    preview.shows("Newly made", "cites/")
    assert "gs-failure" not in preview.current("new/").partition("<article")[2]


def test_data_saved_while_its_page_first_runs_is_not_missed(preview, project):
    code = block("y = int(open('data/new.txt').read())" + PAUSE)
    project.write({"data/new.txt": "1", "docs/new.md": code + "[1]{= y}"})
    wait_until((project.root.parent / "begun").exists)
    project.write({"data/new.txt": "2", "../go": ""})
    assert "gives 2" in preview.shows("gs-tie", "new/")


def test_a_file_that_a_shell_reads_is_followed(preview, project):
    project.write({"data/sh.txt": "alpha", "docs/new.md": block("cat data/sh.txt", language="sh")})
    preview.shows("alpha", "new/")
    project.write({"data/sh.txt": "omega"})
    preview.shows("omega", "new/")


def test_only_real_inputs_start_a_build(preview, project, tmp_path):
    code = f"""
        import os, tempfile, time
        tempfile.mkdtemp(dir={str(tmp_path)!r}), os.path.isdir({str(tmp_path)!r})
        open('docs/made.txt', 'w').write(str(time.time()))
        print('has', 'run')
    """
    before = builds_until_next_save(preview) + 1
    project.write({"docs/new.md": block(code)})
    preview.shows("has run", "new/")
    for name in ("docs/.new.md.swp", "docs/4913", "docs/new.md~", "snippets/.#own.py"):
        project.write({name: "an editor's"})
    (tmp_path / "unrelated").touch()
    assert builds_until_next_save(preview) == before + 1
    assert "every build" not in preview.log()


@pytest.mark.slow
def test_slow_code_is_named_and_holds_up_nothing(preview, project, browser):
    with browser.new_page() as tab:
        tab.goto(preview.url)
        project.write({"docs/new.md": "Words.\n\n" + block(PAUSE)})
        tab.locator("#gs-preview", has_text="docs/new.md:3:1: this block has run for").wait_for()
    wait_until(lambda: "docs/new.md:3:1: this block is still running" in preview.log())
    assert STALE in (other := preview.get("cites/"))
    assert "Kim" in other
    # Neither of these edits makes the run pointless.
    project.replace("docs/new.md", "Words.", "Other words.")
    project.replace("docs/index.md", "x is", "Now x is")
    seconds = int(preview.get().partition("has run for ")[2].split()[0])
    wait_until(
        lambda: (
            f"has run for {seconds + 1} s" not in (page := preview.get())
            and f"has run for {seconds} s" not in page
        )
    )
    assert project.read("../begun") == "."
    project.write({"../go": ""})
    preview.shows("Other words.", "new/")
    preview.shows("Now x is")


def test_another_page_is_reworded_while_an_endless_loop_runs(preview, project):
    project.write({"docs/new.md": "Before " + "\n\n" + block("print('old' + 'value')")})
    preview.shows("oldvalue", "new/")
    preview.settles_without()
    preview.get()  # The page in view is refreshed along with the edited one.
    project.replace("docs/new.md", "print('old' + 'value')", PAUSE + "print('new' + 'value')")
    wait_until((project.root.parent / "begun").exists)
    project.replace("docs/index.md", "x is", "Meanwhile x is")
    assert "docs/new.md:3:1: this block has run" in preview.shows("Meanwhile")
    assert STALE in preview.get("new/")
    assert project.read("../begun") == "."
    project.write({"../go": ""})
    assert "newvalue" in preview.current("new/")


def test_a_page_that_timed_out_follows_its_data(preview, project):
    code = block("import time\nn = int(open('data/wait.txt').read())\ntime.sleep(n)")
    project.configure(plugins=[{"geomsan": {"timeout": 2}}, PLUGINS[1]])
    project.write({"data/wait.txt": "600", "docs/new.md": code + "[7]{= n}"})
    assert "Recomputed" not in preview.shows("timed out", "new/")
    project.write({"data/wait.txt": "0"})
    preview.shows("gives 0", "new/")
    project.configure(plugins=PLUGINS)


def test_a_tab_returns_with_its_page_as_it_was_left(preview, project, browser):
    project.write({"docs/new.md": EXPLORE})
    preview.shows("Twice", "new/")
    with browser.new_page() as tab:
        tab.goto(preview.url + "new/")
        summary = tab.locator(".gs-solution > summary")
        assert summary.evaluate("s => getComputedStyle(s, '::after').content") == '"!"'
        summary.click()
        tab.locator("input[type=range]").press("End")
        tab.get_by_text("Twice is 6").wait_for()
        project.replace("docs/new.md", "Words.", "More words.")
        tab.get_by_text("More words.").wait_for()
        tab.get_by_text("Twice is 6").wait_for()
        tab.locator(".gs-solution[open]").wait_for()
        (project.root / "docs/new.md").unlink()
        tab.get_by_text("not found").first.wait_for()
        project.write({"docs/new.md": "It is back."})
        tab.get_by_text("It is back.").wait_for()


def test_a_misspelt_option_is_shown_with_its_line(preview, project):
    good = project.read("mkdocs.yml")
    line = good[: good.index("timeout")].count("\n") + 1
    project.replace("mkdocs.yml", "timeout", "timeuot")
    page = preview.shows("The build failed")
    assert f"mkdocs.yml:{line}: " in page
    assert "timeuot: 60" in page
    project.write({"mkdocs.yml": "site_nmae: x\n" + good})
    assert "x is" in preview.shows("mkdocs.yml:1: Config value")
    project.write({"mkdocs.yml": good})
    wait_until(lambda: "site_nmae" not in preview.current())
