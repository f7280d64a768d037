"""Blocks between two lines of slashes, such as `/// problem` and `///`."""

import re
from typing import NamedTuple

from geomsan.model.page import Span
from geomsan.model.patterns import deferred

_MARKER = deferred(r"^([ \t>]*+)(/{3,}+) *+([\w-]*+)([^\n]*+)", re.MULTILINE)


class SlashBlock(NamedTuple):
    opener: re.Match[str]  # Its groups are the margin, the slashes, the name and the rest.
    header_end: int  # Past the indented lines of options.
    end: int | None = None  # None if it is left open.

    @property
    def name(self) -> str:
        return self.opener[3]

    @property
    def first_line(self) -> Span:
        return self.opener.start(2), self.opener.end()

    @property
    def argument(self) -> str:
        return self.opener[4].partition("|")[2].strip()

    @property
    def key(self) -> str:
        """What decides whether pymdownx.blocks accepts it. A title's words do not."""
        argument = self.argument if self.name.endswith("caption") else bool(self.argument)
        options = self.opener.string[self.opener.end() : self.header_end]
        return f"{self.name}|{argument}|{''.join(options.replace('>', '').split())}"


def slash_blocks(text: str) -> list[SlashBlock]:
    """In order of their starts, in a text without code."""
    blocks: list[SlashBlock] = []
    opened: list[int] = []
    for marker in _MARKER.finditer(text) if "///" in text else ():
        if marker[3]:
            options = re.compile(rf"(?:\n{re.escape(marker[1])}(?: {{4}}|\t)[ \t]*+\S[^\n]*+)*")
            header = options.match(text, marker.end())
            opened.append(len(blocks))
            blocks.append(SlashBlock(marker, header.end() if header else marker.end()))
        elif opened and blocks[opened[-1]].opener[2] == marker[2]:
            index = opened.pop()
            blocks[index] = blocks[index]._replace(end=marker.end())
    return blocks
