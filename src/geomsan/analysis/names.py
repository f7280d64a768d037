"""Which names a piece of code reads and changes, to tell what depends on a failure."""

import ast
import re
import warnings
from contextlib import suppress

from geomsan.model.patterns import deferred

# A notebook's `%magic` or `!command` line; what `%time` runs is Python.
_MAGIC = deferred(r"(?m)^([ \t]*+(?:\w++ *+= *+)?)(?:%time ++(.+)|[%!].*)")


def parsed(code: str, language: str = "python") -> ast.Module:
    """The code's tree, with its lines where they are. Empty if it does not parse."""
    if language == "pycon":
        code = re.sub(r"(?m)^(?:(?:>>>|\.\.\.) (.*)|.*)", lambda line: line[1] or "", code)
    for candidate in (code, _MAGIC.sub(lambda m: m[1] + (m[2] or "None"), code)):
        with (
            suppress(SyntaxError, ValueError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            return ast.parse(candidate)
    return ast.Module([], [])


def read(tree: ast.AST) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def changed(tree: ast.AST) -> set[str]:
    """Names that are bound, or whose object is assigned into, as in `table[0] = 1`."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            names |= owner(node)
    return names


def touched(tree: ast.AST) -> set[str]:
    """`changed`, and names whose method is called for its effect, as in `rows.append(1)`."""
    statements = (node.value for node in ast.walk(tree) if isinstance(node, ast.Expr))
    calls = (call.func for call in statements if isinstance(call, ast.Call))
    return changed(tree).union(*(owner(f) for f in calls if isinstance(f, ast.Attribute)))


def owner(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
