"""What `fix` writes into a sentence, and the same as a finding's edit. Nothing here runs code."""

import random
import re
import unicodedata
from datetime import date
from fractions import Fraction

import pytest
from markdown import Markdown

from geomsan.analysis import names
from geomsan.analysis.chance import Luck
from geomsan.checking.judge import judge
from geomsan.checking.plan import Plan
from geomsan.model.page import spliced
from geomsan.model.results import Computed, PageResult
from geomsan.model.source import file_lines
from geomsan.numbers import as_fraction, dates
from geomsan.reading.corrections import correction
from geomsan.reading.reader import Reader
from geomsan.reading.wording import Unwritable, shown

READER = Reader(Markdown(extensions=["pymdownx.superfences"]), ".", None)


def read(text):
    page = READER.read("a.md", file_lines("a.md", text))
    return page, next(tie for tie in page.ties if "x" in tie.expression)


def fixed(text, value):
    page, tie = read(text)
    parts = correction(page, tie, value).parts
    return spliced(page.source.text, [(*span, new) for span, new in parts])


def finding(text, value, **options):
    page, tie = read(text)
    plan = Plan(page)
    result = PageResult({plan.key(tie): Computed(value)})
    return judge(plan, result, [page], False, **options).at[tie.start]


WRITTEN = [
    ("$[0.3]{= x}^2$", -0.5, "$[(-0.5)]{= x}^2$"),
    ("$[(-0.3)]{= x}^2$", -0.5, "$[(-0.5)]{= x}^2$"),
    ("$([0.3]{= x})^2$", -0.5, "$([-0.5]{= x})^2$"),
    ("**[0.3]{= x}**²", -0.5, "**[(-0.5)]{= x}**²"),
    ("[0.3]{= x}<sup>2</sup>", -0.5, "[(-0.5)]{= x}<sup>2</sup>"),
    (r"$\mathbf{[0.3]{= x}}^2$", -0.5, r"$\mathbf{[(-0.5)]{= x}}^2$"),
    (r"$a\,[0.3]{= x}$", -0.5, r"$a\,[(-0.5)]{= x}$"),
    ("$1 + [0.3]{= x}$를", -0.6, "$1 + [(-0.6)]{= x}$을"),
    (r"$a \approx [0.3]{= x}$", -0.5, r"$a \approx [-0.5]{= x}$"),
    ("$e^{[0.3]{= x}}$", -0.5, "$e^{[-0.5]{= x}}$"),
    ("1/[0.5]{= x}", 2e-30, "1/[(2 × 10⁻³⁰)]{= x}"),
    ("a\n\n- [0.3]{= x}", -0.5, "a\n\n- [-0.5]{= x}"),
    ("-[0.3]{= x}", 0.5, "-[0.5]{= x}"),
    ("[]{= 100 * x}%", 0.5, "[0.5]{= 100 * x}%"),
    ("[0.91]{= x}, 95% CI", 0.2, "[0.20]{= x}, 95% CI"),
    ("[0.3]{= x} ** 2", -0.5, "[(-0.5)]{= x} ** 2"),
    ("[0.4]{= x}%", 0.5, "[0.5]{= x}%"),
    ("[45.0]{= x}%", 52.31, "[52.3]{= x}%"),
    ("[12.5]{= x} 프로그램", 0.3, "[0.3]{= x} 프로그램"),
    ("[3]{= x}만 명", 4, "[4]{= x}만 명"),
    ("[]{= x}원", 288806.66, "[288806.7]{= x}원"),
    ("[1,000]{= x}명", 1003, "[1,003]{= x}명"),
    ("[40]{= x}세", 41, "[41]{= x}세"),
    ("[두]{= x} 번째", 1, "[첫]{= x} 번째"),
    ("[첫]{= x} 번째", 3, "[세]{= x} 번째"),
    ("[첫]{= x}째", 2, "[둘]{= x}째"),
    ("[셋]{= x}째", 12, "[열두]{= x}째"),
    ("[다섯]{= x}째", 13, "[열셋]{= x}째"),
    ("[2024-03-01]{= x}([금]{= w})", date(2024, 3, 5), "[2024-03-05]{= x}([금]{= w})"),
    ("[2024-03-01]{= x}(금)", date(2024, 3, 8), "[2024-03-08]{= x}(금)"),
    ("그러므로 [2]{= x}가 된다", 3, "그러므로 [3]{= x}이 된다"),
    ("$n = [2]{= x}$면 된다", 3, "$n = [3]{= x}$이면 된다"),
    ("[0.2]{= x}면 된다", 0.3, "[0.3]{= x}이면 된다"),
    ("[2]{= x}면서", 3, "[3]{= x}이면서"),
    ("p [< 0.001]{= x}이다", 0.024, "p [= 0.024]{= x}이다"),
    ("$p [= 0.024]{= x}$를", 0.0002, "$p [< 0.001]{= x}$을"),
    ("[< 10]{= x}", 10.4, "[= 10.4]{= x}"),
    ("[≥ 80%]{= x}", 0.7996, "[= 79.96%]{= x}"),
    ("[< 0.05]{= x}", 0.0504, "[= 0.0504]{= x}"),
    ("p < [0.05]{== x}", 0.01, "p < [0.01]{== x}"),
    ("p ≤ [0.001]{= x}", 0.0309, "p ≤ [0.031]{= x}"),
    ("[30]{= x}명 이상", 41, "[41]{= x}명 이상"),
    ("[[2]{= x} < 3]{? y}", 1, "[[1]{= x} < 3]{? y}"),
    ("a -> [2]{= x}, 이상치", 3, "a -> [3]{= x}, 이상치"),
    ("averaged over [20]{= x} runs", 30, "averaged over [30]{= x} runs"),
    ("(0.1,[0.5]{= x})", 0.7, "(0.1,[0.7]{= x})"),
    ("3:[15]{= x}", 20, "3:[20]{= x}"),
    ("[1.5]{= x}e-5", 4.0, "[4.0]{= x}e-5"),
    ("[2]{= x}nd", 1, "[1]{= x}st"),
    ("[1]{= x}<sup>st</sup>", 112, "[112]{= x}<sup>th</sup>"),
    (r"$[4]{= x}^{\text{th}}$", 23, r"$[23]{= x}^{\text{rd}}$"),
    ("[1,200여]{= x}가", 1300, "[1,300]{= x}이"),
    ("[2024년 3월 1일]{= x}은", date(2025, 1, 2), "[2025년 1월 2일]{= x}은"),
    ("[2024-03-02]{= x}는", date(2024, 3, 3), "[2024-03-03]{= x}은"),
    ("> [1.2 ×\n> 10⁻³]{= x}", 3.1e-7, "> [3.1 ×\n> 10⁻⁷]{= x}"),
]
LEFT = {
    "factor of 100": [
        *(("[]{= x}" + after, 0.125) for after in ("%", " %p", "퍼센트", " per cent")),
        *(("[12.5]{= x}" + after, 0.2) for after in (" percent", "프로", "~30%", " to 30 %")),
        *(("[12.5]{= x}" + after, 0.2) for after in ("–[30]{= q}%", " ± 1.5%", ", 20 and 30%")),
        *((text, 0.4567) for text in ("**[45.0]{= x}**%", r"$[45.0]{= x}\,\%$", "$[45.0]{= x}$%")),
        ("[[45.0]{= x}]{? a}%", 0.4567),
        ("| a | 정확도 (%) |\n| - | - |\n| b | [45.0]{= x} |", 0.4567),
        ("[150]{= x}%", 1.62),
        ("[2.5]{= x}%", 0.9),
        ("[12.5]{= x}(%)", 0.2),
        ("[12.5%]{= x}", 45.67),
    ],
    "include the unit": [
        *(("[3]{= x}" + after, 41000) for after in ("만 명", "만원", " thousand", " × 10⁴")),
        ("[]{= x}억", 3.5e8),
        *(("[1.1]{= x}" + after, 1234567.891) for after in (" bn", "B", "-million")),
        ("[1.5]{= x}e-5", 0.00004),
        ("[3.0]{= x}‰", 0.004),
    ],
    "a sign stands before": [
        (before + "[0.3]{= x}", -0.5)
        for before in ("-", "a −**", "1 - ", "0.1–", "±", "영하 ", "&minus;", r"-\$", "−€")
    ],
    "round()": [
        ("[40]{= x}세", 39.836),
        ("[288,000]{= x}원", 288806.66),
        ("[288,000]{= x}원", 288806),
        ("[3]{= x}", 2.6),
    ],
    "makes the number a bound": [("[30]{= x}여 명", 34)],
    "braces": [("$2^[3]{= x}$", 12)],
    "part of a number": [
        *((text, 50) for text in ("0.[25]{= x}", "[3]{= x},000", "1,[200]{= x}", "[1]{= x},200")),
        *((text, 41000) for text in ("3만 [2000]{= x}원", "[3만]{= x} 2000원")),
        *((text, 8) for text in ("[twenty]{= x}-one", "twenty-[one]{= x}")),
    ],
    "weekday": [
        (text.replace("@", "[2024-03-01]{= x}"), date(2024, 3, 5))
        for text in ("@(금)", "**@** 금요일에", "Friday, @", "Fri. @", "@ (Fri)", "@, a Friday")
    ],
    "reword it": [("[첫]{= x} 해", 2)],
    "part of a time": [("3:[15]{= x}", 5), ("3:[15]{= x}", 75)],
    "move the sign into the brackets, as in": [
        (text.replace("@", "[0.001]{= x}"), 0.0312)
        for text in (
            *("p < @", "$p < @$", "p &gt; **@**", "p ≤ @", r"$p \le @$", "p <= @"),
            *("less than\n@", "at most @", "@ 미만", "@점 이하", "@보다 작다", "@ or less"),
        )
    ]
    + [("[0.001]{= x} 이상", 0.0316)],
    "compared with another number": [("$[0.5]{= x} > 0.3$", 0.2), ("0.3 < [0.5]{== x}", 0.2)],
}


