"""Keeps the site current: the edited page first, and then the rest."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from mkdocs.exceptions import MkDocsException

from geomsan.cache import fingerprints
from geomsan.hosts.mkdocs.preview import inputs, notices, refresh
from geomsan.hosts.mkdocs.preview.changes import Changes, Place
from geomsan.hosts.mkdocs.preview.interlude import Interlude
from geomsan.hosts.mkdocs.preview.running import SLOW, RunningCode
from geomsan.hosts.mkdocs.publishing.publication import Publication, Warnings
from geomsan.hosts.mkdocs.setup_files import configuration_files, own_modules
from geomsan.hosts.mkdocs.site_page import SitePage
from geomsan.running.runner import Cancelled, Runner

log = logging.getLogger("mkdocs.plugins.geomsan")

_SAVE_TAKES = 0.015  # Seconds of quiet after which an editor has finished writing.
_FIRST_SERVED_IN = 0.06  # The browser's turn, before the rest of the site takes the processor.
_TICK = 0.25
# A build may itself be what changes a file. This many in a row are cancelled or repeated for it.
_TRIES = 2


def causes(error: BaseException, logged: Warnings) -> list[str]:
    """MkDocs logs why it stops, and then raises an error that only says that it has."""
    if isinstance(error, MkDocsException):
        return [*logged.messages, str(error)]
    return [f"{type(error).__name__}: {error}", "The terminal has the traceback."]


class Rebuilds:
    def __init__(
        self,
        site: str,
        configuration: str,
        runner: Runner,
        builder: Callable[[], None],
        publication: Callable[[], Publication | None],
        reload_browsers: Callable[[], None],
    ) -> None:
        self._site, self._configuration, self._builder = site, configuration, builder
        self._publication, self._reload_browsers = publication, reload_browsers
        self.running = RunningCode(runner, publication)
        self._interlude = Interlude(runner)
        self._as_built: dict[str, SitePage] = {}  # While a refresh is under way.
        self._tried_aside_at = 0.0
        self._changes = Changes(self.on_change)
        self._inputs, self._following = inputs.Inputs(), threading.Lock()
        self._last: Publication | None = None  # While it is whole and in place.
        self._places: set[Place] = set()  # Of the last build that ended.
        self._modules: dict[str, str] = {}  # Hooks and the like, with what each held when loaded.
        self.asked: set[Place] = set()  # What MkDocs and the other plugins want watched.
        self._stopped = threading.Event()
        self.state = threading.Condition()
        self._changed: set[str] = set()
        self._changed_at = self.unsettled_at = self._began_at = 0.0
        self._is_building = False
        self._cancelled = self._repeated = 0  # Builds in a row.
        self.fresh: list[str] = []  # Pages that are up to date while the rest is being built.
        self.viewed = ""
        self.has_served_stale = False
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def start(self, began_ns: int, errors: list[str], *, is_cancelled: bool) -> None:
        """Take over from the first build."""
        self.errors = list(notices.placed(errors, self._configuration))
        self._follow(None if errors or is_cancelled else self._publication(), began_ns)
        if is_cancelled:
            self.on_change(self._configuration)
        threading.Thread(target=self._look_out, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        self._changes.stop()

    def is_settled(self) -> bool:
        return not (self._changed or self._is_building)

    def on_change(self, path: str) -> None:
        with self.state:
            if self.is_settled() or self.fresh:
                self.unsettled_at = time.monotonic()
            self._changed.add(path)
            self._changed_at, self.fresh = time.monotonic(), []
            self.state.notify_all()

    def _look_out(self) -> None:
        pause = _TICK
        while not self._stopped.wait(pause):
            began = time.thread_time()
            try:
                self._changes.poll()
                with self._following:
                    for path in self._inputs.poll():
                        self.on_change(path)
                self.running.report()
                self._cancel_if_pointless()
                self._refresh_aside()
            except Exception:
                log.exception("The preview could not look for changes")
            pause = max(_TICK, 10 * (time.thread_time() - began))

    def _cancel_if_pointless(self) -> None:
        with self.state:
            changed, began = set(self._changed), self._began_at
            is_slow = self._is_building and time.monotonic() - began > SLOW
        if self._cancelled >= _TRIES:
            changed = set(filter(self._is_authors, changed))
        if is_slow and changed and self.running.is_pointless(changed) and began == self._began_at:
            self.running.runner.cancel()

    def _refresh_aside(self) -> None:
        """A reworded page need not wait for another page's code."""
        with self.state:
            changed, at = set(self._changed), self._changed_at
        is_saved = time.monotonic() - at > _SAVE_TAKES and at != self._tried_aside_at
        if not (is_saved and changed and all(map(inputs.is_page, changed))):
            return
        done: list[str] = []
        with self._interlude.taken() as is_waiting:
            if is_waiting and self._last and self._as_built and self.running.slow():
                self._tried_aside_at = at
                with suppress(Exception):  # It has code to run, and is built in its turn.
                    done = refresh.refresh_aside(self._last, changed, self._as_built)
            with self.state:
                if done and at == self._changed_at:
                    self.fresh = done
                    self._reload_browsers()
                    self.state.notify_all()

    def _is_authors(self, path: str) -> bool:
        return inputs.is_page(path) or path == self._configuration or path.endswith(".py")

    def next(self, patience: float) -> None:
        """Wait this long for a change, and build if there is one."""
        with self.state:
            if not self.state.wait_for(lambda: self._changed, patience):
                return
            while (rest := self._changed_at + _SAVE_TAKES - time.monotonic()) > 0:
                self.state.wait(rest)
            changed, self._changed, self._is_building = self._changed, set(), True
            self._began_at = time.monotonic()
        needs_reload = False
        try:
            needs_reload = self._rebuild(changed)
            self._cancelled = 0
        except Cancelled:
            self._cancelled += 1
            with self.state:
                self._changed |= changed
        with self.state:
            self._is_building = False
            if needs_reload or (self.has_served_stale and self.is_settled()):
                self.has_served_stale = False
                self._reload_browsers()
            self.state.notify_all()

    def _rebuild(self, changed: set[str]) -> bool:
        """Gives whether the browsers have yet to reload."""
        began_ns = time.time_ns()
        if not all(map(inputs.is_page, changed)):
            self.running.runner.forget_unwatched()
        first = self._refresh(changed)
        served = self._fingerprints(first)
        if first:
            with self.state:
                self.fresh = [] if self._changed else first
                self._reload_browsers()
                self.state.notify_all()
                if self.state.wait_for(
                    lambda: any(map(inputs.is_page, self._changed)), _FIRST_SERVED_IN
                ):
                    return False
        before, warned, self._last = self._publication(), self.warnings, None
        with closing(Warnings()) as logged:
            try:
                self._builder()
            except (Exception, SystemExit) as error:
                self.errors = list(notices.placed(causes(error, logged), self._configuration))
                is_explained = isinstance(error, MkDocsException)
                log.error(f"The build failed: {error}", exc_info=not is_explained)
            else:
                self.errors = []
        about_options = (text for text in logged.messages if text.startswith("Config value"))
        self.warnings = list(notices.placed(about_options, self._configuration))
        for message in self._outdated_modules():
            self.warnings.append(message)
            log.warning(message)
        # mkdocs.yml may no longer list geomsan.
        is_built = not self.errors and self._publication() is not before
        self._follow(self._publication() if is_built else None, began_ns)
        is_same = first and served == self._fingerprints(first) and warned == self.warnings
        return bool(self.errors) or not is_same

    def _outdated_modules(self) -> Iterator[str]:
        for path, loaded in self._modules.items():
            if fingerprints.content(path) != loaded:
                name = os.path.relpath(path, os.path.dirname(self._configuration))
                yield f"{name} has changed, but MkDocs loads it only once. Restart the preview."

    def _refresh(self, changed: set[str]) -> list[str]:
        if not self._last:
            return []
        self._as_built = dict(self._last.builds[0].converter.pages)
        try:
            first = refresh.refresh(self._last, changed, self.viewed)
        except Exception:  # The full build meets the same fault, and reports it.
            return []
        finally:
            self._as_built = {}
        if first and self._changed:
            self._overlook(inputs.outputs(self._last.builds))
        return first

    def _fingerprints(self, uris: list[str]) -> list[str]:
        return [fingerprints.content(os.path.join(self._site, uri)) for uri in uris]

    def _overlook(self, outputs: dict[str, str]) -> None:
        self._changes.expect(outputs)
        with self.state:
            self._changed.difference_update(outputs)

    def _follow(self, publication: Publication | None, began_ns: int) -> None:
        """Watch all that a build has used, and find what has changed since it did."""
        self._last = publication
        builds = publication.builds if publication else []
        if latest := self._publication():
            loaded = own_modules(latest.config, os.path.dirname(self._configuration))
            self._modules |= {p: fingerprints.content(p) for p in loaded - self._modules.keys()}
        if publication:
            self._places = {place for build in builds for place in inputs.places(build)}
            self.running.read = {
                page.path: inputs.read_by(build, page.path)
                for build in builds
                for page in build.pages
            }
        places = self.asked | self._places
        places.update(map(Place, [*configuration_files(self._configuration), *self._modules]))
        # Any file may be what mends a failed build, or what unwatched code has read.
        if is_blind := bool(self.errors) or inputs.is_unwatched(builds):
            places.add(Place(os.path.dirname(self._configuration), is_project=True))
        new = self._changes.watch(places)
        self._changes.poll()
        missed = {path for place in new for path in place.touched_since(began_ns)}
        outputs = inputs.outputs(builds)
        missed -= {*outputs, *map(os.path.dirname, outputs)}
        missed.discard(os.path.dirname(self._configuration))  # The cache is made there.
        with self._following:
            if publication:
                self._inputs = inputs.Inputs(builds, self._inputs)
                self._inputs.poll_outside(places)
                missed |= self._inputs.stale | set(inputs.edited_pages(builds))
            self._overlook(outputs)
            for path in missed:
                self.on_change(path)
        self._stop_repeating(outputs, is_blind=is_blind)

    def _stop_repeating(self, outputs: dict[str, str], *, is_blind: bool) -> None:
        with self.state:
            restless = {
                path
                for path in self._changed
                if path in outputs
                or os.path.isdir(path)
                or (is_blind and not self._is_authors(path))
            }
            self._repeated = self._repeated + 1 if restless else 0
            if self._repeated < _TRIES or restless != self._changed:
                return
            self._changed.clear()
            self._repeated = 0
        name = os.path.relpath(min(restless), os.path.dirname(self._configuration))
        message = (
            f"{name} changes during every build, so values that come from it may be out of date."
        )
        self.warnings = [*self.warnings, message]
        log.warning(message)
