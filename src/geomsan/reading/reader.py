"""From lines of Markdown to a `Page`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

lazy from markdown import Markdown

from geomsan.model import limits, marks
from geomsan.model.page import BLANK, TOP, Block, Page, Span, Tie, blanked, spliced
from geomsan.model.source import Line, Source
from geomsan.numbers import quantities
from geomsan.reading import ties
from geomsan.reading.constructs import find_constructs
from geomsan.reading.fences import Fence, find_fences
from geomsan.reading.includes import MISSING, Includes
from geomsan.reading.prose import Stretch, indented_code, stretches
from geomsan.reading.regions import find_regions
from geomsan.reading.tied.blocks import find_tied
from geomsan.reading.tied.comments import read_comments


@dataclass(frozen=True)
class Reader:
    md: Markdown  # Set up as for rendering, so that both see the same fences.
    root: str
    # The options of pymdownx.snippets. Where it is not enabled, only executed blocks include.
    include_options: Mapping[str, Any] | None
    executes: bool = True  # False leaves blocks and ties as text.

    def read(self, path: str, lines: list[Line]) -> Page:
        if sum(len(text) + 1 for text, _ in lines) > limits.PAGE_CHARACTERS:
            return _refused(path, lines, f"is longer than {limits.PAGE_CHARACTERS:,} characters")
        page, fences = self._with_includes(path, lines)
        if stray := marks.ANY.search(page.source.text):
            message = f"U+{ord(stray[0]):04X} is not a character; delete it"
            page.fault(stray.span(), "bad-character", message)
            page.source.text = marks.ANY.sub("\ufffd", page.source.text)
        starts = page.source.line_starts
        page.fences = [(starts[f.first] + f.indent, starts[f.last + 1] - 1) for f in fences]
        prose = blanked(page.source.text, page.fences)
        found = list(stretches(prose))
        prose = blanked(prose, [(s.start, s.end) for s in found if not s.is_maths])
        if self.executes:
            page.tied = find_tied(page, prose, partial(self.outside_indented_code, page))
            prose = blanked(prose, [span for t in page.tied for span in (t.opener, t.closer)])
            # The dollars of an expression make no formula.
            found = [s for s in found if not s.is_maths or prose[s.start] != BLANK]
            formulas = [stretch for stretch in found if stretch.is_maths]
            self._read_prose(page, dict(zip(page.fences, fences, strict=True)), prose, formulas)
        if len(page.ties) > limits.TIES_PER_PAGE:
            return _refused(path, lines, f"has more than {limits.TIES_PER_PAGE:,} ties")
        self._read_constructs(page, prose, found)
        return page

    def _fences(self, lines: list[Line]) -> list[Fence]:
        return find_fences(self.md, [text for text, _ in lines])

    def _with_includes(self, path: str, lines: list[Line]) -> tuple[Page, list[Fence]]:
        options = self.include_options or {}
        if not (options.get("auto_append") or any("8<-" in text for text, _ in lines)):
            source = Source(lines)
            return Page(path, source), find_fences(self.md, source.text.split("\n"))

        includes = Includes(self.md, os.path.abspath(self.root), options)
        if self.include_options is not None:
            lines = includes.expand(lines)
        else:
            for fence in reversed(self._fences(lines)):
                if fence.options is not None and (code := lines[fence.first + 1 : fence.last]):
                    lines = [
                        *lines[: fence.first + 1],
                        *includes.expand(code),
                        *lines[fence.last :],
                    ]

        if absent := [index for index, (text, _) in enumerate(lines) if MISSING in text]:
            executed = [fence for fence in self._fences(lines) if fence.options is not None]
            for index in absent:
                text, includes.at = lines[index]
                if includes.must_exist or any(f.first < index < f.last for f in executed):
                    includes.fault(text.partition(MISSING)[2])
            lines = [line for line in lines if MISSING not in line[0]]
        page = Page(path, Source(lines or [("", includes.at)]), faults=includes.faults)
        page.includes = includes.fingerprints
        page.broken_at = 0 if page.faults else None
        return page, find_fences(self.md, page.source.text.split("\n"))

    def _read_constructs(self, page: Page, prose: str, found: list[Stretch]) -> None:
        markup = [span for t in page.ties for span in t.markup]
        constructs = find_constructs(page.source.text, blanked(prose, markup), found)
        inline = [each.span for each in constructs if each.kind in ("reference", "term", "link")]
        is_shown = self.outside_indented_code(page, [each.span for each in constructs], inline)
        page.constructs = [each for each in constructs if is_shown(each.span)]

    def _read_prose(
        self, page: Page, fences: dict[Span, Fence], prose: str, formulas: list[Stretch]
    ) -> None:
        text = page.source.text
        rows = [row for tied in page.tied for row in tied.rows]
        prose = blanked(prose, [row.span for row in rows])
        scanned = list(ties.scan(text, prose, formulas))
        regions = find_regions(page, prose)
        headers = [(region.start, region.header_end) for region in regions]
        not_prose = [span for tie in scanned for span in _not_prose(tie)]
        untied = _quantities(blanked(prose, [*not_prose, *headers]), formulas)

        executed = [span for span, fence in fences.items() if fence.options or fence.problem]
        spans = [(tie.start, tie.end) for tie in scanned]
        is_shown = self.outside_indented_code(page, [*spans, *headers, *untied, *executed])
        page.untied = list(filter(is_shown, untied))
        page.regions = [r for r in regions if is_shown((r.start, r.header_end))]
        for span in filter(is_shown, executed):
            fence = fences[span]
            if fence.options is not None:
                page.blocks.append(Block(fence.language, fence.code, fence.options, *span))
            else:
                page.malformed_at(span, "bad-fence", fence.problem)
                page.broken_at = min(
                    span[0], len(text) if page.broken_at is None else page.broken_at
                )
        for tie in sorted(scanned, key=lambda tie: tie.start):
            if not is_shown((tie.start, tie.end)):
                continue
            if isinstance(tie, Tie):
                page.ties.append(tie)
            else:
                page.malformed_at((tie.start, tie.end), "malformed-tie", tie.message)
        _check_nesting(page)
        page.ties += [cell for row in rows for cell in row.cells]
        read_comments(page)
        _check_kept(page)

    def outside_indented_code(
        self, page: Page, spans: list[Span], inline: Sequence[Span] = ()
    ) -> Callable[[Span], bool]:
        # To the block parser a fence is one line, as it is once SuperFences has stashed it.
        text = page.source.text
        one_line = [(start, end, BLANK * (end - start)) for start, end in page.fences]
        in_code = indented_code(self.md, spliced(text, one_line), spans, inline)
        return lambda span: span not in in_code


def _not_prose(tie: Tie | ties.Malformed) -> list[Span]:
    """A claim's condition does not check the numbers among its words."""
    if isinstance(tie, Tie) and tie.mode == "?":
        return [(tie.start, tie.start + 1), (tie.text_end, tie.end)]
    return [(tie.start, tie.end)]


