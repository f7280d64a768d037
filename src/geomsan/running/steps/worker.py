"""Inside a worker: runs one job's steps, and sends each outcome as soon as it is known."""

import gc
import os
import random
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from geomsan.analysis import names
from geomsan.model import limits
from geomsan.model.dependencies import Dependencies
from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.program import (
    Evaluate,
    Explore,
    Job,
    Run,
    Setup,
    Step,
    Survey,
    kernel_of,
)
from geomsan.model.results import Failure, Outcome, Outcomes, Output, Skipped
from geomsan.patches import start_method, tracebacks
from geomsan.running.processes import board, supervisor
from geomsan.running.processes.messages import Explored, Finished, outcomes_of
from geomsan.running.processes.supervisor import Send, Task
from geomsan.running.steps import grids, lookups, printed, values
from geomsan.running.steps.adapter import BlockFailed, Namespace
from geomsan.running.steps.capture import Capture, TooMuchOutput
from geomsan.running.steps.discretion import Discretion
from geomsan.running.steps.disturbance import Guard, Snapshot, names_in
from geomsan.running.steps.failures import describe
from geomsan.running.steps.instruments import instruments
from geomsan.running.watching.tracking import BLOCK_FILE

_TIE_FILE = BLOCK_FILE + "tie>"


class Context(NamedTuple):
    setup: Setup
    environment: dict[str, str]  # The build's, against which variables are fingerprinted.
    scratch: str
    method: str


def _go_to(folder: str) -> None:
    with suppress(FileNotFoundError):
        if os.getcwd() == folder:  # The kernel would report the call.
            return
    os.chdir(folder)


def enter(setup: Setup) -> None:
    _go_to(setup.root)
    # Last, so that a snippet called `random.py` cannot break the libraries.
    own = (*setup.import_paths, setup.snippets, setup.root)
    sys.path += [path for path in own if path not in sys.path]


def _replay_position(
    send: Send, context: Context, job: Job, page: int, region: Explore, position: int
) -> None:
    """Without fork, a position gets its own process by running the blocks above it again."""
    worker = Worker(lambda _: None, context, job)
    for index, program in enumerate(job[: page + 1]):
        worker.begin_page(index)
        above = program[: program.index(region)] if index == page else program
        worker.perform(step for step in above if isinstance(step, Run))
    worker.start_method = start_method.chosen()
    worker.visit(send, region, position, random.getstate())


