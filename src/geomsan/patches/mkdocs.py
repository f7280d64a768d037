"""Changes to the objects of MkDocs and its plugins. Each lasts as long as the object does."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import EntryPoint
from types import SimpleNamespace
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
lazy from jinja2 import Environment, Template

_installed: dict[str, EntryPoint] = vars(MkDocsConfig)["plugins"].installed_plugins
_as_installed = dict(_installed)


def wrap_render(page: Page, wrapper: Callable[[Page, Any], None]) -> None:
    """`wrapper` is given the page, and the `render` that it had: MkDocs' or another plugin's."""
    original = vars(page).setdefault("geomsan_render", page.render)
    vars(page)["render"] = lambda *_: wrapper(page, original)


def set_source(page: Page, source: tuple[str, Mapping[str, Any]] | None) -> None:
    """Have `read_source` give this Markdown and front matter, or with None, read the file."""
    vars(page).pop("read_source", None)
    if source:
        markdown, meta = source
        vars(page)["read_source"] = lambda _: vars(page).update(markdown=markdown, meta=dict(meta))


@contextmanager
def current_file(config: MkDocsConfig, file: File | None) -> Iterator[None]:
    """`!relative` paths in the configuration start from the current page."""
    before = config._current_page
    config._current_page = SimpleNamespace(file=file) if file else before  # type: ignore[assignment]
    try:
        yield
    finally:
        config._current_page = before


def adapt_environments(theme: Any, adapt: Callable[[Environment], None]) -> None:
    def get_env() -> Environment:
        adapt(environment := type(theme).get_env(theme))
        return environment  # type: ignore[no-any-return]

    theme.get_env = get_env


def wrap_template(template: Template, wrapper: Callable[[Page, Callable[[], str]], str]) -> None:
    """`wrapper` is given the page, and a function that lays it out."""
    render = type(template).render
    vars(template)["render"] = lambda known: wrapper(known["page"], lambda: render(template, known))


def wrap_indexing(index: Any, wrapper: Callable[[Page, Callable[[str], None]], None]) -> None:
    """`wrapper` is given each page, and a function that indexes it as having some content."""

    def add(page: Page, content: str) -> None:
        kept, page.content = page.content, content
        try:
            type(index).add_entry_from_context(index, page)
        finally:
            page.content = kept

    index.add_entry_from_context = lambda page: wrapper(page, lambda content: add(page, content))


def load_in_place_of(name: str, stand_in: str | None) -> None:
    """Have MkDocs load this class for an installed plugin's name, or with None, the real one."""
    if name in _as_installed:
        ours = stand_in and EntryPoint(name, stand_in, "mkdocs.plugins")
        _installed[name] = ours or _as_installed[name]


def replace_plugin(config: MkDocsConfig, name: str, new: BasePlugin[Any]) -> None:
    old = config.plugins.get(name)
    for handlers in config.plugins.events.values() if old else ():
        handlers[:] = [h for h in handlers if getattr(h, "__self__", None) is not old]
    config.plugins[name] = new
    # A plugin that was not listed goes first, since some others insist on being last.
    for other in [other for other in config.plugins if other != name and not old]:
        dict.__setitem__(config.plugins, other, config.plugins.pop(other))


def written_options(plugin: BasePlugin[Any]) -> dict[str, Any]:
    """The options that mkdocs.yml gives the plugin, without its defaults."""
    with warnings.catch_warnings(action="ignore"):
        return {
            name: value for given in plugin.config.user_configs for name, value in given.items()
        }
