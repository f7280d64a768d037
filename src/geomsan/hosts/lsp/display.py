"""Sends the editor what it shows unasked: diagnostics, and the markup of ties to dim."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from geomsan.hosts.lsp.buffers import Buffer
from geomsan.hosts.lsp.messages import View
from geomsan.hosts.lsp.site import Site
from geomsan.model.findings import Finding, Place

TIE_MARKUP = "geomsan/tieMarkup"
_Severity = types.DiagnosticSeverity


def diagnostic(finding: Finding, buffer: Buffer) -> types.Diagnostic:
    return types.Diagnostic(
        buffer.range(finding.place, finding.end),
        f"{finding.message}\n{finding.detail}".strip(),
        _Severity.Error,  # Each of them fails the build.
        finding.code,
        source="geomsan",
    )


class Display:
    def __init__(self, server: LanguageServer, buffer_of: Callable[[Path], Buffer]) -> None:
        self.server, self.buffer_of = server, buffer_of
        self.sends_markup = False
        self._shown: dict[Path, object] = {}
        self._errors: set[str] = set()

    def show(self, sites: Collection[Site]) -> None:
        """A page's findings may be in other files, as in one that it includes."""
        findings: dict[Path, set[Finding]] = defaultdict(set)
        pages = {site.root / path: page for site in sites for path, page in site.pages.items()}
        for site in sites:
            views = (page.view for page in site.pages.values() if page.view)
            for finding in [*site.findings, *(each for view in views for each in view.findings)]:
                findings[site.root / finding.place.path].add(finding)
        errors = {site.configuration: site.error for site in sites if site.error}
        for file in {*self._shown, *findings, *pages, *errors}:
            page = pages.get(file)
            view = page.view if page else None
            if page and view and not page.current_view:
                continue  # Its next view is on the way.
            state = sorted(findings[file]), view, errors.get(file, "")
            if self._shown.get(file, ([], None, "")) != state:
                self._shown[file] = state
                self._publish(self.buffer_of(file), *state)
        for error in set(errors.values()) - self._errors:
            message = f"geomsan cannot check the site: {error}"
            self.server.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, message)
            )
        self._errors = set(errors.values())

    def clear(self, file: Path, buffer: Buffer) -> None:
        """As a page is closed, under the name by which the editor knows it."""
        self._shown.pop(file, None)
        self._publish(buffer, [], None, "")

    def _publish(self, buffer: Buffer, found: list[Finding], view: View | None, error: str) -> None:
        diagnostics = [*(diagnostic(each, buffer) for each in found), *_waiting(view, buffer)]
        if error:
            top = buffer.range(Place(""), Place(""))
            diagnostics.append(
                types.Diagnostic(top, error, _Severity.Error, "cannot-check", source="geomsan")
            )
        version = view.version if view else None
        self.server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(buffer.uri, diagnostics, version)
        )
        if view and self.sends_markup:
            ends = [(buffer.position(start), buffer.position(end)) for start, end in view.markup]
            ranges = [[a.line, a.character, b.line, b.character] for a, b in ends]
            markup = {"uri": buffer.uri, "version": version, "ranges": ranges}
            self.server.protocol.notify(TIE_MARKUP, markup)
        with suppress(AttributeError):  # Any level of the capabilities may be missing.
            if view and self.server.client_capabilities.workspace.inlay_hint.refresh_support:  # type: ignore[union-attr]
                self.server.workspace_inlay_hint_refresh(None)


def _waiting(view: View | None, buffer: Buffer) -> Iterator[types.Diagnostic]:
    for note in view.notes if view else ():
        if note.waiting:
            where = buffer.range(*note.stretch)
            yield types.Diagnostic(where, note.waiting, _Severity.Hint, "not-yet", source="geomsan")
