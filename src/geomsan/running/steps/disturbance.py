"""Notices a tie that changes what it reads, by comparing all that it can reach before and after.

A kernel of another environment is sent this file, so it imports only the standard library,
and keeps to what older Pythons have.
"""

from __future__ import annotations

import array
import builtins
import ctypes
import gc
import io
import itertools
import operator
import pickle
import random
import sys
import threading
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FrameType,
    FunctionType,
    GeneratorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

_ATOMS = frozenset({int, float, complex, bool, str, bytes, range, type(None), CodeType, FrameType})
# Their objects rearrange themselves as they are read, and keep their meaning.
_OPAQUE = (
    *("matplotlib.", "mpl_toolkits.", "PIL.", "sympy.", "scipy.sparse.", "logging.", "pandas."),
    *("IPython.", "ipykernel.", "geomsan.", "typing.", "weakref.", "threading."),
)
_WRAPPERS = (MethodType, BuiltinMethodType, property, staticmethod, classmethod, partial)
# Read-only themselves, but not what they hold.
_VIEWS = ("dict_keys", "dict_values", "dict_items", "Template", "Interpolation")
_VIEW_MODULES = ("builtins", "string.templatelib")
# What Python stores in a class as it is read, and the function that it evaluates annotations with.
_CLASS_CACHES = ("__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__")
_TORCH_STATE = ("_parameters", "_buffers", "_modules")
_GENERATORS = {
    "random": ("getstate", "setstate"),
    "numpy.random": ("get_state", "set_state"),
    "torch": ("get_rng_state", "set_rng_state"),
}
_last_states: dict[str, tuple[object, object]] = {}  # Each after the memory that it was read from.
_SETTINGS = (
    ("numpy", "get_printoptions"),
    ("numpy", "geterr"),
    ("decimal", "getcontext"),
)
_UNBOUND = object()
_Contents = tuple[object, list[Any]]  # A state that compares by equality, and the objects held.
EVERYTHING = "*"  # Among what is disturbed, if any code may feel it.


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


