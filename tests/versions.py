"""What the installed libraries offer. CI also runs the tests with the lowest that we admit."""

from importlib.metadata import version

from packaging.version import Version


def at_least(package, release):
    return Version(version(package)) >= Version(release)


HAS_INTERACTIVE = at_least("markdown-exec", "1.13")
HAS_SHELL_SESSIONS = HAS_RANGES = HAS_SWITCH = at_least("markdown-exec", "1.15")
SOURCE_BLOCK = "block" if at_least("markdown-exec", "1.12.3") else "material-block"
