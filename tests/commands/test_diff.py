import json
import signal
import subprocess

import pytest
from markdown import markdown
from selectolax.lexbor import LexborHTMLParser

import notebook_support
from geomsan.comparing import formats
from geomsan.comparing.changes import Difference, compare
from geomsan.comparing.details import changed_cells
from geomsan.comparing.revision import Revision
from geomsan.comparing.shown import Shown, drawing, of_html, of_markdown
from geomsan.comparing.views import Item, Snapshot, View
from geomsan.model.findings import CannotRun, Place
from support import Project, block, wait_until


def git(folder, *arguments):
    settings = ["user.name=Test", "user.email=test@example.invalid", "protocol.file.allow=always"]
    options = [part for setting in settings for part in ("-c", setting)]
    subprocess.run(["git", *options, *arguments], cwd=folder, check=True, capture_output=True)


def commit(folder):
    for command in (["init"], ["add", "-A"], ["commit", "-m", "Change"]):
        git(folder, *command)


def files(folder):
    found = (p for p in folder.rglob("*") if p.is_file())
    return {p: p.read_bytes() for p in found if not {".cache", "__pycache__"} & set(p.parts)}


def test_a_book_in_a_subfolder_with_data_hooks_and_a_library(tmp_path):
    top = tmp_path / "repository"
    book = Project(top / "book").configure(hooks=["hook.py"])
    (tmp_path / "tmp").mkdir()
    book.env = {"PYTHONPATH": str(top / "src"), "TMPDIR": str(tmp_path / "tmp")}
    code = block("x = int(open('../x.txt').read())\nsecret = 'hunter2'\nprint('x is', x)")
    first, second = "It is [2]{= x}. <!-- hunter2 -->\n\n", "Ten is [10]{= 10}, [low]{? x < 3}.\n\n"
    slider = (
        "/// explore\n    n: {from: 0, to: 1, step: 1, start: 0}\n\nScaled, [0]{= n * x}.\n///\n"
    )
    images = ["ref.png", "my fig.png", "f(1).png", "q.png", "sq.png", "printed.png", "at1.png"]
    figures = (
        "Write `<script>` or `<!--`, [q.png](q.png).\n\n![a][r]\n[r]: ref.png\n![b](<my fig.png>)\n"
        "![c](f(1).png) <!-- ![no](unseen.png) -->\n![CI [0, 1]](q.png)\n<img src='../sq.png'>\n\n"
        + block("print('<img src=../printed.png>')", 'html="on"')
        + slider.replace("Scaled, [0]{= n * x}.", block("print(f'![](at{n}.png)')"))
    )
    book.write({f"docs/{name}": "old" for name in [*images, "unseen.png", "at0.png"]})
    book.write(
        {
            "docs/figures.md": figures,
            "../.gitignore": "ignored.txt\n__pycache__\n",
            "../x.txt": "2",
            "../src/library.py": "third = 1 / 3\n",
            "ignored.txt": "7",
            "hook.py": "import library\ndef on_page_markdown(markdown, **_):\n"
            "    return markdown.replace('HOOK', str(round(library.third * 3)))\n",
            "docs/index.md": code + first + second + slider,
            "docs/library.md": block("from library import third") + "[0.33]{= third} [1]{= HOOK}",
            "docs/same.md": block("n = int(open('ignored.txt').read())")
            + block("cat ignored.txt", language="sh")
            + "Still [7]{= n}.",
            "docs/before.md": "# Moved\n\nFive is [5]{= 5}.",
            "docs/gone.md": block("open('left.txt', 'w').write('old')"),
        }
    )
    commit(top)
    book.write({"../x.txt": "4", "../src/library.py": "third = 2 / 3\n"})
    book.write({f"docs/{name}": "new" for name in [*images, "unseen.png"]})
    reworded = second.replace("Ten is", "We count")
    book.write({"docs/index.md": block("print('new')") + code + reworded + first + slider})
    (book.root / "docs/before.md").rename(book.root / "docs/after.md")
    (book.root / "docs/gone.md").unlink()
    before = files(top)

    result = book.geomsan("diff", "--format", "json", "-v")
    assert result.status == 0, result.output
    pages = {page["path"] or page["old_path"]: page for page in result.json()["pages"]}
    assert {path: page["status"] for path, page in pages.items()} == {
        "docs/after.md": "renamed",
        "docs/figures.md": "changed",
        "docs/gone.md": "removed",
        "docs/index.md": "changed",
        "docs/library.md": "changed",
    }
    seen = {p: [(c["kind"], c["old"], c["new"]) for c in pages[p]["changes"]] for p in pages}
    assert seen["docs/index.md"] == [
        ("output", None, "new"),
        ("output", "x is 2", "x is 4"),
        ("claim", "true", "false"),
        ("value", "2", "4"),
        ("value", "0", "0"),
    ]
    assert pages["docs/index.md"]["changes"][-1]["positions"] == [
        {"at": "n = 1", "old": "2", "new": "4"}
    ]
    assert seen["docs/library.md"] == [("value", "0.33", "0.67"), ("value", "1", "2")]
    assert seen["docs/after.md"] == []
    changed = [(c["context"], c["line"]) for c in pages["docs/figures.md"]["changes"]]
    assert changed == list(zip(images, [4, 5, 6, 7, 8, 10, 17], strict=True))
    assert "hunter2" not in result.stdout
    assert "working tree: docs/same.md" not in result.reran

    again = book.geomsan("diff", "-v")
    assert (again.status, list(again.reran)) == (0, ["revision: docs/gone.md"]), again.output
    assert "2 → 4\n    the text still says 2" in again.stdout
    assert files(top) == before
    assert not list((tmp_path / "tmp").iterdir())


