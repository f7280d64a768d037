"""A difference as text, Markdown, JSON, and a page of figures. Text from data stays text."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from geomsan.checking.reporters import counted
from geomsan.comparing.changes import Change, Difference, PageChanges
from geomsan.comparing.details import changed_cells, changed_lines
from geomsan.comparing.shown import Shown
from geomsan.comparing.sketch import sketch
from geomsan.comparing.views import Item

SUMMARY_BYTES = 1_000_000  # GitHub drops a step's summary at 1 MiB.
_POSITIONS, _LINES, _WIDTH = 3, 40, 1000  # For one change. JSON has everything.
_CONTROL = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]|(?<=##)\\[|(?<=:):(?=\\w)"
)
_NOTHING = "—"
type Versions = tuple[str, Shown | None, Shown | None]


def _inert(text: str) -> str:
    """One line that steers no terminal, and holds no command for GitHub's runner."""

    def escaped(found: re.Match[str]) -> str:
        is_harmless = found[0] == ":" and text[: found.start() - 1].strip()
        return found[0] if is_harmless else _escape(found[0])

    text = text if len(text) <= _WIDTH else f"{text[:_WIDTH]}…"
    return _CONTROL.sub(escaped, text)


def _escape(character: str) -> str:
    return f"\\x{ord(character):02x}" if ord(character) < 256 else f"\\u{ord(character):04x}"


def _code(text: str | None) -> str:
    """Within <code>, GitHub makes no links, mentions or emoji. Entities are not Markdown."""
    if not text:
        return _NOTHING if text is None else ""
    return (
        "<code>" + re.sub(r"[^\w .,%=-]|_", lambda c: f"&#{ord(c[0])};", _inert(text)) + "</code>"
    )


def _limited(lines: list[str], most: int, noun: str) -> list[str]:
    more = len(lines) - most
    return [*lines[:most], f"… and {counted(more, f'more {noun}')}"] if more > 0 else lines


def _versions(change: Change, *, all_figures: bool = False) -> tuple[list[Versions], str]:
    """The start and a few other positions, and a note on the rest."""
    (old, new), most = change.start, _POSITIONS
    others = change.positions
    if change.item.kind == "figure" and not all_figures:  # One sketch is enough.
        most = int(old == new)
    more = len(others) - most
    note = f"… and at {counted(more, 'more position')}" if more > 0 else ""
    return [("", old, new)] * (old != new) + others[:most], note


def _expression(difference: Difference, item: Item) -> str:
    is_public = difference.old.shows_expressions and difference.new.shows_expressions
    return item.expression if is_public else ""


def _drift(change: Change) -> str:
    item = change.new
    drifts = item and item.written and item.shown and item.written != item.shown.text
    return item.written if item and drifts else ""


def _title(page: PageChanges, quote: Callable[[str], str]) -> str:
    name = quote(page.path or page.old_path or "")
    if page.status == "renamed":
        return f"{name} (renamed from {quote(page.old_path or '')})"
    return name if page.status == "changed" else f"{name} ({page.status})"


def _where(page: PageChanges, item: Item) -> str:
    place = item.place
    if place.path not in (page.path, page.old_path):
        return f"{place.path}:{place.line}"
    return f"cell {place.cell}" if place.cell else f"line {place.line}"


def _closing(difference: Difference, quote: Callable[[str], str]) -> list[str]:
    kinds = Counter(change.item.kind for page in difference.pages for change in page.changes)
    parts = [counted(len(difference.pages), "page"), *(counted(n, k) for k, n in kinds.items())]
    name = quote(difference.revision)
    if not difference.commit.startswith(difference.revision):
        name += f" ({difference.commit[:7]})"
    lines = [f"changes since {name}: {', '.join(parts)}"]
    if not difference.pages:
        lines = [f"no changes since {name}"]
    if difference.old.absence:
        lines.append(f"the revision has no book to compare: {quote(difference.old.absence)}")
    for side, snapshot in (("revision", difference.old), ("working tree", difference.new)):
        if snapshot.findings:
            lines.append(f"the {side} has {counted(snapshot.findings, 'finding')}")
    return lines


