"""Which expressions could depend on a random draw. In doubt, one does."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Sequence

from geomsan.analysis import names
from geomsan.model.patterns import deferred

_DRAWS = deferred(r"(?i)(?<![a-z])(?:u?rand|shuf|sample\b|rvs|secrets|uuid|default_rng|permut)")
_SEEDS = deferred(r"seed|random_state|(?:default_rng|RandomState|Random)\(\s*+(?!None)\w")
_SEEDED_GENERATOR = deferred(r"[\w.]*(?:default_rng|RandomState|Random)\((?:seed=)?[0-9]++\)")
_FILES = deferred(r"open|read|load|save|write|dump|to_[a-z]|genfromtxt|fromfile|tofile")
# What these offer draws nothing, unless its name says so.
_STEADY_MODULES = deferred(
    r"(?:c?math|fractions|decimal|statistics|itertools|functools|operator|collections|dataclasses"
    r"|typing|re|string|json|csv|pathlib|time|numpy|pandas|matplotlib|IPython\.display)\b"
)
_REFLECTIVE = {"eval", "exec", "globals", "locals", "vars", "getattr", "setattr", "__import__"}
_ARITHMETIC = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.Name)
# No name in a program can be one of these.
_CHANCE, _DISK = "<chance>", "<disk>"


def seems_unseeded(code: str) -> bool:
    """Whether the code speaks of drawing, and nowhere of a seed."""
    return bool(_DRAWS.search(code)) and not _SEEDS.search(code)


class Luck:
    """Follows a draw through a page's names.

    Any call may change its arguments, and any name may be another's alias. So names that meet in
    a statement share their luck, unless they only ever hold constants.
    """

    def __init__(self, blocks: Sequence[ast.Module], *, is_alone: bool) -> None:
        """`is_alone` is false if other code, such as a session's, reaches its names or files."""
        statements = [statement for block in blocks for statement in block.body]
        self._steady = _constants(statements) | _steady_imports(statements)
        self._bound = set().union(*map(names.changed, statements), *map(_parameters, statements))
        self._steady |= {*dir(builtins), "display"} - self._bound - _REFLECTIVE
        self._lucky = {_CHANCE} if is_alone else {_CHANCE, _DISK, *self._bound}
        meetings: dict[str, list[set[str]]] = defaultdict(list)
        for statement in statements:
            for met in self._meetings(statement):
                for name in met:
                    meetings[name].append(met)
        unvisited = list(self._lucky)
        while unvisited:
            for met in meetings.pop(unvisited.pop(), ()):
                unvisited += met - self._lucky
                self._lucky |= met

    def reaches(self, expression: str) -> bool:
        return bool(self._involved(names.parsed(expression)) & self._lucky)

    def _meetings(self, statement: ast.stmt) -> Iterable[set[str]]:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            return [{_CHANCE, *names.changed(statement) - self._steady}]
        if isinstance(statement, ast.Assign) and _is_seeded(statement.value):
            return [names.changed(statement)]
        return [self._involved(statement)]

    def _involved(self, tree: ast.AST) -> set[str]:
        read = names.read(tree)
        involved = (read | names.changed(tree)) - self._steady
        words = read | {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        imports = any(isinstance(node, ast.alias) for node in ast.walk(tree))
        unknown = involved - self._bound - names.changed(tree) - _parameters(tree)
        if imports or unknown or any(map(_DRAWS.search, words)):
            involved.add(_CHANCE)
        if any(map(_FILES.match, words)):
            involved.add(_DISK)
        return involved


def _is_seeded(value: ast.expr) -> bool:
    return isinstance(value, ast.Call) and bool(_SEEDED_GENERATOR.fullmatch(ast.unparse(value)))


def _parameters(tree: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def _constants(statements: Sequence[ast.stmt]) -> set[str]:
    """Names that are only ever given arithmetic on literals and on each other."""
    plain, other = [], set[str]()
    for statement in statements:
        parts = (node for node in ast.walk(statement) if isinstance(node, ast.expr))
        if isinstance(statement, ast.Assign) and all(isinstance(n, _ARITHMETIC) for n in parts):
            plain.append((names.read(statement), names.changed(statement)))
        else:
            other |= names.changed(statement)
    constants = {name for _, changed in plain for name in changed} - other
    while lost := {n for read, changed in plain if read - constants for n in changed & constants}:
        constants -= lost
    return constants


def _steady_imports(statements: Sequence[ast.stmt]) -> set[str]:
    steady, other = set[str](), set[str]()
    for statement in statements:
        if not isinstance(statement, ast.Import | ast.ImportFrom):
            other |= {
                node.id
                for node in ast.walk(statement)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }
            continue
        for alias in statement.names:
            path = f"{getattr(statement, 'module', None) or ''}.{alias.name}".lstrip(".")
            is_steady = _STEADY_MODULES.match(path) and not _DRAWS.search(path)
            (steady if is_steady else other).update(names.changed(alias))
    return steady - other
