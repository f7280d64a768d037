"""What only the whole book knows: numbers, and where references, citations and terms lead."""

import difflib
import itertools
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape, unescape
from types import MappingProxyType
from typing import NamedTuple

from geomsan.book import bibliography, glossary, slots
from geomsan.book.bibliography import Work
from geomsan.book.glossary import Term
from geomsan.book.labels import Labels
from geomsan.book.maths import Macros
from geomsan.checking.judge import Checked
from geomsan.model.constructs import Constructs, Fault
from geomsan.model.findings import Finding, Place, Replacement
from geomsan.model.patterns import deferred
from geomsan.numbers import agree, particle_at
from geomsan.reading.constructs import NEXT_KEY, reference_key

_CHAPTER = deferred(r"(?:제\s*|Chapter\s+)?(\d+)(?:\s*장|[.:]?(?:\s|$))")
_SECTION_NUMBER = deferred(r"\d+(?:\.\d+)+(?=\.?\s)|\d+(?=\.\s)")
_LOOKS_LIKE_KEY = deferred(r"[^\W\d_]++[-_:]?\d{4}\S*")
_NOT_TITLE = deferred(
    r'<data [^<>]*?value="([^"]*)".*?</data>|<a class="headerlink".*?</a>|<[^<>]*>'
)


class Matter(NamedTuple):
    """What geomsan-book's options give. A list is None unless its option is set."""

    speakers: tuple[str, ...] = ()
    macros: Macros = MappingProxyType({})
    works: Sequence[Work] | None = None
    terms: Sequence[Term] | None = None
    has_slots: bool = True  # Only geomsan-book's markup leaves any.


@dataclass(frozen=True)
class Draft:
    """A converted page, with its slots still empty."""

    url: str  # From the root of the site.
    title: str
    chapter: str  # "" outside the numbered chapters.
    checked: Checked
    constructs: Constructs
    unfinished: str


class Target(NamedTuple):
    """What a label names."""

    label: str
    kind: str  # figure, table, equation, problem, definition, theorem, lemma, example or section.
    number: str  # 1.3. A section has one only if its heading begins with it.
    name: str  # 그림 1.3
    page: Draft

    @property
    def place(self) -> Place:
        return self.page.constructs.find("label", self.label, 0)[0].whole[0]

    def with_particle(self, following: str) -> str:
        """The text after it, its particle in the form that suits. 1.10 ends in ten, not zero."""
        particle = particle_at(following)
        last = self.name.rstrip("」”") if self.kind == "section" else self.number.rpartition(".")[2]
        return agree(last, particle) + following[len(particle) :]


class Filled(NamedTuple):
    html: str
    pop_ups: str  # The cards of its terms, and the sources of its quoted numbers.
    findings: tuple[Finding, ...]


def chapter_of(section_title: str) -> str:
    found = _CHAPTER.match(section_title)
    return found[1] if found else ""


