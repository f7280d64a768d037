"""Pages that other plugins generate or change are checked all the same, by every gate."""

import pytest

from geomsan.running.processes.supervisor import cores
from support import Project, block

X = block("x = 1.5")
DOCSTRING = '''
def half():
    """Halves.

    ```python exec="on"
    y = 0.5
    print("from", "docstring")
    ```

    It gives [0.5]{= y}.
    """
'''
HOOK = """
import sys

def on_config(config):
    sys.path.append("extra")

def on_page_markdown(markdown, **_):
    return markdown.replace("HOOKED", "[1.5]{= x}")
"""
GENERATOR = f"""
import mkdocs_gen_files
with mkdocs_gen_files.open("generated.md", "w") as page:
    page.write({X + "[1.5]{= x}"!r})
"""
BASE = """
site_name: Test
theme: {name: material, font: false}
markdown_extensions:
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format
  - pymdownx.snippets: {base_path: [!relative $config_dir/parts]}
"""
CONFIGURATION = """
INHERIT: base.yml
hooks: [hook.py]
exclude_docs: excluded.md
draft_docs: draft.md
extra: {shown: false}
plugins:
  - geomsan: {timeout: !ENV [BOOK_TIMEOUT, 60]}
  - search
  - blog
  - include-markdown
  - macros: {include_dir: parts}
  - gen-files: {scripts: [generate.py]}
  - mkdocstrings: {handlers: {python: {paths: [extra]}}}
"""
NEVER = block("open('ran.txt', 'w')")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("plugins"))
    return project.write(
        {
            "mkdocs.yml": CONFIGURATION,
            "base.yml": BASE,
            "hook.py": HOOK,
            "generate.py": GENERATOR,
            "extra/halves.py": DOCSTRING,
            "parts/part.md": "[1.5]{= x}",
            "docs/index.md": "```mermaid\ngraph\n```\n\n" + block("import halves", 'session="s"'),
            "docs/api.md": "::: halves.half",
            "docs/hooked.md": X + "HOOKED",
            "docs/macros.md": f"{{% if shown %}}\n{NEVER}{{% endif %}}\n{X}" + "{{ 1 }} [1.5]{= x}",
            "docs/includes.md": X + '{% include-markdown "../parts/part.md" %}',
            "docs/relative.md": X + '--8<-- "part.md"',
            "docs/session.md": block("print(halves.__name__)", 'session="s"'),
            "docs/blog/index.md": "# Blog",
            "docs/blog/posts/a.md": f"---\ndate: 2027-01-01\n---\n# A\n\n{X}[1.5]{{= x}}",
            **dict.fromkeys(("docs/excluded.md", "docs/draft.md"), NEVER + "[9]{= 1}"),
        }
    )


def test_a_site_with_many_plugins_builds(site):
    result = site.build("--strict")
    assert result.status == 0, result.output
    assert "from docstring" in site.html("api")
    assert 'class="mermaid"' in site.html()
    assert "<p>halves</p>" in site.html("session")
    for page in ("hooked", "macros", "includes", "relative", "generated", "blog"):
        assert ">1.5</span>" in site.html(page), page
    assert not (site.root / "ran.txt").exists()


@pytest.mark.slow
def test_drift_in_their_pages_fails_every_gate(site, tmp_path):
    project = site.copy_to(tmp_path / "drifted")
    for name in (
        "hook.py",
        "generate.py",
        "parts/part.md",
        "docs/macros.md",
        "docs/blog/posts/a.md",
    ):
        project.replace(name, "[1.5]", "[1.6]")
    project.replace("extra/halves.py", "[0.5]", "[0.6]")
    assert {finding[:2] for finding in project.gates()} == {
        ("docs/api.md", 1),
        ("docs/blog/posts/a.md", 10),
        ("docs/generated.md", 5),
        ("docs/hooked.md", 5),
        ("docs/includes.md", 5),
        ("docs/macros.md", 11),
        ("parts/part.md", 1),
    }


@pytest.mark.parametrize("builder", ["mkdocs", "properdocs"])
def test_the_default_theme_and_properdocs(project, builder):
    project.configure(theme={"name": "mkdocs" if builder == "mkdocs" else "material"})
    project.write({"docs/index.md": X + "[1.5]{= x}"})
    assert project.run(builder, "build", "--strict").status == 0
    good = project.site_bytes()
    assert b">1.5</span>" in good["index.html"]
    project.write({"docs/index.md": "[nowhere](nowhere.md)"})
    for _ in ("converted", "from the cache"):
        assert project.run(builder, "build", "--strict").status == 1
    assert project.site_bytes() == good


@pytest.mark.slow
def test_strict_in_the_configuration_holds_for_every_gate(project):
    project.configure(strict=True).write({"docs/index.md": "# A\n\nSee [this](nowhere.md)."})
    ((path, line, *_),) = project.gates()
    assert (path, line) == ("docs/index.md", 3)
    project.configure(strict=True, validation={"anchors": "warn"})
    links = "[present](a.md#here)\n\n[absent](a.md#gone)"
    project.write({"docs/index.md": links, "docs/a.md": block("x = 1") + "## Here"})
    assert [finding[:2] for finding in project.gates()] == [("docs/index.md", 3)]


DISARMS = """
import sys

def on_page_markdown(markdown, page, **_):
    print("hook:", page.file.src_path, file=sys.stderr)
    EFFECT
    return markdown.replace("os.remove", "len").replace("x = 1", "x = 1 + 1")
"""


@pytest.mark.skipif(cores() < 2, reason="pages run one by one here")
@pytest.mark.parametrize("effect", ["pass", "open('calls', 'a').write('.')"])
def test_only_the_code_that_a_hook_leaves_runs_and_side_by_side(project, effect):
    page = block("import os\nos.remove('kept')\nx = 1") + "[2]{= x}\n\n"
    project.configure(hooks=["hook.py"])
    project.write({f"docs/{n}.md": page + block(f"n = {n}") for n in range(8)})
    project.write({"hook.py": DISARMS.replace("EFFECT", effect), "kept": "", "calls": ""})
    result = project.check("-v")
    assert (result.status, project.read("kept")) == (0, ""), result.output
    assert project.read("calls") == "." * 8 * (effect != "pass")
    assert result.stderr.count("hook:") == result.stderr.count(" runs: ") == 8
    is_ahead = result.stderr.index("docs/7.md runs") < result.stderr.index("hook: 1.md")
    assert is_ahead == (effect == "pass")
