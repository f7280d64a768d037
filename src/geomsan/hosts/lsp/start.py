"""Starts the server, if the extra that it needs is installed."""

from importlib.util import find_spec

from geomsan.model.findings import CannotRun
lazy from geomsan.hosts.lsp.server import serve


def start(config_file: str | None) -> bool:
    """Serve until the editor leaves. True if it left without a shutdown."""
    if not find_spec("pygls"):
        raise CannotRun("the language server needs an extra: pip install 'geomsan[editor]'")
    return serve(config_file)
