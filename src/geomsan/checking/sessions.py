"""Explains a name that is missing because the page that sets it runs later."""

import re
from collections.abc import Iterable
from itertools import dropwhile

from geomsan.analysis import names
from geomsan.checking.judge import Checked
from geomsan.model.findings import Finding
from geomsan.model.page import Page

_MISSING = re.compile(r"NameError: name '(\w+)' is not defined")


def with_order_explained(checked: Checked, in_order: Iterable[Page]) -> list[Finding]:
    page = checked.page
    if not (checked.findings and page.sessions):
        return checked.findings
    later = list(dropwhile(lambda other: other.path != page.path, in_order))[1:]
    shared = {key for key in page.sessions if key[0] == "python"}

    def explained(finding: Finding) -> Finding:
        missing = _MISSING.search(finding.message)
        for other in later if missing else ():
            for block in (b for b in other.blocks if b.session_key in shared):
                if missing and missing[1] in names.changed(
                    names.parsed(block.code, block.language)
                ):
                    order = "the pages of a session run in the order of their files, not of `nav`"
                    hint = f"{other.path} sets it, but runs after this page: {order}"
                    return finding._replace(message=f"{finding.message}; {hint}")
        return finding

    return list(map(explained, checked.findings))
