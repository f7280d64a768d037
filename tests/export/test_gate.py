"""An export is a gate: what is wrong or would be lost stops it, and the last file stays."""

import shutil

import pytest

from exporting import FORMATS, WAVE, squeezed, text_of
from geomsan.export import formats
from geomsan.export.copy.folder import write_folder
from geomsan.model.findings import CannotRun
from support import block

UNFIT = f"""# Unfit

A face 😀 and 漢.

$\\nosuch x$ and $\\textcolor{{nocolour}}{{[2]{{= 1 + 1}}}}$

<iframe src="film.html"></iframe>

![Far](https://example.org/far.png)

![Broken](broken.png)

{block("print(chr(0x1F600))")}"""
UNFIT += block("print('<div></div><script>draw()</script>')", 'html="true"')
UNFIT += "![Drawn](drawn.svg)"


def test_what_a_format_cannot_hold_is_a_finding_at_its_line(project):
    project.configure(markdown_extensions=[{"pymdownx.arithmatex": {"generic": True}}])
    project.write({"docs/index.md": UNFIT, "docs/broken.png": "not a picture", "book.pdf": "last"})
    project.write({"docs/drawn.svg": WAVE.replace("물결", "字")})
    result = project.geomsan("export", "pdf", "epub")
    assert result.status == 1
    expected = [
        (3, 8, "no font has 😀"),
        (3, 14, "no font has 漢"),
        (5, 1, "Undefined control sequence"),
        (5, 17, "`nocolour` is not a colour"),
        (7, 1, "`<iframe>` has no form on paper"),
        (9, 8, "on another site"),
        (11, 11, "`broken.png` cannot be exported"),
        (13, 1, "no font has 😀"),
        (17, 1, "output that a script draws"),
        (21, 10, "no font has 字"),
    ]
    assert [finding[1:3] for finding in result.findings] == [each[:2] for each in expected]
    for finding, (*_, words) in zip(result.findings, expected, strict=True):
        assert words in finding[4]
    assert project.read("book.pdf") == "last"
    assert not (project.root / "book.epub").exists()


def test_what_would_be_too_small_to_read_is_a_finding(project):
    project.configure(
        plugins=[{"geomsan": {"export": {"page_size": "90x120mm", "font_size": 24}}}],
        markdown_extensions=[{"pymdownx.arithmatex": {"generic": True}}],
    )
    formula = f"$$ \\frac{{{'x + ' * 30}x}}{{2}} $$"
    project.write({"docs/index.md": f"# T\n\n{formula}\n\n| {'a' * 60} |\n| - |\n| b |"})
    findings = project.geomsan("export", "pdf").findings
    assert [(each[1], "too small" in each[4]) for each in findings] == [(3, True), (5, True)]


def test_drift_stops_it(project):
    project.write({"docs/index.md": "[3]{= 1 + 1}", "out/a.docx": "last"})
    result = project.geomsan("export", "docx", "-o", "out/a.docx")
    assert (result.status, [finding[3] for finding in result.findings]) == (1, ["drift"])
    assert project.read("out/a.docx") == "last"


def test_two_exports_give_the_same_bytes(exported, tmp_path):
    first = exported("theorems")
    again = first.copy_to(tmp_path / "elsewhere")
    again.env = {"TZ": "Asia/Seoul", "PYTHONHASHSEED": "7"}
    assert again.geomsan("export", *FORMATS, "-o", "again").status == 0
    for kind in FORMATS:
        assert (again.root / f"again.{kind}").read_bytes() == (
            first.root / f"book.{kind}"
        ).read_bytes()


def test_the_authors_own_font(project):
    import matplotlib

    options = {"fonts": {"body": "serif.ttf"}, "page_size": "6x9in", "font_size": 11}
    project.configure(plugins=[{"geomsan": {"export": options}}])
    project.write({"docs/index.md": "# Title\n\nWords, 한글."})
    missing = project.geomsan("export", "pdf")
    assert (missing.status, "there is no file serif.ttf" in missing.stderr) == (2, True)
    shutil.copy(
        f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSerif.ttf", project.root / "serif.ttf"
    )
    assert project.geomsan("export", "pdf").status == 0
    assert b"DejaVuSerif" in (project.root / "book.pdf").read_bytes()
    assert "Words,한글." in squeezed(text_of(project.root / "book.pdf"))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    with pytest.raises(CannotRun, match=r'pip install "geomsan\[export\]"'):
        formats.require_extra("pdf")


def test_the_folder_loses_only_what_an_export_wrote(tmp_path):
    out, docs = tmp_path / "out", tmp_path / "docs"
    write_folder(out, {"a.md": b"a", "old/b.md": b"b"}, docs)
    (out / "mine.md").write_text("mine")
    write_folder(out, {"a.md": b"new"}, docs)
    assert sorted(path.name for path in out.rglob("[!.]*")) == ["a.md", "mine.md"]
    with pytest.raises(CannotRun, match="would be overwritten"):
        write_folder(out, {"a.md": b"newer", "mine.md": b""}, docs)
    assert [(out / name).read_text() for name in ("a.md", "mine.md")] == ["new", "mine"]
    with pytest.raises(CannotRun, match="in the docs folder"):
        write_folder(docs / "plain", {}, docs)
