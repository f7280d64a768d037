"""What an author keeps back is in no byte of the site."""

import re

import pytest

from geomsan.analysis.hiding import without_hidden
from geomsan.book.bibliography import read_bibtex
from geomsan.book.glossary import read_glossary
from geomsan.book.labels import labels_for
from support import block

HIDE = "  # markdown-exec: hide"
START, END = f"{HIDE}-start", f"{HIDE}-end"
LIGHT = {"name": "mkdocs", "highlightjs": False}

FILES = {
    "private/load.py": "# NEVER_comment\nrate = len('NEVER_included')\n",
    "private/linked.py": "linked = len('NEVER_linked')\n",
    "snippets/part.py": "part = len('FULL_part')\n",
    "snippets/needed.py": "FULL_snippet = 4\nfour = FULL_snippet\n",
    "snippets/public.py": f"keys = [\n    'NEVER_a',{HIDE}\n    'NEVER_b',\n]\nsix = 6\n"
    + f"{START}\n# --8<-- [start:in]\ninner = len('NEVER_c')\n# --8<-- [end:in]\n{END}\n"
    + f"{START}\nNEVER_unclosed = 1\n",
    "docs/ranges.md": block('--8<-- "snippets/public.py:in"\nouter = inner')
    + block(f"a = 1\n{START}\nb = len('NEVER_d')\n{END}\nc = b")
    + block(f"d = 1\n{START}\ne = len('NEVER_e')  # [7]{{= len('NEVER_f')}}", 'source="above"')
    + block(f"{START}\n>>> f = len('NEVER_g')\n{END}\n>>> g = f", 'source="above"', "pycon")
    + block(f"$ : {START}\n$ : NEVER_h\n$ : {END}\n$ echo", 'source="console"', "console")
    + "[7]{= outer} [7]{= inner} [7]{= b} [7]{= c} [7]{= e} [7]{= g}",
    "docs/index.md": block(
        "password = 'FULL_password'; pay = 52318\nfrom needed import four\nfrom public import six\n"
        f"login = dict(\n    user='NEVER_user',\n    key='NEVER_key',{HIDE}\n)"
    )
    + block('--8<-- "private/load.py"\n--8<-- "snippets/part.py"\ndouble = 2 * rate')
    + block('--8<-- "snippets/alias.py"\nmore = linked + 1')
    + block("ninth = 0.1 * 3 * 30 + 2e-15", 'source="above"')
    + "[5만]{= pay} [4]{= four} [6]{= six} [2]{= len(login)} [14]{= rate} [28]{= double} "
    + "[9]{= part} [12]{= linked} [13]{= more} [9]{= ninth} [code](../snippets/public.py)\n\n"
    + "/// explore\n    x: {values: [1, 3]}\n\n[5만]{= pay * x}\n///\n",
}


@pytest.mark.parametrize("origins", [True, "full", False])
def test_each_setting_publishes_only_what_it_says(project, code_behind, origins):
    plugins = ["search", {"geomsan": {"origins": origins}}]
    project.configure(theme=LIGHT, plugins=plugins, markdown_extensions=["pymdownx.snippets"])
    project.write(FILES)
    (project.root / "snippets/alias.py").symlink_to(project.root / "private/linked.py")
    result = project.build()
    assert result.status == 0, result.output
    site = b"".join(project.site_bytes().values())
    assert not re.findall(rb"NEVER_\w+|9\.00000000000", site)
    only_in_full = {b"FULL_password", b"FULL_snippet", b"FULL_part", b"52318", b"156954"}
    assert {s for s in only_in_full if s in site} == (only_in_full if origins == "full" else set())
    if origins is True:
        links = code_behind(project.read("site/index.html"))
        assert {tie: code for tie, code in links.items() if code} == {
            "six": ["six = 6"],
            "ninth": ["ninth = 0.1 * 3 * 30 + 2e-15"],
            "pay * x": ["x"],
        }


def test_what_a_hook_puts_in_a_hidden_block_stays_unpublished(project):
    plugins = [{"geomsan": {"origins": "full"}}, {"geomsan-book": {"downloads": True}}]
    project.configure(theme=LIGHT, plugins=plugins, hooks=["hook.py"]).write(
        {
            "hook.py": "def on_page_markdown(markdown, **_):\n"
            "    return markdown.replace('INCLUDE', 'a = \"NEVER_a\"\\nb = \"NEVER_b\"')\n",
            "docs/index.md": block("INCLUDE\nwritten = len(a + b)") + "[14]{= written}\n",
        }
    )
    result = project.build()
    assert result.status == 0, result.output
    assert b"NEVER" not in b"".join(project.site_bytes().values())
    assert "gs-listing" in project.read("site/index.html")


