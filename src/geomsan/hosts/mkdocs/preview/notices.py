"""What the preview itself writes into pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path

_SCRIPT = Path(__file__).with_name("notice.js").read_text(encoding="utf-8")
_STYLE = Path(__file__).with_name("notice.css").read_text(encoding="utf-8")


def notice(lines: Sequence[str], *, is_stale: bool) -> bytes:
    """The bar at the foot of the window, and the script that keeps it current."""
    text = escape("\n".join(lines))
    flag = " data-stale" * is_stale
    bar = f'<div id="gs-preview" role="status"{flag}>{text}</div>'
    return f"<style>{_STYLE}</style>{bar}<script>{_SCRIPT}</script>".encode()


def plain_page(title: str, lines: Iterable[str] = ()) -> bytes:
    causes = "".join(f'<pre style="white-space: pre-wrap">{escape(line)}</pre>' for line in lines)
    head = f'<!doctype html><meta charset="utf-8"><title>{title}</title>'
    return f'{head}<body style="font-family: sans-serif"><h1>{title}</h1>{causes}</body>'.encode()


def placed(messages: Iterable[str], configuration: str) -> Iterator[str]:
    """MkDocs' complaints about options, each with the line of the file that has the option."""
    lines: list[str] = []
    with suppress(OSError):
        lines = Path(configuration).read_text("utf-8-sig", "replace").split("\n")
    for message in messages:
        number = None
        is_about_option = message.startswith("Config value")
        # From `plugins` down to the option: each name is looked for below the one before.
        for name in re.findall(r"""['"]([\w./-]+)['"]""", message) if is_about_option else ():
            key = re.compile(rf"""[^#]*(?<![\w-]){re.escape(name.split("/")[-1])}(?![\w-])""")
            below = range(number or 0, len(lines))
            number = next((index for index in below if key.match(lines[index])), number)
        if number is None:
            yield message
        else:
            yield f"{Path(configuration).name}:{number + 1}: {message}\n{lines[number]}"
