"""The build that `mkdocs serve` makes before it starts to serve."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from mkdocs.exceptions import MkDocsException

from geomsan.hosts.mkdocs.preview.changes import Place
from geomsan.hosts.mkdocs.preview.rebuilds import causes
from geomsan.hosts.mkdocs.preview.running import RunningCode
from geomsan.hosts.mkdocs.publishing.publication import Publication, Warnings
from geomsan.running.runner import Cancelled, Runner

log = logging.getLogger("mkdocs.plugins.geomsan")

_TICK = 0.5


class FirstBuild:
    def __init__(self, runner: Runner, publication: Callable[[], Publication | None]) -> None:
        self.runner, self.publication = runner, publication
        self._running = RunningCode(runner, publication)
        self.began_ns = time.time_ns()
        self.errors: list[str] = []
        self.is_cancelled = self.is_over = False

    def run(self, build: Callable[[], None]) -> None:
        """Whatever stops it, the preview starts, and shows why."""
        if self.is_over:  # A `group` loads geomsan too late for the first, and this is the second.
            build()
            return
        with closing(Warnings()) as logged, _every_tick(self._look_out):
            try:
                build()
            except Cancelled:
                self.is_cancelled = True
            except (Exception, SystemExit) as error:
                self.errors = causes(error, logged)
                is_explained = isinstance(error, MkDocsException)
                log.error(f"The build failed: {error}", exc_info=not is_explained)

    def _look_out(self) -> None:
        self._running.report()
        if self._running.slow() and (publication := self.publication()):
            config, settings = publication.config, publication.open_builds[-1].settings
            snippets = os.path.join(settings.root, settings.snippets)
            places = map(Place, (config.docs_dir, snippets, config.config_file_path))
            changed = {path for place in places for path in place.touched_since(self.began_ns)}
            if changed and self._running.is_pointless(changed):
                self.runner.cancel()


@contextmanager
def _every_tick(look: Callable[[], None]) -> Iterator[None]:
    """By an alarm: with a second thread, the build could not spread its work over forks."""
    is_possible = (
        hasattr(signal, "SIGALRM") and threading.current_thread() is threading.main_thread()
    )
    if not is_possible or signal.getsignal(signal.SIGALRM) != signal.SIG_DFL:
        yield
        return

    def on_alarm(*_: object) -> None:
        with suppress(Exception):  # It would surface in whatever the build was doing.
            look()
        signal.setitimer(signal.ITIMER_REAL, _TICK)

    signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, _TICK)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