@pytest.mark.parametrize(("text", "value", "expected"), WRITTEN)
def test_writes_what_means_the_value(text, value, expected):
    assert fixed(text, value) == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_findings_edit_is_what_fix_writes(form):
    for text, value, expected in WRITTEN:
        lines = unicodedata.normalize(form, text).split("\n")
        for start, end, new in reversed(finding("\n".join(lines), value).edit):
            line = lines[start.line - 1]
            lines[start.line - 1] = line[: start.column - 1] + new + line[end.column - 1 :]
        assert "\n".join(lines) == unicodedata.normalize(form, expected)


@pytest.mark.parametrize(
    ("text", "value", "reason"), [(*case, why) for why, cases in LEFT.items() for case in cases]
)
def test_leaves_what_could_mislead_and_says_why(text, value, reason):
    with pytest.raises(Unwritable, match=re.escape(reason)):
        fixed(text, value)
    found = finding(text, value)
    assert reason in found.detail
    assert not found.edit


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("-[0.3]{= x}", -0.5, "(-0.5)"),
        ("$[0.3]{= x}^2$", -0.5, "(-0.5)"),
        ("$y = [0.3]{= x}$", -0.5, "-0.5"),
        ("$2^[3]{= x}$", 12, "{12}"),
    ],
)
def test_sliders_and_the_preview_show_what_means_the_value(text, value, expected):
    assert shown(*read(text), value) == expected


