"""The open pages, in the worker whose build is the newest. It answers all that the editor asks."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from geomsan.hosts.lsp import actions, completion, lookups
from geomsan.hosts.lsp.messages import View
from geomsan.hosts.lsp.sheet import Sheet
from geomsan.hosts.lsp.surveys import Survey
from geomsan.hosts.mkdocs.drafts import LastRun
from geomsan.hosts.mkdocs.open_book import OpenBook
from geomsan.model.findings import Place

_QUESTIONS: dict[str, Callable[..., Any]] = {
    "hover": lookups.hover,
    "definition": lookups.definition,
    "completion": completion.complete,
    "actions": actions.actions,
}


@dataclass
class _Open:
    version: int = 0
    text: str = ""
    last_run: LastRun | None = None
    survey: Survey | None = None
    sheet: Sheet | None = None  # None until this version is read.
    bound: Sheet | None = None  # The version that the book was last finished with.


class Desk:
    def __init__(self, book: OpenBook, show: Callable[[str, View], None]) -> None:
        self.book, self.show = book, show
        self._open: dict[str, _Open] = {}
        self.unsettled: list[str] = []  # The pages whose whole conversion is still to be judged.

    def edit(self, path: str, version: int, text: str) -> None:
        if path in self.book.drafts:
            page = self._open.setdefault(path, _Open())
            page.version, page.text = version, text
            self._changed(path)

    def learn(self, path: str, last_run: bytes | None) -> None:
        if page := self._open.get(path):
            page.last_run = pickle.loads(last_run) if last_run else None
            self._changed(path)

    def learn_survey(self, path: str, survey: Survey | None) -> None:
        if page := self._open.get(path):
            page.survey = survey
            if page.sheet:
                page.sheet.survey = survey

    def close(self, path: str) -> None:
        if path in self._open:
            self._changed(path)
            del self._open[path]
            self.unsettled.remove(path)
            self.book.drafts[path].close(path)

    def _changed(self, path: str) -> None:
        """Other pages may share its session."""
        for other, page in self._open.items():
            mates = page.last_run.group if page.last_run else []
            if other == path or any(mate.path == path for mate in mates):
                page.sheet = None
        self.unsettled = list(dict.fromkeys([path, *self._open]))

    def read(self) -> None:
        """Show the first findings of each page that has changed, in the order that they run."""
        for path, page in sorted(self._open.items()):
            if not page.sheet:
                drafts = self.book.drafts[path]
                draft = drafts.read(path, page.text, page.last_run)
                findings = drafts.first_findings(draft)
                page.sheet = Sheet(page.version, drafts, draft, page.survey, findings)
                self.show(path, page.sheet.view())

    def settle(self) -> None:
        """Finish the next page's findings. If this is interrupted, it can be done again."""
        page = self._open[path := self.unsettled[0]]
        if sheet := page.sheet:
            findings = sheet.drafts.all_findings(sheet.draft)
            if findings != sheet.findings:
                self.show(path, replace(sheet, findings=findings).view())
                sheet.findings = findings
        if page.bound is not sheet:  # The other pages may refer to its labels.
            page.bound, self.unsettled = sheet, list(self._open)
        self.unsettled.remove(path)

    def answer(self, question: str, *places: Place) -> Any:
        self.read()
        page = self._open.get(places[0].path)
        return _QUESTIONS[question](page.sheet, *places) if page else None
