"""What a worker reports as it goes, and what is made of the steps that it never reported."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from geomsan.model.dependencies import Dependencies
from geomsan.model.program import Action, Job, Key, Run, Setup
from geomsan.model.results import Failure, Outcome, Outcomes, Skipped

if TYPE_CHECKING:  # A build that runs nothing need not load multiprocessing.
    from geomsan.running.processes.supervisor import Ended


class Request(NamedTuple):
    """From the build to the nursery."""

    setup: Setup
    environment: dict[str, str]
    jobs: list[Job]
    owners: list[str]  # The first page of each job. Empty for a part of a page.
    seconds: dict[str, float]  # What these took last time, where that is known.
    afresh: bool  # Nothing that an earlier request has loaded or run is to be used.
    digests: dict[str, tuple[str, str]]  # Of files, by their stamps, for a nursery that is new.


class Finished(NamedTuple):
    """The outcome of one step."""

    page: int
    key: Key
    outcome: Outcome


class Explored(NamedTuple):
    """The outcomes at each position of a region."""

    page: int
    region: int
    positions: list[Outcomes]


class Seen(NamedTuple):
    """Dependencies, sent at once where no watcher would keep them if the worker were killed."""

    found: Dependencies


def outcomes_of(ended: Ended, steps: Iterable[Action]) -> Outcomes:
    """An outcome for every step. An accident is put down to the first that sent none."""
    outcomes = {m.key: m.outcome for m in ended.messages if isinstance(m, Finished)}
    accident = ended.accident
    for step in steps:
        if step.key not in outcomes:
            outcomes[step.key] = _accident_at(step, accident) if accident else Skipped()
            accident = ""
    return outcomes


def _accident_at(step: Action, accident: str) -> Failure:
    return Failure(accident if isinstance(step, Run) else f"gives no value: {accident}")
