"""One site in the server: its open pages, and when their saved code is checked."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from geomsan.cache.dependencies import World
from geomsan.hosts.lsp.buffers import Buffer
from geomsan.hosts.lsp.crew import Crew, Worker, in_background, result_of
from geomsan.hosts.lsp.messages import Outcome, View
from geomsan.hosts.lsp.watching import Watch, inputs
from geomsan.model.dependencies import Dependencies
from geomsan.model.findings import CannotRun, Finding, Place
from geomsan.reading.files import Unreadable, read_text

_LOOKS_EVERY = 0.4  # Seconds.
_ANSWERS_WITHIN = 5


@dataclass
class OpenPage:
    path: str
    buffer: Buffer
    view: View | None = None
    file: Watch = field(default_factory=Watch)
    inputs: Watch = field(default_factory=Watch)
    dependencies: Dependencies = field(default_factory=Dependencies)
    last_run: bytes | None = None
    survey: object = None
    survey_order: bytes | None = None
    checking: asyncio.Task[None] | None = None
    surveying: asyncio.Task[None] | None = None
    saved: str | None = None  # The file's text when its check began.
    running: str = ""  # The program of that text, once the desk has read it.
    is_due: bool = False  # For another check, after the one under way.
    signature: str | None = None  # Of the code behind `last_run`.
    may_be_overtaken: bool = False  # Some file of the site has changed since it last was.

    @property
    def is_checking(self) -> bool:
        return bool(self.checking and not self.checking.done())

    @property
    def current_view(self) -> View | None:
        return self.view if self.view and self.view.version == self.buffer.version else None

    def program_of(self, text: str | None) -> str:
        view = self.current_view
        return view.program if view and text == self.buffer.text else ""

    def cancel(self) -> None:
        for task in filter(None, (self.checking, self.surveying)):
            task.cancel()
        self.checking = self.surveying = self.survey_order = None


class Site:
    def __init__(
        self, configuration: Path, show: Callable[[Site], None], log: Callable[[str], None]
    ) -> None:
        self.configuration, self.root = configuration, configuration.parent
        self._show, self._log = show, log
        self.pages: dict[str, OpenPage] = {}
        self.findings: list[Finding] = []  # Of no page.
        self._paths: set[str] = set()  # Of all the site's pages, open or not.
        self.error = ""  # Why the last build stopped.
        self._crew = Crew(configuration, self._on_news)
        self._told: Worker | None = None  # The desk that knows the open pages.
        self._loaded, self._read, self._snippets = Watch(), Watch(), Watch()
        self._loaded.follow([str(configuration)], self._world())
        self._building = in_background(self._check(None))
        self._woken = asyncio.Event()
        self._watching = in_background(self._watch())

    def stop(self) -> None:
        for page in self.pages.values():
            page.cancel()
        self._building.cancel()
        self._watching.cancel()
        self._crew.stop()

    def _world(self) -> World:
        return World(os.path.realpath(self.root), {})

    def open(self, path: str, buffer: Buffer) -> None:
        self.close(path)
        page = self.pages[path] = OpenPage(path, buffer)
        page.file.follow([path], self._world())
        self.edit(path)
        self._start(page)

    def edit(self, path: str) -> None:
        buffer = self.pages[path].buffer
        self._tell("edit", path, buffer.version, buffer.text)

    def save(self, path: str) -> None:
        if self.error or not self._crew.desk:
            self._start(self.pages[path])
        self._woken.set()

    def close(self, path: str) -> None:
        if page := self.pages.pop(path, None):
            page.cancel()
            self._tell("close", path)
            self._show(self)

    async def ask(self, question: str, *places: Place) -> Any:
        """None until the first build is done. No page's code keeps the desk busy."""
        if not self._told:
            return None
        _, reply = self._told.ask("answer", question, *places)
        try:
            async with asyncio.timeout(_ANSWERS_WITHIN):
                return await result_of(reply)
        except (TimeoutError, CannotRun) as error:
            self._log(f"no answer to a {question} request: {error!r}")
            return None

    def _tell(self, name: str, *arguments: object) -> None:
        if self._told:
            self._told.tell(name, *arguments)

    def _on_news(self, worker: Worker, kind: str, content: Any) -> None:
        if worker is not self._told:
            return
        if kind == "view":
            path, view = content
            if (page := self.pages.get(path)) and view.version == page.buffer.version:
                page.view = view
                page.running = page.running or page.program_of(page.saved)
                self._show(self)
        elif kind == "died":
            self._told = self._crew.desk = None
            self._fail("the process of the build died; save a page to start it again")
        else:
            self._log(content)

    def _fail(self, error: str) -> None:
        self.error = error
        self._show(self)

    def _start(self, page: OpenPage) -> None:
        """Check the saved page. A run of the same code that is under way is left to finish."""
        saved = None
        with suppress(Unreadable):  # The check will say why.
            saved = read_text(str(self.root / page.path), page.path)
        program = page.program_of(saved)
        if page.is_checking and program and program == page.running:
            page.is_due = True
            return
        if page.checking:
            page.checking.cancel()
        page.saved, page.running = saved, program
        page.checking = in_background(self._check(page))

    def _start_afresh(self, page: OpenPage) -> None:
        """What its code reads has changed, so none of its values stands."""
        page.cancel()
        page.last_run = page.survey = None
        self._teach(page)
        self._start(page)

    def _teach(self, page: OpenPage) -> None:
        self._tell("learn", page.path, page.last_run)
        self._tell("learn_survey", page.path, page.survey)

    async def _check(self, page: OpenPage | None) -> None:
        if page and not self._crew.desk:  # The first build runs nothing, and fills the cache.
            await asyncio.sleep(0)
            self._crew.prepare()
            await asyncio.wait([self._building])
        if page:
            page.is_due = False
            if page.path not in self._paths and not self.error:
                return
        try:
            outcome: Outcome = await self._crew.work("check", page and page.path)
        except CannotRun as error:
            self._fail(str(error))
        else:
            self.error = ""
            self._take_in(outcome, page)
        if page and page.is_due:
            page.checking = in_background(self._check(page))

    def _take_in(self, outcome: Outcome, page: OpenPage | None) -> None:
        world = self._world()
        if page:
            found = outcome.dependencies or Dependencies()
            others = [
                p for other in self.pages.values() for p in other.dependencies.paths("written")
            ]
            watch = inputs(found, others, world)
            is_same = outcome.survey_order == page.survey_order and watch.seen == page.inputs.seen
            page.last_run, page.dependencies, page.inputs = outcome.last_run, found, watch
            page.signature = outcome.pages.get(page.path)
            if not is_same:
                self._start_survey(page, outcome.survey_order)
        if self._told is not self._crew.desk:
            self._told, self.findings = self._crew.desk, outcome.findings
            self._loaded.follow(outcome.loaded, world)
            self._read.follow(outcome.read, world)
            self._snippets.follow(outcome.snippets, world)
            self._paths = set(outcome.pages)
            for each in self.pages.values():
                self.edit(each.path)
                self._teach(each)
                if each.path not in self._paths:
                    each.view = None
                elif not (each.last_run or each.is_checking):  # It has just become a page.
                    self._start(each)
        elif page:
            self._teach(page)
        self._restart_overtaken(outcome)
        self._show(self)

    def _restart_overtaken(self, outcome: Outcome) -> None:
        """Another file may change what a page runs, as by joining its session.

        Once for each change, since a hook may give other code every time.
        """
        for page in self.pages.values():
            is_other = outcome.pages.get(page.path, page.signature) != page.signature
            if is_other and page.may_be_overtaken and not page.is_checking:
                page.may_be_overtaken = False
                self._start_afresh(page)

    def _start_survey(self, page: OpenPage, order: bytes | None) -> None:
        async def survey() -> None:
            with suppress(CannotRun):  # The page's check reports what is wrong.
                page.survey = await self._crew.work("survey", order)
                self._tell("learn_survey", page.path, page.survey)

        if page.surveying:
            page.surveying.cancel()
        page.survey, page.survey_order = None, order
        page.surveying = in_background(survey()) if order else None

    async def _watch(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOKS_EVERY):
                    await self._woken.wait()
            self._woken.clear()
            world = self._world()
            watches = [self._loaded, self._read, self._snippets]
            watches += [watch for page in self.pages.values() for watch in (page.file, page.inputs)]
            # Reading a large file of data must not hold up the editor.
            await asyncio.to_thread(
                world.changed, {k: v for w in watches for k, v in w.seen.items()}
            )
            self._act_on(world)

    def _act_on(self, world: World) -> None:
        is_reloaded = self._loaded.has_news(world)
        is_edited, has_snippets = self._read.has_news(world), self._snippets.has_news(world)
        if is_reloaded:
            self._building.cancel()
            self._crew.renew()
        is_checked = False
        for page in self.pages.values():
            is_saved = page.file.has_news(world)
            page.may_be_overtaken |= is_edited
            # What a page reads is not known while it runs, and some pages cannot be watched.
            may_read_any = page.is_checking or page.dependencies.unwatched
            if page.inputs.has_news(world) or is_reloaded or (has_snippets and may_read_any):
                self._start_afresh(page)
            elif is_saved or (is_edited and self.error and not page.is_checking):
                self._start(page)
            else:
                continue
            is_checked |= page.path in self._paths
        if is_reloaded or (is_edited and not is_checked):
            self._building.cancel()
            self._building = in_background(self._check(None))
