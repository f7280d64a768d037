"""A worker's side of the watching: who is asking, and what only Python can see."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FrameType, ModuleType
from typing import Any

from geomsan.cache.dependencies import World, is_of_the_session, library_folders
from geomsan.model.dependencies import Dependencies
from geomsan.patches import imports, system
from geomsan.running.watching import bytecode, channel
from geomsan.running.watching.installed import InstalledFiles
from geomsan.running.watching.ledger import Ledger, Report

BLOCK_FILE = "<code block: "  # How markdown-exec's file names for blocks begin.
# Where Python would look for its own library as an archive. It is on the path, and seldom there.
_STANDARD_ARCHIVE = os.path.join(
    os.path.dirname(os.path.dirname(os.__file__)), "python{}{}.zip".format(*sys.version_info)
)

# The standard library's callers of `os.stat` that want less than all of it.
_ASKS_KIND = {
    *("exists", "lexists", "isfile", "isdir", "islink", "is_file", "is_dir", "is_symlink"),
    *("realpath", "resolve", "samefile", "_samefile", "_file_id", "copyfile", "ismount"),
    *("rmtree", "_rmtree_safe_fd_step", "_rmtree_islink"),
}


def package_of(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0] if frame else ""


class _Thread(threading.local):
    is_busy = False  # With geomsan's own work, which is not to be recorded.


class Tracker:
    """One per process: its hooks are never removed. A fork goes on in its parent's ledger."""

    def __init__(self, root: str, environment: dict[str, str]) -> None:
        self.root = root
        self.world = World(root, environment)
        self.found = Dependencies()  # What the worker adds to its ledger.
        self.has_kernel = channel.is_open()
        self.listeners: dict[str, Callable[..., None]] = {}  # By audit event.
        self.at_end: list[Callable[[], None]] = []
        self._ledger: Any = channel.RemoteLedger() if self.has_kernel else Ledger(self.world)
        self._libraries = library_folders()
        self._thread, self._main_thread = _Thread(), threading.get_ident()
        self._is_recording = self._is_in_block = False
        self._told: set[tuple[object, ...]] = set()
        self._tag, self._scratch = 0, ""
        self._owner = 0  # The process that began the ledger.
        self._installed = InstalledFiles(self._libraries, self._is_owner_in_block)
        self._imports = imports.Onlooker(self._on_search)
        imports.compile_from_source(self._on_source, self._compiled)
        system.watch_status(self._on_status, self._on_kind)
        if self.has_kernel:
            self._installed.keep_from_the_kernel()
        system.watch_environment(self._on_variable, self._on_environment)
        self._imports.around("matplotlib.font_manager", self._listing_fonts)

    def begin(self, tag: int, scratch: str, report: Report | None = None) -> None:
        """From here on, record in a ledger of its own, which starts as a copy of the last one.

        If the ledger would die with this process, `report` hears of each entry.
        """
        is_first = not self._tag
        if self.has_kernel:
            channel.request("branch", tag, self._tag, self.root, self.world.environment, scratch)
            channel.carry(tag)
        else:
            with self.aside():
                self._ledger = Ledger(self.world, scratch, self._ledger)
                self._ledger.report = report
        self._tag, self._scratch, self._is_recording = tag, scratch, True
        self._owner = os.getpid()
        if is_first:
            files = (vars(m).get("__file__") for m in list(sys.modules.values()) if _is_plain(m))
            self.tell("load_installed", *(file for file in files if isinstance(file, str)))

    def pause(self, scratch: str) -> Dependencies:
        """Stop recording, in a process that others will fork from. Gives what they inherit."""
        self._is_recording = False
        if not self.has_kernel:
            return self._collect(is_pausing=True)
        channel.carry(channel.IDLE)
        return channel.collect(self._tag, scratch, close=False)

    def finish(self) -> Dependencies:
        """What the watcher does not have. Without one, that is everything."""
        with self.watching():
            for check in self.at_end:
                check()
        return self.found if self.has_kernel else self._collect()

    def _collect(self, is_pausing: bool = False) -> Dependencies:
        with self.aside():
            found: Dependencies = self._ledger.collect(is_pausing)
        found.absorb(self.found)
        return found

    @property
    def recording(self) -> bool:
        return self._is_recording and not self._thread.is_busy

    @property
    def active(self) -> bool:
        """Whether the author's code may be running, as its threads do between blocks too."""
        return self.recording and (self._is_in_block or threading.get_ident() != self._main_thread)

    @contextmanager
    def watching(self) -> Iterator[None]:
        before, self._is_in_block, self._is_recording = self._is_in_block, True, True
        try:
            yield
        finally:
            self._is_in_block = before
            if loaded := self._installed.take():
                self.tell("have_loaded", loaded)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Libraries, ahead of any code that could install another. All that they make lasts."""
        gc.disable()
        try:
            with self.watching():
                yield
        finally:
            gc.freeze()  # Else the first collection in each worker copies every inherited page.
            gc.enable()

    def _is_owner_in_block(self) -> bool:
        """A pool's thread or fork may never come to the block's end."""
        is_owner = os.getpid() == self._owner and threading.get_ident() == self._main_thread
        return is_owner and self._is_in_block

    @contextmanager
    def aside(self) -> Iterator[None]:
        before, self._thread.is_busy = self._thread.is_busy, True
        try:
            yield
        finally:
            self._thread.is_busy = before

    def tell(self, method: str, *arguments: object) -> Any:
        """Call one of the ledger's methods."""
        with self.aside():
            return getattr(self._ledger, method)(*arguments)

    def tell_once(self, method: str, *arguments: object) -> None:
        if (method, *arguments) not in self._told:
            self.tell(method, *arguments)
            self._told.add((method, *arguments))

    def depend(self, aspect: str, name: str) -> None:
        self.tell_once("depend", aspect, name)

    def always_rerun(self, reason: str) -> None:
        if self.active:
            self.tell_once("rerun", reason)

    def run_opaque_code(self, reason: str) -> None:
        """Code whose files only the kernel sees."""
        if self.has_kernel:
            self.tell_once("run_opaque_code")
        else:
            self.unseen(reason)

    def unseen(self, reason: str) -> None:
        if not self.has_kernel:
            self.tell_once("unseen", f"{reason}, which this system cannot watch")

    @property
    def has_written(self) -> bool:
        return bool(self.tell("has_written"))

    def is_authors(self, filename: str) -> bool:
        if filename.startswith("<"):
            return filename.startswith(BLOCK_FILE)
        return os.path.isabs(filename) and not filename.startswith(self._libraries)

    def forget_listings(self) -> None:
        """Have imports look at the author's folders afresh."""
        for folder in [f for f in sys.path_importer_cache if not f.startswith(self._libraries)]:
            if self.is_authors(folder + os.sep) and folder != _STANDARD_ARCHIVE:
                del sys.path_importer_cache[folder]

    def wrote(self, frame: FrameType | None) -> bool:
        """Whether the frame's code is the author's."""
        return frame is not None and self.is_authors(frame.f_code.co_filename)

    def is_standard(self, frame: FrameType | None) -> bool:
        return package_of(frame) in sys.stdlib_module_names and not self.wrote(frame)

    def asker(self, frame: FrameType | None) -> FrameType | None:
        """The frame on whose behalf the standard library is working."""
        while frame and self.is_standard(frame):
            frame = frame.f_back
        return frame

    def in_library_import(self, frame: FrameType | None) -> bool:
        """Whether a library's module is being executed, rather than merely looked for."""
        while frame and not self.wrote(frame):
            called, frame = frame.f_code.co_name, frame.f_back
            is_loader = frame and frame.f_code.co_name in ("exec_module", "create_module")
            if called == "_call_with_frames_removed" and is_loader:
                return True
        return False

    def after_import(self, name: str, callback: Callable[[Any], None]) -> None:
        @contextmanager
        def then_call(module: ModuleType) -> Iterator[None]:
            yield
            before, self._is_in_block = self._is_in_block, False
            try:
                callback(module)
            finally:
                self._is_in_block = before

        if name in sys.modules:
            callback(sys.modules[name])
        else:
            self._imports.around(name, then_call)

    @contextmanager
    def _listing_fonts(self, module: Any) -> Iterator[None]:
        """A page depends on matplotlib's list of fonts, not on whether it had to be made first."""
        if self.has_kernel:
            self.tell("mute", True)
        try:
            with self.aside():
                yield
        finally:
            if self.has_kernel:
                self.tell("mute", False)
        name = f"fontlist-v{module.FontManager.__version__}.json"
        self.depend("fonts", os.path.join(module.mpl.get_cachedir(), name))

    def _name(self, path: str) -> str:
        inside = os.path.join(self.root, "")
        return path[len(inside) :].replace(os.sep, "/") if path.startswith(inside) else path

    def _on_search(self, name: str, folders: Sequence[str]) -> None:
        """Note where a module could appear."""
        for folder in folders if self.recording else ():
            candidate = os.path.join(os.path.abspath(folder), name.rpartition(".")[2])
            if self.is_authors(candidate) and not str(folder).endswith(".zip"):
                self.depend("module", self._name(candidate))

    def _on_source(self, name: str, path: str) -> bool:
        if is_authors := self.is_authors(path):
            self.found.modules[name] = self._name(path)
        return is_authors

    def _compiled(self, path: str, source: bytes, create: Callable[[], CodeType]) -> CodeType:
        return bytecode.shared(self._scratch, path, source, create, self.aside)

    def _on_variable(self, frame: FrameType, name: str) -> None:
        if ("depend", "variable", name) not in self._told and self.active:
            is_copy = frame.f_code.co_name in ("__iter__", "update", "fork_exec")
            if not (is_copy and is_of_the_session(name)):
                self.depend("variable", name)

    def _on_environment(self, frame: FrameType) -> None:
        if self.active:
            asker = self.asker(frame)
            is_authors = self.wrote(asker) and package_of(frame) != "subprocess"
            self.depend("environment" if is_authors else "exported", "")

    def describe(self, aspect: str, path: Any) -> None:
        """Ahead of a system call, from which the kernel could not tell what is wanted."""
        if isinstance(path, str | bytes | os.PathLike):
            path = os.fsdecode(path)
            if path and not (os.path.join(path, "").startswith(self._libraries) or "\0" in path):
                self.tell("describe", aspect, os.path.join(os.getcwd(), path))

    def _on_kind(self, frame: FrameType, path: Any = None, *_: Any, **options: Any) -> None:
        if self.recording and options.get("dir_fd") is None:
            self.describe("kind", path)

    def _on_status(self, frame: FrameType, path: Any = None, *_: Any, **options: Any) -> None:
        if not self.recording or options.get("dir_fd") is not None:
            return
        if isinstance(path, int):  # A file that is open, and whose content is on record.
            if self.wrote(frame):
                self.unseen("it asks about an open file")
                self.describe("status", os.path.realpath(f"/dev/fd/{path}"))
            return
        callers = {f.f_code.co_name for f in (frame, frame.f_back) if f and self.is_standard(f)}
        callers = callers if self.is_standard(frame) else set()
        if "makedirs" in callers:
            aspect = ""
        elif callers & _ASKS_KIND:
            aspect = "kind"
        elif "getsize" in callers:
            aspect = "size"
        else:
            is_authors = package_of(frame) != "importlib" and self.wrote(self.asker(frame))
            aspect = "status" if is_authors else "stat"
        self.describe(aspect, path)


def _is_plain(module: object) -> bool:
    """A lazy module would load if it were asked anything."""
    return type(module) is ModuleType
