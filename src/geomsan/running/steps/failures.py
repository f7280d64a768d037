"""An exception as the author should see it: its cause, and only their own frames."""

import os
import sys
import traceback
from collections.abc import Mapping

from geomsan.model.results import Failure, Frame
from geomsan.reading.files import relative_path
from geomsan.running.watching.tracking import Tracker

_LONGEST = 2_000


def describe(
    error: BaseException, tracker: Tracker, blocks: Mapping[str, tuple[int, int]], snippets: str
) -> Failure:
    def where(filename: str) -> str | tuple[int, int]:
        return blocks.get(filename) or relative_path(filename, tracker.root)

    frames = [
        Frame(where(f.filename), f.lineno or 1, f.colno or 0, f.name, f.line or "")
        for f in traceback.extract_tb(error.__traceback__)
        if tracker.is_authors(f.filename)
    ]
    if isinstance(error, SyntaxError) and tracker.is_authors(error.filename or "<>"):
        text = (error.text or "").rstrip()
        column = len(text[: (error.offset or 1) - 1].encode())
        frames.append(
            Frame(where(error.filename or ""), error.lineno or 1, column, "", text.strip())
        )
    if len(frames) > 20:  # Runaway recursion.
        frames = frames[:10] + frames[-5:]

    first_line, _, detail = _message(error)[:_LONGEST].partition("\n")
    notes = [detail, _shadowed_module(error, snippets)]
    if cause := error.__cause__:
        notes.append(f"caused by {_message(cause)[:_LONGEST]}")
    detail = "\n".join(filter(None, notes))
    return Failure(first_line, tuple(frames), detail, isinstance(error, NameError))


def _message(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"SystemExit: the code exits with {error.code!r}, and would end the build"
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "EOFError: the code waits for input(), and a build has no keyboard"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    return "".join(traceback.format_exception_only(error)).strip()


def _shadowed_module(error: BaseException, snippets: str) -> str:
    name = getattr(error, "name", None) if isinstance(error, ImportError) else None
    name = name or getattr(getattr(error, "obj", None), "__name__", None)
    if isinstance(error, ImportError | AttributeError) and name in sys.modules:
        own = os.path.join(snippets, f"{name}.py")
        if os.path.exists(own) and getattr(sys.modules[name], "__file__", None) != own:
            return f"an installed module is also called `{name}`, and wins; rename {name}.py"
    return ""
