"""Tell the numbers that name something (a section, a date, a version) from those that measure it.

Each function takes a text that starts with a line break, and the span of a number in it. It looks
only a few characters either way. Where the text does not decide, the number is a quantity: a
needless finding costs less than a number that nobody checks.
"""

import re

from geomsan.model.patterns import deferred
from geomsan.numbers import english

_REACH = 24
_LAST_CHAPTER = 30


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_MONTHS = frozenset(english.MONTHS)
_SHORT_MONTHS = {month[:3] for month in _MONTHS} | {"Sept"}
_YOUNG_SOFTWARE = _listed("""
    python cpython numpy scipy pandas matplotlib mkdocs zensical properdocs quarto katex mathjax
    markdown markdown-exec geomsan scikit-learn pytorch tensorflow http wcag apache by-sa by-nc
    ofl gpl julia rust 파이썬
""")
_SOFTWARE = _listed("""
    pypy material sphinx pytest jupyter java ubuntu debian windows macos ios android safari cuda
    unicode node gcc clang llvm 윈도우 우분투
""")
# What may follow each name as its version. Any other number there is a result: ResNet 76.1.
_VERSIONS = {
    name: deferred(pattern)
    for names, pattern in [
        (_YOUNG_SOFTWARE, r"0\.[12]?[0-9]|[1-4](?:\.[0-9]{1,2})?"),
        (_SOFTWARE, r"(?:[1-9]|[12][0-9])(?:\.[0-9]{1,2})?|9[58]|20[0-9][0-9]"),
        (_listed("chrome chromium firefox"), r"[0-9]{1,3}(?:\.0)?"),
        (_listed("gpt llama gemma qwen mistral"), r"[1-5](?:\.[0-9])?"),
        (_listed("resnet"), r"18|20|32|34|50|56|101|110|152"),
        (_listed("iso ieee rfc pep isbn issn doi arxiv version release 버전"), r".*"),
    ]
    for name in names
}
# Korean names that end in digits. Any other word may just lack its space: 평균35였다.
_NAMED = (
    "제",
    "코로나",
    "코비드",
    "아이폰",
    "갤럭시",
    "아폴로",
    "윈도우",
    "파이썬",
    "비타민",
    "우라늄",
    "탄소",
)
_BEFORE_COLON = _listed("arxiv doi isbn version 버전")
_PARTS = _listed("""
    section subsection chapter part appendix figure table equation problem exercise example theorem
    lemma corollary proposition definition algorithm listing step rule item note footnote page line
    lecture lab slide question remark assumption conjecture axiom port
    volume issue edition § 문제 연습 연습문제 예제 예시 보기 풀이 그림 표 식 수식 정리 따름정리
    보조정리 명제 정의 공리 성질 부록 단원 장 절 알고리즘 코드 각주 규칙 단계 페이지 번호 챕터 제
""")
_NUMBERED = _PARTS | {part + "s" for part in _PARTS} | {"§§", "pp"}
# These are counted in whole numbers, and are everyday words too: "each step 12.5".
_UNDIVIDED = _listed("step steps line lines page pages port item items note notes 단계 페이지 번호")
_DETERMINED = deferred(
    r"(?:\b(?:[Ee]ach|[Ee]very|[Pp]er|[Aa]n?|one)\s[a-z]++|\b[매각]\s[가-힣]++)\s\Z"
)
_DATED = _MONTHS | _SHORT_MONTHS
_ABBREVIATED = _listed("sec chap ch fig figs eq eqs eqn thm p pp vol no ver")
_BEFORE_YEAR = _listed("in since until till during year circa early late the copyright")
# These come before a count as often as before a year: of 1948, but of 1600 students.
_BEFORE_EITHER = _listed("from by before after around of between")
_PLURAL = deferred(r"\s(?!was|has|does|shows|says|gives|onwards)[a-z]{2,20}[b-hj-rt-z]s\b|\sdays")
_COUNTED_NOUN = deferred(
    r"\s(?:[a-z]{2,20}+\s)?(?:patients|participants|subjects|respondents|students|adults|children"
    r"|women|men|users|households|observations|records|images|documents|sentences|cells|games"
    r"|simulations|experiments|tests|flips|rolls|attempts|episodes|individuals|customers)\b"
)
_WORK = deferred(
    r"\s(?:[A-Za-z]{2,20}+\s)?(?:study|paper|article|book|report|review|survey|thesis|edition|essay"
    r"|census|election|lecture|talk|interview|film|law|analysis|meta-analysis|trial|experiment"
    r"|map|dataset|model|method|result|proof|preprint|letter|novel|poll|version|release)\b"
)

