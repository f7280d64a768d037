"""The record of what one job has looked at and changed.

Each entry is made before the call that it describes takes effect. Where the kernel reports, the
watcher keeps the ledger; elsewhere the worker does, from Python's audit events.
"""

import copy
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain

from geomsan.cache import fingerprints
from geomsan.cache.dependencies import (
    SESSION_VARIABLE,
    World,
    installed_name,
    library_folders,
)
from geomsan.cache.fingerprints import ABSENT
from geomsan.model.dependencies import NEVER, Dependencies, Dependency
from geomsan.running.watching import hints

SOCKET = "it opens a socket"
type Report = Callable[[Dependencies], None]

_BYTECODE = re.compile(r"(.*)__pycache__[/\\]([^./\\]+)\.[^/\\]*\.pyc")
_MACHINE = ("/dev/", "/proc/", "/sys/")
_OF_A_POOL = re.compile(r"/dev/shm/(?:sem\.(?:mp|loky)-|psm_|torch_|joblib_memmapping_)[^/]*")
_CODE = re.compile(r"\.(?:py|so[.\d]*)$")  # Python is judged as it runs.
_LARGEST_SCRIPT = 2**20
_session_variables = lru_cache(maxsize=2048)(SESSION_VARIABLE.findall)


@cache
def _temporary_folders() -> tuple[str, ...]:
    named = [os.environ.get(name) for name in ("TMPDIR", "TEMP", "TMP")]
    usual = ["/tmp", "/var/tmp", "/dev/shm"] if os.name == "posix" else [tempfile.gettempdir()]
    folders = [
        form(f) for f in (*named, *usual) if f for form in (os.path.abspath, os.path.realpath)
    ]
    return tuple({os.path.join(folder, "") for folder in folders})


def is_machine_state(path: str) -> bool:
    return (path + "/").startswith(_MACHINE) and not path.startswith("/dev/shm/")


