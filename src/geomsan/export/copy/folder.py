"""Writes the copy, and removes only what an earlier export wrote."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from geomsan.model.findings import CannotRun

_LIST = ".geomsan-export"


def write_folder(folder: Path, files: Mapping[str, bytes], docs: Path) -> None:
    folder, docs = folder.resolve(), docs.resolve()
    if folder.is_relative_to(docs):
        raise CannotRun(f"{folder} is in the docs folder; name another with -o")
    record = folder / _LIST
    earlier = set(record.read_text("utf-8").split("\n")) - {""} if record.is_file() else set()
    for name in files.keys() - earlier:
        if (folder / name).exists():
            raise CannotRun(f"{folder / name} is not from an export, and would be overwritten")
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(sorted({*earlier, *files})), "utf-8")  # In case this is cut short.
    for name in earlier - files.keys():
        if (stale := folder / name).resolve().is_relative_to(folder):
            stale.unlink(missing_ok=True)
            with suppress(OSError):
                stale.parent.rmdir()
    for name, content in files.items():
        (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if not file.is_file() or file.read_bytes() != content:  # A preview watches for changes.
            file.write_bytes(content)
    record.write_text("\n".join(sorted(files)), "utf-8")
