"""Text that is published as it stands, so that a tie in it would be neither checked nor shown."""

from geomsan.model.patterns import deferred

_TAIL = deferred(r"\]\s?\{\s*+(?:(?:==?+|~|\?|@)\s*+[^\s}]|-\s*+\})")


def tie_fault(text: str, where: str) -> str:
    """The message for a tie in `text`, or nothing if it has none."""
    if not _TAIL.search(text):
        return ""
    return f"{where} cannot hold a tie; put the tied number in a page's text or in a caption"
