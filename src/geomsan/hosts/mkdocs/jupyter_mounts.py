"""mkdocs-jupyter's `notebook_dirs`: folders that are published as if they stood in docs/."""

import os
import posixpath
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File

from geomsan.reading.files import relative_path
from geomsan.reading.notebooks.notebook import Mount


class MountedFile(File):
    mount: Mount


def mounts_of(option: Mapping[Any, Any], root: str) -> list[Mount]:
    mounts = []
    for name, folder in option.items():
        uri = posixpath.normpath(str(name))
        if uri.partition("/")[0] in ("", ".", "..") or "\\" in uri or ":" in uri:
            raise PluginError(f"`notebook_dirs` names {name!r}, which is no folder of the site")
        if not (folder and isinstance(folder, str) and Path(root, folder).is_dir()):
            raise PluginError(f"`notebook_dirs` names {folder!r}, which is no folder")
        mounts.append(Mount(os.path.relpath(Path(root, folder), root).replace(os.sep, "/"), uri))
    return mounts


def mounted_files(
    mount: Mount, root: str, cache_dir: str, config: MkDocsConfig
) -> Iterator[MountedFile]:
    top = os.path.normpath(os.path.join(root, mount.folder))
    skipped = Path(top, "templates"), Path(root, cache_dir)
    for folder, folders, names in Path(top).walk():
        # The site is known by its sitemap, since `site_dir` is a scratch folder during a build.
        if folder in skipped or "sitemap.xml.gz" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (folder / name for name in sorted(names) if not name.startswith(".")):
            if path.is_file():
                uri = unicodedata.normalize("NFC", f"{mount.uri}/{relative_path(str(path), top)}")
                file = MountedFile(uri, config.docs_dir, config.site_dir, config.use_directory_urls)
                file.abs_src_path, file.mount = str(path), mount
                file.edit_uri = relative_path(str(path), config.docs_dir)
                yield file


def refuse_collisions(files: Sequence[File], mounted: set[str]) -> None:
    """`mounted` has the URIs of the mounted files. One page would silently replace the other."""
    published: dict[str, File] = {}
    for file in files:
        first = published.setdefault(file.dest_uri, file)
        if first is not file and not mounted.isdisjoint((first.src_uri, file.src_uri)):
            both = f"{first.abs_src_path or first.src_uri} and {file.abs_src_path or file.src_uri}"
            raise PluginError(f"with `notebook_dirs`, {both} would both be {file.dest_uri}")
