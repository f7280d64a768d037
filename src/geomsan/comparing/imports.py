"""Has the revision import its own code, where the environment points at the working tree."""

import json
import os
import sys
from collections.abc import Iterator
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from geomsan.cache.dependencies import library_folders


def redirected_path(tree: Path, copy: Path) -> str:
    """The revision's PYTHONPATH. Empty if nothing is imported from the working tree."""
    fixed = [sys.prefix, *library_folders()]
    given = [Path(p).resolve() for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    ours = Path(__file__).resolve().parents[2]
    own = {
        folder: copy / folder.relative_to(tree)
        for folder in (Path(each).resolve() for each in (*sys.path[1:], *_editable_folders()))
        if folder.is_relative_to(tree) and folder != ours
        if not any(folder.is_relative_to(Path(library).resolve()) for library in fixed)
    }
    folders = dict.fromkeys(str(own.get(folder, folder)) for folder in (*given, *own))
    return os.pathsep.join(folders) if own else ""


def _editable_folders() -> Iterator[str]:
    """setuptools may serve an editable package through a finder, and not through `sys.path`."""
    for distribution in distributions():
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            for name in (distribution.read_text("top_level.txt") or "").split():
                if name.isidentifier() and (spec := find_spec(name)):
                    places = spec.submodule_search_locations or [spec.origin or ""]
                    yield from (os.path.dirname(p) for p in places if os.path.exists(p))
