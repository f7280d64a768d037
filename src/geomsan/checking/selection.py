"""The pages that a command was asked about, among all the pages of a site."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from geomsan.checking.judge import Checked
from geomsan.checking.plan import Plan
from geomsan.checking.workspace import Workspace
from geomsan.model.dependencies import Dependencies
from geomsan.model.page import Page
from geomsan.model.program import Program
from geomsan.model.results import PageResult


class Selection:
    def __init__(self, workspaces: Sequence[Workspace], is_asked: Callable[[str], bool]) -> None:
        """A site has a workspace for each of its languages. A page in several counts once."""
        self.root = workspaces[0].settings.root
        self._homes = {path: home for home in reversed(workspaces) for path in home.documents}
        self.texts = {path: home.documents[path].text for path, home in self._homes.items()}
        self.asked = list(filter(is_asked, self._homes))

    @property
    def all_pages(self) -> list[Page]:
        return [home.page(path) for path, home in self._homes.items()]

    def checked(self, paths: Collection[str] | None = None) -> list[Checked]:
        """Of the pages asked about, or of these, which are run now if they have not been."""
        paths = self.asked if paths is None else paths
        for home, own in self._by_home(paths).items():
            home.check(own)
        return [self._homes[path].checked(path) for path in paths]

    def run_afresh(
        self, paths: Collection[str], program: Callable[[Plan], Program] = lambda plan: plan.program
    ) -> Iterator[tuple[str, PageResult, Dependencies]]:
        for home, own in self._by_home(paths).items():
            yield from home.evaluator.run_afresh(own, program)

    def _by_home(self, paths: Collection[str]) -> dict[Workspace, list[str]]:
        groups = defaultdict(list)
        for path in paths:
            groups[self._homes[path]].append(path)
        return groups
