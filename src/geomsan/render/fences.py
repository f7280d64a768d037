"""What SuperFences calls for markdown-exec's languages, and for the stubs of checked blocks."""

import os
from typing import Any

lazy from markdown import Markdown
lazy from markdown_exec import validator

from geomsan.model.page import EXECUTED
from geomsan.render import context
lazy from geomsan.render.stubs import block_for

# The languages of the fences that stand for a checked block, and for ready HTML.
STUB, INSET = "geomsan-block", "geomsan-inset"
SWITCH = "MARKDOWN_EXEC_ENABLED"


def fence_entries(languages: list[str]) -> list[dict[str, Any]]:
    """For SuperFences' `custom_fences`."""
    entries = [
        {"name": language, "class": language, "validator": _validate, "format": _unseen_block}
        for language in languages
    ]
    stubs = {STUB: _stored_block, INSET: _inset}
    return [*entries, *({"name": name, "class": name, "format": f} for name, f in stubs.items())]


def is_switched_off() -> bool:
    """Whether markdown-exec would take no block, as its variable has it do from release 1.15."""
    unused: Any = None
    return SWITCH in os.environ and not validator("python", {"exec": "on"}, {}, {}, unused)


def diagram_entry() -> dict[str, Any]:
    """Jupyter draws a `mermaid` fence with no set-up, so a notebook's page does too."""
    return {"name": "mermaid", "class": "mermaid", "validator": _is_jupyters}


def _is_jupyters(*_: Any) -> bool:
    conversion = context.current()
    return bool(conversion and conversion.notebook and conversion.notebook.has_jupyters_markdown)


def _inset(stub: str, *_: Any, **__: Any) -> str:
    conversion = context.current()
    assert conversion
    return conversion.insets[int(stub)]


def _validate(language: str, inputs: Any, options: Any, attributes: Any, md: Markdown) -> bool:
    options[EXECUTED] = True
    return validator(language, inputs, options, attributes, md)


def _unseen_block(code: str, *_: Any, **__: Any) -> str:
    """A fence that was not there when the page was read, or one inside indented code."""
    conversion = context.current()
    if conversion and code.strip():
        first_line = code.strip().partition("\n")[0]
        if first_line not in conversion.checked.page.source.text:
            message = f"a Markdown extension adds a block, `{first_line}`, that cannot be checked"
            page = conversion.checked.page
            conversion.findings.append(page.finding(conversion.here, "unchecked-code", message))
    return ""


def _stored_block(stub: str, _: str, __: str, ___: object, md: Markdown, **____: Any) -> str:
    return block_for(int(stub), md)
