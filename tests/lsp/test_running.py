"""When the server runs code, what it notices, and what it leaves behind."""

import sys

import pytest

from editor_support import Editor, is_gone
from support import block, wait_until

PAGE, OTHER = "docs/index.md", "docs/other.md"
HOOK = """
import os

print("loading")

def on_page_markdown(markdown, **_):
    os.write(1, b"Content-Length: 1\\r\\n\\r\\nx")
    with open("seen.txt", "a", encoding="utf-8") as seen:
        seen.write(markdown)
    return "Added.\\n\\n" + markdown.replace("{{ n }}", "5")
"""


@pytest.mark.slow
def test_saved_pages_snippets_data_and_hooks(project):
    code = "import os, sizes\nos.write(1, b'noise')\nn = int(open('n.txt').read()) * sizes.K"
    project.configure(hooks=["hook.py"]).write(
        {
            PAGE: block(code) + "한 😀 [{{ n }}]{= n} 곧 [5]{== n}.\n",
            "snippets/sizes.py": "K = 1\n",
            "n.txt": "5",
            "hook.py": HOOK,
        }
    )
    both = ("number-drift", "[{{ n }}]{= n}"), ("number-drift", "[5]{== n}")
    with Editor(project, encoding="utf-8") as editor:
        editor.open(PAGE)
        editor.expect(PAGE)
        editor.replace(PAGE, "[5]", "[6]")
        editor.append(PAGE, "\nUnsaved [{{ n }}]{= n}\n")
        waiting = ("not-yet", "Unsaved [{{ n }}]{= n}"), ("not-yet", "[{{ n }}]{= n}")
        editor.expect(PAGE, ("number-drift", "[6]{== n}"), *waiting)
        assert "Unsaved" not in project.read("seen.txt")

        editor.replace(PAGE, "[6]", "[5]")
        editor.replace(PAGE, "Unsaved [{{ n }}]{= n}", "[7]{= n - n}")
        editor.save(PAGE)
        own = ("number-drift", "[7]{= n - n}")
        editor.expect(PAGE, own)
        project.write({"n.txt": "10"})
        editor.expect(PAGE, own, *both)
        project.write({"snippets/sizes.py": "K = 0.5\n"})
        editor.expect(PAGE, own)
        project.replace("hook.py", '"5"', '"4"')
        editor.expect(PAGE, own, both[0])

        project.replace("mkdocs.yml", "- geomsan", "- geomsan: {require_tie: true}")
        editor.wait(lambda: "require_tie" in str(editor.diagnostics("mkdocs.yml")))
        editor.expect(PAGE, *[("not-yet", tie) for _, tie in (own, *both)])


@pytest.mark.slow
def test_a_page_follows_the_closed_pages_and_the_configuration_behind_it(project):
    project.configure(plugins=["geomsan", {"macros": {"include_yaml": ["data/m.yml"]}}])
    session = '```python exec="on" session="s"\n{}\n```\n\n'.format
    project.write(
        {
            "mkdocs.yml": "INHERIT: conf/base.yml\n" + project.read("mkdocs.yml"),
            "conf/base.yml": "extra: {n: 1}",
            "data/m.yml": "m: 1",
            "in": "1",
            "docs/a.md": block("open('out', 'w').write(open('in').read())"),
            "docs/b.md": session("k = 1"),
            OTHER: session("x = k * int(open('out').read()) * {{ n }} * {{ m }}") + "[1]{= x}\n",
        }
    )
    assert project.check().findings == []
    changes = [
        {"in": "2"},
        {"docs/a.md": block("open('out', 'w').write('3')")},
        {"docs/c.md": session("k = 2")},
        {"conf/base.yml": "extra: {n: 2}"},
        {"data/m.yml": "m: 2"},
    ]
    with Editor(project) as editor:
        editor.open(OTHER)
        editor.expect(OTHER)
        for files, value in zip(changes, (2, 3, 6, 12, 24), strict=True):
            project.write(files)
            editor.wait(lambda said=f"gives {value}": said in str(editor.diagnostics(OTHER)))


@pytest.mark.slow
def test_an_endless_page_blocks_nothing_and_does_not_outlive_a_killed_server(project):
    loop = "while True: time.sleep(1)"
    endless = f"import time\nopen('began', 'w').close()\n{loop}"
    project.write({PAGE: block(endless) + "[1]{= 1}\n", OTHER: "[1]{= 2}\n"})
    began = project.root / "began"
    with Editor(project) as editor:
        editor.open(PAGE)
        wait_until(began.exists)
        assert "not yet computed" in editor.hover(PAGE, "[^1]")
        editor.open(OTHER)
        editor.expect(OTHER, ("number-drift", "[1]{= 2}"))
        started = editor.descendants()
        began.unlink()
        editor.replace(PAGE, "sleep(1)", "sleep(2)")
        editor.save(PAGE)  # New code ends the old run, and is then running itself.
        wait_until(began.exists)
        started += editor.descendants()
        editor.process.kill()
        wait_until(lambda: all(map(is_gone, started)))


def test_a_site_outside_the_editors_folder_is_not_opened(project):
    project.write({PAGE: "[1]{= 2}\n"})
    with Editor(project, folder=project.root / "docs") as editor:
        editor.open(PAGE)
        assert editor.hover(PAGE, "[^1]") == ""
        assert "outside the editor's folders" in editor.messages[0]
        assert not editor.descendants()


def test_without_the_extra(project):
    hidden = (
        "import sys; sys.modules['pygls'] = None; from geomsan.hosts.cli.main import main; main()"
    )
    result = project.run(sys.executable, "-c", hidden, "lsp")
    assert (result.status, result.stdout) == (2, "")
    assert "pip install 'geomsan[editor]'" in result.stderr
