"""Which libraries can be loaded before a job begins, without the job being able to tell.

Those that it imports before it does anything else can be, whatever they are. One that it imports
later can be only if it is known to load alike at any time, and nothing above it could interfere.
"""

import ast
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import NamedTuple

from geomsan.analysis import names
from geomsan.model.cells import OWN_KERNEL
from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.program import Job, blocks, kernel_of

_LOAD_ALIKE = {
    *("numpy", "scipy", "pandas", "pyarrow", "sklearn", "joblib", "statsmodels", "torch"),
    *("matplotlib", "mpl_toolkits", "PIL", "sympy", "mpmath", "networkx"),
}
# seaborn adds colour maps, and notes matplotlib's settings as it finds them.
_IN_ANY_ORDER = {*_LOAD_ALIKE, "seaborn"}
# Using these changes nothing about how another library loads.
_HARMLESS = {*_IN_ANY_ORDER, "tqdm", "plotly", "altair", "polars", "duckdb", "xgboost", "yaml"}
# What a library puts off loading until this is called.
_PUT_OFF = {"torch._dynamo": re.compile(r"\boptim\.[A-Z]\w+\(")}
_LAZY = "__lazy_modules__"  # It makes the imports below it lazy.
_INTERFERES = re.compile(
    r"\b(?:environb?|putenv|unsetenv|warnings|logging|importlib|__import__|builtins|setattr|mock"
    rf"|exec|runpy|site|ctypes|locale|seterr|resource|sched_setaffinity|threadpool_limits|{_LAZY}"
    r"|get_ipython|sys\.(?!version|float_info|maxsize|getsizeof)|from sys|sys as)|(?m:^\s*%(?!mat))"
)
_SETS_VARIABLE = re.compile(
    r"environb?(?:\[[^\n]*\]\s*\+?=(?!=)|\s*\|=|\.(?:setdefault|update|pop|clear))"
    r"|del (?:os\.)?environ|putenv|unsetenv|load_dotenv|%(?:set_)?env\b"
)
_SEEDS = re.compile(r"(?i)seed|set_?(?:rng_)?state")
_IMPORT = re.compile(r"\bfrom[ \t]+(\S+)[ \t]+import\b|\bimport[ \t]+([^\n#]+)")


class Wants(NamedTuple):
    modules: tuple[str, ...] = ()  # In the order in which it imports them.
    in_any_order: bool = True
    # Libraries read their variables as they load, so such a job must load them all itself.
    sets_variable: bool = False
    # It may seed a generator before importing one of them, and feel what that draws as it loads.
    seeds_first: bool = False


class _Effect(NamedTuple):
    binds: set[str]  # By an import.
    loads: list[str]
    alters: set[str]  # The names whose attributes it sets.


class _Statement(NamedTuple):
    """One at the top level of a block or a module."""

    interferes: bool
    runs: bool  # It is neither an import nor a definition.
    seeds: bool = False
    is_import: bool = False
    effects: Sequence[_Effect] = ()


def are_known(modules: tuple[str, ...]) -> bool:
    return all(_root(module) in _IN_ANY_ORDER for module in modules)


def _root(module: str) -> str:
    return module.partition(".")[0]


