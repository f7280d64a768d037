"""Turns links between pages into links within the one document."""

import posixpath
from urllib.parse import quote, unquote, urljoin, urlsplit

from geomsan.export.document.tree import Attributes, Node, link


def within_site(address: str, page_url: str, site_url: str) -> tuple[str, str] | None:
    """The path from the root of the site, and the anchor. None if it leads elsewhere."""
    root = site_url or "https://site.invalid/"
    try:
        whole = urlsplit(urljoin(urljoin(root, page_url), address))
    except ValueError:
        return None
    base = urlsplit(root)
    if whole[:2] != base[:2] or not whole.path.startswith(base.path):
        return None
    return unquote(whole.path[len(base.path) :]), unquote(whole.fragment)


def page_key(path: str) -> str:
    return posixpath.normpath("/" + path.removesuffix("index.html"))


class Addresses:
    """An anchor gets a name only if something leads to it."""

    def __init__(self, site_url: str) -> None:
        self.site_url = site_url
        self._anchors: dict[tuple[str, str], Attributes] = {}
        self._links: list[tuple[Node, str, str]] = []
        self._count = 0

    def add_anchor(self, page_url: str, anchor: str, marks: Attributes) -> None:
        """With the anchor "", the start of the page."""
        self._anchors.setdefault((page_key(unquote(page_url)), anchor), marks)

    def name(self, marks: Attributes) -> str:
        if not marks[0]:
            self._count += 1
            marks[0] = f"at{self._count}"
        return str(marks[0])

    def link(self, inlines: list[Node], address: str, page_url: str, role: str = "") -> Node:
        self._links.append((made := link(inlines, "", role), address, page_url))
        return made

    def resolve(self) -> None:
        """A link to what is neither in the document nor on the web is left as its words."""
        for element, address, page_url in self._links:
            if target := self._target(address, page_url):
                element["c"][2][0] = target
            else:
                element["t"], element["c"] = "Span", [["", [], []], element["c"][1]]

    def _target(self, address: str, page_url: str) -> str:
        if inside := within_site(address, page_url, self.site_url):
            page = page_key(inside[0])
            if marks := self._anchors.get((page, inside[1])) or self._anchors.get((page, "")):
                return f"#{self.name(marks)}"
        try:
            whole = urljoin(self.site_url and urljoin(self.site_url, page_url), address.strip())
            is_usable = urlsplit(whole).scheme in ("http", "https", "ftp", "mailto", "tel")
        except ValueError:
            return ""
        return quote(whole, safe="%/:?#@!$&'()*+,;=") if is_usable else ""
