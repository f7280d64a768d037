"""Changes to ipykernel and IPython inside a worker."""

import importlib
import itertools
import sys
from collections.abc import Callable
from typing import Any


def load_without_debugger() -> None:
    """The debugger is optional, and takes longer to import than all the rest."""
    sys.modules.setdefault("debugpy", None)  # type: ignore[arg-type]
    for name in ("debugger", "compiler", "ipkernel", "zmqshell"):
        importlib.import_module(f"ipykernel.{name}")
    if sys.modules["debugpy"] is None:
        del sys.modules["debugpy"]


def keep_files_in(folder: str) -> None:
    """A kernel's shell ignores the option `ipython_dir`, and makes one in the home folder."""
    from IPython.core import interactiveshell

    vars(interactiveshell)["get_ipython_dir"] = lambda: folder


def adapt_shell(shell: Any, on_error: Callable[[BaseException], None]) -> None:
    from IPython.core import display_functions

    def note_error(details: Any = None, *_: Any, **__: Any) -> None:
        if error := details[1] if isinstance(details, tuple) else sys.exception():
            on_error(error)

    # Also reached by errors that do not fail the cell, as under %%capture.
    shell.showtraceback = shell.showsyntaxerror = shell.showindentationerror = note_error
    # Whatever backend is asked for, figures are drawn as the book's are.
    shell.enable_matplotlib = lambda gui=None: ("inline", "inline")
    shell.db = {}  # `%cd` keeps a history in it.
    ids = map(str, itertools.count(1))
    display_functions._new_id = lambda: next(ids)


def format_figures(shell: Any, callback: Callable[[Any], object]) -> None:
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type_by_name("matplotlib.figure", "Figure", callback)