def _text(shown: Shown | None) -> str | None:
    return shown.text if shown else None


def _arrow(old: str | None, new: str | None) -> str:
    return " → ".join(_NOTHING if text is None else text for text in (old, new))


def _figure_lines(old: Shown | None, new: Shown | None) -> list[str]:
    sides = [side for side in (old, new) if side]
    lines = [" → ".join(dict.fromkeys(side.text for side in sides if side.text))]
    if all(sketches := [sketch(side.svg) for side in sides]):
        if len(sketches) == 2 and sketches[0] == sketches[1]:
            lines.append("(the change is in its labels, scale, colours or fine detail)")
        lines += [" → ".join(row) for row in zip(*sketches, strict=True)]
    return [line for line in lines if line]


def _detail(kind: str, old: Shown | None, new: Shown | None) -> list[str]:
    if kind == "figure":
        return _figure_lines(old, new)
    if kind == "output":
        return _limited(list(changed_lines(old, new)), _LINES, "line")
    if kind == "table":
        cells = changed_cells(old, new)
        lines = [f"{c.row}, {c.column}: {_arrow(c.old, c.new)}" for c in cells]
        return _limited(lines, _LINES, "cell")
    return [_arrow(_text(old), _text(new))]


def as_text(difference: Difference) -> str:
    lines = []
    for page in difference.pages:
        lines.append(_title(page, str))
        for change in page.changes:
            item, (versions, note) = change.item, _versions(change)
            expression = _expression(difference, item)
            about = f"{item.context} {expression and f'{{{expression}}}'}".strip()
            head = f"  {_where(page, item)}: {item.kind} {change.status}"
            lines.append(f"{head}: {about}" if about else head)
            for at, old, new in versions:
                lines += [f"    at {at}:"] * bool(at)
                indent = " " * (6 if at else 4)
                lines += [indent + line for line in _detail(item.kind, old, new)]
            drift = _drift(change)
            lines += [f"    {x}" for x in (note, drift and f"the text still says {drift}") if x]
        lines.append("")
    return "\n".join(map(_inert, [*lines, *_closing(difference, str)]))


