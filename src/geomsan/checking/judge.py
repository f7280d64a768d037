"""The verdict on one page: its text against what its code gave. Nothing here has side effects."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from operator import attrgetter

from geomsan import numbers
from geomsan.checking.plan import Plan
from geomsan.checking.trust import Draws, trusted_until
from geomsan.model.codes import Code
from geomsan.model.findings import Finding, Place
from geomsan.model.languages import PROMPTS
from geomsan.model.page import TOP, Block, Page, Tie
from geomsan.model.program import Key
from geomsan.model.results import (
    Computed,
    Failure,
    Frame,
    Grid,
    Outcome,
    Outcomes,
    Output,
    PageResult,
    Skipped,
)
from geomsan.model.tied import Tied
from geomsan.reading import wording
from geomsan.reading.tied.cells import own_outcome
lazy from geomsan.checking.tied import output_fault, table_fault
lazy from geomsan.reading.corrections import correction, replacements
lazy from geomsan.reading.tied import refills

_START = attrgetter("start")


@dataclass
class Checked:
    """A page with its results and findings."""

    page: Page
    plan: Plan
    result: PageResult | None  # None if the page was not asked to run.
    findings: list[Finding] = field(default_factory=list)
    # The findings again, by the offset of the block, tie or quantity that each is about.
    at: dict[int, Finding] = field(default_factory=dict)

    def outcome(self, item: Tie | Tied | int, among: Outcomes | None = None) -> Outcome:
        """Of a tie, a tied block, or the block with this index; by default, in this result."""
        if among is None:
            among = self.result.outcomes if self.result else {}
        if isinstance(item, Tied) and not item.is_table:
            printer = self.page.printer(item) if item.is_output else None
            return Skipped() if printer is None else self.outcome(printer, among)
        outcome = among.get(item if isinstance(item, int) else self.plan.key(item), Skipped())
        return own_outcome(item, outcome) if isinstance(item, Tie) else outcome

    def value(self, tie: Tie) -> numbers.Value | None:
        """What a `=`, `==` or `~` tie gave, if that is usable."""
        return usable_value(self.outcome(tie)) if tie.is_value else None


def usable_value(outcome: Outcome) -> numbers.Value | None:
    if isinstance(outcome, Computed) and not isinstance(outcome.value, bool):
        return outcome.value
    return None


def judge(
    plan: Plan,
    result: PageResult | None,
    group: Sequence[Page],
    require_ties: bool,
    *,
    unseeded: bool = False,
) -> Checked:
    """`group` is the pages that ran in the same process, which a traceback may pass through.

    `unseeded` says that their code was seen to draw without a seed.
    """
    checked = Checked(plan.page, plan, result)
    checked.at = dict(_Judge(checked, result, group, unseeded).findings()) if result else {}
    page = plan.page
    if require_ties:
        for start, end in page.untied:
            quantity = " ".join(page.source.text[start:end].split())
            message = f"{quantity} has no tie: write [{quantity}]{{= …}}, or waive it with {{-}}"
            checked.at[start] = page.finding((start, end), "untied-number", message)
    checked.findings = [*page.faults, *checked.at.values()]
    skipped = result and any(isinstance(outcome, Skipped) for outcome in result.all_outcomes())
    if skipped and not any(finding.kind in ("error", "syntax") for finding in checked.findings):
        message = "part of this page did not run, after a failure on a page that shares its session"
        checked.findings.append(page.finding(TOP, "not-run", message))
    return checked


class _Judge:
    def __init__(
        self, checked: Checked, result: PageResult, group: Sequence[Page], unseeded: bool
    ) -> None:
        self.checked, self.result, self.group = checked, result, group
        self.page, self.plan = checked.page, checked.plan
        self.unseeded, self.draws = unseeded, Draws(checked.page)

    def findings(self) -> Iterator[tuple[int, Finding]]:
        for index, block in enumerate(self.page.blocks):
            for outcome, position in self.outcomes(index, block.start):
                if isinstance(outcome, Failure) and not self.is_echo(outcome, block.start):
                    yield block.start, self.block_failure(block, outcome, position)
                    break
        reshaped: set[int] = set()  # Such a table's finding stands for those of its cells.
        for tied in self.page.tied:
            if found := self.tied_finding(tied):
                yield tied.start, found
                reshaped |= {tie.start for row in tied.rows for tie in row.cells}
        for tie in self.page.ties:
            if tie.cell:
                outcome = Skipped() if tie.start in reshaped else self.checked.outcome(tie)
                if fault := self.tie_fault(tie, outcome, as_written=True):
                    yield tie.start, self.with_edit(self.page.finding(tie.span, *fault), tie)
                continue
            for outcome, position in self.outcomes(self.plan.key(tie), tie.start):
                if tie.computed and (fault := self.tie_fault(tie, outcome, not position)):
                    detail = self.traceback(outcome) if isinstance(outcome, Failure) else ""
                    finding = self.page.finding(tie.span, fault[0], fault[1] + position, detail)
                    yield tie.start, self.with_edit(finding, tie)
                    break
            else:
                if self.result.positions and tie.is_value and (found := self.misleading(tie)):
                    yield tie.start, found

    def misleading(self, tie: Tie) -> Finding | None:
        """A slider changes the number, and leaves the words around it as they are."""
        positions: dict[numbers.Value, str] = {}
        for outcome, position in self.outcomes(self.plan.key(tie), tie.start):
            if (value := usable_value(outcome)) is not None:
                positions.setdefault(value, position)
        moved = [value for value, position in positions.items() if position]
        if not (found := moved and wording.misleading(self.page, tie, moved)):
            return None
        value, reason = found
        message = f"a slider makes this {wording.shown(self.page, tie, value)}{positions[value]}"
        return self.page.finding(tie.span, "bad-slider", f"{message}, and {reason}")

    def tied_finding(self, tied: Tied) -> Finding | None:
        page = self.page
        if tied.is_output:
            if page.printer(tied) is None and page.broken_at is None:
                message = "no executed block stands above, so there is no output to keep"
                return page.finding(tied.opener, "bad-tied-block", message)
            output = self.checked.outcome(tied)
            verdict = output_fault(page, tied, output) if isinstance(output, Output) else None
            return verdict and self.with_refill(page.finding(tied.opener, *verdict), tied)
        outcomes = self.outcomes(self.plan.key(tied), tied.start) if tied.is_table else ()
        for outcome, position in outcomes:
            if isinstance(outcome, Failure) and not self.is_echo(outcome, tied.start):
                message = f"`{tied.expression}` {outcome.message}{position}"
                return page.finding(tied.opener, "tie-failed", message, self.traceback(outcome))
            if isinstance(outcome, Grid) and (verdict := table_fault(tied, outcome, not position)):
                finding = page.finding(tied.opener, verdict[0], verdict[1] + position)
                return finding if position else self.with_refill(finding, tied)
        return None

    def with_refill(self, finding: Finding, tied: Tied) -> Finding:
        outcome = self.checked.outcome(tied)
        if not (isinstance(outcome, Grid | Output) and self.is_steady(tied)):
            return finding
        try:
            made = refills.refill(self.page, tied, outcome)
        except wording.Unwritable as reason:
            return finding._replace(detail=str(reason))
        return finding._replace(edit=refills.replacements(self.page, tied, made))

    def is_steady(self, tie: Tie | Tied) -> bool:
        may_draw = self.unseeded or self.draws.seem_unseeded
        return tie.start < self.trusted_until and not (may_draw and self.draws.reach(tie))

    @cached_property
    def trusted_until(self) -> int:
        return trusted_until(self.page, self.result)

    def with_edit(self, finding: Finding, tie: Tie) -> Finding:
        """A drifted value, with what `fix` would write or with why the author has to."""
        value = self.checked.value(tie)
        if finding.kind != "drift" or value is None or not self.is_steady(tie):
            return finding
        try:
            mend = correction(self.page, tie, value)
        except wording.Unwritable as reason:
            return finding._replace(detail=str(reason))
        return finding._replace(detail=mend.note, edit=replacements(self.page, mend))

    def outcomes(self, key: Key, offset: int) -> Iterator[tuple[Outcome, str]]:
        """At the sliders' start, then at each other position, with words that say which."""
        first = self.result.outcomes.get(key, Skipped())
        yield first, ""
        index = self.plan.region_at(offset) if self.page.regions else None
        if index is not None and index in self.result.positions and not isinstance(first, Failure):
            positions = self.page.regions[index].positions()
            for position, outcomes in zip(positions, self.result.positions[index], strict=True):
                values = ", ".join(f"{name} = {value}" for name, value in position.items())
                yield outcomes.get(key, Skipped()), f", at {values}"

    def is_echo(self, failure: Failure, offset: int) -> bool:
        """A name that is missing below a block that could not run says nothing new."""
        broken_at = self.page.broken_at
        return failure.missing_name and broken_at is not None and broken_at <= offset

    def tie_fault(self, tie: Tie, outcome: Outcome, as_written: bool) -> tuple[Code, str] | None:
        if isinstance(outcome, Failure) and not self.is_echo(outcome, tie.start):
            return "tie-failed", f"`{tie.expression}` {outcome.message}"
        if not isinstance(outcome, Computed):
            return None
        value = outcome.value
        if tie.mode == "?":
            if not isinstance(value, bool):
                gives = f"`{tie.expression}` gives {numbers.full(value)}"
                return "unusable-value", f"{gives}, not True or False"
            if as_written and not value:
                return (
                    "false-claim",
                    f'the text says "{self.words(tie)}", but `{tie.expression}` is false',
                )
        elif isinstance(value, bool):
            gives = f"`{tie.expression}` gives {value}"
            return "unusable-value", f"{gives}; a claim is written {{? condition}}"
        elif as_written and not numbers.holds(tie.written, tie.mode, value):  # type: ignore[arg-type]
            return _drift(self.page, tie, value)
        return None

    def words(self, claim: Tie) -> str:
        words, ties = claim.written, self.page.ties
        first, last = (bisect_right(ties, at, key=_START) for at in (claim.start, claim.text_end))
        for tie in ties[first:last]:
            words = words.replace(self.page.source.text[tie.start : tie.end], tie.written)
        return words

    def block_failure(self, block: Block, failure: Failure, position: str) -> Finding:
        message, detail = failure.message + position, self.traceback(failure)
        if not failure.frames or isinstance(failure.frames[0].where, str):
            return self.page.finding(block.span, "block-failed", message, detail)
        frame = failure.frames[0]
        line_end = self.place(frame._replace(column=len(self.code(frame).encode())))
        start = self.place(frame)
        return Finding(start, max(start, line_end), "block-failed", message, detail)

    def code(self, frame: Frame) -> str:
        if isinstance(frame.where, str):
            return frame.code
        block = self.group[frame.where[0]].blocks[frame.where[1]]
        return "".join(block.code.split("\n")[self.line(frame, block) - 1 :][:1])

    def line(self, frame: Frame, block: Block) -> int:
        if block.language != "pycon":
            return frame.line
        # Only the lines with a prompt were run.
        lines = enumerate(block.code.split("\n"), 1)
        prompts = [number for number, line in lines if line.startswith(PROMPTS)]
        return prompts[frame.line - 1] if frame.line <= len(prompts) else 1

    def place(self, frame: Frame) -> Place:
        if isinstance(frame.where, str):
            return Place(frame.where, frame.line)
        page = self.group[frame.where[0]]
        block = page.blocks[frame.where[1]]
        in_bytes = frame.column + (len(">>> ") if block.language == "pycon" else 0)
        column = len(self.code(frame).encode()[:in_bytes].decode(errors="ignore"))
        return page.code_place(block, self.line(frame, block), column)

    def traceback(self, failure: Failure) -> str:
        lines = []
        for frame in failure.frames:
            place = self.place(frame)
            function = f", in {frame.function}" if frame.function not in ("", "<module>") else ""
            lines += [f"{place.path}:{place.line}{function}", f"  {self.code(frame).strip()}"]
        return "\n".join([*lines, failure.detail]).strip()


def _drift(page: Page, tie: Tie, value: numbers.Value) -> tuple[Code, str]:
    shown = wording.shown(page, tie, value)
    in_full = numbers.full(value)
    gives = f"`{tie.expression}` gives {shown}" + (f" ({in_full})" if in_full != shown else "")
    if tie.cell:
        says = f"the table says {tie.written}" if tie.written else "the cell is empty"
        place = f"in row {tie.cell.row + 1:,}, column {tie.cell.column + 1}"
        gives = gives if shown else f"`{tie.expression}` gives nothing"
        return "number-drift", f"{says}, {gives} {place}"
    if not tie.written:
        return "empty-tie", f"the number is not written yet, {gives}"
    if isinstance(value, date) and not numbers.is_date(tie.written):
        return "not-a-number", f'"{tie.written}" is not a written date, {gives}'
    if not isinstance(value, numbers.Verbal) and not numbers.is_number(tie.written):
        problem = f'"{tie.written}" is not a written number (a unit goes outside)'
        return "not-a-number", f"{problem}, {gives}"
    return "number-drift", f"the text says {tie.written}, {gives}"
