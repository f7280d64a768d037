"""`geomsan new`."""

import json
import shlex
from importlib import metadata
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from geomsan.model.findings import CannotRun

# Names there start with "dot-" for ".", so that git and packaging take them for plain files.
_TEMPLATE = Path(__file__).parent / "template"
_FILLED = ("mkdocs.yml", "requirements.txt", "README.md")
_UNKNOWN_SOURCE = "git+https://example.invalid/put-the-address-of-geomsan-here"
_TO_DO = "Before you push, put an address of geomsan that CI can reach in requirements.txt."


def new(folder: Path, language: str) -> None:
    source = _installed_from()
    is_reachable = source != _UNKNOWN_SOURCE and not source.removeprefix("git+").startswith("file:")
    title = folder.resolve().name
    fields = {
        "title": title,
        "quoted_title": json.dumps(title, ensure_ascii=False),
        "source": source,
        "advice": "" if is_reachable else f"# {_TO_DO}\n",
    }
    try:
        if folder.exists() and any(folder.iterdir()):
            raise CannotRun(f"{folder} is not empty; name a new or an empty folder")
        for part in ("common", language):
            _copy(_TEMPLATE / part, folder, fields)
    except OSError as error:
        raise CannotRun(f"cannot start a book in {folder}: {error.strerror}") from None
    print(f"Started a book in {folder}. Next:\n")
    print(f"    cd {shlex.quote(str(folder))}")
    print("    mkdocs serve    # read it while you write")
    print("    pytest          # check every number")
    if not is_reachable:
        print(f"\n{_TO_DO}")


def _copy(template: Path, folder: Path, fields: dict[str, str]) -> None:
    for file in sorted(template.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            target = folder / file.relative_to(template).as_posix().replace("dot-", ".")
            text = file.read_text(encoding="utf-8")
            if file.name in _FILLED:
                text = Template(text).substitute(fields)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8", newline="\n")


def _installed_from() -> str:
    """The address that gives this very geomsan again, from the installer's record (PEP 610)."""
    record = json.loads(metadata.distribution("geomsan").read_text("direct_url.json") or "{}")
    if "url" not in record:
        return _UNKNOWN_SOURCE
    parts = urlsplit(record["url"])
    url: str = record["url"]
    if parts.scheme in ("http", "https"):  # A token must not end up in the book's repository.
        url = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
    if vcs := record.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"{url}#subdirectory={record['subdirectory']}" if "subdirectory" in record else url