def _quantities(prose: str, formulas: list[Stretch]) -> list[Span]:
    spans = list(quantities.find(blanked(prose, [(f.start, f.end) for f in formulas]), maths=False))
    for _, _, _, first, last in formulas:
        in_formula = quantities.find(prose[first:last], maths=True)
        spans += [(first + start, first + end) for start, end in in_formula]
    return sorted(spans)


def _check_nesting(page: Page) -> None:
    """Only a claim may hold other ties; what is wrongly nested is dropped."""
    kept: list[Tie] = []
    around: list[Tie] = []
    for tie in page.ties:
        while around and around[-1].end <= tie.start:
            around.pop()
        if around and around[-1].mode != "?":
            message = "only a claim, `[words]{? condition}`, may hold another tie"
            page.fault(tie.span, "misplaced-tie", message)
        elif len(around) == limits.NESTING:
            page.fault(tie.span, "over-limit", f"claims are nested more than {limits.NESTING} deep")
            break
        else:
            kept.append(tie)
            around.append(tie)
    page.ties = kept


def _check_kept(page: Page) -> None:
    executed = {*(block.span for block in page.blocks), *page.malformed}
    for index, tied in enumerate(page.tied):
        if tied.is_output and tied.body in executed:
            message = "kept output is a plain fence, below the block that prints it"
            page.fault(tied.opener, "bad-tied-block", message)
            page.tied[index] = tied._replace(fault=page.faults[-1])


def _refused(path: str, lines: list[Line], reason: str) -> Page:
    page = Page(path, Source([("", lines[0][1])]))
    page.fault(TOP, "over-limit", f"this page {reason}; split it")
    return page
