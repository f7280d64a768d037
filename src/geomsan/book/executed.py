"""Each executed block as its source and its output, however markdown-exec laid the two out."""

from collections.abc import Sequence

lazy from selectolax.lexbor import LexborHTMLParser

from geomsan.model.page import Block
from geomsan.render.bounds import BOUNDED


def with_blocks_marked(html: str, blocks: Sequence[Block]) -> str:
    def marked(index: int, laid_out: str) -> str:
        parts = zip(("source", "output"), _parts(laid_out, blocks[index]), strict=True)
        inner = "".join(f'<div data-gs-part="{name}">{part}</div>' for name, part in parts if part)
        return f'<div data-gs-executed="{index}">{inner}</div>'

    return BOUNDED.sub(lambda found: marked(int(found[1]), found[2]), html)


def _parts(html: str, block: Block) -> tuple[str, str]:
    layout = block.options["source"]
    if not layout:
        return "", html.strip()
    body = LexborHTMLParser(f"<body>{html}").body
    assert body
    if layout.startswith("tabbed") and (tabs := body.css_first(".tabbed-set")) and not block.cell:
        panes = [child for child in tabs.iter() if child.tag == "div"]
        if "tabbed-alternate" in str(
            tabs.attributes["class"]
        ):  # The labels come first, then all the panes.
            panes = list(panes[-1].iter())
        both = [pane.inner_html or "" for pane in panes]
        source, output = both[:: -1 if layout == "tabbed-right" else 1]
        return source.strip(), output.strip()
    listings = body.css("div.highlight, pre:not(div.highlight pre)")
    if not listings:
        return "", html.strip()
    listing = listings[-1 if layout == "below" else 0]
    source = listing.html or ""
    listing.decompose()
    return source, (body.inner_html or "").strip()
