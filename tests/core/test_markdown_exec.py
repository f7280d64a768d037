"""geomsan shows what markdown-exec shows, for every option and every language that runs here."""

import json
import re
from importlib.metadata import requires

import markdown_exec
import pytest

from geomsan.hosts.mkdocs.markdown_setup import LANGUAGES
from support import Project, block
from versions import HAS_INTERACTIVE, HAS_RANGES, HAS_SWITCH, SOURCE_BLOCK

INTERACTIVE = block(">>> print(1, 2)\n>>> 'a' * 2\n>>> x = 1", 'interactive="on"', "pycon")
PRINTS = "print('## Title\\n\\n*text* [link](#title)')\nsecret = 1  # markdown-exec: hide"
RANGES = "a = 1\nb = 2  # §start\nc = 3\n# §start\nd = 4  # §end\ne = 5\n# §end\n# §start\nf = 6"
RANGES = RANGES.replace("§", "markdown-exec: hide-")
SOURCES = ["above", "below", SOURCE_BLOCK, "tabbed-left", "tabbed-right", "console"]
OPTIONS = [
    *(f'source="{source}"' for source in SOURCES),
    *(f'source="{source}" result="text"' for source in SOURCES),
    *(f'source="{source}" html="on"' for source in SOURCES[:-1]),  # No HTML in a console.
    *("", 'html="on"', 'result="json"', 'result="ansi"', 'id="named"', 'idprefix=""'),
    *('idprefix="x-"', 'updatetoc="no"', 'source="tabbed-left" tabs="A \\| a|B"'),
    'source="above" title="t.py" linenums="3" hl_lines="1"',
]
PAGES = [
    *(block(PRINTS, options) for options in OPTIONS),
    *(block("x = 1", f'source="{source}" result="text"') for source in SOURCES),
    # Listings share a parser, and none may see what the blocks around it left.
    "".join(
        block(PRINTS, 'source="above" result="text" linenums="1"') + block(PRINTS, options)
        for options in ('source="below" html="on"', 'source="tabbed-left"', 'updatetoc="no"', "")
    ),
    block("x = 1") + "text",
    block("print('<svg><g> <path d=\"M0 0\"/> <text>label</text></g></svg>')", 'html="on"'),
    block("print()", 'result="text"'),
    block("import os\nprint(os.path.basename(os.getcwd()))", 'workdir="docs"'),
    block("import shutil\nprint(shutil.get_terminal_size().columns)", 'width="33"'),
    block("import os\nprint(os.listdir(os.environ['MKDOCS_CONFIG_DIR'] + '/parts'))"),
    block("if __name__ == '__main__':\n    print('main')\nprint('not main')", language="py"),
    block("from __future__ import annotations\nx: Later = 1\nprint(x)"),
    block("import argparse\nprint(argparse.ArgumentParser().format_usage())"),
    block("import click\nprint(click.utils._detect_program_name())"),
    block("n = 1", 'session="s"') + block("print(n + 1)", 'session="s"'),
    block("print(n + 2)", 'session="s"'),
    block('--8<-- "parts/code.py"', 'source="above"'),
    block("print('--8<-- \"parts/code.py\"')", 'result="python"'),
    block("print('```python exec=\"on\"\\nprint(6 * 7)\\n```')").replace("```p", "````p", 1)[:-2]
    + "`",
    *(block("echo '**a**'; echo b >&2", 'source="above"', shell) for shell in ("bash", "sh")),
    block("echo a; exit 2", 'returncode="2" result="text"', "bash"),
    block("$ echo a\npasted\n$ echo b", 'source="console"', "console"),
    block("$ echo a\npasted", 'source="above" result="text"', "console"),
    block(">>> for n in (1, 2):\n...     print(n)\npasted", 'source="console"', "pycon"),
    # Each shell has its own sessions, and a block without one starts afresh.
    block("n=1; cd docs; f() { echo $n ${PWD##*/}; }", 'session="s"', "bash")
    + block("n=2", 'session="s"', "sh")
    + block("n=3", language="bash")
    + block("echo n$n", language="bash"),
    block("$ echo n$n", 'session="s" source="console"', "console")
    + block("echo n$n; type f; exit 3", 'session="s" returncode="3" result="text"', "bash")
    + block("echo n$n $COLUMNS ${PWD##*/}", 'session="s" workdir="parts" width="33"', "bash"),
    *([block(RANGES, 'source="above"')] if HAS_RANGES else []),
    *([INTERACTIVE] if HAS_INTERACTIVE else []),
    block("# Head\n\n*text*", 'source="tabbed-left"', "md"),
    '````markdown exec="1" source="above"\n' + block("print('nested')") + "````",
    "```tree\nroot/\n    a.py\n    b.md\n```",
    '```pyodide install="x" assets="no"\nprint(1)\n```',
    '```{ .python exec="on" source="above" }\nprint(1)\n```',
    "!!! note\n\n    " + block("print('in')", 'source="above"').replace("\n", "\n    "),
    "> " + block("print('quoted')").replace("\n", "\n> "),
    '```python exec="off"\nprint(1)\n```\n\n~~~python exec="yes"\nif 1:\n\tprint(2)\n~~~',
]
EXTENSIONS = [
    *("admonition", "attr_list", "md_in_html", "pymdownx.snippets", "pymdownx.superfences"),
    {"pymdownx.tabbed": {"alternate_style": True}},
    {"pymdownx.highlight": {"anchor_linenums": True, "line_spans": "line"}},
    {"toc": {"permalink": True}},
]


