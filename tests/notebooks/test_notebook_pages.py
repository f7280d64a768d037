"""A notebook's page: like any other, with its outputs, and as mkdocs-jupyter's options say."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from notebook_support import cell, code, notebook, prose
from support import Project
from versions import at_least

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501
PROSE = r"""
    # 엔트로피 $H$

    Note: [back](index.md), $H(Y|X) = [0.5]{= 1 / 2}$.
    - a list

    !!! note "알림"
        inside

    ## 둘째 절

    ![pasted](attachment:image.png) <img src="pixel.png" alt="raw">
"""
OUTPUTS = {
    "order": "import sys\nprint('one')\nprint('two', file=sys.stderr)\ndisplay(3)\nprint('<four>')",
    "html": 'from IPython.display import *\nHTML(\'<table border="1" class="dataframe"></table>\')',
    "markdown": "Markdown('**bold** $x$')",
    "latex": r"Math(r'\frac{1}{2}')",
    "png": "Image('pixel.png', width=30)",
    "svg": 'SVG(\'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>\')',
    "ansi": r"print('\x1b[31mred\x1b[0m <b>')",
    "progress": r"print('10%', end='\r'); print('100%')",
    "cleared": "print('gone'); clear_output(wait=True); print('kept'); clear_output(wait=True)",
    "updated": "handle = display('before', display_id=True)",
    "updates": "handle.update('after')",
    "include": "print('''\n--8<-- \"index.md\"\n```\n\t[1]{= 2}''')",
    "between": "import matplotlib.pyplot as plt\nprint(1); plt.plot([1]); plt.show(); print(2)",
    "once": "figure, axes = plt.subplots()\naxes.set_title('한글')\nfigure",
    "saved": "import io\nplt.plot([1]); plt.savefig(io.BytesIO())",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    import base64

    project = Project(tmp_path_factory.mktemp("pages"))
    project.configure(
        theme={"name": "material", "font": False, "palette": {"scheme": "slate"}},
        plugins=["search", "geomsan", "mkdocs-jupyter", "geomsan-book"],
        markdown_extensions=["admonition", "pymdownx.snippets"],
        nav=["index.md", {"In the nav": "small.ipynb"}, "outputs.ipynb", "matter.ipynb"],
    )
    first = prose(PROSE, attachments={"image.png": {"image/png": PIXEL}})
    matter = cell("raw", "---\ntitle: From the front\n---")
    files = {
        "docs/index.md": "[there](small.ipynb#둘째-절)",
        "docs/pixel.png": base64.b64decode(PIXEL),
        "docs/small.ipynb": notebook(first, code("6 * 7")),
        "docs/outputs.ipynb": notebook(*map(code, OUTPUTS.values())),
        "docs/matter.ipynb": notebook(
            matter, code("%env A=1\nhalf = 1 / 2"), prose("[0.5]{= half}")
        ),
    }
    result = project.write(files).build("--strict")
    assert result.status == 0, result.output
    return project


def test_it_is_a_page_like_any_other(built):
    page = LexborHTMLParser(built.html("small"))
    assert len(built.read("site/small/index.html").encode()) < 100_000
    assert page.css_first("h2").id == "둘째-절"
    assert page.css_first(".katex [data-gs]").text() == "0.5"
    assert page.css_first(".admonition-title").text() == "알림"
    assert page.css_first("li").text() == "a list"
    assert page.css_first("p a").attributes["href"] == "../"
    assert 'href="small/#' in built.html()
    assert "In the nav" not in built.read("site/index.html")
    assert "둘째 절" in built.read("site/search/search-index.js")
    assert "<title>From the front" in built.read("site/matter/index.html")
    assert not list((built.root / "site").glob("*.ipynb"))


def test_an_origin_leads_to_its_cell_despite_magics(built):
    assert (
        "half = 1 / 2" in LexborHTMLParser(built.html("matter")).css_first("[data-gs-origins]").html
    )


def test_outputs(built):
    cells = LexborHTMLParser(built.html("outputs")).css(".gs-cell")
    shown = dict(zip(OUTPUTS, (cell.css(".gs-cell-output") for cell in cells), strict=True))
    texts = {name: [output.text() for output in outputs] for name, outputs in shown.items()}
    assert texts["order"] == ["one", "two", "3", "<four>"]
    assert shown["html"][0].css_first("table").attributes == {}
    assert shown["markdown"][0].css_first("strong").text() == "bold"
    assert shown["latex"][0].css_first(".katex mfrac")
    assert shown["png"][0].css_first("img").attributes["width"] == "30"
    assert shown["ansi"][0].css_first(".ansi-red-fg").text() == "red"
    assert texts["ansi"] == ["red <b>"]
    assert texts["progress"] == ["100%"]
    assert texts["cleared"] == ["kept"]
    assert (texts["updated"], texts["updates"]) == (["'after'"], [])
    assert texts["include"] == ['--8<-- "index.md"\n```\n\t[1]{= 2}']
    assert [bool(output.css("svg")) for output in shown["between"]] == [False, True, False]
    assert [o.css_first("svg").attributes["aria-label"] for o in shown["once"]] == ["한글"]
    assert len(shown["saved"]) == 1


def test_images_load_and_figures_follow_the_dark_page(built, browser, serve_folder):
    url = serve_folder(built.root / "site")
    with browser.new_page(viewport={"width": 375, "height": 700}) as page:
        for name in ("small", "outputs"):
            page.goto(f"{url}{name}/")
            widths = page.eval_on_selector_all("article img", "all => all.map(i => i.naturalWidth)")
            assert len(widths) == 2
            assert all(widths)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
        fill = page.eval_on_selector(".gs-figure svg", "svg => getComputedStyle(svg).fill")
        assert min(map(int, re.findall(r"\d+", fill)[:3])) > 150


def test_two_builds_give_the_same_bytes(built, tmp_path):
    again = built.copy_to(tmp_path / "again")
    again.run("python", "-c", "import shutil; shutil.rmtree('.cache')")
    assert again.build().status == 0
    assert again.site_bytes() == built.site_bytes()


def test_display_options(project):
    tags = {
        "remove_cell_tags": ["unused", "gone"],
        "remove_input_tags": ["quiet"],
        "remove_all_outputs_tags": ["mute"],
        "remove_single_output_tags": ["aside"],
    }
    options = {
        "remove_tag_config": tags,
        "no_prompt": True,
        "ignore_h1_titles": True,
        "toc_depth": 2,
        "include_source": True,
        "data_files": {"a.ipynb": ["data/x.csv"]},
        "highlight_extra_classes": "extra",
        "kernel_name": "python3",
        "ignore": ["draft.ipynb"],
    }
    text = notebook(
        prose("# Heading\n## Second\n### Third"),
        prose("removed words", ["gone"]),
        code("x = 'removed'\nx", ["gone"]),
        code("x.upper()", ["quiet"]),
        prose("It has [7]{= len(x)} letters."),
        code("len(x) * 111", ["mute"]),
        code("display(2 * 4, metadata={'tags': ['aside']}); display(3 * 3)"),
        kernel="conda-env-gone",
    )
    project.configure(plugins=["geomsan", {"mkdocs-jupyter": options}])
    project.write({"docs/a.ipynb": text, "docs/draft.ipynb": "{", "data/x.csv": "1"})
    result = project.build()
    assert result.status == 0, result.output
    whole = LexborHTMLParser(project.read("site/a/index.html"))
    assert whole.css_first("title").text() == "A - Test"
    assert {a.text().strip() for a in whole.css(".md-nav--secondary a")} == {"Second"}
    assert [output.text() for output in whole.css(".gs-cell-output.extra")] == ["'REMOVED'", "9"]
    assert [shown.text()[:3] for shown in whole.css(".gs-cell-input")] == ["len", "dis"]
    assert "removed" not in project.html("a")
    assert (project.read("site/a/a.ipynb"), project.read("site/a/data/x.csv")) == (text, "1")
    assert project.read("site/draft.ipynb") == "{"

    for option, prompts in ({"show_input": False}, True), ({"no_input": True}, False):
        options = option | {"kernel_name": "python3", "include": ["a.ipynb"]}
        project.configure(plugins=["geomsan", {"mkdocs-jupyter": options}]).build()
        assert "gs-cell-input" not in project.html("a")
        assert ("Out[1]:" in project.html("a")) == prompts


@pytest.mark.skipif(not at_least("mkdocs-jupyter", "0.27"), reason="we have the newest options")
def test_the_stand_in_has_the_options_of_mkdocs_jupyter():
    from mkdocs_jupyter.plugin import Plugin

    from geomsan.hosts.mkdocs.jupyter import JupyterPlugin

    def options(plugin):
        facts = "_type", "choices", "default"
        return {
            name: [type(option), *(getattr(option, fact, None) for fact in facts)]
            for name, option in plugin.config_scheme
        }

    assert options(JupyterPlugin) == options(Plugin)


def test_a_hook_without_events_is_no_obstacle(project):
    project.configure(hooks=["paths.py"]).write({"paths.py": "", "docs/index.md": "Text"})
    result = project.build()
    assert result.status == 0, result.output


@pytest.mark.parametrize("order", [1, -1], ids=["after geomsan", "before geomsan"])
def test_execute_and_allow_errors_are_honoured_where_written(project, order):
    saved = [{"output_type": "stream", "name": "stdout", "text": "as saved"}]
    cells = code("open('ran.txt', 'w')\n1 / 0", outputs=saved), code("print('later')")
    project.write({"docs/a.ipynb": notebook(*cells)})

    def built_with(**options):
        result = project.configure(
            plugins=["geomsan", {"mkdocs-jupyter": options}][::order]
        ).build()
        assert result.status == 0, result.output
        return result.output + project.html("a")

    shown = built_with(execute=False)
    assert ("as saved" in shown, "1 unchecked notebook" in shown) == (True, True)
    assert not (project.root / "docs/ran.txt").exists()
    shown = built_with(allow_errors=True)
    assert ("ZeroDivisionError" in shown, "<code>later" in shown) == (True, True)


def test_cells_read_as_in_jupyter_whatever_the_sites_extensions(project):
    flat_lists = """
from markdown import Extension
from markdown.blockprocessors import UListProcessor

class Flat(UListProcessor):
    def get_items(self, block):
        return [block]

class Lists(Extension):
    def extendMarkdown(self, md):
        md.parser.blockprocessors.register(Flat(md.parser), "ulist", 30)
"""
    project.env = {"PYTHONPATH": str(project.root)}
    project.configure(plugins=["geomsan", "mkdocs-jupyter"], markdown_extensions=["own:Lists"])
    cells = prose("- a\n  - b"), prose("<div>\n\n**c**\n\n</div>")
    result = project.write({"own.py": flat_lists, "docs/a.ipynb": notebook(*cells)}).build()
    assert result.status == 0, result.output
    page = LexborHTMLParser(project.html("a"))
    assert [page.css_first(inner).text() for inner in ("li li", "div strong")] == ["b", "c"]
