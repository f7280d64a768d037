"""Time a PDF of the synthetic book beside Quarto's with Typst, and print medians and ratios.

Quarto comes from conda-forge, so micromamba must be on the PATH.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from builders import ENVIRONMENT, HERE, REPOSITORY, WORK

PYTHON = WORK / "environments" / "export"  # Both run the book's code in this one.
QUARTO = WORK / "environments" / "quarto"
FONTS = REPOSITORY / "src" / "geomsan" / "export" / "vendor" / "nanum-myeongjo"


def install() -> None:
    if not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", PYTHON], check=True)
    pins = ["--constraint", REPOSITORY / "requirements.txt"]
    packages = [f"{REPOSITORY}[export]", "ipykernel", "nbclient"]
    subprocess.run([PYTHON / "bin" / "pip", "install", "--quiet", *pins, *packages], check=True)
    if not QUARTO.exists():
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", QUARTO]
        subprocess.run([*create, "--channel", "conda-forge", "quarto=1.9.38"], check=True)


class Book:
    def __init__(self, tool: str, pages: int, seed: int) -> None:
        self.tool, self.root = tool, WORK / "books" / f"export-{tool}-{pages}-{seed}"
        shutil.rmtree(self.root, ignore_errors=True)
        options = ["--dialect", tool, "--pages", str(pages), "--seed", str(seed)]
        make = [PYTHON / "bin" / "python", HERE / "make_book.py", *options, self.root]
        subprocess.run(make, check=True)
        self.command = [PYTHON / "bin" / "geomsan", "export", "pdf"]
        if tool == "quarto":
            self.command = ["micromamba", "run", "--prefix", QUARTO, "quarto", "render"]
            configuration = json.loads((self.root / "_quarto.yml").read_text("utf-8"))
            configuration["book"]["author"] = "geomsan"  # Its template needs one.
            typst = {"mainfont": "NanumMyeongjo", "font-paths": [str(FONTS)], "papersize": "jis-b5"}
            configuration["format"] = {"typst": typst}
            text = json.dumps(configuration, ensure_ascii=False)
            (self.root / "_quarto.yml").write_text(text, "utf-8")

    def pdfs(self) -> list[Path]:
        return [*self.root.glob("book.pdf"), *self.root.glob("_book/*.pdf")]

    def export(self, *, is_cold: bool) -> float:
        for name in (".cache", "_freeze", ".quarto") if is_cold else ():
            shutil.rmtree(self.root / name, ignore_errors=True)
        for pdf in self.pdfs():
            pdf.unlink()
        environment = ENVIRONMENT | {"QUARTO_PYTHON": str(PYTHON / "bin" / "python")}
        began = time.perf_counter()
        done = subprocess.run(self.command, cwd=self.root, env=environment, capture_output=True)
        seconds = time.perf_counter() - began
        if done.returncode or not self.pdfs():
            sys.exit(f"{self.tool} made no PDF:\n{(done.stdout + done.stderr).decode()[-3000:]}")
        return seconds

    def sheets(self) -> int:
        return len(re.findall(rb"/Type ?/Page\b", self.pdfs()[0].read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", type=int, default=10, help="for geomsan alone; 1 leaves it out")
    options = parser.parse_args()
    install()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| case | geomsan | Quarto | ratio |\n| --- | --- | --- | --- |")
    books = [Book(tool, options.pages, options.seed) for tool in ("geomsan", "quarto")]
    usual = {}
    for case, is_cold in (("cold", True), ("results cached", False)):
        # They take turns, so that a noisy machine slows them alike.
        turns = [[book.export(is_cold=is_cold) for book in books] for _ in range(options.runs)]
        usual[case], theirs = map(median, zip(*turns, strict=True))
        cells = f"{usual[case]:.2f} s | {theirs:.2f} s | {theirs / usual[case]:.1f}×"
        print(f"| {options.pages} pages, {case} | {cells} |", flush=True)
    print(f"| pages of the PDF | {books[0].sheets()} | {books[1].sheets()} | |", flush=True)
    if options.scale > 1:
        large = Book("geomsan", pages := options.scale * options.pages, options.seed)
        for case, is_cold in (("cold", True), ("results cached", False)):
            seconds = large.export(is_cold=is_cold)
            growth = f"{seconds / usual[case]:.1f} times as long"
            print(f"| {pages} pages, {case} | {seconds:.2f} s | | {growth} |", flush=True)


if __name__ == "__main__":
    main()
