"""The protocol's side of the server: the editor's files, and the site that each belongs to."""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil
from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from geomsan.hosts.lsp import requests
from geomsan.hosts.lsp.buffers import Buffer
from geomsan.hosts.lsp.display import Display
from geomsan.hosts.lsp.site import Site
from geomsan.hosts.mkdocs.gate import find_configuration
from geomsan.model.findings import CannotRun
from geomsan.reading.files import relative_path

_MARKDOWN = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # As MkDocs has them.


class _Protocol(LanguageServerProtocol):
    _server: Server

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        """In place of pygls' own copy of the text: see `Buffer`."""
        self._server.change(params)


class Server(LanguageServer):
    def __init__(self, configuration: Path | None) -> None:
        super().__init__("geomsan", version("geomsan"), protocol_cls=_Protocol)
        self.configuration = configuration
        self.sites: dict[Path, Site] = {}
        self.pages: dict[str, tuple[Site, str]] = {}  # By URI, with the page's path.
        self.display = Display(self, self.buffer_of)
        self.workers: list[psutil.Process] = []

    def log(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Warning, message))

    def buffer_of(self, file: Path) -> Buffer:
        """The editor's text of an open page, or else what the file holds."""
        for site, path in self.pages.values():
            if site.root / path == file:
                return site.pages[path].buffer
        text = ""
        with suppress(OSError):
            text = file.read_text("utf-8-sig", "replace")
        uri = Path(os.path.normpath(file)).as_uri()
        return Buffer(uri, text, 0, self.workspace.position_codec)

    def _site_of(self, file: Path) -> Site | None:
        """Only a site inside the editor's folders is opened, since that is what its user trusts."""
        try:
            configuration = self.configuration or find_configuration(None, file.parent)
        except CannotRun:
            return None
        uris = [*self.workspace.folders, self.workspace.root_uri]
        folders = [Path(to_fs_path(uri) or "") for uri in uris if uri] or [Path.cwd()]
        place = configuration.parent.resolve()
        if not (self.configuration or any(place.is_relative_to(f.resolve()) for f in folders)):
            self.log(f"{configuration} is outside the editor's folders, and is not opened")
            return None
        key = place / configuration.name
        if key not in self.sites:
            self.sites[key] = Site(configuration, lambda _: self._show(), self.log)
        return self.sites[key]

    def _show(self) -> None:
        self.display.show(self.sites.values())

    def open(self, params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        file = Path(to_fs_path(document.uri) or "")
        if file.suffix in _MARKDOWN and (site := self._site_of(file)):
            root = site.root
            if not file.is_relative_to(root):  # One of the two is reached through a link.
                file, root = file.resolve(), root.resolve()
            path = relative_path(str(file), str(root))
            self.pages = {uri: page for uri, page in self.pages.items() if page != (site, path)}
            codec = self.workspace.position_codec
            site.open(path, Buffer(document.uri, document.text, document.version, codec))
            self.pages[document.uri] = site, path

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        if found := self.pages.get(params.text_document.uri):
            site, path = found
            site.pages[path].buffer.change(params.content_changes, params.text_document.version)
            site.edit(path)

    def save(self, params: types.DidSaveTextDocumentParams) -> None:
        if found := self.pages.get(params.text_document.uri):
            found[0].save(found[1])

    def close(self, params: types.DidCloseTextDocumentParams) -> None:
        if found := self.pages.get(params.text_document.uri):
            site, path = found
            buffer = site.pages[path].buffer
            self.display.clear(site.root / path, buffer)
            del self.pages[buffer.uri]
            site.close(path)

    def stop_sites(self) -> None:
        self.workers += psutil.Process().children(recursive=True)
        self.pages.clear()
        while self.sites:
            self.sites.popitem()[1].stop()


def serve(config_file: str | None) -> bool:
    """True if the editor left without a shutdown."""
    server = Server(find_configuration(config_file, Path.cwd()) if config_file else None)
    is_shut_down = False

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options: Any = params.initialization_options
        server.display.sends_markup = isinstance(options, dict) and bool(options.get("tieMarkup"))

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        nonlocal is_shut_down
        is_shut_down = True
        server.stop_sites()

    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: server.open(params))
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda params: server.save(params))
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: server.close(params))
    requests.register(server)
    server.start_io()
    server.stop_sites()
    _see_out(server.workers)
    return not is_shut_down


def _see_out(processes: list[psutil.Process]) -> None:
    """They end as their input closes. One that is stuck in native code has to be killed."""
    for _ in range(50):
        with suppress(psutil.Error):
            processes = [p for p in processes if p.is_running() and p.status() != "zombie"]
        if not psutil.wait_procs(processes, timeout=0.04)[1]:
            return
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