def shown(project, page):
    """The article and its contents. Numbered ids differ: geomsan counts blocks within a page."""
    html = project.read(f"site/{page}/index.html")
    contents = re.findall(r'<a href="#[^"]*" class="md-nav__link">.*?</a>', html, re.DOTALL)
    text = re.sub(r"exec-\d+--", "exec--", "".join([project.html(page), *contents]))
    return text.replace("<p></p>", "").split()


def search_index(project):
    text = re.sub(r"exec-\d+--", "exec--", project.read("site/search/search_index.json"))
    return json.loads(text)["docs"]


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("stock") / "project")
    project.configure(plugins=["search", "markdown-exec"], markdown_extensions=EXTENSIONS)
    project.write({f"docs/p{index:02}.md": f"# P\n\n{text}" for index, text in enumerate(PAGES)})
    result = project.write({"parts/code.py": "print('part')\n"}).build("--strict")
    assert result.status == 0, result.output
    return project


@pytest.mark.parametrize("plugins", [["geomsan"], ["markdown-exec", "geomsan"]], ids=str)
def test_the_same_pages(stock, tmp_path, plugins):
    project = stock.copy_to(tmp_path / "project")
    result = project.configure(plugins=["search", *plugins], markdown_extensions=EXTENSIONS).build(
        "--strict"
    )
    assert result.status == 0, result.output
    for index, text in enumerate(PAGES):
        assert shown(project, f"p{index:02}") == shown(stock, f"p{index:02}"), text
    assert search_index(project) == search_index(stock)
    assert not any(b"<!--gs-" in content for content in project.site_bytes().values())
    assert (project.root / "site/assets/_markdown_exec_pyodide.js").exists()


def test_its_languages_option_and_automatic_execution_are_honoured(project):
    project.env["MARKDOWN_EXEC_AUTO"] = "sh"
    project.configure(
        plugins=["geomsan", {"markdown-exec": {"languages": ["sh"]}}],
        markdown_extensions=["pymdownx.superfences"],
    )
    project.write({"docs/index.md": "```sh\necho $((6 * 7))\n```\n\n```tree\nplain\n```"})
    assert project.build().status == 0
    assert "<p>42</p>" in project.html()
    assert "twemoji" not in project.html()


@pytest.mark.slow
@pytest.mark.skipif(not HAS_SWITCH, reason="it needs markdown-exec 1.15")
def test_switching_markdown_exec_off_never_passes_unchecked(project):
    project.configure(
        plugins=["geomsan", {"markdown-exec": {"enabled": False}}],
        markdown_extensions=["pymdownx.superfences"],
    )
    project.write({"docs/index.md": block("x = len('secret')") + "[6]{= x}"})
    assert project.build().status == 0
    assert "secret" not in project.html()
    site = project.site_bytes()

    project.env["MARKDOWN_EXEC_ENABLED"] = "no"
    for result in (project.build(), project.check(), project.pytest()):
        assert result.status != 0
        assert "MARKDOWN_EXEC_ENABLED turns execution off" in result.output
        assert "geomsan: geomsan" not in result.output
    assert project.site_bytes() == site

    project.env["MARKDOWN_EXEC_ENABLED"] = "yes"
    assert project.replace("docs/index.md", "[6]", "[7]").check().findings[0][3] == "drift"


@pytest.mark.skipif(HAS_INTERACTIVE, reason="for the lowest markdown-exec")
def test_what_only_a_newer_markdown_exec_has_is_refused(project):
    project.write({"docs/index.md": INTERACTIVE + block("disp(1)", language="octave")})
    assert [(line, message) for _, line, _, _, message in project.check().findings] == [
        (1, "the installed markdown-exec has no option `interactive`; upgrade it"),
        (7, "the installed markdown-exec cannot run `octave`; upgrade it"),
    ]


@pytest.mark.skipif(not HAS_INTERACTIVE, reason="it has no transcripts")
def test_a_traceback_in_a_transcript_names_the_block_as_markdown_exec_does(project):
    options = ('interactive="on" id="ratio"', 'interactive="on"')
    text = "".join(block(">>> 1 / 0", each, "pycon") for each in options)
    assert project.write({"docs/a.md": text}).build().status == 0
    names = re.findall(r"code block: (.*?)&gt;", project.html("a"))
    assert [re.sub(r"\d+", "", name) for name in names] == ["id ratio", "n"]


def test_we_know_all_its_languages_and_pin_its_version():
    assert set(LANGUAGES) - {"octave"} == set(markdown_exec.formatters) - {"octave"}
    assert any(r.startswith("markdown-exec") and "<" in r for r in requires("geomsan"))
