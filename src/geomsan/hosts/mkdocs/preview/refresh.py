"""Brings a few pages of the last build up to date, ahead of the next one."""

import os
from collections.abc import Collection

from mkdocs.commands.build import _build_page, _populate_page

from geomsan.hosts.mkdocs import purity
from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.publishing.publication import Publication
from geomsan.hosts.mkdocs.site_page import SitePage


def refresh(publication: Publication, changed: Collection[str], viewed: str) -> list[str]:
    """Rewrite the edited pages and the one in view, if that is safe, and give their URIs."""
    config = publication.config
    if not (publication.is_complete and purity.is_plain(config)):
        return []
    (layout,) = publication.layouts
    build = layout.build
    copied = {file.abs_src_path for file in build.files if not file.is_documentation_page()}
    if not copied.isdisjoint(changed) or any(path.endswith((".yml", ".yaml")) for path in changed):
        return []
    edited = [s for s in build.pages if s.file.abs_src_path in changed or s.file.dest_uri == viewed]
    if not 0 < len(edited) <= 3 or not all(_stands_alone(own, build) for own in edited):
        return []

    files = [own.file for own in edited]
    pages = [own.page for own in edited]
    build.workspace.look_again()
    build.converter.run_ahead(files)
    for page in pages:
        _populate_page(page, config, build.files)
    published = set(build.files.src_uris)
    build.finish(only=[file.src_uri for file in files])
    layout.show_findings()
    for uri in build.files.src_uris.keys() - published:
        build.files.src_uris[uri].copy_file()
    for page in pages:
        layout.finished.forget(page)
        page.file.abs_dest_path = os.path.join(config.site_dir, page.file.dest_uri)
        is_draft = page.file.inclusion.is_excluded()
        _build_page(page, config, build.page_files(), build.nav, layout.env, excluded=is_draft)
    return [file.dest_uri for file in files]


def refresh_aside(
    publication: Publication, changed: Collection[str], as_built: dict[str, SitePage]
) -> list[str]:
    """Within a refresh that is waiting for code. Its own pages count as they were before it."""
    pages = publication.builds[0].converter.pages
    running = {activity.page for activity in publication.session.runner.activity()}
    others = set(changed) - {own.file.abs_src_path for own in pages.values() if own.path in running}
    before = dict(pages)
    waiting = {uri: as_built[uri] for uri, own in pages.items() if not own.converted}
    pages.update(waiting)
    try:
        return refresh(publication, others, "")
    finally:
        for uri, own in list(pages.items()):
            if own is waiting.get(uri) or not own.converted:
                pages[uri] = before[uri]


def _stands_alone(own: SitePage, build: Build) -> bool:
    """Its values need no other page to run first."""
    evaluator = build.workspace.evaluator
    if not os.path.isfile(own.file.abs_src_path or "") or evaluator.shares_a_session(own.path):
        return False
    return not evaluator.needs_files_of_others(own.path)
