"""The Markdown extension that puts a checked page's results in place."""

import os
import re
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.blockprocessors import ListIndentProcessor, OListProcessor, UListProcessor
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import HTML_PLACEHOLDER_RE

from geomsan.model import marks
from geomsan.patches.markdown import take_includes
from geomsan.reading import constructs
from geomsan.render import context
from geomsan.render.context import Conversion
from geomsan.render.origins.snippets import HoldSnippetLinks, ReleaseSnippetLinks
from geomsan.render.prepare import prepare
from geomsan.render.raw_ties import RawTies
from geomsan.render.sliders.regions import ExploreExtension
lazy from geomsan.reading.notebooks.notebook import Options
lazy from geomsan.render.directives import Directives
lazy from geomsan.render.mounted_links import MountedLinks

_AUTOMATIC = [name.strip() for name in os.environ.get("MARKDOWN_EXEC_AUTO", "").split(",")]
_DRAWN = "|".join(["tree", "pyodide", *map(re.escape, filter(None, _AUTOMATIC))])
_MAY_BE_OURS = re.compile(rf"\] ?\{{|exec|8<-|/// *(?:explore|tied)|[`~][ {{.]*(?:{_DRAWN})")
# A `<span>` would end an SVG drawing, or be shown as text.
_TAKES_NO_SPAN = re.compile(r"<(?:text|tspan|textarea|title)\b[^<>]*+>[^<]*+")
_TAG_WITH_MARK = re.compile(r"<[^<>\ufdd0]*+\ufdd0[^<>]*+>")


class _Prepare(Preprocessor):
    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        # The reader expands includes itself, so pymdownx.snippets gets only what it has not read.
        self.include = take_includes(md)

    def run(self, lines: list[str]) -> list[str]:
        conversion = context.current()
        if conversion is None:
            return self.include(lines)
        text = "\n".join(lines)
        if text == conversion.markdown:
            conversion.markdown = None
            if "mkdocstrings" in (blocks := self.md.parser.blockprocessors):
                blocks.register(Directives(self.md, conversion), "geomsan_directives", 75.1)
            return prepare(conversion.checked, conversion).split("\n")
        if not _MAY_BE_OURS.search(text):
            if constructs.HINT.search(text):
                conversion.read(text)
            return self.include(lines)
        return prepare(conversion.fragment(text), conversion).split("\n")


class _SilentBlocks(Treeprocessor):
    """A block that shows nothing leaves no paragraph, so a heading below it is still the title."""

    def run(self, root: Element) -> None:
        stash = self.md.htmlStash.rawHtmlBlocks
        previous = None
        for element in list(root):
            placeholder = HTML_PLACEHOLDER_RE.fullmatch(element.text or "")
            is_block = placeholder and element.tag == "p" and not len(element)
            if not (placeholder and is_block and stash[int(placeholder[1])] == ""):
                previous = element
                continue
            root.remove(element)
            if previous is None:  # Its place is still marked.
                root.text = (root.text or "") + placeholder[0]
            else:
                previous.tail = (previous.tail or "") + placeholder[0]


class _ShowMarks(Postprocessor):
    """Also run on each heading by the contents and the title, which then drop the tags."""

    def run(self, text: str) -> str:
        conversion = context.current()
        if conversion is None or not marks.ANY.search(text):
            return text
        return show_marks(text, conversion)


def show_marks(html: str, conversion: Conversion) -> str:
    def bare(number: int, text: str) -> str:
        conversion.published.add(number)
        return text

    def tagged(number: int, text: str) -> str:
        mark = conversion.marks[number]
        return f"{mark.opening}{bare(number, text)}{mark.closing}"

    def without_marks(tag: re.Match[str]) -> str:
        plain = marks.replace(tag[0], bare)
        if not conversion.regions:
            return plain
        number = conversion.tags.setdefault(tag[0], len(conversion.tags))
        return re.sub(r"^<\w[^\s/>]*", rf'\g<0> data-gs-tag="{number}"', plain)

    def bare_if_still(number: int, text: str) -> str:
        mark = conversion.marks[number]
        is_still = mark.tie and mark.checked.plan.region_at(mark.tie.start) is None
        return bare(number, text) if is_still else tagged(number, text)

    html = _TAG_WITH_MARK.sub(without_marks, html)
    html = _TAKES_NO_SPAN.sub(lambda text: marks.replace(text[0], bare_if_still), html)
    return marks.strip(marks.replace(html, tagged))


def _read_as_jupyter(md: Markdown) -> None:
    """A cell is translated for Python-Markdown's own lists, which an extension may replace."""
    blocks = md.parser.blockprocessors
    if not all(
        type(blocks[name]).__module__.startswith("markdown.") for name in ("ulist", "indent")
    ):
        blocks.register(ListIndentProcessor(md.parser), "indent", 90)
        blocks.register(OListProcessor(md.parser), "olist", 40)
        blocks.register(UListProcessor(md.parser), "ulist", 30)


def _adapt_to_notebook(md: Markdown, options: Options) -> None:
    if options.has_jupyters_markdown:
        _read_as_jupyter(md)
    if "markdown_block" not in md.parser.blockprocessors:
        md.registerExtensions(["md_in_html"], {})
    if options.mounts:
        md.treeprocessors.register(MountedLinks(md), "geomsan_mounted_links", 0.4)


class GeomsanExtension(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        if conversion := context.current():
            md.geomsan_recipe = conversion.site.recipe  # type: ignore[attr-defined]
            if conversion.notebook:
                _adapt_to_notebook(md, conversion.notebook)
        md.preprocessors.register(_Prepare(md), "geomsan", 32)
        md.treeprocessors.register(RawTies(md), "geomsan_raw_ties", 9)
        md.treeprocessors.register(HoldSnippetLinks(md), "geomsan_hold_links", 0.5)
        md.treeprocessors.register(ReleaseSnippetLinks(md), "geomsan_release_links", -0.5)
        md.treeprocessors.register(_SilentBlocks(md), "geomsan_silent_blocks", 3)
        md.postprocessors.register(_ShowMarks(md), "geomsan_marks", 15)
        ExploreExtension().extendMarkdown(md)
