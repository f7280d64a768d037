"""Formulas and saved charts on a site that has added only `geomsan` to mkdocs-jupyter."""

import json
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

from geomsan.book import mathjax
from geomsan.book.maths import BadFormula, text_of, typeset
from geomsan.reading.notebooks.charts import PLOTLY
from geomsan.reading.notebooks.displays import display_of
from notebook_support import code, notebook, prose

PLUGINS = ["geomsan", {"mkdocs-jupyter": {"execute": False}}]
EQNARRAY = "\\begin{eqnarray}\na &=& b \\\\\n\n c &\\le& d\n\\end{eqnarray}"
FIGURE = {"data": [{"type": "bar", "y": [1, 2]}], "layout": {}}


def saved(data):
    return code("f()", outputs=[{"output_type": "display_data", "data": data, "metadata": {}}])


def test_formulas_are_typeset_and_saved_charts_shown(project):
    lab = notebook(
        prose(r"$\newcommand{\R}{\mathbf{Q}}$ $\pi r^2$ costs $5, see \[1\]"),
        prose(r"$\R$ and $$"),
        saved({"text/latex": EQNARRAY}),
        saved({"application/vnd.plotly.v1+json": FIGURE}),
    )
    project.configure(plugins=PLUGINS).write({"docs/lab.ipynb": lab, "docs/index.md": "$a$"})
    result = project.build("--strict")
    assert result.status == 0, result.output
    page = LexborHTMLParser(project.html("lab"))
    texts = ["".join(m.attributes["value"].split()) for m in page.css(".gs-math[value]")[1:]]
    assert texts[:2] == ["πr²", "Q"]
    assert len(page.css(".gs-cell-output .eqn-num")) == 2
    assert "costs $5, see [1]" in page.text()
    assert page.css_first(".gs-chart")
    assert "$a$" in project.html()
    assert "geomsan/katex/katex.min.css" in project.read("site/lab/index.html")
    assert list((project.root / "site/assets/geomsan/katex/fonts").iterdir())


def test_a_sites_own_set_up_is_kept(project):
    project.configure(
        plugins=PLUGINS, markdown_extensions=["pymdownx.arithmatex"], extra_javascript=["tex.js"]
    )
    lab = notebook(prose("$x$"), saved({"text/latex": "$y$"}))
    assert project.write({"docs/lab.ipynb": lab}).build().status == 0
    assert project.html("lab").count('class="arithmatex"') == 2
    assert "katex" not in project.read("site/lab/index.html")


def test_a_fault_in_an_output_is_at_its_own_cell(project):
    outputs = [{"text/latex": r"$\nope$"}, {"application/pdf": ""}, {"text/markdown": r"$\nay$"}]
    lab = notebook(prose("# Title"), code("1"), *map(saved, outputs))
    findings = project.configure(plugins=PLUGINS).write({"docs/lab.ipynb": lab}).check().findings
    assert [finding[4][-8:] for finding in findings] == ["(cell 3)", "(cell 4)", "(cell 5)"]


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"\begin{eqnarray*} a &=& b \end{eqnarray*}", "ab"),
        (r"\begin{multline} a \\ b \label{eq:x} \end{multline}", "ab"),
        (r"\mbox{a_b} % c", "ab"),
        (r"\require{cancel} \bbox[yellow]{a} \class{c}{b}", "ab"),
        (r"\pmatrix{a & b \cr c & d}", "abcd"),
        (r"\eqalign{a &= b}", "ab"),
        (r"\unicode{x41}", "A"),
    ],
)
def test_tex_that_only_mathjax_takes(tex, words):
    with pytest.raises(BadFormula):
        typeset(tex, True)
    assert "".join(filter(str.isalpha, text_of(typeset(mathjax.translated(tex), True)))) == words


def test_without_plotly_a_saved_chart_is_shown_by_its_own_html(monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    loader = "<script>window.PlotlyConfig = {}; define('plotly', () => 1)</script>"
    plot = """<div id="a"></div><script>Plotly.newPlot("a", [], {}, {})</script>"""
    for data in ({"text/html": loader}, {"text/html": plot}, {PLOTLY: FIGURE, "text/html": plot}):
        assert display_of("display_data", {"data": data})[:2] == ("text/html", data["text/html"])
    # With no other form it stays a chart, whose finding says what to install.
    assert display_of("display_data", {"data": {PLOTLY: FIGURE}}).kind == PLOTLY


def test_charts_are_taken_from_the_html_that_their_libraries_save():
    import altair
    import plotly.io

    def shown(html):
        return display_of("display_data", {"data": {"text/html": html}})

    animated = FIGURE | {"frames": [{"name": "a"}]}
    html = plotly.io.to_html(animated, include_plotlyjs=False, validate=False)
    assert json.loads(shown(html).data).items() >= animated.items()
    assert shown(f"<p>Mine</p>{html}").kind == "text/html"
    assert shown("<script>window.PlotlyConfig = {}</script>") is None
    chart = altair.Chart(altair.Data(values=[{"a": 1}])).mark_bar()
    assert json.loads(shown(chart._repr_mimebundle_()["text/html"]).data) == chart.to_dict()
