"""The options of mkdocs-jupyter, and what they mean for one notebook."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path, PurePath
from typing import Any

from jupyter_core.paths import jupyter_config_path
from mkdocs.config import Config, config_options
from mkdocs.exceptions import PluginError
lazy from nbconvert.exporters.html import HTMLExporter

from geomsan.reading.notebooks.notebook import Options
lazy from geomsan.hosts.mkdocs.jupyter_template import why_it_may_hide

# Those of `html_exporter_options` that have an effect here, with their defaults.
_EXPORTER: dict[str, Any] = {
    "exclude_code_cell": False,
    "exclude_input": False,
    "exclude_input_prompt": False,
    "exclude_markdown": False,
    "exclude_output": False,
    "exclude_output_prompt": False,
    "exclude_raw": False,
    "sanitize_html": False,
    "raw_mimetypes": ["", "text/html", "text/markdown"],
    "require_js_url": "https://cdnjs.cloudflare.com/ajax/libs/require.js/2.1.10/require.min.js",
}
# mkdocs-jupyter also obeys these files in Jupyter's own folders, where such settings hide things.
_JUPYTER_FILES = ("jupyter_config", "jupyter_nbconvert_config")
_HIDING = re.compile(
    r"(?:Remove|ClearOutput)Preprocessor|\bexclude_(?:code_cell|input|markdown|output|raw)\b"
)


class JupyterConfig(Config):
    include = config_options.Type(list, default=["*.py", "*.ipynb", "*.md"])
    ignore = config_options.Type(list, default=[])
    notebook_dirs = config_options.Type(dict, default={})
    execute_include = config_options.Type(list, default=[])
    execute_ignore = config_options.Type(list, default=[])
    kernel_name = config_options.Type(str, default="")
    include_source = config_options.Type(bool, default=False)
    data_files = config_options.Type(dict, default={})
    ignore_h1_titles = config_options.Type(bool, default=False)
    toc_depth = config_options.Type(int, default=6)
    show_input = config_options.Type(bool, default=True)
    no_input = config_options.Type(bool, default=False)
    no_prompt = config_options.Type(bool, default=False)
    remove_tag_config = config_options.Type(dict, default={})
    html_exporter_options = config_options.Type(dict, default={})
    markdown_cell_processor = config_options.Choice(("jupyter", "mkdocs"), default="jupyter")
    highlight_extra_classes = config_options.Type(str, default="")
    include_requirejs = config_options.Type(bool, default=False)
    # Unless these are written out, notebooks run and must not fail, whatever the defaults say.
    execute = config_options.Type(bool, default=False)
    allow_errors = config_options.Type(bool, default=True)
    # Without effect, and so accepted only if it hides nothing.
    custom_template = config_options.Optional(config_options.File(exists=True))
    # Accepted, and without effect: caching, colours and maths are the site's.
    cache = config_options.Type(bool, default=True)
    cache_dir = config_options.Type(str, default=".cache/mkdocs-jupyter")
    theme = config_options.Type(str, default="")
    dark_scheme = config_options.Type(str, default="slate")
    dark_selector = config_options.Type(str, default="")
    custom_mathjax_url = config_options.Type(str, default="")
    mathjax_version = config_options.Choice((2, 3, 4), default=4)


def matches(path: str, patterns: list[str]) -> bool:
    return any(map(PurePath(path).match, patterns))


def exporter_options(config: JupyterConfig) -> dict[str, Any]:
    return _EXPORTER | config.html_exporter_options


def refuse_what_may_hide(config: JupyterConfig) -> None:
    """Going on without such an option could publish what it was meant to keep off the site."""
    for name, value in config.html_exporter_options.items():
        if name in _EXPORTER:
            if not isinstance(value, kind := type(_EXPORTER[name])):
                message = f"`html_exporter_options` needs a {kind.__name__} for `{name}`"
                raise PluginError(f"{message}, not {value!r}")
        elif name not in HTMLExporter.class_traits(config=True):  # It takes a second to import.
            raise PluginError(f"`html_exporter_options` names `{name}`, which nbconvert lacks")
    if config.custom_template and (reason := why_it_may_hide(config.custom_template)):
        raise PluginError(
            f"geomsan does not apply `custom_template`, and {PurePath(config.custom_template).name}"
            f" may hide part of a notebook: {reason}. Remove the option, and hide with "
            "`remove_tag_config`, `show_input` or `html_exporter_options`"
        )
    for place, setting in _hiding_in_jupyters_files():
        raise PluginError(
            f"{place}: geomsan does not apply Jupyter's own configuration, and `{setting}` may "
            "hide part of a notebook. Hide with `remove_tag_config`, `show_input` or "
            "`html_exporter_options`, and then remove the setting or set JUPYTER_NO_CONFIG=1"
        )


def _hiding_in_jupyters_files() -> Iterator[tuple[str, str]]:
    for folder, name, suffix in product(jupyter_config_path(), _JUPYTER_FILES, (".py", ".json")):
        if (path := Path(folder, name + suffix)).is_file():
            for number, line in enumerate(path.read_text("utf-8", "replace").splitlines(), 1):
                if found := _HIDING.search(line.partition("#")[0]):
                    yield f"{path}:{number}", found[0]


def options_of(
    path: str, folder: str, config: JupyterConfig, written: Mapping[str, Any]
) -> Options:
    exporter = exporter_options(config)
    is_chosen = not config.execute_include or matches(path, config.execute_include)
    hides_input = config.no_input or exporter["exclude_input"] or exporter["exclude_code_cell"]
    hides_prompts = config.no_prompt or config.no_input
    tags = config.remove_tag_config.items()
    return Options(
        folder=folder,
        runs=written.get("execute", True)
        and is_chosen
        and not matches(path, config.execute_ignore),
        allows_errors=written.get("allow_errors", False),
        kernel_name=config.kernel_name,
        shows_input=config.show_input and not hides_input,
        shows_output=not (exporter["exclude_output"] or exporter["exclude_code_cell"]),
        shows_markdown=not exporter["exclude_markdown"],
        shows_input_prompt=not (hides_prompts or exporter["exclude_input_prompt"]),
        shows_output_prompt=not (hides_prompts or exporter["exclude_output_prompt"]),
        raw_kinds=() if exporter["exclude_raw"] else tuple(exporter["raw_mimetypes"]),
        # mkdocs-jupyter turns the rest of nbconvert's sanitising off.
        hidden_kinds=("application/javascript",) * exporter["sanitize_html"],
        hiding_tags={key: (v,) if isinstance(v, str) else tuple(v or ()) for key, v in tags},
        classes=config.highlight_extra_classes,
        has_jupyters_markdown=config.markdown_cell_processor == "jupyter",
    )
