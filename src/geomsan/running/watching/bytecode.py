"""The author's modules, compiled once for all workers. An entry is named by its whole source.

No page can tell whether it was the one that compiled a module.
"""

import marshal
import os
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from types import CodeType
from typing import Any

from geomsan.cache.fingerprints import digest

_WORTH_SHARING = 2000  # Bytes of source.
_STRICT = ("error", None, SyntaxWarning, None, 0)


def shared(
    scratch: str,
    path: str,
    source: bytes,
    create: Callable[[], CodeType],
    unrecorded: Callable[[], AbstractContextManager[None]],
) -> CodeType:
    if not scratch or len(source) < _WORTH_SHARING:
        return create()
    entry = os.path.join(scratch, f"code-{digest(os.fsencode(path) + bytes(1) + source)}")
    with unrecorded(), suppress(OSError), open(entry, "rb") as known:
        return _loaded(known.read())
    if not (code := _unless_it_warns(create)):
        return create()
    data = marshal.dumps(code)
    with unrecorded(), suppress(OSError):
        with open(unfinished := f"{entry}.{os.getpid()}", "xb") as file:
            file.write(data)
        os.replace(unfinished, entry)
    return _loaded(data)  # A set of literals has another order once it has been stored.


def _loaded(data: bytes) -> CodeType:
    code: CodeType = marshal.loads(data)
    return code


def _unless_it_warns(create: Callable[[], CodeType]) -> CodeType | None:
    """`catch_warnings` would have the warnings that were already shown come again."""
    filters: Any = warnings.filters
    filters.insert(0, _STRICT)
    try:
        return create()
    except SyntaxError:
        return None
    finally:
        filters.remove(_STRICT)