def test_a_new_book_is_listed_without_what_it_hides(tmp_path):
    def notebook(text):
        outputs = [{"output_type": "stream", "name": "stdout", "text": text}]
        cell = {"cell_type": "code", "execution_count": 1, "source": "", "outputs": outputs}
        hidden = {"metadata": {"tags": ["hide"]}, "outputs": [outputs[0] | {"text": "hunter2"}]}
        cells = [cell | {"metadata": {}, "source": "show()"}, cell | hidden]
        return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})

    (tmp_path / "README").write_text("")
    commit(tmp_path)
    jupyter = {"execute": False, "remove_tag_config": {"remove_all_outputs_tags": ["hide"]}}
    plugins = [{"mkdocs-jupyter": jupyter}, {"geomsan": {"origins": False}}]
    printed = block("hunter2 = 1") + "<!-- hunter2 -->Printed."
    page = block(f"hunter2 = 1\nprint({printed!r})") + "One is [1]{= hunter2}.\n\n"
    book = Project(tmp_path).configure(plugins=plugins)
    book.write({"docs/a.ipynb": notebook("Saved."), "docs/b.md": page + block("int('hunter2')")})
    result = book.geomsan("diff", "--format", "markdown")
    assert result.status == 0, result.output
    expected = ("(added)", "no book", "+ Saved.", "+ Printed.", "+ (failed)", "One is")
    assert [text for text in expected if text not in result.stdout] == []
    assert "hunter2" not in result.stdout


def test_an_interrupt_leaves_nothing_behind(project, tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    project.env["TMPDIR"] = str(scratch)
    code = f"import time\nopen({str(tmp_path / 'started')!r}, 'w').close()\ntime.sleep(60)"
    commit(project.write({"docs/index.md": block(code)}).root)
    with project.start("geomsan", "diff") as process:
        wait_until((tmp_path / "started").exists)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=30)
    wait_until(lambda: not list(scratch.iterdir()))


def test_an_unknown_revision_is_never_an_option(project):
    commit(project.root)
    unknown = project.geomsan("diff", "--", "--output=x")
    assert (unknown.status, "unknown revision '--output=x'" in unknown.stderr) == (2, True)


def test_the_copy_has_submodules_filtered_files_and_links(tmp_path):
    top, part = tmp_path / "a/top", tmp_path / "a/part"
    for folder in (top, part):
        folder.mkdir(parents=True)
        (folder / "data").write_text("old")
    with pytest.raises(CannotRun, match="needs a git repository"):
        Revision.find(top, "HEAD")
    commit(part)
    git(top, "init")
    git(top, "config", "filter.store.clean", "tr a-z A-Z")
    git(top, "config", "filter.store.smudge", "tr A-Z a-z")
    git(top, "submodule", "add", str(part), "part")
    (top / ".gitattributes").write_text("data filter=store\n")
    (top / "inside").symlink_to(top / "data")
    (top / "outside").symlink_to("../part/data")
    commit(top)
    for folder in (top, top / "part"):
        (folder / "data").write_text("newer")
        commit(folder)
    copy = Revision.find(top, "HEAD~").write_under(tmp_path / "copy")
    assert {(copy / n).read_text() for n in ("data", "part/data", "inside", "outside")} == {"old"}
    git(tmp_path, "clone", "--depth=1", top.as_uri(), "shallow")
    with pytest.raises(CannotRun, match="shallow, so"):
        Revision.find(tmp_path / "shallow", "HEAD~")