class Snapshot:
    """The state of whatever these names lead to, through the author's functions too."""

    def __init__(
        self, names: Iterable[str], scope: dict[str, Any], is_authors: Callable[[str], bool]
    ) -> None:
        self._is_authors = is_authors
        self._bindings: dict[tuple[int, str], tuple[dict[str, Any], object]] = {}
        self._objects: dict[int, tuple[object, str, object, list[Any]]] = {}
        self._queue: deque[tuple[str, object]] = deque()
        self._kinds: dict[type, bool] = {}
        self._bind(names, scope)
        self._explore()

    def is_own_module(self, value: object) -> bool:
        return type(value) is ModuleType and self._owns_module(value.__name__)

    def is_by_author(self, frame: FrameType) -> bool:
        return self._is_authors(frame.f_code.co_filename)

    def add_modules(self, values: list[object]) -> None:
        """Those among them that are the author's."""
        self._follow("", list(filter(self.is_own_module, values)))
        self._explore()

    def _explore(self) -> None:
        while self._queue:
            name, value = self._queue.popleft()
            if id(value) not in self._objects:
                state, parts = self._look(value)
                self._objects[id(value)] = value, name, state, parts
                self._follow(name, parts)
                with suppress(Exception):
                    self._follow(name, self._leads_to(value))

    def reaches(self, disturbed: dict[int | str, object]) -> bool:
        names = (name for _, name in self._bindings)
        return not disturbed.keys().isdisjoint(itertools.chain([EVERYTHING], names, self._objects))

    @property
    def sets_a_seed(self) -> bool:
        return any(name in ("seed", "manual_seed") for _, name in self._bindings)

    def forget_memos(self) -> None:
        """Take back what was added to plain dicts, as by a function that remembers its results."""
        for value, _, _, keys_and_values in self._objects.values():
            if type(value) is dict:
                while len(value) > len(keys_and_values) // 2:
                    value.popitem()

    def changes(self) -> Iterator[tuple[str, int | str, object]]:
        """For each: the name that led to it, what `reaches` knows it by, and the object."""
        for (_, name), (scope, value) in self._bindings.items():
            now = scope.get(name, _UNBOUND)
            if not (_is_same(now, value) or _is_only_imported(scope, name, value, now)):
                yield name, name, value
        for key, (value, name, state, parts) in self._objects.items():
            new_state, new_parts = self._look(value)
            is_same = len(parts) == len(new_parts) and (
                all(map(operator.is_, parts, new_parts)) or all(map(_is_same, parts, new_parts))
            )
            if not is_same or state != new_state:
                yield name, key, value

    def _bind(self, names: Iterable[str], scope: dict[str, Any]) -> None:
        names = set(names)
        if names & {"globals", "eval"}:
            names |= {name for name in scope if not name.startswith("_")}
        for name in sorted(names):
            if (id(scope), name) not in self._bindings and not name.startswith("__"):
                value = scope.get(name, _UNBOUND)
                self._bindings[id(scope), name] = scope, value
                if value is not _UNBOUND:  # As most are that name an attribute.
                    self._follow(name, [value])

    def _follow(self, name: str, parts: list[Any]) -> None:
        if not _ATOMS.issuperset(map(type, parts)):
            self._queue += ((name, part) for part in parts if type(part) not in _ATOMS)

    def _owns_module(self, name: str) -> bool:
        file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
        return name.startswith(("__main__", "_code_block")) or bool(file and self._is_authors(file))

    def _owns(self, kind: type) -> bool:
        if kind not in self._kinds:
            self._kinds[kind] = self._owns_module(str(kind.__module__))
        return self._kinds[kind]

    def _leads_to(self, value: Any) -> list[Any]:
        """What can be changed through the value, without being its state."""
        kind: Any = type(value)
        if kind in (list, tuple, dict):
            return []
        if kind is FunctionType:
            if self._is_authors(value.__code__.co_filename):
                self._bind(names_in(value.__code__), value.__globals__)
                return [*(value.__closure__ or ()), value.__defaults__, value.__kwdefaults__]
            return [vars(value).get("__wrapped__")]
        if issubclass(kind, ModuleType):
            if self._owns_module(value.__name__):
                self._bind(vars(value), vars(value))
            return []
        if issubclass(kind, _WRAPPERS):
            return [part for part in gc.get_referents(value) if not isinstance(part, type)]
        if issubclass(kind, type):
            return [base for base in value.__mro__ if self._owns(base)]
        if _reader(kind) is _array:
            return [value.base]
        if _reader(kind) is _table:
            return [block.values for block in value._mgr.blocks]
        attributes = getattr(value, "__dict__", {})
        if self._owns(kind):
            return [kind, *attributes.values()]
        return [attributes.get(name) for name in ("__wrapped__", "func", "pyfunc")]

    def _look(self, value: Any) -> _Contents:
        try:
            kind: Any = type(value)
            if kind in (list, tuple):
                return None, list(value)
            state, parts = _reader(kind)(value)
            return state, parts + self._attributes(value)
        except Exception as error:  # A closed file, or an empty cell: that is its state.
            return type(error), []

    def _attributes(self, value: Any) -> list[Any]:
        kind: Any = type(value)
        if issubclass(kind, type):
            table = vars(value) if self._owns(value) else {}
            return [part for name, part in table.items() if name not in _CLASS_CACHES]
        # An iterator keeps its place in private attributes. A file tells its own.
        is_iterator = hasattr(kind, "__next__") and not issubclass(kind, io.IOBase)
        is_opaque = f"{kind.__module__}.".startswith(_OPAQUE) and not is_iterator
        if issubclass(kind, ModuleType) or is_opaque:
            return []
        # Left out as caches: what a descriptor stores, and a library's private attributes.
        is_own = self._owns(kind) and _reader(kind) is not _table
        parts = []
        for name, part in getattr(value, "__dict__", {}).items():
            is_state = is_own or is_iterator or not name.startswith("_") or name in _TORCH_STATE
            if is_state and not hasattr(getattr(kind, name, None), "__get__"):
                parts += [name, part]
        for base in kind.__mro__ if is_own else ():
            slots = (n for n, s in vars(base).items() if isinstance(s, MemberDescriptorType))
            parts += [getattr(value, name, None) for name in slots if self._owns(base)]
        return parts


