"""A block whose output follows a slider: its source is converted once, its output each time."""

from functools import cached_property

lazy from markdown import Markdown
lazy from markdown_exec import code_block, markdown_config

from geomsan.model.page import Block
from geomsan.model.results import Failure, Outcome, Output
from geomsan.render.blocks import block_html, failure_html, figures_html, with_headings
from geomsan.render.context import Conversion
from geomsan.render.tied.blocks import as_shown

_OUTPUT = '<div class="gs-output-goes-here"></div>'


def _with(block: Block, **options: object) -> Block:
    return block._replace(options=block.options | options)


def _changing_part(block: Block) -> Block:
    """A console shows its source and its output as one listing."""
    return block if block.options["source"] == "console" else _with(block, source="")


def moving_block_html(block: Block, outcome: Outcome, md: Markdown, number: int) -> str:
    """At the start position, with an element around what the slider replaces."""
    output = block_html(_changing_part(block), outcome, md, number)
    html = f'<div class="gs-output" data-gs-block="{number}">{output!s}</div>'
    if block.options["source"] not in ("", "console"):
        frame = block_html(_with(block, result="", html=False), Output(_OUTPUT), md, number)
        html = str(frame).replace(_OUTPUT, html)
    return with_headings(html, output, md)


class Outputs:
    """Converts with one parser, where markdown-exec would set up a new one for each output."""

    def __init__(self, conversion: Conversion) -> None:
        self.conversion = conversion

    @cached_property
    def md(self) -> Markdown:
        extensions = dict.fromkeys([*(markdown_config.exts or ()), "tables", "md_in_html"])
        return Markdown(
            extensions=list(extensions), extension_configs=markdown_config.exts_config or {}
        )

    def html(self, number: int, outcome: Outcome) -> str:
        if not isinstance(outcome, Output):
            return failure_html(outcome.message if isinstance(outcome, Failure) else None)
        checked, index = self.conversion.blocks[number]
        block, shown = as_shown(checked.page, index, outcome)
        with self.conversion.showing(number, outcome):
            return self._html(_changing_part(block), shown, number)

    def _html(self, block: Block, output: Output, number: int) -> str:
        text, result = output.text, block.options["result"]
        if not (block.options["source"] or output.displays):
            if text and not block.options["html"]:
                text = self.md.reset().convert(code_block(result, text) if result else text)
            # The ids that Markdown makes need markdown-exec's prefix to be unique on the page.
            if result or block.options["html"] or ' id="' not in text:
                return text + figures_html(block, output.figures, number)
        return str(block_html(block, output, self.md, number))
