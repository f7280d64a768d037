"""Which steps of a build depend on nothing but their inputs, and so may be cached or run ahead.

Anything not known to is left to happen as MkDocs would do it.
"""

import functools
from collections.abc import Mapping
from enum import Enum
from typing import Any

from mkdocs.config import config_options
from mkdocs.config.defaults import MkDocsConfig

from geomsan.model.settings import ExportSettings

_MARKDOWN_EXTENSIONS = {
    *("abbr", "admonition", "attr_list", "codehilite", "def_list", "extra", "fenced_code"),
    *("footnotes", "legacy_attrs", "legacy_em", "md_in_html", "meta", "nl2br", "sane_lists"),
    *("smarty", "tables", "toc", "wikilinks"),
}
_PURE_PACKAGES = ("markdown.", "pymdownx.", "geomsan.", "material.extensions.", "builtins.")
_READS_FILES = ("pymdownx.b64", "custom_icons")
# Their events change no page that they do not own, and keep nothing from one page to the next.
_PLAIN_PLUGINS = ("geomsan.", "material.plugins.search.", "markdown_exec.", "mkdocs_jupyter.")
# Their page events leave code alone.
_KEEP_CODE = (*_PLAIN_PLUGINS, "material.plugins.", "mkdocs_autorefs.", "mkdocstrings.")
_NOT_IN_TEMPLATES = {
    *("plugins", "hooks", "theme", "site_dir", "watch", "dev_addr", "nav", "validation"),
    *("markdown_extensions", "mdx_configs", "exclude_docs", "draft_docs", "not_in_nav"),
}


class _Unknown(Exception):
    pass


def _stable(value: Any) -> Any:
    """A form whose repr is the same in every process."""
    if value is None or isinstance(value, str | int | float | Enum):
        return value
    if isinstance(value, Mapping):
        return [(key, _stable(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [_stable(item) for item in value]
    if isinstance(value, ExportSettings):
        return _stable(vars(value))
    if isinstance(value, functools.partial):
        return _stable([value.func, value.args, value.keywords])
    name = f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', '<')}"
    if name.startswith(_PURE_PACKAGES) and "<" not in name:
        return name
    if type(value).__module__.startswith(("datetime", "babel.", "pathlib")):
        return repr(value)
    if type(value).__module__ == "mkdocs.utils.yaml":  # `!relative`
        return type(value).__name__, value.suffix
    raise _Unknown


def key(*values: Any) -> str | None:
    """None if a value is something whose behaviour cannot be told from here."""
    try:
        return repr(_stable(values))
    except _Unknown:
        return None


def markdown_key(config: MkDocsConfig) -> str | None:
    for name in config.markdown_extensions:
        if not isinstance(name, str):
            return None
        if name not in _MARKDOWN_EXTENSIONS and not name.startswith(_PURE_PACKAGES):
            return None
    found = key(config.markdown_extensions, config.mdx_configs, config.validation)
    return None if found is None or any(word in found for word in _READS_FILES) else found


def _owners(config: MkDocsConfig, *events: str) -> set[str]:
    handlers = (handler for event in events for handler in config.plugins.events[event])
    return {getattr(handler, "__module__", None) or "" for handler in handlers}


def may_run_ahead(config: MkDocsConfig) -> bool:
    """Whether the code in the files is the code that the pages will have."""
    return not _may_change_code(config)


def may_rehearse(config: MkDocsConfig) -> bool:
    """Whether what changes the pages' code learns nothing from the pages converted before."""
    return _may_change_code(config).isdisjoint(_owners(config, "page_content"))


def _may_change_code(config: MkDocsConfig) -> set[str]:
    owners = _owners(config, "pre_page", "page_read_source", "page_markdown")
    return {owner for owner in owners if not owner.startswith(_KEEP_CODE)}


def is_plain(config: MkDocsConfig) -> bool:
    """Whether a finished page follows from its content, the navigation and the configuration."""
    owners = _owners(config, *config.plugins.events)
    stock_theme = config.theme.name == "material" and not config.theme.custom_dir
    return stock_theme and all(owner.startswith(_PLAIN_PLUGINS) for owner in owners)


def template_key(config: MkDocsConfig) -> str | None:
    if not is_plain(config):
        return None
    options = {name: value for name, value in config.items() if name not in _NOT_IN_TEMPLATES}
    # A hook is a module, with no options.
    plugins = {name: getattr(plugin, "config", None) for name, plugin in config.plugins.items()}
    scripts = [
        dict(script) if isinstance(script, config_options.ExtraScriptValue) else script
        for script in config.extra_javascript
    ]
    return key(options, plugins, scripts, dict(config.theme))
