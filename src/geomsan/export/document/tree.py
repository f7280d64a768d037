"""Pandoc's document tree, as the JSON that it reads.

What pandoc has no element for is a Div or a Span whose first class is its role:

| role | holds |
| --- | --- |
| note, problem, solution, statement, proof | A `title`, if it has one, and then any blocks. |
| turn, part | Blocks that hang under the `label` attribute: a speaker, or (가). |
| figure, table | What is captioned, and a `caption`. |
| picture, setting | A paragraph of images; the values of a region's sliders. |
| equation, formula | Nothing. The attribute `index` leads to one of the document's formulas. |
| glossary, bibliography, index | The lists at the back. The last two are of `entry` Divs. |
| number, badge, english | 그림 1.3, 킬러, and the English name of a term. |
| term, places | A use of a term, and in the index the links to its uses. |
"""

from collections.abc import Callable, Iterator
from typing import Any

type Node = dict[str, Any]
type Attributes = list[Any]  # The id, the classes, and the pairs.

BOXES = ("note", "problem", "solution", "statement", "proof")


def node(kind: str, *content: Any) -> Node:
    if not content:
        return {"t": kind}
    return {"t": kind, "c": content[0] if len(content) == 1 else list(content)}


def attributes(*classes: str, **pairs: object) -> Attributes:
    return ["", [name for name in classes if name], [[k, str(v)] for k, v in pairs.items()]]


def text(words: str) -> Node:
    return node("Str", words)


def div(role: str, blocks: list[Node], **pairs: object) -> Node:
    return node("Div", attributes(role, **pairs), blocks)


def span(role: str, inlines: list[Node], **pairs: object) -> Node:
    return node("Span", attributes(role, **pairs), inlines)


def link(inlines: list[Node], address: str, role: str = "") -> Node:
    return node("Link", attributes(role), inlines, [address, ""])


def role_of(element: Node) -> str:
    is_marked = element["t"] in ("Div", "Span", "Link", "CodeBlock")
    return next(iter(element["c"][0][1]), "") if is_marked else ""


def pairs_of(element: Node) -> dict[str, str]:
    return dict(element["c"][element["t"] == "Header"][2])


def walk(tree: Any) -> Iterator[Node]:
    """Every element, each before those inside it."""
    waiting = [tree]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += reversed(item)
        elif isinstance(item, dict):
            yield item
            waiting.append(item.get("c"))


def rewritten(tree: Any, change: Callable[[Node], Node]) -> Any:
    """A copy in which each element is changed, after those inside it."""
    if isinstance(tree, list):
        return [rewritten(item, change) for item in tree]
    if isinstance(tree, dict):
        return change({**tree, "c": rewritten(tree["c"], change)} if "c" in tree else tree)
    return tree


def plain(tree: Any) -> str:
    words = []
    for element in walk(tree):
        if element["t"] == "Str":
            words.append(element["c"])
        elif element["t"] == "Code":
            words.append(element["c"][1])
        elif role_of(element) in ("formula", "equation"):
            words.append(pairs_of(element)["text"])
    return "".join(words)


def led_by(inlines: list[Node], blocks: list[Node]) -> list[Node]:
    """The blocks, with these words at the start of their first paragraph or above them."""
    if blocks and blocks[0]["t"] == "Para":
        return [node("Para", inlines + blocks[0]["c"]), *blocks[1:]]
    return [node("Para", inlines), *blocks]


def listed_once(places: list[Node]) -> list[Node]:
    """For an index without page numbers: the first use in each section."""
    firsts: dict[str, Node] = {}
    for place in places:
        firsts.setdefault(plain(place), place)
    links = [each for place in firsts.values() for each in (text(", "), place)]
    return [text("→ "), *links[1:]]


def rows_of(table: Node) -> tuple[list[list[Any]], list[list[Any]]]:
    """The cells of each row of the head, and of the body."""
    head, body = table["c"][3][1], table["c"][4][0][3]
    return [cells for _, cells in head], [cells for _, cells in body]
