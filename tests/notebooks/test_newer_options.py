"""What mkdocs-jupyter 0.27 added. Listed after geomsan, older releases take it all too."""

import pytest
from mkdocs.exceptions import PluginError
from selectolax.lexbor import LexborHTMLParser

from geomsan.hosts.mkdocs.jupyter_mounts import mounts_of
from geomsan.hosts.mkdocs.jupyter_options import JupyterConfig, options_of, refuse_what_may_hide
from geomsan.hosts.mkdocs.jupyter_template import why_it_may_hide
from geomsan.model.cells import Display
from geomsan.reading.files import Unreadable
from geomsan.reading.notebooks.notebook import read_notebook
from notebook_support import cell, code, notebook, prose
from support import Project
from versions import at_least

MATTER = "---\ntitle: Front\nsearch: {exclude: true}\n---"
EXTENDS = '{% extends "mkdocs_html/notebook.html.j2" %}\n'
FOLDED = EXTENDS + "{% block output_group %}<details>{{ super() }}</details>{% endblock %}"


def configured(**written):
    config = JupyterConfig()
    config.load_dict(written)
    assert config.validate() == ([], [])
    return config


def read(*cells, **written):
    options = options_of("/docs/a.ipynb", "docs", configured(**written), written)
    return read_notebook("docs/a.ipynb", notebook(*cells), options)


def parts_shown(lab):
    ((_, block),) = lab.blocks
    parts = {
        "markdown": "words" in lab.markdown,
        "raw": "<hr>" in lab.markdown,
        "input": block.options["source"],
        "input_prompt": block.cell.prompts[0],
        "output_prompt": block.cell.prompts[1],
        "output": block.cell.shows(Display("stdout", "")),
        "script": block.cell.shows(Display("application/javascript", "")),
    }
    return {name for name, is_shown in parts.items() if is_shown}


@pytest.mark.parametrize(
    ("exporter", "hidden"),
    [
        ({"exclude_markdown": True}, {"markdown"}),
        ({"exclude_raw": True}, {"raw"}),
        ({"raw_mimetypes": ["text/html"]}, {"raw"}),
        ({"exclude_input": True}, {"input"}),
        ({"exclude_output": True}, {"output", "script"}),
        ({"exclude_code_cell": True}, {"input", "output", "script"}),
        ({"exclude_input_prompt": True}, {"input_prompt"}),
        ({"exclude_output_prompt": True}, {"output_prompt"}),
        ({"sanitize_html": True}, {"script"}),
    ],
)
def test_an_exporter_option_hides_its_part_alone(exporter, hidden):
    cells = prose("words"), cell("raw", "<hr>"), code("1")
    shown = parts_shown(read(*cells, html_exporter_options=exporter))
    assert parts_shown(read(*cells)) - shown == hidden


@pytest.mark.parametrize("metadata", [{"tags": ["quiet"]}, {"transient": {"remove_source": True}}])
def test_what_hides_an_input_hides_any_cells_text(metadata):
    cells = (
        one | {"metadata": metadata} for one in (prose("words"), cell("raw", "<hr>"), code("1"))
    )
    shown = parts_shown(read(*cells, remove_tag_config={"remove_input_tags": ["quiet"]}))
    assert shown == {"input_prompt", "output_prompt", "output", "script"}


@pytest.mark.parametrize(
    "exporter",
    [
        {"exclude_output": "yes"},
        {"raw_mimetypes": "text/html"},
        pytest.param({"exclude_outputs": True}, marks=pytest.mark.slow),
    ],
)
def test_a_mistaken_exporter_option_is_refused(exporter):
    with pytest.raises(PluginError, match=next(iter(exporter))):
        refuse_what_may_hide(configured(html_exporter_options=exporter))


@pytest.mark.parametrize(
    ("template", "reason"),
    [
        (FOLDED, ""),
        (EXTENDS + "{% block extra_css %}<style></style>{% endblock %}", ""),
        (EXTENDS + "{% block input_group %}{% endblock %}", "`input_group`"),
        (EXTENDS + "{% block any_cell %}{% if a %}{{ super() }}{% endif %}{% endblock %}", "`any_"),
        (EXTENDS + "{% block input %}{{ super() | truncate(9) }}{% endblock %}", "`input`"),
        (EXTENDS + "{% set _ = nb.cells.pop() %}", "may change the cells"),
        ("{{ nb.cells[0].source }}", "does not extend"),
        ("{% block", "cannot be read"),
    ],
)
def test_a_template_is_accepted_only_if_it_hides_nothing(tmp_path, template, reason):
    (tmp_path / "own.j2").write_text(template)
    said = why_it_may_hide(str(tmp_path / "own.j2"))
    assert (reason in said, bool(said)) == (True, bool(reason))


@pytest.mark.parametrize(
    ("cells", "has_it"),
    [
        ([code("1"), prose(f"{MATTER}\n# Below")], True),
        ([prose(MATTER, ["gone"]), prose("text")], True),
        ([cell("raw", MATTER), prose("text")], True),
        ([prose("text"), prose(MATTER)], False),
        ([prose("---\nBetween two rules\n---")], False),
        ([prose("---"), prose("title: in another cell\n\n---")], False),
    ],
)
def test_where_front_matter_stands(cells, has_it):
    lab = read(*cells, remove_tag_config={"remove_cell_tags": ["gone"]})
    assert lab.has_front_matter == lab.markdown.startswith(MATTER) == has_it
    assert lab.markdown.count("title: Front") <= 1


