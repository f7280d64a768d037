"""`geomsan fix`."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from geomsan.checking.reporters import Report, as_text, counted
from geomsan.checking.selection import Selection
from geomsan.editing import changes as editing
from geomsan.editing.mending import Drift, Mending
from geomsan.editing.refilling import Outdated, outdated
from geomsan.hosts.cli.site import OpenSite
from geomsan.model.findings import Place
from geomsan.model.page import Page, Tie


def fix(paths: Sequence[Path], config_file: str | None, diff: bool) -> bool:
    with OpenSite(config_file, paths) as site:
        return _preview(site) if diff else _write(site)


class _Mends(NamedTuple):
    drifts: list[Drift]
    blocks: list[Outdated]

    @classmethod
    def of(cls, site: OpenSite) -> _Mends:
        mending = Mending(site.selection())
        return cls(mending.drifts(), outdated(mending.selection, mending.manuscript))

    @property
    def every(self) -> list[Drift | Outdated]:
        return [*self.drifts, *self.blocks]

    @property
    def changes(self) -> list[editing.Change]:
        return [each.change for each in self.every if each.change]

    @property
    def tally(self) -> str:
        blocks = sum(bool(block.change) for block in self.blocks)
        counts = {"number": len(self.changes) - blocks, "tied block": blocks}
        return " and ".join(counted(n, noun) for noun, n in counts.items() if n) or "nothing"


def _preview(site: OpenSite) -> bool:
    report = site.check()
    mends = _Mends.of(site)
    changes = mends.changes
    for file, own, edits in editing.by_file(changes):
        print(file.diff(edits), end="", flush=True)
        print(*own, sep="\n", file=sys.stderr)
    mended = {change.place for change in changes}
    left = [f for f in report.findings if f.kind != "drift" or f.place not in mended]
    print(f"would fix {mends.tally}, leaving:", file=sys.stderr)
    explained = _explained(replace(report, findings=left), mends, site.selection())
    print(as_text(explained), file=sys.stderr)
    return bool(report.findings)


def _write(site: OpenSite) -> bool:
    report = site.check()
    mends = _Mends.of(site)
    changes = mends.changes
    refused = editing.write(changes)
    for drift in mends.every:
        if drift.place in refused:
            drift.leave(refused[drift.place])
    if mends.every:
        print(f"fixed {mends.tally}", flush=True)
    if changes:  # What is left is what a check of the files now finds, not what is expected.
        report = site.check()
    report = _explained(report, mends, site.selection())
    print(as_text(report))
    return bool(report.findings)


def _moved(before: Page, after: Page) -> dict[int, Tie]:
    """Each tie as it is after the changes, by its former index. Rows may have come and gone."""

    def named(page: Page) -> dict[object, Tie]:
        counts = Counter[object]()
        ties: dict[object, Tie] = {}
        for tie in page.ties:
            counts[name := (tie.expression, tie.cell and tie.cell[:2])] += 1
            ties[name, counts[name]] = tie
        return ties

    now = named(after)
    return {index: now[name] for index, name in enumerate(named(before)) if name in now}


def _explained(report: Report, mends: _Mends, selection: Selection) -> Report:
    """The report, with why each drift in it was left."""
    pages = {checked.page.path: checked.page for checked in selection.checked()}
    reasons: dict[Place, str] = {
        page.source.place(tie.start): "a claim is the author's to reword"
        for page in pages.values()
        for tie in page.ties
        if tie.mode == "?"
    }
    findings = list(report.findings)
    reported = {finding.place for finding in findings}
    for block in mends.blocks:
        for seen in block.seen if block.reason else ():
            if (page := pages.get(seen.page.path)) and len(page.tied) == len(seen.page.tied):
                reasons[page.source.place(page.tied[seen.number].start)] = block.reason
    left = [(drift, seen) for drift in mends.drifts if drift.reason for seen in drift.seen]
    before = {seen.page.path: seen.page for _, seen in left if seen.page.path in pages}
    moved = {path: _moved(page, pages[path]) for path, page in before.items()}
    for drift, seen in left:
        if tie := moved.get(seen.page.path, {}).get(seen.number):
            page = pages[seen.page.path]
            place = page.source.place(tie.start)
            reasons[place] = drift.reason
            if drift.is_unsteady and place not in reported:
                reported.add(place)
                message = f"`{drift.tie.expression}` gives {drift.tie.written} only by chance"
                findings.append(page.finding(tie.span, "unsteady-value", message))
    explained = (
        finding._replace(detail=f"not fixed: {reasons[finding.place]}")
        if finding.kind == "drift" and finding.place in reasons
        else finding
        for finding in findings
    )
    return replace(report, findings=sorted(explained))
