"""The `geomsan` command: its arguments and exit status. The work is imported when needed."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from geomsan.model.findings import CannotRun

type Command = Callable[..., Any]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> None:
        """Exit with 0 for no findings, 1 for findings, and 2 if nothing could be checked."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            has_findings = super().invoke(ctx)
        except CannotRun as error:
            click.echo(f"geomsan: {error}", err=True)
            ctx.exit(2)
        ctx.exit(1 if has_findings else 0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="geomsan")
def main() -> None:
    """Check the numbers in a MkDocs site's text against the code that computes them."""


def _on_pages(command: Command) -> Command:
    return _configured(click.argument("paths", nargs=-1, type=click.Path(path_type=Path))(command))


def _configured(command: Command) -> Command:
    help_text = "The site's configuration. Default: mkdocs.yml in this folder or above."
    return click.option("-f", "--config-file", metavar="FILE", help=help_text)(command)


@main.command()
@_on_pages
@click.option("--no-cache", is_flag=True, help="Run every page, and leave the cache alone.")
@click.option("--require-ties", is_flag=True, help="Report each quantity that has no tie.")
@click.option("--format", "style", type=click.Choice(["text", "json", "github"]), default="text")
@click.option("-v", "--verbose", is_flag=True, help="Say why each page runs.")
def check(**options: Any) -> bool:
    """Report the findings of a build, without writing a site."""
    from geomsan.hosts.cli.check import check

    return check(**options)


@main.command()
@_on_pages
@click.option("--diff", is_flag=True, help="Print the changes as a patch, and write nothing.")
def fix(**options: Any) -> bool:
    """Rewrite drifted numbers, and the Korean particle after them."""
    from geomsan.hosts.cli.fix import fix

    return fix(**options)


@main.command()
@_on_pages
@click.option("--write", is_flag=True, help="Apply the sure ties, and ask about the rest.")
@click.option("--no-input", is_flag=True, help="Ask nothing, even on a terminal.")
def tie(**options: Any) -> bool:
    """Propose ties for untied numbers, from the page's own values."""
    from geomsan.hosts.cli.tie import tie

    return tie(**options)


@main.command()
@click.argument("revision", metavar="[REV]", default="HEAD")
@_configured
@click.option("--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text")
@click.option(
    "--figures",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="If figures changed, write them to this HTML file, old beside new.",
)
@click.option("-v", "--verbose", is_flag=True, help="Say why each page runs.")
def diff(**options: Any) -> None:
    """List what a reader would see change since a git revision (default: HEAD)."""
    from geomsan.hosts.cli.diff import diff

    diff(**options)


@main.command()
@_configured
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors add it.
def lsp(config_file: str | None) -> bool:
    """Serve an editor, on standard input and output. It runs the pages that are opened."""
    from geomsan.hosts.lsp.start import start

    return start(config_file)


@main.command()
@click.argument(
    "kinds", type=click.Choice(["pdf", "epub", "docx", "markdown"]), nargs=-1, required=True
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="The file, or for markdown the folder. Default: book.pdf, book.epub or book.docx.",
)
@_configured
@click.option("--language", help="Of a site in several languages. Default: the first.")
def export(**options: Any) -> bool:
    """Check the book, and write it as one file or as plain Markdown."""
    from geomsan.hosts.cli.export import export

    return export(**options)


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--language", type=click.Choice(["en", "ko"]), default="en", show_default=True)
def new(folder: Path, language: str) -> None:
    """Start a small working book, with tests and a CI workflow."""
    from geomsan.hosts.cli.new import new

    new(folder, language)
