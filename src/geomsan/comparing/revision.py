"""A git revision as a folder of its own. The repository is only read."""

import os
import shutil
import stat
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from geomsan.model.findings import CannotRun

# Past these, what both versions have in common is linked and not copied.
_COPIED_BYTES, _COPIED_FILE_BYTES, _COPIED_FOLDER_FILES = 2**30, 2**28, 5000
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_OFF = ("core.fsmonitor", "core.splitIndex", "core.sparseCheckout", "submodule.recurse")
_SUBMODULE = "160000"


def _git(folder: Path, *arguments: str, given: str = "", index: Path | None = None) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    environment |= {"GIT_INDEX_FILE": str(index)} if index else {}
    settings = [f"core.hooksPath={os.devnull}", *(f"{name}=false" for name in _OFF)]
    command = ["git", *(part for setting in settings for part in ("-c", setting)), *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, input=os.fsencode(given), capture_output=True
        )
    except OSError as error:
        raise CannotRun(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        raise CannotRun(os.fsdecode(done.stderr).strip().removeprefix("fatal: "))
    return os.fsdecode(done.stdout).removesuffix("\n")


def _listed(folder: Path, command: str, *arguments: str) -> list[str]:
    return _git(folder, command, "-z", *arguments).split("\0")[:-1]


@dataclass(frozen=True)
class Revision:
    tree: Path  # The top of the working tree.
    commit: str

    @classmethod
    def find(cls, folder: Path, name: str) -> Revision:
        try:
            tree = Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()
        except CannotRun as error:
            raise CannotRun(f"diff needs a git repository around {folder}: {error}") from None
        verify = ("rev-parse", "--verify", "--quiet", "--end-of-options")
        try:  # In two steps, since `:/text` would take a suffix for part of its text.
            return cls(tree, _git(tree, *verify, _git(tree, *verify, name) + "^{commit}"))
        except CannotRun:
            message = f"unknown revision {name!r}: it names no commit in {tree}"
        if _git(tree, "rev-parse", "--is-shallow-repository") == "true":
            message += "; this clone is shallow, so try `git fetch --unshallow`"
        raise CannotRun(message)

    def write_under(self, scratch: Path) -> Path:
        """Give the top of the copy. It has the same neighbours, so `../data` leads where it did."""
        copy = scratch.joinpath(*self.tree.parts[1:])
        copy.mkdir(parents=True, exist_ok=True)
        for real, mirror in zip(self.tree.parents, copy.parents, strict=False):
            with suppress(OSError):
                for name in set(os.listdir(real)) - {".git", *os.listdir(mirror)}:
                    (mirror / name).symlink_to(real / name)
        common = [(path.lstat().st_size, path) for path in self._write(copy)]
        left = _COPIED_BYTES
        for size, path in sorted(common):
            target = copy / path.relative_to(self.tree)
            if _make_room(target, copy):
                left -= size
                is_folder = path.is_dir() and not path.is_symlink()
                if is_folder or left < 0 or size > _COPIED_FILE_BYTES or not _is_copyable(path):
                    target.symlink_to(path)
                else:  # With its times, on which a cached result may depend.
                    shutil.copy2(path, target, follow_symlinks=False)
        self._turn_links_inward(copy)
        return copy

    def _write(self, copy: Path) -> Iterator[Path]:
        """Check out what differs, and give what the working tree can lend."""
        tree, index = self.tree, self._start_repository(copy)
        entries = [entry.split("\t", 1) for entry in _listed(tree, "ls-tree", "-r", self.commit)]
        # git does not look at a file that is marked as unchanged, or left out of a sparse checkout.
        same = {line[2:] for line in _listed(tree, "ls-files", "-v") if line[0] == "H"}
        options = ("--name-only", "--ignore-submodules", self.commit, "--")
        same -= set(_listed(tree, "diff-index", *options))
        files = [name for about, name in entries if not about.startswith(_SUBMODULE)]
        _git(tree, "read-tree", self.commit, index=index)
        changed = "".join(f"{name}\0" for name in files if name not in same)
        where = f"--prefix={copy.as_posix()}/"
        _git(tree, "checkout-index", where, "-z", "--stdin", given=changed, index=index)
        yield from (tree / name for name in files if name in same)
        for about, name in entries:
            if about.startswith(_SUBMODULE) and _make_room(copy / name, copy):
                (copy / name).mkdir()
                if (tree / name / ".git").exists():
                    yield from _submodule(tree / name, about.split()[2])._write(copy / name)
        for name in _listed(tree, "ls-files", "-o", "-i", "--exclude-standard", "--directory"):
            found = list(islice(_ignored(tree / name), _COPIED_FOLDER_FILES + 1))
            yield from found if len(found) <= _COPIED_FOLDER_FILES else [tree / name]

    def _start_repository(self, copy: Path) -> Path:
        """Plugins and pages may ask git for dates, or for the top folder. Give its index."""
        kind = "sha1" if len(self.commit) == 40 else "sha256"
        _git(copy, "init", "--quiet", "--template=", f"--object-format={kind}")
        own, real = copy / ".git", self.tree / _git(self.tree, "rev-parse", "--git-common-dir")
        (own / "objects/info/alternates").write_bytes(os.fsencode(real / "objects") + b"\n")
        (own / "HEAD").write_text(f"{self.commit}\n")
        if (real / "shallow").exists():
            shutil.copy(real / "shallow", own)
        return own / "index"

    def _turn_links_inward(self, copy: Path) -> None:
        """A link that names a place in the working tree by its full path means the copy's."""
        for folder, folders, files in os.walk(copy):
            for link in (Path(folder, name) for name in (*folders, *files)):
                if link.is_symlink() and (target := link.readlink()).is_relative_to(self.tree):
                    inward = copy / target.relative_to(self.tree)
                    if inward != link:
                        link.unlink()
                        link.symlink_to(inward)


def _submodule(folder: Path, commit: str) -> Revision:
    try:
        return Revision.find(folder, commit)
    except CannotRun:
        raise CannotRun(f"the submodule {folder} lacks commit {commit}; fetch it there") from None


def _is_copyable(path: Path) -> bool:
    mode = path.lstat().st_mode
    return stat.S_ISLNK(mode) or (stat.S_ISREG(mode) and os.access(path, os.R_OK))


def _make_room(target: Path, copy: Path) -> bool:
    """False if the revision has something else there, or on the way there."""
    above = target.parents[: len(target.parts) - len(copy.parts) - 1]
    if os.path.lexists(target) or any(each.is_symlink() or each.is_file() for each in above):
        return False
    target.parent.mkdir(parents=True, exist_ok=True)
    return True


def _ignored(path: Path) -> Iterator[Path]:
    """The files at or under a path. An environment stays whole."""
    if path.name == "__pycache__" or path.parts[-2:] == (".cache", "geomsan"):
        return
    is_whole = path.is_symlink() or not path.is_dir() or not os.access(path, os.R_OK | os.X_OK)
    if is_whole or any((path / mark).exists() for mark in ("pyvenv.cfg", "conda-meta")):
        yield path
    else:
        for child in path.iterdir():
            yield from _ignored(child)
