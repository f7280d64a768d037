"""Adds geomsan to the site's Markdown extensions."""

from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from geomsan.model.findings import CannotRun
from geomsan.model.languages import DRAWN_LANGUAGES, PYTHON_LANGUAGES
from geomsan.render.fences import SWITCH, diagram_entry, fence_entries, is_switched_off

_EXTENSIONS = (
    "geomsan.render.extension:GeomsanExtension",
    "geomsan.hosts.mkdocs.excerpts:ExcerptsExtension",
)
_FORMULAS = "geomsan.book.jupyter_formulas:FormulasExtension"
_FENCES = "pymdownx.superfences"
LANGUAGES = sorted({*PYTHON_LANGUAGES, *DRAWN_LANGUAGES, "bash", "sh", "console", "octave"})


def add_fences(config: MkDocsConfig) -> None:
    """SuperFences asks the last entry first, so those that hooks add later take precedence."""
    fences = _custom_fences(config)
    if not any(_owner(fence) == "geomsan" for fence in fences):
        fences += fence_entries(LANGUAGES)


def set_up_markdown(config: MkDocsConfig, *, executes: bool) -> None:
    """Once every other plugin has had its say."""
    if executes and is_switched_off():  # Hidden blocks would be published, and no tie checked.
        raise CannotRun(
            f"{SWITCH} turns execution off, and nothing can be checked without it; "
            "unset it, or disable the geomsan plugin too"
        )
    extensions = config.markdown_extensions
    fences = _custom_fences(config)
    if "pymdownx.extra" not in extensions and _FENCES not in extensions:
        extensions.append(_FENCES)
    extensions += [name for name in _EXTENSIONS if name not in extensions]
    if executes and not _has_maths(config):
        extensions.append(_FORMULAS)
    has_diagrams = any(fence.get("name") == "mermaid" for fence in fences)
    if executes and "mkdocs-jupyter" in config.plugins and not has_diagrams:
        fences.append(diagram_entry())
    if not (executes and any(_owner(fence) == "markdown_exec" for fence in fences)):
        return
    # markdown-exec's own entries would run the author's code in the build's process.
    fences[:] = [
        entry
        for fence in fences
        if _owner(fence) != "geomsan"
        for entry in (
            fence_entries([fence["name"]]) if _owner(fence) == "markdown_exec" else [fence]
        )
    ]


def _has_maths(config: MkDocsConfig) -> bool:
    """arithmatex only marks formulas, for a script that the site must bring."""
    extensions = config.markdown_extensions
    if _FORMULAS in extensions or "geomsan.book.extension" in extensions:
        return True
    scripts = [s for s in config.extra_javascript if not str(s).startswith("assets/geomsan/")]
    return "pymdownx.arithmatex" in extensions and bool(scripts or config.theme.custom_dir)


def _custom_fences(config: MkDocsConfig) -> list[dict[str, Any]]:
    options = config.mdx_configs
    if "pymdownx.extra" in config.markdown_extensions and _FENCES not in config.markdown_extensions:
        options = options.setdefault("pymdownx.extra", {})
    fences: list[dict[str, Any]] = options.setdefault(_FENCES, {}).setdefault("custom_fences", [])
    return fences


def _owner(fence: dict[str, Any]) -> str:
    return str(getattr(fence.get("format"), "__module__", "")).partition(".")[0]
