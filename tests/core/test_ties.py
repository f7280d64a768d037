"""The tie grammar and the places where a tie works, through the three gates."""

import re

import pytest

from support import Project, block

X = block("x = 1.757779662\n값 = {'a|b': [0.5, 0.25]}\nn = 14")
EXTENSIONS = [
    *("admonition", "attr_list", "def_list", "footnotes", "md_in_html", "pymdownx.snippets"),
    *("pymdownx.blocks.caption", "pymdownx.critic", {"pymdownx.arithmatex": {"generic": True}}),
    {"pymdownx.tabbed": {"alternate_style": True}},
]
PLACES = {
    "paragraph": "값은 @이다.",
    "heading": "## 값 @",
    "list": "- one\n    - two @",
    "table": "| a | b |\n| - | - |\n| @ | c |",
    "link": "[값 @ 보기](paragraph.md)",
    "footnote": "a[^1]\n\n[^1]: note @",
    "admonition": "!!! note\n\n    inside @",
    "admonition-title": '!!! note "title @"\n\n    inside',
    "tab": '=== "A"\n\n    inside @',
    "caption": "![a](https://example.invalid/a.png)\n/// caption\n값 @\n///",
    "alt-text": "![값 @](https://example.invalid/a.png)",
    "quote": "> quoted @",
    "bold": "**@**이다",
    "svg": "<svg><text>@</text></svg>",
    "html": "<div>raw @</div>",
    "inline-maths": "$y = @$",
    "display-maths": "$$\ny \\approx @\n$$",
    "environment": "\\begin{align}\ny &= x + @\n\\end{align}",
    "claim": "[$[0, 1)$ 밖의 @ 쪽이 크다]{? x > 1}",
    "after-stray-backtick": "- a ` b\n- @ and `c`",
    "after-dollar": "It costs $5, or @ at $6.",
}
EXPRESSIONS = [
    "[0.5]{== 값['a|b'][0]}",
    "[0.25]{= {'k': 값['a|b']}['k'][-1]}",
    "[0.75]{= sum(v * 1 for v in 값['a|b'])}",
    "[1.758]{= x\n    * 1}",
    "[1.758] {= x}",
    "[1.758]{=x}",
    "[1.758]{ = x }",
    "[**1.758**]{= x}",
    "[열네]{~ n + 0.6}",
    "[a}b]{= 'a}b'}",
    """[a}b]{= f"a{"}"}b"} [it's]{= t"{"it's"}".values[0]} isn't [3]{= len('''a'}''')}""",
    """| a |\n| - |\n| [15}]{= f"{n \\| 1}{"}"}"} |""",
    "| a |\n| - |\n| [15]{= n | 1} |\n| [15]{= n \\| 1} |",
    "> [1.758]{= x +\n> 0}",
    "[0.246]{@ Quinlan's paper} [80]{-}",
]
PLAIN_TEXT = [
    "`[1]{= nothing}`",
    "``a ` [1]{= nothing}``",
    "```\n[1]{= nothing}\n```",
    "text\n\n    [1]{= nothing}",
    'text\n\n    ```python exec="on"\n    nothing\n    ```',
    "<!-- a\n\n[1]{= nothing} -->",
    r"$\sqrt[3]{-8}$ $E[X]{=}1$ $\xrightarrow[n]{?}$",
    "[text](https://example.invalid){.class}",
    r"\[1]{= nothing}",
    "[a]{==marked==} [b]{--gone--} {== spaced ==} {~~a~>b~~}",
    r"$ \sqrt[3]{x} + \underbrace{a}_{= 0} + \overset{? a}{=} $ \newcommand{\n}[1]{\left|}",
    "<code>$a[0]{key}</code>, [01]{8}, `<b>`{=html} and {=}",
    "<style>\na[b]{@apply x}\n</style>\n\n<script>\n[a](~ b); `${c}`\n</script>",
]
MALFORMED = {
    "[1.758]{= x": "no closing",
    "1.758]{= x}": "no opening",
    "1.758{= x}": "goes in brackets",
    "**1.758**{= x}": "goes in brackets",
    "**1.758**{ = x }": "goes in brackets",
    "**1.758**{: = x }": "goes in brackets",
    "**1.758**{= x +}": "goes in brackets",
    "## It is 1.758 { = x }": "goes in brackets",
    "| a |\n| - |\n| 1.758 { ~ x } |": "goes in brackets",
    "It is 1.758\n{ = x }": "goes in brackets",
    "`1.758`{=x}": "goes in brackets",
    "_1.758_{= x}": "goes in brackets",
    "`1.758`{= x}": "goes in brackets",
    "[1.758](0.md){~ x}": "goes in brackets",
    "[175.8]%{=x}": "goes in brackets",
    "## Value 1.758 {== x}": "goes in brackets",
    "*large*{? x > 3}": "goes in brackets",
    "[1.758]{=}": "no expression",
    "[1.758]{= x +}": "not a Python expression",
    "[1.758]{= (y := x)}": "may only read",
    "[1.758](= x)": "looks like a tie",
    "[1.758]{x}": "looks like a tie",
    "[1.758]｛= x｝": "looks like a tie",
    "[1.758]{@}": "no source",
    "[80]{- because}": "nothing more",
    "[1.758 bits]{= x}": "not a written number",
    "[[1]{= 1}]{@ source}": "only a claim",
    "| a |\n| - |\n| b | [1.758]{= x} |": "not published",
    "a <!-- b\n\nc [1.758]{= x}\n\nd --> e": "raw text",
    "a | b\n-|-\n` | [1.758]{=x}\n` | c": "raw text",
    "<table><tr><td>`</td><td>[1.758]{= x}</td><td>`</td></tr></table>": "raw text",
}
UNUSABLE = {
    "[1]{= float('nan')}": "gives nan",
    "[1]{= float('inf')}": "gives inf",
    "[1]{= None}": "gives None",
    "[1]{= [1]}": "gives a list",
    "[1]{= np.ones(2)}": "array of 2",
    "[1]{= np.ma.masked}": "masked",
    "[1]{= 1j}": "complex",
    "[1]{= True}": "a claim is written",
    "[yes]{? 1}": "not True or False",
    "[1]{= missing}": "NameError",
    "[1]{= exit()}": "exits",
}
VALUES = """
[0.1]{== np.float32(0.1)} [3]{= np.int64(3)} [3]{= np.array([[3.0]])} [1/3]{= Fraction(1, 3)}
[0.1]{== Decimal("0.1")} [0.5]{= Half()} [yes]{? np.float64(1) > 0} [전망]{= np.str_("전망")}
"""
VALUES_CODE = """
import numpy as np
from decimal import Decimal
from fractions import Fraction
class Half:
    def __float__(self):
        return 0.5
"""


