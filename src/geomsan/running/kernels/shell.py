"""ipykernel's kernel, inside the worker: its messages are function calls, in place of sockets.

tests/notebooks/test_kernel.py holds what this assumes of ipykernel and IPython.
"""

import asyncio
import contextvars
import io
import logging
import os
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, cast

from IPython.core.profiledir import ProfileDir
from jupyter_client.session import Session
from traitlets.config import Config

from geomsan.patches import ipython
from geomsan.running.watching.tracking import BLOCK_FILE, Tracker

ipython.load_without_debugger()
from ipykernel.compiler import XCachingCompiler  # noqa: E402
from ipykernel.ipkernel import IPythonKernel  # noqa: E402
from ipykernel.zmqshell import ZMQInteractiveShell  # noqa: E402

type Receive = Callable[[str, dict[str, Any]], None]


class _Session(Session):
    """Without the ids, dates and signatures that would pass for chance and the clock."""

    receive: Receive

    def msg(self, msg_type: str, content: Any = None, *_: Any, **__: Any) -> dict[str, Any]:
        return {"msg_type": msg_type, "content": content}

    def send(self, _: Any, msg_or_type: Any, content: Any = None, *__: Any, **___: Any) -> None:  # type: ignore[override]
        message = self.msg(msg_or_type, content) if isinstance(msg_or_type, str) else msg_or_type
        self.receive(message["msg_type"], message["content"])


class _Compiler(XCachingCompiler):
    """Names cells so that the tracker knows them for the author's."""

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.names: list[str] = []

    def get_code_name(self, raw_code: str, code: str, number: int) -> str:
        self.names.append(f"{BLOCK_FILE}cell {len(self.names) + 1}>")
        return self.names[-1]


class _Stderr(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, receive: Receive) -> None:
        self._receive = receive

    def write(self, text: str) -> int:
        self._receive("stream", {"name": "stderr", "text": text})
        return len(text)

    def fileno(self) -> int:
        return 2


class InlineKernel:
    def __init__(self, tracker: Tracker, scratch: str, receive: Receive) -> None:
        self.tracker = tracker
        self.errors: list[BaseException] = []
        scratch = os.path.join(scratch, f"ipython-{os.getpid()}")
        os.makedirs(scratch, exist_ok=True)
        session = _Session()
        session.receive = receive
        # The author's IPython profile and history are the machine's, and are left out.
        ipython.keep_files_in(scratch)
        self.kernel: Any = IPythonKernel.instance(
            config=Config({"HistoryManager": {"enabled": False}}),
            session=session,
            log=logging.getLogger(__name__),
            profile_dir=ProfileDir(location=scratch),
            shell_class=ZMQInteractiveShell,
            shell_channel_thread=SimpleNamespace(parent_thread=None),
        )
        self.shell = cast(Any, self.kernel.shell)
        self.shell.compile = _Compiler()
        self.loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self.loop)
        sys.stderr = _Stderr(receive)
        ipython.adapt_shell(self.shell, lambda error: self.errors.append(error))
        # NumPy's and decimal's settings are context variables, which a task would keep to itself.
        self.context = contextvars.copy_context()

    @property
    def next_file_name(self) -> str:
        return f"{BLOCK_FILE}cell {len(self.shell.compile.names) + 1}>"

    def execute(self, code: str) -> BaseException | None:
        """The first error, if there was one."""
        self.errors = []
        with self.tracker.watching():  # All of it: the author's callbacks run around the cell.
            cell = self.kernel.do_execute(code, silent=False)
            reply = self.loop.run_until_complete(self.loop.create_task(cell, context=self.context))
        for variable, value in self.context.items():  # For ties and figures.
            variable.set(value)
        if any(payload["source"] == "ask_exit" for payload in reply["payload"]):
            return SystemExit(0)
        result = self.shell.last_execution_result
        return next(iter(self.errors), result.error_before_exec or result.error_in_exec)
