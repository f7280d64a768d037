"""The author's modules, compiled once for all workers. An entry is named by its whole source."""

import marshal
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from types import CodeType

from geomsan.cache.fingerprints import digest

_WORTH_SHARING = 2000  # Bytes of source.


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
        found: CodeType = marshal.loads(known.read())
        return found
    code = create()
    with unrecorded(), suppress(OSError):
        with open(unfinished := f"{entry}.{os.getpid()}", "xb") as file:
            file.write(marshal.dumps(code))
        os.replace(unfinished, entry)
    return code