@pytest.mark.parametrize("text", ["---\nsearch: {exclude: true\n---", "---\nhide: [toc]"])
def test_broken_front_matter_is_a_finding(text):
    with pytest.raises(Unreadable, match="should be a YAML mapping"):
        read(prose(text))


def test_which_notebooks_run():
    assert read(execute_include=["a.*"]).options.runs
    assert not read(execute_include=["b.*"]).options.runs
    assert not read(execute_include=["a.*"], execute_ignore=["*.ipynb"]).options.runs
    assert not read(execute_include=["a.*"], execute=False).options.runs


def test_mkdocs_markdown_is_left_as_written():
    text = "text\n- a\n  - ~~b~~"
    assert read(prose(text), markdown_cell_processor="mkdocs").markdown.strip() == text


@pytest.mark.parametrize("option", [{"../up": "."}, {"/top": "."}, {".": "."}, {"a": "missing"}])
def test_a_bad_mount_is_refused(tmp_path, option):
    with pytest.raises(PluginError, match="notebook_dirs"):
        mounts_of(option, str(tmp_path))


@pytest.mark.slow
@pytest.mark.skipif(not at_least("mkdocs-jupyter", "0.27"), reason="it warns of the options")
def test_a_site_that_lists_mkdocs_jupyter_first(project):
    options = {
        "custom_template": "own.j2",
        "html_exporter_options": {"exclude_code_cell": True, "embed_images": True},
        "mathjax_version": 3,
        "dark_scheme": "night",
    }
    project.configure(
        plugins=["search", {"mkdocs-jupyter": options}, "geomsan"],
        nav=["index.md", {"Named": "a.ipynb"}, "b.ipynb"],
    )
    diagram = "```mermaid\ngraph TD; A-->B\n```"
    files = {
        "own.j2": FOLDED,
        "docs/index.md": diagram,
        "docs/a.ipynb": notebook(
            code("x = len('secret')\n'secret'"), prose(f"{MATTER}\n# Unlisted\n[6]{{= x}}")
        ),
        "docs/b.ipynb": notebook(code("1"), prose("Text\n# Below code"), prose(diagram)),
    }
    result = project.write(files).build("--strict")
    assert result.status == 0, result.output
    assert not [name for name, content in project.site_bytes().items() if b"secret" in content]
    assert "Unlisted" not in project.read("site/search/search_index.json")
    home = LexborHTMLParser(project.read("site/index.html"))
    assert {"Named", "Below code"} <= {a.text().strip() for a in home.css("a.md-nav__link")}
    assert not home.css("pre.mermaid")
    assert LexborHTMLParser(project.html("b")).css_first("pre.mermaid").text() == "graph TD; A-->B"

    result = project.write({"own.j2": EXTENDS + "{% block input %}{% endblock %}"}).build()
    assert (result.status, "own.j2 may hide part of a notebook" in result.output) == (1, True)


@pytest.mark.slow
def test_notebooks_outside_the_project_are_pages_like_any_other(tmp_path):
    project = Project(tmp_path / "book").configure(
        plugins=["geomsan", {"mkdocs-jupyter": {"notebook_dirs": {"try/it": "../labs"}}}],
        exclude_docs="private.ipynb",
    )
    links = "[home](../book/docs/index.md) [next](more/b.ipynb#b) <a href='more/b.ipynb'>raw</a>"
    counted = code("from helper import factor\nn = factor * int(open('n.txt').read())")
    files = {
        "docs/index.md": "[there](try/it/a.ipynb)",
        "../labs/a.ipynb": notebook(counted, prose(f"[1]{{= n}} {links}")),
        "../labs/more/b.ipynb": notebook(prose("# B")),
        "../labs/private.ipynb": notebook(prose("private")),
        "../labs/.ipynb_checkpoints/a.ipynb": "{",
        "../labs/helper.py": "factor = 1",
        "../labs/n.txt": "1",
    }
    result = project.write(files).build("--strict")
    assert result.status == 0, result.output
    hrefs = [a.attributes["href"] for a in LexborHTMLParser(project.html("try/it/a")).css("p a")]
    assert hrefs == ["../../../", "../more/b/#b", "../more/b/"]
    published = {name.removeprefix("try/it/") for name in project.site_bytes() if "try/" in name}
    assert published == {"a/index.html", "helper/index.html", "more/b/index.html", "n.txt"}

    ((path, *_, message),) = project.write({"../labs/n.txt": "2"}).gates()
    assert (path, "gives 2" in message) == ("../labs/a.ipynb", True)
    project.write({"../labs/helper.py": "factor = 3"}).geomsan("fix")
    assert "[6]{= n}" in project.read("../labs/a.ipynb")

    result = project.write({"docs/try/it/a.md": "Another"}).build()
    assert (result.status, "would both be try/it/a/index.html" in result.output) == (1, True)


@pytest.mark.slow
def test_jupyters_own_configuration_cannot_hide_unnoticed(project):
    setting = "c.TagRemovePreprocessor.remove_cell_tags = {'private'}"
    project.env["JUPYTER_CONFIG_DIR"] = str(project.root / "jupyter")
    files = {
        "docs/a.ipynb": notebook(prose("secret", tags=["private"])),
        "jupyter/jupyter_nbconvert_config.py": f"# {setting}\n{setting}",
    }
    result = project.configure(plugins=["geomsan", "mkdocs-jupyter"]).write(files).build()
    assert result.status == 1
    assert "jupyter_nbconvert_config.py:2: geomsan does not apply" in result.output
    assert not (project.root / "site/a").exists()

    project.env["JUPYTER_NO_CONFIG"] = "1"
    assert project.build().status == 0
