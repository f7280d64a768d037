"""The build's handle on the process that runs jobs."""

import os
import pickle
import select
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from geomsan.cache import fingerprints
from geomsan.cache.dependencies import World, import_sources, installation
from geomsan.cache.memory import Memory
from geomsan.model.dependencies import Dependencies
from geomsan.model.findings import CannotRun
from geomsan.model.program import Job, Setup
from geomsan.model.results import JobResult
from geomsan.running.processes import board
from geomsan.running.processes.messages import Request

_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
_WORKER_DEFAULTS = {
    # One page per core already fills the machine, and sums come out the same on every machine.
    **{f"{library}_NUM_THREADS": "1" for library in _THREADS},
    "VECLIB_MAXIMUM_THREADS": "1",
    # Two builds give the same bytes: sets keep their order, and figures carry no date.
    "PYTHONHASHSEED": "0",
    "SOURCE_DATE_EPOCH": "0",
    # glibc keeps freed arrays, in place of faulting their pages in again and again.
    "MALLOC_TRIM_THRESHOLD_": str(2**28),
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
}


class Cancelled(BaseException):
    """Like an interrupt, it passes through MkDocs without being taken for an error."""


class Activity(NamedTuple):
    page: str  # Its path.
    block: int  # The index in `page.blocks` of the one that is running.
    seconds: float  # Since that block began.


class Runner:
    """Keeps one nursery for as long as what it has loaded is current, and the last results."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._started_for: object = None
        self._setup: Setup | None = None  # Of the jobs that it has been given, if any.
        self._loaded = Dependencies()
        self._is_running = self._is_cancelled = False
        self._board = ""
        self._unfinished: dict[int, Sequence[str]] = {}  # The paths of each job's pages.
        self.memory = Memory()
        self.seconds: dict[str, float] = {}  # What each job took, by its first page.

    def activity(self) -> list[Activity]:
        """From any thread: the blocks that are running."""
        unfinished = self._unfinished
        return [
            Activity(paths[page], block, seconds)
            for job, page, block, seconds in board.read(self._board)
            if page < len(paths := unfinished.get(job, ())) and paths[page]
        ]

    def forget_unwatched(self) -> None:
        """A file has changed, which any page that could not be watched may have read."""
        self.memory.forget_unwatched()

    def expect(self, root: str) -> None:
        """Code is likely to run soon, so have a nursery load meanwhile."""
        if self._process is None:
            self._prepare(os.path.realpath(root))

    def _prepare(self, root: str, setup: Setup | None = None) -> None:
        """Start a nursery, unless one is there that would serve."""
        environment = dict(os.environ)
        # pytest names the running test in the environment, which is no reason to start afresh.
        variables = environment | {"PYTEST_CURRENT_TEST": ""}
        state = (root, installation(), import_sources(root), variables)
        is_stale = World(root, environment).why_stale(self._loaded)
        is_for_other = state != self._started_for or self._setup not in (None, setup)
        if is_for_other or is_stale or self._is_running:
            self._stop()
        if self._process is None or self._process.poll() is not None:
            self._process, self._started_for = _start_nursery(root), state
            self._setup = None

    def run(
        self,
        setup: Setup,
        jobs: list[Job],
        paths: Sequence[Sequence[str]] = (),
        *,
        afresh: bool = False,
    ) -> Iterator[tuple[int, JobResult]]:
        """Each job's index and result, as it ends. The jobs start before this returns.

        `paths` names the pages of each job, for `activity` and for checkpoints. With `afresh`,
        not even a library's state is one that an earlier run had.
        """
        environment = dict(os.environ)
        self._prepare(setup.root, setup)
        digests = {} if self._setup else dict(fingerprints.digests)
        self._setup = setup
        # Until all replies are read; else the next run would take them for its own.
        self._is_running, self._is_cancelled = True, False
        self._board, self._unfinished = "", dict(enumerate(paths))
        owners = [own[0] for own in paths] or [""] * len(jobs)
        seconds = {owner: self.seconds[owner] for owner in self.seconds.keys() & owners}
        assert self._process
        assert self._process.stdin
        with suppress(BrokenPipeError):
            request = Request(setup, environment, jobs, owners, seconds, afresh, digests)
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
        return self._replies(self._process.stdout, owners)

    def _replies(self, stream: Any, owners: list[str]) -> Iterator[tuple[int, JobResult]]:
        missing = len(owners)
        try:
            self._loaded, self._board = pickle.load(stream)
            if self._is_cancelled:
                board.remove(self._board)
            while reply := pickle.load(stream):
                index, result, seconds = reply
                self._unfinished.pop(index, None)
                if owners[index]:
                    self.seconds[owners[index]] = seconds
                missing -= 1
                yield index, result
        except BaseException as error:
            self._stop()
            if self._is_cancelled:
                raise Cancelled from None
            if isinstance(error, EOFError | pickle.UnpicklingError):
                raise CannotRun("the process that starts the pages' workers died") from None
            raise
        finally:
            self._is_running, self._unfinished = False, {}
        if missing:
            raise Cancelled

    def has_idle_core(self) -> bool:
        """Whether the last jobs leave one unused, and no result is waiting to be taken."""
        from geomsan.running.processes.supervisor import cores

        replies = self._process and self._process.stdout
        if sys.platform == "win32" or not (replies and 0 < len(self._unfinished) < cores()):
            return False
        return not select.select([replies], [], [], 0)[0]

    def cancel(self) -> None:
        """From another thread: end the jobs that are running, if any are."""
        if self._is_running:
            self._is_cancelled = True
            board.remove(self._board)  # The nursery notices, and keeps its checkpoints.

    def close(self) -> None:
        self.memory = Memory()
        self._stop()

    def _stop(self) -> None:
        if process := self._process:
            self._process, self._loaded = None, Dependencies()
            for stream in (process.stdin, process.stdout):
                with suppress(OSError):
                    stream.close()  # type: ignore[union-attr]
            process.wait()


def _start_nursery(root: str) -> subprocess.Popen[bytes]:
    fixed = {"MPLBACKEND": "agg", "MKDOCS_CONFIG_DIR": root, "PYTHONUTF8": "1"}
    environment = {**_WORKER_DEFAULTS, **os.environ, **fixed}
    if paths := environment.get("PYTHONPATH"):
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "geomsan.running.processes.nursery", root],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        start_new_session=True,  # So that it can clean up after a signal to the build's group.
    )