def _is_same(one: Any, other: Any) -> bool:
    return one is other or (type(one) is type(other) and type(one) in _ATOMS and one == other)


def _is_only_imported(scope: dict[str, Any], name: str, before: Any, now: object) -> bool:
    """A lazy import has come to its first use, or a package has gained its submodule."""
    if _is(type(before), "types", "LazyImportType"):
        with suppress(Exception):
            return _is_same(before.resolve(), now)
    return before is _UNBOUND and now is sys.modules.get(f"{scope.get('__name__')}.{name}", before)


def _is(kind: type, module: str, name: str) -> bool:
    return issubclass(kind, getattr(sys.modules.get(module), name, ()))


@cache
def _reader(kind: type) -> Callable[[Any], _Contents]:
    if issubclass(kind, dict):
        keys: Any = iter if kind.__name__ == "OrderedDict" else dict.keys
        return lambda value: (None, [*keys(value), *dict.values(value)])
    if _is(kind, "builtins", "frozendict"):
        return lambda value: (None, gc.get_referents(value))
    for container in (list, tuple, set, frozenset, deque):
        if issubclass(kind, container):
            items: Any = container.__iter__
            return lambda value: (None, list(items(value)))
    if kind is CellType:
        return lambda cell: (None, [cell.cell_contents])
    if issubclass(kind, (bytearray, array.array)):
        return lambda value: (zlib.crc32(value), [])
    if issubclass(kind, random.Random):
        return lambda generator: (generator.getstate(), [])
    if hasattr(kind, "readable") and issubclass(kind, io.IOBase):
        return lambda file: (file.readable() and file.tell(), [])
    if kind.__name__ == "SRE_Scanner":  # Behind `re.finditer`.
        return lambda scanner: (_fields(scanner), [])
    if _is(kind, "sqlite3", "Cursor"):
        return _cursor
    if hasattr(kind, "__next__") and not kind.__dictoffset__:
        return lambda it: (
            _position(it),
            [p for p in gc.get_referents(it) if not isinstance(p, type)],
        )
    if kind is MappingProxyType or (kind.__name__ in _VIEWS and kind.__module__ in _VIEW_MODULES):
        return lambda view: (None, gc.get_referents(view))
    return _library_reader(kind)


def _cursor(cursor: Any) -> _Contents:
    """It holds a statement while rows are waiting."""
    return [id(part) for part in gc.get_referents(cursor) if type(part).__name__ == "Statement"], []


def _position(iterator: Any) -> object:
    kind = type(iterator)
    if kind is GeneratorType:
        # Its frame keeps the place in a list or a tuple as a bare index, which is no object.
        frame = iterator.gi_frame
        return frame and (frame.f_lasti, _fields(iterator, iterator.__sizeof__()))
    if kind.__module__ == "itertools":
        return _fields(iterator)
    if _is(kind, "numpy", "flatiter") or _is(kind, "numpy", "broadcast"):
        return iterator.index
    if _is(kind, "numpy", "nditer"):  # Its first step only sets a flag.
        return _fields(iterator), iterator.finished or iterator.iterindex
    return operator.length_hint(iterator)


def _fields(native: object, size: int = 0) -> bytes:
    """The C structure after its header, for what tells its state slowly or not at all."""
    header = object.__basicsize__
    size = size or type(native).__basicsize__
    return (ctypes.c_char * (size - header)).from_address(id(native) + header).raw


