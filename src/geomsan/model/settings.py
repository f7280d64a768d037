"""How a project is to be checked."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ExportSettings:
    """Paths are relative to the folder of mkdocs.yml."""

    page_size: tuple[float, float] = (182, 257)  # In millimetres.
    font_size: float = 10  # In points.
    fonts: tuple[tuple[str, tuple[str, ...]], ...] = ()  # Each role with its files.
    author: tuple[str, ...] = ()
    subtitle: str | None = None
    cover: str = ""
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    root: str  # The folder of mkdocs.yml.
    snippets: str = "snippets"
    require_ties: bool = False
    timeout: float = 120
    origins: bool | Literal["full"] = True  # "full" also publishes what the page keeps back.
    import_paths: tuple[str, ...] = ()
    executes: bool = True  # False where only geomsan-book is in use.
    preview: bool = False  # Findings are shown on the page, and stop nothing.
    export: ExportSettings = field(default=ExportSettings(), repr=False, compare=False)
