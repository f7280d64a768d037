"""Find and read the book's bibliography and glossary files."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence

import yaml

from geomsan.book.bibliography import Work
from geomsan.book.glossary import Term
from geomsan.model.findings import Finding, Place
from geomsan.reading.files import Unreadable, read_text, relative_path


class Library:
    def __init__(self, config_file: str, report: Callable[[Finding], None]) -> None:
        self.root, self.config_name = os.path.split(os.path.abspath(config_file))
        self.report = report

    def files(self, pattern: str) -> list[str]:
        found = glob.glob(pattern, root_dir=self.root, recursive=True)
        return [os.path.normpath(os.path.join(self.root, name)) for name in sorted(found)]

    def to_watch(self, pattern: str) -> list[str]:
        """The files' own folder if they have one, so that a new file is noticed too."""
        folder = os.path.dirname(pattern)
        while glob.escape(folder) != folder:
            folder = os.path.dirname(folder)
        path = os.path.normpath(os.path.join(self.root, folder))
        own = os.path.isdir(path) and os.path.commonpath([path, self.root]) != path
        return [path] if own else self.files(pattern)

    def read[Entry: (Work, Term)](
        self,
        option: str,
        patterns: Sequence[str],
        reader: Callable[[str, str], tuple[list[Entry], list[Finding]]],
    ) -> list[Entry]:
        """Every entry of the matching files. Faults are reported."""
        entries: dict[str, Entry] = {}
        for pattern in patterns:
            if not self.files(pattern):
                self.option_fault(option, pattern, f"no file matches `{pattern}`")
        for path in dict.fromkeys(path for pattern in patterns for path in self.files(pattern)):
            name = relative_path(path, self.root)
            try:
                found, faults = reader(name, read_text(path, name))
            except Unreadable as error:
                self.report(error.finding)
                continue
            for fault in faults:
                self.report(fault)
            for entry in found:
                if (first := entries.setdefault(entry.key, entry)) is not entry:
                    message = f"`{entry.key}` is already at {first.range[0]}"
                    self.report(Finding(*entry.range, "bad-entry", message))
        return list(entries.values())

    def option_fault(self, option: str, item: str, message: str) -> None:
        """About an item of one of the plugin's options. An inherited one has no line here."""
        name = self.config_name
        root = yaml.compose(read_text(os.path.join(self.root, name), name), yaml.SafeLoader)
        start = end = Place(name)
        for value in (
            value for own in _under(root, "geomsan-book") for value in _under(own, option)
        ):
            items = [value] if isinstance(value, yaml.ScalarNode) else value.value
            for node in (each[0] if isinstance(each, tuple) else each for each in items):
                if node.value == item:
                    marks = node.start_mark, node.end_mark
                    start, end = (Place(name, mark.line + 1, mark.column + 1) for mark in marks)
        self.report(Finding(start, end, "bad-entry", message))


def _under(node: yaml.Node | None, key: str) -> Iterator[yaml.Node]:
    """The values of this key, at any depth."""
    for child in node.value if isinstance(node, yaml.CollectionNode) else ():
        name, value = child if isinstance(child, tuple) else (None, child)
        yield from [value] if name and name.value == key else _under(value, key)
