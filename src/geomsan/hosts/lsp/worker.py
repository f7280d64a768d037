"""A process that builds the site: `python -m geomsan.hosts.lsp.worker CONFIGURATION`.

Plugins, hooks and pages run only in such workers. After a check, one serves as the desk.
"""

import _thread
import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from types import FrameType
from typing import Any, BinaryIO

from geomsan.hosts.lsp.desk import Desk
from geomsan.hosts.lsp.messages import HEADER_BYTES, Outcome, framed
from geomsan.hosts.lsp.surveys import Survey, take_survey
from geomsan.hosts.mkdocs.gate import Gate
from geomsan.hosts.mkdocs.open_book import OpenBook
from geomsan.model.findings import CannotRun
from geomsan.running.runner import Cancelled

# Code that keeps nothing from one conversion to the next, and so can be left at any line.
_STATELESS = (
    "markdown.",
    "pymdownx.",
    "pygments.lexer",
    "geomsan.book.",
    "geomsan.render.origins.",
    "geomsan.render.sliders.",
    "geomsan.analysis.",
)
_STATEFUL_CALLS = {"_find_and_load", "read_lines"}  # An import, and the reader with its one parser.
_JOBS = ("check", "survey")


class _Overtaken(BaseException):
    """The editor has something newer than the text that is being converted."""


class Worker:
    desk: Desk

    def __init__(self, configuration: Path, requests: BinaryIO, replies: BinaryIO) -> None:
        self.gate, self.requests, self.replies = Gate(configuration), requests, replies
        self.inbox: SimpleQueue[tuple[int, str, tuple[Any, ...]]] = SimpleQueue()
        self.is_desk = self.is_settling = False
        self.job = 0  # The number of the check or survey that has not been answered yet.

    def send(self, *message: object) -> None:
        self.replies.write(framed(*message))
        self.replies.flush()

    def listen(self) -> None:
        """In a thread, so that whatever the main one is doing can be ended."""
        while header := self.requests.read(HEADER_BYTES):
            number, name, arguments = pickle.loads(self.requests.read(int.from_bytes(header)))
            if name == "cancel":
                threading.Thread(target=self._cancel, args=arguments, daemon=True).start()
                continue
            self.job = number if name in _JOBS else self.job
            self.inbox.put((number, name, arguments))
            deadline = time.monotonic() + 1  # An extension may hang.
            while self.is_settling and time.monotonic() < deadline:
                _thread.interrupt_main()
                time.sleep(0.0005)

    def _cancel(self, job: int) -> None:
        while self.job == job:  # Its code may not have started yet.
            self.gate.session.runner.cancel()
            time.sleep(0.02)

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        if (
            self.is_settling
            and frame
            and frame.f_globals.get("__name__", "").startswith(_STATELESS)
        ):
            callers = (caller.f_code.co_name for caller, _ in traceback.walk_stack(frame))
            if _STATEFUL_CALLS.isdisjoint(callers):
                self.is_settling = False
                raise _Overtaken

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        while True:
            self._handle(*self.inbox.get())
            while self.is_desk and self.desk.unsettled and self.inbox.empty():
                self._catch_up()

    def _catch_up(self) -> None:
        try:
            self.desk.read()
            self.is_settling = True
            if self.inbox.empty():
                self.desk.settle()
        except _Overtaken:
            pass
        except Exception:
            self.desk.unsettled.clear()
            self.send(0, "failure", traceback.format_exc())
        finally:
            self.is_settling = False

    def _handle(self, number: int, name: str, arguments: tuple[Any, ...]) -> None:
        try:
            reply = "result", getattr(self if name in _JOBS else self.desk, name)(*arguments)
        except Cancelled:
            reply = "result", None
        except (CannotRun, SystemExit) as error:
            reply = "failure", str(error)
        except Exception:
            reply = "failure", traceback.format_exc()
        self.job = 0 if self.job == number else self.job
        if number or reply[0] == "failure":
            self.send(number, *reply)

    def check(self, path: str | None) -> Outcome:
        self.is_desk = False
        book = OpenBook(self.gate, path)
        outcome = Outcome(*book.files(), book.signatures(), book.findings)
        if path and path in book.drafts:
            order = book.survey_order(path)
            outcome = outcome._replace(
                dependencies=book.dependencies(path),
                survey_order=order and pickle.dumps(order),
                last_run=pickle.dumps(book.last_run(path)),
            )
        self.desk = Desk(book, lambda *shown: self.send(0, "view", shown))
        self.is_desk = True
        # The build before goes now, and no keystroke waits for a search through this one.
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        return outcome

    def survey(self, order: bytes) -> Survey:
        self.is_desk = False
        return take_survey(pickle.loads(order), self.gate.session.runner)


def _leave() -> None:
    """With whatever a hook has started. The pages' workers end as their input closes."""
    if sys.platform != "win32":
        os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(0)


def main() -> None:
    # Plugins get no keyboard, and what they print goes to the editor's log.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.setswitchinterval(0.001)  # So that the listener is not kept waiting.
    worker = Worker(Path(sys.argv[1]), requests, replies)

    def listen() -> None:
        with suppress(Exception):
            worker.listen()
        _leave()

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        worker.serve()
    _leave()


if __name__ == "__main__":
    main()
