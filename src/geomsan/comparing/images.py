"""The image files that a page shows, which code may have drawn."""

import mimetypes
import re
from collections.abc import Callable, Iterator
from urllib.parse import quote, unquote, urljoin

from markdown import markdown
from selectolax.lexbor import LexborHTMLParser, LexborNode

from geomsan.book.book import BookPage
from geomsan.book.places import OutsideCode, Places
from geomsan.comparing import shown
from geomsan.comparing.views import Item, other_positions
from geomsan.model.findings import Place
from geomsan.model.results import Output


def images_of(
    page: BookPage, source: str, read: Callable[[str], bytes], outside_code: OutsideCode
) -> Iterator[Item]:
    """`source` is the page's path in the docs folder, and `read` takes a path on the site."""
    seen = set()
    for base, address, place in _addresses(page, source, outside_code):
        if re.match(r"[\w+.-]+:|//", address):
            continue
        path = unquote(urljoin(f"/{base}", re.split("[#?]", address)[0])).lstrip("/")
        kind = mimetypes.guess_type(path)[0] or ""
        if path in seen or not kind.startswith("image/"):
            continue
        seen.add(path)
        try:
            data = read(path)
        except OSError, ValueError:
            continue
        if kind == "image/svg+xml":
            image = shown.drawing(data.decode(errors="replace"), "")
        else:
            image = shown.picture(shown.data_uri(kind, data), "")
        yield Item("figure", place, path, image, context=path)


def _addresses(
    page: BookPage, source: str, outside_code: OutsideCode
) -> Iterator[tuple[str, str, Place]]:
    """Each with what it is relative to, and where it is written."""
    if body := _with_images(page.html):
        places = Places(page, body, outside_code)
        for image, address in _images(body):
            yield page.url, address, places.around(image)()[0][0]
    # The page's HTML has the sliders only at their start.
    for index, block in enumerate(page.checked.page.blocks):
        place = page.checked.page.source.place(block.start)
        for outcome in other_positions(page.checked, index, block.start).values():
            if isinstance(outcome, Output) and not block.options["result"]:
                texts = [(page.url, outcome.text)]
                if "![" in outcome.text and not block.options["html"]:
                    texts += [(quote(source), markdown(outcome.text, extensions=["fenced_code"]))]
                for base, html in texts:
                    yield from ((base, each, place) for _, each in _images(_with_images(html)))


def _with_images(html: str) -> LexborNode | None:
    return LexborHTMLParser(f"<body>{html}").body if re.search("(?i)<img", html) else None


def _images(body: LexborNode | None) -> Iterator[tuple[LexborNode, str]]:
    for image in body.css("img, picture > source") if body else ():
        others = re.findall(r"(?:^|,)\s*([^\s,]+)", image.attributes.get("srcset") or "")
        for address in [image.attributes.get("src") or "", *others]:
            yield image, address.strip()