def pages(tie):
    files = {f"docs/{name}.md": X + text.replace("@", tie) for name, text in PLACES.items()}
    return files | {
        "docs/included.md": X + '- item\n\n    --8<-- "parts/part.md"',
        "parts/part.md": f"first\n\n값 {tie}",
    }


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("ties"))
    project.configure(markdown_extensions=EXTENSIONS, plugins=["search", "geomsan"])
    project.write(pages("[1.758]{= x}"))
    project.write({"docs/index.md": X + "# 제목 [14]{= n}\n\n" + "\n\n".join(EXPRESSIONS)})
    project.write({"docs/plain.md": "\n\n".join(PLAIN_TEXT)})
    project.write({"docs/values.md": block(VALUES_CODE) + VALUES})
    order = block("y = 1") + "[1]{= y}\n\n" + block("y = 2") + "[2]{= y}"
    project.write({"docs/order.md": "[4]{= 2 + 2}\n\n" + order})
    result = project.build()
    assert result.status == 0, result.output
    assert "1 quoted, 1 waived" in result.output
    return project


def test_ties_are_published_as_written_without_markup(good):
    for name in [*PLACES, "included"]:
        html = good.html(name)
        assert "1.758" in html, name
        assert not re.search("]{|[\ufdd0-\ufdef]", html), name


def test_markup_leaves_no_trace_in_titles_anchors_or_search(good):
    page = good.read("site/index.html")
    assert '<h1 id="14">' in page
    assert re.search(r'md-ellipsis">\s*제목 14\s*<', good.read("site/heading/index.html"))
    assert "<text>1.758</text>" in good.html("svg")
    assert 'alt="값 1.758"' in good.html("alt-text")
    assert "x + 1.758" in good.html("environment")
    assert r"\(y = 1.758\)" in good.html("inline-maths")
    search = good.read("site/search/search_index.json")
    assert "{= x}" not in search
    assert "gs-tie" not in search


def test_code_and_comments_stay_plain_text(good):
    assert good.html("plain").count("[1]{= nothing}") == 6
    assert "gs-tie" not in good.html("plain")


def test_drift_is_found_at_its_line_and_column_everywhere(good, tmp_path):
    project = good.copy_to(tmp_path / "drifted")
    files = pages("[1.759]{= x}")
    project.write(files)
    expected = set()
    for path, text in files.items():
        for number, line in enumerate(text.split("\n"), 1):
            if "[1.759]" in line:
                expected.add((path, number, line.index("[1.759]") + 1, "drift"))
    findings = project.gates()
    assert {finding[:4] for finding in findings} == expected
    assert {finding[4] for finding in findings} == {
        "the text says 1.759, `x` gives 1.758 (1.7577796…)"
    }


def test_each_bad_tie_is_one_clear_finding(project):
    cases = {
        **{text: ("syntax", words) for text, words in MALFORMED.items()},
        **{text: ("error", words) for text, words in UNUSABLE.items()},
        "[]{= x}": ("drift", "not written yet"),
        block("""f"{"it's"}"  # [15]{= n}""", 'source="above"'): ("drift", "gives 14"),
        "[작다 [14]{= n}]{? x < 1}": ("drift", '"작다 14", but `x < 1` is false'),
    }
    code = block("import numpy as np\nx, n = 1.757779662, 14")
    project.write({f"docs/{index}.md": code + text for index, text in enumerate(cases)})
    project.write({"docs/front.md": "---\ntitle: 값 [1]{= 1}\n---\ntext"})
    findings = project.gates()
    for index, (text, (kind, words)) in enumerate(cases.items()):
        own = [finding for finding in findings if finding[0] == f"docs/{index}.md"]
        assert [finding[3] for finding in own] == [kind], (text, own)
        assert words in own[0][4], text
        assert own[0][1] >= 6, text
    assert [f[:2] for f in findings if "front matter" in f[4]] == [("docs/front.md", 2)]


def test_dates_and_fence_titles(project):
    days = """
        import datetime, numpy as np, pandas as pd
        a, b = datetime.date(2024, 3, 1), np.datetime64("2024-03-01T10:00:00.000000001")
        c = pd.Timestamp("2024-03-02 23:59")
    """
    ties = "[2024-03-01]{= a} [2024년 3월 1일]{= b}\n[2024년 3월 1일]{= c}\n\n"
    project.write({"docs/index.md": block(days) + ties + '```text title="[1]{= 1}"\nA\n```'})
    drift, title = project.check().findings
    assert (drift[1], drift[3], "2024년 3월 2일" in drift[4]) == (8, "drift", True)
    assert (title[1], title[3]) == (10, "syntax")
