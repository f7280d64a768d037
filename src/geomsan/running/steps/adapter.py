"""The one place where markdown-exec is made to run a block.

tests/core/test_markdown_exec.py holds what this assumes of it.
"""

import os
import sys
from typing import Any, NoReturn

from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.program import Run
from geomsan.patches import exec_blocks
from geomsan.running.watching.tracking import BLOCK_FILE, Tracker

type Namespace = dict[str, Any]
_PAGE_SESSION = "geomsan page {}"


class BlockFailed(BaseException):
    """Carries an error past markdown-exec, which would log it and publish the traceback."""

    def __init__(self, error: Any) -> None:
        self.cause: BaseException | None = error.__cause__  # None unless the block is Python.
        self.returncode: int | None = error.returncode
        self.output = "\n".join(str(error).split("\n")[1:-1])  # Without the fence around it.


def _fail(error: Any) -> NoReturn:
    raise BlockFailed(error)


class MarkdownExec:
    def __init__(self, tracker: Tracker) -> None:
        self._formatters = exec_blocks.load_formatters(_fail)
        self._namespaces: dict[str, Namespace] = {}
        self._running: tuple[Namespace, int, Run] | None = None
        self.sources: dict[str, tuple[str, str]] = {}  # Code and language, by traceback file name.
        self.blocks: dict[str, tuple[int, int]] = {}  # Page and block, by traceback file name.
        self._shown_names: dict[str, str] = {}  # Likewise.
        tracker.listeners["compile"] = self._before_block

    def namespace(self, page: int, session: str) -> Namespace:
        name = session or _PAGE_SESSION.format(page)
        if name not in self._namespaces:
            # markdown-exec keeps its sessions private, but a block can hand over its globals.
            _handed_over.clear()
            code = f"__import__('sys').modules[{__name__!r}]._handed_over.append(globals())"
            self._formatters["python"](code=code, md=None, html=True, session=name, id="geomsan")
            self._namespaces[name] = _handed_over.pop()
            exec_blocks.take_print(self._namespaces[name])
        return self._namespaces[name]

    def forget(self) -> None:
        for namespace in self._namespaces.values():
            namespace.clear()

    def run(self, page: int, block: Run) -> str:
        """What markdown-exec captured itself: a shell's output, or an interactive transcript."""
        self._running = self.namespace(page, block.session), page, block
        folder = os.getcwd()
        # Only Python shares a page's session: a shell block without one gets a new shell.
        default = _PAGE_SESSION.format(page) if block.language in PYTHON_LANGUAGES else None
        try:
            # With `html`, the output comes back as it is, and no Markdown instance is needed.
            output = self._formatters[block.language](
                code=block.code,
                md=None,
                html=True,
                session=block.session or default,
                interactive=block.interactive,
                returncode=block.returncode,
                workdir=block.workdir and os.path.join(folder, block.workdir),
                width=block.width,
            )
        finally:
            self._running = None
        text = str(output)
        for filename, shown in self._shown_names.items() if block.interactive else ():
            text = text.replace(filename, shown)
        return text

    def _before_block(self, _: object, filename: object) -> None:
        """Runs as Python compiles the block, when markdown-exec has set its namespace up."""
        if not (self._running and str(filename).startswith(BLOCK_FILE)):
            return
        if filename in self.blocks:
            return
        namespace, page, block = self._running
        self.blocks[str(filename)] = page, block.key
        self.sources[str(filename)] = block.code, block.language
        # As markdown-exec would name it. The real name has to be unique, and an id need not be.
        own = str(filename).replace(f"session {_PAGE_SESSION.format(page)}; ", "")
        self._shown_names[str(filename)] = f"{BLOCK_FILE}id {block.id}>" if block.id else own
        captured_print = exec_blocks.take_print(namespace)
        if block.interactive and block.language == "pycon":
            sys.stdout = _Transcript(captured_print)
        exec_blocks.fill_module(namespace)


class _Transcript:
    """Standard output that lands between the prompts of an interactive block."""

    encoding = "utf-8"

    def __init__(self, captured_print: Any) -> None:
        self._print = captured_print

    def write(self, text: str) -> int:
        self._print(text, end="")
        return len(text)

    def flush(self) -> None:
        pass

    def isatty(self) -> bool:
        return False


_handed_over: list[Namespace] = []
