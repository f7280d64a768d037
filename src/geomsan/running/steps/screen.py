"""From a kernel's messages to what each cell shows. A block's displays go the same way."""

from typing import Any

from geomsan.model import limits
from geomsan.model.cells import Display
from geomsan.model.results import Output
from geomsan.reading.notebooks.displays import STREAMS, display_of, merged
from geomsan.running.steps.capture import TooMuchOutput


class Screen:
    """What a notebook's front end would be showing."""

    def __init__(self) -> None:
        self._cells: dict[int, list[Display]] = {}
        self._places: dict[str, list[tuple[int, list[Display], int]]] = {}  # By display id.
        self.updated: set[int] = set()  # Earlier cells whose outputs the current one changed.
        self.begin(-1)

    def begin(self, cell: int) -> None:
        self._cell, self._will_clear = cell, False
        self.updated = set()
        self._clear()

    def _clear(self) -> None:
        self._cells[self._cell], self._size = [], 0

    def receive(self, kind: str, content: dict[str, Any]) -> None:
        display_id = (content.get("transient") or {}).get("display_id", "")
        if kind == "clear_output":
            self._will_clear = bool(content.get("wait"))
            if not self._will_clear:
                self._clear()
        elif not (display := display_of(kind, content)):
            return
        elif kind == "update_display_data":
            self.update(display, display_id)
        else:
            self.show(display, display_id)

    def update(self, display: Display, display_id: str) -> None:
        for cell, displays, index in self._places.get(display_id, ()):
            displays[index] = display
            self.updated |= {cell} - {self._cell}

    def show(self, display: Display, display_id: str = "") -> None:
        if self._will_clear:
            self._will_clear = False
            self._clear()
        self._size += len(display.data)
        if self._size > limits.HTML_OUTPUT_BYTES:
            raise TooMuchOutput(limits.HTML_OUTPUT_BYTES)
        displays = self._cells[self._cell]
        if display_id:
            self._places.setdefault(display_id, []).append((self._cell, displays, len(displays)))
        displays.append(display)

    def displays(self, cell: int = -1) -> tuple[Display, ...]:
        return tuple(merged(self._cells[cell]))

    def output(self, cell: int) -> Output:
        displays = self.displays(cell)
        text = "".join(d.data for d in displays if d.kind in (*STREAMS, "text/plain"))
        if len(text.encode()) > limits.BLOCK_OUTPUT_BYTES:
            raise TooMuchOutput(limits.BLOCK_OUTPUT_BYTES)
        return Output(text, displays=displays)
