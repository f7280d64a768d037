"""What the two plugins share: whichever comes first in mkdocs.yml drives the build for both."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar

import click
from mkdocs.config import Config
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
lazy from jinja2 import Environment
lazy from mkdocs.livereload import LiveReloadServer

from geomsan.cache.store import Store
from geomsan.hosts.mkdocs import session
from geomsan.model.findings import CannotRun
from geomsan.model.settings import Settings
from geomsan.render.bounds import without_bounds

# The engine is imported late, so that a first build's nursery loads beside it.
lazy from geomsan.book.maths import typeset
lazy from geomsan.hosts.mkdocs.build import Build, Finisher
lazy from geomsan.hosts.mkdocs.markdown_setup import add_fences, set_up_markdown
lazy from geomsan.hosts.mkdocs.preview.first_build import FirstBuild
lazy from geomsan.hosts.mkdocs.preview.server import Preview
lazy from geomsan.hosts.mkdocs.publishing.layout import Layout, warm_up
lazy from geomsan.hosts.mkdocs.publishing.publication import Publication
lazy from geomsan.hosts.mkdocs.theme import speed_up_templates
lazy from geomsan.patches.mkdocs_serve import wrap_next_build

# Outside the range that MkDocs suggests to plugins, so that these come before or after theirs.
# Material's `group` loads its plugins at 150, and would start over for one that went before it.
_FIRST, _LAST = event_priority(149), event_priority(-1000)


@contextmanager
def plugin_errors() -> Iterator[None]:
    try:
        yield
    except CannotRun as error:
        raise PluginError(f"geomsan: {error}") from None


def our_plugins(config: MkDocsConfig) -> list[DrivingPlugin[Any]]:
    """Each once: a `group` loads its plugins again for every language."""
    ours = (plugin for plugin in config.plugins.values() if isinstance(plugin, DrivingPlugin))
    by_type: dict[type, DrivingPlugin[Any]] = {}
    return [plugin for plugin in ours if by_type.setdefault(type(plugin), plugin) is plugin]


class DrivingPlugin[C: Config](BasePlugin):  # type: ignore[type-arg]
    # BasePlugin's subscript takes no type variable, but gives each subclass its `config_class`.
    config: C
    build: Build
    # Of the newest build. In a preview, an edit to mkdocs.yml may make the other plugin drive.
    _latest: ClassVar[Publication | None] = None
    _first_build: ClassVar[FirstBuild | None] = None

    def __init__(self) -> None:
        self.session = session.Session()
        self.publication: Publication | None = None  # Only the plugin that drives has one.
        self._path_before_hooks = set(sys.path)
        self._collects_at = gc.get_threshold()

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        # MkDocs only warns of an unknown option, and a misspelt `require_ties` must not pass.
        errors, warnings = super().load_config(options, config_file_path)
        return [*errors, *((name, ValidationError(message)) for name, message in warnings)], []

    def configure(self, config: MkDocsConfig, *, is_first_language: bool) -> None:
        """In place of `on_config`."""

    def localise(self, config: MkDocsConfig) -> None:
        """Once the theme's language is settled, which another plugin may do."""

    def settings(self) -> dict[str, Any]:
        """The plugin's part of `Settings`."""
        return {}

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # `mkdocs serve --clean` calls itself a build, and must stay up like any preview.
        invoked = click.get_current_context(silent=True)
        serves = command == "serve" or (invoked and invoked.info_name == "serve")
        self.session.command = "serve" if serves else "build"
        self.session.is_dirty = dirty and not serves  # A preview would keep deleted pages.
        # A build makes many objects that last, and few cycles.
        gc.set_threshold(100_000)
        reloads = not invoked or invoked.params.get("livereload", True)
        if serves and reloads and not DrivingPlugin._first_build:
            session.imposed.set(self.session)
            first = FirstBuild(self.session.runner, lambda: DrivingPlugin._latest)
            DrivingPlugin._first_build = first
            wrap_next_build(first.run)

    @_FIRST
    def _begin(self, config: MkDocsConfig) -> None:
        plugins = our_plugins(config)
        outer = self.publication
        is_nested = bool(outer and outer.open_builds and outer.config.site_dir == config.site_dir)
        if outer and not is_nested:
            outer.close()
            self.publication = None
        if plugins[0] is not self:
            return
        current = session.imposed.get() or self.session
        root = os.path.dirname(os.path.abspath(config.config_file_path or "mkdocs.yml"))
        options: dict[str, Any] = {"executes": False}
        for plugin in plugins:
            options |= plugin.settings()
        options["require_ties"] = options.get("require_ties") or current.require_ties
        settings = Settings(root, preview=current.command == "serve", **options)
        store = Store(root, reads=current.reads_cache, writes=current.writes_cache)
        if settings.executes and store.is_empty():
            current.runner.expect(root)

        with plugin_errors():
            self.publication = self.publication or Publication(config, current)
        if current.command == "serve":
            DrivingPlugin._latest = self.publication
        build = Build(config, settings, current, store)
        self.publication.open_builds.append(build)
        speed_up_templates(config, build.store)
        if settings.executes:
            add_fences(config)
        for plugin in plugins:
            plugin.build = build
            plugin.configure(config, is_first_language=not is_nested)
            if isinstance(plugin, Finisher):
                build.finishers.append(plugin)
                build.typeset = typeset

    @_LAST
    def _set_up_markdown(self, config: MkDocsConfig) -> None:
        if self.publication:
            with plugin_errors():
                set_up_markdown(config, executes=self.build.settings.executes)
            for plugin in our_plugins(config):
                plugin.localise(config)

    on_config = CombinedEvent(_begin, _set_up_markdown)

    @_LAST
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        if not self.publication:
            return files
        added = (os.path.abspath(path) for path in sys.path if path not in self._path_before_hooks)
        self.build.settings = replace(self.build.settings, import_paths=tuple(dict.fromkeys(added)))
        return self.build.begin(files)

    @_LAST
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.publication:
            self.build.take_nav(nav, files)
            with plugin_errors():
                self.build.converter.run_ahead(self.build.page_files(), lambda: warm_up(self.build))

    @_LAST
    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.publication:
            self.build.converter.take_over(page)

    @_LAST
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        if self.publication:
            self.build.finish()
            self.publication.layouts.append(Layout(self.build, env))

    @_LAST
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        # No sooner, since a page that is found finished in the cache then needs no copy.
        page.content = without_bounds(page.content or "")

    @_LAST
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.publication:
            self.publication.open_builds.pop()
            if not self.publication.open_builds:
                with plugin_errors():
                    self.publication.complete()

    @_FIRST
    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]
    ) -> LiveReloadServer:
        if not (first := DrivingPlugin._first_build) or our_plugins(config)[0] is not self:
            return server
        return Preview(server, os.path.abspath(config.config_file_path), first)

    def on_build_error(self, *, error: Exception) -> None:
        if self.publication:
            self.publication.abandon()

    def on_shutdown(self) -> None:
        if self.publication:
            self.publication.close()
        self.session.runner.close()
        if DrivingPlugin._first_build:
            DrivingPlugin._first_build = DrivingPlugin._latest = None
            session.imposed.set(None)
        gc.set_threshold(*self._collects_at)
        gc.freeze()  # The process is about to end, and need not search all this for cycles.
