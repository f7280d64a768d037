"""The process that workers are started from: `python -m geomsan.running.processes.nursery ROOT`.

It loads NumPy and matplotlib, has keepers load other libraries, and never runs the author's code.
It outlives a build that is killed just long enough to end the workers and delete its scratch
folder.
"""

import ctypes
import gc
import importlib
import io
import os
import pickle
import sys
import tempfile
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import BinaryIO

from geomsan.cache import fingerprints
from geomsan.cache.dependencies import World
from geomsan.model.dependencies import Dependencies
from geomsan.model.program import Setup, blocks, kernel_of, processes_for
from geomsan.running.forking.course import Order
from geomsan.running.forking.libraries import Finder, Wants
from geomsan.running.forking.schedule import Schedule, guess_seconds
from geomsan.running.forking.shelf import Shelf
from geomsan.running.forking.tree import Branch, Tree
from geomsan.running.processes import board, supervisor
from geomsan.running.processes.assembly import assemble, seen_before_the_end
from geomsan.running.processes.messages import Request
from geomsan.running.steps.instruments import instruments
from geomsan.running.steps.worker import Context, enter
from geomsan.running.watching import channel, watcher

# Libraries that start no threads and survive a fork, by the word that shows a page uses them.
_PRELOADS = {
    "numpy": ("numpy", "numpy.random"),
    "matplotlib": ("matplotlib.figure", "matplotlib.backends.backend_svg"),
    "pyplot": ("matplotlib.pyplot", "matplotlib.backends.backend_agg"),
}
_PR_SET_CHILD_SUBREAPER = 36


class _CalledOff(Exception):
    """The build no longer wants these jobs, but may ask for others."""


class Nursery:
    def __init__(self, replies: BinaryIO, scratch: str) -> None:
        self.replies, self.scratch = replies, scratch
        self.parent = os.getppid()
        self.tag = channel.new_tag()  # Of the ledger that forked workers inherit.
        self.workers = 0  # Started so far; warming up pays only for more than a few.
        self.method = supervisor.start_method()
        self.shelf = Shelf() if self.method == "fork" and sys.platform == "linux" else None
        self.tree = Tree()

    def reply(self, message: object) -> None:
        pickle.dump(message, self.replies, pickle.HIGHEST_PROTOCOL)
        self.replies.flush()

    def check_on_build(self, slots: str) -> None:
        if os.getppid() != self.parent or _abandoned():
            raise BrokenPipeError
        if not os.path.exists(slots):
            raise _CalledOff

    def run(self, request: Request) -> None:
        setup, environment, jobs = request[:3]
        if channel.is_open():
            channel.request("learn", request.digests)
        else:
            fingerprints.digests.update(request.digests)
        enter(setup)
        if self.method == "fork" and any(map(kernel_of, jobs)):
            with suppress(Exception):  # The workers report it.
                importlib.import_module("geomsan.running.kernels.inline")
        self.workers += sum(map(processes_for, jobs))
        codes = [block.code for job in jobs for block in blocks(job)]
        loaded = self.warm(setup, environment, codes) if self.method == "fork" else Dependencies()
        slots = os.path.join(self.scratch, f"board-{self.workers}")
        board.create(slots, len(jobs))
        self.reply((loaded, slots))
        world = World(setup.root, environment)
        schedule = self.plan(request, slots, world)
        gc.freeze()  # Else the first collection in each worker copies every inherited page.
        each_tick = partial(self.check_on_build, slots)
        endings = supervisor.supervise(schedule.tasks(), self.scratch, setup.timeout, each_tick)
        try:
            with suppress(_CalledOff), closing(endings):  # type: ignore[type-var]
                for ended in endings:
                    order, what = schedule.started[ended.task]
                    if isinstance(what, Branch):
                        schedule.loaded(what)
                        continue
                    seen = Dependencies()
                    if channel.is_open():  # So even a job that crashed has its dependencies.
                        seen = channel.collect(order.tag, self.scratch, close=True)
                    elif ended.accident:
                        seen = seen_before_the_end(ended, world)
                        seen.absorb(loaded)
                    self.reply((what, assemble(order.job, ended, seen, setup.root), ended.seconds))
        finally:
            board.remove(slots)
            for order, _ in schedule.started if channel.is_open() else ():
                channel.request("drop", order.tag)

    def plan(self, request: Request, slots: str, world: World) -> Schedule:
        setup, jobs, shelf = request.setup, request.jobs, self.shelf
        finder = Finder(instruments(setup.root).tracker.is_authors)
        wants = [finder.wants(job) if self.method == "fork" else Wants() for job in jobs]
        paths: list[list[Branch]] = [[] for _ in jobs]
        if shelf:
            shelf.begin_round()
            if request.afresh:
                shelf.drop(list(shelf.keepers))
            paths, cut_off = self.tree.paths(jobs, wants, will_recur=setup.resumes)
            shelf.drop(cut_off)
        schedule = Schedule(shelf, world)
        context = Context(setup, request.environment, self.scratch, self.method)
        for index, (job, owner) in enumerate(zip(jobs, request.owners, strict=True)):
            order = Order(
                channel.new_tag(), context, job, (slots, index), owner * setup.resumes, wants[index]
            )
            method = "spawn" if wants[index].sets_variable else self.method
            seconds = request.seconds.get(owner) or guess_seconds(job, wants[index])
            schedule.add(index, order, method, paths[index], seconds)
        return schedule

    def clear_up(self) -> None:
        """End all that the jobs left running."""
        if self.shelf:
            self.shelf.end_round()
        keepers = self.shelf.keepers.values() if self.shelf else ()
        supervisor.kill_descendants(os.getpid(), {keeper.pid for keeper in keepers})

    def warm(self, setup: Setup, environment: dict[str, str], codes: list[str]) -> Dependencies:
        """Load what the pages will. What that depends on is inherited by every worker."""
        tracker = instruments(setup.root).tracker
        tracker.world.environment = environment
        text = "\n".join(codes)
        for module in Path(setup.snippets).rglob("*.py"):
            with suppress(OSError):
                text += module.read_text("utf-8", "replace")
        tracker.begin(self.tag, self.scratch)
        # A library that fails to load will do so again in a page, where it can be reported.
        with tracker.loading(), suppress(Exception):
            for word, modules in _PRELOADS.items():
                for name in modules if word in text else ():
                    importlib.import_module(name)
        if "matplotlib.figure" in sys.modules and self.workers > 2 * supervisor.cores():
            with suppress(Exception):
                _draw_once(setup.root)
        return tracker.pause(self.scratch)


