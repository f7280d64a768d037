"""A site's pages as tests."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, chdir, closing
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from geomsan.checking.reporters import finding_text, summary_text
from geomsan.hosts.mkdocs.gate import Gate, comparable, find_configuration
from geomsan.hosts.pytest.sharing import once
from geomsan.model.findings import CannotRun, Finding, Summary

type Verdicts = dict[str, tuple[set[Finding], Summary]]


class Pages:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.cleanup = ExitStack()
        self.verdicts: Verdicts | None = None
        self.shared: str | None = getattr(config, "workerinput", {}).get("geomsan")
        self.total, self.findings = Summary(), 0
        self.has_run = False

    def find_configuration(self) -> Path:
        given, here = self.config.getoption("geomsan_config"), self.config.invocation_params.dir
        named = self.config.args if self.names_paths else []
        starts = [*((here / argument.partition("::")[0]).resolve() for argument in named), here]
        for start in starts[:-1]:
            try:
                return find_configuration(given, start)
            except CannotRun:
                continue
        return find_configuration(given, here)

    @property
    def names_paths(self) -> bool:
        return self.config.args_source == pytest.Config.ArgsSource.ARGS

    def pytest_sessionstart(self) -> None:
        try:
            self.configuration = self.find_configuration()
        except CannotRun as error:
            raise pytest.UsageError(f"geomsan: {error}") from None

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """pytest-xdist's workers share one check, since pages may depend on each other's files."""
        self.shared = self.shared or self.cleanup.enter_context(TemporaryDirectory())
        node.workerinput["geomsan"] = self.shared

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self) -> Generator[None, object, object]:
        self.by_file: dict[Path, list[str]] = {}
        # Under pytest-xdist, only the workers collect.
        if not self.config.pluginmanager.has_plugin("dsession"):
            try:
                self.find_tests()
            except CannotRun as error:
                raise pytest.UsageError(f"geomsan: {error}") from None
        return (yield)

    def find_tests(self) -> None:
        """Find the pages to test, without running any."""
        pages, docs = once(self.shared, "pages", self.list_pages)
        for path in pages:
            # A generated page has no file, and is collected with the configuration.
            file = self.configuration.parent / path
            owner = comparable(file if file.is_file() else self.configuration)
            self.by_file.setdefault(owner, []).extend([path] * pages[path])

        here = self.config.invocation_params.dir
        covered = [(here / argument).resolve() for argument in self.config.args]
        whole_site = not self.names_paths or any(docs.resolve().is_relative_to(c) for c in covered)
        for file in self.by_file if whole_site else ():
            # Named one by one, since pytest skips folders called `build`, `dist` and the like.
            if self.by_file[file] and file.is_file() and self.would_be_missed(file, covered):
                self.config.args.append(str(file))

    def checked(self, runs: Callable[[str], bool]) -> Gate:
        gate = Gate(self.configuration, uses_cache=False)
        with chdir(self.configuration.parent), closing(gate):
            gate.check(runs)
        return gate

    def list_pages(self) -> tuple[dict[str, bool], Path]:
        """Whether each is a test, and their folder. One without code is if a build fails on it."""
        gate = self.checked(lambda _: False)
        gate.session.runs = None
        publication = gate.publication
        pages = {path: bool(found) for path, (found, _) in publication.by_page().items()}
        for page in (page for build in publication.builds for page in build.pages):
            pages[page.path] |= bool(page.converted and page.converted.has_code)
        pages[""] |= any(build.excerpts.has_code_of_no_page for build in publication.builds)
        return pages, Path(publication.config.docs_dir)

    def would_be_missed(self, file: Path, covered: list[Path]) -> bool:
        skipped = self.config.getini("norecursedirs")
        return not any(
            file.is_relative_to(top)
            and not any(p.match(glob) for p in file.relative_to(top).parents for glob in skipped)
            for top in covered
        )

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> PageFile | None:
        if (paths := self.by_file.get(comparable(file_path))) is not None:
            return PageFile.from_parent(parent, path=file_path, pages=self, paths=paths)
        return None

    def verdict(self, item: PageTest) -> tuple[list[Finding], Summary]:
        """The first test has all the selected pages run, side by side."""
        tested = {other.page for other in item.session.items if isinstance(other, PageTest)}
        if self.verdicts is None:
            self.verdicts = once(self.shared, "verdicts", lambda: self.judge(tested))
        findings, summary = self.verdicts[item.page]
        return sorted(findings), summary

    def judge(self, tested: set[str]) -> Verdicts:
        """A finding that only the run brought out, and that has no test, fails one that exists."""
        untested = {path for paths in self.by_file.values() for path in paths} - tested
        verdicts = self.checked(lambda path: path in tested or not untested).publication.by_page()
        for path in verdicts.keys() - tested:
            for finding in verdicts[path][0]:
                owner = finding.place.path if finding.place.path in tested else min(tested)
                verdicts[owner][0].add(finding)
        return verdicts

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for name, counts in report.user_properties if report.when == "call" else ():
            if name == "geomsan" and isinstance(counts, list | tuple):
                self.has_run = True
                self.findings += counts[0]
                self.total += Summary(*counts[1:])

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.has_run:
            terminalreporter.write_line(f"geomsan: {summary_text(self.findings, self.total)}")

    def pytest_unconfigure(self) -> None:
        self.cleanup.close()


class PageFile(pytest.File):
    def __init__(self, *, pages: Pages, paths: list[str], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pages, self.paths = pages, paths

    def collect(self) -> Iterator[PageTest]:
        for page in self.paths:
            is_own = comparable(self.path) != comparable(self.pages.configuration)
            name = "page" if is_own else page or "site"
            yield PageTest.from_parent(self, name=name, pages=self.pages, page=page)


class _Findings(Exception):
    pass


class PageTest(pytest.Item):
    def __init__(self, *, pages: Pages, page: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.pages, self.page = pages, page
        self.funcargs: dict[str, object] = {}  # Some plugins expect it of every test.

    def runtest(self) -> None:
        findings, summary = self.pages.verdict(self)
        self.user_properties.append(("geomsan", (len(findings), *astuple(summary))))
        if findings:
            raise _Findings("\n".join(map(finding_text, findings)))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, _Findings | CannotRun):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.page or "the site"
