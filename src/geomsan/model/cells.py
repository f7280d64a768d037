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
    prompt: str  # Its execution count, or "" where prompts are hidden.
    shows_output: bool
    hidden_outputs: tuple[str, ...]  # By their tags.
    classes: str
    saved: tuple[Display, ...] | None  # What it shows without being run.
