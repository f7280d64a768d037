"""Spreads the build's own work, such as rendering, over the cores."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

_WORTH_A_FORK = 3  # Items per process.


def can_fork(items: int) -> bool:
    if items < 2 * _WORTH_A_FORK or len(sys._current_frames()) > 1:  # Any other thread.
        return False
    from geomsan.running.processes.supervisor import cores, start_method

    return cores() > 1 and start_method() == "fork"


def fork_map[T, R](function: Callable[[T], R], items: Sequence[T]) -> Iterator[tuple[T, R]]:
    """Work ahead in copies of this process, in no order.

    An item that raises is left out, for the caller to do again and meet the error itself.
    Unlike a pool's workers, the copies end at their next item if this process is killed.
    """
    import multiprocessing
    from multiprocessing.connection import wait

    from geomsan.running.processes.supervisor import cores

    count = min(cores(), len(items) // _WORTH_A_FORK) or 1
    pipes: list[Any] = []
    children = []
    gc.freeze()
    try:
        for first in range(count):
            near_end, far_end = multiprocessing.Pipe(duplex=False)
            pipes.append(near_end)
            if child := os.fork():
                children.append(child)
                far_end.close()
                continue
            try:
                for pipe in pipes:
                    pipe.close()
                for index in range(first, len(items), count):
                    reply = None
                    with suppress(Exception):
                        reply = index, function(items[index])
                    far_end.send(reply)
            finally:
                os._exit(0)
        while pipes:
            ready: list[Any] = wait(pipes)
            for pipe in ready:
                try:
                    reply = pipe.recv()
                except EOFError:
                    pipes.remove(pipe)
                    continue
                if reply:
                    yield items[reply[0]], reply[1]
    finally:
        gc.unfreeze()
        for child in children:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
