"""Glossary files, the list of terms, and the card that shows one definition."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

import yaml
from markdown import Markdown

from geomsan.book.maths import Macros
from geomsan.model.constructs import Constructs, Fault
from geomsan.model.findings import Finding, Place, Range
from geomsan.model.page import Page, Span, blanked
from geomsan.model.source import Origin, Source, ranges_in
from geomsan.reading.constructs import find_constructs
from geomsan.reading.plain_text import tie_fault
from geomsan.reading.prose import stretches
lazy from geomsan.book import formulas, mentions
lazy from geomsan.book.extension import slugify

_FIELDS = ("term", "english", "definition")


class Term(NamedTuple):
    name: str
    range: Range
    english: str
    definition: str  # HTML, with its slots still empty.
    also: tuple[str, ...]  # Other spellings, for the search.
    written: tuple[Place, str]  # The definition as the file has it, with YAML's quotes and margins.

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def anchor(self) -> str:
        return f"term-{slugify(self.name, '-')}"

    def findings(self, faults: Iterable[Fault]) -> Iterator[Finding]:
        """Each at its markup, or at the whole definition if YAML's escapes disguise that."""
        (path, line, column, _), written = self.written
        source = Source(
            (text, Origin(path, line + row, 0 if row else 1 - column))
            for row, text in enumerate(written.split("\n"))
        )
        text, found = source.text, list(stretches(source.text))
        prose = blanked(text, [(each.start, each.end) for each in found if not each.is_maths])
        page = Page(path, source, constructs=find_constructs(text, prose, found))
        faults = (fault._replace(code="bad-entry") for fault in faults)
        return Constructs(page, top=(0, len(text))).findings(faults)


class _Malformed(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        self.node, self.message = node, message


def key_of(name: str) -> str:
    """A term is the same term however it is spaced or capitalised."""
    return "".join(unicodedata.normalize("NFC", name).casefold().split())


def read_glossary(path: str, text: str, macros: Macros) -> tuple[list[Term], list[Finding]]:
    """The terms in a glossary file, and its faults."""
    range_of = ranges_in(path, text)

    def at(node: yaml.Node, message: str) -> Finding:
        return Finding(*range_of(*_span(node)), "bad-entry", message)

    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        start = mark.index if mark else getattr(error, "position", 0)
        message = f"bad YAML: {getattr(error, 'problem', error)}"
        return [], [Finding(*range_of(start, start + 1), "bad-entry", message)]
    if root is None:
        return [], []
    if not isinstance(root, yaml.SequenceNode):
        message = "a glossary is a list of entries with `term`, `english` and `definition`"
        return [], [at(root, message)]

    terms, findings = [], []
    bad_formulas: list[Fault] = []
    md = Markdown()
    formulas.register(md, bad_formulas.append, macros)
    mentions.register(md, terms=True)
    for node in root.value:
        try:
            values, also = _fields(node)
        except _Malformed as error:
            findings.append(at(error.node, error.message))
            continue
        fields = {name: value.value.strip() for name, value in values.items()}
        for name, plain in (fields | {"definition": _without_code(fields["definition"])}).items():
            if fault := tie_fault(plain, f"a glossary's `{name}`"):
                findings.append(at(values[name], fault))
        definition = md.reset().convert(fields["definition"])
        start, end = _span(values["definition"])
        written = range_of(start, end)[0], text[start:end].rstrip()
        whole, english = range_of(*_span(node)), fields.get("english", "")
        terms.append(Term(fields["term"], whole, english, definition, also, written))
        findings += terms[-1].findings(bad_formulas) if bad_formulas else ()
        bad_formulas.clear()
    return terms, findings


def _span(node: yaml.Node) -> Span:
    """A mapping without braces ends with its last value, and not at whatever comes next."""
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(node, yaml.MappingNode) and not node.flow_style:
        key, value = node.value[-1]
        end = max(key.end_mark.index, value.end_mark.index)  # An alias's value is further up.
    return start, end


def _without_code(markdown: str) -> str:
    """Code and escaped brackets may show what a tie looks like."""
    code = [(s.start, s.end) for s in stretches(markdown) if not s.is_maths]
    return re.sub(r"\\\[[^\[\]]*+\]|\\\]", "", blanked(markdown, code))


def _fields(node: yaml.Node) -> tuple[dict[str, yaml.ScalarNode], tuple[str, ...]]:
    if not isinstance(node, yaml.MappingNode):
        raise _Malformed(node, "a glossary entry has `term`, `english` and `definition`")
    fields = {}
    also: list[yaml.Node] = []
    for key, value in node.value:
        if key.value == "also":
            also = value.value if isinstance(value, yaml.SequenceNode) else [value]
            if not all(isinstance(spelling, yaml.ScalarNode) for spelling in also):
                raise _Malformed(value, "`also` must be a list of other spellings")
            continue
        if key.value not in _FIELDS:
            message = f"unknown field `{key.value}`; quote text that holds a comma or colon"
            raise _Malformed(key, message)
        if not isinstance(value, yaml.ScalarNode):
            raise _Malformed(value, f"`{key.value}` must be text; put it in quotes")
        fields[key.value] = value
    for required in ("term", "definition"):
        if required not in fields or not fields[required].value.strip():
            raise _Malformed(node, f"the glossary entry has no `{required}`")
    return fields, tuple(filter(None, (spelling.value.strip() for spelling in also)))


def list_html(terms: Iterable[Term]) -> str:
    entries = "".join(
        f'<div id="{escape(term.anchor)}"{_also(term)}><dt>{_heading(term)}</dt>\n'
        f"<dd>{term.definition}</dd></div>\n"
        for term in sorted(terms, key=lambda term: (term.name[0].isascii(), term.key))
    )
    return f'<dl class="gs-glossary">{entries}</dl>'


def _also(term: Term) -> str:
    return f' data-gs-also="{escape(", ".join(term.also))}"' if term.also else ""


def card_html(term: Term, footer: str) -> str:
    return (
        f'<div class="gs-card" id="{escape(card_id(term))}" role="tooltip" popover="manual">'
        f'<p class="gs-card-title">{_heading(term)}</p>{term.definition}{footer}</div>\n'
    )


def card_id(term: Term) -> str:
    return f"gs-card-{term.anchor}"


def _heading(term: Term) -> str:
    english = term.english and f' <span class="gs-english" lang="en">{escape(term.english)}</span>'
    return f"<dfn>{escape(term.name)}</dfn>{english}"
