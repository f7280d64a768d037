"""One report, three formats."""

import json
import os
import textwrap
from collections.abc import Callable
from dataclasses import asdict, dataclass

from geomsan.model.findings import Finding, Summary


@dataclass(frozen=True)
class Report:
    root: str
    findings: list[Finding]
    summary: Summary

    @property
    def closing_line(self) -> str:
        return summary_text(len(self.findings), self.summary)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _message(finding: Finding) -> str:
    cell = finding.place.cell
    return f"{finding.message} (cell {cell})" if cell else finding.message


def finding_text(finding: Finding) -> str:
    first_line = f"{finding.place}: {finding.kind}: {_message(finding)}"
    return "\n".join(filter(None, [first_line, textwrap.indent(finding.detail, "    ")]))


def summary_text(findings: int, summary: Summary) -> str:
    parts = [
        counted(summary.pages, "page"),
        counted(summary.ties, "tie"),
        f"{summary.quoted:,} quoted",
        f"{summary.waived:,} waived",
        f"{summary.untied:,} untied",
    ]
    if summary.unchecked:
        parts.append(counted(summary.unchecked, "unchecked notebook"))
    verdict = counted(findings, "finding") if findings else "no findings"
    return f"{verdict}: {', '.join(parts)}"


def as_text(report: Report) -> str:
    return "\n".join([*map(finding_text, report.findings), report.closing_line])


def as_json(report: Report) -> str:
    findings = [
        {
            **f.place._asdict(),
            "end_line": f.end.line,
            "end_column": f.end.column,
            "kind": f.kind,
            "code": f.code,
            "message": _message(f),
            "detail": f.detail,
        }
        for f in report.findings
    ]
    document = {"findings": findings, "summary": asdict(report.summary)}
    return json.dumps(document, ensure_ascii=False, indent=2)


def as_github(report: Report) -> str:
    """Workflow commands, which GitHub shows on the lines of a pull request."""
    # GitHub resolves paths from the repository, which may hold the book in a subfolder.
    workspace = os.environ.get("GITHUB_WORKSPACE", report.root)
    lines = []
    for finding in report.findings:
        path = os.path.relpath(os.path.join(report.root, finding.place.path), workspace)
        file = _escaped(path.replace(os.sep, "/")).replace(":", "%3A").replace(",", "%2C")
        _, line, column, _ = finding.place
        # GitHub shows ten annotations of a step, and the rest only in its log, without their place.
        message = _escaped(f"{_message(finding)} ({finding.place})\n{finding.detail}".strip())
        lines.append(
            f"::error file={file},line={line},col={column},title={finding.kind}::{message}"
        )
    return "\n".join([*lines, report.closing_line])


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
}
