"""What code gives away in its text. Not even the kernel sees the clock or a variable being read."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from geomsan.model.patterns import deferred

CLOCK = "it reads the clock"
UNSEEDED = "it draws random numbers without a seed"

SCRIPTS = (".sql", ".py", ".sh", ".bash", ".R", ".r", ".jl", ".js", ".pl", ".rb", ".awk")
PROGRAMS = {"date": CLOCK, "uptime": CLOCK, "shuf": UNSEEDED, "uuidgen": UNSEEDED}
# In SQL, in a shell, and in the languages that a shell block is likely to call.
_ASKS = {
    CLOCK: re.compile(
        r"(?i:'now'|\b(?:(?:utc)?now|today|unixepoch|get_current_time\w*|transaction_timestamp)\s*\("
        r"|\b(?:current_(?:local)?(?:date|time|timestamp)|localtime(?:stamp)?)\b)"
        r"|\b(?:sys)?time(?:_ns)?\(\)|\bSys\.(?:time|Date)\b|\bnew Date\(\)"
        r"|\$\{?(?:EPOCH\w+|SECONDS)\b|%\([^)]*\)T"
    ),
    UNSEEDED: re.compile(
        r"(?i:(?<![.\w])(?:random|uuid(?:v[47])?|gen_random_uuid)\(\s*\))|\$\{?S?RANDOM\b"
    ),
}
_MENTIONS_CHANCE = ("rand", "seed", "rng", "sample", "uuid", "secrets", "rnorm", "runif", "rbinom")
# In a script: what no seed reaches, what draws from the global generator, and what seeds that.
_ENTROPY = re.compile(
    r"\b(?:default_rng|RandomState|Random|seed)\((?:None)?\)"
    r"|\b(?:uuid[14678]|urandom|SystemRandom|secrets\.(?:token_|rand|choice)\w*|Math\.random)\("
)
_DRAW = re.compile(
    r"\brandom\.(?!default_rng)[a-z]\w*\(|\brandom import (?!default_rng)[a-z*]|\btorch\.rand\w*\("
    r"|(?<![.\w])(?:randn?|rnorm|runif|rbinom)\(|<-\s*sample\("
)
_SEED = re.compile(r"(?:seed!?|srand)\(\s*[^\s)]")
# In SQL each sample has its own seed. An f-string's text may end before the size.
_SAMPLE = re.compile(
    r"(?im)\b(?:using\s+|table)sample\s*(?:[\d({?$]|$|(?:reservoir|bernoulli|system)\b)"
)
_SAMPLE_SEED = re.compile(r"(?i)\brepeatable\s*\(|\(\s*(?:reservoir|bernoulli|system)\s*,")
_PRESENT = deferred(r"""(?m)(?:^|[,;\t"']) *(?:now|today) *(?:$|[,;\t"'])""")
_LARGEST_TABLE = 2**20


class _Signs(NamedTuple):
    asked: frozenset[str]  # The reasons that it gives by itself.
    draws: bool
    seeds: bool
    unseeded_samples: int


def reason_to_rerun(texts: Iterable[str]) -> str:
    """For the parts of one program, which native code or another program may run."""
    signs = list(map(_signs, texts))
    asked = next((reason for reason in _ASKS if any(reason in s.asked for s in signs)), "")
    lacks_a_seed = any(s.draws for s in signs) and not any(s.seeds for s in signs)
    return asked or UNSEEDED * (lacks_a_seed or sum(s.unseeded_samples for s in signs) > 0)


@lru_cache(maxsize=2048)  # Pages have the author's modules in common.
def _signs(text: str) -> _Signs:
    asked = {reason for reason, asks in _ASKS.items() if asks.search(text)}
    draws, samples = False, 0
    if any(map(text.lower().__contains__, _MENTIONS_CHANCE)):  # Far faster than the patterns.
        asked |= {UNSEEDED} if _ENTROPY.search(text) else set()
        draws, samples = bool(_DRAW.search(text)), len(_SAMPLE.findall(text))
    samples -= len(_SAMPLE_SEED.findall(text))
    return _Signs(frozenset(asked), draws, bool(_SEED.search(text)), samples)


def names_the_present(path: str) -> bool:
    """Whether a field of the file is one that NumPy and pandas parse by reading the clock."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, encoding="latin-1") as file:
            text = file.read(_LARGEST_TABLE).lower()
            return ("now" in text or "today" in text) and bool(_PRESENT.search(text))
    return False