def _library_reader(kind: type) -> Callable[[Any], _Contents]:
    if _is(kind, "numpy", "ndarray"):
        return _array
    if _is(kind, "numpy.random", "Generator"):
        return lambda generator: (None, [generator.bit_generator])
    if _is(kind, "numpy.random", "BitGenerator"):
        return lambda bits: (pickle.dumps(bits.state), [])
    if _is(kind, "numpy.random", "RandomState"):
        return lambda generator: (pickle.dumps(generator.get_state(legacy=False)), [])
    if _is(kind, "pandas", "DataFrame") or _is(kind, "pandas", "Series"):
        return _table
    if _is(kind, "torch", "Tensor"):  # PyTorch counts the changes made in place.
        return lambda tensor: (tensor._version, [tensor.grad if tensor.is_leaf else None])
    if _is(kind, "torch", "Generator"):
        return lambda generator: (bytes(generator.get_state().tolist()), [])
    return lambda _: (None, [])


def _array(values: Any) -> _Contents:
    if values.dtype.kind == "O":
        return values.shape, list(values.flat)
    # A file that is mapped only for reading may be larger than memory.
    return (values.shape, getattr(values, "mode", "") == "r" or _checksum(values)), []


def _table(table: Any) -> _Contents:
    columns = [table] if table.ndim == 1 else [column for _, column in table.items()]
    names = [repr(list(axis.names)) for axis in table.axes]
    labels = [_column(axis) for axis in table.axes]
    return (names, labels, list(map(_column, columns))), []


def _column(column: Any) -> object:
    if type(column).__name__ == "RangeIndex":
        return range(column.start, column.stop, column.step)
    if _is(type(column.dtype), "numpy", "dtype") and column.dtype.kind != "O":
        return _checksum(column.to_numpy())
    with suppress(TypeError):  # Lists in its cells are compared as objects of their own.
        return _checksum(sys.modules["pandas"].util.hash_pandas_object(column, index=False).values)
    return len(column)


def _checksum(values: Any) -> int:
    return zlib.crc32(sys.modules["numpy"].asarray(values).ravel("K").view("u1"))


class _Imports:
    """Adds to a snapshot what is imported after it: lazily, or inside a function."""

    def __init__(self, snapshot: Snapshot, generators: list[str]) -> None:
        self._snapshot, self._generators = snapshot, generators
        self._thread: int | None = None  # The expression's, while that is evaluated.
        self._depth = 0
        self._replaced: list[tuple[object, str, object, object]] = []
        self.movers: list[tuple[str, str]] = []  # Modules, and the generators that they moved.

    def watch(self) -> None:
        self._thread = threading.get_ident()
        # A lazy submodule and `import_module` go past the first, and a loaded one past the second.
        machinery = sys.modules["_frozen_importlib"]
        for owner, name in ((builtins, "__import__"), (machinery, "_find_and_load")):
            original = getattr(owner, name)
            setattr(owner, name, ours := partial(self._import, original))
            self._replaced.append((owner, name, original, ours))

    def stop(self) -> None:
        self._thread = None
        for owner, name, original, ours in self._replaced:
            if getattr(owner, name) is ours:
                setattr(owner, name, original)

    def _import(self, load: Any, /, name: str, *arguments: Any, **keywords: Any) -> Any:
        is_inside_a_library = self._depth and not self._snapshot.is_by_author(sys._getframe(1))
        if is_inside_a_library or threading.get_ident() != self._thread:
            return load(name, *arguments, **keywords)
        # An import inside a function may run many times, and then loads nothing.
        states = {} if _is_loaded(name, *arguments) else _global_states(self._generators)
        self._depth += 1
        try:
            module = load(name, *arguments, **keywords)
            moved = _moved_since(states)
            if not self._snapshot.is_own_module(module):
                _restore(moved)  # What a library draws as it loads is for its own use.
                return module
            self.movers += ((module.__name__, generator) for generator in moved)
            if self._depth == 1:  # Until then, a module that is loading may yet change it.
                # `import a.b` gives `a`, and `from a import b` may load `b`.
                self._snapshot.add_modules([module, sys.modules.get(name), *vars(module).values()])
            return module
        finally:
            self._depth -= 1


