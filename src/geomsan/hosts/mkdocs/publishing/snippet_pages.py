"""Highlighted pages for the snippets that the site leads to."""

from collections.abc import Callable
from functools import partial
from html import escape

from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
lazy from jinja2 import Environment

from geomsan.hosts.mkdocs.build import Build
from geomsan.render.origins.listing import listing_html
from geomsan.render.origins.snippets import snippet_title, snippet_uri


def add_snippet_pages(build: Build, env: Environment, remember: Callable[[Page], None]) -> None:
    """Laid out by the theme like its 404 page: outside the navigation, sitemap and search."""
    from mkdocs.commands.build import get_context

    config = build.config
    for name, text in build.snippets.items():
        uri = snippet_uri(name)
        title = snippet_title(build.settings, name)
        page = Page(escape(title), File(uri, None, config.site_dir, False), config)
        page.edit_url, page.meta = None, {"hide": ["toc"]}
        listing = build.store.memo(
            "listing", f"{name}\0{text}", partial(listing_html, text, name, "L")
        )
        page.content = f'<h1 class="gs-file-name">{escape(title)}</h1>{listing}'
        remember(page)
        html = env.get_template("main.html").render(get_context(build.nav, [], config, page))
        build.add_asset(
            uri, config.plugins.on_post_template(html, template_name=uri, config=config)
        )
