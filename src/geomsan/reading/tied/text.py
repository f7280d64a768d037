"""Text from data, written into a table or a fence so that it stays text, and read back."""

import html
import re
import unicodedata

from geomsan.model.patterns import deferred

_ESCAPE = deferred(r"\\([\\`*_{}\[\]()>#+\-.!|$])|&#?\w++;")
_CODE = deferred(r"(`++)([^`]++)\1")
_BY_BACKSLASH = r"[\\*\[\]{}|]|(?<![^\W_])_|_(?![^\W_])"
# What Markdown has no backslash for: HTML, formulas, emoji, and the pairs of pymdownx.
_BY_ENTITY = (
    r"[<`$~^@]|&(?=#?\w+;)|:(?=[\w+-]*[a-z+_-][\w+-]*:|\d+:(?!\d))|(?P<pair>[-=+/.])(?=(?P=pair))"
)
_MARKUP = deferred(f"({_BY_BACKSLASH})|{_BY_ENTITY}")
_BEGINS_BLOCK = deferred(r"[!#>?:+=/\[-]|\d(?=\d*\. )")

_TERMINAL_CODE = deferred(r"\x1b\[[\d;?]*+[A-Za-z]")
_NOT_TEXT = deferred("[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufdd0-\ufdef]")
# Even in a fence, pymdownx.snippets takes its scissors for an include. This has no width.
JOINER = "\u2060"


def cell_text(markdown: str) -> str:
    """What a reader sees of it."""
    if code := _CODE.fullmatch(markdown):
        return code[2].strip()
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), markdown)


def cell_markdown(text: str, *, begins_line: bool = False, as_code: bool = False) -> str:
    text = unicodedata.normalize("NFC", text)
    if as_code and text and not re.search(r"[`|\\]|8<", text):
        return f"`{text}`"
    first = ""
    if begins_line and _BEGINS_BLOCK.match(text):
        first, text = _entity(text[0]), text[1:]
    return first + _MARKUP.sub(lambda m: f"\\{m[0]}" if m[1] else _entity(m[0]), text)


def _entity(character: str) -> str:
    return {"<": "&lt;", "&": "&amp;"}.get(character, f"&#{ord(character)};")


def width(text: str) -> int:
    """In an editor, where a Hangul syllable takes two columns."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def output_lines(text: str) -> list[str]:
    """As a terminal leaves them, less what an editor might trim: the form that is compared."""
    text = unicodedata.normalize("NFC", _TERMINAL_CODE.sub("", text).replace(JOINER, ""))
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    text = "\n".join(_NOT_TEXT.sub("\ufffd", line).expandtabs().rstrip() for line in lines)
    return text.strip("\n").splitlines()


def fenced(lines: list[str], opening: str = "```text") -> str:
    """With a fence that none of the lines closes."""
    sign, info = opening[0], opening.lstrip(opening[0])
    runs = (len(run) + 1 for line in lines for run in re.findall(f"{sign}+", line))
    fence = sign * max([len(opening) - len(info), *runs])
    return "\n".join(
        [fence + info, *(line.replace("8<-", f"8{JOINER}<-") for line in lines), fence]
    )


def with_margin(text: str, margin: str) -> str:
    """Before each line but the first."""
    first, *rest = text.split("\n")
    return "\n".join([first, *(margin + line if line else margin.rstrip() for line in rest)])
