"""`geomsan check`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from geomsan.checking.reporters import FORMATS
from geomsan.hosts.cli.site import OpenSite


def check(
    paths: Sequence[Path],
    config_file: str | None,
    no_cache: bool,
    require_ties: bool,
    style: str,
    verbose: bool,
) -> bool:
    if verbose:
        logging.getLogger("geomsan").addHandler(logging.StreamHandler())
        logging.getLogger("geomsan").setLevel(logging.INFO)
    with OpenSite(config_file, paths, uses_cache=not no_cache, require_ties=require_ties) as site:
        report = site.check()
    print(FORMATS[style](report))
    return bool(report.findings)
