"""`--8<--` includes, expanded by pymdownx.snippets while each line keeps its origin."""

import os
import textwrap
from collections.abc import Mapping
from typing import Any

from pymdownx.snippets import SnippetExtension, SnippetMissingError, SnippetPreprocessor
lazy from markdown import Markdown

from geomsan.cache import fingerprints
from geomsan.model import limits
from geomsan.model.findings import Finding, Place
from geomsan.model.source import Line, Origin
from geomsan.patches.snippets import IncludedFile
from geomsan.reading.files import Unreadable, read_text, relative_path

# Stands for an include that was not found, until it is known whether a block needs it.
MISSING = "\ufdd2"


class _Traced(str):
    """A line that keeps its origin through the string operations of pymdownx.snippets."""

    origin: Origin

    def __radd__(self, indentation: str) -> _Traced:
        shifted = self.origin._replace(shift=self.origin.shift + len(indentation))
        return _traced(indentation + str(self), shifted)

    def replace(self, *arguments: Any) -> _Traced:
        return _traced(super().replace(*arguments), self.origin)

    def strip(self, *arguments: Any) -> _Traced:
        return _traced(super().strip(*arguments), self.origin)


def _traced(text: str, origin: Origin) -> _Traced:
    line = _Traced(text)
    line.origin = origin
    return line


class _TooLarge(Exception):
    pass


class Includes(SnippetPreprocessor):  # type: ignore[misc]
    def __init__(self, md: Markdown, root: str, options: Mapping[str, Any]) -> None:
        config = SnippetExtension(**options).getConfigs()
        bases = config["base_path"]
        bases = [bases] if isinstance(bases, str | os.PathLike) else bases
        # pymdownx.snippets looks from the working directory, which differs between the gates.
        config["base_path"] = [*(os.path.join(root, base) for base in bases), *bases]
        super().__init__(config, md)
        self.root = root
        self.must_exist = self.check_paths
        self.faults: list[Finding] = []
        self.fingerprints: dict[str, str] = {}
        self.characters = 0
        self.absence = ""  # What the include being read lacks.
        self.at = Origin("", 1)

    def expand(self, lines: list[Line]) -> list[Line]:
        self.at = previous = lines[0][1]
        try:
            expanded = self.run([_traced(text, origin) for text, origin in lines])
        except (SnippetMissingError, _TooLarge, OSError, ValueError) as error:  # Or a download.
            self.fault(str(error))
            return lines
        result: list[Line] = []
        for line in expanded:
            previous = getattr(line, "origin", previous)
            result.append((str(line), previous))
        return result

    def fault(self, message: str) -> None:
        place = Place(self.at.path, self.at.line, 1, self.at.cell)
        self.faults.append(
            Finding(place, place._replace(line=place.line + 1), "bad-include", message)
        )

    def parse_snippets(self, lines: list[str], *arguments: Any, **keywords: Any) -> Any:
        if absence := self.absence:
            self.absence = ""
            return [_traced(MISSING + absence, self.at._replace(shift=0))]
        self.characters += sum(map(len, lines)) + len(lines)
        if self.characters > limits.PAGE_CHARACTERS:
            raise _TooLarge(f"includes take the page past {limits.PAGE_CHARACTERS:,} characters")
        if len(self.seen) > limits.NESTING:
            raise _TooLarge(f"includes are nested more than {limits.NESTING} deep")
        return super().parse_snippets(self.followed(lines), *arguments, **keywords)

    def followed(self, lines: list[str]) -> Any:
        for line in lines:
            self.at = getattr(line, "origin", self.at)
            yield line

    def get_snippet_path(self, path: str) -> str:
        self.wanted = path
        for base in self.base_path:
            folder = os.path.dirname(base) if os.path.isfile(base) else base
            candidate = os.path.normpath(os.path.join(folder, path))
            self.fingerprints[relative_path(candidate, self.root)] = fingerprints.content(candidate)
        return IncludedFile(super().get_snippet_path(path) or MISSING, self.read_lines)

    def get_file_id(self, path: str) -> object:
        return object() if path == MISSING else super().get_file_id(path)

    def download(self, url: str) -> Any:
        self.wanted = url
        self.fingerprints[url] = fingerprints.NEVER
        return SnippetPreprocessor.download(self, url)

    download.cache_clear = SnippetPreprocessor.download.cache_clear  # type: ignore[attr-defined]

    def read_lines(self, path: str) -> list[str]:
        if path == MISSING:
            self.absence = f"the included file `{self.wanted}` was not found"
            return []
        name = relative_path(path, self.root)
        try:
            text = read_text(path, name, "utf-8-sig" if self.encoding == "utf-8" else self.encoding)
        except Unreadable as error:
            self.faults.append(error.finding)
            return []
        lines = text.split("\n") if text else []
        return [_traced(line, Origin(name, number)) for number, line in enumerate(lines, 1)]

    def extract_section(self, section: str, lines: list[str]) -> Any:
        self.check_paths = True
        try:
            return super().extract_section(section, lines)
        except SnippetMissingError:
            self.absence = f"`{self.wanted}` has no section `{section}`"
            return []
        finally:
            self.check_paths = self.must_exist

    def dedent(self, lines: list[str]) -> list[str]:
        dedented = textwrap.dedent("\n".join(lines)).split("\n")
        return [
            _traced(new, old.origin._replace(shift=old.origin.shift + len(new) - len(old)))
            if isinstance(old, _Traced)
            else new
            for old, new in zip(lines, dedented, strict=False)
        ]
