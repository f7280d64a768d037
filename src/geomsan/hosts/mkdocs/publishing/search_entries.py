"""What the stock search plugins are given to index."""

from collections.abc import Callable
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from geomsan.cache.store import Store
from geomsan.hosts.mkdocs import purity
from geomsan.model.patterns import deferred
from geomsan.patches.mkdocs import wrap_indexing
from geomsan.render.page import APPARATUS

# Search drops these, but parsing them takes most of its time: a figure's strokes, comments,
# the tags around code's colours, formulas and ties, and what origins add.
_DROPPED = deferred(
    r"<(?:(?:/?g|/?defs|path|use)\b[^>]*>|!--[^<>]*-->"
    r'|span class="(?:\w{1,3}|arithmatex|gs-tie" data-gs="\d+)">([^<]*)</span>'
    r'|div (?:class="gs-anchor"|hidden data-gs-origins=)[^>]*></div>'
    r'|section class="gs-colophon"(?s:.*?)</section>)'
)


def cache_search_entries(
    config: MkDocsConfig,
    store: Store,
    salt: str,
    key_of: Callable[[Page], str | None],
    afterwards: Callable[[Page], None],
) -> None:
    """Have Material make a page's entries once for the same page."""
    plugin: Any = config.plugins.get("material/search")
    index: Any = getattr(plugin, "search_index", None)
    if not hasattr(index, "add_entry_from_context"):
        return
    if plugin.config.jieba_dict or plugin.config.jieba_dict_user:
        return
    options = purity.key(plugin.config)

    def add_cached(page: Page, add: Callable[[str], None]) -> None:
        def entries() -> list[object]:
            count = len(index.entries)
            add("".join(filter(None, _DROPPED.split(page.content or ""))))
            added, index.entries[count:] = index.entries[count:], []
            return list(added)

        key = options and key_of(page)
        index.entries += (
            store.memo("search", f"{salt}{options}{key}", entries) if key else entries()
        )
        afterwards(page)

    wrap_indexing(index, add_cached)


def keep_apparatus_out_of_search(config: MkDocsConfig) -> None:
    """MkDocs' own search, unlike Material's, takes no notice of `data-search-exclude`."""
    if index := getattr(config.plugins.get("search"), "search_index", None):
        wrap_indexing(index, lambda page, add: add(APPARATUS.sub("", page.content or "")))
