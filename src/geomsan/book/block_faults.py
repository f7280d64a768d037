"""pymdownx.blocks prints a block it rejects as text, and lets an open one run to the end."""

import difflib
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from pymdownx.blocks import BlocksProcessor

from geomsan.model.constructs import Fault
from geomsan.reading.slashes import SlashBlock, slash_blocks
from geomsan.render.context import current, report

_SLIDERS = "explore"  # The other plugin's block.
_USAGE = {
    "problem": "its options are `id: prb-name` and `killer: true`, indented by four spaces",
    **dict.fromkeys(
        ("definition", "theorem", "lemma", "example"),
        "its one option is `id: name`, indented by four spaces",
    ),
    "proof": "it takes a title and no options",
    "solution": "it takes a title and no options",
    "dialogue": "it takes no title and no options",
    "glossary": "it takes no title and no options",
    "bibliography": "it takes no title and no options",
    "figure-caption": "write `/// figure-caption | #fig-name`",
    "table-caption": "write `/// table-caption | #tbl-name`",
}


class BlockFaults(Treeprocessor):
    def __init__(self, md: Markdown, manager: BlocksProcessor) -> None:
        super().__init__(md)
        self.manager = manager

    def run(self, root: Element) -> None:
        for paragraph in root.iter("p"):
            for block in slash_blocks(paragraph.text or ""):
                if block.name != _SLIDERS and block.opener[4].lstrip()[:1] in ("", "|"):
                    report(self._rejection(block))
        lines = self.md.lines if self.manager.stack else []  # type: ignore[attr-defined]
        for block in slash_blocks("\n".join(lines)):
            if block.name in _USAGE and not block.end:
                message = f"this `{block.name}` block is not closed by its line of slashes"
                report(Fault("open-block", block.name, "bad-block", message))
                self._show_in_preview(block.name, message)

    def _show_in_preview(self, name: str, message: str) -> None:
        conversion = current()
        entry = next((each for each in self.manager.stack if name == each.block.NAME), None)
        if conversion and conversion.site.settings.preview and entry and entry.el in entry.parent:
            cause = Element("p", {"class": "gs-failure", "data-search-exclude": "true"})
            cause.text = message
            entry.parent.insert(list(entry.parent).index(entry.el), cause)

    def _rejection(self, block: SlashBlock) -> Fault:
        name, better = block.name, ""
        if name in _USAGE:
            message = f"malformed `{name}` block: {_USAGE[name]}"
        elif name in self.manager.blocks:
            message = f"malformed block `{name}`"
        else:
            better = "".join(difflib.get_close_matches(name, self.manager.blocks, n=1, cutoff=0.8))
            message = f"unknown block `{name}`" + (better and f"; did you mean `{better}`?")
        return Fault("block", block.key, "bad-block", message, better)
