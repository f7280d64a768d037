"""From the TeX that MathJax takes in Jupyter to what KaTeX sets the same way."""

import re
from collections.abc import Callable
from functools import lru_cache

from geomsan.model import marks
from geomsan.model.patterns import deferred

_DEFINITION = deferred(
    r"\\(?:(?:re)?newcommand\*?|def|(DeclareMathOperator)(\*?))\s*+\{?\s*+(\\[A-Za-z]++)\s*+\}?"
    r"\s*+(?:\[\d\]|(?:#\d)++)?\s*+(?=\{)"
)
_BRACE = deferred(r"\\.|[{}]", re.DOTALL)
_ENVIRONMENT = deferred(r"\\(begin|end)\s*+\{(eqnarray|multline|flalign)(\*?)\}")
_DROPPED = deferred(
    r"\\(?:label|require|cssId|class|style|href)\s*+\{[^{}]*+\}|\\bbox(?:\[[^\[\]]*+\])?"
    r"|\\(?:shove(?:left|right)|hfill?)(?![A-Za-z])"
)
_PLAIN_TEX = {"eqalign": "aligned", "displaylines": "gathered", "array": "matrix"}
_WITH_ROWS = deferred(r"\\(eqalign|displaylines|array|p?matrix|cases)\s*+(?=\{)")
_TEXT = deferred(r"\\(text(?:rm|bf|it|tt|sf)?|[mh]box)\s*+(?=\{)")
_IN_TEXT = deferred(r"\$[^$]*+\$|\\.|([_^&#%])")
NEEDS_DISPLAY = deferred(r"\\begin\{(?:align|alignat|equation|gather|split)\*?\}|\\tag\b")


def _rewritten(tex: str, command: re.Pattern[str], new: Callable[[re.Match[str], str], str]) -> str:
    """`new` is given each command, and what is in the braces after it."""
    pieces, done = [], 0
    while found := command.search(tex, done):
        depth = 0
        for brace in _BRACE.finditer(tex, found.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                break
        if depth:
            break
        pieces += [tex[done : found.start()], new(found, tex[found.end() + 1 : brace.start()])]
        done = brace.end()
    return "".join([*pieces, tex[done:]])


def definitions(tex: str) -> tuple[str, list[tuple[str, str]]]:
    """The formula without its macros, and those, which MathJax keeps for the whole page."""
    found = []

    def take(command: re.Match[str], body: str) -> str:
        found.append((command[3], rf"\operatorname{command[2]}{{{body}}}" if command[1] else body))
        return ""

    rest = _rewritten(tex, _DEFINITION, take)
    return rest if rest.strip() or not found else "{}", found


@lru_cache(maxsize=1)
def first_definitions(page: str) -> dict[str, str]:
    return dict(reversed(definitions(page)[1]))


def translated(tex: str) -> str:
    def environment(found: re.Match[str]) -> str:
        edge, name, star = found.groups()
        return rf"\{edge}{{{'gather' if name == 'multline' else 'align'}{star}}}"

    def rows(command: re.Match[str], body: str) -> str:
        name = _PLAIN_TEX.get(command[1], command[1])
        return rf"\begin{{{name}}}{body}\end{{{name}}}"

    def text(command: re.Match[str], body: str) -> str:
        def literal(found: re.Match[str]) -> str:
            return rf"\{found[1]}{{}}" if found[1] else found[0]

        name = "text" if command[1].endswith("box") else command[1]
        return rf"\{name}{{{_IN_TEXT.sub(literal, body)}}}"

    if "{eqnarray" in tex:  # Its relation has a column of its own, which `align` does not.
        tex = re.sub(r"(?<!\\)&((?:\\[^\\]|[^&\\]){0,40}?)&", r"&\1 ", tex)
    tex = _DROPPED.sub("", _ENVIRONMENT.sub(environment, tex))
    tex = re.sub(r"\\eqref\s*+\{([^{}]*+)\}", r"\\text{(\1)}", tex)
    tex = re.sub(r"\\ref\s*+(?=\{)", r"\\text", tex)
    tex = re.sub(r"\\unicode\{0?x([0-9A-Fa-f]{1,5})\}", r'{\\char"\1}', tex)
    tex = _rewritten(_rewritten(tex, _WITH_ROWS, rows), _TEXT, text)
    # A comment may not swallow a tie.
    return tex if marks.ANY.search(tex) else re.sub(r"(\\.)|%.*", r"\1", tex)
