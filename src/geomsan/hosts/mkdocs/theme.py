"""The theme's language, and its templates, loaded with no needless compiling or listing."""

import os
from contextlib import suppress
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig

from geomsan.cache.store import Store
from geomsan.hosts.mkdocs import purity
from geomsan.model.patterns import deferred
from geomsan.patches.mkdocs import adapt_environments

# Material's, less those of its optional features.
_USUAL = deferred(
    r"(?!.*(?:blog|post|redirect|consent|pagination|alternate|announce|outdated|tabs|path))"
    r"(?:partials/(?:javascripts/|languages/(?=en\.))?)?[^/]*"
)


class _Bytecode(jinja2.BytecodeCache):
    """Jinja checks each entry against its template's source."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def load_bytecode(self, bucket: Any) -> None:
        if code := self.store.get("template", bucket.key + jinja2.__version__):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Any) -> None:
        self.store.put("template", bucket.key + jinja2.__version__, bucket.bytecode_to_string())


class _Loader(jinja2.FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Without hidden folders, which MkDocs drops anyway: Material's holds 14,000 icons."""
        names = set()
        for top in self.searchpath:
            for folder, subfolders, files in os.walk(top):
                subfolders[:] = [name for name in subfolders if not name.startswith(".")]
                prefix = folder[len(top) :].strip(os.sep).replace(os.sep, "/")
                names |= {f"{prefix}/{name}".lstrip("/") for name in files}
        return sorted(names)


def language_of(config: MkDocsConfig) -> str:
    """Material has an option of its own for it."""
    return str(config.theme.get("language") or config.theme.locale.language)


def speed_up_templates(config: MkDocsConfig, store: Store) -> None:
    # Other plugins may add Jinja extensions, which change what a template compiles to.
    is_plain = purity.is_plain(config)

    def adapt(environment: jinja2.Environment) -> None:
        environment.loader = _Loader(config.theme.dirs)
        environment.bytecode_cache = _Bytecode(store) if is_plain else None

    adapt_environments(config.theme, adapt)


def compile_templates(config: MkDocsConfig, store: Store) -> None:
    """Fill an empty cache with the templates that every page needs."""
    env = config.theme.get_env()
    if env.bytecode_cache and store.is_writable() and not store.has("compiled", "templates"):
        language = f"partials/languages/{language_of(config)}.html"
        for name in [*filter(_USUAL.fullmatch, env.list_templates(["html"])), language]:
            with suppress(jinja2.TemplateError):  # It needs a plugin's filters, or is not there.
                env.get_template(name)
        store.put("compiled", "templates", True)
