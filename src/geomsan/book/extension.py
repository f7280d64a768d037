"""The book's Markdown extension.

It sees one page and nothing else. Numbers, references, citations and terms are left in the HTML
as empty slots, which `geomsan.book.volume` fills once every page is known.
"""

import unicodedata
from typing import Any

from markdown import Markdown
from markdown.extensions.toc import slugify_unicode
from pymdownx.blocks import BlocksExtension, BlocksProcessor

from geomsan.book import blocks, formulas, mentions
from geomsan.book.labels import labels_for
from geomsan.render.context import report


class BookExtension(BlocksExtension):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        self.config = {
            "language": ["en", "The language of the labels"],
            "speakers": [[], "Who speaks in dialogues; the first is the teacher"],
            "macros": [{}, "TeX macros, by their names"],
            "terms": [False, "Whether [[term]] marks a glossary term"],
        }
        super().__init__(**options)

    def extendMarkdownBlocks(self, md: Markdown, block_mgr: BlocksProcessor) -> None:
        formulas.register(md, report, self.getConfig("macros"))
        mentions.register(md, terms=self.getConfig("terms"))
        labels = labels_for(self.getConfig("language"))
        blocks.register(md, block_mgr, labels, self.getConfig("speakers"))


def makeExtension(**options: Any) -> BookExtension:
    return BookExtension(**options)


def slugify(heading: str, separator: str) -> str:
    """An anchor that keeps Hangul, however the heading's file was normalised."""
    return slugify_unicode(unicodedata.normalize("NFKC", heading), separator)


def slugify_as_selector(heading: str, separator: str) -> str:
    """The default theme's script uses anchors as CSS selectors, and dies on a leading digit."""
    slug = slugify(heading, separator)
    return "_" * slug[:1].isdigit() + slug