@cache
def _draw_once(root: str) -> None:
    """matplotlib loads fonts and fills caches during its first figure."""
    from matplotlib.figure import Figure

    figure = Figure()
    axes = figure.subplots()
    axes.hist([0.0, 1.0])
    axes.plot([0, 1])
    axes.set(xlabel="x")
    figure.savefig(io.StringIO(), format="svg")
    instruments(root).figures.discard()


def _abandoned() -> bool:
    """Whether the build has closed our input, as it does on Ctrl-C."""
    if sys.platform == "win32":
        return False
    import select

    return bool(select.select([_requests], [], [], 0)[0])


def main(root: str) -> None:
    global _requests
    gc.set_threshold(20_000)  # Loading libraries and drawing make many objects that last.
    # Workers get no keyboard, and stray output cannot corrupt the replies.
    _requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    watcher.start(_requests.fileno(), replies.fileno())
    if sys.platform == "linux":  # So that even a daemon that a page starts stays our descendant.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with (
        tempfile.TemporaryDirectory(prefix="geomsan-") as scratch,
        suppress(EOFError, BrokenPipeError),
    ):
        nursery = Nursery(replies, scratch)
        instruments(root)  # First, so that what IPython imports gets the watched clocks.
        try:
            while True:
                nursery.run(pickle.load(_requests))
                nursery.clear_up()
                nursery.reply(None)
        finally:
            supervisor.kill_descendants(os.getpid())


_requests: BinaryIO

if __name__ == "__main__":
    # A block that prints a usage line names the program from these, as under markdown-exec.
    _root, sys.argv = sys.argv[1], ["mkdocs"]
    globals().update(__package__=None, __spec__=None)
    main(_root)
    os._exit(0)
