"""Lets `joblib.Memory` read a block's function, by whose source it knows a result to be current."""

import inspect
from collections.abc import Callable
from typing import Any


def provide_sources(memory: Any, source_of: Callable[[str], str | None]) -> None:
    """Without the source, joblib goes by a hash that differs in every process."""
    get_func_code = memory.get_func_code

    def from_block(function: Any) -> Any:
        code = getattr(function, "__code__", None)
        if not (code and (source := source_of(code.co_filename))):
            return get_func_code(function)
        lines = source.splitlines(keepends=True)[code.co_firstlineno - 1 :]
        return "".join(inspect.getblock(lines)).rstrip(), code.co_filename, code.co_firstlineno

    memory.get_func_code = from_block
