"""An incremental build gives the same bytes as a clean one, whatever was edited."""

import random
import shutil

import pytest

from support import block

FIGURE = block("import matplotlib.pyplot as plt\nplt.plot([1, -2])\nprint({'a', 'b', 'c'})")


def page(rng, names):
    link = f"[link]({rng.choice(names)}.md#part)"
    code = block(f"from shared import x\nprint('## Out', x + {rng.randrange(9)})", 'source="above"')
    prose = f'{link} [x]{{? x > 0}} $x^2$\n\n--8<-- "part.md"\n'
    return f"# Title {rng.randrange(99)}\n\n{code}## Part\n\n{prose}"


def names(project):
    return sorted(path.stem for path in (project.root / "docs").glob("p*.md"))


def any_page(project, rng):
    return f"docs/{rng.choice(names(project))}.md"


def reword(project, rng):
    project.replace(any_page(project, rng), "## Part\n", f"## Part\n\n말 {rng.random()}\n")


def retitle(project, rng):
    project.replace(any_page(project, rng), "# Title", "# Title again")


def rewrite(project, rng):
    project.write({any_page(project, rng): page(rng, names(project))})


def add_front_matter(project, rng):
    name = any_page(project, rng)
    option = rng.choice(["hide: [toc]", "title: Other", "status: new", "search: {exclude: true}"])
    project.write({name: f"---\n{option}\n---\n" + project.read(name).rpartition("---\n")[2]})


def add(project, rng):
    project.write({f"docs/p{rng.randrange(10, 99)}.md": page(rng, names(project))})


def rename(project, rng):
    (project.root / any_page(project, rng)).rename(project.root / f"docs/p{rng.randrange(99)}r.md")


def delete(project, rng):
    (project.root / any_page(project, rng)).unlink()


def change_module(project, rng):
    project.write({"snippets/shared.py": f"x = {rng.randrange(1, 99)}"})


def change_include(project, rng):
    project.write({"part.md": f"included {rng.random()}"})


def reconfigure(project, rng):
    project.configure(
        site_name=rng.choice(["A", "B"]),
        use_directory_urls=rng.random() < 0.7,
        theme={
            "name": "material",
            "font": False,
            "language": rng.choice(["ko", "en"]),
            "features": rng.sample(["navigation.footer", "navigation.tabs", "toc.integrate"], 2),
        },
        plugins=["search", "geomsan", *project.more_plugins],
        markdown_extensions=["pymdownx.snippets", {"toc": {"permalink": rng.random() < 0.5}}],
    )


EDITS = [
    *(reword, retitle, rewrite, add_front_matter, add, rename, delete),
    *(change_module, change_include, reconfigure),
]


@pytest.mark.parametrize(
    ("seed", "more_plugins"), [pytest.param(1, [], marks=pytest.mark.slow), (2, ["geomsan-book"])]
)
def test_random_edits(project, tmp_path, seed, more_plugins):
    rng = random.Random(seed)
    project.more_plugins = more_plugins
    first = [f"p{n}" for n in range(8)]
    project.write({f"docs/{name}.md": page(rng, first) for name in first})
    for edit in (change_module, change_include, reconfigure):
        edit(project, rng)
    assert project.build().status == 0
    # Every kind of edit, in a random order, a few between builds.
    edits = rng.sample(EDITS, len(EDITS))
    for step in range(0, len(edits), 2):
        for edit in edits[step : step + 2]:
            edit(project, rng)
        incremental = project.build()
        assert incremental.status == 0, incremental.output
        clean = project.copy_to(tmp_path / f"clean{step}")
        shutil.rmtree(clean.root / ".cache")
        warnings = [line for line in clean.build().stderr.splitlines() if "WARNING" in line]
        assert project.site_bytes() == clean.site_bytes(), edits[step : step + 2]
        assert [line for line in incremental.stderr.splitlines() if "WARNING" in line] == warnings


@pytest.mark.slow
def test_two_clean_builds_by_either_start_method_give_the_same_bytes(project, tmp_path):
    project.write({"docs/index.md": FIGURE + "```pyodide\nprint(1)\n```"})
    other = project.copy_to(tmp_path / "other")
    other.env["GEOMSAN_START_METHOD"] = "spawn"
    assert (project.build().status, other.build().status) == (0, 0)
    assert project.site_bytes() == other.site_bytes()
