"""A worker whose blocks are cells, run by a kernel in its own process and so tracked."""

import asyncio
import os
import sys
import traceback
from collections.abc import Iterable
from typing import Any

from geomsan.model import limits
from geomsan.model.cells import Display, Kernel
from geomsan.model.program import Job, Run
from geomsan.model.results import Failure, Figure, Skipped
from geomsan.patches import ipython
from geomsan.reading.notebooks.displays import FIGURE
from geomsan.running.kernels.shell import InlineKernel
from geomsan.running.kernels.worker import CellWorker
from geomsan.running.processes.supervisor import Send
from geomsan.running.steps.adapter import Namespace
from geomsan.running.steps.capture import TooMuchOutput
from geomsan.running.steps.figures import as_figure
from geomsan.running.steps.screen import Screen
from geomsan.running.steps.worker import Context
from geomsan.running.watching.tracking import BLOCK_FILE


class InlineWorker(CellWorker):
    def __init__(self, send: Send, context: Context, job: Job, kernel: Kernel) -> None:
        super().__init__(send, context, job, kernel)
        sys.path.insert(sys.path.index(context.setup.snippets), self.folder)
        self.kernel = InlineKernel(self.tracker, context.scratch, self.receive)
        self.shell = self.kernel.shell
        self.displayed: list[Any] = []
        self.tools.figures.on_show = lambda figure: self.receive("display_data", _bundle(figure))
        ipython.format_figures(self.shell, self.format_figure)

    def scope(self) -> Namespace:
        namespace: Namespace = self.shell.user_ns
        return namespace

    def load(self, modules: Iterable[str]) -> None:
        self.screen.begin(0)
        with self.shell.builtin_trap:  # pandas looks for `get_ipython` as it loads.
            self.kernel.context.run(super().load, modules)
        if self.screen.output(0).displays:
            raise ImportError("the cell that imports it has to show this")
        self.screen = Screen()

    def take_over(self, context: Context, job: Job) -> None:
        super().take_over(context, job)
        if not self.tools.exec.blocks:  # No cell has run, and other notebooks have this loop too.
            self._shared_loop, self.kernel.loop = self.kernel.loop, asyncio.new_event_loop()
        asyncio.set_event_loop(self.kernel.loop)

    def finish(self) -> None:
        if self.tracker.has_written:  # Files left open are flushed as their objects go.
            self.shell.reset(new_session=False)
        super().finish()

    def receive(self, kind: str, content: dict[str, Any]) -> None:
        if os.getpid() != self.pid:  # A pool's process, which only shares standard output.
            return
        self.take_printed()
        self.screen.receive(kind, content)

    def take_printed(self) -> None:
        if text := self.capture.take():
            self.screen.show(Display("stdout", text))

    def format_figure(self, figure: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle = _bundle(as_figure(figure))
        figure.stale = False
        self.displayed.append(figure)
        return bundle["data"], bundle["metadata"]

    def show_open_figures(self) -> None:
        """As Jupyter does after each cell, but for those that the cell has just displayed."""
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            for figure in self.displayed:
                if not figure.stale:
                    pyplot.close(figure)
            with self.tracker.watching():
                pyplot.show()

    def execute(self, cell: Run) -> Failure | Skipped | None:
        if self.depends_on_failure(cell.code):
            return Skipped()
        self.tools.exec.blocks[self.kernel.next_file_name] = self.page, cell.key
        self.capture.begin(limits.BLOCK_OUTPUT_BYTES)
        self.displayed = []
        try:
            error = self.kernel.execute(cell.code)
            self.show_open_figures()
            self.take_printed()
        except Exception as raised:  # While a figure was drawn.
            error = raised
        finally:
            self.tools.figures.discard()
        if isinstance(error, TooMuchOutput):
            raise error
        if error is not None and cell.kernel and cell.kernel.may_raise:
            self.screen.show(Display("error", "".join(traceback.format_exception_only(error))))
            return None
        return self.failure(error) if error is not None else None

    def failure(self, error: BaseException) -> Failure:
        failure = super().failure(error)
        cells = {step.key: step for step in self.job[0] if isinstance(step, Run)}
        frames = []
        for frame in failure.frames:
            if not isinstance(frame.where, str):  # IPython drops a cell's first blank lines.
                frames.append(frame._replace(line=frame.line + _blank_lines(cells[frame.where[1]])))
            elif BLOCK_FILE not in frame.where:  # The body of a cell magic.
                frames.append(frame)
        return failure._replace(frames=tuple(frames))


def _blank_lines(cell: Run) -> int:
    return cell.code[: len(cell.code) - len(cell.code.lstrip())].count("\n")


def _bundle(figure: Figure) -> dict[str, Any]:
    return {"data": {FIGURE: figure.svg}, "metadata": {FIGURE: {"alt": figure.description}}}
