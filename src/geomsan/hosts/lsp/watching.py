"""Notices changed files by looking, which works with every editor and on every file system."""

from collections.abc import Collection, Iterable

from geomsan.cache.dependencies import World
from geomsan.model.dependencies import INPUTS, NEVER, Dependencies, Dependency


class Watch:
    def __init__(self, seen: dict[Dependency, str] | None = None) -> None:
        self.seen = seen or {}

    def follow(self, paths: Iterable[str], world: World) -> None:
        """These from now on. A change to one that was followed already is still news."""
        keys = [("status", path) for path in paths]
        self.seen = {key: self.seen.get(key) or world.look(*key) for key in keys}

    def has_news(self, world: World) -> bool:
        """Whether something changed since this was last asked."""
        seen = self.seen
        changed = world.changed(seen)
        seen.update({key: world.look(*key) for key in changed})
        return bool(changed)


def inputs(found: Dependencies, written_by_others: Collection[str], world: World) -> Watch:
    """The files that a run read. Pages that write each other's must not run in a circle."""
    written = set(found.paths("written"))
    ignored = {*written, *written_by_others} if written else written
    return Watch(
        {
            key: world.look(*key) if seen == NEVER or (written and key[0] == "listing") else seen
            for key, seen in found.fingerprints.items()
            if key[0] in (*INPUTS, "module") and key[1] not in ignored
        }
    )
