"""Markdown that turns up while a page is converted: a docstring, an excerpt, a block's output.

Each is a small page of its own. Looking one up never runs it: a conversion that meets one with
code goes on without its results, and is done again once they are there.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from geomsan.checking.evaluator import Evaluator
from geomsan.checking.judge import Checked, judge
from geomsan.checking.sources import Sources
from geomsan.model.findings import Place
from geomsan.model.page import Block, Page
from geomsan.model.results import Outcome, Outcomes, Output, PageResult
from geomsan.model.source import Line, Origin, traced_lines


class Printer(NamedTuple):
    """A block whose output is being converted, and what it gave."""

    page: Page
    block: Block
    outcome: Outcome

    @property
    def place(self) -> Place:
        return self.page.source.place(self.block.start)

    def lines(self, text: str) -> list[Line]:
        """What code prints stands at the fence. An `md` block shows its own lines, maybe twice."""
        path, number, column, cell = self.place
        fence = Origin(path, number, cell=cell, columns=(column - 1,))
        first, last = map(self.page.source.line_index, self.block.span)
        own = [] if self.block.runs else self.page.source.lines()[first + 1 : last]
        lines, met = [], 0
        for line in text.split("\n"):
            written, origin = own[met % len(own)] if own else (None, fence)
            if written is not None and written.strip() == line.strip():
                met += 1
                shift = len(line.rstrip()) - len(written.rstrip())
                lines.append((line, origin._replace(shift=origin.shift + shift)))
            else:
                lines.append((line, fence))
        return lines


class Fragments:
    def __init__(self, sources: Sources, evaluator: Evaluator) -> None:
        self.sources, self.evaluator = sources, evaluator
        self._names: dict[tuple[str, str, Place | None], str] = {}
        self._ran: dict[str, Checked] = {}

    def forget(self) -> None:
        self._names.clear()

    def look_up(self, text: str, owner: Page, printer: Printer | None) -> tuple[Checked, str]:
        """The fragment as far as it is known, and its name if it still has to run."""
        name = self._read(text, owner, printer)
        plan = self.evaluator.plans[name]
        # Above any block of the fragment's own, a printed tie sees the names of its printer.
        output = printer.outcome if printer else None
        printed = output.printed_ties if isinstance(output, Output) else ()
        known: Outcomes = {(0, expression): outcome for expression, outcome in printed}
        if all(getattr(step, "key", None) in known for step in plan.program):
            return judge(plan, PageResult(known), [], require_ties=False), ""
        if not (ran := self._ran.get(name)):
            return self.evaluator.unchecked(name), name
        if not (known and ran.result):
            return ran, ""
        result = replace(ran.result, outcomes=ran.result.outcomes | known)
        group = [self.evaluator.plans[each].page for each in self.evaluator.group_of(name)]
        return judge(plan, result, group, require_ties=False), ""

    def check(self, names: Collection[str]) -> None:
        self.evaluator.check(names)
        self._ran |= {name: self.evaluator.checked(name) for name in names}

    def _read(self, text: str, owner: Page, printer: Printer | None) -> str:
        if (key := (text, owner.path, printer.place if printer else None)) not in self._names:
            lines = printer.lines(text) if printer else traced_lines(text, owner.source.lines())
            page = self.sources.read_lines(owner.path, lines)
            page.untied = []
            self._names[key] = f"{owner.path} (generated, {len(self.evaluator.plans)})"
            self.evaluator.add(self._names[key], page, require_ties=False)
        return self._names[key]
