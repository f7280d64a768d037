"""A worker's way through its order: it loads libraries or runs a job, and may leave keepers."""

import os
import socket
from time import monotonic
from typing import Any, NamedTuple

from geomsan.cache.fingerprints import digest
from geomsan.model import limits
from geomsan.model.program import Job, Run, kernel_of
from geomsan.running.forking import belongings, keeper, libraries
from geomsan.running.forking.belongings import Belongings, CannotFork
from geomsan.running.forking.libraries import Wants
from geomsan.running.processes import board, supervisor
from geomsan.running.processes.messages import Seen
from geomsan.running.processes.supervisor import Send
from geomsan.running.steps.instruments import instruments
from geomsan.running.steps.worker import Context, Worker
from geomsan.running.watching import channel

_WORTH_A_CHECKPOINT = 0.5  # Seconds since the last one.


class Loading(NamedTuple):
    ticket: int  # The key of the keeper that it leaves.
    modules: tuple[str, ...]


class Order(NamedTuple):
    tag: int
    context: Context
    job: Job
    slot: tuple[str, int] | None = None  # On the board.
    owner: str = ""  # The page for which to leave checkpoints, if any.
    wants: Wants = Wants()
    loading: Loading | None = None  # Then nothing runs, and the job only says what worker it needs.


class Checkpoint(NamedTuple):
    """The key of a keeper that has run the beginning of a job."""

    owner: str
    page: int
    steps: int  # How many of that page's.
    beginning: str
    ahead: tuple[str, ...]  # The libraries that may have been loaded for the code below it.

    @classmethod
    def of(cls, order: Order, page: int, steps: int) -> Checkpoint:
        job, wants = order.job, order.wants
        beginning = [*job[:page], *(program[:steps] for program in job[page : page + 1])]
        setting = wants.sets_variable, wants.seeds_first
        return cls(order.owner, page, steps, digest(repr((beginning, setting))), wants.modules)

    def begins(self, order: Order) -> bool:
        now = self.of(order, self.page, self.steps)
        return self.beginning == now.beginning and set(self.ahead) <= set(now.ahead)


def follow(send: Send, order: Order, registry: socket.socket | None) -> None:
    """`registry` is where keepers report, on a system that can have them."""
    _begin(send, order)
    if kernel := kernel_of(order.job):
        from geomsan.running.kernels.worker import notebook_worker

        worker: Worker = notebook_worker(send, order.context, order.job, kernel)
    else:
        worker = Worker(send, order.context, order.job)
    course = _Course(worker, order, registry)
    while course.load(course.order.loading) if course.order.loading else course.run():
        pass


def _begin(send: Send, order: Order) -> None:
    if order.slot:
        board.take_slot(*order.slot)
    tracker = instruments(order.context.setup.root).tracker
    tracker.world.environment = order.context.environment
    tracker.begin(order.tag, order.context.scratch, lambda found: send(Seen(found)))


class _Course:
    """Its methods give True in a keeper's fork, which then has a new order to follow."""

    def __init__(self, worker: Worker, order: Order, registry: socket.socket | None) -> None:
        self.worker, self.order, self.registry = worker, order, registry
        self.page = self.steps = 0  # How far it has got.
        self.began = self.paused = monotonic()
        self.may_pause = bool(registry and (order.owner or order.loading))
        self.ours = belongings.descriptors() if self.may_pause else set()
        if self.may_pause and order.context.setup.resumes:
            # Its thread would forbid a fork, and only hurries a bar that has stalled.
            worker.tracker.after_import(
                "tqdm.std", lambda m: setattr(m.tqdm, "monitor_interval", 0)
            )

    def run(self) -> bool:
        worker, order = self.worker, self.order
        while self.page < len(order.job):
            if not self.steps:
                worker.send(supervisor.RESTART_CLOCK)
                worker.begin_page(self.page)
                self.began = monotonic()
            for step in order.job[self.page][self.steps :]:
                worker.perform([step])
                self.steps += 1
                if order.owner and isinstance(step, Run) and self._leave_checkpoint():
                    return True
            self.page, self.steps = self.page + 1, 0
        worker.finish()
        return False

    def _leave_checkpoint(self) -> bool:
        if self.worker.has_failed or monotonic() - self.paused < _WORTH_A_CHECKPOINT:
            return False
        return self._pause(Checkpoint.of(self.order, self.page, self.steps))

    def load(self, loading: Loading) -> bool:
        """Leaves no keeper if loading did anything that each page should see or do for itself."""
        worker, chance = self.worker, self.worker.tools.chance
        errors, states = os.dup(2), chance.states()
        os.dup2(1, 2)
        worker.capture.begin(limits.BLOCK_OUTPUT_BYTES)
        try:
            worker.load(loading.modules)
            if worker.capture.end() or worker.tracker.found.modules or chance.is_seeded:
                return False
        except BaseException:  # It will fail again in a page, where it can be reported.
            return False
        os.dup2(errors, 2)
        os.close(errors)
        if is_fork := self._pause(loading.ticket, chance.has_drawn_since(states)):
            chance.shuffle()
        return is_fork

    def _pause(self, key: Any, has_drawn: bool = False) -> bool:
        worker, scratch = self.worker, self.order.context.scratch
        if not (self.may_pause and self.registry):
            return False
        seconds, loading = monotonic() - self.began, self.order.loading

        def label() -> keeper.Label:
            worker.tracker.begin(tag := channel.new_tag(), scratch)
            found = worker.tracker.pause(scratch)
            if loading:
                is_known = libraries.are_known(loading.modules)
                if not is_known and (found.volatile or found.paths("written")):
                    raise CannotFork
            elif found.unwatched:
                raise CannotFork
            day = {("day", ""): worker.tracker.world.look("day", "")}
            return keeper.Label(key, tag, day | found.conditions(), seconds, has_drawn)

        try:
            with worker.tracker.aside():
                own = Belongings(self.ours, scratch)
            if loading and own.is_for_one_copy:
                return False
            order: Order | None = keeper.pause(self.registry, label)
        except CannotFork, OSError:
            return False
        self.paused = monotonic()
        if order:
            own.restore()
            _begin(worker.send, order)
            worker.take_over(order.context, order.job)
            self.order, self.began = order, self.paused - seconds
            if order.owner or order.loading:
                self.ours = belongings.descriptors() - own.descriptors
        return bool(order)
