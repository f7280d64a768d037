"""Group the paragraphs of a dialogue into turns."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement

from geomsan.model.constructs import Fault
from geomsan.reading.constructs import SPEAKER
from geomsan.render.context import report

_COLOURS = 4  # The students' colours in book.css.


def group_turns(container: Element, speakers: Sequence[str]) -> None:
    """Wrap each run of children from one `name:` to the next.

    With no speakers listed, any one word before a colon is a speaker, and the first is the teacher.
    """
    names = "|".join(map(re.escape, speakers)) or SPEAKER
    opening = re.compile(rf"^({names}):(?:\s+|$)", re.MULTILINE)
    cast = list(speakers)
    children = [part for child in container for part in _split(child, opening)]
    del container[:]
    speech = container
    for child in children:
        text = child.text or "" if child.tag == "p" else ""
        if found := opening.match(text):
            if found[1] not in cast:
                cast.append(found[1])
            speech = _turn(container, found[1], cast.index(found[1]))
            child.text = text[found.end() :]
            if not child.text:
                continue
        else:
            _check_spelling(text, speakers)
        speech.append(child)


def _split(child: Element, opening: re.Pattern[str]) -> Iterator[Element]:
    """One paragraph for each turn, where turns follow each other with no blank line."""
    text = child.text or "" if child.tag == "p" and not len(child) else ""
    starts = [found.start() for found in opening.finditer(text) if found.start()]
    if starts:
        child.text = text[: starts[0]].rstrip()
    yield child
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        paragraph = Element("p")
        paragraph.text = text[start:end].rstrip()
        yield paragraph


def _turn(container: Element, name: str, place: int) -> Element:
    role = f"gs-student-{(place - 1) % _COLOURS + 1}" if place else "gs-teacher"
    turn = SubElement(container, "div", {"class": f"gs-turn {role}"})
    SubElement(turn, "div", {"class": "gs-speaker"}).text = name
    return SubElement(turn, "div", {"class": "gs-speech"})


def _check_spelling(paragraph: str, speakers: Sequence[str]) -> None:
    """A misspelt name would put its words in the previous speaker's mouth."""
    if found := re.match(rf"({SPEAKER}):\s", paragraph):
        by_letters = {unicodedata.normalize("NFD", name): name for name in speakers}
        letters = unicodedata.normalize("NFD", found[1])
        for close in difflib.get_close_matches(letters, by_letters, n=1, cutoff=0.8):
            message = f"{found[1]} is not a speaker; did you mean {by_letters[close]}?"
            report(Fault("speaker", found[1], "unknown-speaker", message, by_letters[close]))
