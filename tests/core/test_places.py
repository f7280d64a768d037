"""A finding stands at its own text, however often the same text is written elsewhere.

In these files a finding runs from « to ». An export prints only where each one starts.
"""

import re

import pytest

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