def _table(header: tuple[str, ...], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def _tie_rows(difference: Difference, page: PageChanges, change: Change) -> Iterator[list[str]]:
    item, (versions, note) = change.item, _versions(change)
    where = _code(_where(page, item))
    about = "<br>".join(filter(None, map(_code, (item.context, _expression(difference, item)))))
    drift = _drift(change)
    for at, old, new in versions:
        remark = f" (the text still says {_code(drift)})" if drift and not at else ""
        remark += " (restyled)" * (change.status == "restyled")
        position = f"<br>at {_code(at)}" if at else ""
        yield [where, about + position, _code(_text(old)), _code(_text(new)) + remark]
    if note:
        yield [where, note, "", ""]


def _output_parts(page: PageChanges, change: Change) -> Iterator[str]:
    item, (versions, note) = change.item, _versions(change)
    for at, old, new in versions:
        head = f"**{item.kind.capitalize()} {change.status}**, {_code(_where(page, item))}"
        head += f", at {_code(at)}\n\n" if at else "\n\n"
        if item.kind == "table":
            cells = changed_cells(old, new)
            rows = [list(map(_code, cell)) for cell in cells[: 5 * _LINES]]
            more = len(cells) - len(rows)
            rows += [[f"… and {counted(more, 'more cell')}", "", "", ""]] * bool(more)
            yield f"\n{head}{_table(('Row', 'Column', 'Old', 'New'), rows)}"
        else:
            body = "\n".join(map(_inert, _detail(item.kind, old, new)))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
            language = "diff" if item.kind == "output" else "text"
            yield f"\n{head}" + f"{fence}{language}\n{body}\n{fence}\n" * bool(body)
    if note:
        yield f"\n{note}\n"


def _markdown_parts(difference: Difference) -> Iterator[str]:
    """It may be cut after any of them."""
    for page in difference.pages:
        yield f"\n### {_title(page, _code)}\n"
        ties = [change for change in page.changes if change.item.kind in ("value", "claim")]
        if ties:
            yield "\n" + _table(("Where", "Value or claim", "Old", "New"), [])
        for change in ties:
            yield from (f"| {' | '.join(row)} |\n" for row in _tie_rows(difference, page, change))
        for change in page.changes:
            if change.item.kind not in ("value", "claim"):
                yield from _output_parts(page, change)


def as_markdown(difference: Difference) -> str:
    closing = " ".join(f"{line[0].upper()}{line[1:]}." for line in _closing(difference, _code))
    parts = [f"## What a reader would see change\n\n{closing}\n"]
    left = SUMMARY_BYTES - len(parts[0].encode())
    for part in _markdown_parts(difference):
        if (left := left - len(part.encode())) < 0:
            parts.append("\n**The rest does not fit in a job summary.** Run `geomsan diff`.\n")
            break
        parts.append(part)
    return "".join(parts).rstrip("\n")


def _json_versions(kind: str, old: Shown | None, new: Shown | None) -> dict[str, Any]:
    def value(shown: Shown | None) -> object:
        if shown and kind == "figure":
            return {"description": shown.text, "digest": shown.digest}
        return shown.rows if shown and kind == "table" else _text(shown)

    cells = {"cells": [c._asdict() for c in changed_cells(old, new)]} if kind == "table" else {}
    return {"old": value(old), "new": value(new), **cells}


def as_json(difference: Difference) -> str:
    def entry(change: Change) -> dict[str, Any]:
        item = change.item
        return {
            "kind": item.kind,
            "status": change.status,
            **item.place._asdict(),
            "context": item.context,
            "expression": _expression(difference, item) or None,
            "written": item.written or None,
            **_json_versions(item.kind, *change.start),
            "positions": [
                {"at": at, **_json_versions(item.kind, old, new)}
                for at, old, new in change.positions
            ],
        }

    document = {
        "revision": difference.revision,
        "commit": difference.commit,
        "findings": {"old": difference.old.findings, "new": difference.new.findings},
        "no_old_book": difference.old.absence or None,
        "pages": [
            {
                "path": page.path,
                "old_path": page.old_path,
                "status": page.status,
                "changes": list(map(entry, page.changes)),
            }
            for page in difference.pages
        ],
    }
    text = json.dumps(document, ensure_ascii=False, indent=2)
    return _CONTROL.sub(lambda c: c[0] if c[0] in "\n:" else f"\\u{ord(c[0]):04x}", text)


def figures_page(difference: Difference) -> str:
    """Empty if no figure changed. As images, they can run no script and ask no host."""

    def cell(shown: Shown | None) -> str:
        if shown and shown.image.startswith("data:image/"):
            return f'<td><img src="{escape(shown.image)}" alt="{escape(shown.text)}"></td>'
        return f"<td>{escape(shown.text) if shown else _NOTHING}</td>"

    rows = []
    for page in difference.pages:
        for change in (change for change in page.changes if change.item.kind == "figure"):
            for at, old, new in _versions(change, all_figures=True)[0]:
                title = ", ".join(filter(None, [_title(page, str), _where(page, change.item), at]))
                rows.append(f'<tr><th colspan="2">{escape(title)}<tr>{cell(old)}{cell(new)}')
    head = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Changed figures</title>'
        "<style>table{width:100%;table-layout:fixed;font-family:sans-serif;text-align:center}"
        "th{padding-top:1.5em}img{max-width:100%}</style><table><tr><th>Old<th>New"
    )
    return "\n".join([head, *rows, "</table></html>\n"]) if rows else ""


FORMATS: dict[str, Callable[[Difference], str]] = {
    "text": as_text,
    "markdown": as_markdown,
    "json": as_json,
}
