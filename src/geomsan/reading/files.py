"""Reading the author's files, and naming them as findings do."""

import os

from geomsan.model import limits
from geomsan.model.codes import Code
from geomsan.model.findings import Finding, Place


class Unreadable(Exception):
    def __init__(self, place: Place, message: str, code: Code = "unreadable-file") -> None:
        super().__init__(message)
        self.finding = Finding.at(place, code, message)


def relative_path(path: str, root: str) -> str:
    if path.startswith(root + os.sep):
        return path[len(root) + 1 :].replace(os.sep, "/")
    return os.path.relpath(path, root).replace(os.sep, "/")


def read_text(
    path: str, name: str, encoding: str = "utf-8-sig", limit: int = limits.PAGE_CHARACTERS
) -> str:
    """A file's text with plain newlines. `name` is its path as findings give it."""
    try:
        if os.path.getsize(path) > 4 * limit:
            message = f"this file is longer than {limit:,} characters"
            raise Unreadable(Place(name), message, "over-limit")
        with open(path, encoding=encoding) as file:
            return file.read()
    except UnicodeDecodeError as error:
        *above, line = error.object[: error.start].decode(error.encoding, "replace").split("\n")
        place = Place(name, len(above) + 1, len(line) + 1)
        raise Unreadable(place, "this file is not UTF-8; save it as UTF-8") from None
    except OSError as error:
        raise Unreadable(Place(name), f"this file cannot be read: {error.strerror}") from None
