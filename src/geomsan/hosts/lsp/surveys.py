"""The values in scope below each block of a page, for completion and for proposing ties."""

import pickle
from typing import NamedTuple

from geomsan.cache.memory import Asker
from geomsan.cache.store import Store
from geomsan.checking import reuse
from geomsan.checking.evaluator import Evaluator
from geomsan.checking.plan import Plan
from geomsan.hosts.mkdocs.open_book import SurveyOrder
from geomsan.model.program import Key
from geomsan.model.results import JobResult, Surveyed
from geomsan.running.runner import Runner


class Survey(NamedTuple):
    course: reuse.Course
    parts: dict[Key, bytes]  # Each may hold thousands of values, and few are ever asked for.

    def at(self, plan: Plan, offset: int) -> Surveyed | None:
        """None below an edited block."""
        key = plan.survey_key(offset)
        stands = key[0] <= reuse.common_start(self.course, reuse.course_of(plan))
        return pickle.loads(self.parts[key]) if stands and key in self.parts else None


def take_survey(order: SurveyOrder, runner: Runner) -> Survey:
    """Runs the saved page's blocks, unless the cache has their survey."""
    evaluator = Evaluator(order.settings, Store(order.settings.root), runner)
    cache, asker = evaluator.cache, Asker(f"{order.path} (survey)", order.path, evaluator)
    result = cache.look_up(asker, order.job)
    if not isinstance(result, JobResult):
        day = cache.world.look("day", "")
        ((_, result),) = runner.run(evaluator.setup, [order.job])
        cache.save(asker, order.job, result, day)
    outcomes = result.pages[-1].outcomes
    parts = {key: pickle.dumps(o) for key, o in outcomes.items() if isinstance(o, Surveyed)}
    return Survey(order.course, parts)
