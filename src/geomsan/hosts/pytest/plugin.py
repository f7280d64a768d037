"""`pytest --geomsan`. pytest imports this in every run, so the work stands in another module."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("geomsan")
    group.addoption("--geomsan", action="store_true", help="test each page of the MkDocs site")
    group.addoption(
        "--geomsan-config",
        metavar="FILE",
        help="the site's configuration (default: mkdocs.yml in this folder or above)",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("geomsan"):
        # Not a lazy import: pytest reads every name of a plugin's module.
        from geomsan.hosts.pytest.pages import Pages

        config.pluginmanager.register(Pages(config), "geomsan-pages")
