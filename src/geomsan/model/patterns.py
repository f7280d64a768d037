"""Regular expressions that are compiled on first use.

A build with a full cache needs few of them, and compiling all would add a tenth to its time.
"""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, text: str, flags: int) -> None:
        self.pattern, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def deferred(text: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(text, flags))
