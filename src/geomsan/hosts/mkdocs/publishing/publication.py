"""One site on its way out: a build for each language, one verdict, and the move into place."""

import logging
import os
import re
import sys
from collections.abc import Iterator

import mkdocs
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from geomsan.checking.reporters import Report, finding_text
from geomsan.hosts.mkdocs import excerpts
from geomsan.hosts.mkdocs.build import Build
from geomsan.hosts.mkdocs.publishing.layout import Layout
from geomsan.hosts.mkdocs.publishing.staging import Staging
from geomsan.hosts.mkdocs.session import Session
from geomsan.model.constructs import Fault
from geomsan.model.findings import Finding, Place, Summary

log = logging.getLogger("mkdocs.plugins.geomsan")
# Under ProperDocs, MkDocs' own modules go by that name, and plugins keep theirs.
_TOP_LOGS = {logging.getLogger("mkdocs"), logging.getLogger(mkdocs.__name__)}
_build_log = logging.getLogger(f"{mkdocs.__name__}.commands.build")


class Warnings(logging.Handler):
    """What MkDocs and its plugins warn of, from now until this is closed."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: dict[str, None] = {}
        for top in _TOP_LOGS:
            top.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        self.messages[record.getMessage()] = None

    def close(self) -> None:
        for top in _TOP_LOGS:
            top.removeHandler(self)
        super().close()


class Publication:
    def __init__(self, config: MkDocsConfig, session: Session) -> None:
        self.config, self.session = config, session
        self.layouts: list[Layout] = []  # Of the builds that have converted all their pages.
        # A plugin for several languages starts further builds from within the first.
        self.open_builds: list[Build] = []
        self.is_complete = False
        self._staging = None
        if session.command != "check":
            self._staging = Staging(config.site_dir)
            config.site_dir = self._staging.folder
        # MkDocs applies `--strict` only after the last event, when the site would be in place.
        self.warnings = Warnings()
        _build_log.addFilter(self._name_real_folder)

    @property
    def builds(self) -> list[Build]:
        return [layout.build for layout in self.layouts]

    def _name_real_folder(self, record: logging.LogRecord) -> bool:
        if self._staging:
            record.msg = str(record.msg).replace(self._staging.folder, self._staging.site)
        return True

    def by_page(self) -> dict[str, tuple[set[Finding], Summary]]:
        """The verdict on each page that was asked for, by its path. "" has the site's findings."""
        verdicts = {"": (set(self.strict_findings()), Summary())}
        for build in self.builds:
            verdicts[""][0].update(build.other_findings)
            for page in build.selected_pages:
                findings, _ = verdicts.setdefault(page.path, (set(), page.summary))
                findings.update(build.findings_of(page))
        return verdicts

    def verdict(self) -> Report:
        findings, summaries = zip(*self.by_page().values(), strict=True)
        root = self.builds[0].settings.root
        return Report(root, sorted(set().union(*findings)), sum(summaries, Summary()))

    def strict_findings(self) -> Iterator[Finding]:
        is_strict = self.config.strict and self.session.command != "serve"
        for message in self.warnings.messages if is_strict else ():
            named = re.match(r"Doc file '([^']+)'(?: contains [\w ]*link '(.+?)',)?", message)
            pages = (build.converter.pages.get(named[1]) for build in self.builds if named)
            message = f"MkDocs warns, and `strict` is on: {message}"
            if named and (page := next(filter(None, pages), None)):
                fault = Fault("link", named[2] or "", "strict-warning", message)
                yield from page.constructs.findings([fault])
            else:
                place = Place(os.path.basename(self.config.config_file_path))
                yield Finding.at(place, "strict-warning", message)

    def complete(self) -> None:
        """Give the verdict, and publish the site if it passed."""
        if any(build.store.grew for build in self.builds):
            self.builds[0].store.evict()
        if self._staging:
            report = self.print_findings()
            if report.findings and self.session.command != "serve":
                self.close()
                raise PluginError(f"geomsan: {report.closing_line}")
            if log.isEnabledFor(logging.INFO):
                print(f"geomsan: {report.closing_line}", file=sys.stderr)
            self._staging.publish(keeps_others=self.session.is_dirty)
        self.is_complete = True
        self.close()

    def print_findings(self) -> Report:
        # Not through MkDocs' log, which would wrap the lines and hide repeats in the preview.
        for finding in (report := self.verdict()).findings:
            print(finding_text(finding), file=sys.stderr)
        return report

    def abandon(self) -> None:
        """Something else has stopped the build. What was found until then may be the cause."""
        if self.open_builds and self.layouts:
            self.print_findings()
        self.close()

    def close(self) -> None:
        self.open_builds.clear()
        if self._staging:
            self._staging.discard()
            self.config.site_dir = self._staging.site
        self.warnings.close()
        _build_log.removeFilter(self._name_real_folder)
        excerpts.active.set(None)