@pytest.mark.parametrize(
    ("language", "code", "left"),
    [
        ("python", "a = f(\n  1,§\n  2)\nb", "b"),
        ("python", "a = f(\n  §\n  2)\nb", "b"),
        ("python", "a = '''\nx\n'''§\nb", "b"),
        ("python", "a = 1 + \\\n  2§\nb", "b"),
        ("python", "def f():\n  a = [\n  1]§\n  b", "def f():\n  b"),
        ("python", "def f():\n  §\n  b", "def f():\n  b"),
        ("python", "@d(1)§\ndef f():\n  a\nb", "b"),
        ("python", "@d(1)\ndef f(\n  k=1,§\n):\n  a\nb", "b"),
        ("python", "if a:\n  c\nelse:§\n  d\nb", "b"),
        ("python", "if (a and\n  c): d§\nb", "b"),
        ("python", "try:\n  a\nexcept E:\n  c§\n  b", "try:\n  a\nexcept E:\n  b"),
        ("python", "a = [\n1]; c = [\n2]; d = [\n3]§\nb", "b"),
        ("python", "%time a = 1\nc = [\n1]§", "%time a = 1"),
        ("python", "a = (\n1,§\n2", ""),
        ("pycon", ">>> f(\n... 1)§\n'out'\n>>> b", ">>> b"),
        ("bash", "curl \\\n  -u key§\nb", "b"),
    ],
)
def test_a_mark_hides_its_whole_statement(language, code, left):
    assert without_hidden(code.replace("§", HIDE), language) == left


@pytest.mark.parametrize(
    ("language", "code", "left"),
    [
        ("python", "a\n<\nc\n\nd\n>\nb", "a\nb"),
        ("python", "a\nc<\nd>\nb", "a\nb"),
        ("python", "a\n<\nc\nd", "a"),
        ("python", "a\n>\nb", "a\nb"),
        ("python", "<\nc\n<\nd\n>\nb\n>", "b"),
        ("python", "c = [\n<\n1,\n>\n2]\nb", "b"),
        ("python", "<\ndef f():\n>\n  c\nb", "b"),
        ("python", "def f():\n<\n  c\n\n>\n  b", "def f():\n  b"),
        ("bash", "<\ncurl \\\n  -u key> \\\n  url\nb", "b"),
    ],
)
def test_a_range_hides_each_statement_that_it_touches(language, code, left):
    assert without_hidden(code.replace("<", START).replace(">", END), language) == left


def test_a_tie_in_a_blocks_options_or_a_label_is_a_finding(project):
    page = (
        block("x = 1", 'alt="up to [1]{= x}"')
        + block("print(x)", 'source="above" title="[1]{= x}"')
        + block("print(x)", 'source="tabbed-left" tabs="[1]{-}|Out"')
        + '/// explore\n    n: {values: [1, 2], label: "of [1]{= x}"}\n\n[1]{= n}\n///\n'
    )
    findings = project.write({"docs/index.md": page}).check().findings
    assert [(kind, text.partition(" cannot")[0]) for *_, kind, text in findings] == [
        ("syntax", where) for where in ("`alt`", "`title`", "`tabs`", "a slider's label or value")
    ]


@pytest.mark.parametrize(
    ("definition", "faults"),
    [
        ("[1.5]{= h}", 1),
        ("$h = [1.5]{ ~ h }$", 1),
        ("[high]{? h > 1}", 1),
        ("[80]{-}", 1),
        ("[80]{@ key}", 1),
        (r"`[1.5]{= h}`, \[1.5]{= h} and $\sqrt[3]{-x}$", 0),
    ],
)
def test_a_tie_in_a_definition_is_a_fault(definition, faults):
    assert len(read_glossary("a.yml", f"- term: a\n  definition: '{definition}'", {})[1]) == faults


def test_bibtex_refuses_ties_and_reads_any_space():
    text = "@misc{a, author = {A Kim\u00a0and\u202fB Lee}, title = {T}, note = {[1]{= x}}, year=1}"
    [work], [fault] = read_bibtex("a.bib", text, labels_for("en"))
    assert work.cited_as == "Kim & Lee"
    assert "`note` cannot hold a tie" in fault.message
