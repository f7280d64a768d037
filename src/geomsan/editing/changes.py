"""What `fix` and `tie` share: a text's every appearance in the site, and writing changes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from geomsan.checking.judge import Checked
from geomsan.checking.selection import Selection
from geomsan.editing.files import CannotEdit, Edit, File, Manuscript
from geomsan.model.findings import Place
from geomsan.model.page import Page


class Change(NamedTuple):
    """Edits to one file that are made together or not at all."""

    place: Place
    old: str
    new: str
    edits: tuple[Edit, ...]
    note: str = ""  # What the author should look at afterwards.

    def __str__(self) -> str:
        note = f"\n    note: {self.note}" if self.note else ""
        return f"{self.place}: {self.old} → {self.new}{note}"


class Appearance(NamedTuple):
    """A tie or quantity as one page sees it. One in an included file may have several."""

    checked: Checked
    number: int  # Its index among the page's ties, or its quantities.

    @property
    def page(self) -> Page:
        return self.checked.page


def appearances(
    selection: Selection,
    manuscript: Manuscript,
    wanted: Iterable[tuple[Page, int]],
    offsets: Callable[[Page], Iterable[int]],
) -> list[list[Appearance]]:
    """For each wanted offset, all of the site's `offsets` that are the same spot of a file.

    Pages that share the file are checked too, whether or not the author named them.
    """
    found: dict[tuple[object, int, int], list[Appearance]] = {
        manuscript.spot(page, offset): [] for page, offset in wanted
    }
    files = {spot[0] for spot in found}
    sharing = [page.path for page in selection.all_pages if manuscript.files_of(page) & files]
    for checked in selection.checked(sharing):
        for number, offset in enumerate(offsets(checked.page)):
            if (spot := manuscript.spot(checked.page, offset)) in found:
                found[spot].append(Appearance(checked, number))
    return [group for group in found.values() if group]


def by_file(changes: Sequence[Change]) -> Iterator[tuple[File, list[Change], list[Edit]]]:
    grouped: dict[File, list[Change]] = defaultdict(list)
    for change in sorted(changes, key=lambda change: change.place):
        grouped[change.edits[0].file].append(change)
    for file, own in grouped.items():
        yield file, own, [edit for change in own for edit in change.edits]


def write(changes: Sequence[Change]) -> dict[Place, str]:
    """Make and print the changes. Gives those that could not be made, each with the reason."""
    refused: dict[Place, str] = {}
    for file, own, edits in by_file(changes):
        try:
            file.write(edits)
        except CannotEdit as reason:
            refused |= {change.place: str(reason) for change in own}
        else:
            print(*own, sep="\n")
    return refused
