"""A finding stands at its own text, however often the same text is written elsewhere.

In these files a finding runs from « to ». An export prints only where each one starts.
"""

import re

import pytest

from notebook_support import PLUGINS, code, notebook, prose
from support import block

pytestmark = pytest.mark.slow


def write(project, files):
    project.write({name: re.sub("[«»]", "", text) for name, text in files.items()})


def marked(files, sign):
    return sorted(
        (name, number, len(re.sub("[«»]", "", line[: found.start()])) + 1)
        for name, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for found in re.finditer(sign, line)
    )


def assert_ranges(project, files):
    write(project, files)
    for _ in ("converted", "from the cache"):
        found = project.check("--format", "json").json()["findings"]
        starts = sorted((f["path"], f["line"], f["column"]) for f in found)
        ends = sorted((f["path"], f["end_line"], f["end_column"]) for f in found)
        assert (starts, ends) == (marked(files, "«"), marked(files, "»")), found


ENTRIES = {
    "docs/index.md": "# A",
    "a.bib": """% @misc is the kind for the rest.
@misc{one, title = {T}}  «@misc{one, title = {T}}»
  «@misc{untitled,
    year = 2000}»
@misc{tied, title = {T},
  «note = {[2]{= x}},»
  year = 2000}
«@misc{open, title = {T»

@misc{last, title = {T}}
""",
    "b.bib": "@misc{two, title = {T}} «@misc{one, title = {T}}»",
    "a.yml": r"""
- {term: gain, definition: Fine.}
- «{term: Gain, definition: Again.}»
- {term: a, definition: Comma, «after»}
- «term: b
  english: bee»
- term: c
  english: «[list]»
  definition: Fine.
- term: d
  english: «'[2]{= x}'»
  definition: |
    Not `$\nope$` but «$\nope$», and
    not `[[gian]]` but «[[gian]]» and «[@nobody]».
- {term: e, definition: «"Escaped, $\\nope$."»}
- «word»
""",
    "b.yml": "- term: f\n- term: g«:» h\n",
    "c.yml": "# Terms\n«term: h»\n",
}


def test_in_the_glossary_and_the_bibliography(project):
    options = {"bibliography": "*.bib", "glossary": "?.yml"}
    project.configure(plugins=["geomsan", {"geomsan-book": options}])
    assert_ranges(project, ENTRIES)


DOCSTRINGS = '''
def fine():
    """It gives [2]{= 1 + 1}."""

def drifted():
    """It gives [3]{= 1 + 1}."""

def formula():
    r"""See $\\nope$."""

def reference():
    """See [@nowhere]."""

def nested():
    """Outer.

    ::: library.drifted
    """

def unfit():
    """A face 😀."""
'''
API = """# API

Write `::: library.drifted`, and it gives [2]{= 1 + 1}.

```
::: library.drifted
```

    ::: library.drifted

::: library.fine
«::: library.drifted»

«## ::: library.formula»

--8<-- "part.md"

!!! note

    «::: library.drifted»
        options: {show_source: false}
"""
MKDOCSTRINGS = {"mkdocstrings": {"handlers": {"python": {"paths": ["."]}}}}


def test_in_a_docstring(project):
    project.configure(
        plugins=["geomsan", "geomsan-book", MKDOCSTRINGS],
        markdown_extensions=["pymdownx.snippets", "admonition"],
    )
    files = {
        "library.py": DOCSTRINGS,
        "docs/index.md": API,
        "part.md": "Text.\n\n«::: library.reference»\n\n«::: library.nested»",
        "docs/printed.md": '# A\n\n«```python exec="on"»\nprint("[3]" + "{= 1 + 1}")\n```',
        "docs/absent.md": "# Absent\n\n::: library.fine\n\n«::: library.absent»",
    }
    assert_ranges(project, files)


FORMULA = r"$\textcolor{nocolour}{[2]{= 1 + 1}}$"
FRAME = '<iframe src="film.html"></iframe>'
UNFIT = f"""# Unfit

[^early]: A note with «漢 and «{FORMULA}.

Not `{FRAME}`, `![a](broken.png)`, <!-- 漢 --> [a link](broken.png) or [2]{{= len("漢字")}}.

<div class="gs-screen-only" markdown>
漢 {FORMULA} ![a](broken.png) {FRAME}
</div>

    {FRAME}

Here «漢[^early], «&#28450;, «{FORMULA}, «$\\text{{漢}}$, «:smile:,
![漢](«broken.png) and ![b][ref].

[ref]: «broken.png

«{FRAME}

<p><img class="gs-screen-only" src="broken.png"> «<img src="broken.png"> «<input></p>

- [x] A mermaid.

«```mermaid
graph
```

```text
«漢
```

--8<-- "part.md"

::: library.fine

«::: library.unfit

«{block("print('漢')")}
/// glossary
///
"""


def test_in_an_export(project):
    mermaid = "{name: mermaid, class: mermaid, format: FORMAT}"
    project.configure(
        plugins=[*PLUGINS, {"geomsan-book": {"glossary": "terms.yml"}}, MKDOCSTRINGS],
        markdown_extensions=[
            *("footnotes", "md_in_html", "pymdownx.snippets", "pymdownx.emoji"),
            *("pymdownx.tasklist", {"pymdownx.superfences": {"custom_fences": ["MERMAID"]}}),
        ],
    )
    formatter = "!!python/name:pymdownx.superfences.fence_code_format "
    project.replace("mkdocs.yml", "MERMAID", mermaid.replace("FORMAT", formatter))
    cells = prose(f"`{FRAME}` 字\n\n«{FRAME}"), code("x = 1"), prose("Again ![a](«broken.png)")
    files = {
        "docs/index.md": UNFIT,
        "part.md": f"Included «漢 and «{FORMULA}.",
        "docs/notes.ipynb": notebook(*cells).replace("字", "«字"),
        "library.py": DOCSTRINGS,
        "terms.yml": "- {term: a, definition: Fine.}\n- «{term: b, definition: 漢}",
        "docs/broken.png": "not a picture",
    }
    write(project, files)
    result = project.geomsan("export", "pdf")
    assert [each[:3] for each in result.findings] == marked(files, "«"), result.output


LONG = "a" * 60
TABLES = f"""# Tables

[^early]: A note.

    | a |
    | - |
    | b |

A word[^early], {LONG}, and a rule below.

---

<div class="gs-screen-only" markdown>
| {LONG} |
| - |
</div>

«| {LONG} |
| - |
| - |
| - |

a | b
--|--
1 | 2

«<table><tr><td>{LONG}</td></tr></table>

!!! note

    «{LONG} | b
    :-- | --:
    1 | 2
"""


def test_of_a_table_that_is_too_wide(project):
    project.configure(
        plugins=[{"geomsan": {"export": {"page_size": "90x120mm", "font_size": 24}}}],
        markdown_extensions=["md_in_html", "admonition", "footnotes"],
    )
    write(project, files := {"docs/index.md": TABLES})
    result = project.geomsan("export", "pdf")
    assert [each[:3] for each in result.findings] == marked(files, "«"), result.output