# The word before a number, read backwards through any opening marks and one line break.
_WORD_BEFORE = deferred(r"[(\[*]*+[^\S\n]*+\n?\**+([.:,]?)([-A-Za-z'’]++|[가-힣]++|[§©]++)")
# These make a quantity of anything: 문제 12개, "each step 12 times", 1987명.
_COUNTED = deferred(
    r"[개명배건회점원곳살칸줄쌍초]|번(?:씩|을|이나)|가지|마리|비트|바이트|시간|자리|차원|문항"
    r"|\s(?:[개명배](?:[가를을이의은는다로씩]|\b)|비트)"
    r"|\s(?:times|bits?|bytes|ms|s|seconds|people|samples|items|rows|pages)\b"
    r"|\s(?:steps|epochs|iterations|trials|runs|tosses|draws|cases|examples|tokens|points)\b"
)
_ORDINAL = deferred(
    r"번째|번\s?(?:문제|그림|식|표)|세기|년대|학년|학번|호|판\b|강(?:[의을은]|에서?)?\b|일자|쪽(?!으로)|페이지|월|시(?![간행도])"
    rf"|\s(?:{'|'.join(sorted(_DATED))})\b|\s?[ap]\.?m\b|\([0-9]{{1,2}}\)[,:]"
)
_SECTION = deferred(r"[1-9][0-9]?(?:\.[1-9][0-9]?)?")
_SECTION_WORD = deferred(r" ?절(?![반약감대댓차])")
_SHEETS = deferred("카드|사진|이미지|종이|복권|장씩|장짜리")
_SHEET_COUNTER = deferred("장(?![면치])|[매컷편]")  # 그림 35장
_JOINER = deferred(r"\)?\s?(?:[-–—~∼·]|,|[과와및]|,?\s?(?:and|or|to))\s?\(?")
# The first of 1.2~1.4절 and 1.3, 1.4절.
_MORE_SECTIONS = deferred(
    rf"(?:\s?[-–~∼·,과와]\s?{_SECTION.pattern}){{1,5}}(?={_SECTION_WORD.pattern})"
)
_REQUIREMENT = deferred(r"([-A-Za-z]{1,20}+) ?(?:[<>=~]=|[≥≤]) ?\Z")
_LINE_OPENING = deferred(r"(?:[ \t>]|[-*+] )*(#{1,6}[ \t]++)?[*_]{0,3}")
_YEAR = deferred(r"1[5-9][0-9][0-9]|20[0-9][0-9]")
_ANY_YEAR = deferred(r"(?:\b[Tt]he\syear|\bA\.?D\.?|\bcirca)\s\Z")
_ERA = deferred(r"\s(?:BCE?|CE|AD|B\.C|A\.D)\b")
_EARLY_YEAR = deferred(r"1[0-4][0-9][0-9](?:,|\s(?:the|an?|it|he|she|they|there|when)\b)")
_REST_OF_RANGE = deferred(r"\s?(?:to|and|or|[-–~])\s?[0-9][0-9,]{0,8}+")
_AFTER_YEAR = deferred(r"[-–~] ?(?:1[5-9]|20)?[0-9][0-9](?![0-9명개])|\. ?[0-9]{1,2}\.")
_BEFORE_DAY = deferred(r"[0-9]{4}\. ?(?:[0-9]{1,2}\. ?)?\Z")
_UNIT = deferred(
    r"(?:[kKMGTmn]?(?:i?B|b|s|m|g|Hz|W|V)|[kKMG]|cm|h|min|bits?|nats?|px|pt|dB)\b|x(?![A-Za-z])",
    re.ASCII,
)
_AREA = deferred(r"[kcm]?m[23]\b", re.ASCII)
# 21st, 1080p, and the letter that tells an author's papers of one year apart.
_NAME_ENDING = deferred(
    r"(?:st|nd|rd|th|(?<=720|080|480|160)p|(?<=(?:19|20)[0-9][0-9])[a-f])\b", re.ASCII
)
_SUFFIX = deferred(r"[A-Za-z]++[0-9]|[._][A-Za-z0-9]")


