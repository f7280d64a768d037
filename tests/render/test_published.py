"""What sliders, origins and figures put in the site, and what they keep out of it."""

import json
import re

import pytest

from geomsan.render.sliders.packing import Pool
from support import block

LIGHT = {"name": "mkdocs", "highlightjs": False}


def everything(project):
    return b"".join(project.site_bytes().values())


def snippet_pages(project):
    return {name for name in project.site_bytes() if name.startswith("snippets/")}


def test_only_the_code_that_a_tie_needs_is_published(korean):
    assert snippet_pages(korean) == {
        f"snippets/{name}.py.html" for name in ("model", "constants", "stats/gaps")
    }
    site = everything(korean)
    for secret in (b"CONCEALED", b"UNNEEDED-BLOCK", b"UNUSED-SNIPPET", b"PAGE-WITHOUT-TIES"):
        assert secret not in site
    assert "gs-" not in korean.html()
    assert korean.html("origins").count('class="gs-listing ') == 2
    assert "snippets/" not in korean.read("site/sitemap.xml")


def test_search_has_the_text_and_none_of_the_apparatus(korean, plain):
    index = korean.read("site/search/search-index.js")
    assert "값은 2를 고른" in index
    assert not re.search("개수|다시 계산했다|숨은 코드|import math|def scale", index)
    index = plain.read("site/search/search_index.json")
    assert "The area is" in index
    assert not re.search("Sliderword|hiddenword|Recomputed", index)
    assert "hiddenword" in plain.read("site/index.html")


def test_names_are_followed_as_python_would(project, code_behind):
    project.configure(theme=LIGHT, plugins=[{"geomsan": {"origins": "full"}}]).write(
        {
            "private.py": "SALARY = 5\nNOTE = 'OUTSIDE-SNIPPETS'\n",
            "snippets/quiet.py": "LEVEL = 6\nNOTE = 'CONCEALED-IMPORT'\n",
            "docs/index.md": block("a = 1\nb = 2\nk = 0\nrow = 'SHADOWED'")
            + block("a = 3\ndef f(b):\n    a = b\n    return a * k")
            + block("k = 7")
            + block("def grow(to, by):\n    to.append(by)\nv, w = [], 1\ngrow(v, w)\nrepr(v)")
            + block("for row in [1, 2]:\n    last = row")
            + block("import sys\nsys.path.append('.')\nfrom private import SALARY")
            + block("from quiet import LEVEL  # markdown-exec: hide")
            + "[3]{= a} [7]{= f(1)} [2]{= last} [5]{= SALARY} [6]{= LEVEL} "
            + "[1]{= v[0] * w} "
            + "[3]{= sys.version_info[0]}\n\n/// explore\n    x: {values: [1, 2]}\n\n"
            + block("k = x")
            + "[1]{= k + 0} [1]{= x}\n///\n\n[7]{= k}\n\n"
            + block("k = 8", 'session="other"')
            + "[11]{= k + a}\n\n"
            + block("a = 'LATER'"),
        }
    )
    assert project.build("--strict").status == 0
    page = project.read("site/index.html")
    assert code_behind(page) == {
        "a": ["a = 3"],
        "f(1)": ["def f(b)"],
        "last": ["for row in [1, 2]:"],
        "SALARY": [],
        "LEVEL": [],
        "v[0] * w": ["grow(v, w)", "v, w = [], 1"],
        "sys.version_info[0]": [],
        "k + 0": ["k = x"],
        "x": ["x"],
        "k": ["k = 7"],
        "k + a": ["k = 8", "a = 3"],
    }
    assert not re.search(b"SHADOWED|LATER|OUTSIDE-SNIPPETS|CONCEALED-IMPORT", everything(project))


def test_a_linked_snippet_is_read_anew_and_a_bad_link_is_a_finding(project):
    project.configure(theme=LIGHT).write(
        {
            "docs/part/page.md": "[code](<../../snippets/표 하나.toml>)\n",
            "snippets/표 하나.toml": "word = 'before'\n",
            "secret.txt": "",
        }
    )
    assert project.build("--strict").status == 0
    assert 'href="../../snippets/%ED%91%9C%20%ED%95%98%EB%82%98.toml.html"' in project.read(
        "site/part/page/index.html"
    )
    project.replace("snippets/표 하나.toml", "before", "afterwards")
    assert project.build("--strict").status == 0
    assert "afterwards" in project.read("site/snippets/표 하나.toml.html")

    (project.root / "snippets/표 하나.toml").unlink()
    (project.root / "snippets/out.txt").symlink_to(project.root / "secret.txt")
    project.write({"docs/index.md": "\n[out](../snippets/out.txt)\n"})
    assert [(path, line, text[-12:]) for path, line, _, _, text in project.check().findings] == [
        ("docs/index.md", 2, "ppets folder"),
        ("docs/part/page.md", 1, "s not a file"),
    ]


