"""The author's files that set a build up, as opposed to its pages and what they read."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType

from mkdocs.config.defaults import MkDocsConfig

from geomsan.cache.dependencies import library_folders

_INHERIT = re.compile(r"""^INHERIT: *["']?([^"'#\n]*[^"'#\s])""", re.MULTILINE)


def configuration_files(path: str) -> list[str]:
    """The file, and those that it inherits from."""
    found: list[str] = []
    while path not in found:
        found.append(path)
        with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as file:
            if parent := _INHERIT.search(file.read()):
                path = os.path.normpath(os.path.join(os.path.dirname(path), parent[1]))
    return found


def macros_files(config: MkDocsConfig, root: str) -> Iterator[str]:
    """The macros plugin reads these for each build, and does not ask that they be watched."""
    if options := getattr(config.plugins.get("macros"), "config", None):
        names = [f"{options['module_name']}.py"]
        for entry in options["include_yaml"]:
            names += entry.values() if isinstance(entry, dict) else [entry]
        yield from (os.path.normpath(os.path.join(root, name)) for name in names)


def own_modules(config: MkDocsConfig, root: str) -> set[str]:
    """The project's hooks and other Python that this process has loaded, and will not again."""
    modules = [*sys.modules.values(), *config.plugins.values()]
    files = {vars(each).get("__file__") or "" for each in modules if isinstance(each, ModuleType)}
    inside, libraries = os.path.join(root, ""), library_folders()
    own = {file for file in files if file.startswith(inside) and not file.startswith(libraries)}
    return own.difference(macros_files(config, root))
