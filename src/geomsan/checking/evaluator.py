"""Holds the pages that were read, has them run, and has them judged."""

import logging
import os
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from typing import NamedTuple

from geomsan.cache.fingerprints import digest
from geomsan.cache.memory import Asker
from geomsan.cache.results import ResultCache
from geomsan.cache.store import Store
from geomsan.checking.judge import Checked, judge
from geomsan.checking.plan import Plan
from geomsan.checking.sharing import Footprint
from geomsan.checking.turns import Turns, looks_unrepeatable
from geomsan.model.dependencies import Dependencies
from geomsan.model.findings import Finding
from geomsan.model.page import Page, SessionKey
from geomsan.model.program import Explore, Job, Program, Setup, is_opening_of
from geomsan.model.results import JobResult, PageResult
from geomsan.model.settings import Settings
from geomsan.running.processes.progress import progress
from geomsan.running.runner import Runner

type Work = tuple[list[str], Job]  # A group of pages, and what they run.
log = logging.getLogger("geomsan")


class Chores(NamedTuple):
    """The host's own work, to be done while code runs."""

    at_start: Callable[[], None] = lambda: None
    one_more: Callable[[], bool] = lambda: False  # While a core is idle. False if none was left.


NO_CHORES = Chores()


class Evaluator:
    """One pass over a project. Pages are known by name: their path, unless they are part of one."""

    def __init__(self, settings: Settings, store: Store, runner: Runner) -> None:
        self.settings, self.runner = settings, runner
        # Code sees its working directory without links, and paths are recorded from there.
        root = os.path.realpath(settings.root)
        snippets = os.path.normpath(os.path.join(root, settings.snippets))
        self.setup = Setup(
            root, snippets, settings.timeout, settings.import_paths, settings.preview
        )
        self.cache = ResultCache(store, self.setup, runner.memory)
        self._build, self._has_run = object(), False
        self._has_written = False
        self.plans: dict[str, Plan] = {}
        self._order: dict[str, int] = {}
        self._users: dict[SessionKey, set[str]] = {}  # The pages of each session.
        self.dependencies: dict[str, Dependencies] = {}  # By the first page of each group.
        self._require_ties: dict[str, bool] = {}
        self._checked: dict[str, Checked] = {}
        self._turns = Turns(self._order, self.setup, self.cache)
        self._sharing, self._follows = self._turns.sharing, self._turns.follows
        self._unsaved: dict[str, tuple[Job, JobResult, str]] = {}  # Until known to be in turn.

    def add(self, name: str, page: Page, require_ties: bool) -> None:
        """Add or replace a page."""
        before = self.group_of(name) if name in self.plans else []
        for session in self.plans[name].page.sessions if before else ():
            self._users[session].remove(name)
        self.plans[name], self._require_ties[name] = Plan(page), require_ties
        self._order.setdefault(name, len(self._order))
        for session in page.sessions:
            self._users.setdefault(session, set()).add(name)
        for member in (*before, *(self.group_of(name) if self._checked else ())):
            self._checked.pop(member, None)
            self._sharing.forget(member)

    def checked(self, name: str) -> Checked:
        if name not in self._checked:
            self.check([name])
        return self._checked[name]

    def is_judged(self, name: str) -> bool:
        return name in self._checked

    def is_busy_with(self, name: str) -> bool:
        """Whether this page is sure to run, or another has."""
        job = self._work(self.group_of(name))[1]
        return self._has_run or (any(job) and not self.cache.has(job))

    def has_outdated_includes(self, name: str) -> bool:
        """Whether code has rewritten a file that the page included."""
        if not self._has_written:
            return False
        local = (entry for entry in self.plans[name].page.includes.items() if "://" not in entry[0])
        return bool(self.cache.world.changed({("content", path): seen for path, seen in local}))

    def is_repeatable(self, name: str) -> bool:
        return not looks_unrepeatable(self._work(self.group_of(name))[1])

    def needs_files_of_others(self, name: str) -> bool:
        footprints = self._sharing.footprints
        mine, others = footprints.get(name), (f for n, f in footprints.items() if n != name)
        return bool(mine and any(mine.sees(other.writes) for other in others))

    def forerunners(self, name: str) -> list[str]:
        """The groups, by their first pages, that a check of this page has to go through first."""
        return self._with_forerunners(self.group_of(name)[:1], ())[1:]

    def signatures(self) -> dict[str, str]:
        """By page, a digest of all the code that runs in its process."""
        groups = ((group, digest(repr(self._work(group)))) for group in self._groups(self.plans))
        return {name: signature for group, signature in groups for name in group}

    def unchecked(self, name: str) -> Checked:
        """The page as written, without running it."""
        return judge(self.plans[name], None, [], self._require_ties[name])

    def check(self, names: Collection[str], chores: Chores = NO_CHORES) -> None:
        """Run the pages side by side."""
        groups = list(self._groups(self._with_forerunners(names, self._checked)))
        new: list[Work] = []
        known: list[Work] = []
        for group, job in (self._work(group) for group in groups if group[0] not in self._follows):
            (known if not any(job) or self.cache.has(job) else new).append((group, job))
        stale: list[Work] = []
        must_run: set[str] = set()  # But only in their turn.

        def at_once(work: list[Work]) -> list[Work]:
            must_run.update(group[0] for group, job in work if looks_unrepeatable(job))
            return [(group, job) for group, job in work if group[0] not in must_run]

        def look_up_known() -> None:
            stale.extend(at_once(self._not_cached(known)))
            if new:
                chores.at_start()

        # What is sure to run starts first, since loading its libraries takes longest.
        self._run(at_once(self._not_cached(new)), chores._replace(at_start=look_up_known))
        if stale:
            self._run(stale, chores)
        firsts = [group[0] for group in groups]
        for name in sorted(self._follows.keys() & firsts | must_run, key=self._order.__getitem__):
            work = [self._work(self.group_of(name))]
            self._run(work if name in must_run else self._not_cached(work))
        self._turns.put_in_turn(firsts, self._do_again)
        while self._unsaved:
            name, unsaved = self._unsaved.popitem()
            self.cache.save(self._asker(name), *unsaved)
        self.cache.save_digests()
        self.cache.save_times(self.runner.seconds)

    def _with_forerunners(self, names: Iterable[str], done: Container[str]) -> list[str]:
        """The pages, and those whose files they are known to need, less any that are done."""
        wanted = [name for name in names if name not in done]
        taken = set(wanted)
        for name in wanted if self._follows else ():
            for earlier in self._follows.get(self.group_of(name)[0], ()):
                if earlier in self.plans and earlier not in taken and earlier not in done:
                    wanted.append(earlier)
                    taken.add(earlier)
        return wanted

    def _work(self, group: list[str]) -> Work:
        return group, tuple(self.plans[name].program for name in group)

    def _asker(self, name: str) -> Asker:
        return Asker(name, self.plans[name].page.path, self._build)

    def _paths(self, group: list[str]) -> list[str]:
        """A part of a page counts its blocks by itself, so it gets no path."""
        return [name if self.plans[name].page.path == name else "" for name in group]

    def _from_its_page(self, name: str) -> PageResult | None:
        """An excerpt is the opening of a page that has run already."""
        plan = self.plans[name]
        whole = self._checked.get(plan.page.path)
        if not (whole and whole.result) or plan.page.sessions or whole.plan is plan:
            return None
        if not is_opening_of(plan.program, whole.plan.program):
            return None
        steps = [s for step in plan.program for s in getattr(step, "steps", [step])]
        regions = [step.region for step in plan.program if isinstance(step, Explore)]
        return PageResult(
            {step.key: whole.result.outcomes[step.key] for step in steps},
            {
                region: found
                for region, found in whole.result.positions.items()
                if region in regions
            },
            whole.result.modules,
            digest(whole.result.digest + repr(plan.program)),
        )

    def _not_cached(self, work: list[Work]) -> list[Work]:
        """Judge the groups that need not run, and give the others."""
        rest = []
        for group, job in work:
            if not any(job):
                self._judge(group, JobResult([PageResult() for _ in group], Dependencies()))
            elif len(group) == 1 and (opening := self._from_its_page(group[0])):
                self._judge(group, JobResult([opening], Dependencies()))
            elif isinstance(found := self.cache.look_up(self._asker(group[0]), job), JobResult):
                self._judge(group, found)
            else:
                log.info("%s runs: %s", ", ".join(group), found)
                rest.append((group, job))
        return rest

    def _run(self, work: list[Work], chores: Chores = NO_CHORES) -> None:
        day = self.cache.world.look("day", "")
        jobs, paths = [job for _, job in work], [self._paths(group) for group, _ in work]
        if work and not self.runner.seconds:
            self.runner.seconds |= self.cache.times
        results = self.runner.run(self.setup, jobs, paths) if work else iter(())
        chores.at_start()
        self._has_run |= bool(work)
        has_written = False
        for index, result in progress(results, len(work), "running"):
            group, job = work[index]
            self._judge(group, result, ran=True)
            footprint = self._sharing.footprints[group[0]]
            if footprint.writes or result.dependencies.starts_processes:
                earlier = list(self._order)[: self._order[group[0]]]
                self.cache.memory.forget_unwatched(sparing=set(earlier))
            if footprint.may_write:
                self._unsaved[group[0]], has_written = (job, result, day), True
            else:
                self._unsaved.pop(group[0], None)
                self.cache.save(self._asker(group[0]), job, result, day)
            while self.runner.has_idle_core() and chores.one_more():
                pass
        self._turns.batch += 1
        if has_written:
            self._has_written = True
            self.cache.world.forget()

    def _do_again(self, name: str) -> None:
        work = [self._work(group := self.group_of(name))]
        footprint = self._sharing.footprints[name]
        self.cache.memory.forget(name)
        # What it read back of its own files may have been another page's.
        if footprint.ran and footprint.may_write:
            log.info("%s runs: it shares files with another page", ", ".join(group))
            self._run(work)
        elif footprint.found.volatile or self.cache.world.changed(footprint.found.fingerprints):
            self._run(self._not_cached(work))

    def run_afresh(
        self, names: Collection[str], program: Callable[[Plan], Program] = lambda plan: plan.program
    ) -> Iterator[tuple[str, PageResult, Dependencies]]:
        """Run the pages aside from the check: no result is looked up, judged or put on disk."""
        groups = list(self._groups(names))
        jobs = [tuple(program(self.plans[name]) for name in group) for group in groups]
        apart = [i for i, group in enumerate(groups) if group[0] not in self._follows]
        in_turn = sorted({*range(len(groups))} - {*apart}, key=lambda i: self._order[groups[i][0]])
        day = self.cache.world.look("day", "")
        for batch in filter(None, [apart, *([index] for index in in_turn)]):
            results = self.runner.run(self.setup, [jobs[index] for index in batch], afresh=True)
            for index, result in progress(results, len(batch), "running"):
                group, job = groups[batch[index]], jobs[batch[index]]
                if job == self._work(group)[1]:  # The files that it writes are now this run's.
                    self.cache.remember(self._asker(group[0]), job, result, day)
                for name, page in zip(group, result.pages, strict=True):
                    yield name, page, result.dependencies

    def shares_a_session(self, name: str) -> bool:
        return len(self.group_of(name)) > 1

    def group_of(self, name: str) -> list[str]:
        """The page and those it shares a session with, however indirectly, in running order."""
        members, sessions = {name}, set[SessionKey]()
        unvisited = [name]
        while unvisited:
            for session in self.plans[unvisited.pop()].page.sessions - sessions:
                sessions.add(session)
                unvisited += self._users[session] - members
                members |= self._users[session]
        return sorted(members, key=self._order.__getitem__)

    def _groups(self, names: Iterable[str]) -> Iterator[list[str]]:
        done: set[str] = set()
        for name in names:
            if name not in done:
                yield (group := self.group_of(name))
                done.update(group)

    def _judge(self, group: list[str], result: JobResult, ran: bool = False) -> None:
        self.dependencies[group[0]] = result.dependencies
        pages = [self.plans[name].page for name in group]
        # What a block prints is read after the block has run, and may include what it wrote.
        whole = (page for name, page in zip(group, pages, strict=True) if page.path == name)
        included = [path for page in whole for path in page.includes]
        footprint = Footprint(result.dependencies, self._turns.batch, ran, included)
        self._sharing.record(group[0], footprint)
        unseeded = result.dependencies.unseeded
        for name, page_result in zip(group, result.pages, strict=True):
            self._checked[name] = judge(
                self.plans[name], page_result, pages, self._require_ties[name], unseeded=unseeded
            )

    def interference(self) -> Iterator[Finding]:
        """The pages that would pass on a file left over from the build before."""
        return self._turns.interference(lambda name: self.plans[name].page.path)