def _is_loaded(name: str, *arguments: Any) -> bool:
    """With the names that are taken from it, by the arguments of `__import__`."""
    taken = arguments[2] if len(arguments) > 2 else None
    found = getattr(sys.modules.get(name), "__dict__", None)
    return found is not None and all(each in found for each in taken or ())


class Guard:
    """Around one evaluation. Afterwards `complaint` reads on from the expression, or is empty."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.disturbed: dict[int | str, object] = {}  # Kept alive, so no identity is used twice.
        self.complaint = ""
        generators = [name for name in _GENERATORS if sys.modules.get(name)]
        self._imports, self._states = _Imports(snapshot, generators), _global_states(generators)
        self._settings = _settings()

    def __enter__(self) -> None:
        self._imports.watch()

    def __exit__(self, *_: object) -> None:
        self._imports.stop()
        what = [
            f"loads `{module}`, which moves the global generator of `{name}`"
            for module, name in self._imports.movers
        ]
        self._snapshot.forget_memos()
        for name, key, value in self._snapshot.changes():
            self.disturbed[key] = value
            what.append(f"changes `{name}`")
        moved = _moved_since(self._states)
        _restore(moved)  # So nothing below need be skipped.
        if moved and not self._snapshot.sets_a_seed:
            what += (f"moves the global generator of `{name}`" for name in moved)
        for (name, get), now in _settings().items():
            if self._settings.get((name, get), now) != now:
                self.disturbed[EVERYTHING] = None
                what.append(f"changes the settings of `{name}`")
        if what:
            self.complaint = (
                f"{what[0]}, and a tie may only read; "
                "compute the value in a block, and tie its name"
            )


def _settings() -> dict[tuple[str, str], object]:
    found = {(n, get): getattr(sys.modules[n], get)() for n, get in _SETTINGS if sys.modules.get(n)}
    # NumPy gives copies, but for the formatters. A decimal context has flags that arithmetic sets.
    return {
        key: (s, repr(s.get("formatter"))) if isinstance(s, dict) else (s.prec, s.rounding)
        for key, s in found.items()
    }


def _global_states(names: list[str]) -> dict[str, object]:
    return {name: global_state(name) for name in names}


def _moved_since(states: dict[str, object]) -> dict[str, object]:
    return {n: state for n, state in states.items() if not is_same_state(global_state(n), state)}


def _restore(states: dict[str, object]) -> None:
    for name, state in states.items():
        getattr(sys.modules[name], _GENERATORS[name][1])(state)


def global_state(name: str) -> object:
    """Of a module's generator. Asking is slow, so the answer is kept while its memory stands."""
    module = sys.modules[name]
    get = getattr(module, _GENERATORS[name][0])
    memory = _memory(getattr(get, "__self__", None))
    if not memory or _last_states.get(name, (None,))[0] != memory:
        _last_states[name] = memory, get(legacy=False) if name == "numpy.random" else get()
    return _last_states[name][1]


def _memory(generator: Any) -> object:
    """None unless all of its state is known to lie in its own structure."""
    if type(generator) is random.Random:
        return _fields(generator), vars(generator)["gauss_next"]
    bits = getattr(generator, "_bit_generator", None)
    is_known = type(bits).__module__ == "numpy.random._mt19937"
    return (_fields(generator), _fields(bits)) if is_known else None


def is_same_state(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if hasattr(one, "tolist"):
        return bool(one.tolist() == other.tolist())
    return pickle.dumps(one) == pickle.dumps(other)