def in_name(text: str, start: int, end: int) -> bool:
    """ID3, CIFAR-10, v1.2, 코로나19, #12, 21st, 1990s and 12.png, but not 12ms or 28x28."""
    before, earlier, number = text[start - 1], text[start - 2], text[start:end]
    if _is_latin(before):
        return not (before == "x" and earlier.isdigit())
    if before in "#@^\\" or (before in "-/" and _is_latin(earlier) and number[:2] != "0."):
        return True
    if before in "_." and earlier.isalnum() and earlier.isascii():
        return True
    if text.endswith(_NAMED, 0, start) and not text.endswith("문제", 0, start):
        return before == "제" or (number.isdigit() and not _COUNTED.match(text, end))
    if _UNIT.match(text, end) or _AREA.match(text, end):
        return text[end] == "s" and bool(_YEAR.fullmatch(number))
    if number.isdigit() and _NAME_ENDING.match(text, end):
        return True
    return number[-1].isdigit() and bool(_SUFFIX.match(text, end))


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalpha()


def is_label(text: str, start: int, end: int, previous: tuple[int, int]) -> bool:
    """Whether the number is numbering, a date or a version. `previous` is the last that was."""
    number = text[start:end]
    whole = number.isdigit()
    mark, word = _word_before(text, start)
    is_sheets = word in ("그림", "표", "페이지") and _SHEET_COUNTER.match(text, end)
    if is_sheets or _COUNTED.match(text, end):
        return False
    required = _REQUIREMENT.search(text, max(start - _REACH, 0), start) if not word else None
    name = (required[1] if required else word).lower()
    is_named = name in _VERSIONS and (not mark or name in _BEFORE_COLON)
    if is_named and _VERSIONS[name].fullmatch(number) and not _UNIT.match(text, end):
        return True
    if not whole and not _SECTION.fullmatch(number):
        return number[:2] == "0." and len(number) == 3 and text.startswith("절", end)
    if mark == "." and (word.lower() in _ABBREVIATED or word in _SHORT_MONTHS):
        return True
    if not mark and word.lower() in _NUMBERED:
        is_common = _DETERMINED.search(text, max(start - _REACH, 0), start)
        is_section = word not in _UNDIVIDED and float(number) < _LAST_CHAPTER + 1
        return not is_common and (whole or is_section)
    if not mark and whole and word in _DATED:
        return True
    # 그림 1.3과 1.4, pp. 81–106
    joined = start - previous[1] < 8 and _JOINER.fullmatch(text, previous[1], start)
    if joined and whole == text[slice(*previous)].isdigit():
        return True
    if whole and (_is_ordinal(text, start, end) or _is_date(text, start, end, mark, word)):
        return True
    # Only within one chapter: in "평균은 2.5, 1.4절에서 보았듯" the first is a quantity.
    more = None if whole else _MORE_SECTIONS.match(text, end)
    if more and more[0].lstrip(" -–~∼·,과와").startswith(number.partition(".")[0] + "."):
        return True
    return bool(_SECTION_WORD.match(text, end)) or _opens_title(text, start, end)


