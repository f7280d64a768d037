"""Puts the pages together under their chapters, and adds the index."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import groupby

from geomsan.book.book import Book, BookPage, Chapter
from geomsan.export.document import pictures, tree
from geomsan.export.document.addresses import Addresses
from geomsan.export.document.places import Spot
from geomsan.export.document.reader import Reader
from geomsan.export.document.tree import Node, attributes, div, link, node, span, text
from geomsan.export.document.value import Document
from geomsan.export.site import Site
from geomsan.model.findings import CannotRun

_NUMBERED = re.compile(r"(\d+(?:\.\d+)*\.?|제? ?\d+ ?장|Chapter \d+[.:]?) ")
_INDEX_PAGE = re.compile(r"(?:^|/)(?:index|README)\.\w+$")
_INITIALS = "ㄱㄱㄴㄷㄷㄹㅁㅂㅂㅅㅅㅇㅈㅈㅊㅋㅌㅍㅎ"  # A doubled one is listed under its single.


def document_of(book: Book, site: Site) -> Document:
    options = site.options
    subtitle = site.description if options.subtitle is None else options.subtitle
    authors = options.author or ((site.author,) if site.author else ())
    document = Document(book.title, subtitle, authors, book.language)
    document.note_characters("".join([book.title, subtitle, *authors]), Spot.at(site.configuration))
    if options.cover:
        try:
            document.cover = pictures.from_file((site.root / options.cover).read_bytes())
        except (OSError, pictures.NoPicture) as error:
            raise CannotRun(f"cannot use the cover {options.cover}: {error}") from None
    assembly = _Assembly(book, site, document)
    document.blocks = assembly.items([*book.contents, *book.pages], 1)
    if not document.blocks:
        raise CannotRun("`export.exclude` leaves no page to export")
    document.blocks += assembly.index()
    assembly.addresses.resolve()
    return document


class _Assembly:
    def __init__(self, book: Book, site: Site, document: Document) -> None:
        self.book, self.site, self.document = book, site, document
        self.addresses = Addresses(site.url)
        self.seen: set[str] = set()
        self.uses: dict[str, list[Node]] = {}  # Links to where each term is used, by its anchor.

    def items(self, items: Iterable[Chapter | BookPage], level: int) -> list[Node]:
        blocks = []
        for item in items:
            if isinstance(item, BookPage):
                blocks += self._page(item, level)
            else:
                blocks += self._chapter(item, level)
        return blocks

    def _chapter(self, chapter: Chapter, level: int) -> list[Node]:
        """A chapter's own index page is its opening."""
        first, opening = chapter.items[0] if chapter.items else None, []
        if isinstance(first, BookPage) and (
            _INDEX_PAGE.search(first.path) or first.title == chapter.title
        ):
            opening = self._page(first, level, chapter.title)
        rest = self.items(chapter.items, level + 1)
        if rest and not opening:
            self.document.note_characters(chapter.title, Spot.at(self.site.configuration))
            opening = [self._titled(node("Header", 1, attributes(), [text(chapter.title)]), level)]
        if len(opening) == 1 and rest and "list" in rest[0]["c"][1][1]:
            rest[0]["c"][1][1].remove("list")  # It already starts a page.
        return opening + rest

    def _page(self, page: BookPage, level: int, chapter: str = "") -> list[Node]:
        source = self.site.sources[page.url]
        patterns = (p + "*" * p.endswith("/") for p in self.site.options.exclude)
        if page.url in self.seen or any(fnmatchcase(source, p.lstrip("/")) for p in patterns):
            return []
        self.seen.add(page.url)
        blocks = Reader(self.book, page, self.document, self.addresses, self.site).read()
        headings = [each for each in tree.walk(blocks) if each["t"] == "Header"]
        own = next((b for b in blocks if b["t"] == "Header" and b["c"][0] == 1), None)
        # The navigation's title wins where only it has the chapter's number.
        is_renamed = _NUMBERED.match(chapter) and own and not _NUMBERED.match(tree.plain(own))
        title = own or node("Header", 1, attributes(), [])
        # A home page is headed by the book's title, which the title page has already given.
        is_home = own and tree.plain(own) == self.book.title != page.title
        if not own or is_renamed or is_home:
            words = chapter or page.title
            self.document.note_characters(words, Spot.at(self.site.configuration))
            if own and not is_home and tree.plain(own) not in chapter:
                title = node("Header", 1, attributes(), [])
            title["c"][2] = [text(words)]
        for heading in headings:
            heading["c"][0] = min(level + max(heading["c"][0] - 1, 1), 6)
            self.addresses.name(heading["c"][1])
        blocks = [self._titled(title, level), *(block for block in blocks if block is not title)]
        if any(tree.role_of(block) in ("glossary", "bibliography") for block in tree.walk(blocks)):
            title["c"][1][1].append("list")
        self.addresses.add_anchor(page.url, "", title["c"][1])
        self._note_terms(blocks, tree.plain(title))
        return blocks

    def _titled(self, heading: Node, level: int) -> Node:
        """The heading of a chapter or a page, with its number set apart."""
        _, marks, inlines = heading["c"]
        heading["c"][0] = min(level, 6)
        marks[1].append("page")
        self.addresses.name(marks)
        if inlines and inlines[0]["t"] == "Str" and (found := _NUMBERED.match(inlines[0]["c"])):
            inlines[:1] = [span("number", [text(found[1])]), text(found.string[found.end(1) :])]
        return heading

    def _note_terms(self, blocks: Sequence[Node], title: str) -> None:
        found = _NUMBERED.match(title)
        for element in tree.walk(list(blocks)):
            if element["t"] == "Span" and tree.role_of(element) == "term":
                place = link(
                    [text(found[1] if found else title)], f"#{self.addresses.name(element['c'][0])}"
                )
                self.uses.setdefault(tree.pairs_of(element)["term"], []).append(place)

    def index(self) -> list[Node]:
        """Each term under its own name and its English one, with every use that the text marks."""
        entries = []
        for term in self.book.terms.values():
            if uses := self.uses.get(term.anchor):
                names = dict.fromkeys(filter(None, (term.name, term.english)))
                self.document.note_characters("".join(names), Spot.at(*term.range))
                entries += [(name, uses) for name in names]
        if not entries:
            return []
        is_korean = self.book.language == "ko"
        entries.sort(key=lambda e: (_initial(e[0]).isascii() == is_korean, _sort_key(e[0])))
        blocks = []
        for initial, group in groupby(entries, lambda entry: _initial(entry[0])):
            blocks.append(div("title", [node("Para", [text(initial)])]))
            for name, uses in group:
                blocks.append(
                    div("entry", [node("Para", [text(f"{name} "), span("places", uses)])])
                )
        title = node("Header", 1, attributes(), [text(self.document.words.index_title)])
        return [self._titled(title, 1), div("index", blocks)]


def _sort_key(name: str) -> str:
    return unicodedata.normalize("NFD", "".join(name.casefold().split()))


def _initial(name: str) -> str:
    first = _sort_key(name)[0]
    return _INITIALS[ord(first) - 0x1100] if "\u1100" <= first <= "\u1112" else first.upper()
