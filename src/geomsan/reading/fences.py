"""Where the fences are, and which of them markdown-exec runs, as SuperFences itself sees it."""

import difflib
import re
from typing import Any, NamedTuple

from pymdownx.superfences import SuperFencesBlockPreprocessor
lazy from markdown import Markdown
lazy from markdown_exec import formatters

from geomsan.model.page import EXECUTED
from geomsan.model.patterns import deferred
from geomsan.reading.plain_text import tie_fault

_OPTIONS = (
    *("exec", "id", "idprefix", "html", "source", "result", "returncode", "session"),
    *("updatetoc", "tabs", "workdir", "width", "interactive"),
)
_EXTRAS = ("alt", "title", "title_mode", "linenums", "hl_lines")
_LANGUAGE_EXTRAS = {
    "tree": ("icons",),
    "pyodide": ("version", "install", "assets", "theme", "height"),
}
_SOURCES = ("above", "below", "block", "material-block", "tabbed-left", "tabbed-right", "console")
_OPTION = deferred(r"""(\w++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|\S*+))?""")
_HEADER_START = deferred(r"\s*+(?:`++|~++)[ \t]*+[\w#.+-]*+(?!=)")
_OFF = ("", "no", "off", "false", "0")


class Fence(NamedTuple):
    first: int  # Line indexes; `last` is the closing line.
    last: int
    indent: int
    language: str
    code: str
    options: dict[str, Any] | None  # None unless markdown-exec handles it.
    problem: str = ""


def find_fences(md: Markdown, lines: list[str]) -> list[Fence]:
    return _Finder(md).find(lines)


class _Finder(SuperFencesBlockPreprocessor):  # type: ignore[misc]
    """SuperFences' own search, noting each fence in place of formatting it."""

    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        original: Any = md.preprocessors["fenced_code_block"]
        self.config, self.extension = original.config, original.extension
        self.found: list[Fence] = []
        self.problem = ""
        self.line_index = self.opened_at = -1

    def find(self, lines: list[str]) -> list[Fence]:
        self.lines = lines
        if not self.config["preserve_tabs"]:
            lines = [line.expandtabs(self.md.tab_length) for line in lines]
        self.get_hl_settings()
        self.clear()
        self.stack: list[object] = []
        self.search_nested(self.counted(lines))
        self.note_if_unclosed()
        return self.found

    def counted(self, lines: list[str]) -> Any:
        for self.line_index, line in enumerate(lines):
            yield line if line.strip(" ") else ""

    def reassemble(self, lines: object) -> None:
        pass

    def clear(self) -> None:
        self.note_if_unclosed()
        super().clear()

    def note_if_unclosed(self) -> None:
        if self.opened_at >= 0:
            problem = "this block is never closed, or a line of it is indented less than its fence"
            self.note(self.opened_at, self.opened_at, None, self.problem or problem)

    def note(self, first: int, last: int, options: dict[str, Any] | None, problem: str) -> None:
        line = self.lines[first]
        indent = len(line) - len(line.lstrip(" \t>"))
        code = self.rebuild_block(self.code) if options is not None else ""
        self.found.append(Fence(first, last, indent, self.lang or "", code, options, problem))
        self.opened_at = -1

    def process_nested_block(self, ws: str, content: str, start: int, end: int) -> None:
        options = {"interactive": False, **self.options}  # Older markdown-exec has no such option.
        executed = options.pop(EXECUTED, False) and not self.problem
        self.note(start, end - 1, options if executed else None, self.problem)
        self.clear()

    def accept(self, header: re.Match[str], understood: bool) -> bool:
        executed = understood and EXECUTED in self.options
        if executed:
            self.problem = _option_problem(self.lang, self.options)
        elif understood and self.formatter != self.extension.superfences[0]["formatter"]:
            self.problem = ""  # One of the site's own fences has taken it.
        else:
            self.problem = _header_problem(header[0])
            if understood and not self.problem:
                self.problem = tie_fault(header[0], "a fence's option")
        if executed or self.problem:
            self.opened_at = self.line_index
        # A misspelt block still ends where its author meant it to.
        return understood or bool(self.problem)

    def parse_options(self, m: re.Match[str]) -> bool:
        return self.accept(m, super().parse_options(m))

    def handle_attrs(self, m: re.Match[str]) -> bool:
        return self.accept(m, super().handle_attrs(m))

    def handle_unrecognized(self, m: re.Match[str]) -> bool:
        return self.accept(m, super().handle_unrecognized(m))


def _nearest(word: str, choices: tuple[str, ...]) -> str:
    return next(iter(difflib.get_close_matches(word.lower(), choices, 1, 0.7)), "")


def _header_problem(header: str) -> str:
    """Why a fence that was meant to run is shown as plain code, if it was."""
    start = _HEADER_START.match(header)
    rest = header[start.end() :] if start else header.lstrip(" `~")
    if "`" in rest:  # A code span at the start of a line.
        return ""
    options = {name: value.strip("\"'") for name, value in _OPTION.findall(rest)}
    if "exec" in options and options["exec"].lower() in _OFF[1:]:
        return ""
    if "exec" in options:
        return (
            "markdown-exec cannot run this block: check its language, "
            'and that each option reads name="value" with plain quotes and spaces'
        )
    for name, value in options.items():
        if value and _nearest(name, ("exec", "execute")):
            return f"unknown fence option `{name}`; did you mean `exec`?"
    if options.keys() & {"session", "result"}:
        return 'this block has options for running, but no exec="on"'
    return ""


def _option_problem(language: str, options: dict[str, Any]) -> str:
    if language not in formatters:
        return f"the installed markdown-exec cannot run `{language}`; upgrade it"
    known = (*_OPTIONS, *_EXTRAS, *_LANGUAGE_EXTRAS.get(language, ()))
    for name in options["extra"]:
        if name in _OPTIONS:  # It takes out those that it knows.
            return f"the installed markdown-exec has no option `{name}`; upgrade it"
        if name in known or name.startswith("data-"):
            continue
        if meant := _nearest(name, known):
            return f"unknown fence option `{name}`; did you mean `{meant}`?"
        if options["source"]:  # It would be passed on, and break the fence that shows the code.
            return f"unknown fence option `{name}`"
    if options["source"] and options["source"] not in _SOURCES:
        return f'source="{options["source"]}" is not one of {", ".join(_SOURCES)}'
    return ""
