"""What a site was made from, and whether that still stands."""

import os
from collections.abc import Iterable, Iterator, Sequence

from geomsan.cache import fingerprints
from geomsan.cache.dependencies import World
from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.preview.changes import Place, is_ignored
from geomsan.hosts.mkdocs.setup_files import macros_files
from geomsan.model.dependencies import INPUTS, Dependencies, Dependency

_ASPECTS = (*INPUTS, "module")


def is_page(path: str) -> bool:
    return path.endswith((".md", ".markdown", ".ipynb"))


def places(build: Build) -> Iterator[Place]:
    """Where the author keeps things, whether or not any are there now."""
    root = build.settings.root
    yield from map(Place, (build.config.docs_dir, *build.config.watch))
    yield from map(Place, macros_files(build.config, root))
    snippets = os.path.normpath(os.path.join(root, build.settings.snippets))
    if build.settings.executes:
        yield Place(snippets, is_project=snippets == root)
    watched = map(os.path.normpath, build.watched)
    yield from (Place(path) for path in watched if not path.startswith(snippets + os.sep))
    for plugin in build.finishers:
        options = getattr(plugin, "config", {})
        for pattern in (*options.get("bibliography", ()), *options.get("glossary", ())):
            yield Place(root, pattern)


def _recorded(builds: Iterable[Build]) -> Iterator[tuple[Build, Dependencies]]:
    for build in builds:
        for found in list(build.workspace.evaluator.dependencies.values()):
            yield build, found


def _path(build: Build, name: str) -> str:
    return os.path.normpath(os.path.join(build.settings.root, name))


def is_unwatched(builds: Iterable[Build]) -> bool:
    """Whether some code may have read or written any file."""
    return any(found.unwatched for _, found in _recorded(builds))


def written_by(build: Build, found: Dependencies) -> dict[str, str]:
    """The files that one page's code wrote, with their fingerprints then."""
    return {
        _path(build, alias): found.fingerprints["written", name]
        for name in found.paths("written")
        for alias in (name, found.real_names.get(name, name))
    }


def outputs(builds: Iterable[Build]) -> dict[str, str]:
    """The files that are still as the pages' code left them, with their fingerprints."""
    left = {entry for pair in _recorded(builds) for entry in written_by(*pair).items()}
    return {path: content for path, content in left if fingerprints.content(path) == content}


def read_by(build: Build, name: str) -> set[str]:
    """The paths that one page's code looked at when it last ran."""
    found = build.workspace.evaluator.dependencies.get(name, Dependencies())
    return {_path(build, path) for path in found.paths(*INPUTS)}


def edited_pages(builds: Iterable[Build]) -> Iterator[str]:
    """Those whose files no longer hold the text that was built."""
    for build in builds:
        for own in build.converter.pages.values():
            path = own.file.abs_src_path
            is_authors = path and not own.file.generated_by
            if is_authors and build.converter.load(own.file).text != own.document.text:
                yield str(path)


class Inputs:
    """What the pages included and their code looked at, anywhere on the machine.

    A stamp says cheaply that a path was touched. Only a fingerprint says that it has changed in
    a way that a page could see, which most touches of a folder such as /tmp are not.
    """

    def __init__(self, builds: Sequence[Build] = (), before: Inputs | None = None) -> None:
        recorded = _recorded_fingerprints(builds)
        self._world = World("", {})
        self._askers: dict[str, list[Dependency]] = {}  # By the path whose stamp tells of them.
        for aspect, path in recorded:
            for telling in (os.path.dirname(path), path) if aspect == "module" else (path,):
                self._askers.setdefault(telling, []).append((aspect, path))
        self._polled: list[str] = []
        self._stamps = {path: fingerprints.stamp(path) for path in self._askers}
        self._seen = {key: self._world.look(*key) for key in recorded}
        own = outputs(builds)
        # What the build saw otherwise than it is now, with its present stamp.
        self._misread: set[tuple[str, str]] = {
            (path, self._stamps[path])
            for (aspect, path), seen in recorded.items()
            if seen != {self._seen[aspect, path]} and (aspect == "listing" or path not in own)
        }
        # Another build cannot help where the last one did not, and nothing was touched since.
        self.stale = {path for path, _ in self._misread - (before._misread if before else set())}

    def poll_outside(self, places: Iterable[Place]) -> None:
        """Edits within these places are reported by other means."""
        whole = (p for p in places if p.is_recursive and not (p.pattern or p.is_project))
        trees = tuple(os.path.join(place.path, "") for place in whole)
        self._polled = [
            path
            for path, keys in self._askers.items()
            if not os.path.join(path, "").startswith(trees)
            or is_ignored(path)
            or any(aspect == "status" for aspect, _ in keys)
        ]

    def poll(self) -> Iterator[str]:
        """The paths that have changed since the last call."""
        for path in self._polled:
            if (stamp := fingerprints.stamp(path)) != self._stamps[path]:
                self._stamps[path] = stamp
                for key in self._askers[path]:
                    if (now := self._world.look(*key)) != self._seen[key]:
                        self._seen[key] = now
                        yield key[1]


def _recorded_fingerprints(builds: Sequence[Build]) -> dict[Dependency, set[str]]:
    """What was seen of each path. Two pages may have seen two versions."""
    recorded: dict[Dependency, set[str]] = {}
    for build in builds:
        entries = {entry for _, found in _recorded([build]) for entry in found.fingerprints.items()}
        for own in build.converter.pages.values():
            local = (entry for entry in own.read.includes.items() if "://" not in entry[0])
            entries.update((("content", name), seen) for name, seen in local)
        for (aspect, name), seen in entries:
            if aspect in _ASPECTS:
                recorded.setdefault((aspect, _path(build, name)), set()).add(seen)
    return recorded
