"""The Book as a command gets it, and findings at the one construct that is at fault."""

import dataclasses
import re
from contextlib import closing

import pytest
from selectolax.lexbor import LexborHTMLParser

from geomsan.export import markdown
from geomsan.hosts.mkdocs.gate import Gate
from support import block


def checked(project):
    with closing(Gate(project.root / "mkdocs.yml")) as gate:
        return gate.check().findings, gate.book()


# What is between « and » has a finding, and nothing else has. A → in it leads to its edit.
FAULTS = {
    "docs/index.md": r"""# 제목 {#sec-top}

«[@fig-bar]→fig-bars» `[@fig-bar]` <!-- [@fig-bar] --> \[@fig-bar] <code>[@fig-bar]</code>
[@fig-bars] [@fig-bars; «@sec-tip→sec-top»] «[@fig-bars, 3쪽]»
«$\nope$» `$\nope$` «$\nope [2]{= 2}$» «[[엔트로비]]→엔트로피» `[[엔트로비]]`

    [@fig-bar] $\nope$

<div>
[@fig-bar]
</div>

[a](«other.md#ther→other.md#there») other.md#ther [b](other.md#there) [c](«../snippets/no.py»)

/// figure-caption | #fig-bars
#fig-bars
///

본문.
/// figure-caption | #«fig-bars»
또.
///

/// problem | 같은 제목
///

«/// problem | 같은 제목»
    kiler: true
///

«/// theorme→theorem»
///

민중: 대화가 아니다.

/// dialogue
«민중→민준»: 네.
///

--8<-- "part.md"
""",
    "part.md": "끼운 글 «[@nowhere]»\n",
    "docs/other.md": "## There\n\n`[1]{= x}`\n\n<div>` «[1]{= x}» `</div>\n",
}


def test_a_finding_covers_its_construct_and_no_look_alike(project):
    options = {"speakers": ["민준"], "glossary": "terms.yml", "macros": {r"\bad": r"\nope"}}
    project.configure(
        plugins=["geomsan", {"geomsan-book": options}], markdown_extensions=["pymdownx.snippets"]
    )
    project.write({name: re.sub("«|(→.*?)?»", "", text) for name, text in FAULTS.items()})
    project.write({"terms.yml": "- {term: 엔트로피, definition: 뜻}"})
    project.write({"docs/printed.md": "첫 줄.\n\n" + block("print('[@' + 'printed]')")})

    findings, _ = checked(project)

    for name, text in FAULTS.items():
        lines = project.read(name).split("\n")
        for finding in reversed([f for f in findings if f.place.path == name]):
            line, start, end = (
                lines[finding.place.line - 1],
                finding.place.column,
                finding.end.column,
            )
            edit = "".join(f"→{each.text}" for each in finding.edit)
            lines[finding.end.line - 1] = (
                f"{line[: start - 1]}«{line[start - 1 : end - 1]}{edit}»{line[end - 1 :]}"
            )
        assert "\n".join(lines) == text
    macro_line = project.read("mkdocs.yml").partition(r"\bad")[0].count("\n") + 1
    others = [(f.place[:2], f.code) for f in findings if f.place.path not in FAULTS]
    assert others == [
        (("docs/printed.md", 3), "unknown-reference"),
        (("mkdocs.yml", macro_line), "bad-entry"),
    ]


STATEMENTS = r"""# 1.1 거리 {#sec-distance}

## 두 분포 {#sec-two}

/// definition | 발산
    id: def-kl

$\KL(p)$이다.
///

/// theorem
    id: thm-gibbs

\begin{align}a &= 1 \\ b &= 2 \nonumber \\ c &= 3\end{align}
///

/// proof
[@def-kl]를 쓴다. [@thm-gibbs]는 [@sec-distance]와 [@sec-two]은 같다([@kim2020, 3쪽]).
///

/// solution | 함께 풀기: (가)와 (나)
민준: [[발산]]이요.
///
"""


def test_statements_sections_and_macros(project):
    options = {"macros": {r"\KL": r"\mathrm{KL}"}, "glossary": "a.yml", "bibliography": "a.bib"}
    project.configure(
        theme={"name": "material", "language": "ko"},
        plugins=[{"geomsan-book": options}],
        nav=[{"1 장": ["index.md"]}],
    )
    project.write(
        {
            "docs/index.md": STATEMENTS,
            "a.yml": "\n- {term: 발산, definition: $\\KL$}",
            "a.bib": "@book{kim2020, author = {Kim, A.}, title = {T}, year = 2020}",
        }
    )

    findings, book = checked(project)

    assert not findings
    (chapter,) = book.contents
    assert (chapter.number, chapter.items, book.pages[0].title) == ("1", book.pages, "1.1 거리")
    theorem = book.targets["thm-gibbs"]
    assert (theorem.number, theorem.place[:3]) == ("1.1", ("docs/index.md", 12, 9))
    assert book.terms["발산"].range[0][:2] == ("a.yml", 2)
    text = markdown.markdown_of(
        markdown.parse(book.pages[0].html), book.macros, markdown.on_site("")
    )
    assert "**정의 1.1 발산**\n\n$\\def\\KL{\\mathrm{KL}}\\KL(p)$이다." in text
    assert r"a &= 1  \tag{1.1}\\ b &= 2 \nonumber \\ c &= 3 \tag{1.2}\end{align}" in text
    assert "정의 1.1을 쓴다. 정리 1.1은 1.1절과 「두 분포」는 같다(Kim, 2020, 3쪽)." in text
    assert text.endswith("**함께 풀기: (가)와 (나)**\n\n**민준**: 발산이요.")


def test_a_site_without_the_book_plugin_is_a_book_too(project):
    layouts = ["above", "below", "material-block", "tabbed-left", "tabbed-right"]
    shown = "".join(block("print(6 * 7)", f'source="{s}" result="text"') for s in layouts)
    project.configure(markdown_extensions=[{"pymdownx.tabbed": {"alternate_style": True}}])
    project.write({"docs/index.md": block("x = 1") + "# Title\n\n" + shown})

    _, book = checked(project)

    (page,) = book.pages
    assert (page.path, page.url, page.title) == ("docs/index.md", "", "Title")
    parts = {
        node.attributes["data-gs-executed"]: {
            part.attributes["data-gs-part"]: part.text().strip() for part in node.iter()
        }
        for node in LexborHTMLParser(page.html).css("[data-gs-executed]")
    }
    assert parts == {"0": {}} | {n: {"source": "print(6 * 7)", "output": "42"} for n in "12345"}
    with pytest.raises(dataclasses.FrozenInstanceError):
        page.html = ""
