"""The main job on our own book: no tied number can move unnoticed."""

import re
from fractions import Fraction

import pytest

from geomsan.numbers import as_fraction

# Written apart from the tool's own grammar, so that a tie which the tool overlooks is noticed.
VALUE_TIE = re.compile(r"\[([^\[\]\n]*)\]\{(==?|~) ([^\n]*?)\}")


def chapters(project):
    paths = [*project.root.glob("docs/**/*.md"), *project.root.glob("docs/**/*.ipynb")]
    return [path for path in paths if "manual" not in path.parts]


def moved(written, mode):
    """The smallest change that the tie must notice: a little more than its tolerance."""
    digits = re.match(r"(\D*\d+(?:[.,]\d+)*?\.?\d*?)(\d)(?![\d.,])(.*)|(\D*)(\d)(.*)", written)
    if re.match(r"10[\^⁻⁰¹²³⁴-⁹]", written):  # A bare power of ten.
        return "10^{-33}"
    if not digits:
        return "칠백" if as_fraction(written) else f"{written}말"
    if mode == "~":
        return str(int(abs(as_fraction(written)) * Fraction(3, 2)) + 2)
    before, last, after = digits.groups()[:3] if digits[2] else digits.groups()[3:]
    # By two, since at an exact half both neighbours hold.
    return f"{before}{int(last) + (2 if int(last) < 8 else -2)}{after}"


def test_the_site_shows_the_headline_numbers_computed(built_book):
    for page, number in (("distance/fisher", "1.758"), ("entropy/mutual-information", "0.192")):
        assert re.search(rf'class="gs-tie[^>]*>{re.escape(number)}<', built_book.html(page))


@pytest.mark.slow
def test_moving_every_tied_number_fails_every_gate_at_its_line(built_book, tmp_path):
    project = built_book.copy_to(tmp_path / "book")
    expected = []
    for path in chapters(project):
        lines = path.read_text("utf-8").split("\n")
        for index, line in enumerate(lines):
            lines[index], count = VALUE_TIE.subn(
                lambda tie: f"[{moved(tie[1], tie[2])}]{{{tie[2]} {tie[3]}}}", line
            )
            expected += [(path.relative_to(project.root).as_posix(), index + 1, "drift")] * count
        path.write_text("\n".join(lines), "utf-8")
    assert len(expected) > 1000
    findings = project.check().findings
    assert [(path, line, kind) for path, line, _, kind, _ in findings] == sorted(expected)
    assert project.build().findings == findings
    # pytest computes afresh, so it gets one section.
    page = "docs/entropy/surprise.md"
    assert project.pytest(page).findings == [each for each in findings if each[0] == page]


def test_the_book_ties_every_quantity_and_waives_few(built_book):
    summary = built_book.check(
        "--require-ties", "--format", "json", "docs/entropy", "docs/distance", "docs/estimation"
    )
    counts = summary.json()["summary"]
    assert (summary.status, counts["untied"]) == (0, 0)
    assert counts["waived"] <= 0.03 * counts["ties"]


def test_no_tie_merely_repeats_its_number(built_book):
    for path in chapters(built_book):
        for tie in VALUE_TIE.finditer(path.read_text("utf-8")):
            assert re.search(r"[^\W\d]\w*", re.sub(r"\de-?\d", "", tie[3])), (path.name, tie[0])
