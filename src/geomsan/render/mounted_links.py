"""The links of a notebook that is published from a folder outside docs/."""

import os
import posixpath
from pathlib import PurePath
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from geomsan.reading.notebooks.notebook import Options
from geomsan.render import context


class MountedLinks(Treeprocessor):
    """Before MkDocs looks at the links."""

    def run(self, root: Element) -> None:
        conversion = context.current()
        if not (conversion and (options := conversion.notebook)):
            return
        for tag, name in ("a", "href"), ("img", "src"):
            for element in root.iter(tag):
                path, hash_sign, anchor = element.get(name, "").partition("#")
                if (new := as_published(path, options, conversion.site.settings.root)) != path:
                    element.set(name, new + hash_sign + anchor)


def as_published(link: str, options: Options, root: str) -> str:
    """From a path between files on disk, to the one between their places in the site."""

    def on_disk(*parts: str) -> PurePath:
        return PurePath(os.path.normpath(os.path.join(root, *parts)))

    def in_site(path: PurePath) -> str | None:
        for mount in options.mounts:
            if path.is_relative_to(top := on_disk(mount.folder)):
                return f"/{mount.uri}/{path.relative_to(top).as_posix()}"
        return None

    if not link.startswith("../"):
        return link
    own, other = in_site(on_disk(options.folder)), in_site(on_disk(options.folder, unquote(link)))
    return quote(posixpath.relpath(other, own), "/?=&") if own and other else link
