"""Makes `traceback`, `warnings` and `logging` leave out absolute paths and hidden lines."""

import logging
import os
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from typing import Any

type Shorten = Callable[[str], str]
type IsHidden = Callable[[str, int, int], bool]  # A file, and its first and last line in question.


def censor(shorten: Shorten, is_hidden: IsHidden, *, warnings_have_places: bool) -> None:
    def file(path: str) -> str:
        short = shorten(path)
        return os.path.basename(short) if os.path.isabs(short) else short

    format_frame = traceback.StackSummary.format_frame_summary
    format_error = traceback.TracebackException.format_exception_only
    make_record = logging.getLogRecordFactory()

    def frame_text(stack: Any, frame: Any, **options: Any) -> str:
        place, newline, code = format_frame(stack, frame, **options).partition("\n")
        first = frame.lineno or 0
        if is_hidden(frame.filename, first, frame.end_lineno or first):
            code = ""
        return place.replace(frame.filename, file(frame.filename)) + newline + code

    def error_text(error: Any, **options: Any) -> Iterator[str]:
        if getattr(error, "text", None):  # A SyntaxError quotes its line.
            line = int(error.lineno or 0)
            if is_hidden(error.filename or "", line, line):
                error.text = None
        return map(shorten, format_error(error, **options))

    def warning_text(message: Any, category: type, filename: str, lineno: int, *_: Any) -> str:
        place = f"{file(filename)}:{lineno}: " if warnings_have_places else ""
        return f"{place}{category.__name__}: {shorten(str(message))}\n"

    def record(*arguments: Any, **keywords: Any) -> logging.LogRecord:
        made = make_record(*arguments, **keywords)
        made.pathname = file(str(made.pathname))
        return made

    def thread_failed(failure: threading.ExceptHookArgs) -> None:
        if failure.exc_type is not SystemExit:  # Python's own hook prints from C.
            traceback.print_exception(failure.exc_value)

    for owner, name, replacement in (
        (traceback.StackSummary, "format_frame_summary", frame_text),
        (traceback.TracebackException, "format_exception_only", error_text),
        (warnings, "formatwarning", lambda *arguments, line=None: warning_text(*arguments)),
        (threading, "excepthook", thread_failed),
    ):
        setattr(owner, name, replacement)
    logging.setLogRecordFactory(record)
