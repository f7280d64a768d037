"""The proposals for the numbers of one page, each ranked in the light of the others."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from geomsan import numbers
from geomsan.checking.judge import Checked
from geomsan.checking.trust import trusted_until
from geomsan.editing import evidence
from geomsan.editing.doubts import Twins, doubt_of, may_be_year
from geomsan.editing.evidence import Neighbour, Option
from geomsan.editing.expressions import Operand, combinations, shape_of
from geomsan.editing.matching import (
    TELLING_DIGITS,
    Candidate,
    Proposal,
    Scope,
    forms,
    slips,
    telling_digits,
)
from geomsan.editing.surroundings import Blocks, Code, Prose, Setting
from geomsan.model.page import Span
from geomsan.model.results import Found, PageResult, Surveyed
from geomsan.numbers.values import Number, Verbal

_ROUNDS = 3  # Each round ranks with what the last one came to believe of the neighbours.
_NEIGHBOURS = 12  # On each side.
_OPERANDS = 10  # The neighbours that arithmetic is tried on,
_VARIABLES = 16  # and the newest variables.
_SHORTLIST = 60
_MATCHES = 400  # Of the values that match, the shallowest are weighed.
_UNEXPLAINED = -7.0  # The score of the number being none of its candidates.
_SLIP = {True: 2.5, False: 6.0}  # What a slip costs, by whether it is a usual one.


@dataclass
class _Number:
    span: Span
    written: str
    setting: Setting
    segment: object  # Numbers of one segment see the same names.
    scope: Scope | None
    is_tied: bool = False
    meaning: tuple[str, Number, float] | None = None  # An expression, its value and the belief.
    matches: list[Option] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)


def candidates_at(checked: Checked, surveyed: PageResult, span: Span) -> list[Candidate]:
    """The ties that would hold for one of the page's untied numbers, the likeliest first.

    `surveyed` is the result of running `Plan.survey` for the page.
    """
    spans = checked.page.untied
    at, reach = bisect_left(spans, span), _ROUNDS * _NEIGHBOURS
    nearby = spans[max(0, at - reach) : at + reach + 1]
    return Ranking(checked, surveyed, nearby).proposal(span).candidates if span in nearby else []


class Ranking:
    def __init__(self, checked: Checked, surveyed: PageResult, spans: Sequence[Span]) -> None:
        page, prose = checked.page, Prose(checked.page)
        self._blocks = Blocks(page)
        self._said: dict[str, float] = defaultdict(float)  # How often the text has meant each.
        self._variables: dict[object, list[Operand]] = {}
        trusted = trusted_until(page, checked.result)
        scopes: dict[object, Scope] = {}
        self._numbers = []
        for span in spans:
            key = checked.plan.survey_key(span[0])
            outcome = surveyed.outcomes.get(key)
            if key not in scopes and isinstance(outcome, Surveyed) and span[0] < trusted:
                scopes[key] = Scope(outcome)
            written = page.source.text[slice(*span)].replace("\n", " ")
            self._numbers.append(_Number(span, written, prose.setting(span), key, scopes.get(key)))
        for tie in page.ties:
            value = None if tie.cell else checked.value(tie)  # Its expression is a whole table.
            if value is not None and not isinstance(value, Verbal):
                span, key = (tie.start, tie.end), checked.plan.survey_key(tie.start)
                meaning = tie.expression, value, 1.0
                tied = _Number(span, tie.written, prose.setting(span), key, None, True, meaning)
                self._numbers.append(tied)
        self._numbers.sort(key=lambda number: number.span)
        self._places = {number.span: at for at, number in enumerate(self._numbers)}
        self._alike: dict[str, Counter[int]] = defaultdict(Counter)  # By text, then paragraph.
        for number in self._numbers:
            self._alike[number.written][number.setting.paragraph] += 1
            number.matches = _best(self._matches(number, number.written))[:_SHORTLIST]
            self._believe(number, number.matches)
        for _ in range(_ROUNDS):
            self._said.clear()
            for at, number in enumerate(self._numbers):
                self._believe(number, self._ranked(at))
                if number.meaning:
                    self._said[number.meaning[0]] += number.meaning[2]

    def proposal(self, span: Span) -> Proposal:
        at = self._places[span]
        number = self._numbers[at]
        if not number.scope:
            return Proposal([], "a block above it did not run")
        candidates = [option.candidate for option in number.options]
        near_miss = self._near_miss(at)
        paragraphs = self._alike[number.written]
        twins = Twins(paragraphs[number.setting.paragraph] > 1, len(paragraphs) > 1)
        code, is_cell = self._code(number), bool(number.setting.cell)
        doubt = doubt_of(number.options, number.scope, code, is_cell, twins)
        if not doubt and may_be_year(number.written, number.setting):
            doubt = "it may be a year"
        return Proposal(candidates, doubt or ("it may be a slip" if near_miss else ""), near_miss)

    def _code(self, number: _Number) -> Code:
        return self._blocks.above(number.span[0])

    def _believe(self, number: _Number, options: list[Option]) -> None:
        if options:
            best = options[0]
            rivals = (*(option.score for option in options), _UNEXPLAINED)
            belief = 1 / sum(math.exp(min(50, score - best.score)) for score in rivals)
            number.meaning = best.candidate.expression, best.candidate.value, belief
        elif not number.is_tied:
            number.meaning = None
        number.options = options

    def _matches(self, number: _Number, written: str) -> Iterator[Option]:
        if not number.scope:
            return
        code = self._code(number)
        for form in forms(written):
            near = number.scope.between(form.low, form.high)
            near.sort(key=lambda found: (found.depth, code.ages.get(found.name, math.inf)))
            for found in near[:_MATCHES]:
                if candidate := form.candidate(found.expression, found.value):
                    signs = evidence.of_value(found, number.scope, code)
                    signs |= evidence.of_wording(candidate, written, form.scale > 1, number.setting)
                    yield Option(candidate, found, signs, evidence.score(signs))

    def _neighbours(self, at: int) -> list[Neighbour]:
        """The nearest first."""
        around = range(max(0, at - _NEIGHBOURS), min(len(self._numbers), at + _NEIGHBOURS + 1))
        return [
            Neighbour(*meaning, other - at, self._numbers[other].setting)
            for other in sorted(around, key=lambda other: abs(other - at))
            if other != at and (meaning := self._numbers[other].meaning)
        ]

    def _ranked(self, at: int) -> list[Option]:
        number = self._numbers[at]
        if not number.scope:
            return []
        neighbours = self._neighbours(at)
        derived = _best(self._derived(at, number.scope, neighbours))[:_SHORTLIST]
        options = {o.candidate.expression: o for o in (*reversed(derived), *number.matches)}
        return self._weighed(number, list(options.values()), neighbours)

    def _weighed(
        self, number: _Number, options: list[Option], neighbours: list[Neighbour]
    ) -> list[Option]:
        scope, code = number.scope, self._code(number)
        assert scope
        weighed = []
        for candidate, found, signs, _ in options:
            expression = found.expression if found else candidate.expression
            more = evidence.of_neighbours(expression, number.setting, neighbours, scope, code)
            said = self._said.get(expression, 0)
            more["said on the page"] = math.log1p(said)
            more["new to the text"] = bool(found and not signs["age"]) * max(0, 1 - said)
            weighed.append(Option(candidate, found, signs | more, evidence.score(signs | more)))
        return _best(iter(weighed))

    def _derived(self, at: int, scope: Scope, neighbours: list[Neighbour]) -> Iterator[Option]:
        """What the ties nearby give, alone or combined with one another and with variables."""
        number = self._numbers[at]
        operands: dict[str, Operand] = {}
        for near in neighbours:
            other, found = (
                self._numbers[at + near.distance],
                scope.by_expression.get(near.expression),
            )
            # Across a block, only the survey knows whether the expression still gives that value.
            is_repeatable = other.is_tied and other.segment == number.segment
            if (found or is_repeatable) and len(operands) < _OPERANDS:
                remoteness = math.log(abs(near.distance) / max(near.belief, 0.01)) / 2
                remoteness += (near.setting.paragraph != number.setting.paragraph) / 2
                value = found.value if found else near.value
                operands.setdefault(near.expression, Operand(near.expression, value, remoteness))
        nearby = sorted(operands.values(), key=lambda operand: operand.remoteness)
        usable = [*nearby, *(v for v in self._newest(number, scope) if v[0] not in operands)]
        for form in forms(number.written):
            made = [(o.expression, o.value, {"depth": 1.0}) for o in nearby if form.scale == 1]
            made = [each for each in made if each[0] not in scope.by_expression]
            if form.scale == 1:
                for combined in combinations(usable, lambda v, f=form: f.low <= v <= f.high):  # type: ignore[misc]
                    signs = evidence.of_arithmetic(combined, number.written, self._code(number))
                    made.append((*combined[:2], signs))
            for expression, value, signs in made:
                if candidate := form.candidate(expression, value):
                    signs |= evidence.of_wording(candidate, number.written, False, number.setting)
                    yield Option(candidate, None, signs, evidence.score(signs))

    def _newest(self, number: _Number, scope: Scope) -> list[Operand]:
        if number.segment not in self._variables:
            ages = self._code(number).ages
            variables = [
                (ages[found.name] + 2 * found.depth, found)
                for found in scope.by_expression.values()
                if found.name in ages and _is_operand(found, scope)
            ]
            variables.sort(key=lambda pair: pair[0])
            self._variables[number.segment] = [
                Operand(found.expression, found.value, 1.5 + found.depth / 2)
                for _, found in variables[:_VARIABLES]
            ]
        return self._variables[number.segment]

    def _near_miss(self, at: int) -> Candidate | None:
        """The value that the author more likely meant than any that matches."""
        number = self._numbers[at]
        best, bar = None, max([_UNEXPLAINED, *(option.score for option in number.options[:1])])
        neighbours = self._neighbours(at)
        for text, is_usual in slips(number.written):
            options = [o for o in self._matches(number, text) if _could_be_meant(o)]
            for option in self._weighed(number, options, neighbours)[:1]:
                is_other = not numbers.holds(number.written, "=", option.candidate.value)
                if is_other and option.score - _SLIP[is_usual] > bar:
                    best, bar = option.candidate, option.score - _SLIP[is_usual]
        return best


def _could_be_meant(option: Option) -> bool:
    """0.506 is no slip for an exact 0.5."""
    written, _, _, value = option.candidate
    return telling_digits(written, value) >= TELLING_DIGITS and not option.signs["scaled"]


def _is_operand(found: Found, scope: Scope) -> bool:
    """A variable, or an item of a short list."""
    family = shape_of(found.expression).family
    return found.depth <= 1 and "(" not in family and scope.family_sizes[family] <= 6


def _best(options: Iterator[Option]) -> list[Option]:
    return sorted(options, key=lambda option: -option.score)
