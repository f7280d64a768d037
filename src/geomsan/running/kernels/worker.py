"""What all workers for notebooks share, and which of them a notebook gets."""

import os
import sys

from geomsan.model import limits
from geomsan.model.cells import OWN_KERNEL, Kernel
from geomsan.model.program import Job, Run
from geomsan.model.results import Failure, Outcome, Skipped
from geomsan.running.processes import supervisor
from geomsan.running.processes.messages import Finished
from geomsan.running.processes.supervisor import Send
from geomsan.running.steps.capture import TooMuchOutput
from geomsan.running.steps.instruments import instruments
from geomsan.running.steps.screen import Screen
from geomsan.running.steps.worker import Context, Worker
from geomsan.running.watching.tracking import Tracker


class CellWorker(Worker):
    def __init__(self, send: Send, context: Context, job: Job, kernel: Kernel) -> None:
        super().__init__(send, context, job)
        self.folder = os.path.normpath(os.path.join(context.setup.root, kernel.folder))
        self.screen = Screen()
        self.shown: set[int] = set()

    def begin_page(self, page: int) -> None:
        os.chdir(self.folder)

    def execute(self, cell: Run) -> Failure | Skipped | None:
        """Run the cell, with its outputs going to the screen."""
        raise NotImplementedError

    def run(self, block: Run) -> Outcome:
        self.screen.begin(block.key)
        try:
            if stopped := self.execute(block):
                return stopped
            for key in self.screen.updated & self.shown:  # The later outcome counts.
                self.send(Finished(self.page, key, self.with_ties(self.screen.output(key))))
            output = self.screen.output(block.key)
        except TooMuchOutput as error:
            limit = error.args[0] if error.args else limits.BLOCK_OUTPUT_BYTES
            return Failure(supervisor.TOO_MUCH_OUTPUT.format(limit))
        self.shown.add(block.key)
        return self.with_ties(output)


def notebook_worker(send: Send, context: Context, job: Job, kernel: Kernel) -> CellWorker:
    tracker = instruments(context.setup.root).tracker
    if kernel.name == OWN_KERNEL or _is_this_python(kernel.name, tracker):
        from geomsan.running.kernels.inline import InlineWorker

        return InlineWorker(send, context, job, kernel)
    from geomsan.running.kernels.remote import RemoteWorker

    return RemoteWorker(send, context, job, kernel)


def _is_this_python(name: str, tracker: Tracker) -> bool:
    """Whether the kernel is only another name for ipykernel in the build's own environment."""
    from jupyter_client.kernelspec import KernelSpecManager

    manager = KernelSpecManager()
    for variable in ("JUPYTER_PATH", "JUPYTER_DATA_DIR", "XDG_DATA_HOME", "HOME"):
        tracker.depend("variable", variable)
    for folder in manager.kernel_dirs:
        tracker.depend("content", os.path.join(folder, name.lower(), "kernel.json"))
    try:
        spec = manager.get_kernel_spec(name)
    except Exception:  # Starting it gives the reason.
        return False
    arguments = [argument for argument in spec.argv if argument != "-Xfrozen_modules=off"]
    launch = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]
    return not spec.env and arguments in ([sys.executable, *launch], ["python", *launch])
