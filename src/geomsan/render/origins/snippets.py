"""Files of the snippets folder as pages of the site, and the links that lead to them."""

import os
from importlib.util import decode_source
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from geomsan.model.settings import Settings
from geomsan.render import context
from geomsan.render.context import Conversion

_HELD = "data-gs-href"


def snippet_name(settings: Settings, path: str) -> str | None:
    """A path from the project's root as one from the snippets folder, if it is in there."""
    folder, file = (
        Path(os.path.abspath(Path(settings.root, p))) for p in (settings.snippets, path)
    )
    return file.relative_to(folder).as_posix() if folder in file.parents else None


def is_inside_snippets(settings: Settings, path: str) -> bool:
    """Whether a path from the project's root leads into the folder, once links are followed."""
    folder, file = (Path(settings.root, p).resolve() for p in (settings.snippets, path))
    return folder in file.parents


def snippet_uri(name: str) -> str:
    return f"snippets/{name}.html"


def snippet_title(settings: Settings, name: str) -> str:
    return f"{os.path.basename(os.path.abspath(Path(settings.root, settings.snippets)))}/{name}"


def read_snippet(settings: Settings, name: str) -> str:
    """Raises `ValueError` with the reason why the file cannot be published."""
    file = Path(settings.root, settings.snippets, name)
    if not is_inside_snippets(settings, os.path.join(settings.snippets, name)):
        raise ValueError("leads out of the snippets folder")
    if not file.is_file():
        raise ValueError("is not a file")
    try:
        return decode_source(file.read_bytes())
    except OSError, SyntaxError, UnicodeError:
        raise ValueError("cannot be read as text") from None


def snippet_href(conversion: Conversion, name: str, anchor: str = "", link: str = "") -> str:
    """Has the file published. `link` is the link to it as the page writes it, if it does."""
    conversion.snippets[name] = link or conversion.snippets.get(name, "")
    return conversion.href(quote(snippet_uri(name))) + (anchor and f"#{anchor}")


class HoldSnippetLinks(Treeprocessor):
    """Before MkDocs looks at the links, since it would warn of any that leave the docs folder."""

    def run(self, root: Element) -> None:
        conversion = context.current()
        if not (conversion and conversion.checked and conversion.site.has_origins):
            return
        site, folder = conversion.site, os.path.dirname(conversion.checked.page.path)
        for link in root.iter("a"):
            written = link.get("href", "")
            if not written or written.startswith(("/", "#")) or ":" in written.partition("/")[0]:
                continue
            parts = urlsplit(written)
            path = os.path.abspath(Path(site.settings.root, folder, unquote(parts.path)))
            # Pages and images stay MkDocs', even where the two folders overlap.
            if Path(path).is_relative_to(site.docs) and not path.endswith(".py"):
                continue
            if name := snippet_name(site.settings, path):
                link.set(_HELD, snippet_href(conversion, name, parts.fragment, written))
                link.set("href", "")


class ReleaseSnippetLinks(Treeprocessor):
    def run(self, root: Element) -> None:
        for link in root.iter("a"):
            if href := link.attrib.pop(_HELD, None):
                link.set("href", href)