class Ledger:
    def __init__(self, world: World, scratch: str = "", parent: Ledger | None = None) -> None:
        self.world, self.libraries = world, library_folders()
        self._inside = os.path.join(world.root, "")
        # A virtual environment may lie in the project, but is no part of it.
        prefix = os.path.join(sys.prefix, "")
        self._environment = () if self._inside.startswith(prefix) else (prefix,)
        self._found = Dependencies()
        self._private: set[str] = set()  # Temporary files and folders that are the job's alone.
        self._stamps: dict[str, str] = {}  # Of the files that it read, before it did.
        self._before: dict[str, tuple[str, str]] = {}  # Of those it wrote: stamp and content.
        self._replaced: set[str] = set()  # Of those, the ones whose old content it cannot see.
        self._moved_in: set[str] = set()
        self._prepared: set[str] = set()
        self._only_stated: set[str] = set()
        self._installed: set[str] = set()
        self._newly_installed: dict[str, str] = {}  # Each with its edition.
        self._is_opaque = False
        self._unscanned: set[tuple[str, ...]] = set()
        self._has_made_links = self._has_written = False
        self._day = world.look("day", "")
        if parent:  # A fork holds all that its parent had loaded.
            parent._seal_installed()
            for name, value in vars(parent).items():
                if name not in ("world", "_day", "_found", "report"):
                    setattr(self, name, copy.copy(value))
            self._found.absorb(parent._found)
        self.report: Report | None = None
        self._scratch = scratch
        self._private |= {scratch} - {""}

    def rerun(self, reason: str) -> None:
        self._found.volatile = self._found.volatile or reason
        self._found.unseeded |= reason == hints.UNSEEDED

    def unseen(self, reason: str) -> None:
        """It may have read or written any file."""
        self.rerun(reason)
        self._found.unwatched = True
        if self.report:
            self.report(Dependencies(unwatched=True))

    def start_process(self) -> None:
        self._found.starts_processes = True

    def depend(self, aspect: str, name: str) -> None:
        if (aspect, name) not in self._found.fingerprints:
            found = self._day if aspect == "day" else self.world.look(aspect, name)
            self._found.fingerprints[aspect, name] = found
            if self.report:
                self.report(Dependencies({(aspect, name): found}))

    def run_opaque_code(self) -> None:
        """Native code and other programs read the date and the environment without a trace."""
        self._is_opaque = True
        self.depend("day", "")
        self.depend("exported", "")

    def scan(self, *texts: str) -> None:
        """The parts of a program that opaque code may run, if there turns out to be any."""
        self._unscanned.add(texts)
        for name in chain.from_iterable(map(_session_variables, texts)):
            self.depend("variable", name)

    def scan_file(self, path: str) -> None:
        if not path.startswith(self.libraries) and fingerprints.kind(path) == "file":
            with suppress(OSError), open(path, errors="replace") as file:
                self.scan(file.read(_LARGEST_SCRIPT))

    def parse_dates(self) -> None:
        paths = map(self._path, self._found.paths("content"))
        if any(hints.names_the_present(path) for path in paths if not _CODE.search(path)):
            self.rerun(hints.CLOCK)

    def has_written(self) -> bool:
        """To a file. Making a folder, as matplotlib does as it loads, leaves nothing to flush."""
        return self._has_written

    def describe(self, aspect: str, path: str) -> None:
        """Python is about to look at a path, and knows which aspect it wants, if any."""
        if aspect:
            self.look(aspect, path)

    def open(self, path: str, flags: int) -> None:
        if flags & os.O_EXCL and flags & os.O_CREAT and self._make_private(path):
            return
        if target := self._behind_own_link(path):
            self.open(target, flags)
        if flags & (os.O_TRUNC | os.O_EXCL) and flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            self.write(path)
            return
        self.look("content", path)
        if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT):
            self.write(path, replaces=False)
        # Python may hand a script to native code, or to another program's standard input.
        if path.endswith(hints.SCRIPTS) and not path.endswith(".py"):
            self.scan_file(path)

    def _behind_own_link(self, path: str) -> str:
        """Where the path leads now. A link that the job has made may be gone by its end."""
        if not self._has_made_links or path.startswith(self.libraries) or is_machine_state(path):
            return ""
        return "" if (real := os.path.realpath(path)) == os.path.abspath(path) else real

    def look(self, aspect: str, path: str) -> None:
        if target := self._behind_own_link(path):
            self.look(aspect, target)
        if aspect == "content" and (bytecode := _BYTECODE.fullmatch(path)):
            path = f"{bytecode[1]}{bytecode[2]}.py"
        if path.startswith(self.libraries) and os.pardir not in path:
            if aspect == "content":
                self.load_installed(path)
            return
        if not (name := self._name(path)):
            if aspect == "content" and (path := os.path.normpath(path)).startswith(self.libraries):
                self.load_installed(path)
            return
        if aspect != "listing" and self._real(name) in self._replaced:
            return
        path, known = self._path(name), self._found.fingerprints
        if aspect.startswith("stat") and aspect != "status":
            is_file = fingerprints.kind(path) == "file"
            if is_file and aspect == "stat-unless-read" and ("status", name) not in known:
                self._only_stated.add(name)
            elif aspect == "stat":
                self._only_stated.discard(name)
            aspect = "status" if is_file else "kind"
        elif aspect == "status":
            self._only_stated.discard(name)
        if (aspect, name) in known:
            return
        if aspect == "content":
            kind = fingerprints.kind(path)
            if kind == "folder":
                aspect = "kind"
            elif kind == "special":
                self.rerun(f"it reads {name}, which is a pipe, a socket or a device")
        if aspect == "kind" and self._is_always_there(path):
            return
        self._real(name)  # Noted now, for a link may lead elsewhere later.
        self._stamps.setdefault(name, fingerprints.stamp(path))
        self.depend(aspect, name)

    def _is_always_there(self, path: str) -> bool:
        """The project, the libraries, the temporary folder, and the folders that hold them."""
        folder = os.path.join(os.path.normpath(path), "")
        needed = (self._inside, *self.libraries, *_temporary_folders())
        return any(one.startswith(folder) for one in needed) and os.path.isdir(path)

    def load_installed(self, *paths: str) -> None:
        self.have_loaded({p: fingerprints.edition(p) for p in paths if p not in self._installed})

    def have_loaded(self, editions: dict[str, str]) -> None:
        """Installed files, each as it was before it was read."""
        for path, edition in editions.items():
            if path not in self._installed:
                self._installed.add(path)
                if installed_name(path):
                    self._newly_installed[path] = edition

    def write(self, path: str, replaces: bool = True) -> None:
        self._has_written |= self._change(path, replaces)

    def _change(self, path: str, replaces: bool = True) -> bool:
        """Whether the path is of any account."""
        if name := self._name(path):
            path = self._path(name)
            if name not in self._before:
                seen = self._found.fingerprints.get(("content", name), "")
                self._before[name] = fingerprints.stamp(path), seen
                if self.report:
                    self.report(Dependencies({("written", name): NEVER}))
            if replaces:
                self._replaced.add(self._real(name))
        return bool(name)

    def remove(self, path: str) -> None:
        """A link goes, and leaves what it led to as it was."""
        if os.path.islink(path) and (name := self._name(path)):
            self._found.real_names[name] = name
        self.write(path)

    def make_link(self, path: str) -> None:
        self._has_made_links = True
        self.write(path)

    def make_folder(self, path: str, mode: int) -> None:
        if not (mode & 0o777 == 0o700 and self._make_private(path)):
            self._change(path)

    def prepare(self, path: str) -> None:
        """A library makes a folder for itself, whether or not it has found one there."""
        self._prepared.add(self._name(path))

    def truncate(self, path: str) -> None:
        self.open(path, os.O_RDWR)

    def link(self, source: str, target: str) -> None:
        self.look("content", source)
        self.remove(target)

    def rename(self, source: str, target: str) -> None:
        self.link(source, target)
        self.remove(source)
        if os.path.isdir(source) and (name := self._name(target)):
            self._moved_in.add(name)

    def _is_temporary(self, path: str) -> bool:
        """The project itself may lie in the temporary folder, or the other way round."""
        folders = [f for f in _temporary_folders() if path.startswith(f)]
        return any(not path.startswith(self._inside) or len(f) > len(self._inside) for f in folders)

    def _make_private(self, path: str) -> bool:
        """As `mkstemp` and `mkdtemp` do, in any language."""
        path = os.path.abspath(path)
        if is_new := self._is_temporary(path) and not os.path.lexists(path):
            name = self._name(path)
            if is_new := ("content", name) not in self._found.fingerprints:
                self._private.add(path)
        return is_new

    def _name(self, path: str) -> str:
        """Relative in the project, so that the cache survives a move. Empty if of no account."""
        plain = os.path.abspath(path)
        if os.pardir in path and os.path.realpath(path) != os.path.realpath(plain):
            plain = os.path.join(os.getcwd(), path)  # `..` leads out of a link.
        elif self._is_of_no_account(plain):
            return ""
        if plain.startswith(self._environment):
            return plain
        if (plain + os.sep).startswith(self._inside):
            return plain[len(self._inside) :].replace(os.sep, "/") or "."
        if os.pardir in path and os.path.join(os.getcwd(), path).startswith(self._inside):
            return os.path.relpath(plain, self._inside).replace(os.sep, "/")
        return plain

    def _is_of_no_account(self, path: str) -> bool:
        is_library = (path + os.sep).startswith(self.libraries) or "__pycache__" in path
        is_index = path.endswith("-shm")  # SQLite's, of the log beside it. Readers write to it too.
        is_machine = is_machine_state(path) or path == os.devnull
        return is_library or is_index or is_machine or self._is_private(path)

    def _is_private(self, path: str) -> bool:
        if not path.startswith(_temporary_folders()):
            return False
        while path not in self._private and (above := os.path.dirname(path)) != path:
            path = above
        return path in self._private

    def _path(self, name: str) -> str:
        return os.path.join(self._inside, name)

    def _real(self, name: str) -> str:
        """The one name of a file that links may give several."""
        if name not in self._found.real_names:
            real = os.path.realpath(self._path(name))
            inside = (real + os.sep).startswith(self._inside)
            short = real[len(self._inside) :].replace(os.sep, "/") or "."
            self._found.real_names[name] = short if inside else real
        return self._found.real_names[name]

    def _seal_installed(self) -> None:
        """Thousands of installed files make one entry, which many pages have in common."""
        loaded, self._newly_installed = self._newly_installed, {}
        if loaded:
            key = "installed", "\n".join(sorted(map(installed_name, loaded)))
            self.depend(*key)
            if any(fingerprints.edition(path) != edition for path, edition in loaded.items()):
                self._found.fingerprints[key] = NEVER

    def clear_shared_memory(self) -> None:
        """The process that would have cleared up after a pool is killed with the job."""
        made = (name for name, (stamp, _) in self._before.items() if stamp == ABSENT)
        for path in filter(_OF_A_POOL.fullmatch, (*made, *self._private)):
            with suppress(OSError):
                (shutil.rmtree if os.path.isdir(path) else os.remove)(path)

    def _what_a_fork_needs(self, found: Dependencies) -> list[Dependency]:
        """It finds temporary files where they were left, and distrusts a file that was touched."""
        needed = [("stamp", name) for name in found.paths("content") if name in self._stamps]
        for top in self._private - {self._scratch}:
            needed.append(("content", top))
            for folder, _, files in os.walk(top):
                needed += [("listing", folder), *(("content", f"{folder}/{f}") for f in files)]
        return needed

    def collect(self, is_pausing: bool = False) -> Dependencies:
        self._seal_installed()
        found = Dependencies()
        found.absorb(self._found)
        for reason in (
            sorted(map(hints.reason_to_rerun, self._unscanned)) if self._is_opaque else ()
        ):
            found.volatile = found.volatile or reason
            found.unseeded |= reason == hints.UNSEEDED
        known = found.fingerprints
        written, forgotten = self._outputs(found)
        own = set(map(self._real, written))
        for aspect, name in list(known):
            if name not in self._stamps or aspect in ("variable", "module"):
                continue
            path = self._path(name)
            # A library that reads a file asks its size first, and has no use for its time.
            is_read = aspect == "status" and ("content", name) in known
            is_implied = is_read and name in self._only_stated
            is_forgotten = name in forgotten and (aspect != "listing" or not os.path.isdir(path))
            if is_implied or is_forgotten or self._is_private(path):
                del known[aspect, name]
            elif name in self._prepared:
                known[aspect, name] = self.world.look(aspect, name)
            elif self._real(name) in own or aspect == "listing":
                continue
            elif self.world.look(aspect, name) != known[aspect, name] or (
                aspect == "content" and fingerprints.stamp(path) != self._stamps[name]
            ):  # It changed while the page ran, so which version the page saw is unknown.
                known[aspect, name] = NEVER
        known.update((("written", name), content) for name, content in written.items())
        if is_pausing:
            known |= {key: self.world.look(*key) for key in self._what_a_fork_needs(found)}
        found.real_names = {name: real for name, real in found.real_names.items() if name != real}
        return found

    def _outputs(self, found: Dependencies) -> tuple[dict[str, str], set[str]]:
        """What it left in the files that it changed, and its temporary files and folders."""
        before = dict(self._before)
        for folder in self._moved_in:
            for parent, _, files in os.walk(self._path(folder)):
                for file in files:
                    before.setdefault(self._name(os.path.join(parent, file)), ("", ""))
        written, forgotten = {}, set()
        for name, (stamp, content) in before.items():
            path = self._path(name)
            now = fingerprints.content(path)
            is_passing = now == stamp == ABSENT or now == "folder"
            if is_passing and self._is_temporary(os.path.normpath(path)):
                forgotten.add(name)
            # A database is opened for writing even to be read.
            elif self._real(name) in self._replaced or (fingerprints.stamp(path), now) != (
                stamp,
                content,
            ):
                written[name] = now
                if stamp == ABSENT != now:
                    found.created.add(name)
        return written, forgotten
