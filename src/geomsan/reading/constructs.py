"""Finds the book's markup and the links in a page's prose. Conversion shares these patterns."""

import re
from collections.abc import Iterator, Sequence

from geomsan.model.constructs import Construct, ConstructKind
from geomsan.model.page import BLANK, Span, blanked
from geomsan.model.patterns import deferred
from geomsan.reading.prose import Stretch
from geomsan.reading.slashes import SlashBlock, slash_blocks

OWN_LABELS = ("fig-", "tbl-", "eq-", "prb-", "def-", "thm-", "lem-", "exm-", "sec-")
SPEAKER = r"[^\W\d_][\w.]{0,15}"
# A term has a letter before any comma, so [[1, 2]] and the link [[1]](url) stay what they are.
TERM_NAME = r"(?=[^\[\]|,]*?[^\W\d_])\w[^\[\]|\\\x02]*+"
EQUATION_LABEL = deferred(r"[ \t]*+\{:? *+#([^\s{}]++) *+\}")
VERBATIM = deferred(r"<(script|style|pre|code|textarea)\b.*?(?:</\1>|\Z)", re.DOTALL | re.I)
NEXT_KEY = deferred(r";\s*+@")
# Whether a text may hold a construct at all.
HINT = deferred(r"\[@|\[\[[^\W\d]|\$|\\[(\[]|\\begin|///|\][(:]|#sec-")

_DOUBLE_DOLLAR = deferred(r"(?<!\\)\$\$")
_REFERENCE = deferred(r"(?<!\\)\[@(\w[^\[\]]*+)\]")
_TERM = deferred(rf"(?<!\\)\[\[({TERM_NAME})(?:\\?\|[^\[\]]++)?\]\]")
LINK = deferred(
    r"(?:\]\(|^[ >]*+\[[^\[\]^]++\]:)\s*+"
    r"""(?:<([^<>\n]*+)>|((?:[^\s()]|\([^\s()]*+\)| (?=[^\s"')]))++))""",
    re.MULTILINE,
)
_SPEAKER = deferred(rf"^[ \t>]*+({SPEAKER}):(?=\s)", re.MULTILINE)
_DIRECTIVE = deferred(r"^[ \t>]*+(?:[-*+] ++|\d++\. ++)?(#*+ *+::: *+(.*\S))", re.MULTILINE)
_BLOCK_LABEL = deferred(r"""(?:\|[ <>^\d.]*+#|\bid: *+["']?)([^\s"',{}]++)""")
_SECTION_LABEL = deferred(r"\{:? *+#(sec-[^\s{}]++)[^{}\n]*+\}[ #]*+$", re.MULTILINE)


def formula_key(source: str) -> str:
    """Margins differ between a file and its conversion."""
    return "".join(re.sub(r"\n[ \t>]*+", "", source).split())


def reference_key(mention: str) -> str:
    """A label that is fine alone is at fault with a page number."""
    name, _, locator = mention.partition(",")
    return " ".join(name.split()) + "," * bool(locator.strip())


def formula_spans(text: str, found: Sequence[Stretch]) -> Iterator[tuple[int, int, Stretch | None]]:
    """The span of each formula, and of each `$$` that is in none. `found` are the stretches."""
    done = 0
    for stretch in [*found, None]:
        for stray in _DOUBLE_DOLLAR.finditer(text, done, stretch.start if stretch else len(text)):
            yield stray.start(), stray.end(), None
        if stretch:
            done = stretch.end
            if stretch.is_maths:
                yield stretch.start, stretch.end, stretch


def find_constructs(text: str, prose: str, found: Sequence[Stretch]) -> list[Construct]:
    """`prose` is `text` without code, comments and the markup of ties."""
    prose = blanked(prose, [raw.span() for raw in VERBATIM.finditer(prose)])
    spans = [span for span in formula_spans(prose, found) if prose[span[0]] != BLANK]
    constructs = [each for span in spans for each in _formula(text, *span)]
    prose = blanked(prose, [span[:2] for span in spans])
    constructs += [*_references(prose), *map(link_of, LINK.finditer(prose)), *_blocks(prose)]
    constructs += [_named("term", term) for term in _TERM.finditer(prose)]
    constructs += [_named("label", label) for label in _SECTION_LABEL.finditer(prose)]
    for line in _DIRECTIVE.finditer(prose) if ":::" in prose else ():  # Of mkdocstrings.
        constructs.append(Construct("directive", line[2], line.span(1), line.span(2), line[2]))
    return sorted(constructs, key=lambda each: each.span)


def _named(kind: ConstructKind, found: re.Match[str], span: Span | None = None) -> Construct:
    name = " ".join(found[1].split())
    return Construct(kind, name, span or found.span(), found.span(1), name)


def _formula(text: str, start: int, end: int, stretch: Stretch | None) -> Iterator[Construct]:
    inner = (stretch.inner_start, stretch.inner_end) if stretch else (end, end)
    tex = text[slice(*inner)]
    yield Construct("formula", tex, (start, end), inner, formula_key(text[start:end]))
    if stretch and stretch.kind == "display-maths" and (label := EQUATION_LABEL.match(text, end)):
        yield _named("label", label, label.span(1))


def _references(prose: str) -> Iterator[Construct]:
    for found in _REFERENCE.finditer(prose):
        if prose.startswith("(", found.end()) and not found[1].startswith(OWN_LABELS):
            continue
        starts = [found.start(1), *(m.end() for m in NEXT_KEY.finditer(prose, *found.span(1)))]
        for start, mention in zip(starts, NEXT_KEY.split(found[1]), strict=True):
            name = mention.partition(",")[0].rstrip()
            span = found.span() if len(starts) == 1 else (start - 1, start + len(mention.rstrip()))
            name_span = start, start + len(name)
            yield Construct("reference", name, span, name_span, reference_key(mention))


def link_of(link: re.Match[str]) -> Construct:
    span = link.span(link.lastindex or 0)
    address = re.sub(r"\\(\W|_)", r"\1", link.string[slice(*span)])
    return Construct("link", address, span, span, address)


def _blocks(prose: str) -> Iterator[Construct]:
    done = 0
    for block in slash_blocks(prose):
        name = block.opener.span(3)
        yield Construct("block", block.name, block.first_line, name, block.key)
        if not block.end:
            yield Construct("open-block", block.name, block.first_line, name, block.name)
        yield from _labels(block, prose)
        if block.name in ("dialogue", "solution") and block.header_end >= done:
            done = block.end or len(prose)
            for speaker in _SPEAKER.finditer(prose, block.header_end, done):
                yield _named("speaker", speaker, speaker.span(1))


def _labels(block: SlashBlock, prose: str) -> Iterator[Construct]:
    start = block.opener.start(4) if block.name.endswith("caption") else block.opener.end()
    if label := _BLOCK_LABEL.search(prose, start, block.header_end):
        yield _named("label", label, label.span(1))
