"""Tells the preview which files have really changed."""

import glob
import os
import re
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from geomsan.cache import fingerprints

_WRITES = ("created", "modified", "moved", "deleted")
_TOOLS_FOLDER = re.compile(
    r"[/\\](?:__pycache__|\.git|\.ipynb_checkpoints|\.cache[/\\]geomsan)(?:[/\\]|$)"
)
# The swap files, locks and backups of Vim, Emacs, JetBrains, Kate, GNOME, Jupyter and others.
_EDITORS_FILE = re.compile(
    r"\..*\.sw[a-px]|4913|.*~|\.#.*|#.*#|.*___jb_\w+___|.*\.(?:kate-swp|crswap)"
    r"|\.goutputstream-.*|\.~.*|\.DS_Store"
)
_NOT_THE_AUTHORS = ("site", "node_modules")


class Place(NamedTuple):
    """A file, a folder or a pattern. It stays watched while nothing is there."""

    path: str
    pattern: str = ""  # Only the files that match, from `path`.
    is_recursive: bool = True
    is_project: bool = False  # Without its environments, hidden folders and built site.

    def paths(self) -> Iterator[str]:
        if self.pattern:
            names = glob.iglob(self.pattern, root_dir=self.path, recursive=True)
            yield from (os.path.normpath(os.path.join(self.path, name)) for name in names)
            return
        yield self.path
        for folder, folders, files in os.walk(self.path, followlinks=not self.is_project):
            inside = (os.path.join(folder, name) for name in folders * self.is_recursive)
            entered = [path for path in inside if self._enters(path)]
            folders[:] = map(os.path.basename, entered)
            yield from entered
            yield from (os.path.join(folder, n) for n in files if not _EDITORS_FILE.fullmatch(n))

    def _enters(self, folder: str) -> bool:
        name = os.path.basename(folder)
        if self.is_project and (name.startswith(".") or name in _NOT_THE_AUTHORS):
            return False
        is_environment = self.is_project and os.path.exists(os.path.join(folder, "pyvenv.cfg"))
        return not (is_environment or _TOOLS_FOLDER.search(folder))

    def stamps(self) -> dict[str, str]:
        found = ((path, fingerprints.stamp(path)) for path in self.paths())
        return {path: stamp for path, stamp in found if stamp != fingerprints.ABSENT}

    def touched_since(self, moment_ns: int) -> Iterator[str]:
        for path in self.paths():
            with suppress(OSError):
                status = os.stat(path)
                if status.st_ctime_ns >= moment_ns and not _is_our_log(status):
                    yield path


class Changes(FileSystemEventHandler):
    """Polling misses nothing. File events only bring the news sooner, where there are any."""

    def __init__(self, on_change: Callable[[str], None]) -> None:
        self._native, self._on_change = Observer(), on_change
        self._stamps: dict[Place, dict[str, str]] = {}
        self._watches: dict[Place, ObservedWatch] = {}
        self._replaced: set[str] = set()  # An event watch stays with the folder that has gone.
        self._contents: dict[str, str] = {}
        self._polling, self._noticing = threading.Lock(), threading.Lock()
        self._native.start()

    def watch(self, places: Collection[Place]) -> list[Place]:
        """From now on these, and no others. Gives those that are new."""
        with self._polling:
            new = [place for place in places if place not in self._stamps]
            for place in self._stamps.keys() - set(places):
                self._stop_listening(place)
            for place in new:
                self._listen(place)
            known = self._stamps
            self._stamps = {p: known[p] if p in known else p.stamps() for p in places}
        return new

    def expect(self, contents: Mapping[str, str]) -> None:
        """What the pages' own code left in files, which is no news."""
        with self._noticing:
            self._contents |= contents

    def poll(self) -> None:
        with self._polling:
            for place, before in self._stamps.items():
                now = place.stamps()
                if place.path in self._replaced or (place.path in now) != (place.path in before):
                    self._replaced.discard(place.path)
                    self._listen(place)
                for path in {path for path, _ in before.items() ^ now.items()}:
                    if not (path in before and path in now and os.path.isdir(path)):
                        self._notice(path)
                self._stamps[place] = now

    def _listen(self, place: Place) -> None:
        self._stop_listening(place)
        # Editors replace a file when they save it, and an event watch would stay with the old one.
        if os.path.isdir(place.path) and not (place.pattern or place.is_project):
            with suppress(OSError):  # The system's limit on watches.
                watch = self._native.schedule(self, place.path, recursive=place.is_recursive)
                self._watches[place] = watch

    def _stop_listening(self, place: Place) -> None:
        with suppress(KeyError, OSError):
            self._native.unschedule(self._watches.pop(place))

    def on_any_event(self, event: FileSystemEvent) -> None:
        is_echo = event.is_directory and event.event_type == "modified"  # Of a file in it.
        if event.event_type in _WRITES and not is_echo:
            for path in filter(None, map(os.fsdecode, (event.src_path, event.dest_path))):
                if Place(path) in self._stamps:
                    self._replaced.add(path)
                if not is_ignored(path):
                    self._notice(path)

    def _notice(self, path: str) -> None:
        with suppress(OSError):
            if _is_our_log(os.stat(path)):
                return
        with self._noticing:
            was_there = any(path in stamps for stamps in self._stamps.values())
            before = self._contents.get(path, "" if was_there else fingerprints.ABSENT)
            self._contents[path] = fingerprints.content(path)
            if self._contents[path] != before:
                self._on_change(path)

    def stop(self) -> None:
        self._native.stop()


def is_ignored(path: str) -> bool:
    return bool(_TOOLS_FOLDER.search(path) or _EDITORS_FILE.fullmatch(os.path.basename(path)))


def _is_our_log(status: os.stat_result) -> bool:
    """As in `mkdocs serve > log`."""
    return any(os.path.samestat(status, os.fstat(stream)) for stream in (1, 2))
