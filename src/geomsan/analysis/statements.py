"""What each top-level statement of some Python gives a name to, and which names it needs.

Unlike `names`, this errs on the side of fewer names, since what it finds is published.
"""

import ast
from dataclasses import dataclass, field
from functools import cache, lru_cache

from geomsan.analysis import names
from geomsan.analysis.hiding import hidden_lines

type Dotted = tuple[str, ...]  # `weather.COUNTS` is ("weather", "COUNTS").

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_SCOPES = _FUNCTIONS | _COMPREHENSIONS | ast.ClassDef | ast.TypeAlias
# The fields that are evaluated before those that the tree lists ahead of them.
_FIRST = ("decorator_list", "type_params", "generators", "iter", "value")


@dataclass(eq=False)
class Statement:
    line: int = 0
    code: str = ""  # Its first line, or its signature.
    binds: set[str] = field(default_factory=set)
    alters: set[str] = field(default_factory=set)  # As `table[0] = 1` and `rows.append(1)` do.
    reads: dict[Dotted, None] = field(default_factory=dict)  # In the order they are written.
    imports: dict[str, Dotted] = field(default_factory=dict)
    loads: list[Dotted] = field(default_factory=list)  # What its functions import and use.
    stars: list[Dotted] = field(default_factory=list)  # The modules of `from … import *`.
    # Each name that it hands to a function, with the argument's position or keyword.
    passes: list[tuple[Dotted, int | str, str]] = field(default_factory=list)
    altered_parameters: set[int | str] = field(default_factory=set)  # A function's, likewise.
    runs_later: bool = False  # A function reads its names when it is called.
    is_concealed: bool = False

    def concealed(self) -> Statement:
        return Statement(self.line, binds=self.binds, alters=self.alters, is_concealed=True)


@lru_cache(maxsize=4096)
def statements(
    code: str, language: str = "python", package: str = "", private: frozenset[int] = frozenset()
) -> list[Statement]:
    """The `private` lines count as hidden."""
    lines = code.split("\n")
    hidden = hidden_lines(code, language, private)
    found = []
    for node in names.parsed(code, language).body:
        statement = Statement(node.lineno, lines[node.lineno - 1].strip())
        if isinstance(node, ast.FunctionDef):
            parameters = [*node.args.posonlyargs, *node.args.args]
            shown = (parameter.arg for parameter in parameters if parameter.lineno not in hidden)
            statement.code = f"def {node.name}({', '.join(shown)})"
            statement.altered_parameters = _altered_parameters(node)
        statement.is_concealed = node.lineno in hidden
        is_lambda = isinstance(getattr(node, "value", None), ast.Lambda)
        statement.runs_later = is_lambda or isinstance(node, _FUNCTIONS | ast.ClassDef)
        _Walk(statement, package, hidden).through([node])
        found.append(statement)
    return found


def _altered_parameters(function: ast.FunctionDef) -> set[int | str]:
    rebound = {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    altered = names.touched(function) - rebound
    positional = [*function.args.posonlyargs, *function.args.args]
    return {*altered, *(n for n, parameter in enumerate(positional) if parameter.arg in altered)}


class _Walk:
    """One scope, in the order of evaluation, so that a name set here is not also needed."""

    def __init__(self, found: Statement, package: str, hidden: set[int]) -> None:
        self.found, self.package, self.hidden = found, package, hidden
        self.globals: set[str] = set()

    def through(self, nodes: list[ast.AST]) -> None:
        stack = nodes[::-1]  # A sum of a thousand terms is too deep for recursion.
        while stack:
            stack += self.visit(stack.pop())[::-1]

    def read(self, dotted: Dotted, node: ast.AST) -> None:
        if getattr(node, "lineno", 0) in self.hidden:
            return
        if dotted[0] in self.found.imports:
            self.found.loads.append(self.found.imports[dotted[0]] + dotted[1:])
        elif dotted[0] not in self.found.binds:
            self.found.reads[dotted] = None

    def visit(self, node: ast.AST) -> list[ast.AST]:
        """Notes the node, and gives those of its children that are in this scope."""
        found = self.found
        match node:
            case ast.Constant():
                return []
            case ast.Name(name, ast.Store() | ast.Del()):
                found.binds.add(name)
            case ast.Name() | ast.Attribute(ctx=ast.Load()) if dotted := _dotted(node):
                self.read(dotted, node)
                return []
            case ast.AugAssign(target=ast.Name(name)):
                self.read((name,), node)
            case (
                ast.Attribute(value=owner, ctx=ast.Store() | ast.Del())
                | ast.Subscript(value=owner, ctx=ast.Store() | ast.Del())
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
            ):
                found.alters |= names.owner(owner)
            case ast.arg(name) | ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                found.binds.add(name)
                return [] if isinstance(node, ast.arg) else _children(node)
            case ast.TypeVar(name) | ast.TypeVarTuple(name) | ast.ParamSpec(name):
                found.binds.add(name)
            case ast.Call(function, arguments, keywords) if dotted := _dotted(function):
                given: list[tuple[int | str, ast.expr]] = [*enumerate(arguments)]
                given += [(keyword.arg, keyword.value) for keyword in keywords if keyword.arg]
                found.passes += [(dotted, k, v.id) for k, v in given if isinstance(v, ast.Name)]
            case ast.Global(declared):
                self.globals |= set(declared)
            case ast.Import() | ast.ImportFrom():
                self.note_import(node)
            case _ if isinstance(node, _SCOPES):
                return self.enter(node)
        return _children(node)

    def enter(self, scope: ast.AST) -> list[ast.AST]:
        inner = _Walk(Statement(), self.package, self.hidden)
        inner.through(_children(scope))
        name = scope.name.id if isinstance(scope, ast.TypeAlias) else getattr(scope, "name", "")
        self.found.binds |= inner.globals | ({name} - {""})
        self.found.loads += inner.found.loads
        for dotted in inner.found.reads:
            self.read(dotted, scope)
        return [*scope.args.defaults] if isinstance(scope, _FUNCTIONS) else []

    def note_import(self, node: ast.Import | ast.ImportFrom) -> None:
        base: Dotted = ()
        if isinstance(node, ast.ImportFrom):
            parents = self.package.split(".") if node.level else []
            parents = parents[: len(parents) + 1 - node.level]
            base = tuple(filter(None, [*parents, *(node.module or "").split(".")]))
        for alias in node.names:
            path = tuple(alias.name.split("."))
            name = alias.asname or path[0]
            self.found.binds.add(name)
            if alias.lineno in self.hidden:
                self.found.imports[name] = ("",)
            elif name == "*":
                self.found.stars.append(base)
            else:
                self.found.imports[name] = base + (path if alias.asname else path[:1])


def _children(node: ast.AST) -> list[ast.AST]:
    parts: list[object] = []
    for name in _in_order(node._fields):
        value = getattr(node, name, None)
        parts += value if isinstance(value, list) else [value]
    return [part for part in parts if isinstance(part, ast.AST)]


@cache
def _in_order(fields: tuple[str, ...]) -> list[str]:
    first = (name for name in _FIRST if name in fields)
    return [name for name in dict.fromkeys([*first, *fields]) if name not in ("ctx", "op", "ops")]


def _dotted(node: ast.AST) -> Dotted:
    attributes: list[str] = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    return (node.id, *attributes[::-1]) if isinstance(node, ast.Name) else ()
