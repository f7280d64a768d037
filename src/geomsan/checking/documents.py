"""A page's source before it is read: from a file, an editor's buffer or a plugin."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from geomsan.model.findings import Finding
from geomsan.model.source import Line, file_lines

if TYPE_CHECKING:
    from geomsan.reading.notebooks.notebook import Notebook, Options

type Recipe = tuple[Sequence[str], Mapping[str, Any]]  # Markdown's extensions, and their options.


@dataclass(frozen=True)
class Dialect:
    """The Markdown of a site, as its host describes it."""

    recipe: Recipe
    key: str | None  # Stands for the recipe in the cache. None if nothing can.
    split: Callable[[str], tuple[str, dict[str, Any]]]  # Into Markdown and front matter.
    reading: Callable[[str], AbstractContextManager[object]]  # Entered to read the page at a path.


class Document(NamedTuple):
    path: str
    text: str  # As saved.
    markdown: str  # After the front matter, and after whatever plugins did.
    meta: Mapping[str, Any]
    front_matter_lines: int = 0
    fault: Finding | None = None  # Why there is no text.
    notebook: Notebook | None = None

    @property
    def saved_lines(self) -> list[Line]:
        return self.notebook.lines if self.notebook else file_lines(self.path, self.text)

    @property
    def notebook_options(self) -> Options | None:
        return self.notebook.options if self.notebook else None

    def requires_ties(self, default: bool) -> bool:
        nested = self.meta.get("geomsan")
        own = (nested if isinstance(nested, Mapping) else self.meta).get("require_ties")
        return default if own is None else str(own).lower() != "false"
