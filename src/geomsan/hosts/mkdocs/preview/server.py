"""`mkdocs serve`: it holds back a page that may be out of date, or else says that it may be."""

import json
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from mkdocs.livereload import LiveReloadServer

from geomsan.hosts.mkdocs.preview import notices
from geomsan.hosts.mkdocs.preview.changes import Place
from geomsan.hosts.mkdocs.preview.first_build import FirstBuild
from geomsan.hosts.mkdocs.preview.rebuilds import Rebuilds
from geomsan.hosts.mkdocs.preview.running import SLOW

_STATUS = "/livereload/geomsan"  # Followed by a page's path. notice.js asks for it.
_STALE = "The site is being rebuilt, so this page may be out of date."


class Preview(LiveReloadServer):
    def __init__(self, stock: LiveReloadServer, configuration: str, first: FirstBuild) -> None:
        host, port = stock.server_address[:2]
        super().__init__(stock.builder, str(host), port, stock.root, stock.mount_path)
        self.error_handler, self._first = stock.error_handler, first
        self._rebuilds = Rebuilds(
            self.root,
            configuration,
            first.runner,
            self.builder,
            first.publication,
            self._reload_browsers,
        )
        self._request = threading.local()
        first.is_over = True
        for path in stock._watched_paths:
            self.watch(path)
        stock.server_close()

    def watch(self, path: str, func: None = None, *, recursive: bool = True) -> None:
        self._watched_paths[os.path.abspath(path)] = 1
        self._rebuilds.asked.add(Place(os.path.abspath(path), is_recursive=recursive))

    def unwatch(self, path: str) -> None:
        """A needless rebuild does no harm."""

    def serve(self, *, open_in_browser: bool = False) -> None:
        first = self._first
        self._rebuilds.start(first.began_ns, first.errors, is_cancelled=first.is_cancelled)
        super().serve(open_in_browser=open_in_browser)  # type: ignore[no-untyped-call]

    def shutdown(self, wait: bool = False) -> None:
        self._rebuilds.stop()
        super().shutdown(wait)

    def _build_loop(self) -> None:
        while not self._shutdown:
            self._rebuilds.next(self.shutdown_delay)

    def _reload_browsers(self) -> None:
        with self._epoch_cond:
            self._wanted_epoch = self._visible_epoch = self._visible_epoch + 1
            self._epoch_cond.notify_all()

    def _uri(self, path: str) -> str:
        return path.removeprefix(self.mount_path) + "index.html" * path.endswith("/")

    def _is_current(self, uri: str) -> bool:
        fresh, has_numbers = self._rebuilds.fresh, uri.endswith((".html", ".json"))
        return self._rebuilds.is_settled() or uri in fresh or bool(fresh and not has_numbers)

    def _patience(self) -> float:
        return self._rebuilds.unsettled_at + SLOW - time.monotonic()

    def _notice(self, *, is_stale: bool) -> list[str]:
        slow = self._rebuilds.running.slow().items()
        running = [f"{place}: this block has run for {int(seconds)} s." for place, seconds in slow]
        warnings = [] if self._rebuilds.errors else self._rebuilds.warnings
        return [*[_STALE] * is_stale, *running, *warnings]

    def _serve_request(self, environ: Any, start_response: Any) -> Iterable[bytes] | None:
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        if path.startswith(_STATUS):
            return self._serve_status(self._uri(path.removeprefix(_STATUS)), start_response)
        self._request.is_stale = False
        if path.startswith("/livereload/") or not (path + "/").startswith(self.mount_path):
            return super()._serve_request(environ, start_response)
        rebuilds, uri = self._rebuilds, self._uri(path)
        if (is_page := uri.endswith(".html")) and self._exists(uri):
            rebuilds.viewed = uri
        # Once more if the file is missing, for it may be between the old site and the new one.
        for is_ready in (lambda: self._is_current(uri), rebuilds.is_settled):
            with rebuilds.state:
                rebuilds.state.wait_for(
                    is_ready, max(self._patience(), 0.05 * (not self._exists(uri)))
                )
                self._request.is_stale = is_page and not self._is_current(uri)
                rebuilds.has_served_stale |= self._request.is_stale
                epoch, errors = self._visible_epoch, rebuilds.errors
            if is_page and errors:
                start_response("500 Internal Server Error", [("Content-Type", "text/html")])
                return [
                    self._inject_js_into_html(notices.plain_page("The build failed", errors), epoch)
                ]
            with suppress(FileNotFoundError):
                if (response := super()._serve_request(environ, start_response)) is not None:
                    return response
        # With the script that reloads it, so that the tab returns when its page does.
        with rebuilds.state:
            rebuilds.has_served_stale |= is_page and not rebuilds.is_settled()
        page = None
        with suppress(OSError):
            page = self.error_handler(404)
        start_response("404 Not Found", [("Content-Type", "text/html")])
        return [self._inject_js_into_html(page or notices.plain_page("404 Not Found"), epoch)]

    def _exists(self, uri: str) -> bool:
        return os.path.exists(os.path.join(self.root, uri))

    def _serve_status(self, uri: str, start_response: Any) -> list[bytes]:
        with self._rebuilds.state:
            is_stale = not self._is_current(uri) and self._patience() < 0
        headers = [("Content-Type", "application/json"), ("Cache-Control", "no-store")]
        start_response("200 OK", headers)
        return [json.dumps({"lines": self._notice(is_stale=is_stale), "stale": is_stale}).encode()]

    def _inject_js_into_html(self, content: bytes, epoch: int) -> bytes:
        is_stale = self._request.is_stale
        notice = notices.notice(self._notice(is_stale=is_stale), is_stale=is_stale)
        end = content.rfind(b"</body>") if b"</body>" in content else len(content)
        content = content[:end] + notice + content[end:]
        return super()._inject_js_into_html(content, epoch)  # type: ignore[no-untyped-call,no-any-return]
