"""Typeset TeX at build time, with KaTeX running in QuickJS."""

import html
import json
import re
import threading
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

lazy import quickjs

from geomsan.book.mathml import plain_text
from geomsan.model import marks
from geomsan.model.patterns import deferred

type Macros = Mapping[str, str]

KATEX_FOLDER = Path(__file__).parent / "assets/vendor/katex"
_KATEX = KATEX_FOLDER / "katex.min.js"

# Left alone, KaTeX prints an untrusted command in red, and drops whatever follows a bare %.
_RENDER = r"""(tex, displayMode, macros) => {
  const trust = ({command}) => {
    if (command !== "\\htmlData") throw new Error(`${command} is not allowed`);
    return true;
  };
  const strict = (code) => {
    if (code === "commentAtEnd") throw new Error("% hides the rest of the formula; write \\%");
    return "ignore";
  };
  try {
    return katex.renderToString(tex, {displayMode, trust, strict, macros: JSON.parse(macros)});
  } catch (error) {
    return "!" + (error.rawMessage ?? error.message);
  }
}"""

# Where a row of `equation`, `align` or `gather` has its number, which the book counts.
ROW_NUMBER = '<span class="gs-row-number">'
COUNTED_BY_KATEX = '<span class="eqn-num">'

_WRAPPER = r"\htmlData"
_ARGUMENT_OF = deferred(
    r"(?:[_^]|\\(?:sqrt|[dt]?frac|[dt]?binom|math[a-z]+|text[a-z]*|boxed|(?:over|under)line)"
    r"|\\[dt]?(?:frac|binom)\s*(?:\{[^{}]*\}|\w))\s*$"
)
_HALF_OF_A_PAIR = deferred(r"\\(?:left|middle|right|begin|end)(?![A-Za-z])")
_TIE = deferred(r'(?<= data-gs=")\d+')
_MATHML = deferred(r"<math .*</math>", re.DOTALL)
_ANNOTATION = deferred(r'(?<=<annotation encoding="application/x-tex">)[^<]*')
_PLAIN = deferred(r' value="([^"]*)"')

_thread = threading.local()  # A QuickJS context belongs to the thread that made it.


class BadFormula(ValueError):
    """KaTeX cannot typeset this."""


def typeset(tex_with_marks: str, display: bool, macros: Macros | None = None) -> str:
    """The formula's whole outer element, in which tie number N has `data-gs="N"`.

    Raises `BadFormula`.
    """
    if _WRAPPER in tex_with_marks:
        raise BadFormula(f"{_WRAPPER} is not allowed")
    numbers: list[int] = []

    def renumber(number: int, text: str) -> str:
        # Counting from 0 in each formula lets equal formulas share a cache entry.
        numbers.append(number)
        return f"{_WRAPPER}{{gs={len(numbers) - 1}}}{{{text}}}"

    tex = _brace_arguments(tex_with_marks.strip())
    element = _element(
        marks.replace(tex, renumber), marks.strip(tex), display, json.dumps(dict(macros or {}))
    )
    return _TIE.sub(lambda m: str(numbers[int(m[0])]), element) if numbers else element


def macro_fault(name: str, macros: Macros) -> str:
    """What is wrong with a macro, if anything."""
    body = macros[name]
    if not re.fullmatch(r"\\(?:[A-Za-z]+|.)", name):
        return "a name is a backslash and letters, as in \\KL"
    if _WRAPPER in body:
        return f"{_WRAPPER} is not allowed"
    if _HALF_OF_A_PAIR.search(body):  # It can be judged only where it is used.
        return ""
    try:
        typeset(name + "{x}" * 9, True, macros)
    except BadFormula as error:
        return str(error)
    return ""


def text_of(element: str) -> str:
    """The plain text of a typeset formula."""
    found = _PLAIN.search(element)
    return html.unescape(found[1]) if found else ""


def _brace_arguments(tex: str) -> str:
    """Put braces round each tie that is a bare argument, as in `x^[2]{= n}`.

    Anywhere else braces would change the spacing of a leading sign.
    """
    pieces = marks.replace(tex, lambda n, text: f"\0{n}\0{text}\0\0").split("\0")
    written = pieces[0]
    braced: list[bool] = []
    for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if number:
            braced.append(bool(_ARGUMENT_OF.search(written[-80:])))
            written += "{" * braced[-1] + marks.opening(int(number)) + text
        else:
            written += marks.closing() + "}" * braced.pop() + text
    return written


@lru_cache(maxsize=8192)
def _element(tex: str, shown_tex: str, display: bool, macros: str) -> str:
    rendered = _katex()(tex, display, macros)
    if rendered.startswith("!"):
        raise BadFormula(rendered[1:])
    rendered = _ANNOTATION.sub(lambda _: html.escape(shown_tex), rendered, count=1)
    rendered = rendered.replace(COUNTED_BY_KATEX, ROW_NUMBER).replace(' class ="mml-eqn-num"', "")
    text = html.escape(plain_text(_MATHML.findall(rendered)[0]))
    classes = "gs-math gs-display" if display else "gs-math"
    return f'<data class="{classes}" value="{text}">{rendered}</data>'


def _katex() -> Callable[[str, bool, str], str]:
    if not hasattr(_thread, "render"):
        _thread.context = quickjs.Context()
        _thread.context.eval(_KATEX.read_text(encoding="utf-8"))
        _thread.render = _thread.context.eval(_RENDER)
    render: Callable[[str, bool, str], str] = _thread.render
    return render
