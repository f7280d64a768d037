"""The builders under test, each in an environment of its own, with a book to build."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent
WORK = REPOSITORY / ".cache" / "bench"
_CODE = ("numpy", "matplotlib", "markdown-exec")
APPLIED = ("pandas", "pyarrow", "seaborn", "scikit-learn", "torch==2.16.0")
DOCSTRINGS = ("mkdocstrings", "mkdocstrings-python")
_HOOK = '''"""A hook, as many sites have."""


def on_page_markdown(markdown, **_):
    """Fill in the year."""
    return markdown.replace("{year}", "2024")
'''
PACKAGES = {
    "geomsan": (str(REPOSITORY),),
    "zensical": ("zensical==0.1.9", *_CODE),
    "mkdocs": ("mkdocs", "mkdocs-material", *_CODE),
}
# How the paragraphs with computed numbers begin.
_REPORT = re.compile(
    r"<p>(?:뽑은 표본|오차의 한계가|경로의 최고점|맞춘 직선|막대의 너비|결과는).*?</p>", re.S
)
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONPATH")
} | {"NO_MKDOCS_2_WARNING": "1"}


def install(name: str, *extras: str) -> None:
    """With the same pinned libraries for all. pip compiles the bytecode."""
    folder = WORK / "environments" / name
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pins = ["--constraint", str(REPOSITORY / "requirements.txt")]
    command = [
        str(folder / "bin" / "pip"),
        "install",
        "--quiet",
        *pins,
        *(extras or PACKAGES[name]),
    ]
    subprocess.run(command, check=True, env=ENVIRONMENT)


def install_applied() -> None:
    """PyTorch takes gigabytes, so it is installed once and linked into each environment."""
    folder = WORK / "applied-libraries"
    if not folder.exists():
        install("mkdocs", f"--target={folder}", *APPLIED)
    for packages in WORK.glob("environments/*/lib/*/site-packages"):
        for source in folder.iterdir():
            if not (target := packages / source.name).exists():
                if source.is_dir():
                    shutil.copytree(source, target, copy_function=os.link)
                else:
                    os.link(source, target)


@dataclass
class Book:
    builder: str
    pages: int
    profile: str
    seed: int
    edits: int = 0
    printed = 'print("표본 크기'  # Where a code edit goes.
    chapters = "ch*"

    @property
    def name(self) -> str:
        return f"{self.builder}-{self.pages}-{self.profile}-{self.seed}"

    def __post_init__(self) -> None:
        self.root = WORK / "books" / self.name
        self.bin = WORK / "environments" / self.builder / "bin"
        self.program = str(self.bin / ("zensical" if self.builder == "zensical" else "mkdocs"))
        # Writing geomsan's dialect runs the code, so an untouched copy is kept.
        original = WORK / "originals" / self.name
        if not (original / "mkdocs.yml").exists():
            dialect = "geomsan" if self.builder == "geomsan" else "mkdocs"
            self.generate(original, dialect)
        shutil.rmtree(self.root, ignore_errors=True)
        shutil.copytree(original, self.root)
        self.slug = self.page_to_edit()

    def generate(self, folder: Path, dialect: str) -> None:
        options = ["--dialect", dialect, "--pages", self.pages, "--profile", self.profile]
        command = [sys.executable, HERE / "make_book.py", *options, "--seed", self.seed]
        subprocess.run([*map(str, command), folder], check=True)

    def page_to_edit(self) -> str:
        return sorted(self.root.glob("docs/ch*.md"))[self.pages // 2].stem

    def customise(self) -> None:
        """With what switches geomsan's shortcuts off: `custom_dir`, a hook and mkdocstrings."""
        (self.root / "overrides").mkdir()
        (self.root / "overrides/main.html").write_text('{% extends "base.html" %}')
        (self.root / "site_hook.py").write_text(_HOOK)
        (self.root / "docs/api.md").write_text("# API\n\n::: site_hook\n")
        configuration = json.loads((self.root / "mkdocs.yml").read_text("utf-8"))
        configuration["theme"]["custom_dir"] = "overrides"
        configuration["hooks"] = ["site_hook.py"]
        configuration["plugins"].append("mkdocstrings")
        (self.root / "mkdocs.yml").write_text(json.dumps(configuration), "utf-8")

    def add_plugin(self, name: str) -> None:
        configuration = json.loads((self.root / "mkdocs.yml").read_text("utf-8"))
        configuration["plugins"].append(name)
        (self.root / "mkdocs.yml").write_text(json.dumps(configuration), "utf-8")

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        with open(self.root.with_suffix(".log"), "wb") as log:
            return subprocess.Popen(command, cwd=self.root, env=ENVIRONMENT, stdout=log, stderr=log)

    def time(self, *command: str) -> float:
        began = time.perf_counter()
        if self.start(*command).wait():
            sys.exit(self.root.with_suffix(".log").read_text("utf-8"))
        return time.perf_counter() - began

    def build(self) -> float:
        return self.time(self.program, "build")

    def clean(self) -> None:
        for name in ("site", ".cache"):
            shutil.rmtree(self.root / name, ignore_errors=True)

    def cold(self) -> float:
        self.clean()
        return self.build()

    def cold_with_memory(self) -> tuple[float, int]:
        """Also the peak of all its processes together, counting shared pages once."""
        self.clean()
        began, peak = time.perf_counter(), 0
        process = self.start(self.program, "build")
        while process.poll() is None:
            with suppress(psutil.Error):
                top = psutil.Process(process.pid)
                everyone = [top, *top.children(recursive=True)]
                peak = max(peak, sum(p.memory_full_info().pss for p in everyone))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        if process.returncode:
            sys.exit(self.root.with_suffix(".log").read_text("utf-8"))
        return time.perf_counter() - began, peak

    def edit(self, kind: str) -> str:
        """Change one page, and give the words that must then appear on it."""
        self.edits += 1
        words = f"고침{self.edits}번"
        old = "## 정리\n\n" if kind == "prose" else self.printed
        path = self.root / "docs" / f"{self.slug}.md"
        new = f"{old}{words}\n\n" if kind == "prose" else f"{old}{words} "  # A fence may follow.
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
        return words

    def rebuild(self, kind: str) -> float:
        words = self.edit(kind)
        seconds = self.build()
        if words not in (self.root / "site" / self.slug / "index.html").read_text("utf-8"):
            sys.exit(f"{self.builder} did not publish the {kind} edit")
        return seconds

    def numbers(self) -> dict[str, list[float]]:
        found = {}
        for page in self.root.glob(f"site/{self.chapters}/index.html"):
            reports = re.sub("<[^>]+>", "", " ".join(_REPORT.findall(page.read_text("utf-8"))))
            found[page.parent.name] = [float(n) for n in re.findall(r"-?\d+\.\d+", reports)]
        return found

    @contextmanager
    def serving(self) -> Iterator[None]:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.url = f"http://{address}/{self.slug}/"
        server = self.start(self.program, "serve", "-a", address)
        try:
            self.wait_to_serve("정리")
            yield
        finally:
            server.send_signal(2)
            with suppress(subprocess.TimeoutExpired):
                server.wait(30)
            server.kill()

    def wait_to_serve(self, words: str) -> None:
        deadline = time.monotonic() + 600
        while time.monotonic() < deadline:
            with suppress(OSError), urllib.request.urlopen(self.url, timeout=600) as response:
                if words in response.read().decode():
                    return
            time.sleep(0.01)
        sys.exit(f"{self.builder} never served the edit")

    def save_to_served(self, kind: str = "prose") -> float:
        time.sleep(3)  # An author's pause, in which the last rebuild ends.
        began = time.perf_counter()
        self.wait_to_serve(self.edit(kind))
        return time.perf_counter() - began


