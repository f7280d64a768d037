"""A file's text as the editor has it, and the way between its positions and our places."""

import re
from collections.abc import Iterable

from lsprotocol import types
from pygls.workspace import PositionCodec

from geomsan.model.findings import Place, Replacement

# Only these end a line in the protocol. `str.splitlines`, which pygls uses, knows eight more.
_NEWLINE = re.compile(r"\r\n?|\n")
_BOM = "\ufeff"


class Buffer:
    def __init__(self, uri: str, text: str, version: int, codec: PositionCodec) -> None:
        self.uri, self.version, self._codec = uri, version, codec
        self._lines = _NEWLINE.split(text)
        self._newline = "\r\n" if "\r\n" in text else "\n"

    @property
    def text(self) -> str:
        """As it would be read from the file."""
        return "\n".join(self._lines).removeprefix(_BOM)

    def change(self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int) -> None:
        self.version = version
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                (first, start), (last, end) = map(
                    self._index, (change.range.start, change.range.end)
                )
                text = self._lines[first][:start] + change.text + self._lines[last][end:]
                self._lines[first : last + 1] = _NEWLINE.split(text)
            else:
                self._lines = _NEWLINE.split(change.text)

    def _index(self, position: types.Position) -> tuple[int, int]:
        """Past the end of a line or of the text, a position stands for that end."""
        if position.line >= len(self._lines):
            return len(self._lines) - 1, len(self._lines[-1])
        line = self._lines[position.line]
        units = min(position.character, self._codec.client_num_units(line))
        within = self._codec.position_from_client_units([line], types.Position(0, units))
        return position.line, within.character

    def _hidden(self, line: int) -> int:
        return int(line == 0 and self._lines[0].startswith(_BOM))

    def place(self, path: str, position: types.Position) -> Place:
        line, index = self._index(position)
        return Place(path, line + 1, max(0, index - self._hidden(line)) + 1)

    def position(self, place: Place) -> types.Position:
        line = min(place.line, len(self._lines)) - 1
        before = self._lines[line][: place.column - 1 + self._hidden(line)]
        return types.Position(line, self._codec.client_num_units(before))

    def edit(self, replacement: Replacement) -> types.TextEdit:
        start, end, text = replacement
        return types.TextEdit(self.range(start, end), _NEWLINE.sub(self._newline, text))

    def range(self, start: Place, end: Place) -> types.Range:
        return types.Range(self.position(start), self.position(end))
