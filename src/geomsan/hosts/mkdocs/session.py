"""What lasts from one build to the next, and how the gate in use wants them done."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

from geomsan.running.runner import Runner


@dataclass
class Session:
    command: Literal["build", "serve", "check"] = "build"  # A check publishes nothing.
    reads_cache: bool = True
    writes_cache: bool = True
    require_ties: bool = False
    is_dirty: bool = False  # Whatever else the site's folder holds stays there.
    runs: Callable[[str], bool] | None = None  # Which pages, by their paths. None for all.
    runner: Runner = field(default_factory=Runner)

    def is_selected(self, path: str) -> bool:
        return self.runs is None or self.runs(path)


# A gate cannot hand its session to the plugin, which another plugin may load only mid-build.
imposed: ContextVar[Session | None] = ContextVar("session", default=None)
