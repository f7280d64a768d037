"""`geomsan tie`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import click

from geomsan import numbers
from geomsan.checking.reporters import counted, finding_text
from geomsan.editing import changes as editing
from geomsan.editing.changes import Change
from geomsan.editing.matching import Candidate
from geomsan.editing.proposing import Untied, untied_numbers
from geomsan.hosts.cli.site import OpenSite

_SHOWN = 5
_CONTEXT = 50


def tie(paths: Sequence[Path], config_file: str | None, write: bool, no_input: bool) -> bool:
    with OpenSite(config_file, paths) as site:
        return _tie(site, write, no_input)


def _tie(site: OpenSite, write: bool, no_input: bool) -> bool:
    report = site.check()
    untied = untied_numbers(site.selection())
    changes = [number.change(number.candidates[0]) for number in untied if not number.doubt]
    doubted = [number for number in untied if number.doubt]
    if not write:
        for number in untied:
            print(_described(number))
        sure = f"--write would tie {len(changes):,} of {counted(len(untied), 'untied number')}"
        print(sure if untied else "no untied numbers")
    else:
        if not no_input and sys.stdin.isatty() and sys.stdout.isatty():
            changes += _answers([number for number in doubted if number.candidates])
        settled = {change.place for change in changes}
        for number in doubted:
            if number.place not in settled:
                print(_described(number))
        refused = editing.write(changes)
        for place, reason in refused.items():
            print(f"{place}: not tied: {reason}")
        done = len(changes) - len(refused)
        print(f"tied {done:,} of {counted(len(untied), 'untied number')}", flush=True)
        if changes:
            report = site.check()
    # The untied numbers have been listed already.
    for finding in report.findings:
        if finding.kind != "untied":
            print(finding_text(finding))
    print(report.closing_line)
    return bool(report.findings)


def _described(number: Untied) -> str:
    if not number.doubt:
        return f"{number.place}: {number.written} → {number.candidates[0]}"
    lines = [f"{number.place}: {number.written}: {number.doubt}"]
    if number.near_miss:
        lines.append(f"    {_slip(number.written, number.near_miss)}")
    lines += [f"    {_with_value(candidate)}" for candidate in number.candidates[:_SHOWN]]
    return "\n".join(lines)


def _slip(written: str, meant: Candidate) -> str:
    distance = "two swapped digits" if sorted(meant.written) == sorted(written) else "one digit"
    return f"{written} is {distance} from `{meant.expression}`  ({numbers.full(meant.value)})"


def _with_value(candidate: Candidate) -> str:
    return f"{candidate}  ({numbers.full(candidate.value)})"


def _answers(doubted: Sequence[Untied]) -> Iterator[Change]:
    """Ctrl-C and Ctrl-D end the questions as `q` does, and the answers so far are kept."""
    with suppress(click.Abort):
        for count, number in enumerate(doubted, 1):
            offered = {str(key): c for key, c in enumerate(number.candidates[:9], 1)}
            click.echo(f"\n({count}/{len(doubted)}) {number.place}: {number.doubt}")
            click.echo(f"  {_in_context(number)}")
            if number.near_miss:
                click.echo(f"  {_slip(number.written, number.near_miss)}")
            for key, candidate in offered.items():
                click.echo(f"  {key}  {_with_value(candidate)}")
            answer = click.prompt(
                "A number ties it, - waives it, Enter skips, q stops",
                type=click.Choice([*offered, "-", "q", ""]),
                default="",
                show_choices=False,
                show_default=False,
            )
            if answer == "q":
                return
            if answer:
                yield number.change(offered.get(answer))


def _in_context(number: Untied) -> str:
    text, (start, end) = number.page.source.text, number.span
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    return before + click.style(text[start:end], bold=True, reverse=True) + after
