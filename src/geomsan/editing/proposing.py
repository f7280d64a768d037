"""The site's untied numbers, each with the ties that would hold."""

from geomsan.checking.plan import Plan
from geomsan.checking.selection import Selection
from geomsan.editing.changes import Appearance, Change, appearances
from geomsan.editing.files import CannotEdit, Manuscript
from geomsan.editing.matching import Candidate
from geomsan.editing.ranking import Ranking


class Untied:
    """One quantity in a file. A candidate must hold on every page that includes the file."""

    def __init__(
        self, seen: list[Appearance], rankings: dict[str, Ranking], manuscript: Manuscript
    ) -> None:
        self.page, self.manuscript = seen[0].page, manuscript
        self.span = self.page.untied[seen[0].number]
        self.place = self.page.source.place(self.span[0])
        text = self.page.source.text[slice(*self.span)]
        self.written = text.replace("\n", " ")
        first, *others = (rankings[s.page.path].proposal(s.page.untied[s.number]) for s in seen)
        self.candidates, self.doubt, self.near_miss = first
        for other in others:
            common = {candidate[:3] for candidate in other.candidates}
            self.candidates = [c for c in self.candidates if c[:3] in common]
            self.doubt = self.doubt or other.doubt
            if not self.doubt and other.candidates[0][:3] != first.candidates[0][:3]:
                self.doubt = "the pages that include it suggest different expressions"
        if others and first.candidates and not self.candidates:
            self.doubt = "no one expression gives it on all the pages that include it"
        try:
            manuscript.verify(self.page, self.span)
        except CannotEdit as reason:
            self.candidates, self.doubt = [], str(reason)

    def change(self, candidate: Candidate | None) -> Change:
        """The number with this tie, or with a waiver. Its own characters stay as they are."""
        new = str(candidate) if candidate else f"[{self.written}]{{-}}"
        start = self.span[0]
        end = start + len(candidate.written if candidate else self.written)
        edits = (
            self.manuscript.edit(self.page, (start, start), "["),
            self.manuscript.edit(self.page, (end, end), new[1 + end - start :]),
        )
        return Change(self.place, self.written, new + self.written[end - start :], edits)


def untied_numbers(selection: Selection) -> list[Untied]:
    """Those of the last check, in the order of the files."""
    manuscript = Manuscript(selection.root, selection.texts)
    wanted = [(c.page, start) for c in selection.checked() for start, _ in c.page.untied]
    groups = appearances(selection, manuscript, wanted, lambda page: (s for s, _ in page.untied))
    pages = {seen.page.path: seen.checked for group in groups for seen in group}
    rankings = {
        path: Ranking(pages[path], result, pages[path].page.untied)
        for path, result, _ in selection.run_afresh(pages, Plan.survey)
        if path in pages
    }
    untied = [Untied(seen, rankings, manuscript) for seen in groups]
    return sorted(untied, key=lambda number: number.place)
