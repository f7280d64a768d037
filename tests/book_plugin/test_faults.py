"""Every fault is one finding, at its own line."""

import re

# A line that must have a finding ends in ⚠ and words from the message.
FILES = {
    "docs/index.md": r"""
# 제목 $\nope$ ⚠ Undefined control sequence

```python exec="on"
n = 2
```

좋은 식 $x$.
나쁜 식 $\frac{[2]{= n}}$. ⚠ bad formula
백분율 $95% + 1$. ⚠ write \%

$$ a = b ⚠ no partner

[@fig-bar] ⚠ did you mean `fig-bars`
[@fig-bars]와 [@quinlan1986]
[@quinlan1986; @nobody2000] ⚠ `nobody2000` is no label
[0.2]{@ quinlan1968} ⚠ did you mean `quinlan1986`
[0.2]{@ quinlan1986}, [0.3]{@ 기상청 2020}
[[정보]] ⚠ not in the glossary
[[정보 이득]]과 [[정보이득|이득]]

| 표 |
| --- |
| [[없음\|말]] | ⚠ not in the glossary

/// figure-caption | #fig-bars
막대.
///

/// problem | 제목 ⚠ malformed `problem` block
    kiler: true

구하라.
///

/// problme ⚠ unknown block
구하라.
///

/// solution
선생님: 닫힌 풀이.

민중: 네. ⚠ did you mean 민준
///

/// solution ⚠ not closed
선생님: 열린 풀이.
""",
    "docs/other.md": """
본문.
/// figure-caption | #fig-bars ⚠ already labels Figure 1
또 막대.
///
""",
    "refs/a.bib": """
@misc{quinlan1986, title = {T}}
@misc{quinlan1986, title = {U}} ⚠ Duplicate
@misc{untitled, year = 2000} ⚠ no title
@misc{open, title = {T ⚠ bad BibTeX
""",
    "refs/b.bib": "@misc{quinlan1986, title = {T}} ⚠ already at refs/a.bib:2",
    "refs/a.yml": r"""
- {term: 정보 이득, definition: 줄어든 양.}
- {term: 정보이득, definition: 또.} ⚠ already at refs/a.yml:2
- {term: 가, definition: 쉼표, 뒤} ⚠ unknown field
- {term: 나} ⚠ no `definition`
- {term: 다, definition: $\nope$} ⚠ bad formula
- {term: 라, definition: "[[마]]"} ⚠ `마` is not in the glossary
""",
    "refs/b.yml": "- term: 가\n- term: 나: 다 ⚠ bad YAML\n",
}


def test_faults_fail_the_build_at_their_lines(project):
    options = {
        "speakers": ["선생님", "민준"],
        "bibliography": ["refs/*.bib", "missing/*.bib"],
        "glossary": "refs/*.yml",
    }
    project.configure(plugins=["geomsan", {"geomsan-book": options}])
    project.write({name: re.sub(" ⚠.*", "", text) for name, text in FILES.items()})
    project.write({"refs/c.bib": "@misc{a, title={가}}".encode("cp949")})
    expected = {
        (name, number): line.partition("⚠ ")[2]
        for name, text in FILES.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "⚠" in line
    }
    expected["refs/c.bib", 1] = "not UTF-8"
    config_line = project.read("mkdocs.yml").partition("missing/")[0].count("\n") + 1
    expected["mkdocs.yml", config_line] = "no file matches"

    result = project.build()

    assert result.status == 1
    assert [finding[:2] for finding in result.findings] == sorted(expected), result.output
    for path, line, _, kind, message in result.findings:
        assert kind == "syntax"
        assert expected[path, line] in message
    assert ("refs/c.bib", 1, 17) in [finding[:3] for finding in result.findings]
    assert project.check().findings == result.findings, "a cached page keeps its findings"


def test_a_list_needs_its_files(project):
    project.configure(plugins=["geomsan-book"]).write({"docs/index.md": "\n/// glossary\n///\n"})
    message = "set the `glossary` option of geomsan-book to fill this"
    assert project.check().findings == [("docs/index.md", 2, 1, "syntax", message)]
