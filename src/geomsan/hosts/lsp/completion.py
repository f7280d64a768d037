"""What may be typed next: names inside a tie, and labels, citation keys and terms."""

import re
import unicodedata
from collections.abc import Iterator

from geomsan import numbers
from geomsan.analysis.statements import statements
from geomsan.hosts.lsp import lookups
from geomsan.hosts.lsp.messages import Completion, Completions
from geomsan.hosts.lsp.sheet import NOT_YET, Sheet
from geomsan.model import limits
from geomsan.model.findings import Place
from geomsan.model.languages import PYTHON_LANGUAGES

_MOST_VALUES = 200
# The tie may be unfinished, so the reader has not seen it.
_IN_TIE = re.compile(r"\]\s?\{\s*(?:==?|~|\?)(?:\{[^{}]*\}|(?!\n\s*\n)[^}])*+\Z")
_IN_TIED = re.compile(r"[ \t>]*/{3,} *tied *\|")
_SOURCE = re.compile(r"\]\s?\{\s*@\s*([^\s{}]*)\Z")
_REFERENCE = re.compile(r"\[(?:@[^\[\]]*;\s*)?@([^\s\[\],;]*)\Z")
_TERM = re.compile(r"\[\[([^\[\]|]*)\Z")
_EXPRESSION = re.compile(r"""(?:[^\W\d](?:[\w.]|\[[^\[\]]*\])*(?:\[[\w"']*)?)?\Z""")


def complete(sheet: Sheet, place: Place) -> Completions | None:
    if (offset := sheet.offset(place)) is None:
        return None
    page, book = sheet.page, sheet.book
    line = sheet.lines[place.line - 1][: place.column - 1][-limits.EXPRESSION_CHARACTERS :]
    fence = next((span for span in page.fences if span[0] <= offset <= span[1]), None)
    start = max(offset - limits.EXPRESSION_CHARACTERS, 0)
    if fence:  # Only a comment may hold a tie.
        start = page.source.text.rfind("\n", 0, offset) + 1
    is_python = _IN_TIE.search(page.source.text, start, offset) or _IN_TIED.match(line)
    if is_python and (typed := _EXPRESSION.search(line)):
        so_far = unicodedata.normalize("NFC", typed[0])
        return Completions(len(typed[0]), list(_in_scope(sheet, offset, so_far)), grows=True)
    if fence:
        return None
    if typed := _TERM.search(line):
        terms = [
            _item(term.name, lookups.of_term(term), " ".join([term.english, *term.also]))
            for term in book.terms.values()
        ]
        return Completions(len(typed[1]), terms)
    if not (typed := _SOURCE.search(line) or _REFERENCE.search(line)):
        return None
    items = [_item(key, lookups.of_work(work)) for key, work in book.works.items()]
    if typed.re is _REFERENCE:
        targets = sorted(book.targets.values(), key=lambda t: t.page.checked.page.path != page.path)
        items[:0] = [Completion(t.label, "Reference", t.name, t.page.title) for t in targets]
    return Completions(len(typed[1]), items)


def _item(text: str, entry: lookups.Entry, also: str = "") -> Completion:
    return Completion(text, "Text", entry.title, entry.description, also.strip())


def _in_scope(sheet: Sheet, offset: int, typed: str) -> Iterator[Completion]:
    """The names, newest first; then what lies inside them, once the name is being typed."""
    checked = sheet.draft.checked
    surveyed = sheet.survey.at(checked.plan, offset) if sheet.survey else None
    values = {found.expression: found for found in surveyed.found} if surveyed else {}
    for name, code in _names(sheet, offset).items() if typed.isidentifier() or not typed else ():
        for maker in sheet.makers(name, offset)[:1] if code.startswith("from ") else ():
            code = maker.statement.code
        if name in values:
            yield Completion(name, "Variable", numbers.full(values.pop(name).value), code)
        elif code.startswith(("def ", "class ")):
            yield Completion(name, "Function", code)
        else:
            yield Completion(name, "Variable", code if surveyed else NOT_YET)
    inside = (
        found
        for expression, found in values.items()
        if expression.startswith(typed) and (typed or expression == found.name)
    )
    for found in sorted(inside, key=lambda found: found.depth)[:_MOST_VALUES]:
        yield Completion(found.expression, "Value", numbers.full(found.value))


def _names(sheet: Sheet, offset: int) -> dict[str, str]:
    """Each with the statement that set it last. An unsaved block's names are among them."""
    page, plan = sheet.page, sheet.draft.checked.plan
    region = plan.region_at(offset)
    above = [
        block
        for block in page.blocks
        if block.start < offset
        and block.language in PYTHON_LANGUAGES
        and plan.region_at(block.start) in (None, region)
    ]
    names = [
        (name, statement.code)
        for block in above
        if block.session in ("", above[-1].session)
        for statement in statements(block.code, block.language)
        for name in sorted(statement.binds)
    ]
    sliders = () if region is None else page.regions[region].variables
    newest: dict[str, str] = {}
    for name, code in reversed([*names, *((each.name, each.label) for each in sliders)]):
        newest.setdefault(name, code)
    return newest
