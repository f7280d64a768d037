"""A page's images and charts, and what it holds that paper cannot."""

import base64
import re
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborNode

from geomsan.book.book import BookPage
from geomsan.book.places import LIVE_TAGS
from geomsan.export.document import pictures
from geomsan.export.document.addresses import Addresses, within_site
from geomsan.export.document.pictures import NoPicture, Picture
from geomsan.export.document.places import Spot
from geomsan.export.document.tree import Node, attributes, div, node, text
from geomsan.export.document.value import Document
from geomsan.export.fonts import SANS, SANS_FOLDER
from geomsan.export.site import Site

_LIVE_CLASSES = {"mermaid": "a Mermaid diagram", "pyodide": "a Pyodide editor"}
_WAY_OUT = "give it the class `gs-screen-only` to leave it out"
_ICONS = {"twemoji", "emojione", "gemoji"}


def classes_of(element: LexborNode) -> list[str]:
    return (element.attributes.get("class") or "").split() if element.is_element_node else []


def lacks_paper_form(element: LexborNode) -> bool:
    classes = classes_of(element)
    if element.tag in LIVE_TAGS or _LIVE_CLASSES.keys() & classes:
        return True
    if element.tag == "input":
        return element.attributes.get("type") not in ("checkbox", "radio", "hidden")
    is_output = element.attributes.get("data-gs-part") == "output" or "gs-cell-output" in classes
    return is_output and _is_drawn_by_script(element)


def _is_drawn_by_script(output: LexborNode) -> bool:
    scripts = output.css("script")
    if not scripts or output.css_first(".gs-chart, svg, img"):
        return False
    written = "".join(output.text().split())
    return len(written) == sum(len("".join(script.text().split())) for script in scripts)


def chart_picture(chart: LexborNode) -> Picture | None:
    script = chart.css_first("script")
    if not script or chart.attributes.get("data-gs-chart") != "vega-lite":
        return None
    return pictures.from_vega_lite(script.text(), str(SANS_FOLDER), SANS)


class Media:
    def __init__(
        self, page: BookPage, document: Document, addresses: Addresses, site: Site
    ) -> None:
        self.page, self.document, self.addresses, self.site = page, document, addresses, site

    def refuse(self, element: LexborNode, spot: Spot) -> None:
        known = [name for name in classes_of(element) if name in _LIVE_CLASSES]
        if known:
            what = _LIVE_CLASSES[known[0]]
        else:
            what = "output that a script draws" if element.tag == "div" else f"`<{element.tag}>`"
        message = f"{what} has no form on paper; {_WAY_OUT}"
        self.document.findings += spot.findings("no-paper-form", message)

    def image(self, element: LexborNode, spot: Spot) -> list[Node]:
        marks = element.attributes
        address, alt = marks.get("src") or "", marks.get("alt") or marks.get("aria-label") or ""
        is_icon = any(_ICONS & set(classes_of(e)) for e in (element, element.parent) if e)
        if is_icon and element.tag == "img":  # An emoji, whose picture is on another host.
            self.document.note_characters(alt, spot)
            return [text(alt)]
        try:
            if element.tag == "svg":
                picture = pictures.from_markup(element.html or "")
                is_plain = bool(element.parent and "gs-figure" in classes_of(element.parent))
                picture = picture._replace(is_plain=is_plain)
            else:
                picture = pictures.from_file(self._content(address))._replace(address=address)
        except NoPicture as reason:
            self.document.findings += spot.picture_findings(str(reason), address)
            return []
        if is_icon:
            return [self._placed(picture.at_width(10), alt, spot, "icon")]
        styled = re.search(r"(?<![\w-])width:([^;]*)", marks.get("style") or "")
        width = (styled[1].strip() if styled else marks.get("width")) or ""
        if share := re.fullmatch(r"(\d+(?:\.\d+)?)%", width):
            width = f"{float(share[1]) * 3.8}pt"  # Of a usual line.
        height = pictures.points(marks.get("height")) * picture.width / picture.height
        wanted = pictures.points(width) or height or picture.width
        return [self._placed(picture.at_width(wanted), alt, spot)]

    def chart(self, element: LexborNode, spot: Spot) -> list[Node]:
        alt = element.attributes.get("aria-label") or ""
        if picture := chart_picture(element):
            return [div("picture", [node("Para", [self._placed(picture, alt, spot)])])]
        self.document.note_characters(alt, spot)
        inlines = [text(alt)]
        if self.site.url:
            address = self.site.url + self.page.url
            words = [text(self.document.words.chart)]
            inlines += [node("LineBreak"), node("Link", attributes(), words, [address, ""])]
        return [div("note", [node("Para", inlines)])]

    def _placed(self, picture: Picture, alt: str, spot: Spot, role: str = "") -> Node:
        self.document.note_characters(picture.words, spot)
        self.document.pictures.append((picture, spot))
        marks = attributes(role, index=len(self.document.pictures) - 1)
        return node("Image", marks, [text(" ".join(alt.split()))] if alt else [], ["", ""])

    def _content(self, address: str) -> bytes:
        if address.startswith("data:"):
            kind, _, data = address.partition(",")
            try:
                return (
                    base64.b64decode(data) if kind.endswith(";base64") else unquote_to_bytes(data)
                )
            except ValueError:
                raise NoPicture("its data is malformed") from None
        if not (inside := within_site(address, self.page.url, self.site.url)):
            raise NoPicture(f"it is on another site; save it beside the page, or {_WAY_OUT}")
        if not (file := self.site.files.get(inside[0])):
            raise NoPicture("the site has no such file")
        try:
            return file.read()
        except OSError as error:
            raise NoPicture(f"it cannot be read: {error.strerror}") from None
