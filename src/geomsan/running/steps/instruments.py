"""What runs and watches the author's code. Each process sets it up once."""

from functools import cache
from typing import Any

from geomsan.patches import joblib_memory
from geomsan.running.steps.adapter import MarkdownExec
from geomsan.running.steps.displays import Displays
from geomsan.running.steps.figures import Figures
from geomsan.running.steps.shells import Shells
from geomsan.running.watching.chance import Chance
from geomsan.running.watching.events import AuditEvents
from geomsan.running.watching.tracking import Tracker


class Instruments:
    """Everything that must be in place before the author's first import."""

    def __init__(self, root: str) -> None:
        self.tracker = Tracker(root, {})
        self.events = AuditEvents(self.tracker)
        self.exec = MarkdownExec(self.tracker)
        self.shells = Shells()
        self.chance = Chance(self.tracker)
        self.figures = Figures(self.tracker)
        self.displays = Displays(self.tracker, self.figures)
        self.tracker.after_import("joblib.memory", self._show_blocks_to_joblib)

    def _show_blocks_to_joblib(self, memory: Any) -> None:
        joblib_memory.provide_sources(memory, lambda file: self.exec.sources.get(file, ("",))[0])


instruments = cache(Instruments)
