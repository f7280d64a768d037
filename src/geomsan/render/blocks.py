"""A block's stored output, laid out by markdown-exec."""

import re
import textwrap
from collections.abc import Callable
from contextlib import nullcontext
from html import escape
from typing import Any

lazy import markdown_exec
lazy from markdown import Markdown
lazy from markdown_exec import code_block

from geomsan.analysis.hiding import within_ranges
from geomsan.checking.reporters import finding_text
from geomsan.model.findings import Finding
from geomsan.model.languages import PROMPTS
from geomsan.model.page import Block
from geomsan.model.patterns import deferred
from geomsan.model.results import Figure, Outcome, Output
from geomsan.patches.markdown import one_parser_for_listings
from geomsan.reading.plain_text import tie_fault
from geomsan.render import context
from geomsan.render.displays import display_html, figure_html
lazy from geomsan.render.cells import cell_html

_FIGURES = '<div class="gs-figures-go-here"></div>'
_DISPLAY = '<div class="gs-display-{}-goes-here"></div>'
_DISPLAYS = deferred(_DISPLAY.format(r"(\d+)"))
# These look after their own margins and width.
_LAID_OUT = deferred(
    r'<(?:table|pre|p|h\d|style type="text/css"|div class="gs-(?:figure|chart)")[ >]'
)
_HEADINGS = "markdown_exec_insert_headings"


def block_html(block: Block, outcome: Outcome, md: Markdown, number: int) -> str:
    """`number` is unique on the page, and keeps the ids inside the block so."""
    markdown_exec.MarkdownConverter.counter = number
    _refuse_ties_in_options(block, number)
    if block.cell:
        return cell_html(block, block.cell, outcome, md, number)
    options: dict[str, Any] = block.options | {"extra": dict(block.options["extra"])}
    options["extra"].pop("alt", None)
    if not block.runs:
        formatter: Any = markdown_exec.formatters[block.language]
        html: str = formatter(code=block.code, md=md, **options)
        if block.language == "pyodide":  # It counts its editors across pages.
            return re.sub(r"exec-\d+--", f"exec-{number + 1}--", html)
        return html

    if isinstance(outcome, Output) and outcome.displays:
        return _displays_html(block, options, outcome, md, number)
    text, figures = outcome[:2] if isinstance(outcome, Output) else ("", ())
    drawn = figures_html(block, figures, number)
    # Where the output has a place of its own, as in a tab, the figures go there too.
    within = drawn and options["source"] not in ("", "console") and not options["html"]
    if within:
        is_code = options["result"] and text
        shown = markdown_exec.code_block(options["result"], text) if is_code else text
        text, options["result"] = f"{shown}\n\n{_FIGURES}", ""
    html = _laid_out(block, options, text, md)
    if not drawn:
        return html
    whole = str(html).replace(_FIGURES, drawn) if within else f"{html}{drawn}"
    return with_headings(whole, html, md)


def _laid_out(block: Block, options: dict[str, Any], text: str, md: Markdown) -> str:
    options = options | {"workdir": None, "width": 0}  # These were for running it.
    is_markdown = text and not (options["result"] or options["html"])
    has_only_fences = not is_markdown and options["source"] in ("", "above", "below", "console")
    with one_parser_for_listings(md) if has_only_fences else nullcontext():
        html: str = markdown_exec.base_format(
            language="python" if block.language == "py" else block.language,
            run=lambda *_, **__: text,
            code=block.code,
            md=md,
            transform_source=_shown_source(block),
            **options,
        )
    return html


def _displays_html(
    block: Block, options: dict[str, Any], output: Output, md: Markdown, number: int
) -> str:
    """What it printed is laid out as ever, around what it displayed."""
    # Without its text, the output is one whose printing is shown elsewhere.
    displays = [d for d in output.displays if output.text or d.kind != "stdout"]
    listing = ""
    if options["source"] == "console":  # One listing holds the source, and what is printed first.
        first = displays.pop(0).data if displays[0].kind == "stdout" else ""
        listing = str(_laid_out(block, options | {"html": False}, first, md))
        options = options | {"source": "", "result": options["result"] or "text"}
    alt = block.options["extra"].get("alt", "")
    result = "" if options["html"] else options["result"]
    pieces: list[str] = []
    shown: list[str] = []
    for display in displays:
        if display.kind != "stdout":
            pieces.append(_DISPLAY.format(len(shown)))
            html = display_html(display, alt, md, f"{number}-{len(shown)}")
            shown.append(html if _LAID_OUT.match(html) else f'<div class="gs-shown">{html}</div>')
        elif display.data.strip():
            pieces.append(code_block(result, display.data.strip("\n")) if result else display.data)
    if len(pieces) == len(shown) and not options["source"]:
        return listing + "".join(shown)
    html = _laid_out(block, options | {"result": ""}, "\n\n".join(pieces), md)
    whole, count = _DISPLAYS.subn(lambda place: shown[int(place[1])], str(html))
    if count < len(shown):
        raise ValueError("it displays an object in the middle of a fence that it prints")
    return with_headings(listing + whole, html, md)


def _refuse_ties_in_options(block: Block, number: int) -> None:
    if not (conversion := context.current()):
        return
    page = conversion.blocks[number][0].page
    for name, value in {**block.options, **block.options["extra"]}.items():
        if name != "extra" and (fault := tie_fault(str(value), f"`{name}`")):
            finding = page.finding(block.span, "misplaced-tie", fault)
            if finding not in conversion.findings:  # Under a slider it is laid out many times.
                conversion.findings.append(finding)


def with_headings(whole: str, part: str, md: Markdown) -> str:
    """markdown-exec knows a block's headings by its exact HTML, which `whole` now replaces."""
    page_md: Any = getattr(md, "_original_md", md)
    if _HEADINGS in page_md.treeprocessors:
        headings = page_md.treeprocessors[_HEADINGS].headings
        headings[whole] = headings.get(part)
    return whole


def figures_html(block: Block, figures: tuple[Figure, ...], number: int) -> str:
    alt = block.options["extra"].get("alt", "")
    return "".join(figure_html(f, alt, f"g{number}-{index}-") for index, f in enumerate(figures))


def _shown_source(block: Block) -> Callable[[str], tuple[str, str]]:
    """Without hidden ranges, or the output that a console's author pasted in."""
    written = block.code.split("\n")
    # markdown-exec knows no ranges before 1.15, nor one whose marks have no prompt.
    hidden = within_ranges(written)
    lines = [line for number, line in enumerate(written, 1) if number not in hidden]
    if block.language == "pycon" and not block.options["interactive"]:
        shown = "\n".join(line for line in lines if line.startswith(PROMPTS))
    elif block.language == "console":
        commands = "\n".join(line[2:] for line in lines if line.startswith(("$ ", "% ")))
        shown = textwrap.indent(commands, written[-1][:2])
    else:
        shown = "\n".join(lines)
    return lambda code: (code, shown)


def failure_html(cause: Finding | str | None) -> str:
    """For the preview, in place of the output."""
    text = finding_text(cause) if isinstance(cause, Finding) else cause
    text = text or "not run: it depends on code that failed"
    return f'<div class="gs-failure"><pre>{escape(text)}</pre></div>'
