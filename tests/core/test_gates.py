"""The command line and the pytest plugin, as a maintainer's CI uses them."""

import pytest

from support import Project, block


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("gates") / "book")
    return project.write(
        {
            "docs/index.md": "No code here.",
            "docs/good.md": block("open('runs.txt', 'a').write('.')") + "[1]{= 1} [2]{@ a} [3]{-}",
            "docs/build/50%,a.md": "\n[5%]{= 0.06}",
            "pytest.ini": "[pytest]\ntestpaths = tests",
            "tests/test_own.py": "def test_own():\n    pass",
        }
    )


def test_json(site):
    result = site.check("--format", "json")
    assert result.status == 1
    (finding,) = result.json()["findings"]
    assert finding.items() >= {"path": "docs/build/50%,a.md", "line": 2, "column": 1}.items()
    assert finding["kind"] == "drift"
    counts = {"pages": 3, "ties": 2, "quoted": 1, "waived": 1, "untied": 0}
    assert result.json()["summary"].items() >= counts.items()


def test_github_annotations_are_escaped_and_start_from_the_repository(site):
    environment = site.environment() | {"GITHUB_WORKSPACE": str(site.root.parent)}
    result = site.run("geomsan", "check", "--format", "github", env=environment)
    assert result.stdout.startswith(
        "::error file=book/docs/build/50%25%2Ca.md,line=2,col=1,title=drift::the text says 5%25,"
    )


def test_paths_and_finding_the_configuration(site):
    assert site.run("geomsan", "check", "good.md", cwd=site.root / "docs").status == 0
    elsewhere = site.run("geomsan", "check", "-f", "book/mkdocs.yml", cwd=site.root.parent)
    assert [finding[0] for finding in elsewhere.findings] == ["docs/build/50%,a.md"]
    assert not (site.root / "site").exists()


def test_nothing_to_check_is_not_a_pass(site, project, tmp_path):
    (project.root / "docs").mkdir()
    results = {
        "no such path": site.check("docs/absent.md"),
        "no pages in": site.check("tests"),
        "no mkdocs.yml": site.run("geomsan", "check", cwd=tmp_path),
        "no pages": project.check(),
        "require_tie": project.configure(plugins=[{"geomsan": {"require_tie": True}}]).check(),
        "does not list": project.configure(plugins=["search"]).check(),
    }
    for words, result in results.items():
        assert (result.status, words in result.stderr) == (2, True), result.output


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("-n", "2")], ids=["alone", "xdist"])
def test_pytest_runs_each_page_afresh_and_once(site, options):
    site.write({"runs.txt": ""})
    result = site.pytest(*options)
    assert "1 failed, 2 passed" in result.stdout
    assert "geomsan: 1 finding: 2 pages, 2 ties, 1 quoted, 1 waived, 0 untied" in result.stdout
    assert site.read("runs.txt") == "."


def test_pytest_takes_paths_and_does_nothing_unasked(site):
    assert "1 passed" in site.pytest("docs/good.md", "docs/index.md").stdout
    result = site.run("pytest", "-q", "-p", "no:cacheprovider")
    assert (result.status, "1 passed" in result.stdout) == (0, True)