class Volume:
    """Counts through the pages, which come in reading order, and then can `fill` any of them."""

    def __init__(self, labels: Labels, matter: Matter, pages: Iterable[Draft]) -> None:
        self.labels, self.matter = labels, matter
        works = bibliography.in_order(matter.works or ())
        self.works = {work.key: work for work in works}
        self.terms = {term.key: term for term in matter.terms or ()}
        self.numbers: dict[str, list[str]] = {}  # In order, for each page's URL.
        self.targets: dict[str, Target] = {}
        self.lists: dict[str, str] = {}  # The URL of the glossary, and of the bibliography.
        self._faults: dict[str, list[Fault]] = {}
        self._counts: Counter[tuple[str, str]] = Counter()
        for page in pages:
            self.numbers[page.url], self._faults[page.url] = [], []
            if matter.has_slots:
                self._faults[page.url] = [*self._name(self._count(page)), *self._find_lists(page)]

    def _count(self, page: Draft) -> Iterable[Target]:
        for kind, label in slots.NUMBER.findall(page.unfinished):
            counter = (page.chapter or f"/{page.url}", kind)
            self._counts[counter] += 1
            number = f"{page.chapter}.{self._counts[counter]}".removeprefix(".")
            self.numbers[page.url].append(number)
            if label:
                shown = f"({number})" if kind == "equation" else number
                name = f"{getattr(self.labels, kind)} {shown}"
                yield Target(unescape(label), kind, number, name, page)
        for _, label, heading in slots.SECTION.findall(page.unfinished):
            title = unescape(_NOT_TITLE.sub(lambda m: m[1] or "", heading)).strip()
            number = found[0] if (found := _SECTION_NUMBER.match(title)) else ""
            form = self.labels.numbered_section if number else self.labels.titled_section
            yield Target(unescape(label), "section", number, form.format(number or title), page)

    def _name(self, targets: Iterable[Target]) -> Iterable[Fault]:
        seen: Counter[str] = Counter()
        for target in targets:
            label = target.label
            if (first := self.targets.setdefault(label, target)) is not target:
                message = f"`{label}` already labels {first.name}, on the page /{first.page.url}"
                yield Fault("label", label, "duplicate-label", message, nth=seen[label])
            seen[label] += 1

    def _find_lists(self, page: Draft) -> Iterable[Fault]:
        for name in slots.LIST.findall(page.unfinished):
            self.lists.setdefault(name, page.url)
            if (self.matter.terms if name == "glossary" else self.matter.works) is None:
                message = f"set the `{name}` option of geomsan-book to fill this"
                for each in page.checked.page.constructs:
                    if each.kind == "block" and each.name == name:
                        yield Fault("block", each.key, "bad-block", message)
                yield Fault("block", f"{name}|False|", "bad-block", message)  # In a fragment.

    def definition_findings(self) -> Iterable[Finding]:
        """The broken references and terms in the glossary."""
        for term in self.matter.terms or ():
            (links := _Links(self, "")).resolve(term.definition)
            yield from term.findings(links.faults) if links.faults else ()

    def fill(self, page: Draft, html: str) -> Filled:
        """`html` is the page's, or a copy that another plugin took of it."""
        numbers, count = iter(self.numbers[page.url]), itertools.count(1)
        # Faults in definitions are reported once, in their own file.
        links, quiet = _Links(self, page.url, has_cards=True), _Links(self, page.url)
        if self.matter.has_slots:
            html = slots.NUMBER.sub(lambda m: self._number(m[1], next(numbers)), html)
            html = slots.UNNAMED.sub(lambda m: f'{m[0][:-1]} id="gs-problem-{next(count)}">', html)
            html = slots.LIST.sub(lambda m: quiet.resolve(self._list(m[1])), links.resolve(html))
        sources = dict.fromkeys(tie.expression for tie in page.checked.page.ties if tie.mode == "@")
        pop_ups = "".join([*map(quiet.card, links.used.values()), *map(quiet.source, sources)])
        findings = page.constructs.findings([*self._faults[page.url], *links.faults])
        return Filled(html, pop_ups, (*findings, *self._unknown_sources(page)))

    def _unknown_sources(self, page: Draft) -> Iterable[Finding]:
        """A quoted number's source may be free text, but not a key that is in no file."""
        read = page.checked.page
        for tie in read.ties if self.matter.works is not None else ():
            key = tie.expression
            if tie.mode == "@" and _LOOKS_LIKE_KEY.fullmatch(key) and key not in self.works:
                better, hint = closest(key, self.works)
                message = f"`{key}` is not in the bibliography{hint}"
                end = len(read.source.text[: tie.end - 1].rstrip())
                edit = Replacement(*read.source.places(end - len(key), end), better)
                finding = read.finding(tie.span, "unknown-reference", message)
                yield finding._replace(edit=(edit,) if better else ())

    def in_title(self, title: str) -> str:
        """A heading's plain text, with its references named."""

        def named(found: re.Match[str]) -> str:
            if target := self.targets.get(found[1]):
                return escape(target.name) + target.with_particle(found[2])
            work = self.works.get(found[1])
            return escape(work.citation()) + found[2] if work else found[0]

        return re.sub(r"\[@([^\[\]]++)\]([가-힣]*)", named, title)

    def _number(self, kind: str, number: str) -> str:
        text = f"({number})" if kind == "equation" else f"{getattr(self.labels, kind)} {number}"
        return (
            f'<span class="gs-number" data-gs-kind="{kind}" data-gs-number="{number}">{text}</span>'
        )

    def _list(self, name: str) -> str:
        if name == "glossary":
            return glossary.list_html(self.terms.values())
        return bibliography.list_html(self.works.values())