class Worker:
    def __init__(self, send: Send, context: Context, job: Job) -> None:
        self.send, self.context, self.job = send, context, job
        self.page, self.session = 0, ""
        self.pid = os.getpid()
        self.has_failed = False
        self.tainted: set[str] = set()  # Names that a failed or skipped block would have set.
        self.disturbed: dict[int | str, object] = {}  # What ties have changed.

        enter(context.setup)
        self.tools = instruments(context.setup.root)
        self.tracker = self.tools.tracker
        self.tracker.world.environment = context.environment
        self.tools.chance.shuffle()
        self.capture = Capture()
        self.tracker.forget_listings()
        start_method.prefer_fork()
        self.start_method: str | None = None  # The author's choice, as a slider region begins.
        discretion = Discretion(context.setup.root, self.tools.exec.sources)
        tracebacks.censor(
            discretion.without_paths, discretion.is_hidden, warnings_have_places=not kernel_of(job)
        )

    def load(self, modules: Iterable[str]) -> None:
        """Import them as a block would, but bind no name."""
        with self.tracker.loading():
            for module in modules:
                package, _, name = module.rpartition(".")
                __import__(package or name, fromlist=[name] if package else [])

    def take_over(self, context: Context, job: Job) -> None:
        """In a fork of a worker that was paused, where the job is to go on from."""
        self.context, self.job, self.pid = context, job, os.getpid()
        self.tracker.forget_listings()

    def begin_page(self, page: int) -> None:
        self.page, self.session = page, ""
        _go_to(self.context.setup.root)

    def perform(self, steps: Iterable[Step]) -> None:
        for step in steps:
            board.announce(self.page, step.key if isinstance(step, Run) else None)
            if isinstance(step, Explore):
                self.send(Explored(self.page, step.region, self.explore(step)))
                continue
            if isinstance(step, Survey):
                from geomsan.running.steps.survey import survey

                found = survey(self.scope(), self.tracker.is_authors)
                self.send(Finished(self.page, step.key, found))
                continue
            outcome = self.run(step) if isinstance(step, Run) else self.evaluate(step)
            if os.getpid() != self.pid:  # The author's code forked, and this is the copy.
                os._exit(0)
            if isinstance(outcome, Failure) and outcome.missing_name and self.has_failed:
                outcome = Skipped()
            if isinstance(step, Run) and isinstance(outcome, Failure | Skipped):
                self.taint(step, outcome)
            self.send(Finished(self.page, step.key, outcome))

    def finish(self) -> None:
        self.tools.shells.end()
        if self.tracker.has_written:  # Files left open are flushed as their objects go.
            self.tools.exec.forget()
            gc.collect()
        self.send(self.tracker.finish())

    def taint(self, block: Run, outcome: Failure | Skipped) -> None:
        self.has_failed = True
        frames = outcome.frames if isinstance(outcome, Failure) else ()
        failed_at = frames[0].line if frames and frames[0].function else 0
        for statement in names.parsed(block.code, block.language).body:
            if (statement.end_lineno or 0) >= failed_at:
                self.tainted |= names.touched(statement)

    def depends_on_failure(self, code: str, language: str = "python") -> bool:
        if self.disturbed:
            read = names.read(names.parsed(code, language))
            if Snapshot(read, self.scope(), self.tracker.is_authors).reaches(self.disturbed):
                return True
        if not self.tainted:
            return False
        tainted = set(self.tainted)
        for statement in names.parsed(code, language).body:
            if names.read(statement) & tainted:
                return True
            tainted -= names.changed(statement)
        self.tainted = tainted
        return False

    def failure(self, error: BaseException) -> Failure:
        blocks = self.tools.exec.blocks
        failure = describe(error, self.tracker, blocks, self.context.setup.snippets)
        return failure._replace(frames=tuple(f for f in failure.frames if _TIE_FILE not in f.where))

    def run(self, block: Run) -> Outcome:
        is_python = block.language in PYTHON_LANGUAGES
        if is_python:
            self.session = block.session
            if self.depends_on_failure(block.code, block.language):
                return Skipped()
        elif refusal := self.tools.shells.refusal(block):
            return Failure(refusal)
        else:
            if block.session:  # Its code goes down a pipe, where the kernel does not show it.
                self.tracker.tell("scan", block.code)
            self.send(supervisor.BUFFERS_OUTPUT)
        limit = limits.HTML_OUTPUT_BYTES if block.html else limits.BLOCK_OUTPUT_BYTES
        self.capture.begin(limit)
        self.tools.displays.begin()
        try:
            with self.tracker.watching():
                text = self.tools.exec.run(self.page, block)
                # A named session may go on drawing, as it can under markdown-exec alone.
                figures = self.tools.figures.take(close=not block.session)
            text = self.capture.end() + text
            if len(text.encode(errors="replace")) > limit:
                raise TooMuchOutput
            output = self.tools.displays.added_to(Output(text, figures), block)
        except BaseException as error:
            self.tools.figures.discard()
            return self.block_failure(error, block, limit)
        finally:
            if not is_python:
                self.send(supervisor.STREAMS_OUTPUT)
        if any(len(figure.svg) > limits.HTML_OUTPUT_BYTES for figure in figures):
            return Failure(
                f"a figure takes more than {limits.HTML_OUTPUT_BYTES:,} bytes as SVG; "
                "draw its dense parts with rasterized=True"
            )
        return self.with_ties(output, text if block.prints_markdown else "")

    def with_ties(self, output: Output, markdown: str = "") -> Output:
        """With the outcomes of the ties in what it displays, and in the Markdown it printed."""
        texts = [markdown, *(d.data for d in output.displays if d.kind == "text/markdown")]
        asked = sorted({expression for text in texts for expression in printed.expressions(text)})
        return output._replace(
            printed_ties=tuple((one, self.evaluate(Evaluate((0, one)))) for one in asked)
        )

    def block_failure(self, error: BaseException, block: Run, limit: int) -> Failure:
        if isinstance(error, TooMuchOutput):
            return self.failure(error)._replace(message=supervisor.TOO_MUCH_OUTPUT.format(limit))
        if not isinstance(error, BlockFailed):
            return self.failure(error)
        if error.cause:
            return self.failure(error.cause)
        message = f"the block exits with status {error.returncode}, not {block.returncode}"
        return Failure(message, detail=error.output[-2000:].strip())

    def scope(self) -> Namespace:
        """The names that a tie sees: the nearest block's, over the page's own."""
        own = self.tools.exec.namespace(self.page, "")
        return own | self.tools.exec.namespace(self.page, self.session) if self.session else own

    def evaluate(self, tie: Evaluate) -> Outcome:
        if self.depends_on_failure(tie.expression):
            return Skipped()
        scope = self.scope()
        self.capture.begin(limits.BLOCK_OUTPUT_BYTES)
        guard = None
        outcome: Outcome
        try:
            code = compile(tie.expression, _TIE_FILE, "eval", dont_inherit=True)
            read = set() if lookups.is_lookup(tie.expression, scope) else names_in(code)
            guard = Guard(Snapshot(read, scope, self.tracker.is_authors))
            with guard, self.tracker.watching():
                outcome = (grids.grid if tie.is_table else values.plain)(eval(code, scope))
            if guard.complaint:
                outcome = Failure(guard.complaint)
        except BaseException as error:
            failure = self.failure(error)
            outcome = failure._replace(message=f"raises {failure.message}")
        if guard:
            self.disturbed |= guard.disturbed
        return outcome

    def explore(self, region: Explore) -> list[Outcomes]:
        """Each position runs in a process of its own, so none sees what another did."""
        self.start_method = start_method.chosen()
        # The start goes first: if it fails, the other positions would only repeat its fault.
        order = sorted(range(len(region.positions)), key=lambda index: index != region.start)
        if self.context.method == "fork" and not supervisor.has_subinterpreters():
            state = random.getstate()
            tasks = [Task(self.visit, (region, index, state), "fork") for index in order]
        else:
            replay = (self.context, self.job, self.page, region)
            tasks = [Task(_replay_position, (*replay, index), "spawn") for index in order]
        positions: list[Outcomes] = [{} for _ in order]
        for ended in supervisor.supervise(tasks, self.context.scratch):
            index = order[ended.task]
            positions[index] = outcomes_of(ended, region.steps)
            for message in ended.messages:
                if isinstance(message, Dependencies):
                    self.tracker.found.absorb(message)
            if any(isinstance(o, Failure | Skipped) for o in positions[region.start].values()):
                break
        start_method.choose(self.start_method)
        return positions

    def visit(self, send: Send, region: Explore, position: int, random_state: tuple[int]) -> None:
        self.send, self.pid = send, os.getpid()
        start_method.choose(self.start_method)
        random.setstate(random_state)  # Python reseeds it at every fork.
        self.tools.shells.enter_position()
        sessions = {step.session for step in region.steps if isinstance(step, Run)}
        for session in {"", self.session, *sessions}:
            self.tools.exec.namespace(self.page, session).update(region.positions[position])
        self.tainted -= region.positions[position].keys()
        self.perform(region.steps)
        self.finish()