def test_with_origins_off_only_sliders_are_left(project):
    project.configure(theme=LIGHT, plugins=[{"geomsan": {"origins": False}}]).write(
        {
            "snippets/shapes.py": "SECRETNAME = 1 / 3\n",
            "docs/index.md": block("from shapes import SECRETNAME")
            + "/// explore\n    x: {values: [1, 2]}\n\n[0.33]{= x * SECRETNAME}\n///\n",
        }
    )
    assert project.build("--strict").status == 0
    site = everything(project)
    assert b'"0.67"' in site
    assert not re.search(b'SECRETNAME|0.6666|class="gs-colophon"', site)


def test_a_formula_that_cannot_follow_its_slider_is_a_finding(project):
    page = "/// explore\n    x: {values: [1, 2]}\n\n$y = [5]{= 5}$ and $x = [1]{= x}$\n///\n"
    [(_, line, column, kind, message)] = project.write({"docs/index.md": page}).check().findings
    assert (line, column, kind) == (4, 25, "syntax")
    assert "geomsan-book" in message


@pytest.mark.slow
def test_words_that_a_slider_could_make_wrong_are_a_finding(project):
    page = (
        "/// explore\n    x: {values: [3, 1]}\n\nSo [3]{= x} > 2.\n\n"
        "[So [3]{= x} > 2]{? x > 2}, and [5]{= 5} > 2.\n///\n\nAnd [3]{= 3} > 2.\n"
    )
    [(_, line, column, _, message)] = project.write({"docs/index.md": page}).gates()
    assert (line, column) == (4, 4)
    assert message.startswith("a slider makes this 1, at x = 1, and it is compared")
    assert project.geomsan("fix").status == 1
    assert project.read("docs/index.md") == page


def test_a_region_that_markdown_does_not_make_is_a_finding(project):
    page = "<div>\n/// explore\n    x: {values: [1, 2]}\n\n[1]{= x}\n///\n</div>\n"
    [(_, line, _, _, message)] = project.write({"docs/index.md": page}).check().findings
    assert line == 2
    assert "without its sliders" in message


def test_what_would_break_at_another_position_is_a_finding(project):
    page = (
        "/// explore\n    x: {values: [0, 1]}\n\n$[a]{= ['a', '^^'][x]}$\n\n"
        + block("print(x, '[@eq-a]')")
        + "///\n\n$$a$$ {#eq-a}\n"
    )
    project.configure(plugins=["geomsan", "geomsan-book"]).write({"docs/index.md": page})
    formula, output = project.check().findings
    assert (formula[1], output[1]) == (4, 6)
    assert "bad formula at another position" in formula[4]
    assert "cannot hold a reference" in output[4]


def test_what_positions_share_is_stored_once(korean):
    data = max(
        (korean.root / "site/assets/geomsan/positions").iterdir(), key=lambda p: p.stat().st_size
    )
    pieces = json.loads(data.read_text().partition("=")[2])["pieces"]
    glyphs = re.findall(r'<path id="([^"]+)"', "".join(pieces))
    assert len(glyphs) == len(set(glyphs)) > 5
    assert "log.append" not in re.sub("<[^>]*>", "", "".join(pieces))


def test_packing_gives_every_text_back():
    pool = Pool()
    texts = ["", "a < b\nc", "<g>\n<p>1</p>\n<p>1</p></g>", "<g>\n<p>2</p>\n<p>1</p></g>", "\n\n"]
    for text in texts:
        runs = pool.pack(text)
        spans = zip(runs[::2], runs[1::2], strict=True)
        assert "".join("".join(pool.pieces[start:end]) for start, end in spans) == text


def test_hangul_and_the_minus_sign_are_drawn_from_real_glyphs(korean):
    figure = korean.html("sliders").partition('class="gs-figure"')[2].partition("</svg>")[0]
    glyphs = re.findall(r'<path id="g\d+-0-([^"]+)" d="([^"]+)"', figure)
    assert not [name for name, _ in glyphs if "LastResort" in name]
    hangul = {outline for name, outline in glyphs if name.startswith("Pretendard")}
    assert len(hangul) == len({*"기울기2"})
    # The ticks −2, 0, 2 and 4.
    assert len([name for name, _ in glyphs if name.startswith("DejaVu")]) == len("−024")
