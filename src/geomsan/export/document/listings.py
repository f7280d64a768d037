"""Code and printed text, with the highlighting that the site gave it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborNode


class Token(NamedTuple):
    kind: str  # A key of COLOURS, or "".
    text: str


type Line = list[Token]

# Dark enough to read when printed in grey.
COLOURS = {
    "keyword": "1f4fa3",
    "string": "1b6b45",
    "number": "a8431a",
    "comment": "666d76",
    "function": "6b3a9e",
}
_PYGMENTS = {
    "keyword": re.compile("k.?|ow|nt|gp"),
    "string": re.compile("s.?|dl|gi"),
    "number": re.compile("m.?|il|gd"),
    "comment": re.compile("c.{0,2}"),
    "function": re.compile("n[bcdf]|fm|bp"),
}
# Neither a page nor XML can hold these.
UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def read_listing(pre: LexborNode) -> list[Line]:
    lines: list[Line] = [[]]
    for kind, words in _tokens(pre, ""):
        for index, piece in enumerate(words.split("\n")):
            if index:
                lines.append([])
            line, piece = lines[-1], UNPRINTABLE.sub("", piece)
            if line and (line[-1].kind == kind or not piece.strip()):
                line[-1] = Token(line[-1].kind, line[-1].text + piece)
            elif piece:
                line.append(Token(kind, piece))
    while lines and not text_of(lines[-1:]).strip():
        lines.pop()
    return lines


def text_of(lines: list[Line]) -> str:
    return "\n".join("".join(token.text for token in line) for line in lines)


def columns(text: str) -> int:
    """Its width on a terminal."""
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _tokens(parent: LexborNode, kind: str) -> Iterator[Token]:
    for child in parent.iter(include_text=True):
        if child.tag == "-text":
            yield Token(kind, child.text())
        elif child.tag == "br":
            yield Token("", "\n")
        elif child.tag != "-comment":
            name = child.attributes.get("class") or ""
            own = next((k for k, names in _PYGMENTS.items() if names.fullmatch(name)), kind)
            yield from _tokens(child, own)