def slid(text, value):
    """The findings, once a slider moves the tie from what is written to the value."""
    text = f"/// explore\n    k: {{values: [0, 1]}}\n\n{text}\n///\n"
    page, tie = read(text)
    plan = Plan(page)
    start = dates.read(tie.written) or as_fraction(tie.written)
    positions = [{plan.key(tie): Computed(each)} for each in (start, value)]
    return judge(plan, PageResult(positions[0], {0: positions}), [page], False).findings


def test_a_slider_is_refused_the_words_that_fix_is():
    # The start has shown the scale and the sign to be right, and any value has some form.
    harmless = ("factor", "include", "a sign", "round", "braces", "reword")
    for reason, cases in LEFT.items():
        for text, value in (case for case in cases if "[]" not in case[0]):
            found = slid(text, value)
            if reason.startswith(harmless):
                assert not found, text
                continue
            assert [(each.code, each.edit) for each in found] == [("bad-slider", ())], text
            assert reason in found[0].message
            assert "at k = 1" in found[0].message


def test_a_slider_may_show_what_fix_would_write():
    for text, value, _ in WRITTEN:
        if not re.search(r"\[]|\[<|여]", text):  # Those are not true of the number they name.
            assert not slid(text, value), text


@pytest.mark.parametrize(
    "text",
    [
        "신문 @면 기사",
        "종로@가 역",
        "을지로 @가",
        "@가 백신",
        "@과 끝",
        "제@과",
        "공단@로",
        "@지 선다",
    ],
)
def test_a_noun_is_kept_and_pointed_out(text):
    old, new = (3, 2) if text == "제@과" else (2, 4) if "과" in text else (2, 3)
    before, after = (text.replace("@", f"[{number}]{{= x}}") for number in (old, new))
    assert fixed(before, new) == after
    assert "may be a noun" in correction(*read(before), new).note


def test_a_drawn_value_has_no_edit():
    assert not finding("[1]{= x}", 2, unseeded=True).edit


