"""What an export needs of the site besides its Book."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from geomsan.book.places import OutsideCode
from geomsan.model.findings import Place
from geomsan.model.settings import ExportSettings


class SiteFile(NamedTuple):
    source: str  # Its path in the docs folder.
    read: Callable[[], bytes]
    is_authors: bool  # And not the theme's or ours.


class Site(NamedTuple):
    root: Path  # The folder of mkdocs.yml.
    docs: Path
    configuration: Place
    url: str  # With its last slash, or "".
    description: str
    author: str
    files: Mapping[str, SiteFile]  # By their paths on the site.
    sources: Mapping[str, str]  # Each page's path in the docs folder, by its URL.
    front_matter: Mapping[str, str]  # Likewise.
    snippets: Mapping[str, str]  # The text of each that the site shows, by its name.
    options: ExportSettings
    outside_code: OutsideCode  # Tells which spans of a page are not in indented code.
