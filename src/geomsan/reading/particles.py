"""The Korean particle that follows a tie's number when it is read aloud, or an ordinal's suffix."""

import re

from geomsan.model import limits
from geomsan.model.page import Page, Span, Tie
from geomsan.model.patterns import deferred
from geomsan.numbers import agree, particle_at
from geomsan.numbers.english import ordinal_suffix
from geomsan.reading.prose import closing_brace

_REACH = limits.EXPRESSION_CHARACTERS
_EXPONENT = "10^{{{}}}"  # Whatever the base, a power ends in its exponent or in 승.
# What may close between a number and its particle, and is not read aloud.
_SILENT = deferred(
    r"""[*_"'”’」』〉》»]|==|\^\^|~~|</(?!sup)\w++>|<!--.*?-->|\{:? ?[.#][^{}\n]*+\}"""
    r"|\]\([^()\n]*+\)|\]\[[^\[\]\n]*+\]|\[\^[^\[\]\n]++\]|\u2060|\]\](?!\{)"
)
_SILENT_TEX = deferred(r"\s|\\[,;:! ]|\\q?quad|\\right\b|\\[bB]igg?r?\b|\\\}|[)\]|]")
_TEX_TEXT = deferred(r"\\(?:text|mbox)\{")
_TEX_END = deferred(r"[.,]?\s*+(?:\\end\{[a-z*]++\}\s*+)?(?:\$\$?|\\[)\]])")
_FRACTION = deferred(r"\\[cdt]?frac\s*+\Z")
_GLOSS = deferred(r"\((?:[^()\n]|\([^()\n]*+\)){0,200}+\)")
_WHOLE = r"[0-9][0-9,]*+(?!\.[0-9])"
_OVER = deferred(rf" ?/ ?(?:{_WHOLE}|\[(?:{_WHOLE})?\]\{{)")
# A paragraph after a displayed formula may go on with its particle, or open with 이 for "this".
_AFTER_DISPLAY = deferred(
    r"[ \t]*+(?:\{#[^{}\n]*+\})?[\s>]*+"
    r"(?=[을를은는과와로가]|으로|이었|였|이 (?:[되된됩돼]|나[오온와]|성립))"
)
# Nouns that are spelt like a particle, and what shows that one may be meant: 2면, 종로 2가, 제3과.
_NOUN = deferred(r"[면가지로](?![가-힣])|과")
_ANY_NOUN = deferred(
    r"면|가 (?:역|백신|[양음]?이온|알코올|원소|금속|철|사거리|교차로)"
    r"|지 ?선다|과 (?:본문|단어|과장)"
)
_BEFORE_NOUN = deferred(
    r"(?:[가-힣]|(?<![가-힣])(?:제|종로|을지로|충무로|퇴계로|원효로|한강로|[가-힣]{1,3}(?<![자행운이활변진작노])동"
    r"|교과서|교재|수사|형사|영업) )\Z"
)
_SUFFIX = deferred(
    r"(\$?[*_]{0,3}+(?:<sup>|\$?\^\{?(?:\\(?:text|mathrm)\{)?)?)(st|nd|rd|th)(?![A-Za-z0-9])"
)


def particle_after(page: Page, tie: Tie, new: str) -> tuple[Span, str] | None:
    """Where the tie's particle stands and what it becomes after `new`, if it has to change."""
    if suffix := _suffix_change(page, tie, new):
        return suffix
    change = _change(page, tie, new)
    return None if change and _may_be_noun(page, tie, new, change[0]) else change


def doubtful_particle(page: Page, tie: Tie, new: str) -> tuple[Span, str] | None:
    """The change that `particle_after` holds back, because the word may be a noun."""
    change = _change(page, tie, new)
    return change if change and _may_be_noun(page, tie, new, change[0]) else None


def _suffix_change(page: Page, tie: Tie, new: str) -> tuple[Span, str] | None:
    found = _SUFFIX.match(page.source.text, tie.end)
    if not (found and new[-1:].isdigit()) or (tie.formula and not found[1]):  # $2rd$ is a product.
        return None
    is_ordinal = not tie.written or found[2] in ("th", ordinal_suffix(tie.written))  # 12st weighs.
    suffix = ordinal_suffix(new)
    return (found.span(2), suffix) if is_ordinal and suffix != found[2] else None


def _may_be_noun(page: Page, tie: Tie, new: str, span: Span) -> bool:
    text, old = page.source.text, tie.written or new
    is_counted = old.isdigit() and new.isdigit() and not text[tie.end : span[0]].strip("*_")
    if not (is_counted and _NOUN.match(text, span[0])):
        return False
    word = text[slice(*span)]
    return bool(
        _ANY_NOUN.match(text, span[0])
        or _BEFORE_NOUN.search(text[max(0, tie.start - 12) : tie.start].rstrip("*_"))
        or (tie.written and agree(old, word) != word)  # As a particle it was wrong before.
    )


