"""From what a worker sent, however it ended, to its job's result."""

import os
import pickle

from geomsan.cache.dependencies import World
from geomsan.cache.fingerprints import digest
from geomsan.model.dependencies import Dependencies
from geomsan.model.program import Explore, Job, blocks
from geomsan.model.results import JobResult, Outcomes, PageResult
from geomsan.running.processes.messages import Explored, Finished, Seen, outcomes_of
from geomsan.running.processes.supervisor import Ended


def seen_before_the_end(ended: Ended, world: World) -> Dependencies:
    seen = Dependencies()
    for message in ended.messages:
        if isinstance(message, Seen):
            seen.absorb(message.found)
    for name in seen.paths("written"):
        seen.fingerprints["written", name] = world.look("written", name)
    return seen


def assemble(job: Job, ended: Ended, seen: Dependencies, root: str) -> JobResult:
    sent = [message for message in ended.messages if isinstance(message, Dependencies)]
    dependencies = sent[0] if sent else Dependencies(volatile="it stopped early")
    dependencies.absorb(seen)
    sources = [dependencies.fingerprints.get(("content", p)) for p in dependencies.modules.values()]
    accident = ended.accident
    pages = []
    for index, program in enumerate(job):
        own = [m for m in ended.messages if isinstance(m, Finished | Explored) and m.page == index]
        page = PageResult(modules=dependencies.modules)
        page.positions = {m.region: m.positions for m in own if isinstance(m, Explored)}
        page.outcomes = {m.key: m.outcome for m in own if isinstance(m, Finished)}
        for step in program:
            known: Outcomes = {}
            if isinstance(step, Explore) and step.region in page.positions:
                known = page.positions[step.region][step.start]
            elif steps := step.steps if isinstance(step, Explore) else (step,):
                if steps[0].key in page.outcomes:
                    continue
                known, accident = outcomes_of(Ended(0, [], accident), steps), ""
            page.outcomes |= known
        shown = pickle.dumps((page.outcomes, page.positions, sources))
        page.digest = digest(shown)
        if os.fsencode(root) in shown or any(root in block.code for block in blocks(job)):
            dependencies.fingerprints["root", ""] = digest(root)
        pages.append(page)
    return JobResult(pages, dependencies)
