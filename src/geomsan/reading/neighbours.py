"""What stands beside a tie and changes the meaning of its number: a sign, a scale, a comparison."""

import re
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from geomsan.model.page import Page, Tie
from geomsan.model.patterns import deferred
from geomsan.numbers import english
from geomsan.numbers.korean.words import LARGE_UNITS, SMALL_UNITS
from geomsan.numbers.spelling import RAISED, TIMES, Exponent
from geomsan.numbers.values import power

PER_CENT = Fraction(1, 100)
_REACH = 400
# Markup that a reader does not see, other ties' expressions included.
_UNSEEN = deferred(
    r"""\]\{\ ?(?:==?|[~?@-])(?:[^{}]|\{[^{}]*+\})*+\} | \]\([^()\n]*+\) | \[\^[^\[\]]*+\] | \[
      | <!--.*?--> | </?(?!sup>)[A-Za-z][^<>]*+> | \{:?\ ?[.\#][A-Za-z][^{}]*+\}
      | \\(?:text|math|bold)[a-z]*+\{ | \\[,;:!\ ] | \\[()]
      | \*\*(?![0-9]|(?<=\ \*\*)\ ) | [$\u2060]
    """,
    re.VERBOSE,
)
_SPACE_ENTITY = deferred("&(?:nbsp|thinsp);")
_LINE_MARKERS = deferred(r"\n(?:[ \t>]|[-+*] )*+")
_MINUS = deferred(
    r"(?i)(?:(?:[-−－±∓]|\\pm|\\mp|&minus;|&plusmn;|minus|negative|마이너스|영하)\s*+|–)"
    r"(?:[A-Z]{0,2}(?:\\|[€£¥₩]|&#36;|&dollar;) ?)?\Z"  # Of \$, only the backslash is left.
)
_OPERATOR = deferred(r"(?:[+×÷/^]\s*+|[0-9)])\Z")
# In a formula, a signed number may follow only these without reading as a subtraction.
_OPENS_TERM = deferred(
    r"(?:\A|[=<>≈≤≥(,;:&|{]|\\\\|\\(?:approx|[lgn]eq?|[lg]t|sim(?:eq)?|equiv|to|in|q?quad"
    r"|left|\w*arrow)|\\begin\{[a-z*]++\}|[가-힣]\s*+\})[\s~]*+\Z"
)
_DIVIDES = deferred(r"(?:[/÷^√]|\\div)\s*+\Z")
_TAKES_ONE_TOKEN = deferred(r"(?:[_^]|\\sqrt|\\[cdt]?frac)\s*+\Z")
_RAISES = deferred(r"\s*+\^|[⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿ]|<sup>|\*\*[0-9]| \*\* ")
# The rest of 12.5~30%, 12.5 ± 0.3% or 10, 20 and 30%, whose one unit serves each number.
_MORE_NUMBERS = deferred(
    r"(?:\s*+(?:[-–—~∼～〜±·/]|\\pm|\\sim|\+/-|,? ?(?:to|and|or)\b|,"
    r"|에서|부터|내지|또는|[과와]|이?나)"
    r"\s*+[-−]?[0-9.]*+){0,6}+\)?[\s~}]*+\(?"
)
_PER_CENT = deferred(
    r"(?i)\\?[%％](?! ?(?:CI\b|confidence|credible|신뢰))|&(?:percnt|#37);|퍼센트"
    r"|프로(?![그젝세토필모파듀바])|-?per[- ]?cent(?!ile)|p(?:ct|p)\b"
)
_PER_MILLE = deferred(r"‰|퍼밀|per ?mille")
_KOREAN_UNIT = deferred(
    r"([십백천]?+)([만억조]?+)(?:(?![가-힣])|[명원개건회번여배년톤]|달러|가구|마리)"
)
_SCALES = {
    **english.SCALES,
    "hundred": 2,
    "mn": 6,
    "mln": 6,
    "bn": 9,
    "bln": 9,
    "tn": 12,
    "trn": 12,
}
_ENGLISH_UNITS = {"k": 3, "K": 3, "M": 6, "B": 9} | {
    spelt: place for name, place in _SCALES.items() for spelt in (name, name.capitalize())
}
_ENGLISH_UNIT = deferred(rf"({'|'.join(_ENGLISH_UNITS)})\b")
_TIMES_TEN = deferred(rf"{TIMES}10({RAISED})|([eE][-+−]?[0-9]++)")
# A number of which the tie, at the NUL, is a part: what comes before, the tie's text, what follows.
_UNITS = "(?:hundred|thousand|[mb]illion)"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_LARGER_NUMBER = deferred(
    rf"""[0-9]\.\0 | \0.*\0(?:\.[0-9]|,000)
      | (?<![0-9.])[0-9]{{1,3}}(?:,|\{{,\}})\0[0-9]{{3}}(?![0-9])
      | \0[0-9]{{1,3}}\0(?:,|\{{,\}})[0-9]{{3}}(?![0-9])
      | [0-9][십백천만억조]++\ ?\0[0-9][0-9,]*+[십백천만억]*+\0 | [천만억조]\0\ ?[0-9][0-9,천백만]
      | (?:{_TENS}-|{_UNITS}\ (?:and\ )?)\0[a-z]
      | {_TENS}\0-(?:one|two|three|four|five|six|seven|eight|nine|first|second|third|fifth|ninth)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HOUR = deferred(r"(?<![0-9.])[0-5]?[0-9]:\Z")
_MINUTES = deferred(r"[0-5][0-9](?:\.[0-9]++)?")
_DAY = r"\b(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?\b"
# On the markup, so that a weekday with a tie of its own does not count.
_WEEKDAY = deferred(
    rf"{_DAY}[.,*_\s]*+\0|\0[,(*_\s]*+(?:(?:a )?{_DAY}|[월화수목금토일](?:\)|요일))"
)
_SIGNS = {
    "≤": r"<=|[≤⩽≦]|\\leq?(?:slant)?|&le;",
    "≥": r">=|[≥⩾≧]|\\geq?(?:slant)?|&ge;",
    "<": r"[<≪]|\\l[tl]|&lt;",
    ">": r"(?<![-=])(?<!<sup)[>≫]|\\g[tg]|&gt;",
}
# Each relation with its words before the number, and after it and its unit.
_WORDS = {
    "≤": (
        r"at most|up to|not? (?:more|greater|higher|larger) than",
        r"이하|이내|or (?:less|fewer|lower|below)\b(?! than)",
    ),
    "≥": (
        r"at least|not? (?:less|fewer|lower|smaller) than|적어도",
        r"이상(?![치한적하값])|or (?:more|greater|higher|above)\b(?! than)",
    ),
    "<": (r"(?:less|fewer|lower|smaller) than|below|under", r"미만|보다 (?:작|낮|적)"),
    ">": (
        r"(?:more|greater|higher|larger) than|above|exceed(?:s|ed|ing)?"
        r"|(?<!ed )(?<!mean )(?<!sum )(?<!average )over",
        r"초과|넘[는었게어고지]|보다 (?:[크큰커컸]|높|많)",
    ),
}
_GAP = r"[\s~&\\€£¥₩]*+"
_UNIT = r"(?:\\?%p?|[가-힣]{1,3}?|\s?[A-Za-z]{1,12}+)??\s?"


class Comparison(NamedTuple):
    relation: str  # Of the other side to the tie: "<" in p < 0.05.
    has_number: bool  # The other side is one too.


def _seen(markup: str) -> str:
    return _UNSEEN.sub("", _SPACE_ENTITY.sub(" ", markup))


class Neighbours:
    def __init__(self, page: Page, tie: Tie) -> None:
        self.text, self.tie = page.source.text, tie
        self.in_formula = bool(tie.formula and tie.formula[0] < tie.start)
        self.markup_before = self.text[max(0, tie.start - _REACH) : tie.start]
        # A list's marker is no minus sign.
        lines = _LINE_MARKERS.sub("\n", "\n" + self.markup_before)
        self.before = self.lines_before = _seen(lines).rstrip("*_")
        self.after = _seen(self.text[tie.end : tie.end + _REACH]).lstrip("}_")
        if not self.after.startswith("**"):
            self.after = self.after.lstrip("*")
        if not self.in_formula:
            self.before = self.before.rpartition("\n")[2]

    @property
    def has_minus(self) -> bool:
        """Whether the sentence gives the number a minus sign of its own."""
        return bool(_MINUS.search(self.before[-40:]))

    @property
    def is_raised(self) -> bool:
        return bool(_RAISES.match(self.after)) or (self.in_formula and self.after[:1] == "!")

    @property
    def binds_sign(self) -> bool:
        """Whether a signed number needs parentheses here."""
        if self.is_raised or self.has_minus or _OPERATOR.search(self.before[-40:]):
            return True
        if not (self.in_formula and self.tie.formula):
            return False
        start = max(self.tie.formula[0], self.tie.start - _REACH)
        inside = self.text[start : self.tie.start].removeprefix(r"\[")
        return not _OPENS_TERM.search(_seen(inside)[-40:])

    @property
    def binds_product(self) -> bool:
        """Whether 1.2 × 10⁻³ or 5/70 needs parentheses here."""
        return self.is_raised or bool(_DIVIDES.search(self.before[-40:]))

    @property
    def takes_one_character(self) -> bool:
        """TeX reads 2^12 as 2¹ times 2."""
        return self.in_formula and bool(_TAKES_ONE_TOKEN.search(self.markup_before[-40:]))

    @property
    def continues_number(self) -> bool:
        """As in 0.[25]{= x}, [3]{= x},000, 3만 [2000]{= x} and [twenty]{= x}-one."""
        seen = "\0".join([self.before[-20:], self.tie.written[:40], self.after[:20]])
        return bool(_LARGER_NUMBER.search(seen))

    @property
    def has_weekday(self) -> bool:
        after = self.text[self.tie.end : self.tie.end + 20]
        return bool(_WEEKDAY.search(f"{self.markup_before[-20:]}\0{after}"))

    @property
    def is_minutes(self) -> bool:
        return bool(_HOUR.search(self.before[-4:]) and _MINUTES.fullmatch(self.tie.written or "00"))

    def breaks_time(self, new: str) -> bool:
        """As 5 would in 3:[15]{= x}."""
        return self.is_minutes and not _MINUTES.fullmatch(new)

    @property
    def may_mislead(self) -> bool:
        """Whether any words here might be wrong for another value."""
        is_part = self.continues_number or self.says_more or self.is_minutes
        return is_part or self.has_weekday or self.comparison is not None

    @cached_property
    def comparison(self) -> Comparison | None:
        """One that has the tie for a side, as p < [0.001]{= p} and [3]{= n}명 미만 do."""
        before, after = self.lines_before[-60:].rpartition("\n\n")[2], self.after[:40]
        for relation, signs in _SIGNS.items():
            if re.match(rf"(?:\\?%)?[ ~&]*+(?:{signs})[ ~&]*+[-−]?\.?[0-9]", after):
                return Comparison(relation.translate(str.maketrans("<>≤≥", "><≥≤")), True)
            if found := re.search(rf"(?:{signs}){_GAP}\Z", before):
                other = re.search(r"(?<![\w.^{])[0-9.,]++\\?%?[\s~&]*+\Z", before[: found.start()])
                return Comparison(relation, bool(other))
        for relation, (leading, trailing) in _WORDS.items():
            is_led = re.search(rf"(?i)\b(?:{leading}){_GAP}\Z", before)
            if is_led or re.match(rf"{_UNIT}(?:{trailing})", after):
                return Comparison(relation, False)
        return None

    @property
    def says_more(self) -> bool:
        """As in [30]{= n}여 명, but not the copula of 2여서."""
        return bool(re.match(r"[십백천만억]{0,2}여(?![서도야요])", self.after))

    @property
    def scale(self) -> Fraction | None:
        """What the words after the number, or its column's heading, multiply it by."""
        more = _MORE_NUMBERS.match(self.after)
        rest = self.after[more.end() if more else 0 :]
        if _PER_CENT.match(rest) or _PER_CENT.search(self._heading()):
            return PER_CENT
        if _PER_MILLE.match(rest):
            return power(-3)
        if (unit := _KOREAN_UNIT.match(rest)) and (unit[1] or unit[2]):
            return power(SMALL_UNITS.get(unit[1], 0) + LARGE_UNITS.get(unit[2], 0))
        if unit := _ENGLISH_UNIT.match(rest):
            return power(_ENGLISH_UNITS[unit[1]])
        raised = (found[1] or found[2]) if (found := _TIMES_TEN.match(rest)) else ""
        return power(Exponent.read(raised).value) if 0 < len(raised) < 9 else None

    def _heading(self) -> str:
        """The unit in the heading of the tie's column, as in "accuracy (%)"."""
        row = self.markup_before.rpartition("\n")[2]
        if "|" not in row:
            return ""
        table = self.text[max(0, self.tie.start - 20 * _REACH) : self.tie.start]
        heading, is_below, _ = table.rpartition("\n\n")[2].lstrip("\n").partition("\n")
        cells = heading.split("|")[_seen(row).count("|") :] if is_below else []
        return "".join(re.findall(r"\([^()0-9]*+\)|(?<![0-9])%\s*+\Z", cells[0])) if cells else ""
