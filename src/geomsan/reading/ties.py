"""The tie grammar: `[text]{mode expression}`."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple, cast

from geomsan.model import limits
from geomsan.model.page import BLANK, Span, Tie, TieMode
from geomsan.model.patterns import deferred
from geomsan.numbers import is_number
from geomsan.reading.prose import BLANK_LINE, Stretch, closing_brace

_SPACE = " \t\u00a0\u2009\u202f"
_TOKEN = deferred(rf"\\.|[\[\]］]|{BLANK_LINE}|\{{:?[{_SPACE}]{{0,8}}+(?:==?|~|\?)", re.DOTALL)
_TAIL = deferred(rf"[{_SPACE}]{{0,4}}+(?:\n[ \t>]*+)?\{{[{_SPACE}]{{0,4}}+(==|=|~|\?|@|-)")
_WRONG_TAIL = deferred(r" ?(?:[(\[](?:==?|~|\?) |｛[=＝~?@-]|\{[＝～？＠])")
_MODELESS_TAIL = deferred(r"\{(?![.#:{%]|\s*+[\w-]++=)")
# Code, TeX and patterns outside their usual markup: `a[0]{key}`, `\sqrt[3]{x}`, `[01]{8}`.
_SUBSCRIPTED = deferred(r"[A-Za-z_}]")
_REPEAT = deferred(r"\{\d++(?:,\d*+)?\}")
_TEX_ARGUMENT = deferred(r"(?:\\[A-Za-z]++|\}|[^\s_][_^])$")
_UNDERSCORED = deferred(r"(?<![\w}])_[^_{}\\]++_$")
_OPTIONAL_ARGUMENT = deferred(r"\\(?:sqrt|smash|x[A-Za-z]{4,})$")
_WRAPPERS = deferred(r"\s*+(\*{1,3}|\$|)(.*)\1\s*+", re.DOTALL)
_ENDS_IN_NUMBER = deferred(rf"[0-9%](?:[*_]{{1,3}}[{_SPACE}]*+|[{_SPACE}]++)\Z")
_PANDOC_FORMAT = deferred(
    r"html[45]?|(?:la|con)?text?|openxml|opendocument|docx|odt|pptx|epub[23]?|typst|beamer|revealjs"
    r"|markdown\w*|commonmark|gfm|rst|rtf|org|asciidoc|mediawiki|docbook|jats|man|ms"
)
_FORMS = "[1.758]{= expression}"

# Tie markup as it would look if it were published.
RAW = deferred(r"\]\{(?:@ |(?:==?|~|\?)(?: |(?=\w[^{}\n]{0,200}+(?<![=~])\})))")


class Malformed(NamedTuple):
    start: int
    end: int
    message: str


def scan(text: str, prose: str, formulas: list[Stretch]) -> Iterator[Tie | Malformed]:
    """The ties of `text`, in order of their ends. `prose` is `text` without code and comments."""
    starts = [formula.start for formula in formulas]

    def formula_at(offset: int) -> Span | None:
        index = bisect_right(starts, offset) - 1
        if index >= 0 and offset < formulas[index].end:
            return formulas[index].start, formulas[index].end
        return None

    # A bracket pairs within its own formula, so `$[0, 1)$` does not upset a claim around it.
    open_brackets: dict[Span | None, list[int]] = {}
    position = 0
    while token := _TOKEN.search(prose, position):
        at, position = token.span()
        first = token[0][0]
        if first == "\n":
            open_brackets.clear()
            continue
        formula = formula_at(at)
        stack = open_brackets.setdefault(formula, [])
        if first == "[":
            stack.append(at)
        elif token[0] == r"\[" and not formula:
            stack.append(-1)
        elif first == "{" and not formula:
            if _is_stray_tail(prose, at, position):
                message = f"the number of a tie goes in brackets, just before the brace: {_FORMS}"
                yield Malformed(at, position, message)
        elif first in "]］":
            start = stack.pop() if stack and first == "]" else None
            found = None if start == -1 else _read(text, prose, start, at, formula)
            if isinstance(found, Tie):
                # Words that only begin with a formula, as in `[$x$ grows]{? …}`, are not in it.
                around = formula_at(found.written_start)
                if around and around[0] < found.written_start:
                    found = found._replace(formula=around)
            if found:
                position = found.end
                yield found
            elif tail := _TAIL.match(prose, position):  # Escaped, or other markup.
                position = tail.end()


def _is_stray_tail(prose: str, brace: int, after: int) -> bool:
    """As in `**1.758**{= x}`, where attr_list would swallow it and leave the number unchecked."""
    before = prose[max(0, brace - 30) : brace]
    if before[-1:].isdigit() and prose[after : after + 1] == " ":
        return True
    if before.endswith(r"\]") or (_TEX_ARGUMENT.search(before) and not _UNDERSCORED.search(before)):
        return False
    body, closed, _ = prose[after : after + 200].partition("}")
    if not closed or (before.endswith(BLANK) and _PANDOC_FORMAT.fullmatch(body)):
        return False  # Pandoc's raw attribute, as in `<b>`{=html}.
    # After a number, even a faulty expression was meant as a tie, unless it is CriticMarkup.
    if _ENDS_IN_NUMBER.search(before) and body.strip() and not body.endswith(("==", "~~")):
        return True
    return not expression_of("=", body.strip().replace("\n", " "))[1]


def _read(
    text: str, prose: str, start: int | None, close: int, formula: Span | None
) -> Tie | Malformed | None:
    tail = _TAIL.match(prose, close + 1)
    if not tail:
        return None if formula else _near_miss(prose, start, close)
    mode = cast(TieMode, tail[1])
    if mode in "@-":  # Free text, in which a quote need not be closed.
        brace = prose.find("}", tail.end(), tail.end() + limits.EXPRESSION_CHARACTERS)
    else:
        brace = closing_brace(text, tail.end()) or -1
    body = text[tail.end() : max(brace, tail.end())]
    if _is_other_markup(prose, start, close, mode, body, tail.end(), formula):
        return None
    if brace < 0:
        return Malformed(
            close if start is None else start,
            tail.end() + _rest_of_line(prose, tail.end()),
            "this tie has no closing `}` in its paragraph, "
            f"within {limits.EXPRESSION_CHARACTERS:,} characters",
        )
    if start is None:
        return Malformed(close, brace + 1, "this tie has no opening `[` in its paragraph")

    expression, problem = expression_of(mode, _unwrapped(text, start, body))
    if problem:
        return Malformed(start, brace + 1, problem)
    written_start, written_end = start + 1, close
    if mode != "?" and close - start < limits.EXPRESSION_CHARACTERS:
        written_start, written_end = _written_span(text, start + 1, close)
    written = _unwrapped(text, start, text[written_start : min(written_end, start + 10_000)])
    return Tie(mode, written, expression, start, close, brace + 1, written_start, written_end, None)


def _rest_of_line(text: str, start: int) -> int:
    return len(text[start : start + limits.EXPRESSION_CHARACTERS].partition("\n")[0])


def _is_other_markup(
    prose: str, start: int | None, close: int, mode: str, body: str, after: int, tex: Span | None
) -> bool:
    spaced = prose[after : after + 1].isspace()
    if mode == "-" and body.strip():
        # TeX's `\sqrt[3]{-8}`, or CriticMarkup's `{--deleted--}`.
        return bool(tex) or start is None or not (spaced and is_number(prose[start + 1 : close]))
    if body.endswith(("==", "~~")):  # CriticMarkup.
        return True
    if start is not None and _OPTIONAL_ARGUMENT.search(prose, max(0, start - 30), start):
        return not spaced
    # `E[X]{=}1` is how TeX tightens a relation.
    return bool(tex) and mode != "-" and prose[after : after + 1] == "}"


def _near_miss(prose: str, start: int | None, close: int) -> Malformed | None:
    if _REPEAT.match(prose, close + 1) or (start and _SUBSCRIPTED.match(prose, start - 1)):
        return None
    wrong = _WRONG_TAIL.match(prose, close + 1)
    if not wrong and start is not None and prose[start - 1 : start] != "]":
        wrong = _MODELESS_TAIL.match(prose, close + 1)
        if wrong and not (close - start < 100 and is_number(prose[start + 1 : close])):
            return None
    if not wrong:
        return None
    message = f"this looks like a tie, which is written {_FORMS}"
    return Malformed(close if start is None else start, wrong.end(), message)


def _unwrapped(text: str, tie_start: int, part: str) -> str:
    """`part` on one line, without the indentation and quote marks of its later lines."""
    if "\n" not in part:
        return part.strip()
    line = text[max(0, tie_start - 2000) : tie_start].rpartition("\n")[2]
    depth = line[: len(line) - len(line.lstrip(" \t>"))].count(">")
    return re.sub(rf"[ \t]*+\n(?:[ \t]*+>){{0,{depth}}}[ \t]*+", " ", part).strip()


def _written_span(text: str, start: int, end: int) -> Span:
    """Where the value stands in `[**1.758**]` or `[$10^{-6}$]`."""
    while (match := _WRAPPERS.fullmatch(text, start, end)) and match[1]:
        if not is_number(match[2].strip("*$")):
            break
        start, end = match.span(2)
    inner = text[start:end]
    start += len(inner) - len(inner.lstrip())
    return start, start + len(inner.strip())


def expression_of(mode: str, body: str) -> tuple[str, str]:
    """The expression to evaluate, and what is wrong with it."""
    if mode == "-":
        return "", "a waiver is `{-}` with nothing more inside" if body else ""
    if not body:
        return "", "this tie names no source" if mode == "@" else "this tie has no expression"
    if mode == "@":
        return body, ""
    problem = ""
    # People escape `|` in a table, and word processors put in non-breaking spaces.
    for candidate in (body, re.sub(f"[{_SPACE}]", " ", body).replace(r"\|", "|")):
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(candidate, mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            problem = f"`{body}` is not a Python expression: {getattr(error, 'msg', error)}"
            continue
        if ":=" in body and any(isinstance(node, ast.NamedExpr) for node in ast.walk(tree)):
            return "", f"`{body}` assigns a name, and a tie may only read"
        return candidate, ""
    return "", problem
