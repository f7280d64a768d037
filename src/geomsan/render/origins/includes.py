"""The lines that a hidden block takes from files which the site must not show."""

import sys
from collections.abc import Container
from itertools import pairwise
from pathlib import Path

from geomsan.analysis.hiding import hidden_in_file
from geomsan.model.page import Block, Page
from geomsan.model.settings import Settings
from geomsan.model.source import Origin
from geomsan.render.origins.snippets import is_inside_snippets


def private_lines(page: Page, block: Block, settings: Settings) -> frozenset[int]:
    """Those of its 1-based lines that are neither written in the block nor public in a snippet."""
    if block.options["source"] or block.cell:
        return frozenset()
    origins = _origins(page, block)
    paths = {origin.path for origin in origins} - {origins[0].path} if origins else set()
    outside = {path for path in paths if not is_inside_snippets(settings, path)}
    # A section of a file can lie within a hidden range or statement, and bring no mark along.
    hidden = {path: _hidden_in(settings, path) for path in paths - outside}
    included = (
        number
        for number, origin in enumerate(origins)
        if origin.path in outside or origin.line in hidden.get(origin.path, ())
    )
    return untraced_lines(page, block).union(included)


def _hidden_in(settings: Settings, path: str) -> Container[int]:
    try:
        return hidden_in_file(Path(settings.root, path).read_text("utf-8-sig", "replace"), path)
    except OSError:  # It has gone since it was included, and any line may have been hidden.
        return range(sys.maxsize)


def untraced_lines(page: Page, block: Block) -> frozenset[int]:
    """What an included URL or a plugin puts in, which has no line or no columns of its own."""
    return frozenset(
        number
        for number, (before, origin) in enumerate(pairwise(_origins(page, block)), 1)
        if origin[:2] == before[:2] or (len(origin.columns) > 1 and not any(origin.columns))
    )


def _origins(page: Page, block: Block) -> list[Origin]:
    """Of its opening fence, and then of each line of its code."""
    return [page.source.origin(i) for i in range(*map(page.source.line_index, block.span))]
