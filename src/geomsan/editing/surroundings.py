"""What the text around a number, and the code above it, say about its meaning."""

import ast
import re
import unicodedata
from bisect import bisect_right
from functools import cache
from typing import NamedTuple

from geomsan.analysis import names
from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.page import Page, Span, blanked

_TABLE = re.compile(r"(?m)(?:^[^\n|]*+\|[^\n]*+\n)(?=[ \t>|:]*+-[-:| \t]*+$)(?:^.*?\|.*+\n?)++")
_BAR = re.compile(r"(?<!\\)\|")
_BREAK = re.compile(r"\n[ \t>]*+\n")
_SENTENCE_END = re.compile(r"[.?!]\s|\n[ \t>]*+\n")
_REACH = 200


class Setting(NamedTuple):
    paragraph: int  # A table is one.
    cell: Span | None  # Its row and column.
    before: str  # The words that lead up to it in its sentence. In a table, its row.
    after: str  # The rest of its sentence. In a table, its column's heading.


class Prose:
    def __init__(self, page: Page) -> None:
        hidden = [*page.fences, *((t.text_end, t.end) for t in page.ties)]
        self._text = blanked(page.source.text, hidden)
        self._breaks = [match.end() for match in _BREAK.finditer(self._text)]
        self._tables = [match.span() for match in _TABLE.finditer(self._text)]
        self._source = page.source

    def setting(self, span: Span) -> Setting:
        text, (start, end), source = self._text, span, self._source
        paragraph = bisect_right(self._breaks, start)
        index = bisect_right(self._tables, (start, len(text))) - 1
        if index >= 0 and start < self._tables[index][1]:
            top, row = self._tables[index][0], source.line_index(start)
            cells = _BAR.split(text[source.line_starts[row] : start])
            headings = _BAR.split(text[top : text.index("\n", top)])
            heading = "".join(headings[len(cells) - 1 : len(cells)])
            leading = " ".join(cells[:4])[:_REACH]
            return Setting(paragraph, (row, len(cells)), _folded(leading), _folded(heading))
        before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
        after = _SENTENCE_END.split(text[end : end + _REACH])[0]
        return Setting(paragraph, None, _folded(before), _folded(after))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("_", " ")


def mention(word: str, setting: Setting) -> float:
    """1 if the word labels the number, less the further off it stands, and 0 if it is absent."""
    word = _folded(word)
    if not word or (word not in setting.before and word not in setting.after):
        return 0
    # A Korean particle or an English plural may follow, but no more digits.
    more = "[0-9a-z]" if len(word) < 3 else "[0-9]"  # "a" is not mentioned in "accuracy".
    pattern = re.compile(rf"(?<![^\W_])(?<![0-9][.,]){re.escape(word)}(?!{more}|[.,][0-9])")
    gaps = [len(setting.before) - match.end() for match in pattern.finditer(setting.before)]
    gaps += [2 * match.start() for match in pattern.finditer(setting.after)]
    if not gaps:
        return 0
    return 1 if setting.cell else 1 / (1 + min(gaps) / 30)


class Code(NamedTuple):
    """The blocks above one point of a page."""

    ages: dict[str, int]  # How many blocks ago each name was last set.
    order: dict[str, int]  # Each name's place among them, as the code sets them.
    used: frozenset[str]  # The names that the nearest block reads.
    unread: frozenset[str]  # Set for the text's sake, since no block of the page reads them.
    counters: frozenset[str]  # What loops leave behind.
    spelled: frozenset[str]  # The calls, items and arithmetic that the blocks write out.
    definitions: dict[str, str]  # What each name was last set to.


class Blocks:
    def __init__(self, page: Page) -> None:
        python = [block for block in page.blocks if block.language in PYTHON_LANGUAGES]
        self._page, self._starts = page, [block.start for block in python]
        trees = [names.parsed(block.code, block.language) for block in python]
        self._facts = list(map(_facts, trees))
        self._read = set().union(*(facts.used for facts in self._facts))
        self._above = cache(self._merged)

    def above(self, offset: int) -> Code:
        regions = (region for region in self._page.regions if region.start < offset < region.end)
        sliders = tuple(variable.name for region in regions for variable in region.variables)
        return self._above(bisect_right(self._starts, offset), sliders)

    def _merged(self, count: int, sliders: tuple[str, ...]) -> Code:
        ages: dict[str, int] = {}
        definitions: dict[str, str] = {}
        counters: set[str] = set()
        above = self._facts[:count]
        for at, facts in enumerate(above, 1):
            for name in facts.ages:
                ages.pop(name, None)
                ages[name] = count - at
                definitions.pop(name, None)
                counters.discard(name)
            definitions |= facts.definitions
            counters |= facts.counters
        return Code(
            ages | dict.fromkeys(sliders, 0),
            {name: at for at, name in enumerate(ages)},
            above[-1].used if above else frozenset(),
            frozenset(ages.keys() - self._read),
            frozenset(counters),
            frozenset().union(*(facts.spelled for facts in above)),
            definitions,
        )


def _facts(tree: ast.Module) -> Code:
    """Of one block."""
    definitions: dict[str, str] = {}
    counters: set[str] = set()
    for statement in tree.body:
        for name in names.touched(statement):
            definitions.pop(name, None)
        if isinstance(statement, ast.For):
            counters |= names.changed(statement) & _bound(statement)
        elif isinstance(statement, ast.Assign):
            pairs = [(statement.targets[0], statement.value)]
            if isinstance(pairs[0][0], ast.Tuple) and isinstance(pairs[0][1], ast.Tuple):
                pairs = list(zip(pairs[0][0].elts, pairs[0][1].elts, strict=False))
            definitions |= {t.id: _source(v) for t, v in pairs if isinstance(t, ast.Name)}
    fields = ast.FormattedValue | ast.Interpolation
    shown = (node.value for node in ast.walk(tree) if isinstance(node, fields))
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    spelled = frozenset(map(_source, (*shown, *calls))) - set(definitions.values())
    # A comprehension's or a function's own names say nothing of the page's.
    defining = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    own = ({s.name} if isinstance(s, defining) else names.touched(s) for s in tree.body)
    touched = set[str]().union(*own)
    places = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.alias))
    spelt = sorted(places, key=lambda node: (node.lineno, node.col_offset))
    in_order = [n.id if isinstance(n, ast.Name) else n.asname or n.name for n in spelt]
    ages = {name: 0 for name in (*in_order, *sorted(touched)) if name in touched}
    used = frozenset(names.read(tree))
    return Code(ages, {}, used, frozenset(), frozenset(counters), spelled, definitions)


def _bound(loop: ast.For) -> set[str]:
    """What each turn sets anew, as against the totals and lists that a loop builds up."""
    assigned = (t for node in ast.walk(loop) if isinstance(node, ast.Assign) for t in node.targets)
    targets = (t for t in (loop.target, *assigned) if isinstance(t, ast.Name | ast.Tuple))
    return set().union(*map(names.changed, targets))


def _source(node: ast.AST) -> str:
    try:
        return ast.unparse(node)
    except RecursionError, ValueError:
        return ""
