"""Where a page's numbers come from: the table behind their pop-ups, and the page's colophon."""

import json
from collections import Counter
from html import escape
from typing import Any

from geomsan.analysis.hiding import hidden_lines
from geomsan.checking.judge import Checked
from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.page import Block, Tie
from geomsan.model.results import Failure, Skipped
from geomsan.render.context import Conversion
from geomsan.render.origins.includes import private_lines
from geomsan.render.origins.listing import listing_html
from geomsan.render.origins.provenance import InBlock, InSnippet, Maker, Provenance, Slider
from geomsan.render.origins.snippets import snippet_href, snippet_title
from geomsan.render.sliders.controls import control_id
from geomsan.render.sliders.positions import origin_value

_LINKS = 6  # In one pop-up.
_POP_UP_LABELS = ("origin", "quoted", "keys")

# A line of code, where it is in words, and its address. In a block that the page shows, also the
# line's text and how many like it come first, by which the script finds it in any layout.
_Link = tuple[str, str, str] | tuple[str, str, str, str, int]


def _is_shown(block: Block) -> bool:
    return block.language in PYTHON_LANGUAGES and bool(block.options["source"])


def block_anchor(block: Block, number: int, checked: Checked, conversion: Conversion) -> str:
    """What goes before a block that shows its code, for origins to link to."""
    has_ties = any(tie.computed for tie in checked.page.ties)
    if has_ties and conversion.site.has_origins and _is_shown(block):
        return f'<div class="gs-anchor" id="gs-code-{number}"></div>'
    return ""


def add_origins(html: str, conversion: Conversion) -> str:
    ties = {
        number: (mark.checked, mark.tie)
        for number, mark in enumerate(conversion.marks)
        if mark.tie and mark.checked.result
    }
    if not (conversion.site.has_origins and any(tie.mode != "-" for _, tie in ties.values())):
        return html
    origins = _Origins(conversion, ties)
    table = json.dumps(origins.table(), ensure_ascii=False, separators=(",", ":"))
    return f'{html}\n{origins.colophon()}<div hidden data-gs-origins="{escape(table)}"></div>'


class _Origins:
    def __init__(self, conversion: Conversion, ties: dict[int, tuple[Checked, Tie]]) -> None:
        self.conversion, self.ties, self.labels = conversion, ties, conversion.site.labels
        self.settings = conversion.site.settings
        # A page's generated parts are checked on their own, and have blocks of their own.
        self.blocks = {(id(c), index): n for n, (c, index) in enumerate(conversion.blocks)}
        self.regions = {(id(c), index): n for n, (c, index) in enumerate(conversion.regions)}
        self.makers: dict[int, list[Maker]] = {}
        self.snippets: set[str] = set()
        hidden: set[int] = set()
        traced: dict[int, Provenance] = {}
        for number, (checked, tie) in ties.items():
            if not tie.computed:
                continue
            if id(checked) not in traced:
                traced[id(checked)] = Provenance(checked, self.settings)
            makers = self.makers[number] = traced[id(checked)].makers(tie)
            if self.settings.origins != "full":
                self.makers[number] = [m for m in makers if self._is_public(checked, m)]
                continue
            for place, *_ in traced[id(checked)].behind(makers):
                if isinstance(place, InSnippet):
                    self.snippets.add(place.name)
                elif isinstance(place, InBlock) and not _is_shown(checked.page.blocks[place.block]):
                    hidden.add(self.blocks[id(checked), place.block])
        title = self.labels["hidden"]
        self.hidden = {number: title.format(n) for n, number in enumerate(sorted(hidden), 1)}

    def _is_public(self, checked: Checked, maker: Maker) -> bool:
        """Whether the site would show this code without origins."""
        if isinstance(maker.place, InSnippet):
            return bool(self.conversion.snippets.get(maker.place.name))
        return isinstance(maker.place, Slider) or _is_shown(checked.page.blocks[maker.place.block])

    def table(self) -> dict[str, Any]:
        links: dict[_Link, int] = {}
        entries: dict[int, dict[str, Any]] = {}
        for number, (checked, tie) in self.ties.items():
            if tie.in_comment:  # It is plain text.
                continue
            if tie.mode == "@":
                entries[number] = {"source": tie.expression}
            elif tie.computed:
                found = (self._link(checked, maker) for maker in self.makers[number][:_LINKS])
                entries[number] = {
                    "expression": tie.expression,
                    "value": origin_value(tie, checked.outcome(tie), self.conversion.site),
                    "links": [links.setdefault(link, len(links)) for link in found],
                }
        labels = {name: self.labels[name] for name in _POP_UP_LABELS}
        return {"ties": entries, "links": list(links), "labels": labels}

    def _link(self, checked: Checked, maker: Maker) -> _Link:
        place, code, line = maker.place, maker.statement.code[:120], maker.statement.line
        if isinstance(place, Slider):
            control = control_id(self.regions[id(checked), place.region], place.name)
            return code, self.labels["slider"], f"#{control}"
        if isinstance(place, InSnippet):
            href = snippet_href(self.conversion, place.name, f"L{line}" if line else "")
            return code, place.name, href
        number = self.blocks[id(checked), place.block]
        if number in self.hidden:
            return code, self.hidden[number], f"#gs-code-{number}-{line}"
        lines = checked.page.blocks[place.block].code.split("\n")[:line]
        *earlier, text = (" ".join(written.split()) for written in lines)
        return code, self.labels["shown"], f"#gs-code-{number}-{line}", text, earlier.count(text)

    def colophon(self) -> str:
        parts = []
        for number, title in self.hidden.items():
            checked, index = self.conversion.blocks[number]
            block = checked.page.blocks[index]
            private = private_lines(checked.page, block, self.settings)
            left_out = hidden_lines(block.code, block.language, private)
            listing = listing_html(block.code, ".py", f"gs-code-{number}-", left_out)
            parts.append(f'<p class="gs-listing-title">{title}</p>{listing}')
        if self.snippets:
            files = " ".join(
                f'<a href="{snippet_href(self.conversion, name)}">'
                f"{escape(snippet_title(self.settings, name))}</a>"
                for name in sorted(self.snippets)
            )
            parts.insert(0, f'<p class="gs-files">{self.labels["files"]}: {files}</p>')
        body = f"<p>{self._tally()}</p>"
        if parts:
            summary = f'{self._tally()} <span class="gs-more">{self.labels["code"]}</span>'
            body = f"<details><summary>{summary}</summary>{''.join(parts)}</details>"
        return f'<section class="gs-colophon" data-search-exclude="true">{body}</section>'

    def _tally(self) -> str:
        results = {id(c): c.result for c, _ in self.ties.values() if c.result}.values()
        if any(isinstance(o, Failure | Skipped) for r in results for o in r.all_outcomes()):
            return self.labels["unfinished"]
        kinds = {"?": "claim", "@": "quotation", "-": "waiver"}
        counts = Counter(kinds.get(tie.mode, "number") for _, tie in self.ties.values())
        sentences = []
        for sentence, *subjects in (
            ("recomputed", "number", "claim"),
            ("others", "quotation", "waiver"),
        ):
            found = ((self.labels[subject], counts[subject]) for subject in subjects)
            if listed := [label.format(f"{n:,}", s="s" * (n > 1)) for label, n in found if n]:
                sentences.append(self.labels[sentence].format(self.labels["and"].join(listed)))
        return " ".join(sentences)