def _change(page: Page, tie: Tie, new: str) -> tuple[Span, str] | None:
    if tie.formula and new.startswith("{"):  # The braces of an exponent are silent.
        new = new[1:-1]
    reading = _Reading(page.source.text, tie)
    if not reading.reaches_particle():
        return None
    text, start = reading.text, reading.position
    old = reading.frame.format(tie.written)
    particle = particle_at(text[start : start + 24], after=old)
    # At a distance, a particle that did not suit the old number belongs to some other word.
    if not particle or (reading.is_distant and tie.written and agree(old, particle) != particle):
        return None
    agreed = agree(reading.frame.format(new), particle)
    return ((start, start + len(particle)), agreed) if agreed != particle else None


class _Reading:
    """Goes from the tie to the next thing said, for as long as its number is the last sound."""

    def __init__(self, text: str, tie: Tie) -> None:
        self.text, self.tie, self.position = text, tie, tie.end
        self.frame = "{}"  # How the number is read: alone, or as an exponent.
        self.is_distant = False
        self.opened_before = tie.start  # Brackets that open from here on are closed.

    def reaches_particle(self) -> bool:
        before = self.text[max(0, self.tie.start - 20) : self.tie.start].rstrip(" *")
        if before.endswith("/"):  # 5/70 is 칠십분의 오
            return False
        if before.endswith("^") and self.tie.formula:
            self.frame = _EXPONENT
        if re.fullmatch(_WHOLE, self.tie.written or "0") and self.skip(_OVER):
            self.is_distant = True
            if self.text[self.position - 1] == "{":
                self.skip_expression()
        formula = self.tie.formula
        if formula and formula[0] < self.tie.start:
            if not self.leave_formula(formula):
                return False
            if self.position < formula[1]:
                return True
        return self.pass_prose()

    def skip(self, pattern: re.Pattern[str]) -> bool:
        match = pattern.match(self.text, self.position, self.position + _REACH)
        self.position = match.end() if match else self.position
        return bool(match)

    def skip_expression(self) -> None:
        self.position = (closing_brace(self.text, self.position) or len(self.text)) + 1

    def skip_claim_end(self) -> bool:
        if found := self.text.startswith("]{?", self.position):
            self.position += 3
            self.skip_expression()
        return found

    def opening(self, pair: str) -> int | None:
        """The bracket that is closed at the position."""
        depth = 0
        for index in range(self.opened_before - 1, max(-1, self.opened_before - _REACH), -1):
            depth += (self.text[index] == pair[1]) - (self.text[index] == pair[0])
            if depth < 0:
                self.opened_before = index
                return index
        return None

    def leave_formula(self, formula: Span) -> bool:
        while not self.skip(_TEX_END):
            if self.skip(_TEX_TEXT):
                return True
            if self.skip_claim_end() or self.skip(_SILENT_TEX):
                continue
            if not (self.text.startswith("}", self.position) and self.leave_group()):
                return False
        self.opened_before = formula[0]
        if self.text.startswith(("$$", r"\["), formula[0]):
            self.is_distant = True
            return self.skip(_AFTER_DISPLAY)
        return True

    def leave_group(self) -> bool:
        opening = self.opening("{}")
        if opening is None:
            return False
        before = self.text[max(0, opening - 20) : opening].rstrip()
        self.position += 1
        if before.endswith("^"):
            self.frame = _EXPONENT
        elif _FRACTION.search(before):  # The denominator is read first.
            if not self.skip(re.compile(r"\s*+\{")):
                return self.skip(re.compile(r"\s*+\w"))
            self.skip_expression()
        elif before.endswith("}"):
            self.opened_before = self.text.rindex("}", 0, opening)
            first = self.opening("{}") or 0
            return not _FRACTION.search(self.text[max(0, first - 20) : first])
        return not before.endswith("/")

    def pass_prose(self) -> bool:
        while True:
            if self.skip_claim_end() or self.skip(_SILENT):
                continue
            if self.skip(re.compile("</sup>")):
                self.frame = _EXPONENT
            elif self.skip(_GLOSS):  # 0.5(절반)를
                self.is_distant = True
            elif self.text.startswith((")", "]"), self.position):
                opening = self.opening("()" if self.text[self.position] == ")" else "[]")
                # In 정보량(0.247)은 the number is a gloss, but the pair (0.1, 0.5)를 is read out.
                if opening is None or _is_attached(self.text, opening):
                    return False
                self.position += 1
                self.is_distant = True
            else:
                return True


def _is_attached(text: str, bracket: int) -> bool:
    """Whether a word stands straight before the bracket."""
    return text[max(0, bracket - 9) : bracket].rstrip("*[")[-1:] not in ("", *" \n\t(|")
