"""Puts a page's prose, code and snippets together in the .ipynb format."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from geomsan.book.book import Book, BookPage
from geomsan.export import markdown
from geomsan.export.notebook.code import NoDownload, cell_codes, is_python, region_cells, tie_lines
from geomsan.export.notebook.setup import Needs, setup_code, versions
from geomsan.model.languages import HIDE
from geomsan.model.page import Block, Page
from geomsan.render.origins.includes import untraced_lines

type Cell = dict[str, Any]

# Stands in the prose for the code at an offset of the source. No page holds this character.
_CODE = "\ufdd3"
_CODE_LINE = re.compile(rf"^([^\n{_CODE}]*+){_CODE}(\d+){_CODE}", re.MULTILINE)
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


class _Stop(NamedTuple):
    """Where the prose gives way to code."""

    offset: int
    cells: list[Cell]


def notebook_of(book: Book, page: BookPage, needs: Needs, url: str) -> str:
    """`url` is the page's full address, or "". Raises `NoDownload`."""
    read = page.checked.page
    blocks = list(filter(is_python, read.blocks))
    _require_portable(read, blocks, needs.files)
    codes = cell_codes(blocks)
    stops = _stops(read, blocks, codes, tie_lines(read, blocks, book.labels.in_the_text))[::-1]
    laid_out: list[Cell] = []
    for text, offset in _passages(book, page, url):
        laid_out.append(_cell("markdown", text))
        while stops and stops[-1].offset <= offset:  # A block in a comment has no place of its own.
            laid_out += stops.pop().cells
    laid_out = [cell for cell in laid_out if cell["source"]]

    python, libraries = versions(needs, codes)
    note = book.labels.made_with.format(
        ", ".join([f"Python {python}", *libraries]).replace("==", " ")
    )
    note += f"\n\n```\n%pip install {' '.join(libraries)}\n```" * bool(libraries)
    draws = any(getattr(page.checked.outcome(n), "figures", ()) for n in range(len(read.blocks)))
    setup = (_code(code, folded=True) for code in setup_code(needs, "\n".join(codes), draws=draws))
    first_code = next((i for i, cell in enumerate(laid_out) if cell["cell_type"] == "code"), 0)
    laid_out[first_code:first_code] = [_cell("markdown", note), *setup]
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(laid_out, 1)]
    document = {"cells": numbered, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, ensure_ascii=False, indent=1, sort_keys=True) + "\n"


def _passages(book: Book, page: BookPage, url: str) -> Iterator[tuple[str, int]]:
    """Each stretch of prose, with the offset in the source of the code that follows it."""
    read, body = page.checked.page, markdown.parse(page.html)
    for node in reversed(body.css("[data-gs-executed]")):
        block = read.blocks[int(node.attributes["data-gs-executed"] or 0)]
        if is_python(block):
            node.inner_html = f"{_CODE}{block.start}{_CODE}"
    for node in body.css(".gs-explore[data-gs-region]"):
        index = int(node.attributes["data-gs-region"] or 0)
        if index < len(read.regions):  # Any others are in fragments.
            region = read.regions[index]
            node.insert_before(markdown.parse(f"<p>{_CODE}{region.start}{_CODE}</p>").css("p")[0])
            node.insert_after(markdown.parse(f"<p>{_CODE}{region.end}{_CODE}</p>").css("p")[0])
    *parts, last = _CODE_LINE.split(markdown.markdown_of(body, book.macros, markdown.on_site(url)))
    for text, before, offset in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield _trimmed(text + before), int(offset)
    yield _trimmed(last), len(read.source.text)


def _trimmed(text: str) -> str:
    """Without the empty lines at its ends, which in a quotation hold a `>`."""
    lines = text.split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip("> ")]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""


def _stops(page: Page, blocks: list[Block], codes: list[str], ties: dict[int, str]) -> list[_Stop]:
    """In order. Each begins by printing the tied values of the passage above it."""
    cells = {b.start: [_code(code, _may_raise(b))] for b, code in zip(blocks, codes, strict=True)}
    program = sorted([*zip(cells, codes, strict=True), *ties.items()])
    waiting = sorted(ties, reverse=True)

    def printed(until: int) -> str:
        lines = []
        while waiting and waiting[-1] < until:
            lines.append(ties[waiting.pop()])
        return "\n".join(dict.fromkeys(lines))

    for region in page.regions:
        parts: list[list[str]] = [[], [], []]
        for start, code in program:
            parts[(start > region.start) + (start > region.end)].append(code)
        saving, sliders, closing = region_cells(region, *("\n".join(part) for part in parts))
        if not any(region.start < block.start < region.end for block in blocks):
            # Then running this one cell shows what a new value does.
            sliders = "\n".join([sliders, "", *dict.fromkeys(parts[1])]).strip()
            waiting = [start for start in waiting if not region.start < start < region.end]
        cells[region.start] = [_code(saving, folded=True), _code(sliders)]
        cells[region.end] = [_code(closing, folded=True)]
    cells.setdefault(len(page.source.text), [])
    return [_Stop(offset, [_code(printed(offset)), *cells[offset]]) for offset in sorted(cells)]


def _require_portable(page: Page, blocks: list[Block], files: Mapping[str, str]) -> None:
    if len({block.session for block in blocks}) > 1:
        raise NoDownload("its blocks run in more than one session")
    if any(HIDE in text for text in files.values()):
        raise NoDownload("a snippet that it needs has a hidden line")
    if any("MKDOCS_CONFIG_DIR" in text for text in [*files.values(), *(b.code for b in blocks)]):
        raise NoDownload("it asks where the project is")
    for block in blocks:
        if block.options["workdir"]:
            raise NoDownload("a block has a `workdir`")
        if block.options["source"]:
            continue
        if block.cell:
            raise NoDownload("the code of a cell is hidden")
        if untraced_lines(page, block):
            raise NoDownload("a hidden block has lines from a URL or a plugin")


def _may_raise(block: Block) -> bool:
    if block.cell:
        return block.cell.kernel.may_raise
    return bool(block.options["interactive"] or block.options["returncode"])


def _cell(kind: str, source: str) -> Cell:
    return {"cell_type": kind, "metadata": {}, "source": re.findall(r".*\n|.+", source)}


def _code(source: str, may_raise: bool = False, *, folded: bool = False) -> Cell:
    metadata: dict[str, Any] = {"tags": ["raises-exception"]} if may_raise else {}
    metadata |= {"jupyter": {"source_hidden": True}} if folded else {}
    return _cell("code", source) | {"metadata": metadata, "execution_count": None, "outputs": []}
