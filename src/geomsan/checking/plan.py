"""From a page to the program that a worker runs, and back from its ties to their outcomes."""

from bisect import bisect_right

from geomsan.model.languages import PYTHON_LANGUAGES
from geomsan.model.page import Block, Page, Tie
from geomsan.model.program import AS_TABLE, Action, Evaluate, Explore, Program, Run, Step, Survey
from geomsan.model.tied import Tied


class Plan:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._region_edges = [
            edge for region in page.regions for edge in (region.start, region.end)
        ]
        starts = [block.start for block in page.blocks if block.runs]
        # Between two of these, every tie sees the same names.
        self._edges = sorted([*starts, *self._region_edges])
        # Sorted and without repeats, so that moving a sentence changes nothing.
        asked: list[Tie | Tied] = [tie for tie in page.ties if tie.computed and not tie.cell]
        asked += [tied for tied in page.tied if tied.is_table]
        self.program = self._program({self.key(each): each.start for each in asked})

    def key(self, tie: Tie | Tied) -> tuple[int, str]:
        """A cell has its table's, and `cells.own_outcome` gives its share of the outcome."""
        is_table = isinstance(tie, Tied) or tie.cell is not None
        return bisect_right(self._edges, tie.start), tie.expression + AS_TABLE * is_table

    def region_at(self, offset: int) -> int | None:
        index, inside = divmod(bisect_right(self._region_edges, offset), 2)
        return index if inside else None

    def survey_key(self, offset: int) -> tuple[int, str]:
        return bisect_right(self._edges, offset), "*"

    def survey(self) -> Program:
        """The blocks, and a survey wherever a quantity has no tie. Sliders stay at their start."""
        asked = {self.survey_key(start): start for start, _ in self.page.untied}
        return tuple(
            step._replace(positions=(step.positions[step.start],), start=0)
            if isinstance(step, Explore)
            else step
            for step in self._program(asked, Survey)
        )

    def _program(
        self, asked: dict[tuple[int, str], int], ask: type[Evaluate | Survey] = Evaluate
    ) -> Program:
        located: list[tuple[tuple[int, str], int, Action]] = [
            (key, offset, ask(key)) for key, offset in asked.items()
        ]
        located += [
            ((bisect_right(self._edges, block.start), ""), block.start, self._run(index, block))
            for index, block in enumerate(self.page.blocks)
            if block.runs
        ]
        program: list[Step | int] = []
        inside: dict[int, list[Action]] = {}
        for _, offset, step in sorted(located, key=lambda entry: entry[0]):
            region = self.region_at(offset)
            if region is None:
                program.append(step)
            elif self.page.regions[region].variables:
                if region not in inside:
                    program.append(region)
                inside.setdefault(region, []).append(step)
        return tuple(self._explore(s, inside[s]) if isinstance(s, int) else s for s in program)

    def _explore(self, index: int, steps: list[Action]) -> Explore:
        region = self.page.regions[index]
        return Explore(index, tuple(region.positions()), region.start_position, tuple(steps))

    def _run(self, index: int, block: Block) -> Run:
        names = ("html", "interactive", "returncode", "workdir", "width")
        options = {name: block.options[name] for name in names}
        kernel = block.cell.kernel if block.cell else None
        is_markdown = not (
            block.options.get("result") or options["html"] or index in self.page.kept_blocks
        )
        options["prints_markdown"] = is_markdown and block.language in PYTHON_LANGUAGES
        return Run(
            index,
            block.language,
            block.bare_code or block.code,
            block.session,
            kernel=kernel,
            id=block.options.get("id", ""),
            **options,
        )
