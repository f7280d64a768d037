"""The book's `///` blocks, and the numbers of captions."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from pymdownx.blocks import BlocksProcessor
from pymdownx.blocks.block import Block, type_boolean, type_html_identifier

from geomsan.book import slots
from geomsan.book.block_faults import BlockFaults
from geomsan.book.dialogue import group_turns
from geomsan.book.labels import Labels
from geomsan.model.patterns import deferred

# The configuration that pymdownx.blocks.caption needs: no prefix, since the book does the counting.
CAPTION_TYPES = [
    {"name": "figure-caption", "classes": "gs-captioned gs-captioned-figure"},
    {"name": "table-caption", "classes": "gs-captioned gs-captioned-table"},
]

_SECTION_LABEL = deferred(r" *\{:? *#(sec-[^\s{}]+) *\}$")
_PART = deferred(r"(\((?:[가나다라마바사아자차카타파하]|[a-z]|\d{1,2})\)) +")


def register(
    md: Markdown, manager: BlocksProcessor, labels: Labels, speakers: Sequence[str]
) -> None:
    statements = (_Definition, _Theorem, _Lemma, _Example, _Proof)
    for block in (_Problem, _Solution, _Dialogue, _Glossary, _Bibliography, *statements):
        manager.register(block, {"labels": labels, "speakers": speakers})
    # Before inline markup.
    md.treeprocessors.register(BlockFaults(md, manager), "gs-block-faults", 45)
    md.treeprocessors.register(_NumberCaptions(md), "gs-captions", 3)
    md.treeprocessors.register(_LabelSections(md), "gs-sections", 7)  # After attr_list, before toc.


class _Problem(Block):  # type: ignore[misc]
    NAME = "problem"
    ARGUMENT = None
    OPTIONS: ClassVar[dict[str, Any]] = {
        "id": ("", type_html_identifier),
        "killer": (False, type_boolean),
    }

    def on_create(self, parent: Element) -> Element:
        problem = SubElement(parent, "div", {"class": "gs-problem"})
        if label := self.options["id"] or self.options["attrs"].get("id", ""):
            problem.set("id", label)
        title = SubElement(problem, "p", {"class": "gs-problem-title"})
        title.append(number := slots.number("problem", label))
        number.tail = f" {self.argument or ''} "
        if self.options["killer"]:
            SubElement(title, "span", {"class": "gs-killer"}).text = self.config["labels"].killer
        return problem

    def on_end(self, block: Element) -> None:
        for paragraph in block.findall("p"):
            if found := _PART.match(paragraph.text or ""):
                paragraph.set("class", "gs-part")
                label = Element("span", {"class": "gs-part-label"})
                label.text, label.tail = found[1] + " ", found.string[found.end() :]
                paragraph.text = ""
                paragraph.insert(0, label)


class _Definition(Block):  # type: ignore[misc]
    NAME = "definition"
    ARGUMENT = None
    OPTIONS: ClassVar[dict[str, Any]] = {"id": ("", type_html_identifier)}

    def on_create(self, parent: Element) -> Element:
        statement = SubElement(parent, "div", {"class": f"gs-statement gs-{self.NAME}"})
        if label := self.options["id"] or self.options["attrs"].get("id", ""):
            statement.set("id", label)
        title = SubElement(statement, "p", {"class": "gs-statement-title"})
        title.append(number := slots.number(self.NAME, label))
        number.tail = f" {self.argument or ''}"
        return statement


class _Theorem(_Definition):
    NAME = "theorem"


class _Lemma(_Definition):
    NAME = "lemma"


class _Example(_Definition):
    NAME = "example"


class _Proof(Block):  # type: ignore[misc]
    NAME = "proof"
    ARGUMENT = None

    def on_create(self, parent: Element) -> Element:
        proof = SubElement(parent, "div", {"class": "gs-proof"})
        title = SubElement(proof, "p", {"class": "gs-statement-title"})
        title.text = self.argument or self.config["labels"].proof
        return proof


class _Dialogue(Block):  # type: ignore[misc]
    NAME = "dialogue"

    def on_create(self, parent: Element) -> Element:
        return SubElement(parent, "div", {"class": "gs-dialogue"})

    def on_end(self, block: Element) -> None:
        group_turns(block, self.config["speakers"])


class _Solution(Block):  # type: ignore[misc]
    NAME = "solution"
    ARGUMENT = None

    def on_create(self, parent: Element) -> Element:
        solution = SubElement(parent, "details", {"class": "gs-solution"})
        # The summary is a flex box, which would set each piece of its title apart.
        title = SubElement(SubElement(solution, "summary"), "span")
        title.text = self.argument or self.config["labels"].solution
        SubElement(solution, "div", {"class": "gs-dialogue"})
        return solution

    def on_add(self, block: Element) -> Element:
        return block[1]

    def on_end(self, block: Element) -> None:
        group_turns(block[1], self.config["speakers"])


class _Glossary(Block):  # type: ignore[misc]
    NAME = "glossary"

    def on_create(self, parent: Element) -> Element:
        return SubElement(parent, "div")

    def on_end(self, block: Element) -> None:
        SubElement(block, "div", {"data-gs-list": self.NAME})


class _Bibliography(_Glossary):
    NAME = "bibliography"


class _NumberCaptions(Treeprocessor):
    def run(self, root: Element) -> None:
        for figure in root.iter("figure"):
            kind = re.search(r"\bgs-captioned-(\w+)", figure.get("class", ""))
            caption = figure.find("figcaption")
            if kind and caption is not None:
                line = caption[0] if len(caption) and caption[0].tag == "p" else caption
                number = slots.number(kind[1], figure.get("id", ""))
                number.tail, line.text = f" {line.text or ''}", ""
                line.insert(0, number)


class _LabelSections(Treeprocessor):
    """`{#sec-name}` after a heading works with or without attr_list."""

    def run(self, root: Element) -> None:
        for heading in root.iter():
            if heading.tag not in ("h1", "h2", "h3", "h4", "h5", "h6"):
                continue
            owner, end = (heading[-1], "tail") if len(heading) else (heading, "text")
            if found := _SECTION_LABEL.search(getattr(owner, end) or ""):
                setattr(owner, end, found.string[: found.start()])
                heading.set("id", found[1])
            if (label := heading.get("id", "")).startswith("sec-"):
                heading.set("data-gs-section", label)
