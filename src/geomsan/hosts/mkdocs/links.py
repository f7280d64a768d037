"""Links between pages: to files whose names are saved decomposed, and to anchors."""

import html
import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from geomsan.hosts.mkdocs.site_page import SitePage


def compose_file_names(files: Files) -> Files:
    """macOS saves Hangul names decomposed, and the links that people type are composed."""
    if all(unicodedata.is_normalized("NFC", file.src_uri) for file in files):
        return files
    return Files(map(_composed, files))


def _composed(file: File) -> File:
    uri = unicodedata.normalize("NFC", file.src_uri)
    if uri == file.src_uri:
        return file
    composed = File(uri, file.src_dir, file.dest_dir, file.use_directory_urls)
    composed.abs_src_path, composed.inclusion = file.abs_src_path, file.inclusion
    return composed


def mkdocs_refuses_anchors(config: MkDocsConfig) -> bool:
    """Whether a link to an anchor that MkDocs does not see fails the build."""
    return bool(config.strict and config.validation.links.anchors >= logging.WARNING)


def broken_anchors(
    page: SitePage, pages: Mapping[str, SitePage], config: MkDocsConfig
) -> Iterator[tuple[SitePage, str, str]]:
    """Each page that lacks an anchor that is linked to, with the anchor and the link."""
    for uri, links in page.converted.links.items() if page.converted else ():
        target = pages.get(uri)
        if not (target and target.converted):
            continue
        known = target.page.present_anchor_ids
        for anchor, link in links.items():
            if mkdocs_refuses_anchors(config) and known is not None and anchor not in known:
                yield target, anchor, link
                continue
            name = unquote(anchor).partition(":~:")[0]
            if name in ("", "top") or name in (target.converted.anchors or ()):
                continue
            # MkDocs does not see the anchors in a block's output or in what a plugin adds.
            attribute = rf"""\b(?:id|name)=["']?{re.escape(html.escape(name))}["'\s>]"""
            if not (name.startswith("fnref") or re.search(attribute, target.page.content or "")):
                yield target, anchor, link
