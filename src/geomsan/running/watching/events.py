"""What Python's audit events say about the things that a page depends on.

Where the kernel reports, they only add who is asking. Elsewhere they are all there is to go by.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from types import FrameType
from typing import Any

from geomsan.cache.dependencies import package_folders
from geomsan.patches import sqlite, system
from geomsan.running.watching.hints import CLOCK, UNSEEDED
from geomsan.running.watching.ledger import SOCKET, is_machine_state
from geomsan.running.watching.tracking import Tracker, package_of

_DESCRIPTOR = "it reaches files through a folder's descriptor"
_TEMPORARY = getattr(os, "O_TMPFILE", -1)
_PROCESSES = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn")
_FORKS = ("os.fork", "os.forkpty", "_winapi.CreateProcess")
_SOCKETS = ("connect", "bind", "sendto", "sendmsg", "getaddrinfo", "gethostbyname")
# The ledger's method for each event, the arguments that are its paths, and those that are folders.
_CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir"), ("remove", slice(1), slice(1, 2))),
    "os.truncate": ("truncate", slice(1), slice(0)),
    "os.symlink": ("make_link", slice(1, 2), slice(2, 3)),
    "os.link": ("link", slice(2), slice(2, 4)),
    "os.rename": ("rename", slice(2), slice(2, 4)),
}
# Packages whose native code reaches files, the date and variables only through Python.
_TRANSPARENT = {
    *("numpy", "scipy", "pandas", "sklearn", "statsmodels", "matplotlib", "mpl_toolkits", "PIL"),
    *("contourpy", "kiwisolver", "fontTools", "yaml", "markupsafe", "regex", "gmpy2", "rpds"),
    *("charset_normalizer", "pydantic_core", "threadpoolctl", "geomsan"),
    *["psutil"] * (sys.platform == "linux"),  # There it reads /proc. scikit-learn imports it.
}
_OPAQUE = ("_dbm", "_gdbm", "PIL._imagingft", "scipy.io._fast_matrix_market")
_NATIVE_CLOCKS = ("time", "gettimeofday", "clock_gettime", "timespec_get")
# An authorizer is not told a function's arguments, and any of the dates may be 'now'.
_SQL_FUNCTIONS = {
    **dict.fromkeys(("current_date", "current_time", "current_timestamp", "date", "time"), CLOCK),
    **dict.fromkeys(("datetime", "julianday", "unixepoch", "strftime", "timediff"), CLOCK),
    **dict.fromkeys(("random", "randomblob"), UNSEEDED),
}


def _is_covered_elsewhere(frame: FrameType, mode: str | None, flags: int) -> bool:
    """`tempfile` opens its file by another name first, and `rmtree` has an event of its own."""
    is_nameless = flags & _TEMPORARY == _TEMPORARY
    return is_nameless or package_of(frame) == ("tempfile" if mode else "shutil")


class AuditEvents:
    """One per process: audit hooks cannot be removed."""

    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        handlers: dict[str, Any] = {
            "open": self._on_open,
            "os.listdir": self._on_listing,
            "os.scandir": self._on_scan,
            "os.mkdir": self._on_new_folder,
            "import": self._on_import,
            "sqlite3.connect": self._on_database,
            **dict.fromkeys(("ctypes.dlopen", "ctypes.dlsym"), self._on_ctypes),
            **dict.fromkeys((*_PROCESSES, *_FORKS), self._on_process),
            **{event: self._listener(event) for event in ("compile", "exec")},
        }
        if not tracker.has_kernel:
            handlers |= {f"socket.{name}": self._on_socket for name in _SOCKETS}
            handlers |= {event: self._changer(*how) for event, how in _CHANGES.items()}
            handlers["shutil.rmtree"] = self._on_tree_removal
            tracker.after_import("zmq", lambda zmq: system.watch_zmq(zmq, self._on_socket))
        system.watch_spawning(self._on_process)
        tracker.after_import("sqlite3", self._watch_sql)

        # Called for every `id()` too, so it is a plain function, which Python calls far faster.
        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and tracker.recording:
                handlers[event](sys._getframe(1), *arguments)

        sys.addaudithook(audit)

    def _listener(self, event: str) -> Any:
        def handle(_: FrameType, *arguments: Any) -> None:
            if self.tracker.active and event in self.tracker.listeners:
                self.tracker.listeners[event](*arguments)

        return handle

    def _enter(self, method: str, *paths: Any, rest: tuple[Any, ...] = ()) -> None:
        """What the kernel would have reported."""
        if not self.tracker.has_kernel and not any(isinstance(path, int) for path in paths):
            absolute = [os.path.join(os.getcwd(), os.fsdecode(path)) for path in paths]
            if not any("\0" in path for path in absolute):
                self.tracker.tell(method, *absolute, *rest)

    def _by_descriptor(self, frame: FrameType) -> None:
        if package_of(frame) != "shutil":  # `rmtree` has an event of its own.
            self.tracker.unseen(_DESCRIPTOR)

    def _changer(self, method: str, paths: slice, folders: slice) -> Any:
        def handle(frame: FrameType, *arguments: Any) -> None:
            if any(folder not in (None, -1) for folder in arguments[folders]):
                self._by_descriptor(frame)
            else:
                self._enter(method, *arguments[paths])

        return handle

    def _on_open(self, frame: FrameType, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int):
            return
        tracker, path = self.tracker, os.fsdecode(path)
        if is_machine_state(path) and flags & (os.O_WRONLY | os.O_RDWR) == 0:
            self._on_machine_state(frame, path)
        elif tracker.has_kernel or _is_covered_elsewhere(frame, mode, flags):
            return
        elif mode is None and not flags & os.O_CREAT and os.path.isdir(path):
            self._by_descriptor(frame)
        else:
            self._enter("open", path, rest=(flags,))

    def _on_machine_state(self, frame: FrameType, path: str) -> None:
        """Libraries ask how many cores and how much memory they may use, and get one result."""
        asker = self.tracker.asker(frame)
        while asker and package_of(asker) == "psutil":
            asker = self.tracker.asker(asker.f_back)
        is_asked_for = self.tracker.wrote(asker) and not self.tracker.in_library_import(frame)
        if is_asked_for and path != os.devnull:
            self.tracker.always_rerun(f"it reads {path}")

    def _on_listing(self, frame: FrameType, folder: Any) -> None:
        if isinstance(folder, int):
            self._by_descriptor(frame)
        elif frame.f_code.co_name == "_fill_cache" and self.tracker.is_standard(frame):
            self.tracker.describe("", folder)  # An import, which the tracker has noted.
        elif frame.f_globals.get("__name__") in ("importlib.metadata", "importlib_metadata"):
            self.tracker.describe("distributions", folder)
        elif not self.tracker.has_kernel:
            self.tracker.describe("listing", folder or ".")

    def _on_scan(self, frame: FrameType, folder: Any) -> None:
        self._on_listing(frame, folder)
        tracker = self.tracker
        if not (tracker.has_kernel or tracker.is_standard(frame) or isinstance(folder, int)):
            folder = os.fsdecode(folder or ".")
            for name in os.listdir(folder) if os.path.isdir(folder) else ():
                tracker.describe("status", os.path.join(folder, name))  # `DirEntry.stat` is native.

    def _on_new_folder(self, frame: FrameType, path: Any, mode: int, folder: int | None) -> None:
        if folder not in (None, -1):
            self._by_descriptor(frame)
            return
        self._enter("make_folder", path, rest=(mode,))
        if self.tracker.in_library_import(frame):
            self.tracker.tell("prepare", os.path.abspath(os.fsdecode(path)))

    def _on_tree_removal(self, frame: FrameType, tree: Any, folder: int | None = None) -> None:
        if folder is not None:
            self.tracker.unseen(_DESCRIPTOR)
            return
        for parent, folders, files in os.walk(os.fsdecode(tree)):
            for name in (".", *folders, *files):
                self._enter("remove", os.path.join(parent, name))

    def _on_process(self, frame: FrameType, *_: Any) -> None:
        if self.tracker.active:
            self.tracker.unseen("it starts a process")
            if not self.tracker.in_library_import(frame):
                self.tracker.tell_once("start_process")

    def _on_socket(self, frame: FrameType, *_: Any, **__: Any) -> None:
        if not self.tracker.in_library_import(frame):  # urllib3 tries whether there is IPv6.
            self.tracker.always_rerun(SOCKET)

    def _on_ctypes(self, frame: FrameType, library: Any, symbol: Any = None) -> None:
        asker = self.tracker.asker(frame)
        if symbol in _NATIVE_CLOCKS and self.tracker.wrote(asker):
            self.tracker.always_rerun(CLOCK)
        is_own_import = package_of(frame) == "ctypes" and not (library or symbol)
        if not is_own_import and package_of(asker) not in _TRANSPARENT:
            self.tracker.run_opaque_code("it calls native code through ctypes")

    def _on_import(self, _: FrameType, name: str, filename: str | None, *__: Any) -> None:
        if not (filename and filename.endswith(tuple(EXTENSION_SUFFIXES))):
            return
        self._enter("open", filename, rest=(os.O_RDONLY,))
        installed = [folder for folder in package_folders() if filename.startswith(folder)]
        if installed:
            package = os.path.relpath(filename, installed[-1]).split(os.sep)[0]
            transparent = package in _TRANSPARENT or "__mypyc" in package
        else:
            package, transparent = name, not self.tracker.is_authors(filename)
        if self.tracker.active and (not transparent or name.startswith(_OPAQUE)):
            self.tracker.run_opaque_code(f"it loads native code from {package}")

    def _watch_sql(self, sqlite3: Any) -> None:
        def on_function(name: str) -> None:
            if name in _SQL_FUNCTIONS:
                self.tracker.always_rerun(_SQL_FUNCTIONS[name])

        sqlite.watch_statements(
            sqlite3, on_function, lambda: self.tracker.unseen("its SQL attaches a database")
        )

    def _on_database(self, frame: FrameType, database: Any) -> None:
        database = os.fsdecode(database)
        self.tracker.tell_once("run_opaque_code")  # A column's default may be the date.
        if frame.f_globals.get("__name__") != sqlite.__name__:
            self.tracker.always_rerun("it opens a database past `sqlite3.connect`")
        if database.startswith("file:"):
            self.tracker.unseen("it opens a database by URI")
        elif not self.tracker.has_kernel and database not in ("", ":memory:"):
            for path in (database, f"{os.path.realpath(database)}-wal"):
                self._enter("open", path, rest=(os.O_RDWR,))
