"""Each page as Markdown. One keeps its author's own text unless it needs the book's markup."""

import base64
import hashlib
import posixpath
import re
from collections.abc import Iterator
from html import escape, unescape
from urllib.parse import quote, unquote, urlsplit

from selectolax.lexbor import LexborNode

from geomsan.book.book import Book, BookPage
from geomsan.export.copy.dialect import BLOCK_MARK, portable
from geomsan.export.document import pictures
from geomsan.export.document.addresses import page_key, within_site
from geomsan.export.document.media import chart_picture
from geomsan.export.document.value import words_for
from geomsan.export.markdown import parse, replace, slider_values
from geomsan.export.site import Site
from geomsan.model.page import Block, Page, Span, Splice, Tie, blanked, spliced
from geomsan.reading.slashes import slash_blocks
from geomsan.render.origins.snippets import snippet_uri

_BOOK_MARKUP = re.compile(
    r'class="gs-(?:number|ref|cite|term|dialogue|solution|proof|glossary|bibliography)"'
    r"| data-gs-section="
)
_FENCE = re.compile(r"[`~]{3,} *\{? *\.?([\w+#-]*)[^\n]*\n(.*)\n", re.DOTALL)
_EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp|svg)(?:\+xml)?;base64,(.*)", re.DOTALL)
_MARGIN = re.compile(r"(?:[ \t>]|(?:[-*+:]|\d+[.)]|\[\^[^\]]*\]:)[ \t])*+")
_FIGURES = "assets/figures"


def files_of(book: Book, site: Site) -> dict[str, bytes]:
    """By their paths in the new folder."""
    copy = _Copy(book, site)
    sources = set(site.sources.values())
    for file in site.files.values():
        if file.is_authors and file.source not in sources:
            copy.files[file.source] = file.read()
    for page in book.pages:
        text = site.front_matter[page.url] + _PageCopy(copy, page).text()
        copy.files[copy.pages[page_key(unquote(page.url))]] = f"{text.rstrip()}\n".encode()
    return copy.files


class _Copy:
    def __init__(self, book: Book, site: Site) -> None:
        self.book, self.site = book, site
        self.files: dict[str, bytes] = {}
        self.pages = {
            page_key(unquote(url)): _as_markdown(path) for url, path in site.sources.items()
        }
        self.renamed = {path for path in site.sources.values() if path != _as_markdown(path)}
        self.snippets = {snippet_uri(name): name for name in site.snippets}
        self.anchors: dict[str, set[str]] = {key: set() for key in self.pages}  # That are linked.
        for page in book.pages:
            for address in re.findall(r'<a (?:class="[^"]*" )?href="([^"]*#[^"]+)"', page.html):
                if inside := within_site(unescape(address), page.url, site.url):
                    self.anchors.get(page_key(inside[0]), set()).add(inside[1])

    def snippet_page(self, name: str) -> str:
        code = self.site.snippets[name].rstrip()
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        listing = f"# `{name}`\n\n{fence}{posixpath.splitext(name)[1][1:]}\n{code}\n{fence}\n"
        self.files[path := f"snippets/{name}.md"] = listing.encode()
        return path

    def figure(self, content: bytes, suffix: str) -> str:
        path = f"{_FIGURES}/{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
        self.files[path] = content
        return path