def _word_before(text: str, start: int) -> tuple[str, str]:
    match = _WORD_BEFORE.match(text[max(start - _REACH, 0) : start][::-1])
    return (match[1], match[2][::-1]) if match else ("", "")


def _is_ordinal(text: str, start: int, end: int) -> bool:
    if text.startswith("장", end):  # a chapter, or so many sheets
        sheets = _SHEETS.search(text, max(start - 8, 0), end + 8)
        return end - start <= 2 and int(text[start:end]) <= _LAST_CHAPTER and not sheets
    issue = text[start - 1] == "(" and text[start - 2].isdigit()  # 27(3), 379–423
    return (issue and text.startswith(("),", "):"), end)) or bool(_ORDINAL.match(text, end))


def _is_date(text: str, start: int, end: int, mark: str, word: str) -> bool:
    after = text[end : end + 5]
    if after.lstrip(" ").startswith("년"):
        lasting = after.lstrip(" 년").startswith(("동안", "간", "넘", "만에"))
        return (end - start == 4 and not lasting) or word in ("기원전", "서기")
    if _ERA.match(text, end) or _ANY_YEAR.search(text, max(start - _REACH, 0), start):
        return end - start <= 4
    if word.lower() in ("in", "since", "until") and _EARLY_YEAR.match(text, start):
        return end - start == 4
    if not _YEAR.fullmatch(text, start, end):
        if after[:1] == ".":
            return bool(_BEFORE_DAY.search(text, max(start - 10, 0), start))
        return (word, after[:1]) in (("월", "일"), ("시", "분"), ("", "월"))
    if text[max(start - 3, 0) : start].rstrip().endswith(("=", "≈", "<", ">")):  # (n = 1986)
        return False
    # "In 1948 engineers met", but "in 1600 villages" and "in 1987 patients".
    is_unlikely_year = text[start:end] < "1800" or text.startswith("00", end - 2)
    # The noun after a range serves both of its ends: from 1500 to 1800 samples.
    last = rest.end() if (rest := _REST_OF_RANGE.match(text, end)) else end
    is_counted = _COUNTED.match(text, last) or _COUNTED_NOUN.match(text, last)
    if is_counted or (is_unlikely_year and _PLURAL.match(text, last)):
        return word.lower() in ("since", "until", "year")
    if _is_latin(after[:1]):  # 2000mg
        return False
    if word.lower() in ("a", "an", "this", "that", "their", "his", "her", "our", "its"):
        return bool(_WORK.match(text, end))
    if word.lower() in _BEFORE_YEAR or word.endswith(("'s", "’s", "©")) or word == "al":
        return True
    if _PLURAL.match(text, end):
        return False
    if word.lower() in _BEFORE_EITHER:
        return True
    author = word[:1].isupper() or mark == ","
    cited = text[start - 1] == "(" or after[:1] == ")" or (author and not after[:1].isalpha())
    return cited or bool(_AFTER_YEAR.match(text, end))


def _opens_title(text: str, start: int, end: int) -> bool:
    """A list marker, a citation like [12], or the 1.4 that opens a heading or a link's text."""
    number, after = text[start:end], text[end : end + 2]
    section = bool(_SECTION.fullmatch(number))
    if text[start - 1] == "[":
        return section and (after[:1] in (" ", "]") or after in (". ", ": "))
    line = text.rfind("\n", max(start - 2 * _REACH, 0), start)
    opening = _LINE_OPENING.fullmatch(text, line + 1, start) if line >= 0 else None
    if opening is None:
        return False
    marker = after[:1] in (".", ")") and after[1:] in (" ", "\t", "*")
    if opening[1]:
        return marker or (section and not after[:1].strip())
    return marker and number.isdigit()
