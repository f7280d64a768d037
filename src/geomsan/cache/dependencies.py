"""Whether all that a result depends on still stands."""

import os
import re
import site
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import gmtime, localtime

from geomsan.cache import fingerprints
from geomsan.cache.fingerprints import digest
from geomsan.model.dependencies import Dependencies, Dependency

_FILE_ASPECTS: dict[str, Callable[[str], str]] = {
    "content": fingerprints.content,
    "written": fingerprints.content,
    "kind": fingerprints.entry,
    "size": fingerprints.size,
    "status": fingerprints.status,
    "stamp": fingerprints.stamp,
    "listing": fingerprints.listing,
    "module": fingerprints.module,
    "distributions": fingerprints.distributions,
    "fonts": fingerprints.content,
}
_CHANGES = {
    "written": "{}, which it wrote, is missing or changed",
    "kind": "{} appeared, disappeared, leads elsewhere or has other permissions",
    "listing": "the files in {} changed",
    "module": "a module {} appeared or disappeared",
    "variable": "the environment variable {} changed",
    "environment": "it reads all environment variables, and one changed",
    "exported": "its native code or processes may read any environment variable, and one changed",
    "year": "it may have asked for the year, which changed",
    "day": "it may have asked for the date, which changed",
    "installed": "a file of an installed package was edited",
    "distributions": "the packages in {} changed",
    "fonts": "matplotlib's list of fonts changed",
    "root": "it uses the project's full path, which changed",
}
# Python and the C library read these without going through `os.environ`.
_AMBIENT = ("PYTHON", "LC_", "LANG", "TZ", "OMP_", "OPENBLAS_", "MKL_", "NPY_")
_DIFFER_BY_PLACE = (".dist-info", ".pth", "__editable__", "__pycache__", "\n")
_IRRELEVANT = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED", "PYTHONPYCACHEPREFIX")
# These differ between two terminals or two CI runs. They count for code that names them.
SESSION_VARIABLE = re.compile(
    r"\b(?:(?:OLD)?PWD|SHLVL|WINDOWID|STY|TMUX\w*|MAKE(?:FLAGS|LEVEL)|MFLAGS|INVOCATION_ID"
    r"|JOURNAL_STREAM|SYSTEMD_EXEC_PID|HOSTNAME|GPG_TTY|NO_MKDOCS_2_WARNING"
    r"|(?:SSH|TERM|ITERM|KITTY|WT|VSCODE|XDG_SESSION|DBUS|MAKE|PYTEST|GITHUB|RUNNER|ACTIONS|CI)"
    r"_[A-Z0-9_]+)\b"
)


def is_of_the_session(variable: str) -> bool:
    return variable == "_" or bool(SESSION_VARIABLE.fullmatch(variable))


class World:
    """The machine at one moment: each fingerprint is taken once, however many pages need it."""

    def __init__(self, root: str, environment: dict[str, str]) -> None:
        self.root, self.environment = root, environment
        self._seen: dict[Dependency, str] = {}

    def forget(self) -> None:
        self._seen.clear()

    def look(self, aspect: str, name: str) -> str:
        if aspect == "variable":  # Digested, so that no secret is written to the cache.
            value = self.environment.get(name)
            return fingerprints.ABSENT if value is None else digest(value)
        if aspect == "environment":
            return digest(repr(sorted(self.environment.items())))
        if aspect == "exported":
            variables = self.environment.items()
            return digest(repr(sorted(v for v in variables if not is_of_the_session(v[0]))))
        if aspect == "day":
            return f"{localtime()[:3]} {gmtime()[:3]}"
        if aspect == "year":
            return str(localtime().tm_year)
        if aspect == "installed":
            return digest(" ".join(map(self._installed_file, name.split("\n"))))
        if aspect == "root":
            return digest(self.root)
        return _FILE_ASPECTS[aspect](os.path.join(self.root, name))

    def _installed_file(self, name: str) -> str:
        index, _, path = name.partition(" ")
        return fingerprints.content(_package_prefixes()[int(index)] + path, is_installed=True)

    def changed(self, recorded: dict[Dependency, str]) -> list[Dependency]:
        for dependency in recorded.keys() - self._seen.keys():
            self._seen[dependency] = self.look(*dependency)
        return [key for key, fingerprint in recorded.items() if self._seen[key] != fingerprint]

    def why_stale(self, dependencies: Dependencies) -> str:
        if dependencies.volatile:
            return dependencies.volatile
        for aspect, name in self.changed(dependencies.fingerprints):
            return _CHANGES.get(aspect, "{} changed").format(name)
        return ""


def package_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


@cache
def _package_prefixes() -> list[str]:
    return [os.path.join(folder, "") for folder in package_folders()]


def installed_name(path: str) -> str:
    """A name for a package's file that holds wherever it is installed. Empty for other files."""
    for index, prefix in reversed(list(enumerate(_package_prefixes()))):
        if path.startswith(prefix) and not any(part in path for part in _DIFFER_BY_PLACE):
            return f"{index} {path[len(prefix) :]}"
    return ""


@cache
def library_folders() -> tuple[str, ...]:
    """Python's own files, the installed packages and geomsan: no code of the author's."""
    standard = [sysconfig.get_path("stdlib"), os.path.dirname(os.__file__)]
    own = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    windows = os.path.join(sys.base_prefix, "DLLs")
    folders = [*standard, *package_folders(), own, windows]
    return tuple({os.path.join(folder, "") for folder in folders})


def installation() -> str:
    """Changes with Python's version, any package's, and the variables that steer them."""
    parts = [sys.version, sys.platform]
    parts += [
        f"{name}={value}"
        for name, value in sorted(os.environ.items())
        if name.startswith(_AMBIENT) and name not in _IRRELEVANT
    ]
    for folder in filter(os.path.isdir, package_folders()):
        names = sorted(name for name in os.listdir(folder) if name != "__pycache__")
        parts += names
        for path in (os.path.join(folder, name) for name in names):
            if path.endswith(".py"):
                parts.append(fingerprints.content(path))
            elif path.endswith(".dist-info") and os.path.exists(f"{path}/direct_url.json"):
                parts.append(_recorded_code(path))
    return digest("\0".join(parts))


def import_sources(root: str) -> str:
    """Where PYTHONPATH and editable installs lead, which can change while no version does."""
    parts = [os.path.abspath(p) for p in os.environ.get("PYTHONPATH", "").split(os.pathsep) if p]
    for folder in filter(os.path.isdir, package_folders()):
        for name in sorted(name for name in os.listdir(folder) if name.endswith(".pth")):
            with suppress(OSError), open(os.path.join(folder, name), "rb") as file:
                parts += os.fsdecode(file.read()).splitlines()
    inside = os.path.join(root, "")
    return digest("\0".join(os.path.join(part, "").removeprefix(inside) for part in parts))


def _recorded_code(distribution: str) -> str:
    """A package installed from a folder or a repository can change and keep its version."""
    with open(f"{distribution}/RECORD", encoding="utf-8") as record:
        moves = ("../", ".dist-info/", ".pth,", ".pyc,", "__editable__")
        return "".join(sorted(line for line in record if not any(m in line for m in moves)))
