"""Carries what is known of one version of a text over to another."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from geomsan.checking.reuse import common_start
from geomsan.model.findings import Finding, Place
from geomsan.model.page import Splice, spliced

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_TEMPLATE = re.compile(r"\{[{%].*?(?:[}%]\}|$)", re.MULTILINE)
_FINELY_UP_TO = 3000  # Characters. Matching takes quadratic time.
_LINES_UP_TO = 3000


@lru_cache(maxsize=16)
def differences(old: str, new: str) -> list[Splice]:
    """The edits that make `new` of `old`: by lines, and then by words."""
    found: list[Splice] = []
    for start, end, text in _edits(_LINE.findall(old), _LINE.findall(new), 0):
        if end - start + len(text) < _FINELY_UP_TO:
            found += _edits(_TOKEN.findall(old, start, end), _TOKEN.findall(text), start)
        else:
            found.append((start, end, text))
    return found


def _edits(old: Sequence[str], new: Sequence[str], offset: int) -> Iterator[Splice]:
    starts = list(accumulate(map(len, old), initial=offset))
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) + len(new) > _LINES_UP_TO:
        yield starts[head], starts[head + len(old)], "".join(new)
        return
    for tag, start, end, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            yield starts[head + start], starts[head + end], "".join(new[first:last])


def _overlap(one: Splice, start: int, end: int) -> bool:
    return one[0] < end and start < one[1]


def moved(
    findings: Iterable[Finding], path: str, old: str, new: str, *, keeps_all: bool = False
) -> Iterator[Finding]:
    """Findings about the old text of a file, in the new one.

    Those on edited text are dropped, or with `keeps_all`, put at the top of the page.
    """
    if not (findings := list(findings)):
        return
    edits, old_starts, new_starts = differences(old, new), _line_starts(old), _line_starts(new)

    def offset(place: Place) -> int:
        return old_starts[min(place.line, len(old_starts)) - 1] + place.column - 1

    def shifted(place: Place, by: int) -> Place:
        line = bisect_right(new_starts, at := offset(place) + by)
        return Place(path, line, at - new_starts[line - 1] + 1)

    for finding in findings:
        start, end = offset(finding.place), offset(finding.end)
        if finding.place.path != path or not end:  # In another file, or about the whole page.
            yield finding
        elif not any(_overlap(edit, start, end) for edit in edits):
            by = sum(len(text) - (last - first) for first, last, text in edits if last <= start)
            mends = tuple(
                each._replace(start=shifted(each.start, by), end=shifted(each.end, by))
                for each in finding.edit
                if start <= offset(each.start) and offset(each.end) <= end
            )
            yield finding._replace(
                place=shifted(finding.place, by),
                end=shifted(finding.end, by),
                edit=mends if len(mends) == len(finding.edit) else (),
            )
        elif keeps_all:
            yield finding._replace(place=Place(path), end=Place(path), edit=())


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


class Merged(NamedTuple):
    markdown: str
    unsure: set[int]  # The typed lines, from 0, that only the plugins could tell about.


def with_rewrites(saved: str, rewritten: str, typed: str) -> Merged:
    """The typed Markdown, with what plugins did to the saved one.

    The plugins themselves never see unsaved text, since some run it as a template.
    """
    theirs, ours = differences(saved, rewritten), differences(saved, typed)
    kept = [edit for edit in theirs if not any(_overlap(edit, *own[:2]) for own in ours)]
    lost = set(theirs) - set(kept)
    starts, templates = _line_starts(typed), [found.span() for found in _TEMPLATE.finditer(typed)]
    unsure: set[int] = set()
    shift = 0
    for start, end, text in ours:
        new = start + shift, start + shift + len(text), text
        spans = [span for span in templates if _overlap(new, *span)]
        spans += [new[:2]] * any(_overlap(edit, start, end) for edit in lost)
        for span in spans:
            first, last = (bisect_right(starts, at) - 1 for at in span)
            unsure.update(range(first, last + 1))
        shift += len(text) - (end - start)
    return Merged(spliced(saved, [*kept, *ours]), unsure)
