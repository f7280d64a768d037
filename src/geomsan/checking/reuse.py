"""Which outcomes of a page's last run still stand for its unsaved text. Nothing here runs code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from geomsan.checking.judge import Checked
from geomsan.checking.plan import Plan
from geomsan.model.page import Tie
from geomsan.model.program import Key, Program, blocks
from geomsan.model.results import Outcomes, PageResult, Skipped
from geomsan.model.tied import Tied

# A page's blocks and the edges of its slider regions, in order. A tie's key counts those above it.
type Course = list[object]


def course_of(plan: Plan) -> Course:
    page = plan.page
    runs = {run.key: run for run in blocks((plan.program,))}
    located: list[tuple[int, object]] = [
        (block.start, runs.get(index)) for index, block in enumerate(page.blocks) if block.runs
    ]
    for region in page.regions:
        sliders = [(each.name, repr(each.values), each.start) for each in region.variables]
        located += [(region.start, sliders), (region.end, "end")]
    return [step for _, step in sorted(located, key=lambda entry: entry[0])]


def common_start(one: Sequence[object], other: Sequence[object]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def standing(ran: Plan, result: PageResult, plan: Plan) -> PageResult:
    """The outcomes whose code, and all the code above it, is in `plan` as it was in `ran`."""
    if plan.program == ran.program:
        return result
    course = course_of(plan)
    common = common_start(course_of(ran), course)
    same_blocks = {getattr(step, "key", None) for step in course[:common]}
    asked = set(_keys(plan.program))

    def stands(key: Key) -> bool:
        return key in asked and (key in same_blocks if isinstance(key, int) else key[0] <= common)

    def kept(outcomes: Outcomes) -> Outcomes:
        # What made a step skip may be gone.
        return {k: o for k, o in outcomes.items() if stands(k) and not isinstance(o, Skipped)}

    positions = {
        index: list(map(kept, tables))
        for index, tables in result.positions.items()
        if index < len(plan.page.regions)
        and plan.survey_key(plan.page.regions[index].start)[0] <= common
    }
    return replace(result, outcomes=kept(result.outcomes), positions=positions, digest="")


def _keys(program: Program) -> Iterator[Key]:
    return (each.key for step in program for each in getattr(step, "steps", [step]))


def is_computed(checked: Checked, item: Tie | Tied) -> bool:
    """Whether there is an outcome to judge it by, if it needs one."""
    key: Key | None = checked.plan.key(item)
    if isinstance(item, Tied) and not item.is_table:
        key = checked.page.printer(item) if item.is_output else None
    return key is None or bool(checked.result and key in checked.result.outcomes)


def survey_everywhere(plan: Plan) -> Program:
    """A survey below each block, wherever a tie may yet be typed. No prose changes it."""
    page = plan.page
    edges = [block.start for block in page.blocks if block.runs]
    edges += [edge for region in page.regions for edge in (region.start, region.end)]
    return Plan(replace(page, untied=[(edge, edge) for edge in edges])).survey()
