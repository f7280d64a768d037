"""Fit the book to the theme: its assets, its search box, and no requests to other hosts."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.utils.yaml import yaml_load

import geomsan.book
from geomsan.book.labels import Labels, labels_for
from geomsan.hosts.mkdocs import not_found
from geomsan.hosts.mkdocs.theme import language_of
from geomsan.patches.mkdocs import replace_plugin

_ASSETS = Path(geomsan.book.__file__).parent / "assets"
_PUBLISHED = "assets/geomsan-book"
_MATERIAL_SEARCH = "material/search"
_MATERIAL_WORKER = re.compile(r"assets/javascripts/workers/search\.\w+\.min\.js")
_SEARCH_DIALOG = 'data-md-component="search" role="dialog"'
_SCRIPTS = ("book.js", "arrival.js")
_REMOTE_SHIM = "https://unpkg.com/iframe-worker/shim"
_SHIM = "vendor/iframe-worker/shim.js"
_EQUATION_NUMBER = re.compile(r"\([\d.]+\)")
# Material fetches this file with every page, and reads the separator to highlight a result.
_EMPTY_INDEX = json.dumps({"config": {"separator": r"[\s\-]+"}, "docs": []})


class _SearchBoxConfig(Config):
    enabled = config_options.Type(bool, default=True)
    lang = config_options.Optional(config_options.Type(list))


class _SearchBox(BasePlugin[_SearchBoxConfig]):
    """Stands in for Material's search plugin, whose presence is what draws the search box."""

    # mkdocs-static-i18n expects these two, to merge the indexes of its languages.
    search_index = SimpleNamespace(entries=[])

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        pass


class BookTheme:
    def __init__(self, config: MkDocsConfig) -> None:
        theme = config.theme
        self.material = theme.name == "material"
        self.config = config
        self.styles = ["vendor/katex/katex.min.css", "book.css", "arrival.css"]
        self.styles += ["material.css", "material-tables.css"] * self.material
        # The author's own style sheets come later, and so win.
        if f"{_PUBLISHED}/book.js" not in config.extra_javascript:  # From an earlier language.
            config.extra_css[:0] = [f"{_PUBLISHED}/{name}" for name in self.styles]
            config.extra_javascript.extend(f"{_PUBLISHED}/{name}" for name in _SCRIPTS)
        _stay_on_this_host(config)
        self.searches = _take_over_search(config) if self.material else "search" in config.plugins
        self.has_shim = self.material and _bring_own_shim(config)

    @property
    def language(self) -> str:
        return language_of(self.config)

    @property
    def labels(self) -> Labels:
        return labels_for(self.language)

    def assets(self) -> Iterator[tuple[str, Path | str]]:
        fonts = sorted(_ASSETS.glob("vendor/katex/fonts/*.woff2"))
        names = [*self.styles, *_SCRIPTS, "vendor/katex/LICENSE"]
        names += [_SHIM, "vendor/iframe-worker/LICENSE"] * self.has_shim
        named = [_ASSETS / name for name in names]
        for path in [*named, *fonts]:
            yield f"{_PUBLISHED}/{path.relative_to(_ASSETS).as_posix()}", path

    def search_assets(self, pages: list[dict[str, Any]]) -> Iterator[tuple[str, Path | str]]:
        yield "search/worker.js", _ASSETS / "search.js"  # Where the built-in themes look.
        origins = _translations(self.config)
        entries = [self._named({**page, **origins.get(page["url"], {})}) for page in pages]
        index = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
        yield "search/search-index.js", f"self.pages={index}"
        if self.material:
            yield "search/search_index.json", _EMPTY_INDEX

    def _named(self, page: dict[str, Any]) -> dict[str, Any]:
        """Beside a formula stands (2.2), but readers look for Equation (2.2)."""
        label = labels_for(page.get("language", self.language)).equation
        passages = [
            [anchor, f"{label} {title}" if _EQUATION_NUMBER.fullmatch(title) else title, *rest]
            for anchor, title, *rest in page["passages"]
        ]
        return {**page, "passages": passages}

    def rewrite(self, output: str) -> str:
        i18n = self.config.plugins.get("i18n")
        language = getattr(i18n, "current_language", None) or self.language
        output = self._fit_material(output, language) if self.material else _tell(output, language)
        return not_found.mend(output, self.config, self.language)

    def _fit_material(self, output: str, language: str) -> str:
        # Without this hook Material does not ask the repository's host for its stars.
        output = output.replace(' data-md-component="source"', "")
        # Material leaves its search dialog without a name for screen readers.
        output = output.replace(
            _SEARCH_DIALOG, f'{_SEARCH_DIALOG} aria-label="{self.labels.search}"'
        )
        head, config, rest = output.rpartition('<script id="__config"')
        worker = f"search/worker.js?language={language}"
        return head + config + _MATERIAL_WORKER.sub(worker, rest, count=1)


def _tell(output: str, language: str) -> str:
    """The built-in themes fix the worker's address, so it learns the language by a message."""
    head, end, rest = output.rpartition("</body>")
    if "search/main.js" not in head:
        return output
    message = json.dumps({"language": language})
    return f"{head}<script>window.searchWorker?.postMessage({message})</script>{end}{rest}"


def _translations(config: MkDocsConfig) -> dict[str, dict[str, str]]:
    """Under mkdocs-static-i18n, the language that each URL is built for, and the file it shows."""
    built = getattr(config.plugins.get("i18n"), "i18n_files_per_language", {})
    return {
        file.page.url: {"language": language, "source": file.src_uri}
        for language, files in built.items()
        for file in files
        if file.page
    }


def _bring_own_shim(config: MkDocsConfig) -> bool:
    """A page on disk cannot start a worker. Material's `offline` would fetch the way round that."""
    offline = config.plugins.get("material/offline")
    if not (offline and offline.config["enabled"]):
        return False
    own = f"{_PUBLISHED}/{_SHIM}"
    scripts = [script for script in config.extra.get("polyfills", []) if script != _REMOTE_SHIM]
    if not any("iframe-worker" in script for script in scripts):
        scripts.append(own)
    config.extra["polyfills"] = scripts
    return own in scripts


def _stay_on_this_host(config: MkDocsConfig) -> None:
    """Turn off Google Fonts and highlight.js, unless the author asked for them."""
    remote = [option for option in ("font", "highlightjs") if config.theme.get(option)]
    if remote:
        with open(config.config_file_path, "rb") as file:
            written = yaml_load(file).get("theme")
        for option in remote:
            if not (isinstance(written, dict) and option in written):
                config.theme[option] = False


def _take_over_search(config: MkDocsConfig) -> bool:
    theirs = config.plugins.get(_MATERIAL_SEARCH)
    if isinstance(theirs, _SearchBox):
        return True
    if theirs and not theirs.config["enabled"]:
        return False
    box = _SearchBox()
    box.load_config({})
    replace_plugin(config, _MATERIAL_SEARCH, box)
    return True