class Finder:
    """Finds modules without importing any. It is of use until the files change."""

    def __init__(self, is_authors: Callable[[str], bool]) -> None:
        self._is_authors = is_authors
        self.spec, self.source = cache(self._spec), cache(self._source)
        # A project that documents its own package has every page import all of it.
        self.statements, self.is_authors = cache(self._statements), cache(self._is_own)
        self._holds = cache(lambda pattern, text: bool(pattern.search(text)))

    def wants(self, job: Job) -> Wants:
        python = [block for block in blocks(job) if block.language in PYTHON_LANGUAGES]
        code = "\n".join(block.code for block in python)
        kernel = kernel_of(job)
        walk = _Walk(self, is_notebook=bool(kernel))
        own: dict[str, str] = {}
        if not self._has_all_at_hand(code, own):
            own = walk.texts
            for block in blocks(job):
                walk.is_blind |= bool(block.workdir or block.width)
                walk.has_run |= walk.is_blind or block.language not in PYTHON_LANGUAGES
                if block.language in PYTHON_LANGUAGES:
                    walk.read(self.statements(block.code, block.language, ""))

        def says(pattern: re.Pattern[str]) -> bool:
            return any(self._holds(pattern, text) for text in (code, *own.values()))

        for module, call in _PUT_OFF.items():
            if _root(module) in walk.modules and not walk.is_blind and says(call):
                walk.modules[module] = None
                walk.seeds_first |= walk.may_have_seeded
        modules = tuple(module for module in walk.modules if module not in sys.modules)
        sets_variable = says(_SETS_VARIABLE)
        if sets_variable or (kernel and kernel.name != OWN_KERNEL):
            modules = ()
        return Wants(modules, are_known(modules), sets_variable, walk.seeds_first)

    def _has_all_at_hand(self, code: str, texts: dict[str, str]) -> bool:
        """Without parsing it. `texts` gains those of the author's modules that it imports."""
        for module in _named_modules(code):
            if not (_is_at_hand(module) or module in texts):
                spec = self.spec(module) if module.isidentifier() else None
                is_plain = spec and not spec.submodule_search_locations and self.is_authors(module)
                if not is_plain or (source := self.source(module)) is None:
                    return False
                texts[module] = source
                if not self._has_all_at_hand(source, texts):
                    return False
        return True

    def _spec(self, module: str) -> ModuleSpec | None:
        parent, _, name = module.rpartition(".")
        with suppress(ImportError, ValueError):
            if not parent:
                return find_spec(module)
            if (above := self.spec(parent)) and (folders := above.submodule_search_locations):
                return PathFinder.find_spec(name, list(folders))
        return None

    def _is_own(self, module: str) -> bool:
        spec = self.spec(_root(module))
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        return any(self._is_authors(os.path.join(place, "")) for place in places)

    def _source(self, module: str) -> str | None:
        if (spec := self.spec(module)) and not spec.origin:  # A folder with no `__init__.py`.
            return ""
        if spec and spec.origin and spec.origin.endswith(".py"):
            with suppress(OSError, SyntaxError, ValueError):
                return decode_source(Path(spec.origin).read_bytes())
        return None

    def _statements(self, text: str, language: str, package: str) -> list[_Statement]:
        lines, found = text.split("\n"), []
        read_up_to = 0
        for statement in names.parsed(text, language).body:
            own = "\n".join(lines[min(read_up_to, statement.lineno - 1) : statement.end_lineno])
            read_up_to = statement.end_lineno or 0
            # A lazy one loads at its first use, after any of the code below it, or never.
            is_import = isinstance(statement, ast.Import | ast.ImportFrom) and not statement.is_lazy
            runs = not (is_import or _only_defines(statement)) or _LAZY in own
            effects = list(self._effects(statement, package))
            interferes, seeds = bool(_INTERFERES.search(own)), bool(_SEEDS.search(own))
            found.append(_Statement(interferes, runs, seeds, is_import, effects))
        if _INTERFERES.search("\n".join(lines[read_up_to:])):  # A magic, or it does not parse.
            found.append(_Statement(interferes=True, runs=True))
        return found

    def _effects(self, statement: ast.stmt, package: str) -> Iterator[_Effect]:
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield _Effect(names.changed(node), list(self._modules_of(node, package)), set())
            elif isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
                yield _Effect(set(), [], names.owner(node))

    def _modules_of(self, node: ast.Import | ast.ImportFrom, package: str) -> Iterator[str]:
        """Each after the packages that hold it."""
        named = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            above = package.rsplit(".", node.level - 1)[0] if node.level else ""
            source = ".".join(filter(None, [above, node.module]))
            named = [source, *filter(self.spec, (f"{source}.{name}" for name in named))]
        for parts in (module.split(".") for module in named):
            yield from (".".join(parts[: count + 1]) for count in range(len(parts)))


def _named_modules(code: str) -> Iterator[str]:
    for source, listed in _IMPORT.findall(code):
        yield from [source] if source else (p.strip().partition(" ")[0] for p in listed.split(","))


def _is_at_hand(module: str) -> bool:
    return _root(module) in sys.stdlib_module_names or module in sys.modules


class _Walk:
    """Follows a job's code from its top, into the author's own modules."""

    def __init__(self, finder: Finder, is_notebook: bool) -> None:
        self.finder, self.is_notebook = finder, is_notebook
        self.modules: dict[str, None] = {}
        self.texts: dict[str, str] = {}  # Of the author's modules.
        self.has_run = False  # Anything but imports and definitions.
        self.is_blind = False  # What runs from here on may change how a library loads.
        self.may_have_seeded = self.seeds_first = False
        self._imported: set[str] = set()  # The names that imports have bound.

    def read(self, statements: list[_Statement], is_certain: bool = True) -> None:
        for statement in statements:
            self.is_blind |= statement.interferes
            self.may_have_seeded |= statement.seeds
            self.has_run |= statement.runs
            for effect in statement.effects:
                self._imported |= effect.binds
                self.is_blind |= bool(effect.alters & self._imported)
                for module in effect.loads:
                    self._meet(module, is_certain and statement.is_import)

    def _meet(self, module: str, is_certain: bool) -> None:
        root = _root(module)
        if root in sys.stdlib_module_names or module in self.modules or module in self.texts:
            return
        if self.finder.is_authors(module) and (source := self.finder.source(module)) is not None:
            self.texts[module] = source
            spec = self.finder.spec(module)
            is_package = spec and spec.submodule_search_locations is not None
            package = module if is_package else module.rpartition(".")[0]
            self.read(self.finder.statements(source, "python", package), is_certain)
            return
        self.is_blind |= root not in _HARMLESS
        if self.has_run:
            can_load = root in _LOAD_ALIKE and not self.is_blind
        else:  # Another library may look for the notebook's kernel as it loads.
            can_load = root in _IN_ANY_ORDER or not self.is_notebook
        if can_load and is_certain and self.finder.spec(root) and not self.finder.is_authors(root):
            self.modules[module] = None
            self.seeds_first |= self.may_have_seeded
        elif is_certain:
            self.has_run = True


def _only_defines(statement: ast.stmt) -> bool:
    parts: list[ast.AST | None]
    if isinstance(statement, ast.FunctionDef) and not statement.decorator_list:
        parts = [statement.args, statement.returns]
    elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.TypeAlias | ast.Expr):
        parts = [statement]
    else:
        return False
    return not any(
        isinstance(node, ast.Call)
        or (isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store))
        for part in parts
        if part
        for node in ast.walk(part)
    )
