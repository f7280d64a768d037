"""Which of a page's values are fit to be written into its text."""

from functools import cached_property

from geomsan.analysis import chance, names
from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.page import Page, Tie
from geomsan.model.results import Failure, PageResult, Skipped
from geomsan.model.tied import Tied


def trusted_until(page: Page, result: PageResult | None) -> int:
    """Below a block that failed or could not run, names may hold what they were not meant to."""
    outcomes = result.outcomes if result else {}
    failed = (
        block.start
        for index, block in enumerate(page.blocks)
        if block.runs and isinstance(outcomes.get(index, Skipped()), Failure | Skipped)
    )
    end = len(page.source.text)
    return min(next(failed, end), end if page.broken_at is None else page.broken_at)


class Draws:
    """The random draws of a page's code."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._blocks = [block for block in page.blocks if block.runs]

    @cached_property
    def seem_unseeded(self) -> bool:
        """By the look of the code, for draws that no one watched."""
        code = [block.code for block in self._blocks]
        code += [tie.expression for tie in self._page.ties if tie.computed and not tie.cell]
        code += [tied.expression for tied in self._page.tied]
        return chance.seems_unseeded("\n".join(code))

    def reach(self, tie: Tie | Tied) -> bool:
        if isinstance(tie, Tied) and (index := self._page.printer(tie)) is not None:
            block = self._page.blocks[index]
            if tie.is_output:
                return block.language not in ("python", "py") or self._luck.reaches(block.code)
        return self._luck.reaches(tie.expression)

    @cached_property
    def _luck(self) -> chance.Luck:
        python = [block for block in self._blocks if block.language in PYTHON_LANGUAGES]
        trees = [names.parsed(block.code, block.language) for block in python]
        is_alone = len(python) == len(self._blocks) and not self._page.sessions
        return chance.Luck(trees, is_alone=is_alone)
