"""Which jobs load which libraries together: a tree, with a keeper at each branching."""

import itertools
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from geomsan.model.program import Job, kernel_of
from geomsan.running.forking.libraries import Wants, are_known

_MOST_BRANCHES = 24
_REMEMBERED = 50  # Jobs of earlier rounds, which show what later ones are likely to want.
_tickets = itertools.count()


@dataclass(eq=False)
class Branch:
    modules: tuple[str, ...] = ()  # On top of those of the branches above it.
    children: list[Branch] = field(default_factory=list)
    ticket: int = field(default_factory=lambda: next(_tickets))
    is_refused: bool = False  # Its modules cannot be loaded ahead, or not be forked with.

    def below(self) -> Iterator[Branch]:
        for child in self.children:
            yield child
            yield from child.below()


def _kind_of_worker(job: Job) -> object:
    kernel = kernel_of(job)
    return kernel and kernel.folder


def _next_modules(wants: Wants) -> tuple[str, ...]:
    return wants.modules if wants.in_any_order else wants.modules[:1]


def _after(wants: Wants, modules: tuple[str, ...]) -> Wants | None:
    """What is left to load, or None if the job would notice that these were loaded first."""
    for module in modules:
        if module not in _next_modules(wants):
            return None
        wants = wants._replace(modules=tuple(m for m in wants.modules if m != module))
    return wants


class Tree:
    def __init__(self) -> None:
        self._roots: dict[object, Branch] = {}  # By the kind of worker.
        self._earlier: deque[tuple[object, Wants]] = deque(maxlen=_REMEMBERED)

    def paths(
        self, jobs: Sequence[Job], wants: Sequence[Wants], will_recur: bool
    ) -> tuple[list[list[Branch]], list[int]]:
        """The way down to each job's branch, and the tickets of the branches that were cut off."""
        paths: list[list[Branch]] = [[] for _ in jobs]
        asked = list(zip(map(_kind_of_worker, jobs), wants, strict=True))
        wanting = [each for each in asked if each[1].modules]
        others = [*self._earlier, *wanting * will_recur]
        self._earlier += wanting
        cut = []
        if wanting and len(branches := self._branches()) >= _MOST_BRANCHES:
            if will_recur:  # The author has moved on to other libraries.
                cut, self._roots = [branch.ticket for branch in branches], {}
            others = []
        for kind in dict.fromkeys(kind for kind, _ in wanting):
            members = [(path, w) for path, (k, w) in zip(paths, asked, strict=True) if k == kind]
            likely = [wants for other, wants in others if other == kind]
            self._place(self._roots.setdefault(kind, Branch()), members, likely)
        return paths, cut

    def _branches(self) -> list[Branch]:
        return [branch for root in self._roots.values() for branch in root.below()]

    def _place(
        self, branch: Branch, members: list[tuple[list[Branch], Wants]], likely: list[Wants]
    ) -> None:
        children = deque(branch.children)
        while members:
            if not children:
                modules = _most_shared([wants for _, wants in members], likely)
                if not modules or len(self._branches()) >= _MOST_BRANCHES:
                    return
                branch.children.append(Branch(modules))
                children.append(branch.children[-1])
            child = children.popleft()
            left = [(path, wants, _after(wants, child.modules)) for path, wants in members]
            members = [(path, wants) for path, wants, rest in left if rest is None]
            inside = [(path, rest) for path, _, rest in left if rest is not None]
            for path, _ in inside:
                path.append(child)
            following = (_after(wants, child.modules) for wants in likely)
            self._place(child, inside, [rest for rest in following if rest is not None])


def _most_shared(members: list[Wants], likely: list[Wants]) -> tuple[str, ...]:
    """The module that most of them can load next, and those that all of these can load after it."""
    counts = Counter(module for wants in (*members, *likely) for module in _next_modules(wants))
    first = max(
        (m for wants in members for m in _next_modules(wants)), key=counts.__getitem__, default=""
    )
    if counts[first] < 2:
        return ()
    group = [wants for wants in (*members, *likely) if first in _next_modules(wants)]
    modules = [first]
    while True:
        group = [_after(wants, (modules[-1],)) or Wants() for wants in group]
        common = (m for m in _next_modules(group[0]) if all(m in _next_modules(w) for w in group))
        following = next(common, "")
        # A package that turns out to forbid a fork must not take the known ones with it.
        if not following or are_known((following,)) != are_known((first,)):
            return tuple(modules)
        modules.append(following)
