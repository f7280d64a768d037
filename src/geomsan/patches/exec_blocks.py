"""Changes to markdown-exec inside a worker: its import, its logger, and its blocks' modules."""

import importlib
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from traceback import walk_stack
from typing import Any


class _Log:
    def __init__(self, error_type: type[Exception], on_failure: Callable[[Any], None]) -> None:
        self.error_type, self.on_failure = error_type, on_failure

    def warning(self, *_: object) -> None:
        # Otherwise an interactive block has shown an exception in its transcript, as it should.
        if isinstance(error := sys.exception(), self.error_type):
            self.on_failure(error)

    def debug(self, *_: object) -> None:
        pass


def load_formatters(on_failure: Callable[[Any], None]) -> dict[str, Any]:
    """By language. A block's `ExecutionError` goes to `on_failure`, in place of the log."""
    # Its MkDocs plugin and its icons take most of its import time. Older releases need them.
    optional = [name for name in ("mkdocs", "material", "zensical") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(optional))  # type: ignore[arg-type]
    with suppress(ImportError):
        importlib.import_module("markdown_exec")
    for name in optional:
        del sys.modules[name]
    import markdown_exec

    markdown_exec.patch_loggers(lambda _: _Log(markdown_exec.ExecutionError, on_failure))
    return markdown_exec.formatters


def take_print(namespace: dict[str, Any]) -> Any:
    """Its `print` ignores `sep` and `file`, and would be captured apart from other output."""
    return namespace.pop("print")


def fill_module(namespace: dict[str, Any]) -> None:
    """pickle looks a block's functions up in its module, which markdown-exec leaves empty."""

    def attribute(name: str) -> Any:
        # A new interpreter could not import the module, so cloudpickle has to send the code.
        askers = (frame.f_code.co_filename for frame, _ in islice(walk_stack(sys._getframe()), 3))
        if name not in namespace or any(file.endswith("cloudpickle.py") for file in askers):
            raise AttributeError(name)
        return namespace[name]

    sys.modules[namespace["__name__"]].__getattr__ = attribute  # type: ignore[method-assign]
