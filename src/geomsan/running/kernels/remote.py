"""A worker whose cells run in a kernel of another environment or language, out of its sight."""

import inspect
import os
import pickle
import queue
import re
from collections.abc import Callable
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from jupyter_client.manager import KernelManager

from geomsan.model import limits
from geomsan.model.cells import Kernel
from geomsan.model.program import Evaluate, Job, Run
from geomsan.model.results import Computed, Failure, Grid, Outcome, Skipped
from geomsan.running.kernels.worker import CellWorker
from geomsan.running.processes.supervisor import Send
from geomsan.running.steps import disturbance, grids, values
from geomsan.running.steps.worker import Context

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
# geomsan may not be installed there, so these modules are sent along. They reply in built-in types.
_SOURCES = inspect.getsource(values) + inspect.getsource(grids)
_CONVERTER = f"""\
from __future__ import annotations
{re.sub(r"(?m)^from geomsan.*", "", _SOURCES)}
from collections import namedtuple
from types import SimpleNamespace
limits = SimpleNamespace(**{ {name: n for name, n in vars(limits).items() if name.isupper()} })
Computed = namedtuple("Computed", "value")
Failure = namedtuple("Failure", "message")
Grid = namedtuple("Grid", {Grid._fields})
class Reply(str): __repr__ = str.__str__
def evaluate(expression, is_table, scope):
    import pickle, sys
    watch = {{}}
    exec({inspect.getsource(disturbance)!r}, watch)
    code = compile(expression, "<tie>", "eval")
    def is_authors(file):
        return not (file.startswith((sys.base_prefix + "/lib", "<frozen")) or "-packages" in file)
    guard = watch["Guard"](watch["Snapshot"](watch["names_in"](code), scope, is_authors))
    with guard:
        outcome = (grid if is_table else plain)(eval(code, scope))
    return Reply(pickle.dumps((guard.complaint, type(outcome).__name__, *outcome), 4).hex())
"""
_CONVERT = "(lambda names: exec({!r}, names) or names['evaluate'])({{}})({!r}, {}, globals())"
_OUTCOMES: dict[str, Callable[..., Outcome]] = {k.__name__: k for k in (Computed, Failure, Grid)}


class _Stopped(Exception):
    """The kernel can run nothing more."""


class RemoteWorker(CellWorker):
    def __init__(self, send: Send, context: Context, job: Job, kernel: Kernel) -> None:
        super().__init__(send, context, job, kernel)
        self.name = kernel.name
        self.tracker.found.volatile = f"its kernel, {kernel.name}, cannot be watched"
        self.tracker.found.starts_processes = True
        self.client: Any = None
        self.has_stopped = False

    def start(self) -> None:
        files = os.path.join(self.context.scratch, f"kernel-{os.getpid()}")
        local = {"transport": "ipc", "ip": files} if os.name == "posix" else {}
        self.manager = KernelManager(
            kernel_name=self.name, connection_file=f"{files}.json", **local
        )
        paths = [os.environ.get("PYTHONPATH"), self.context.setup.snippets]
        environment = dict(os.environ, PYTHONPATH=os.pathsep.join(filter(None, paths)))
        del environment["MPLBACKEND"]
        self.manager.log.disabled = True
        try:
            self.manager.start_kernel(cwd=self.folder, env=environment)
            self.client = self.manager.client()
            self.client.start_channels()
            self.client.wait_for_ready()
        except NoSuchKernel:
            installed = ", ".join(sorted(KernelSpecManager().find_kernel_specs()))
            raise _Stopped(
                f"the kernel `{self.name}` is not installed; install it, "
                f"or set mkdocs-jupyter's `kernel_name` to one that is ({installed})"
            ) from None
        except Exception as error:
            raise _Stopped(f"the kernel `{self.name}` did not start: {error}") from None

    def finish(self) -> None:
        if self.client and not self.has_stopped:
            self.manager.shutdown_kernel()
        super().finish()

    def request(self, code: str, **options: Any) -> dict[str, Any] | Failure | Skipped:
        """The kernel's reply, once its outputs are on the screen."""
        if self.has_stopped:
            return Skipped()
        try:
            if not self.client:
                self.start()
            sent = self.client.execute(code, allow_stdin=False, stop_on_error=False, **options)
            while True:
                kind, content = self.answer(self.client.get_iopub_msg, sent)
                if content.get("execution_state") == "idle":
                    return self.answer(self.client.get_shell_msg, sent)[1]
                if code:
                    self.screen.receive(kind, content)
        except _Stopped as error:
            self.has_stopped = True
            return Failure(str(error))

    def answer(self, receive: Any, sent: str) -> tuple[str, dict[str, Any]]:
        while True:
            try:
                message = receive(timeout=0.2)
            except queue.Empty:
                if not self.manager.is_alive():
                    raise _Stopped("the kernel died") from None
            else:
                if message["parent_header"].get("msg_id") == sent:
                    return message["msg_type"], message["content"]

    def execute(self, cell: Run) -> Failure | Skipped | None:
        if self.has_failed:
            return Skipped()
        reply = self.request(cell.code)
        if not isinstance(reply, dict):
            return reply
        if reply["status"] == "ok" or (cell.kernel and cell.kernel.may_raise):
            return None
        detail = _COLOURS.sub("", "\n".join(reply.get("traceback", ())))
        return Failure(_message(reply), detail=detail[-2000:].strip())

    def evaluate(self, tie: Evaluate) -> Outcome:
        if self.has_failed:
            return Skipped()
        expressions = {"tie": _CONVERT.format(_CONVERTER, tie.expression, tie.is_table)}
        reply = self.request("", silent=True, user_expressions=expressions)
        if not isinstance(reply, dict):
            return reply
        answer = reply.get("user_expressions", {}).get("tie")
        if not answer:
            return Failure(f"gives no value: the kernel `{self.name}` evaluates no expressions")
        if answer["status"] != "ok":
            return Failure(f"raises {_message(answer)}")
        complaint, kind, *fields = pickle.loads(bytes.fromhex(answer["data"]["text/plain"]))
        if complaint:
            self.has_failed = True
            return Failure(complaint)
        return _OUTCOMES[kind](*fields)


def _message(error: dict[str, Any]) -> str:
    return f"{error.get('ename', 'error')}: {error.get('evalue', '')}".partition("\n")[0]
