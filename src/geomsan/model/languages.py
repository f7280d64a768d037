"""The languages of blocks. Workers need these too, so this imports nothing."""

PYTHON_LANGUAGES = frozenset({"py", "python", "pycon"})
# These are only drawn: nothing runs at build time.
DRAWN_LANGUAGES = frozenset({"md", "markdown", "tree", "pyodide"})
_SHELLS = {"bash": "bash", "sh": "sh", "console": "sh"}  # The program that runs each language.

HIDE = "markdown-exec: hide"  # A line with this is kept off the page.
HIDE_START, HIDE_END = f"{HIDE}-start", f"{HIDE}-end"  # So are these, and the lines between.
PROMPTS = (">>> ", "... ")  # In a `pycon` block, the lines that are code begin so.


def shell_session(language: str, name: str) -> tuple[str, str] | None:
    """The program and the name that tell a shell's session from every other, if it is one."""
    return (_SHELLS[language], name) if name and language in _SHELLS else None
