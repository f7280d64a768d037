"""Time a cold build of notebooks with geomsan, and with mkdocs-jupyter's own `execute: true`.

Both use this environment, with the `notebooks` extra. They take turns, so that a noisy machine
slows them alike.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from builders import ENVIRONMENT

PLUGINS = {
    "geomsan": ["search", "geomsan", "mkdocs-jupyter"],
    "mkdocs-jupyter": ["search", {"mkdocs-jupyter": {"execute": True, "allow_errors": False}}],
}
CELLS = [
    ("markdown", "# Walk {seed}\n\nA random walk, with its mean $\\mu$ and its fitted line."),
    ("code", "import matplotlib.pyplot as plt\nimport numpy as np\n\nsize = {size}"),
    ("markdown", "## Sample\n\nIt takes {tie} steps.\n\n- one list\n- of two items"),
    (
        "code",
        "steps = np.random.default_rng({seed}).normal(0.1, 1, size)\n"
        "print(f'result: {{steps.mean():.6f}} {{steps.std():.6f}}')",
    ),
    ("markdown", "## Fit\n\nLeast squares gives the slope $\\hat\\beta$."),
    (
        "code",
        "walk = steps.cumsum()\nslope, offset = np.polyfit(np.arange(size), walk, 1)\n"
        "print(f'result: {{slope:.6f}} {{offset:.6f}}')",
    ),
    ("code", "plt.plot(walk)\nplt.plot(offset + slope * np.arange(size))\nplt.xlabel('step');"),
]
# Counts the processes that a build starts for running code: a nursery, or kernels.
SPY = """import sys
def note(event, arguments):
    if event == "subprocess.Popen" and any(w in str(arguments[1]) for w in ("nursery", "kernel")):
        print("starts a process for code")
sys.addaudithook(note)
"""


def write_site(root: Path, builder: str, count: int) -> None:
    (root / "docs").mkdir(parents=True)
    (root / "docs" / "index.md").write_text("# Walks\n")
    (root / "spy.py").write_text(SPY)
    theme = {"name": "material", "font": False}
    site = {"site_name": "Walks", "theme": theme, "plugins": PLUGINS[builder], "hooks": ["spy.py"]}
    (root / "mkdocs.yml").write_text(json.dumps(site))
    for seed in range(count):
        size = 200 + seed
        tie = f"[{size}]{{== size}}" if builder == "geomsan" else size
        cells = [
            {
                "cell_type": kind,
                "metadata": {},
                "source": text.format(seed=seed, size=size, tie=tie),
            }
            | ({"outputs": [], "execution_count": None} if kind == "code" else {})
            for kind, text in CELLS
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
        text = json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 4}, indent=1)
        (root / "docs" / f"walk-{seed}.ipynb").write_text(text)


def build(root: Path) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds of all its processes, and how many it started for code."""
    command = [sys.executable, "-m", "mkdocs", "build", "--quiet"]
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    result = subprocess.run(command, cwd=root, env=ENVIRONMENT, capture_output=True, text=True)
    wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if result.returncode:
        sys.exit(result.stderr)
    return wall, sum(after[:2]) - sum(before[:2]), result.stdout.count("starts a process for code")


def cold(root: Path) -> tuple[float, float, int]:
    for name in ("site", ".cache"):
        shutil.rmtree(root / name, ignore_errors=True)
    return build(root)


def shown(root: Path) -> list[tuple[list[str], int]]:
    """The printed numbers and the count of figures, for each notebook."""
    pages = (path.read_text("utf-8") for path in sorted(root.glob("site/walk-*/index.html")))
    figure = r'<div class="gs-figure"|<img [^>]*src="data:image/png'
    return [(re.findall(r"result: [-\d][-\d. ]+", p), len(re.findall(figure, p))) for p in pages]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notebooks", type=int, default=20)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        roots = {builder: Path(folder, builder) for builder in PLUGINS}
        for builder, root in roots.items():
            write_site(root, builder, options.notebooks)
        runs = [[cold(root) for root in roots.values()] for _ in range(options.runs)]
        ours, theirs = map(shown, roots.values())
        if (
            ours != theirs
            or [(len(n), figures) for n, figures in ours] != [(2, 1)] * options.notebooks
        ):
            sys.exit("the builders do not show the same numbers and figures")
        unchanged = build(roots["geomsan"])

    print(f"{options.notebooks} notebooks, {os.cpu_count()} cores, median of {options.runs}\n")
    print(f"| cold build | {' | '.join(PLUGINS)} | ratio |\n| --- | --- | --- | --- |")
    for index, name in enumerate(("wall time", "CPU time")):
        own, peer = (median(run[builder][index] for run in runs) for builder in (0, 1))
        print(f"| {name} | {own:.2f} s | {peer:.2f} s | {peer / own:.2f}× |")
    if unchanged[2] or not runs[0][0][2]:
        sys.exit("only a cold build should start a process for code")
    print(f"\nUnchanged, geomsan takes {unchanged[0]:.2f} s and starts no kernel.")


if __name__ == "__main__":
    main()
