"""A progress bar on a terminal, for work that turns out to take a while."""

import sys
from collections.abc import Iterable


def progress[T](items: Iterable[T], total: int, doing: str) -> Iterable[T]:
    if total < 2 or not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its monitor is a thread, and a process with threads cannot fork.
    return tqdm(items, doing, total, leave=False, unit="page", delay=0.5)