@pytest.mark.parametrize(
    ("code", "lucky", "steady"),
    [
        ("import random\nn = 6\nx = random.randint(1, n)\ny = x + 1\nz = n * 2", "x y", "n z"),
        ("from random import shuffle as mix\na = [1]\nb = a\nmix(b)\nc = [2]", "a b", "c"),
        ("import numpy as np\na = np.random.rand()\nb = np.ones(2).sum()", "a", "b np.pi"),
        ("import numpy as np\nr = np.random.default_rng(0)\na = r.normal()", "", "a"),
        ("import dice\na = 1\nif dice.throw():\n    a = 2\nb = a", "a b unknown", "len('a')"),
        (
            "import random\nopen('f', 'w').write(str(random.random()))\na = open('f').read()",
            "a",
            "",
        ),
        ("import dice\ndef f():\n    global a\n    a = dice.throw()\na = 0\nf()", "a f()", ""),
        ("import random\nx, y = random.random(), 0\na = [1]\ndisplay(x)\ndisplay(a)", "x", "a"),
        ("from IPython.display import display\na = [1]\ndisplay(a)", "", "a"),
    ],
)
def test_follows_a_draw_through_the_names(code, lucky, steady):
    luck = Luck([names.parsed(code)], is_alone=True)
    assert [e for e in f"{lucky} {steady}".split() if luck.reaches(e)] == lucky.split()


# The oracle: a sentence as it is published, evaluated as school arithmetic. It shares no code with
# the tool. Each frame comes with what it states when the tie stands for v.
FRAMES = {
    "@": lambda v: v,
    "**@**": lambda v: v,
    "$@^2$": lambda v: v**2,
    "@²": lambda v: v**2,
    "$(@)^{2}$": lambda v: v**2,
    "-@": lambda v: -v,
    "$1 - @$": lambda v: 1 - v,
    "1 + @": lambda v: 1 + v,
    "$3@$": lambda v: 3 * v,
    r"$3 \times @^2$": lambda v: 3 * v**2,
    "1/@": lambda v: 1 / v,
}
STYLES = ["", "0.3", "−0.25", "12", "1,000", "2.8e-4", "1.25 × 10⁻³", "12.5%", "(-0.5)"]
PER_CENTS = [
    "@%",
    "**@** %",
    r"$@\%$",
    "@ percent",
    "@프로",
    "@퍼센트",
    "@~99%",
    "@ to 99 per cent",
]


def stated(markdown):
    text = re.sub(r"\[|\]\{= [^}]*\}|[$*,]|(?:~| to )99", "", markdown).replace("−", "-")
    per_cent = "/100" if re.search(r"[0-9] (?:×|\\times) 10[⁻⁰-⁹¹²³^]", text) else "e-2"
    text = re.sub(r" ?(?:\\?%|per ?cent|프로|퍼센트)", per_cent, text)
    raised = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^({power[0].translate(raised)})", text)
    for tex, python in [(r"\times", "*"), ("×", "*"), ("^", "**"), ("{", "("), ("}", ")")]:
        text = text.replace(tex, python)
    text = re.sub(r"(?<=[0-9])\(", "*(", text)
    return eval(re.sub(r"[0-9.]+(?:e[-+]?[0-9]+)?", r"F('\g<0>')", text), {"F": Fraction})


def test_the_sentence_that_fix_writes_states_the_value():
    rng, written = random.Random(11), 0
    for _ in range(1500):
        frame, style = rng.choice(list(FRAMES)), rng.choice(STYLES)
        size = 10.0 ** rng.choice([-25, -6, -1, 0, 1, 3, 6])
        value = rng.choice([-1, 1]) * rng.uniform(1, 9.9) * size
        if frame == "$3@$" and value > 0:  # Digits that touch were never a product.
            continue
        try:
            sentence = fixed(frame.replace("@", f"[{style}]{{= x}}"), value)
        except Unwritable:
            continue
        written += 1
        # One significant digit is the least that is ever written.
        bounds = sorted(FRAMES[frame](Fraction(value) * by) for by in (Fraction(2, 3), 2))
        assert bounds[0] <= stated(sentence) <= bounds[1], (sentence, value)
    assert written > 1000


def test_a_per_cent_that_fix_writes_states_the_share():
    rng, written = random.Random(12), 0
    for _ in range(500):
        before, share = rng.uniform(0.05, 0.99), rng.uniform(0.05, 0.99)
        style = rng.choice(["", f"{100 * before:.1f}"])
        expression, value = rng.choice(
            [("x", share), ("100 * x", 100 * share), ("xs", 100 * share)]
        )
        try:
            sentence = fixed(
                rng.choice(PER_CENTS).replace("@", f"[{style}]{{= {expression}}}"), value
            )
        except Unwritable:
            continue
        written += 1
        assert abs(stated(sentence) - share) <= 0.00051, (sentence, share)
    assert written > 250
