"""Which drifted ties can safely be rewritten, and to what."""

from contextlib import suppress
from typing import cast

from geomsan import numbers
from geomsan.checking.selection import Selection
from geomsan.checking.trust import Draws, trusted_until
from geomsan.editing.changes import Appearance, Change, appearances
from geomsan.editing.files import CannotEdit, Manuscript
from geomsan.model.page import Tie
from geomsan.model.results import Computed
from geomsan.reading.corrections import Correction, correction
from geomsan.reading.wording import Unwritable


class Drift:
    """One drifted tie in a file, and what becomes of it."""

    def __init__(self, seen: list[Appearance]) -> None:
        self.seen = seen
        self.page, self.tie = seen[0].page, _tie(seen[0])
        self.place = self.page.source.place(self.tie.start)
        self.change: Change | None = None
        self.reason = ""  # Why it is left.
        self.is_unsteady = False

    def leave(self, reason: str) -> None:
        self.change, self.reason = None, reason


def _tie(seen: Appearance) -> Tie:
    return seen.page.ties[seen.number]


class Mending:
    def __init__(self, selection: Selection) -> None:
        self.selection, self.manuscript = selection, Manuscript(selection.root, selection.texts)
        self._trusted_until: dict[str, int] = {}

    def drifts(self) -> list[Drift]:
        """Those of the last check."""
        drifted = [
            (checked.page, tie.start)
            for checked in self.selection.checked()
            for tie in checked.page.ties
            if tie.is_value and tie.start in checked.at and checked.at[tie.start].kind == "drift"
        ]
        groups = appearances(
            self.selection, self.manuscript, drifted, lambda page: (tie.start for tie in page.ties)
        )
        drifts = list(map(Drift, groups))
        for drift in drifts:
            try:
                drift.change = self._change(drift, self._correction(drift))
            except (CannotEdit, Unwritable) as reason:
                drift.leave(str(reason))
        self._leave_unsteady(drifts)
        return drifts

    def _value(self, seen: Appearance) -> numbers.Value:
        path, tie = seen.page.path, _tie(seen)
        if path not in self._trusted_until:
            self._trusted_until[path] = trusted_until(seen.page, seen.checked.result)
        if tie.start >= self._trusted_until[path]:
            raise CannotEdit(f"a block above it in {path} did not run; mend that first")
        value = seen.checked.value(tie)
        if value is None:
            raise CannotEdit(f"it gives no value in {path}, which includes it too")
        return value

    def _correction(self, drift: Drift) -> Correction:
        values = list(map(self._value, drift.seen))
        mode = cast(numbers.Mode, drift.tie.mode)
        if len(set(values)) == 1:
            return correction(drift.page, drift.tie, values[0])
        for value in values:
            with suppress(Unwritable):
                mend = correction(drift.page, drift.tie, value)
                if all(numbers.holds(mend.text, mode, each) for each in values):
                    return mend
        gives = (
            f"{seen.page.path} gives {numbers.full(value)}"
            for seen, value in zip(drift.seen, values, strict=True)
        )
        raise CannotEdit(f"the pages that include it disagree: {', '.join(gives)}")

    def _change(self, drift: Drift, mend: Correction) -> Change:
        self.manuscript.verify(drift.page, mend.span)
        edits = tuple(self.manuscript.edit(drift.page, *part) for part in mend.parts)
        return Change(drift.place, mend.old, mend.new, edits, mend.note)

    def _leave_unsteady(self, drifts: list[Drift]) -> None:
        """Run each page once more. Whole values are compared, since rounded ones may agree."""
        pending = [(drift, seen) for drift in drifts if drift.change for seen in drift.seen]
        pages = {seen.page.path: seen.page for _, seen in pending}
        runs = {name: (result, found) for name, result, found in self.selection.run_afresh(pages)}
        draws = {path: Draws(page) for path, page in pages.items()}
        for drift, seen in pending:
            tie, own = _tie(seen), draws[seen.page.path]
            result, found = runs[seen.page.path]
            first = seen.checked.outcome(tie)
            again = seen.checked.outcome(tie, result.outcomes)
            # Two equal throws of a die prove nothing, and native code or a child throws unseen.
            unseeded = found.unseeded or (found.volatile and own.seem_unseeded)
            if again != first:
                drift.is_unsteady = True
                drift.leave(
                    f"it differs between runs ({_said(first)}, then {_said(again)}); "
                    "the code needs a seed, or reads the clock"
                )
            elif unseeded and own.reach(tie):
                drift.is_unsteady = True
                drift.leave("it may depend on a random draw; the code needs a seed")


def _said(outcome: object) -> str:
    return numbers.full(outcome.value) if isinstance(outcome, Computed) else "no value"
