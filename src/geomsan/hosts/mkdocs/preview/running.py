"""The code that a build is waiting for: where it stands, and whether it is still wanted."""

import logging
import os
import re
from collections.abc import Callable, Collection

from geomsan.checking.documents import Document
from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.publishing.publication import Publication
from geomsan.hosts.mkdocs.setup_files import configuration_files
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.running.runner import Activity, Runner

log = logging.getLogger("mkdocs.plugins.geomsan")

SLOW = 1.0  # Seconds after which the author is told what is running.
# All that may be code: fences, ties' expressions, includes, and `///` blocks with their options.
_CODE = re.compile(
    r"^[ \t>]*(`{3,}+|~{3,}+)(?s:.*?)(?:^[ \t>]*\1[ \t]*$|\Z)|\]\{[=~?][^\n]*\}|8<-[^\n]*"
    r"|^[ \t>]*///[^\n]*(?:\n[ >]*(?: {4}|\t)[^\n]*)*",
    re.MULTILINE,
)


class RunningCode:
    def __init__(self, runner: Runner, publication: Callable[[], Publication | None]) -> None:
        self.runner, self._publication = runner, publication
        self._reported: set[str] = set()
        self.read: dict[str, set[str]] = {}  # By page: the paths that its code looked at last time.

    def _build(self) -> Build | None:
        publication = self._publication()
        builds = [*publication.builds, *publication.open_builds] if publication else []
        return builds[-1] if builds and hasattr(builds[-1], "converter") else None

    def _place(self, activity: Activity) -> str:
        build = self._build()
        plan = build.workspace.evaluator.plans.get(activity.page) if build else None
        if not plan or not 0 <= activity.block < len(plan.page.blocks):
            return activity.page
        return str(plan.page.source.place(plan.page.blocks[activity.block].start))

    def slow(self) -> dict[str, float]:
        """The seconds for which each slow block has run, by its place."""
        return {self._place(a): a.seconds for a in self.runner.activity() if a.seconds >= SLOW}

    def report(self) -> None:
        """Name each slow block in the terminal, once."""
        places = set(self.slow())
        for place in sorted(places - self._reported):
            log.info(f"{place}: this block is still running")
        self._reported = places

    def is_pointless(self, changed: Collection[str]) -> bool:
        """Whether these changes mean that what is running will have to run again."""
        if not (build := self._build()):
            return False
        running = {activity.page: activity.block for activity in self.runner.activity()}
        snippets = os.path.join(build.settings.root, build.settings.snippets, "")
        read = set(configuration_files(build.config.config_file_path))
        pages = list(build.converter.pages.values())
        sessions = {name for own in pages if own.path in running for name in own.read.sessions}
        # Where no block is running, it is a tie of some page.
        for own in (
            p for p in pages if p.path in running or p.read.sessions & sessions or not running
        ):
            read |= self.read.get(own.path, set())
            read.update(os.path.join(build.settings.root, name) for name in own.read.includes)
            if own.file.abs_src_path in changed and _code_changed(
                build, own, running.get(own.path)
            ):
                return True
        return any(p in read or (p.startswith(snippets) and p.endswith(".py")) for p in changed)


def _code_changed(build: Build, own: SitePage, block: int | None) -> bool:
    """In the part of the page that has run: down to the block after this one."""
    old, new = _markdown(own.document), _markdown(build.converter.load(own.file))
    later = own.read.blocks[block + 1 :] if block is not None else []
    end = old.rfind(own.read.source.text[later[0].start : later[0].end]) if later else -1
    before = [found[0] for found in _CODE.finditer(old) if end < 0 or found.end() <= end]
    now = [found[0] for found in _CODE.finditer(new)]
    return before != (now if end < 0 else now[: len(before)])


def _markdown(document: Document) -> str:
    return document.notebook.markdown if document.notebook else document.text
