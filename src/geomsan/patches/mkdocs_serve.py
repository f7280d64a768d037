"""A change to `mkdocs serve`, which has no event around its first build."""

import sys
from collections.abc import Callable
from typing import Any

import mkdocs


def wrap_next_build(wrapper: Callable[[Callable[[], None]], None]) -> None:
    """`wrapper` is given a function that builds. Later builds are left alone."""
    # Under ProperDocs, MkDocs' own modules go by that name.
    if not (command := sys.modules.get(f"{mkdocs.__name__}.commands.serve")):
        return
    original = command.build

    def build(*arguments: Any, **options: Any) -> None:
        vars(command)["build"] = original
        wrapper(lambda: original(*arguments, **options))

    vars(command)["build"] = build
