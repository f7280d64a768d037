"""Quick fixes: the edits that findings carry, and ties for untied numbers."""

import unicodedata
from collections.abc import Iterator

from geomsan import numbers
from geomsan.checking.reporters import counted
from geomsan.editing.ranking import candidates_at
from geomsan.hosts.lsp.messages import Action
from geomsan.hosts.lsp.sheet import Sheet
from geomsan.model.findings import Finding, Place, Replacement
from geomsan.model.page import Span
from geomsan.model.results import PageResult

_PROPOSALS = 5


def actions(sheet: Sheet, start: Place, end: Place) -> list[Action]:
    path = sheet.page.path
    mendable = [f for f in sheet.findings if f.edit and all(e.start.path == path for e in f.edit)]
    here = [f for f in mendable if f.place <= end and start <= f.end]
    found = [Action(_title(sheet, f), f.edit, (f,), is_preferred=True) for f in here]
    if drifts := tuple(f for f in mendable if f.kind == "drift"):
        title = f"Mend the page ({counted(len(drifts), 'drift')})"
        edits = tuple(dict.fromkeys(edit for finding in drifts for edit in finding.edit))
        found += [Action(title, edits, drifts)] * any(f in drifts for f in here)
        found.append(Action(title, edits, drifts, is_for_the_page=True))
    for span in sheet.page.untied:
        first, last = sheet.page.source.places(*span)
        if first.path == path and first <= end and start <= last:
            return [*found, *_ties(sheet, span)]
    return found


def _typed(sheet: Sheet, start: Place, end: Place) -> str:
    lines = sheet.lines[start.line - 1 : end.line]
    lines[-1] = lines[-1][: end.column - 1]
    return unicodedata.normalize("NFC", "\n".join(lines)[start.column - 1 :])


def _title(sheet: Sheet, finding: Finding) -> str:
    for tied in sheet.page.tied:
        if sheet.page.source.place(tied.start) == finding.place:
            return "Mend the table" if tied.is_table else "Mend the kept output"
    old = "".join(_typed(sheet, edit.start, edit.end) for edit in finding.edit)
    new = unicodedata.normalize("NFC", "".join(edit.text for edit in finding.edit))
    if max(len(old), len(new)) > 40 or "\n" in old + new:
        return "Mend this"
    return f"Mend {old} → {new}" if old else f"Write {new}"


def _ties(sheet: Sheet, span: Span) -> Iterator[Action]:
    checked, source = sheet.draft.checked, sheet.page.source
    first, last = source.places(*span)
    written = source.text[slice(*span)]
    if _typed(sheet, first, last) != written:  # A plugin wrote it.
        return
    mends = tuple(f for f in sheet.findings if f.kind == "untied" and f.place == first)

    def around(length: int, closing: str) -> tuple[Replacement, ...]:
        end = source.place(span[0] + length)
        return Replacement(first, first, "["), Replacement(end, end, closing)

    if sheet.survey and (surveyed := sheet.survey.at(checked.plan, span[0])):
        result = PageResult({checked.plan.survey_key(span[0]): surveyed})
        for each in candidates_at(checked, result, span)[:_PROPOSALS]:
            title = f"Tie {each.written} to {each.expression} ({numbers.full(each.value)})"
            length = len(each.written)
            yield Action(title, around(length, str(each)[1 + length :]), mends)
    yield Action(f"Waive {' '.join(written.split())}", around(len(written), "]{-}"), mends)
