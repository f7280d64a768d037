"""A page's blocks as cells that give the same results without geomsan."""

import ast
import symtable
from collections.abc import Iterator, Sequence

from geomsan.analysis import names
from geomsan.analysis.hiding import hidden_lines, hidden_ties, without_hidden
from geomsan.model.languages import HIDE, PROMPTS, PYTHON_LANGUAGES
from geomsan.model.page import Block, Page, Region


class NoDownload(Exception):
    """The notebook would not run, or would give away what the author keeps off the site."""


def is_python(block: Block) -> bool:
    return block.runs and block.language in PYTHON_LANGUAGES


def cell_codes(blocks: Sequence[Block]) -> list[str]:
    """Each block's code, less the lines that its author hides."""
    codes = [_without_prompts(b.code) if b.language == "pycon" else b.code for b in blocks]
    visible = list(map(without_hidden, codes))
    if visible != codes:
        needed = set[str]().union(*(names.read(names.parsed(code)) for code in visible))
        for code in codes:
            _require_dispensable(code, needed)
    return [
        code.strip("\n") if block.cell or block.options["interactive"] else _quiet(code.strip("\n"))
        for block, code in zip(blocks, visible, strict=True)
    ]


def _quiet(code: str) -> str:
    """Jupyter shows the value of a cell's last line, such as a legend, and the page does not."""
    match names.parsed(code).body[-1:]:
        case [ast.Expr(value=ast.Call(func=ast.Name("print")))]:
            pass
        case [ast.Expr(end_lineno=int(number), end_col_offset=int(column))]:
            lines = code.encode().split(b"\n")
            head, rest = lines[number - 1][:column], lines[number - 1][column:]
            lines[number - 1] = head + b";" + rest.removeprefix(b";")
            return b"\n".join(lines).decode()
    return code


def tie_lines(page: Page, blocks: Sequence[Block], label: str) -> dict[int, str]:
    """A line that prints each tie's value beside what the text says, by the tie's offset.

    A tie that needs a hidden line, or stands on one, is left out, as that line is.
    """
    hidden: set[str] = set()
    for block in blocks:
        lines = hidden_lines(block.code, block.language)
        for statement in names.parsed(block.code, block.language).body if lines else ():
            hidden |= names.changed(statement) if statement.lineno in lines else set()
    printed, unseen = {}, hidden_ties(page)
    for tie in (tie for tie in page.ties if tie.computed and tie.start not in unseen):
        tree = names.parsed(f"({tie.expression}\n)")
        if tree.body and not names.read(tree) & hidden:
            code = ast.unparse(tree)
            if tie.cell:  # The same line for each cell, and a line is printed only once.
                printed[tie.start] = f"print({code + ' ='!r}, {code}, sep='\\n')"
                continue
            written = f", {f'({label}: {tie.written})'!r}" * tie.is_value
            printed[tie.start] = (
                f"print({code + (' =' if tie.is_value else ':')!r}, {code}{written})"
            )
    return printed


def _without_prompts(code: str) -> str:
    """A range's mark may have no prompt, and then stays as a comment."""
    lines = (line for line in code.split("\n") if line.startswith(PROMPTS) or HIDE in line)
    return "\n".join(line[4:] if line.startswith(PROMPTS) else f"# {line}" for line in lines)


def _require_dispensable(code: str, needed: set[str]) -> None:
    hidden = hidden_lines(code)
    for statement in names.parsed(code).body if hidden else ():
        own = set(range(statement.lineno, (statement.end_lineno or 0) + 1))
        if own <= hidden and _changes_nothing(statement) and not names.changed(statement) & needed:
            hidden -= own
    lines = code.split("\n")
    if any(lines[number - 1].strip()[:1] not in ("", "#") for number in hidden):
        raise NoDownload("its code needs a hidden line")


def _changes_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assert() | ast.Expr(value=ast.Call(func=ast.Name("print"))):
            return True
        case ast.Assign() | ast.Import() | ast.ImportFrom():
            nodes = list(ast.walk(statement))
            return not any(isinstance(n, ast.Call) or getattr(n, "name", "") == "*" for n in nodes)
    return False


def region_cells(region: Region, before: str, inside: str, after: str) -> tuple[str, str, str]:
    """Code that saves what the region may change, sets its sliders, and puts that back."""
    opening = []
    for variable in region.variables:
        values = [*map(repr, variable.values)]
        choices = ", ".join(values if len(values) < 10 else [*values[:2], "…", values[-1]])
        comment = " ".join(f"{variable.label}: {choices}".split())
        opening.append(f"{variable.name} = {values[variable.start]}  # {comment}")

    earlier, tree = names.parsed(before), names.parsed(inside)
    imported = {
        name for s in earlier.body if "Import" in type(s).__name__ for name in names.changed(s)
    }
    # A method may change its object, as a generator's draws do.
    calls = (n.func for n in ast.walk(tree) if isinstance(n, ast.Call))
    owners = (names.owner(call) for call in calls if isinstance(call, ast.Attribute))
    changed = names.changed(tree).union(*owners, (v.name for v in region.variables))
    kept = sorted((changed - imported) & _globals(before) & set(_needed(earlier, after)))
    if not kept:
        return "", "\n".join(opening), ""
    listed = ", ".join(kept)
    saving = f"import copy as _copy\n\n_before = _copy.deepcopy([{listed}])"
    return saving, "\n".join(opening), f"[{listed}] = _before"


def _symbols(code: str) -> symtable.SymbolTable:
    try:
        return symtable.symtable(code, "<page>", "exec")
    except SyntaxError:
        raise NoDownload("its blocks do not make one program") from None


def _globals(code: str) -> set[str]:
    return {symbol.get_name() for symbol in _symbols(code).get_symbols() if symbol.is_assigned()}


def _needed(earlier: ast.Module, after: str) -> Iterator[str]:
    """The names that later code reads before it sets them, or that an earlier function reads."""
    for statement in earlier.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
            yield from names.read(statement) - names.changed(statement) - arguments
    is_set: set[str] = set()
    for statement in names.parsed(after).body:
        is_rebinding = isinstance(statement, ast.Assign) and not any(
            isinstance(node, ast.Attribute | ast.Subscript)
            for target in statement.targets
            for node in ast.walk(target)
        )
        yield from (
            names.read(statement) | (set() if is_rebinding else names.changed(statement))
        ) - is_set
        is_set |= names.changed(statement) if is_rebinding else set()