class _Links:
    """Resolves references and terms, as seen from the page with one URL."""

    def __init__(self, volume: Volume, url: str, *, has_cards: bool = False) -> None:
        self.volume, self.url, self.has_cards = volume, url, has_cards
        self.used: dict[str, Term] = {}
        self.faults: list[Fault] = []

    def resolve(self, html: str) -> str:
        html = slots.TERM.sub(lambda m: self._term(" ".join(unescape(m[1]).split())), html)
        return slots.REFERENCE.sub(lambda m: self._references(*m.groups()), html)

    def _references(self, escaped: str, closing_tags: str, following: str) -> str:
        works, targets = self.volume.works, self.volume.targets
        links, in_parentheses = [], following == ")"
        for mention in map(str.strip, NEXT_KEY.split(unescape(escaped))):
            key, _, locator = (part.strip() for part in mention.partition(","))
            if work := works.get(key):
                text = escape(work.citation(locator, in_parentheses=in_parentheses))
                links.append(f'<a class="gs-cite"{self._work_href(work)}>{text}</a>')
            elif not locator and (target := targets.get(key)):
                where = self._href(target.page.url, key)
                links.append(f'<a class="gs-ref"{where}>{escape(target.name)}</a>')
            else:
                better, hint = closest(key, works if locator else [*targets, *works])
                message = f"`{mention}` is no label or citation key{hint}"
                self.faults.append(
                    Fault("reference", reference_key(mention), "unknown-reference", message, better)
                )
                links.append(f'<span class="gs-broken">[@{escape(mention)}]</span>')
        if key in targets:
            following = targets[key].with_particle(following)
        return (
            ("; " if in_parentheses and key in works else ", ").join(links)
            + closing_tags
            + following
        )

    def _href(self, url: str | None, anchor: str) -> str:
        if url is None:  # The book does not show that list.
            return ""
        way = "" if url == self.url else relative_url(url, self.url)
        return f' href="{escape(way)}#{escape(anchor)}"'

    def _work_href(self, work: Work) -> str:
        listed = self._href(self.volume.lists.get("bibliography"), work.anchor)
        return listed or (work.url and f' href="{escape(work.url)}"')

    def source(self, key: str) -> str:
        if work := self.volume.works.get(key):
            where = self._work_href(work)
            return f'<a hidden data-gs-source="{escape(key)}"{where}>{escape(work.citation())}</a>'
        return ""

    def _term(self, name: str) -> str:
        term = self.volume.terms.get(glossary.key_of(name))
        if not term:
            better, hint = closest(name, [known.name for known in self.volume.terms.values()])
            message = f"`{name}` is not in the glossary{hint}"
            self.faults.append(Fault("term", name, "unknown-term", message, better))
            return '<a class="gs-broken">'
        where = self._href(self.volume.lists.get("glossary"), term.anchor)
        if not self.has_cards:
            return f"<a{where}>"
        self.used[term.name] = term
        where = where or ' tabindex="0"'
        return f'<a class="gs-term"{where} aria-describedby="{escape(glossary.card_id(term))}">'

    def card(self, term: Term) -> str:
        where = self._href(self.volume.lists.get("glossary"), term.anchor)
        more = f'<p class="gs-card-more"><a{where}>{self.volume.labels.glossary}</a></p>'
        return self.resolve(glossary.card_html(term, where and more))


def relative_url(url: str, start: str) -> str:
    """The way from the page at `start` to `url`. Both are from the root of the site."""
    way = posixpath.relpath(f"/{url}", posixpath.dirname(f"/{start}"))
    return way + "/" * url.endswith("/")


def closest(name: str, known: Iterable[str]) -> tuple[str, str]:
    """The known name that was probably meant, and the end of a message that offers it."""
    close = "".join(difflib.get_close_matches(name, list(known), n=1))
    return close, close and f"; did you mean `{close}`?"
