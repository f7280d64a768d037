"""What a worker is asked to run. It holds no prose, so rewording leaves it as it is."""

from typing import TYPE_CHECKING, NamedTuple

from geomsan.model.cells import Kernel

if TYPE_CHECKING:
    from geomsan.model.page import SliderValue

# A block's index in its page, or an expression with the count of blocks and region edges above it.
type Key = int | tuple[int, str]


class Run(NamedTuple):
    key: int
    language: str
    code: str
    session: str = ""
    html: bool = False
    interactive: bool = False
    returncode: int = 0
    workdir: str | None = None
    width: int = 0
    kernel: Kernel | None = None
    prints_markdown: bool = False
    id: str = ""  # The author's, which names the block in a transcript's traceback.


AS_TABLE = "\n# as a table"  # Ends the key of a tied table, which a tie's expression cannot.


class Evaluate(NamedTuple):
    key: tuple[int, str]

    @property
    def expression(self) -> str:
        return self.key[1].removesuffix(AS_TABLE)

    @property
    def is_table(self) -> bool:
        return self.key[1].endswith(AS_TABLE)


class Survey(NamedTuple):
    """List the numbers in scope. Only `geomsan tie` asks for this."""

    key: tuple[int, str]


type Action = Run | Evaluate | Survey


class Explore(NamedTuple):
    region: int
    positions: tuple[dict[str, SliderValue], ...]
    start: int
    steps: tuple[Action, ...]


type Step = Action | Explore
type Program = tuple[Step, ...]
# The pages that share a process because they share a session, in the order they run.
type Job = tuple[Program, ...]


class Setup(NamedTuple):
    """What all of a project's jobs have in common."""

    root: str
    snippets: str
    timeout: float
    import_paths: tuple[str, ...] = ()  # Added to `sys.path` by the site's hooks.
    resumes: bool = False  # Pages will be edited and run again, so they leave checkpoints.


def blocks(job: Job) -> list[Run]:
    steps = (s for p in job for step in p for s in getattr(step, "steps", [step]))
    return [step for step in steps if isinstance(step, Run)]


def processes_for(job: Job) -> int:
    """Its own, and one for each position of its sliders."""
    steps = (step for program in job for step in program)
    return 1 + sum(len(step.positions) for step in steps if isinstance(step, Explore))


def is_opening_of(part: Program, whole: Program) -> bool:
    """Whether it is the first blocks of the whole, with some of the ties among them."""
    own = [step for step in part if not isinstance(step, Evaluate)]
    others = [step for step in whole if not isinstance(step, Evaluate)]
    return own == others[: len(own)] and all(step in whole for step in part)


def kernel_of(job: Job) -> Kernel | None:
    """None unless the job is a notebook."""
    return next((block.kernel for block in blocks(job)), None)
