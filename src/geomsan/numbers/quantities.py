"""Find the quantities in a text: the numbers that ought to be tied."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from geomsan.model.patterns import deferred
from geomsan.numbers import markup, numbering
from geomsan.numbers.forms import VULGAR
from geomsan.numbers.korean import words
from geomsan.numbers.spelling import NARROW, RAISED

type Span = tuple[int, int]

_GAP = r"(?:[^\S\n]|\\[,;: ]|&nbsp;|&thinsp;)"
_BREAK = rf"(?>(?:{_GAP}|\n){{0,8}})"
_THOUSAND = r"(?:,|\{,\}|\\,|[\u00a0\u2009\u202f])[0-9]{3}(?![0-9])"
_REST_OF_WHOLE = rf"(?>(?<!0)[0-9]{{0,2}}(?:{_THOUSAND})+|[0-9]*+)"
_TIMES_TEN = rf"{_BREAK}(?:[×xX✕·⋅∙*]|\\times|\\cdot|&times;){_BREAK}10{RAISED}"
# 만 and 조 also begin particles and nouns: 3만큼, 0만 피한다, 0.5만 남는다, 3조각.
_MAN = r"(?<![^0-9.,]0)(?<![^0-9]0\.[0-9])(?<![^0-9]0\.[0-9]{2})(?<!\.[0-9]{3})만(?!큼)"
_UNIT = rf"(?:[십백천][만억조]?|{_MAN}|억|조(?![각건합항차]))"
# After a space, only what cannot be the start of another word: 300 만 명, but 12 만들기.
_APART = (
    r"[^\S\n](?:[십백천]?[만억]|[백천]|조(?![가-힣])|조(?=원))"
    r"(?=[명원개건회번여이을은의과]|으로|달러|[^가-힣]|\Z)"
)
# The 5,210 of 3만 5,210명, but not a year or a per cent that happens to follow.
_LAST_PART = r"[ ]?[1-9](?:,[0-9]{3}|[0-9]{1,3}+)(?![0-9%년월A-Za-z]|[-.,:/][0-9])"
# Starting with a plain set of characters lets `re` skip straight to the next digit.
_NUMBER = deferred(
    rf"""[0-9{"".join(VULGAR)}](?:(?<![0-9])|{_REST_OF_WHOLE}
      (?: (?P<chain>
              (?:\.[0-9]++){{2,}} | (?:/[0-9]++){{2,}}                # version, date
            | (?:-[0-9]++){{2,}}(?:T[0-9:]++)?                         # date, ISBN
            | (?<![3-9][0-9])(?<![0-9]{{3}})(?::[0-5][0-9](?![0-9]))+  # time of day
          )
        | (?P<over>(?:[/⁄]|분의[ ]?)[1-9]{_REST_OF_WHOLE}(?!\.[0-9]))
        | (?P<power>(?<=[^0-9]10){RAISED})
        | (?P<decimals>\.[0-9]++)?
          (?: (?P<scientific>[eE][-+−]?[0-9]++|{_TIMES_TEN})
            | (?P<unit>(?:{_UNIT}|{_APART})(?:[ ]?[0-9]{_REST_OF_WHOLE}{_UNIT}){{0,4}}
                (?(decimals)|(?:{_LAST_PART})?))
          )?
          (?P<percent>{_GAP}?(?:\\?[%％]|퍼센트))?
      ))
    """,
    re.VERBOSE,
)
_FULL_WIDTH = deferred("[０-９]")
_TEX_LENGTH = deferred(r"\s?(?:e[mx]|p[tc]|mu|[cm]m|in|bp)(?![A-Za-z])|\\[a-z]*(?:width|skip)")
_TEX_OPERAND = deferred(r"[0-9)\]}|!']|[A-Za-z](?![A-Za-z]*+\\)")  # on reversed text
_RELATION = r"(?:[=<>≈≤≥]|\\(?:approx|[lgn]eq?|[lg]t|sim(?:eq)?|to|pm)(?![a-z]))"
_TEX_SPACE = r"(?:[\s&~\ufffc]|\\[,;:! ])*+"
_OPENS_SIDE = deferred(rf"(?:\A\n\n|{_RELATION}){_TEX_SPACE}[-−]?\Z")
_CLOSES_SIDE = deferred(
    rf"{_TEX_SPACE}(?:[.,;]?{_TEX_SPACE}(?:\Z|\\\\|\\(?:q?quad|text|mathrm|end|tag))"
    rf"|,{_TEX_SPACE}[A-Za-z\\]|{_RELATION})"
)
_TIMES_WORD = deferred(
    r"배(?:(?![가-힣])|[가는도로를만씩쯤의에나다라면며고예였여이인일입와죠지]|까지|보다|부터|정도)"
)
_WORDS_BEFORE = deferred(r"([*_]*+\s?[*_]*+)([가-힣]++)(?: [만억조][가-힣]*+)?")  # reversed too
_REACH = 24


def find(text: str, *, maths: bool) -> Iterator[Span]:
    """The spans of the quantities in Markdown prose, or in TeX, in order."""
    if unicodedata.is_normalized("NFC", text):
        return _find(text, maths=maths)
    # Search with the Hangul composed, and give positions in the original.
    letters = re.findall("(?s)[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|.", text)
    offsets = [0, *accumulate(map(len, letters))]
    composed = "".join(unicodedata.normalize("NFC", letter)[0] for letter in letters)
    return ((offsets[start], offsets[end]) for start, end in _find(composed, maths=maths))


def _find(text: str, *, maths: bool) -> Iterator[Span]:
    if _FULL_WIDTH.search(text):
        text = text.translate(NARROW)
    # With line breaks in front, every line starts alike and every number has two neighbours.
    text = markup.blank("\n\n" + text, maths=maths)
    spans = _in_maths(text) if maths else sorted([*_in_prose(text), *_multiples(text)])
    return ((start - 2, end - 2) for start, end in spans)


def _in_maths(text: str) -> Iterator[Span]:
    for match in _NUMBER.finditer(text):
        start, end = _with_point(text, match.start()), match.end()
        decimal = "." in text[start:end] and not match["chain"]
        before = text[max(start - _REACH, 0) : start]
        # A whole number is part of the algebra, unless it is all of one side: n = 1234.
        is_side = _OPENS_SIDE.search(before) and _CLOSES_SIDE.match(text, end)
        is_stated = is_side and not match["chain"] and not _is_small(text[start:end])
        if not (decimal or match["scientific"] or is_stated) or _TEX_LENGTH.match(text, end):
            continue
        in_text = "\\text{" in before.rpartition("}")[2]
        if in_text and numbering.is_label(text, start, end, (0, 0)):
            continue
        negative = before[-1] in "-−" and not _TEX_OPERAND.match(before[-2::-1].lstrip())
        yield start - negative, end


def _in_prose(text: str) -> Iterator[Span]:
    label = (0, 0)
    for match in _NUMBER.finditer(text):
        start, end = _with_point(text, match.start()), match.end()
        if match["chain"] or numbering.in_name(text, start, end):
            continue
        number = text[start:end]
        if match.lastgroup in (None, "decimals") and numbering.is_label(text, start, end, label):
            label = start, end
        elif not _is_small(number) or _TIMES_WORD.match(text, end + text.startswith(" ", end)):
            yield _with_sign(text, start), end


def _is_small(number: str) -> bool:
    """A single digit, or a code such as 007."""
    return number.isdigit() and (len(number) == 1 or number[0] == "0")


def _with_point(text: str, start: int) -> int:
    """Take in the point of .5, but not a full stop."""
    return start - (text[start - 1] == "." and text[start - 2] in " \n({=<>-−")


def _with_sign(text: str, start: int) -> int:
    """Take in a minus sign, but not a hyphen, a range's dash or a subtraction."""
    if text[start - 1] not in "-−":
        return start
    before = text[max(start - _REACH, 0) : start - 1]
    if before[-1].isspace():
        return start - (not before.rstrip(" ")[-1:].isdigit())
    return start - (before[-1] in "([{|=<>≈≤≥*_,~:\"'“‘")


def _multiples(text: str) -> Iterator[Span]:
    """The number words in 두 배 and 열 배씩."""
    for match in _TIMES_WORD.finditer(text):
        at = match.start()
        phrase = _WORDS_BEFORE.match(text[max(at - _REACH, 0) : at][::-1])
        if phrase is None:
            continue
        end = at - phrase.end(1)
        for start in (at - phrase.end(), at - phrase.end(2)):  # 이만 삼천 배, or one word
            named = words.read(text[start:end])
            # In 3만 배 the digits have been found already, and 이 배 is "this boat".
            if named and not text[start - 1].isdigit():
                if named[1] is not words.Counting.SINO or named[0] >= 10:
                    yield start, end
                break
