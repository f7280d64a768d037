"""Which lines `markdown-exec: hide` and its ranges keep out of the code that geomsan lists."""

import ast
from collections.abc import Iterator, Set

from geomsan.analysis import names
from geomsan.model.languages import HIDE, HIDE_END, HIDE_START, PROMPTS, PYTHON_LANGUAGES
lazy from geomsan.model.page import Page


def hidden_lines(code: str, language: str = "python", also: Set[int] = frozenset()) -> set[int]:
    """The 1-based lines of each statement that has a marked line, or one of the lines `also`.

    A mark in the body of a `def` or a `for` hides the statement there; one on its head hides all.
    """
    lines = code.split("\n")
    marked = {number for number, line in enumerate(lines, 1) if HIDE in line}
    marked = marked.union(also, within_ranges(lines) if marked else ())
    if not marked:
        return marked
    if language in PYTHON_LANGUAGES and (tree := names.parsed(code, language)).body:
        statements = list(_statements(tree, lines))
        if language == "pycon":
            statements = [(own, _with_output(whole, lines)) for own, whole in statements]
    elif language in PYTHON_LANGUAGES and not code.lstrip().startswith("%%"):
        # Nothing tells where a statement ends in code that does not parse.
        return set(range(1, len(lines) + 1))
    else:
        statements = [(set(span), span) for span in _continued(lines)]
    # After a semicolon, a statement begins on the last line of another.
    for own, whole in [*statements, *reversed(statements)]:
        if not marked.isdisjoint(own):
            marked.update(whole)
    return marked


def without_hidden(code: str, language: str = "python") -> str:
    hidden = hidden_lines(code, language)
    return "\n".join(line for n, line in enumerate(code.split("\n"), 1) if n not in hidden)


def hidden_in_file(code: str, file_name: str) -> set[int]:
    is_python = file_name.lower().endswith((".py", ".pyi", ".pyw", ".ipy"))
    return hidden_lines(code, "python" if is_python else "text")


def within_ranges(lines: list[str]) -> set[int]:
    """The 1-based lines between a range's marks. Ranges do not nest, and may run to the end."""
    found, is_open = set(), False
    for number, line in enumerate(lines, 1):
        if HIDE_START in line or HIDE_END in line:
            is_open = HIDE_START in line
        elif is_open:
            found.add(number)
    return found


def hidden_ties(page: Page) -> set[int]:
    """The offsets of the ties in comments on hidden lines."""
    found: set[int] = set()
    line_of = page.source.line_index
    for block in (block for block in page.blocks if block.ties):
        lines, fence = hidden_lines(block.code, block.language), line_of(block.start)
        found.update(tie.start for tie in block.ties if line_of(tie.start) - fence in lines)
    return found


def _span(node: ast.stmt) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    return range(first, (node.end_lineno or first) + 1)


def _statements(tree: ast.Module, lines: list[str]) -> Iterator[tuple[set[int], range]]:
    """For each, the lines that are its own rather than its body's, and all its lines."""
    for node in ast.walk(tree):
        if not isinstance(node, ast.stmt):
            continue
        own = set(whole := _span(node))
        clauses = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
        body = [s for c in clauses for s in ast.iter_child_nodes(c) if isinstance(s, ast.stmt)]
        for inner in body:
            before = lines[inner.lineno - 1].encode()[: inner.col_offset]
            shares_head = before.rstrip().endswith(b":")  # As in `if ready: go()`.
            own.difference_update(_span(inner)[shares_head:])
        if body:  # A comment between its statements stands for itself.
            own = {n for n in own if lines[n - 1].strip()[:1] not in ("", "#")}
        yield own, whole


def _with_output(span: range, lines: list[str]) -> range:
    end = span.stop
    while end <= len(lines) and not lines[end - 1].startswith(PROMPTS):
        end += 1
    return range(span.start, end)


def _continued(lines: list[str]) -> Iterator[range]:
    """The runs of lines that backslashes join."""
    first = 1
    for number, line in enumerate(lines, 1):
        if number == len(lines) or not line.rstrip().endswith("\\"):
            yield range(first, number + 1)
            first = number + 1
