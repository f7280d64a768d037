"""A finished build, as an export sees it."""

import os
from functools import partial
from pathlib import Path

from geomsan.checking.documents import Document
from geomsan.export.site import Site, SiteFile
from geomsan.hosts.mkdocs.build import Build
from geomsan.model.findings import Place


def _front_matter(document: Document) -> str:
    lines = [] if document.notebook else document.text.split("\n")[: document.front_matter_lines]
    return "".join(f"{line}\n" for line in lines)


def site_of(build: Build) -> Site:
    config = build.config
    docs = Path(config.docs_dir)
    files = {
        file.dest_uri: SiteFile(
            file.src_uri,
            partial(getattr, file, "content_bytes"),
            bool(file.generated_by or (file.src_dir and Path(file.src_dir) == docs)),
        )
        for file in build.files
        if file.inclusion.is_included() and not file.dest_uri.startswith("assets/geomsan/")
    }
    return Site(
        Path(build.settings.root),
        docs,
        Place(os.path.basename(config.config_file_path)),
        config.site_url or "",
        config.site_description or "",
        config.site_author or "",
        files,
        {page.page.url: page.file.src_uri for page in build.pages},
        {page.page.url: _front_matter(page.document) for page in build.pages},
        build.snippets,
        build.settings.export,
        build.workspace.sources.outside_code,
    )
