"""Pages as notebooks: they run by themselves, read plainly, and give nothing hidden away."""

from unittest.mock import ANY

import pytest

from downloads import offered, run_alone, sources
from support import Project, block

HIDE = "  # markdown-exec: hide"
PAGE = (
    "# 제목 {#own}\n\n"
    + block("import random\nfrom shapes.area import SIDE\nrng = random.Random(0)\nx = 1")
    + block(f"print('key-1'){HIDE}\nunused = 'key-2'{HIDE}\nprint(SIDE)", 'source="above"')
    + block(f"{HIDE}-start\nprint('key-7')  # [5]{{= len('key-8')}}".strip())
    + block(
        f">>> y = 0.95\n{HIDE}-start\n>>> print('key-9')\n{HIDE}-end\n>>> print(y)\n0.1",
        language="pycon",
    )
    + """\
**[95%]{= y}**가 [맞고 [1]{== x}]{? x} `[1]{= code}` <!-- aside --> \\(a_[1]{= x}\\) [@eq-a]를.[^n]
[other](other.md#top) [web](https://example.org/a)

$$ a = [1]{= x} $$ {#eq-a}

!!! note "알림"

    $$
    b
    $$

```text
[[stays]] **as is**가
```

/// explore
    x: {from: 1, to: 3, step: 1, start: 2}

""".replace("{? x}", "{? x > 0}")
    + block("print('inside', x, rng.random())")
    + "///\n\n<!--\n"
    + block("z = 3")
    + "-->\n\n"
    + block("print('after', x, rng.random(), z)")
    + "[^n]: 각주\n"
)
EXPECTED = """\
<strong>95%</strong>가 맞고 1 `[1]{= code}`  $a_{1}$ [식 (1)](https://example.org/book/#eq-a)을.<sup>1</sup>
[other](https://example.org/book/other/#top) [web](https://example.org/a)

$$
a = 1 \\tag{1}
$$

> **알림**
>
> $$
> b
> $$

```
[[stays]] **as is**가
```"""
WITHHELD = {
    "other": "No code.",
    "needed": block(f"key = 1{HIDE}\nprint(key)"),
    "draws": block(f"import random\nrandom.seed(1){HIDE}\nprint(random.random())"),
    "nested": block(f"for x in [1]:\n    print(x){HIDE}"),
    "data": block("open('private.txt').read()"),
    "included": block('--8<-- "private.txt"'),
    "module": block("import private"),
    "snippet": block("import secretive"),
    "section": block('--8<-- "snippets/ranged.py:2:2"'),
    "linked": block("import linked"),
    "linked-data": block("open('snippets/linked.py').read()"),
    "linked-include": block('--8<-- "snippets/linked.py"'),
    "session-b": block("print(shared)", 'session="s"'),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("downloads"))
    project.configure(
        site_url="https://example.org/book/",
        theme={"name": "material", "language": "ko"},
        plugins=["geomsan", {"geomsan-book": {"downloads": True}}],
        markdown_extensions=["admonition", "attr_list", "footnotes", "pymdownx.snippets"],
    )
    files = {
        "docs/index.md": PAGE,
        "docs/session-a.md": block("shared = 1", 'session="s"'),
        "private.txt": "'key-3'",
        "private.py": "'key-4'",
        "snippets/secretive.py": f"key = 'key-5'{HIDE}",
        "snippets/ranged.py": f"{HIDE}-start\nkey = 'key-0'\n",
        "snippets/unused.py": "'key-6'",
        "snippets/shapes/__init__.py": "",
        "snippets/shapes/area.py": "SIDE = open('snippets/side.txt').read()",
        "snippets/side.txt": "four\n",
    }
    project.write(files | {f"docs/{name}.md": text for name, text in WITHHELD.items()})
    (project.root / "snippets/linked.py").symlink_to("../private.py")
    result = project.build()
    assert result.status == 0, result.output
    return project


def test_it_reads_plainly_and_gives_the_same_numbers(built, tmp_path):
    path = built.root / "site/assets/notebooks/index.ipynb"
    assert sources(path, "markdown") == ["# 제목", ANY, EXPECTED, "1. 각주"]
    assert "Python 3." in sources(path, "markdown")[1]
    (folder,) = run_alone([path], tmp_path)
    lines = (folder / "printed.txt").read_text().split("\n")
    tied = ["y = 0.95 (본문: 95%)", "x > 0: True", "x = 1 (본문: 1)"]
    assert [line for line in lines if line in tied] == tied
    printed = [line for line in lines if line and not line.startswith(("Writing", *tied))]
    assert [line.split()[:2] for line in printed] == [
        ["four"],
        ["0.95"],
        ["inside", "2"],
        ["after", "1"],
    ]
    assert all(line in built.html() for line in printed)


def test_nothing_hidden_is_given_away(built):
    downloads = offered(built.root / "site")
    assert sorted(path.stem for path in downloads) == ["index", "session-a"]
    assert len(list((built.root / "site").rglob("*.ipynb"))) == 2
    assert not any("key-" in path.read_text("utf-8") for path in downloads)


def test_downloads_follow_their_snippets_and_are_off_by_default(built, tmp_path):
    project = built.copy_to(tmp_path / "copy").write({"snippets/side.txt": "five\n"})
    assert project.build().status == 0
    assert "five" in project.read("site/assets/notebooks/index.ipynb")
    project.replace("mkdocs.yml", "geomsan-book:\n    downloads: true", "geomsan-book")
    assert project.build().status == 0
    assert not offered(project.root / "site")
    assert not (project.root / "site/assets/notebooks").exists()