class _PageCopy:
    def __init__(self, copy: _Copy, page: BookPage) -> None:
        self.copy, self.page, self.read = copy, page, page.checked.page
        self.source = copy.site.sources[page.url]
        self.anchors = copy.anchors[page_key(unquote(page.url))]
        self.body = parse(page.html)

    def text(self) -> str:
        self._prepare()
        formulas = "".join(each.text() for each in self.body.css("data.gs-math annotation"))
        needs_book = (
            _BOOK_MARKUP.search(self.page.html)
            or any(name in formulas for name in self.copy.book.macros)
            or not "".join(self.anchors).isascii()  # Another generator would name it otherwise.
        )
        if needs_book or self.source in self.copy.renamed:
            return self._markdown(self.body)
        return spliced(self.read.source.text, list(self._edits()))

    def _markdown(self, element: LexborNode) -> str:
        return portable(element, self.copy.book.macros, self._address, self.anchors)

    def _prepare(self) -> None:
        """Figures become files, and listings get back their languages."""
        for element in reversed(self.body.css(".gs-colophon, .gs-anchor, [data-gs-origins]")):
            element.decompose()
        for svg in self.body.css(".gs-figure > svg"):
            # An image cannot take the ink of a dark page, so it brings its own paper.
            drawing = pictures.standalone(svg.html or "")
            drawing = re.sub(r"<svg ", '<svg style="background: #fff" ', drawing, count=1)
            self._replace_by_image(svg, drawing.encode(), "svg")
        for chart in self.body.css(".gs-chart"):
            if picture := chart_picture(chart):
                self._replace_by_image(chart, picture.data, "svg")
            else:
                site, words = self.copy.site, words_for(self.copy.book.language).chart
                link = site.url and f' <a href="{escape(site.url + self.page.url)}">{words}</a>'
                replace(chart, f"<p>{escape(chart.attributes.get('aria-label') or '')}{link}</p>")
        for image in self.body.css("img[src^='data:']"):
            if found := _EMBEDDED.fullmatch(image.attributes["src"] or ""):
                self._replace_by_image(image, base64.b64decode(found[2] + "=="), found[1])
        languages = dict(_fence_languages(self.read))
        for pre in self.body.css("pre"):
            is_diagram = "mermaid" in (pre.attributes.get("class") or "")
            language = "mermaid" if is_diagram else languages.get("".join(pre.text().split()))
            if language:
                pre.attrs["class"] = f"language-{language}"
        for element in self.body.css("[data-gs-executed]"):
            _mark_parts(element, self.read.blocks[int(element.attributes["data-gs-executed"] or 0)])

    def _replace_by_image(self, element: LexborNode, content: bytes, suffix: str) -> None:
        alt = element.attributes.get("aria-label") or element.attributes.get("alt") or ""
        path = self.copy.figure(content, suffix)
        address = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self.page.url}"))
        if element.tag == "img":
            element.attrs["src"] = address
        else:
            replace(element, f'<p><img src="{address}" alt="{escape(alt)}"></p>')

    def _address(self, address: str) -> str:
        """A link of the site as one between the files of the copy."""
        copy = self.copy
        is_relative = not re.match(r"[\w+.-]+:|/", address)
        if not (is_relative and (inside := within_site(address, self.page.url, copy.site.url))):
            return address
        path, anchor = inside
        if path in copy.snippets:
            return self._way_to(copy.snippet_page(copy.snippets[path]))
        target = copy.pages.get(page_key(path), path)
        way = "" if anchor and target == _as_markdown(self.source) else self._way_to(target)
        return way + (anchor and f"#{anchor.replace(' ', '%20')}")

    def _way_to(self, path: str) -> str:
        way = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self.source}"))
        return re.sub(r"[ ()%#?<>]", lambda found: quote(found[0]), way)

    def _edits(self) -> Iterator[Splice]:
        read, text = self.read, self.read.source.text
        shown = {e.attributes["data-gs-executed"]: e for e in self.body.css("[data-gs-executed]")}
        sliders = {
            e.attributes["data-gs-region"]: slider_values(e) for e in self.body.css(".gs-explore")
        }
        replaced = [block.span for block in read.blocks]
        for index, span in enumerate(replaced):
            element = shown.get(str(index))
            yield self._in_place(span, self._markdown(element) if element else "")
        regions = {read.source.line_index(r.start): str(n) for n, r in enumerate(read.regions)}
        for block in slash_blocks(blanked(text, read.fences)):
            if block.name in ("explore", "tied") and block.end:
                start = block.first_line[0]
                values = sliders.get(regions.get(read.source.line_index(start)))
                words = values and self._markdown(parse(f"<p><em>{escape(values)}</em></p>"))
                yield self._in_place((start, block.header_end), f"{words}\n" if words else "")
                yield text.rindex(block.opener[2], start, block.end), block.end, ""
                replaced.append((start, block.header_end))
        gone = blanked(text, replaced)
        for tie in read.ties:
            if tie.markup and gone[tie.start] == text[tie.start]:
                yield from tie.between("", "", text)
                yield from self._backslash(tie)
        for link in read.constructs:
            if link.kind == "link" and gone[slice(*link.span)] == text[slice(*link.span)]:
                yield from ((*link.span, new) for new in self._moved(link.name))

    def _backslash(self, tie: Tie) -> Iterator[Splice]:
        """Without its bracket, a tie that begins a line may begin a list or a quotation."""
        source = self.read.source
        start = source.line_starts[source.line_index(tie.start)]
        if tie.formula or not _MARGIN.fullmatch(source.text, start, tie.start):
            return
        words = source.text[tie.start + 1 : tie.text_end]
        if mark := BLOCK_MARK.match(words + source.text[tie.end : tie.end + 2]):
            at = tie.start + 1 + mark.end() if mark.end() < len(words) else tie.end
            yield at, at, "\\"

    def _moved(self, address: str) -> Iterator[str]:
        """The new address of a notebook or a snippet."""
        parts = urlsplit(address) if "//" not in address else None
        if not parts or parts.scheme or not parts.path:
            return
        path = posixpath.normpath(
            posixpath.join(posixpath.dirname(self.source), unquote(parts.path))
        )
        if path in self.copy.renamed:
            yield self._way_to(_as_markdown(path)) + (parts.fragment and f"#{parts.fragment}")
        elif path.startswith("../"):
            names = [name for name in self.copy.site.snippets if path.endswith(f"/{name}")]
            if names:
                yield self._way_to(self.copy.snippet_page(max(names, key=len)))

    def _in_place(self, span: Span, markdown: str) -> Splice:
        """Inside the same list item, quotation or admonition, and apart from its neighbours."""
        source = self.read.source
        before = source.text[source.line_starts[source.line_index(span[0])] : span[0]]
        margin = re.sub(r"[^>\t]", " ", before)
        above = source.text[max(0, span[0] - len(before) - 200) : span[0] - len(before)]
        is_cramped_above = not before.strip("> \t") and re.search(r"[^\s>][ \t]*\n\Z", above)
        is_cramped_below = re.compile(r"[ \t]*\n[ \t>]*[^\s>]").match(source.text, span[1])
        if not (markdown or before or is_cramped_above):
            blank = re.compile(r"\n*").match(source.text, span[1])
            return span[0], blank.end() if blank else span[1], ""
        markdown = "\n" * bool(is_cramped_above) + markdown + "\n" * bool(is_cramped_below)
        return *span, markdown.replace("\n", f"\n{margin}")


def _mark_parts(element: LexborNode, block: Block) -> None:
    for pre in element.css('[data-gs-part="source"] pre'):
        pre.attrs["class"] = f"language-{block.language}"
    for output in element.css('[data-gs-part="output"]'):
        if block.options["result"] not in ("", None, "ansi"):
            for pre in output.css("pre"):
                pre.attrs["class"] = f"language-{block.options['result']}"
        elif block.options["html"]:
            output.attrs["data-gs-verbatim"] = ""


def _fence_languages(page: Page) -> Iterator[tuple[str, str]]:
    """The site's HTML names no language. Each is found by its code, without white space."""
    for start, end in page.fences:
        if found := _FENCE.search(page.source.text, start, end):
            yield "".join(found[2].split()), found[1]


def _as_markdown(path: str) -> str:
    stem, suffix = posixpath.splitext(path)
    return path if suffix in (".md", ".markdown", ".mdown", ".mkdn", ".mkd") else f"{stem}.md"
