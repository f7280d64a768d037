"""The results of earlier runs."""

import os
from collections.abc import Mapping
from functools import cached_property

from geomsan.cache import fingerprints
from geomsan.cache.dependencies import World, import_sources, installation
from geomsan.cache.fingerprints import digest
from geomsan.cache.memory import Asker, Memory
from geomsan.cache.store import Store
from geomsan.model.program import Job, Setup
from geomsan.model.results import JobResult

_MOST_DIGESTS = 50_000
_NOTABLE_SECONDS = 0.3


class ResultCache:
    """Results by what was run, each valid while everything it depended on stands."""

    def __init__(self, store: Store, setup: Setup, memory: Memory) -> None:
        self.store, self.memory = store, memory
        self.world = World(setup.root, dict(os.environ))
        folders = [os.path.relpath(p, setup.root) for p in (setup.snippets, *setup.import_paths)]
        self.installation = installation()
        self.import_sources = import_sources(setup.root)
        self.settings = repr((folders, setup.timeout))
        self._jobs: dict[tuple[int, ...], tuple[Job, str]] = {}  # By the identity of each program.
        self._digests: dict[str, tuple[str, str]] = store.get("digests", setup.root) or {}
        fingerprints.digests.update(self._digests | fingerprints.digests)

    def save_digests(self) -> None:
        """So that the next build need not read a file that nothing has touched."""
        if fingerprints.digests != self._digests:
            if len(fingerprints.digests) > _MOST_DIGESTS:
                fingerprints.digests.clear()
            self._digests = dict(fingerprints.digests)
            self.store.put("digests", self.world.root, self._digests)

    @cached_property
    def times(self) -> dict[str, float]:
        """What the pages took when they last ran, in seconds."""
        return self.store.get("times", "") or {}

    def save_times(self, times: Mapping[str, float]) -> None:
        if any(abs(took - self.times.get(p, 0)) > _NOTABLE_SECONDS for p, took in times.items()):
            self.times |= times
            self.store.put("times", "", self.times)

    def _key_parts(self, job: Job) -> Mapping[str, str]:
        """By the reason to give when the part differs."""
        if (identity := tuple(map(id, job))) not in self._jobs:
            self._jobs[identity] = job, digest(repr(job))
        return {
            "its code or expressions changed": self._jobs[identity][1],
            "Python, a package or one of their variables changed": self.installation,
            "PYTHONPATH or an editable install leads elsewhere": self.import_sources,
            "geomsan's settings changed": self.settings,
        }

    def has(self, job: Job) -> bool:
        """Whether there is an entry at all, current or not."""
        key = repr(self._key_parts(job))
        return self.memory.has(key) or self.store.has("result", key)

    def look_up(self, asker: Asker, job: Job) -> JobResult | str:
        """The result, or why the job has to run."""
        parts = self._key_parts(job)
        if remembered := self.memory.recall(asker, repr(parts), self.world):
            return remembered
        if not self.store.reads:
            return "the cache is not used"
        found: JobResult | str | None = self.store.get("result", repr(parts))
        if isinstance(found, JobResult):
            return self.world.why_stale(found.dependencies) or found
        before = self.store.get("last-run", asker.name) or parts
        changes = (reason for reason, part in parts.items() if before[reason] != part)
        return found or next(changes, "it is not in the cache")

    def remember(self, asker: Asker, job: Job, result: JobResult, day: str) -> None:
        self.memory.remember(asker, repr(self._key_parts(job)), result, day)

    def save(self, asker: Asker, job: Job, result: JobResult, day: str) -> None:
        """`day` is the fingerprint of the day on which the run began."""
        self.remember(asker, job, result, day)
        parts = self._key_parts(job)
        never_reused = "it failed last time" if result.failed else result.dependencies.volatile
        self.store.put("result", repr(parts), never_reused or result)
        self.store.put("last-run", asker.name, parts)
