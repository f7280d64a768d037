"""The engine behind every gate: documents in, checked pages out."""

from collections.abc import Collection, Sequence

from geomsan.cache.store import Store
from geomsan.checking.documents import Dialect, Document
from geomsan.checking.evaluator import NO_CHORES, Chores, Evaluator
from geomsan.checking.fragments import Fragments
from geomsan.checking.judge import Checked
from geomsan.checking.sessions import with_order_explained
from geomsan.checking.sources import Sources
from geomsan.model.findings import Finding
from geomsan.model.page import Page
from geomsan.model.settings import Settings
from geomsan.running.processes.forks import can_fork, fork_map
from geomsan.running.runner import Runner


class Workspace:
    """The pages of one site, by their paths from its root."""

    def __init__(self, settings: Settings, dialect: Dialect, store: Store, runner: Runner) -> None:
        self.settings = settings
        self.evaluator = Evaluator(settings, store, runner)
        self.sources = Sources(settings, dialect, store, self.evaluator.cache)
        self.fragments = Fragments(self.sources, self.evaluator)
        self.documents: dict[str, Document] = {}  # In the order in which their code runs.

    def add(self, documents: Sequence[Document]) -> None:
        """Read new documents, or new versions of them. Nothing runs."""
        pages: dict[str, Page] = {}
        unread = []
        for document in documents:
            if page := self.sources.cached(document):
                pages[document.path] = page
            else:
                unread.append(document)
                may_run = self.settings.executes and len(documents) > 1
                if may_run and self.sources.seems_to_have_new_code(document):
                    self.evaluator.runner.expect(self.settings.root)
        if can_fork(len(unread) // 4):
            first = unread.pop()  # It loads the reader, which the forks inherit.
            pages[first.path] = self.sources.read(first)
            pages |= {done.path: page for done, page in fork_map(self.sources.read, unread)}
        for document in documents:
            self.documents[document.path] = document
            page = pages.get(document.path) or self.sources.read(document)
            required = document.requires_ties(self.settings.require_ties)
            self.evaluator.add(document.path, page, required)

    def page(self, path: str) -> Page:
        return self.evaluator.plans[path].page

    def check(self, paths: Collection[str], chores: Chores = NO_CHORES) -> None:
        """Run the pages that have to, side by side."""
        self.evaluator.check(paths, chores)

    def checked(self, path: str) -> Checked:
        """The page with its results. It runs now, if it has not yet."""
        return self.evaluator.checked(path)

    def unchecked(self, path: str) -> Checked:
        """The page as written, without running it."""
        return self.evaluator.unchecked(path)

    def findings(self, checked: Checked) -> list[Finding]:
        """Those of one page, with what only the other pages can tell about them."""
        return with_order_explained(checked, map(self.page, self.documents))

    def look_again(self) -> None:
        """Anything on the machine may have changed since it was last looked at."""
        self.evaluator.cache.world.forget()
        self.fragments.forget()
