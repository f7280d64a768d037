"""The nursery's keepers: those that have loaded libraries, and the preview's checkpoints."""

import os
import socket
from collections.abc import Collection
from contextlib import suppress

from geomsan.cache.dependencies import World
from geomsan.running.forking.course import Checkpoint, Order
from geomsan.running.forking.keeper import Keeper
from geomsan.running.watching import channel

MOST_CHECKPOINTS = 12
_SHARE_OF_MEMORY = 1 / 4  # For all checkpoints together.


class Shelf:
    def __init__(self) -> None:
        self._arrivals, self.registry = socket.socketpair()
        self._arrivals.setblocking(False)
        self.keepers: dict[object, Keeper] = {}  # By key.
        self._last_used: dict[object, int] = {}  # In which round.
        self._busy: set[object] = set()  # Those that workers of this round are forked from.
        self._round = 0
        os.register_at_fork(after_in_child=self._disown)

    def _disown(self) -> None:
        """A keeper ends when its connection does, so no other process may hold that open."""
        self._arrivals.close()
        while self.keepers:
            self.keepers.popitem()[1].connection.close()

    def begin_round(self) -> None:
        self._round += 1

    def end_round(self) -> None:
        self._busy.clear()
        self.receive()
        self._evict()

    def receive(self) -> None:
        with suppress(BlockingIOError):
            while True:
                descriptors = socket.recv_fds(self._arrivals, 1, 1)[1]
                with suppress(EOFError, ConnectionError):  # It was killed on its way.
                    self._add(Keeper(descriptors[0]))

    def _add(self, keeper: Keeper) -> None:
        if (key := keeper.label.key) in self.keepers:
            keeper.end()
        else:
            self.keepers[key], self._last_used[key] = keeper, self._round
            self._evict()

    def drop(self, keys: Collection[object]) -> None:
        for key in self.keepers.keys() & keys:
            self.keepers.pop(key).end()
            del self._last_used[key]

    def use(self, key: object, world: World) -> Keeper | None:
        """The keeper, if all that it has read or written is as it was."""
        if (keeper := self.keepers.get(key)) and key not in self._busy:
            if self._last_used[key] < self._round and not _stands(keeper, world):
                self.drop([key])
                return None
            self._busy.add(key)
            self._last_used[key] = self._round
        return keeper

    def checkpoint_for(self, order: Order, world: World) -> Keeper | None:
        """The one that has got furthest. Those that are of no more use to the page go."""
        own = [key for key in self._checkpoints() if key.owner == order.owner]
        self.drop([k for k in own if not (k.begins(order) and _stands(self.keepers[k], world))])
        left = [key for key in own if key in self.keepers]
        self._last_used |= dict.fromkeys(left, self._round)
        return self.use(max(left), world) if left else None

    def _checkpoints(self) -> list[Checkpoint]:
        return [key for key in self.keepers if isinstance(key, Checkpoint)]

    def _evict(self) -> None:
        """Those go first that save the least time, for the pages edited longest ago."""

        def worth(key: Checkpoint) -> float:
            return self.keepers[key].label.seconds / (1 + self._round - self._last_used[key])

        room = _SHARE_OF_MEMORY * os.sysconf("SC_PHYS_PAGES")
        places = MOST_CHECKPOINTS
        for key in sorted(self._checkpoints(), key=lambda k: (k not in self._busy, -worth(k))):
            size = _pages_of(self.keepers[key].pid)
            if key in self._busy or (places > 0 and size <= room):
                places, room = places - 1, room - size
            else:
                self.drop([key])


def _pages_of(process: int) -> int:
    """Those that it shares count too, since it keeps them when the others end."""
    with suppress(OSError), open(f"/proc/{process}/statm") as file:
        return int(file.read().split()[1])
    return 0


def _stands(keeper: Keeper, world: World) -> bool:
    conditions = keeper.label.conditions
    if channel.is_open():  # The watcher has the files' digests, and nobody watches its calls.
        return channel.request("stands", world.root, world.environment, conditions) == 1
    world.forget()
    return not world.changed(conditions)
