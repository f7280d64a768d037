"""A site as an editor holds it: checked one saved page at a time, with drafts in between."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from geomsan.checking import reuse
from geomsan.checking.evaluator import Evaluator
from geomsan.hosts.mkdocs.drafts import Drafts, LastRun
from geomsan.hosts.mkdocs.gate import Gate
from geomsan.hosts.mkdocs.setup_files import configuration_files, macros_files, own_modules
from geomsan.model.dependencies import NEVER, Dependencies
from geomsan.model.findings import Finding
from geomsan.model.program import Job
from geomsan.model.settings import Settings


class SurveyOrder(NamedTuple):
    """All that another process needs to list the values in a page's scope."""

    settings: Settings
    path: str
    job: Job  # The page is its last.
    course: reuse.Course


class SiteFiles(NamedTuple):
    """What a build was made from, by full paths."""

    loaded: set[str]  # The configuration and its Python, which only a new process reads again.
    read: set[str]
    snippets: set[str]


class OpenBook:
    def __init__(self, gate: Gate, path: str | None) -> None:
        """Checks the page at `path`. With None, no page runs. Raises `CannotRun`."""
        gate.session.runner.forget_unwatched()
        gate.check(lambda other: other == path)
        self.configuration, self.publication = gate.configuration, gate.publication
        verdicts = self.publication.by_page()
        # A page that is in several languages' builds is drafted in the first.
        every = [Drafts(self.publication, build) for build in reversed(self.publication.builds)]
        self.drafts = {page: drafts for drafts in every for page in drafts.saved}
        site = verdicts[""][0]
        self.findings = sorted(each for each in site if each.place.path not in self.drafts)
        self._of_page: set[Finding] = {each for each in site if each.place.path == path}
        self._of_page |= verdicts[path][0] if path and path in verdicts else set()

    def _evaluator(self, path: str) -> Evaluator:
        return self.drafts[path].build.workspace.evaluator

    def last_run(self, path: str) -> LastRun:
        """Of the page that was checked."""
        drafts, evaluator = self.drafts[path], self._evaluator(path)
        checked, text = evaluator.checked(path), drafts.saved[path].document.text
        assert checked.result
        group = [evaluator.plans[name].page for name in evaluator.group_of(path)]
        last = LastRun(text, checked.plan, checked.result, group, self.dependencies(path).unseeded)
        drafted = set(drafts.all_findings(drafts.read(path, text, last)))
        drafts.close(path)
        last.missed = sorted(self._of_page - drafted)
        last.spurious = {(each.code, each.message) for each in drafted - self._of_page}
        return last

    def dependencies(self, path: str) -> Dependencies:
        """Of the page's code, with its includes and the other pages whose code it needs."""
        evaluator, found = self._evaluator(path), Dependencies()
        group = evaluator.group_of(path)
        parts = [name for name, plan in evaluator.plans.items() if plan.page.path == path]
        for name in {group[0], *parts} & evaluator.dependencies.keys():
            found.absorb(evaluator.dependencies[name])
        for name in evaluator.forerunners(path):
            group += evaluator.group_of(name)
            theirs = evaluator.dependencies.get(name, Dependencies())
            for key, seen in theirs.conditions().items():
                if key[0] != "written":  # A folder is taken as it is now, after they wrote in it.
                    found.fingerprints.setdefault(key, NEVER if key[0] == "listing" else seen)
        for page in (evaluator.plans[name].page for name in group):
            found.fingerprints |= {("content", name): seen for name, seen in page.includes.items()}
            if page.path != path:
                seen = evaluator.cache.world.look("content", page.path)
                found.fingerprints["content", page.path] = seen
        return found

    def signatures(self) -> dict[str, str]:
        """By page. Each changes with the code of the page's session, as hooks have left it."""
        builds = reversed(self.publication.builds)
        found = {
            k: v for build in builds for k, v in build.workspace.evaluator.signatures().items()
        }
        return {path: found[path] for path in self.drafts}

    def survey_order(self, path: str) -> SurveyOrder | None:
        """None where there is nothing to survey, or the code never came to its end."""
        evaluator = self._evaluator(path)
        group, plan = evaluator.group_of(path), evaluator.plans[path]
        if not (course := reuse.course_of(plan)) or "stopped" in self.dependencies(path).volatile:
            return None
        job = tuple(
            reuse.survey_everywhere(plan) if name == path else evaluator.plans[name].program
            for name in group[: group.index(path) + 1]
        )
        return SurveyOrder(evaluator.settings, path, job, course)

    def files(self) -> SiteFiles:
        root, config = str(self.configuration.parent), self.publication.config
        loaded = {*configuration_files(str(self.configuration)), *own_modules(config, root)}
        found = SiteFiles({*loaded, *macros_files(config, root)}, set(), set())
        found.read.update(map(str, Path(root).glob("*.y*ml")))  # As one that a hook reads.
        for build in self.publication.builds:
            for tree in (build.config.docs_dir, *build.config.watch):
                found.read.update(_tree(tree, files=tree != build.config.docs_dir))
            found.read.update(own.file.abs_src_path or root for own in build.pages)
            found.read.update(path for tree in build.watched for path in _tree(tree, files=True))
            found.snippets.update(map(str, Path(root, build.settings.snippets).rglob("*.py")))
        return found


def _tree(top: str, *, files: bool) -> Iterator[str]:
    yield top
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        yield from (os.path.join(folder, name) for name in [*folders, *(names if files else ())])
