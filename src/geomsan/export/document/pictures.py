"""Figures, images and charts as files that need no browser."""

import io
import json
import re
from typing import Any, NamedTuple
from xml.etree import ElementTree

lazy from PIL import Image, ImageOps

_SVG = "{http://www.w3.org/2000/svg}"
_POINTS = {"": 0.75, "px": 0.75, "pt": 1, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "em": 10}


class NoPicture(Exception):
    """Why it cannot be drawn."""


class Picture(NamedTuple):
    data: bytes
    suffix: str  # svg, png or jpg.
    width: float  # In points.
    height: float
    words: str = ""  # What an SVG leaves to the fonts.
    address: str = ""
    is_plain: bool = False  # matplotlib's SVG, which any reader draws.

    def at_width(self, width: float) -> Picture:
        return self._replace(width=width, height=self.height * width / self.width)


def points(length: str | None) -> float:
    """0 for a length that depends on its surroundings."""
    found = re.fullmatch(r"\s*(\d*\.?\d+)\s*([a-z]*)\s*", length or "")
    return float(found[1]) * _POINTS.get(found[2], 0) if found else 0


def from_file(data: bytes) -> Picture:
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return _from_svg(data)
    try:
        with Image.open(io.BytesIO(data)) as image:
            image.load()
            upright = ImageOps.exif_transpose(image)
            suffix = "jpg" if image.format == "JPEG" else "png"
            if image.format not in ("JPEG", "PNG"):
                upright.convert("RGBA").save(buffer := io.BytesIO(), "PNG")
                data = buffer.getvalue()
            return Picture(data, suffix, upright.width * 0.75, upright.height * 0.75)
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        raise NoPicture("it is not an image that can be read") from None


def from_markup(svg: str) -> Picture:
    return _from_svg(standalone(svg).encode())


def standalone(svg: str) -> str:
    """An SVG that stood in a page, and took its ink and paper from there."""
    svg = svg.replace("var(--gs-paper, #fff)", "#fff").replace("&nbsp;", "\xa0")
    svg = re.sub(r"<path(?![^>]* d=)", '<path d=""', svg)  # As matplotlib draws a space.
    tag, rest = _opening(svg)
    tag = re.sub(r' (?:xmlns(?::xlink)?|role|class|(?:aria|data)-[\w-]+)="[^"]*"', "", tag)
    spaces = f' xmlns="{_SVG[1:-1]}" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"{tag}{spaces}>{rest}"


def _opening(svg: str) -> list[str]:
    tag = re.match(r'(?:[^">]++|"[^"]*+")*+', svg)
    assert tag
    return [tag[0], svg[tag.end() + 1 :]]


def _from_svg(data: bytes) -> Picture:
    try:
        root = ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise NoPicture(f"its SVG is malformed: {error}") from None
    if root.tag != f"{_SVG}svg":
        raise NoPicture("it is not an image that can be read")
    for parent in root.iter():
        if parent.tag != f"{_SVG}switch" and parent.find(f"{_SVG}foreignObject") is not None:
            raise NoPicture("its SVG holds HTML, which only a browser draws")
    for image in root.iter(f"{_SVG}image"):
        address = next((v for k, v in image.attrib.items() if k.endswith("href")), "")
        if not address.strip().startswith("data:"):
            raise NoPicture(f"its SVG needs another file, {address}")
    box = [points(n.lstrip("-")) for n in root.get("viewBox", "").replace(",", " ").split()[2:]]
    across, down = box if len(box) == 2 and all(box) else (225, 112.5)
    width, height = points(root.get("width")), points(root.get("height"))
    width = width or (height * across / down if height else across)
    words = "".join(words for each in root.iter(f"{_SVG}text") for words in each.itertext())
    return Picture(data, "svg", width, height or width * down / across, words)


def from_vega_lite(specification: str, fonts: str, font: str) -> Picture | None:
    """None if vl-convert is not installed, or cannot draw it without a network."""
    try:
        import vl_convert
    except ImportError:
        return None
    try:
        chart = json.loads(specification)
        if _fetches(chart):
            return None
        vl_convert.register_font_directory(fonts)
        svg = vl_convert.vegalite_to_svg(chart, config={"font": font}, allowed_base_urls=[])
        return _from_svg(svg.encode())
    except ValueError, NoPicture:
        return None


def _fetches(part: Any) -> bool:
    if isinstance(part, dict):
        rest = (value for name, value in part.items() if name not in ("datasets", "values"))
        return "url" in part or any(map(_fetches, rest))
    return isinstance(part, list) and any(map(_fetches, part))