class AppliedBook(Book):
    """On pandas, scikit-learn and PyTorch. Edits go below the slow block of its first page."""

    printed = 'print("summary:'
    chapters = "analysis-*"

    def generate(self, folder: Path, dialect: str) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--dialect", dialect, "--pages", self.pages, "--seed", self.seed]
        command = [sys.executable, HERE / "make_applied_book.py", *options, folder]
        subprocess.run(list(map(str, command)), check=True)
        if dialect == "geomsan":
            fix = [self.bin / "geomsan", "fix"]
            subprocess.run(fix, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
            shutil.rmtree(folder / ".cache")

    def page_to_edit(self) -> str:
        return "analysis-001"


class OurBook(Book):
    """The book in this repository, with its sliders."""

    def __post_init__(self) -> None:
        shutil.rmtree(WORK / "originals" / self.name, ignore_errors=True)
        super().__post_init__()
        # Apart, since MkDocs reads the entry points of every package that is installed.
        self.bin = WORK / "environments" / "ours" / "bin"
        self.program = str(self.bin / "mkdocs")

    def generate(self, folder: Path, dialect: str) -> None:
        for name in ("docs", "snippets", "references"):
            shutil.copytree(REPOSITORY / name, folder / name)
        for name in ("mkdocs.yml", "matplotlibrc"):
            shutil.copy(REPOSITORY / name, folder)

    def page_to_edit(self) -> str:
        return "entropy/surprise"
