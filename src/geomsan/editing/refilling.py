"""Which tied tables and kept outputs can safely be written anew."""

from geomsan.checking.reporters import counted
from geomsan.checking.selection import Selection
from geomsan.checking.trust import Draws, trusted_until
from geomsan.editing.changes import Appearance, Change, appearances
from geomsan.editing.files import CannotEdit, Manuscript
from geomsan.model.results import Grid, Outcome, Output
from geomsan.model.tied import Tied
from geomsan.reading.tied.refills import printed, refill
from geomsan.reading.wording import Unwritable


class Outdated:
    """One tied block in a file, and what becomes of it."""

    def __init__(self, seen: list[Appearance]) -> None:
        self.seen = seen
        self.place = seen[0].page.source.place(_tied(seen[0]).start)
        self.change: Change | None = None
        self.reason = ""  # Why it is left.

    def leave(self, reason: str) -> None:
        self.change, self.reason = None, reason


def _tied(seen: Appearance) -> Tied:
    return seen.page.tied[seen.number]


def outdated(selection: Selection, manuscript: Manuscript) -> list[Outdated]:
    """Those of the last check. A table that still has its shape is mended cell by cell instead."""
    drifted = [
        (checked.page, tied.start)
        for checked in selection.checked()
        for tied in checked.page.tied
        if tied.start in checked.at and checked.at[tied.start].kind == "drift"
    ]
    groups = appearances(selection, manuscript, drifted, lambda page: (t.start for t in page.tied))
    found = list(map(Outdated, groups))
    for each in found:
        try:
            each.change = _change(each, manuscript)
        except (CannotEdit, Unwritable) as reason:
            each.leave(str(reason))
    _leave_unsteady(found, selection)
    return found


def _change(each: Outdated, manuscript: Manuscript) -> Change:
    changes = []
    for seen in each.seen:
        page, tied = seen.page, _tied(seen)
        if tied.start >= trusted_until(page, seen.checked.result):
            raise CannotEdit(f"a block above it in {page.path} did not run; mend that first")
        if not isinstance(outcome := seen.checked.outcome(tied), Grid | Output):
            raise CannotEdit(f"it gives nothing in {page.path}, which includes it too")
        made = refill(page, tied, outcome)
        edits = manuscript.refill(page, tied.span, made)
        name, noun = ("table", "row") if tied.is_table else ("output", "line")
        old, new = f"{name} of {counted(made.old, noun)}", counted(made.new, noun)
        changes.append(Change(each.place, old, new, edits))
    if len(set(changes)) > 1:
        pages = ", ".join(seen.page.path for seen in each.seen)
        raise CannotEdit(f"the pages that include it disagree: {pages}")
    if not changes[0].edits:
        raise CannotEdit("its columns have to be the same at every position of the sliders")
    return changes[0]


def _leave_unsteady(found: list[Outdated], selection: Selection) -> None:
    pending = [(each, seen) for each in found if each.change for seen in each.seen]
    pages = {seen.page.path: seen.page for _, seen in pending}
    runs = {name: (result, used) for name, result, used in selection.run_afresh(pages)}
    draws = {path: Draws(page) for path, page in pages.items()}
    for each, seen in pending:
        tied, own = _tied(seen), draws[seen.page.path]
        result, used = runs[seen.page.path]
        first, again = seen.checked.outcome(tied), seen.checked.outcome(tied, result.outcomes)
        if _compared(first) != _compared(again):
            each.leave("it differs between runs; the code needs a seed, or reads the clock")
        elif (used.unseeded or (used.volatile and own.seem_unseeded)) and own.reach(tied):
            each.leave("it may depend on a random draw; the code needs a seed")


def _compared(outcome: Outcome) -> object:
    return printed(outcome) if isinstance(outcome, Output) else outcome
