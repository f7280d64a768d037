"""How the preview tells a finding where it stands."""

from html import escape

from geomsan.model.findings import Finding


def note(finding: Finding) -> str:
    line = f"{finding.place}: {finding.kind}: {finding.message}"
    message = escape(f"{line}\n{finding.detail}".strip()).replace("\n", "&#10;")
    return f'<span class="gs-note" data-message="{message}" title="{message}"></span>'
