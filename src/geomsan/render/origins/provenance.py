"""Follows the names in a tie back to the statements that made its value, without running any."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from geomsan.analysis.statements import Dotted, Statement, statements
from geomsan.checking.judge import Checked
from geomsan.model import limits
from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.page import Tie
from geomsan.model.settings import Settings
from geomsan.render.origins.includes import private_lines
from geomsan.render.origins.snippets import read_snippet, snippet_name


class InBlock(NamedTuple):
    block: int  # Its index in the page.


class InSnippet(NamedTuple):
    name: str


class Slider(NamedTuple):
    region: int
    name: str


class _Moment(NamedTuple):
    """When a name is looked up, and in which namespaces, nearest first."""

    time: tuple[int, int] = (sys.maxsize, 0)  # An offset in the page, and a line.
    region: int | None = None
    sessions: tuple[str, ...] = ("",)


class Maker(NamedTuple):
    """A statement that a value comes from."""

    place: InBlock | InSnippet | Slider
    statement: Statement
    scope: _Scope
    moment: _Moment  # At which the statement reads its own names.


class _Scope:
    """A page or a module: who set each name, in order."""

    def __init__(self) -> None:
        self.makers: dict[tuple[str, int | None, str], list[Maker]] = defaultdict(list)
        self.stars: list[Dotted] = []

    def add(self, maker: Maker, names: set[str]) -> None:
        self.stars += maker.statement.stars
        for name in names:
            self.makers[maker.moment.sessions[0], maker.moment.region, name].append(maker)

    def last(self, name: str, moment: _Moment) -> Maker | None:
        for session in moment.sessions:
            # What a region sets is seen only there, and is later than anything from outside.
            for region in dict.fromkeys([moment.region, None]):
                makers = self.makers.get((session, region, name), [])
                if count := bisect_left(makers, moment.time, key=lambda maker: maker.moment.time):
                    return makers[count - 1]
        return None


class Provenance:
    def __init__(self, checked: Checked, settings: Settings) -> None:
        self.checked, self.settings = checked, settings
        self.files = checked.result.modules if checked.result else {}
        self._modules: dict[str, Maker | None] = {}
        self._page = _Scope()
        self._sessions: dict[int | None, list[tuple[int, str]]] = defaultdict(list)
        self._seen: set[Maker] = set()
        page = checked.page
        for index, region in enumerate(page.regions):
            for variable in region.variables:
                slider = Slider(index, variable.name), Statement(code=variable.label), self._page
                for session in {"", *(name for _, name in page.sessions)}:
                    moment = _Moment((region.start, 0), index, (session,))
                    self._page.add(Maker(*slider, moment), {variable.name})
        for index, block in enumerate(page.blocks):
            if block.language in PYTHON_LANGUAGES:
                within = checked.plan.region_at(block.start)
                self._sessions[within].append((block.start, block.session))
                private = private_lines(page, block, settings)
                for statement in statements(block.code, block.language, "", private):
                    if block.cell and not block.options["source"]:  # Kept off the page on purpose.
                        statement = statement.concealed()
                    moment = _Moment((block.start, statement.line), within, (block.session,))
                    self._add(Maker(InBlock(index), statement, self._page, moment))

    def makers(self, tie: Tie) -> list[Maker]:
        """What the expression names, then the snippets that those of the page use."""
        region = self.checked.plan.region_at(tie.start)
        nearest = (0, "")
        for blocks in (self._sessions[region], self._sessions[None]):
            if count := bisect_left(blocks, (tie.start, "")):
                nearest = max(nearest, blocks[count - 1])
        # Ties under one block share a moment, so what they have in common is followed once.
        since = max(nearest[0], 0 if region is None else self.checked.page.regions[region].start)
        moment = _Moment((min(since + 1, tie.start), 0), region, (nearest[1], ""))
        direct = [
            maker
            for expression in statements(f"({tie.expression}\n)")
            for maker in self._needs(expression, self._page, moment)
        ]
        used = (
            need
            for maker in direct
            if isinstance(maker.place, InBlock)
            for need in self._needs(*maker[1:])
            if isinstance(need.place, InSnippet)
        )
        return list({maker.statement: maker for maker in [*direct, *used]}.values())

    def behind(self, makers: list[Maker]) -> Iterator[Maker]:
        """These and all that they need, however indirectly, less any that were given before."""
        waiting = list(makers)
        while waiting:
            if (maker := waiting.pop()) not in self._seen:
                self._seen.add(maker)
                waiting += self._needs(*maker[1:])
                yield maker

    def _add(self, maker: Maker) -> None:
        alters = set(maker.statement.alters)
        for dotted, parameter, name in maker.statement.passes:
            function = self._named(dotted, maker.scope, maker.moment, 0)
            if function and parameter in function.statement.altered_parameters:
                alters.add(name)
        # `plt.plot(x)` and `np.seterr()` do not make the library's functions.
        altered = (name for name in alters if self._is_own(name, maker))
        maker.scope.add(maker, {*maker.statement.binds, *altered})

    def _is_own(self, name: str, user: Maker) -> bool:
        earlier = user.scope.last(name, user.moment)
        imported = earlier and earlier.statement.imports.get(name)
        return bool(earlier) and (not imported or imported[0] in self.files)

    def _needs(self, statement: Statement, scope: _Scope, moment: _Moment) -> Iterator[Maker]:
        named = (self._named(dotted, scope, moment, 0) for dotted in statement.reads)
        loaded = (self._imported(dotted, 0) for dotted in statement.loads)
        return filter(None, [*named, *loaded])

    def _named(self, dotted: Dotted, scope: _Scope, moment: _Moment, depth: int) -> Maker | None:
        maker = scope.last(dotted[0], moment)
        if maker is None:
            starred = (self._imported(star + dotted, depth + 1) for star in scope.stars[::-1])
            return next(filter(None, starred), None)
        if maker.statement.is_concealed:
            return None
        if imported := maker.statement.imports.get(dotted[0]):
            return self._imported(imported + dotted[1:], depth + 1)
        if maker.statement.runs_later:
            own = maker.moment.sessions
            return maker._replace(moment=moment._replace(sessions=own))
        return maker

    def _imported(self, dotted: Dotted, depth: int) -> Maker | None:
        # Modules may import from each other in a circle.
        for length in range(len(dotted), 0, -1) if depth < limits.NESTING // 4 else ():
            if (name := ".".join(dotted[:length])) in self.files:
                module = self._module(name)
                if module and dotted[length:]:
                    return self._named(dotted[length:], module.scope, _Moment(), depth)
                return module
        return None

    def _module(self, name: str) -> Maker | None:
        """The module as a whole, if it is a snippet."""
        if name not in self._modules:
            self._modules[name] = None
            file = snippet_name(self.settings, self.files[name])
            try:
                code = read_snippet(self.settings, file) if file else ""
            except ValueError:
                return None
            if file:
                place, scope = InSnippet(file), _Scope()
                package = name if file.endswith("__init__.py") else name.rpartition(".")[0]
                for statement in statements(code, "python", package):
                    self._add(Maker(place, statement, scope, _Moment((0, statement.line))))
                self._modules[name] = Maker(place, Statement(code=name), scope, _Moment())
        return self._modules[name]
