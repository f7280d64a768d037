"""BibTeX entries as author–year citations and the lines of a reference list."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple
from urllib.parse import quote

lazy from bibtexparser.entrypoint import parse_string
lazy from bibtexparser.middlewares import (
    NameParts,
    NormalizeFieldKeys,
    SeparateCoAuthors,
    SplitNameParts,
)
lazy from bibtexparser.model import Block, Entry, ParsingFailedBlock
lazy from pylatexenc.latex2text import LatexNodes2Text

from geomsan.book.labels import Labels
from geomsan.model.findings import Finding, Range
from geomsan.model.patterns import deferred
from geomsan.model.source import ranges_in
from geomsan.reading.plain_text import tie_fault

_VENUES = ("journal", "journaltitle", "booktitle")
_PUBLISHERS = ("publisher", "school", "institution", "organization", "howpublished")
_SHOWN = {"author", "editor", "title", "volume", "number", "pages", "note", "year", "date"}.union(
    _VENUES, _PUBLISHERS
)
_OTHER_SPACE = deferred(r"[^\S\n]")  # As a no-break space, which BibTeX takes for a letter.


class Work(NamedTuple):
    key: str
    range: Range
    cited_as: str  # Quinlan
    year: str
    authors: str  # Quinlan, J. R.
    details: str  # HTML: the title, and where it was published.
    url: str

    @property
    def anchor(self) -> str:
        return f"ref-{self.key}"

    def citation(self, locator: str = "", *, in_parentheses: bool = False) -> str:
        when = ", ".join(filter(None, [self.year, locator]))
        return f"{self.cited_as}, {when}" if in_parentheses else f"{self.cited_as} ({when})"


def read_bibtex(path: str, text: str, labels: Labels) -> tuple[list[Work], list[Finding]]:
    """The works in a BibTeX file, and its faults."""
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)  # Its warnings become findings.
    steps = [NormalizeFieldKeys(), SeparateCoAuthors(), SplitNameParts()]
    text = _OTHER_SPACE.sub(" ", text)
    range_of = ranges_in(path, text)
    works, faults = [], []
    for block, span in _with_spans(parse_string(text, append_middleware=steps).blocks, text):
        if isinstance(block, ParsingFailedBlock):
            faults.append((span, _cause(block)))
        elif isinstance(block, Entry):
            works.append(_work(block, range_of(*span), labels))
            if not works[-1].details:
                faults.append((span, f"`{block.key}` has no title"))
            for field in (each for each in block.fields if each.key in _SHOWN):
                if fault := tie_fault(str(field.value), f"BibTeX's `{field.key}`"):
                    row = (field.start_line or 0) - (block.start_line or 0)
                    faults.append((_line_of(text, *span, row), fault))
    return works, [Finding(*range_of(*span), "bad-entry", message) for span, message in faults]


def _with_spans(blocks: Iterable[Block], text: str) -> Iterator[tuple[Block, tuple[int, int]]]:
    """The parser keeps no columns, but only white space parts one block's text from the next."""
    end = 0
    for block in blocks:
        start = max(end, text.find(raw := block.raw or "", end))
        yield block, (start, end := start + len(raw))


def _line_of(text: str, start: int, end: int, row: int) -> tuple[int, int]:
    """The span of one of an entry's lines, without its margin."""
    *above, line = text[start:end].split("\n")[: row + 1]
    end = start + sum(len(each) + 1 for each in above) + len(line)
    return end - len(line.lstrip()), end


def in_order(works: Iterable[Work]) -> list[Work]:
    """Sorted by author, with a letter after each year that would be cited alike: 1948a, 1948b."""
    ordered = sorted(works, key=lambda work: (work.authors.casefold(), work.year, work.key))
    alike = defaultdict(list)
    for work in ordered:
        alike[work.citation()].append(work.key)
    return [
        work._replace(year=work.year + chr(ord("a") + keys.index(work.key)))
        if len(keys := alike[work.citation()]) > 1
        else work
        for work in ordered
    ]


def list_html(works: Iterable[Work]) -> str:
    return f'<ul class="gs-bibliography">{"".join(map(_item, works))}</ul>'


def _item(work: Work) -> str:
    address = escape(work.url.partition("://")[2])
    link = f' <a href="{escape(work.url)}">{address}</a>' if work.url else ""
    who = f'<span class="gs-authors">{escape(work.authors)} ({escape(work.year)}).</span>'
    return f'<li id="{escape(work.anchor)}">{who} {work.details}{link}</li>\n'


def _cause(block: ParsingFailedBlock) -> str:
    reason = getattr(block.error, "abort_reason", None) or str(block.error)
    return f"bad BibTeX entry: {reason.partition('. Note:')[0].strip()}"


def _work(entry: Entry, whole: Range, labels: Labels) -> Work:
    fields = {field.key: field.value for field in entry.fields}

    def first(*names: str) -> str:
        return next((_plain(str(fields[name])) for name in names if name in fields), "")

    people = fields.get("author") or fields.get("editor") or []
    names = [_name(person) for person in people if person.last != ["others"]]
    surnames = [surname for surname, _ in names] or [first("title")]
    others = f" {labels.and_others}" * (len(names) < len(people))
    few = len(surnames) <= 2 and not others

    title, venue = escape(first("title")), escape(first(*_VENUES))
    issue = first("volume") + (f"({first('number')})" if "number" in fields else "")
    where = [venue and f"<cite>{venue}</cite>", escape(issue), escape(first("pages"))]
    sentences = [
        title if venue else f"<cite>{title}</cite>",
        ", ".join(filter(None, where)),
        escape(first(*_PUBLISHERS)),
        escape(first("note")),
    ]
    return Work(
        key=entry.key,
        range=whole,
        cited_as=" & ".join(surnames) if few else f"{surnames[0]} {labels.and_others}",
        year=first("year") or first("date")[:4] or labels.no_date,
        authors=(", ".join(listed for _, listed in names) or surnames[0]) + others,
        details=title and " ".join(map(_closed, filter(None, sentences))),
        url=_url({name: re.sub(r"[\\{}]", "", str(value)) for name, value in fields.items()}),
    )


def _closed(sentence: str) -> str:
    return sentence if sentence.removesuffix("</cite>")[-1:] in ".?!" else sentence + "."


def _name(person: NameParts) -> tuple[str, str]:
    """A name as cited and as listed. A Korean name is given whole in both."""
    surname = _plain(" ".join([*person.von, *person.last]))
    given = _plain(" ".join(person.first))
    if re.fullmatch("[가-힣]+", surname):
        whole = surname + given if len(surname) <= len(given) else f"{given} {surname}".strip()
        return whole, whole
    initials = re.sub(r"(\w)\w*\.?", r"\1.", given)
    return surname, ", ".join(filter(None, [surname, initials, _plain(" ".join(person.jr))]))


def _url(fields: dict[str, str]) -> str:
    if doi := fields.get("doi"):
        return "https://doi.org/" + quote(doi.rpartition("doi.org/")[2], safe="/():;")
    if fields.get("url", "").startswith(("https://", "http://")):
        return fields["url"]
    if "eprint" in fields and fields.get("archiveprefix", "").lower() == "arxiv":
        return f"https://arxiv.org/abs/{fields['eprint']}"
    return ""


def _plain(latex: str) -> str:
    # In a BibTeX field a bare % or & is meant literally.
    return " ".join(
        LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)).split()
    )
