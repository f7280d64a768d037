"""Where in the author's files each part of a finished page is written.

HTML keeps no positions. The nth element of a kind and a key is the nth that the reader finds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import compress
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from geomsan.book.book import BookPage
from geomsan.model.findings import Range
from geomsan.model.page import TOP, Page, Span
from geomsan.reading.exhibits import Exhibit, Exhibits

type Locator = Callable[[], list[Range]]  # The text is read only once a place is asked for.
type OutsideCode = Callable[[Page, list[Span]], Callable[[Span], bool]]
_Key = tuple[str, str]

LIVE_TAGS = ("iframe", "video", "audio", "canvas", "embed", "object", "form", "select", "textarea")
_LIVE = ", ".join([*LIVE_TAGS, ".mermaid", ".pyodide"])
_FORMULAS = "data.gs-math, .arithmatex, math"
_PAIRED = f"{_LIVE}, {_FORMULAS}, .doc-object, img, source, svg, input, table:not(.highlighttable)"
# What is inside these is not the page's own text.
_OPAQUE = (
    f"{_FORMULAS}, [data-gs-executed], .doc-object, .gs-glossary, .gs-bibliography, .gs-colophon,"
    " .twemoji, svg, script, style"
)


class Places:
    def __init__(self, page: BookPage, body: LexborNode, outside_code: OutsideCode) -> None:
        """`body` is the page's HTML, before anything is taken out of it."""
        self._page, self._read, self._outside_code = page, page.checked.page, outside_code
        self._locators: dict[int, Locator] = {}
        self._shown: list[_Key] = []
        self._words: dict[str, list[tuple[str, bool]]] = {}
        opaque = {element.mem_id for element in body.css(_OPAQUE)}
        for element in body.css(f":is({_PAIRED})"):
            if opaque.isdisjoint(each.mem_id for each in _outwards(element.parent)):
                self._locators[element.mem_id] = partial(self._paired, len(self._shown))
                self._shown.append(_key_of(element))
        for element in body.css("[data-gs-executed]"):
            block = self._read.blocks[int(element.attributes["data-gs-executed"] or 0)]
            self._locators[element.mem_id] = partial(self._ranges, [block.span])
        if listed := body.css(".gs-glossary > [id], .gs-bibliography > [id]"):
            entries = {term.anchor: term.range for term in page.volume.terms.values()}
            entries |= {work.anchor: work.range for work in page.volume.works.values()}
            for element in listed:
                if entry := entries.get(element.id or ""):
                    self._locators[element.mem_id] = [entry].copy

    def own(self, element: LexborNode) -> Locator | None:
        return self._locators.get(element.mem_id)

    def around(self, element: LexborNode) -> Locator:
        """Its own, or that of the block, docstring or entry that holds it."""
        return next(filter(None, map(self.own, _outwards(element))), self.top)

    def top(self) -> list[Range]:
        return self._ranges([])

    def of_character(self, character: str, left_out: str) -> list[Range]:
        """In the page's own words, except within the elements that `left_out` selects."""
        if left_out not in self._words:
            self._words[left_out] = _words(self._page.html, f"{left_out}, {_LIVE}")
        written = self._characters.get(character, [])
        kept = [k for text, k in self._words[left_out] for _ in range(text.count(character))]
        return self._ranges(list(compress(written, kept)) if len(kept) == len(written) else written)

    def _ranges(self, spans: Sequence[Span]) -> list[Range]:
        """What an extension made up is in no file, and stands at the top of the page."""
        return [self._read.source.places(*span) for span in spans or [TOP]]

    def _paired(self, index: int) -> list[Range]:
        return self._ranges(self._spans[index])

    @cached_property
    def _characters(self) -> dict[str, list[Span]]:
        spans = defaultdict(list)
        for each in Exhibits(self._read).characters():
            spans[each.text].append(each.span)
        return spans

    @cached_property
    def _spans(self) -> list[list[Span]]:
        """For each of `_shown`."""
        found = [(k, each) for each in Exhibits(self._read).elements() if (k := _written_key(each))]
        starts = [(each.start, each.start + 1) for _, each in found]
        are_shown = map(self._outside_code(self._read, starts), starts)
        return _paired(self._shown, [(key, each.span) for key, each in compress(found, are_shown)])


def _words(html: str, left_out: str) -> list[tuple[str, bool]]:
    """Each run of the page's own text, and whether it is outside what `left_out` selects."""
    tree = LexborHTMLParser(f"<body>{html}")

    def without(selector: str) -> dict[int, str]:
        for element in reversed(tree.css(f":is({selector})")):
            element.decompose()
        nodes = tree.root.traverse(include_text=True) if tree.root else ()
        return {node.mem_id: text for node in nodes if (text := node.text_content)}

    shown, kept = without(_OPAQUE), without(left_out)
    return [(text, node in kept) for node, text in shown.items()]


def _outwards(element: LexborNode | None) -> Iterator[LexborNode]:
    while element:
        yield element
        element = element.parent


def _paired(shown: list[_Key], written: list[tuple[_Key, Span]]) -> list[list[Span]]:
    """Where conversion changed keys, those of a kind that are left over are paired in order.

    If a key is not written as often as it is shown, each element gets all of its places.
    """
    common = {key for key, _ in written}.intersection(shown)
    shown = [key if key in common else (key[0], "") for key in shown]
    spans = defaultdict(list)
    for key, span in written:
        spans[key if key in common else (key[0], "")].append(span)
    counts, paired = Counter(shown), []
    turns = {key: iter(spans[key]) for key, count in counts.items() if count == len(spans[key])}
    for key in shown:
        paired.append([next(turns[key])] if key in turns else spans[key] if key[1] else [])
    return paired


def _key_of(element: LexborNode) -> _Key:
    marks = element.attributes
    classes = (marks.get("class") or "").split()
    if "gs-math" in classes or element.tag == "math":
        tex = element.css_first("annotation")
        return _key("formula", tex.text() if tex else "")
    if "arithmatex" in classes:
        return _key("formula", element.text().strip()[2:-2])
    if "doc-object" in classes or "mermaid" in classes:
        return "mermaid" if "mermaid" in classes else "directive", ""
    if element.tag == "table":
        head = element.css_first("thead")
        return _key("table", head.text() if head else "")
    if element.tag == "img" and re.fullmatch(":.+:", name := marks.get("title") or ""):
        return "emoji", name
    if element.tag == "input":  # Task lists, tabs and sliders make their own.
        return "input", marks.get("type") or "text"
    return _key(str(element.tag), marks.get("src") or "")


def _written_key(exhibit: Exhibit) -> _Key | None:
    if exhibit.kind != "tag":
        return _key(exhibit.kind, exhibit.text)
    element = LexborHTMLParser(f"<body>{exhibit.text}").css_first(f":is({_PAIRED})")
    return _key_of(element) if element else None


def _key(kind: str, text: str) -> _Key:
    """Without what conversion changes: margins, braces, markup, the way to a file."""
    if kind in ("formula", "table"):
        return kind, re.sub(r"[\s{}>]" if kind == "formula" else r"[\W_]", "", text)
    return kind, unquote(text.rpartition("/")[2])