def difference(old, new):
    def snapshot(parts):
        items = [Item(s.kind, Place("a.md", n), str(n), s) for n, s in enumerate(parts)]
        return Snapshot({"a.md": View(items, frozenset())})

    sides = snapshot(old), snapshot(new)
    return Difference("HEAD", "0" * 40, *sides, compare(*sides))


def test_tables_are_compared_by_cell_whatever_their_ids():
    def table(name, *rows):
        body = "".join(f"<tr><th>{label}<td>{value}" for label, value in rows)
        [shown] = of_html(f"<style>#{name}{{}}</style><table id={name}><tr><th><th>n{body}</table>")
        return shown

    assert table("a", "x1") == table("b", "x1")
    assert changed_cells(table("a", "x1", "y2"), table("b", "w0", "x1", "y3")) == [
        ("w", "n", None, "0"),
        ("y", "n", "2", "3"),
    ]


@pytest.mark.parametrize(
    "text", ["`<script>` 5", "`<!--` 5 `-->`", "a <!-- 5", "~~~\n<style>\n\n5\n~~~", "a<b 5"]
)
def test_what_only_looks_like_a_tag_hides_nothing(text):
    for after in ("", "<p><!-- hunter2 --></p>" * ("a <!--" not in text)):
        [output] = of_markdown(f"{text}\n{after}")
        assert output.text.split() == text.split()


def test_text_from_data_stays_text():
    plain = "a | `b` ``` <img src=x> *c* [d](e) $f$ \\"
    data = f"{plain}\x1b[2J\n::error::x\r##[error]y"
    parts = [Shown("value", data), Shown("output", data), Shown("table", "", (("h",), (data,)))]
    found = difference([], [*parts, Shown("figure", "::error::x")])
    for style, write in formats.FORMATS.items():
        text = write(found)
        assert not any(bad in text for bad in ("\x1b", "\r", "##[")), style
        assert not any(line.strip().startswith("::") for line in text.split("\n")), style
    assert json.loads(formats.as_json(found))["pages"][0]["changes"][0]["new"] == data
    html = markdown(formats.as_markdown(found), extensions=["tables", "fenced_code"])
    page = LexborHTMLParser(html)
    assert not page.css("img, em, a")
    assert page.css("td")[3].text().startswith(plain)


def test_figures_are_sketched_and_the_summary_fits():
    def line(end):
        path = f'<path clip-path="url(#p)" d="M 0 5 L 9 {end}"/>'
        return drawing(f'<svg viewBox="0 0 10 10">{path}</svg>', "Loss")

    found = difference([line(0)], [line(9)])
    top = formats.as_markdown(found).partition("Loss\n")[2].split("\n")[0]
    assert [bool(side.strip("\u2800")) for side in top.split(" → ")] == [True, False]
    assert formats.figures_page(found).count('<img src="data:image/svg+xml') == 2
    large = formats.as_markdown(difference([], [Shown("value", "가" * 200)] * 2000))
    assert (len(large.encode()) < 2**20, "does not fit" in large) == (True, True)


@pytest.mark.slow
def test_a_tie_in_a_hidden_range_is_not_listed(project):
    code = "x = 11  # [11]{= x}\n# markdown-exec: hide-start\nsecret = 11  # [11]{= secret}"
    commit(project.write({"docs/a.md": block(code, 'source="above"')}).root)
    said = project.replace("docs/a.md", "11", "22").geomsan("diff").stdout
    assert ("22" in said, "secret" in said) == (True, False), said


@pytest.mark.slow
def test_kept_output_of_a_hidden_cell_is_listed(project):
    jupyter = {"remove_tag_config": {"remove_all_outputs_tags": ["hide"]}}
    project.configure(plugins=["geomsan", {"mkdocs-jupyter": jupyter}])
    hidden = notebook_support.code("print('old')\n'hunter2'", ["hide"])
    kept = notebook_support.prose("/// tied\n```text\nold\n```\n///")
    commit(project.write({"docs/a.ipynb": notebook_support.notebook(hidden, kept)}).root)
    said = project.replace("docs/a.ipynb", "old", "new").geomsan("diff").stdout
    assert ("- old" in said, "+ new" in said, "hunter2" in said) == (True, True, False), said
