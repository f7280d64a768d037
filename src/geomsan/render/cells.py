"""A notebook's code cell, and its outputs."""

import re
from html import escape
from typing import Any

lazy from markdown import Markdown

from geomsan.analysis.hiding import without_hidden
from geomsan.model.cells import Cell
from geomsan.model.page import Block
from geomsan.model.results import Outcome, Output
from geomsan.render.displays import display_html

_MAGIC = re.compile(r"^[ \t]*+(?:\w++ *+= *+)?[%!]|\?$", re.MULTILINE)


def cell_html(block: Block, cell: Cell, outcome: Outcome, md: Markdown, number: int) -> str:
    classes = f" {escape(cell.classes)}" if cell.classes else ""
    parts = []
    before_input, before_result = map(_prompt, ("In ", "Out"), cell.prompts, strict=True)
    if block.options["source"]:
        code = _highlighted(block, md)
        parts.append(f'<div class="gs-cell-input{classes}">{before_input}{code}</div>')
    displays = cell.saved or (outcome.displays if isinstance(outcome, Output) else ())
    for index, display in enumerate(displays):
        if cell.shows(display):
            shown = display_html(display, block.options["extra"]["alt"], md, f"{number}-{index}")
            prompt = before_result if display.is_result else ""
            parts.append(f'<div class="gs-cell-output{classes}">{prompt}{shown}</div>')
    return f'<div class="gs-cell">{"".join(parts)}</div>'


def _prompt(word: str, count: str) -> str:
    text = f"{word}[{escape(count)}]:"
    return f'<div class="gs-prompt" data-search-exclude="true">{text}</div>' if count else ""


def _highlighted(block: Block, md: Markdown) -> str:
    has_magics = block.language == "python" and _MAGIC.search(block.code)
    fences: Any = md.preprocessors["fenced_code_block"]
    language = "ipython3" if has_magics else block.language
    code = without_hidden(block.code, block.language)
    return str(fences.highlight(code, language, {}, md, classes=[], id_value="", attrs={}))
