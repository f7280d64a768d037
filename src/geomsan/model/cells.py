"""What a code cell is, for those who run it and those who show it."""

from typing import NamedTuple

OWN_KERNEL = "python3"  # Stands for ipykernel in the environment of the build.


class Kernel(NamedTuple):
    """How a notebook's cell is run."""

    name: str
    folder: str  # The notebook's, from the root of the project.
    may_raise: bool = False


class Display(NamedTuple):
    """One output of a notebook's cell, or of a block that displays objects."""

    kind: str  # A MIME type, "stdout", "stderr" or "error".
    data: str
    is_result: bool = False  # The value of the cell's last expression.
    attributes: tuple[tuple[str, str], ...] = ()  # Of an image.
    tags: tuple[str, ...] = ()


class Cell(NamedTuple):
    """What a notebook's code cell has that a fence does not."""

    kernel: Kernel
    prompts: tuple[str, str]  # Its execution count, for its input and its result. "" hides one.
    shows_output: bool
    hidden_tags: tuple[str, ...]  # Of single outputs.
    hidden_kinds: tuple[str, ...]  # Likewise.
    classes: str
    saved: tuple[Display, ...] | None  # What it shows without being run.

    def shows(self, display: Display) -> bool:
        is_hidden = display.kind in self.hidden_kinds or set(display.tags) & set(self.hidden_tags)
        return self.shows_output and not is_hidden
