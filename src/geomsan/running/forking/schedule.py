"""What starts next, and from which keeper: the slowest job whose libraries are there."""

import math
import re
from collections.abc import Iterator
from functools import partial

from geomsan.cache.dependencies import World
from geomsan.model.program import Job, blocks, processes_for
from geomsan.running.forking.course import Loading, Order, follow
from geomsan.running.forking.keeper import Keeper
from geomsan.running.forking.libraries import Wants
from geomsan.running.forking.shelf import Shelf
from geomsan.running.forking.tree import Branch
from geomsan.running.processes.supervisor import Task
from geomsan.running.watching import channel

_TRAINS = re.compile(r"\.(?:fit|backward|train)\w*\(|cross_val|SearchCV")
_ROUNDS = re.compile(
    r"(?:range\(|(?:n_estimators|epochs|n_iter|rounds?)\s*=\s*)(\d[\d_]{0,11}(?:\s*\*\s*\d{1,9}){0,3})",
    re.IGNORECASE,
)


def guess_seconds(job: Job, wants: Wants) -> float:
    """Only good for telling a job that trains a model or loops for long from one that does not."""
    seconds = 0.05 * processes_for(job) + 2 * ("torch" in wants.modules)
    for block in blocks(job):
        factors = (re.findall(r"\d+", n.replace("_", "")) for n in _ROUNDS.findall(block.code))
        rounds = sum(math.prod(map(int, each)) for each in factors)
        seconds += 0.1 + 0.005 * rounds if _TRAINS.search(block.code) else 1e-6 * rounds
    return round(seconds, 1)


class Schedule:
    def __init__(self, shelf: Shelf | None, world: World) -> None:
        self._shelf, self._world = shelf, world
        # Jobs by their way down the tree, each list with the slowest last.
        self._waiting: dict[tuple[Branch, ...], list[tuple[float, int, Order, str]]] = {}
        self._loading: set[Branch] = set()
        self._resumed: dict[int, Keeper] = {}
        self.started: list[tuple[Order, int | Branch]] = []  # By the number of the task.

    def add(self, index: int, order: Order, method: str, path: list[Branch], time: float) -> None:
        shelf = self._shelf if order.owner else None
        if shelf and (checkpoint := shelf.checkpoint_for(order, self._world)):
            self._resumed[index], path = checkpoint, []
        self._waiting.setdefault(tuple(path), []).append((time, -index, order, method))

    def loaded(self, branch: Branch) -> None:
        """Its task has ended."""
        assert self._shelf
        self._shelf.receive()
        self._loading.remove(branch)
        branch.is_refused = branch.ticket not in self._shelf.keepers

    def tasks(self) -> Iterator[Task | None]:
        """None while all that is left waits for libraries."""
        for jobs in self._waiting.values():
            jobs.sort()
        while self._waiting:
            if self._shelf and self._loading:
                self._shelf.receive()
            paths = sorted(self._waiting, key=lambda path: self._waiting[path][-1], reverse=True)
            yield next(filter(None, map(self._step_towards, paths)), None)

    def _step_towards(self, path: tuple[Branch, ...]) -> Task | None:
        _, index, order, method = self._waiting[path][-1]
        source = self._resumed.get(-index)
        for branch in path:
            assert self._shelf
            if branch.is_refused:
                break
            if keeper := self._shelf.use(branch.ticket, self._world):
                if keeper.label.has_drawn and order.wants.seeds_first:
                    break
                source = keeper
            elif branch in self._loading:
                return None
            else:
                self._loading.add(branch)
                loading = Loading(branch.ticket, branch.modules)
                order = Order(channel.new_tag(), order.context, order.job, loading=loading)
                return self._task(order, branch, method, source)
        self._waiting[path].pop()
        if not self._waiting[path]:
            del self._waiting[path]
        return self._task(order, -index, method, source)

    def _task(self, order: Order, what: int | Branch, method: str, source: Keeper | None) -> Task:
        self.started.append((order, what))
        task = Task(follow, (order, self._shelf and self._shelf.registry), method)
        if not source:
            return task
        head_start = source.label.seconds if what in self._resumed else 0
        return task._replace(launch=partial(source.launch, order), head_start=head_start)
