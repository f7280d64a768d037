"""Time `geomsan lsp` from the editor's side, on our largest section and in a long book."""

import argparse
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median, quantiles

from make_book import DIALECTS, make_page, write_book

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from editor_support import Editor
from support import REPOSITORY, Project, wait_until

TIE = re.compile(r"\[(\d+\.\d+)\]\{= ")
PAUSE = 0.08  # Between keystrokes, so that each one meets the conversion of the one before.


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def measure(project: Project, runs: int) -> Iterator[tuple[str, list[float]]]:
    """In the longest page, with the cache warm."""
    files = project.root.glob("docs/**/*.md")
    longest = max((f for f in files if "manual" not in f.parts), key=lambda f: f.stat().st_size)
    name = longest.relative_to(project.root).as_posix()
    project.check(name)
    with Editor(project) as editor:

        def shows(*codes: str) -> None:
            def is_shown() -> bool:
                found = editor.diagnostics(name)
                return found is not None and {each["code"] for each in found} == set(codes)

            editor.wait(is_shown)

        def keystrokes(at: int, key: str, code: str, without: tuple[str, ...] = ()) -> list[float]:
            """The key makes a fault, and deleting it mends that."""
            times = []
            for _ in range(runs // 2):
                time.sleep(PAUSE)
                times.append(milliseconds(lambda: (editor.splice(name, at, at, key), shows(code))))
                time.sleep(PAUSE)
                editor.splice(name, at, at + 1, "")
                shows(*without)
            return times

        yield "Open, to the page's values", [milliseconds(lambda: (editor.open(name), shows()))]
        text = editor.texts[name]
        ties = list(TIE.finditer(text))
        middle = ties[len(ties) // 2]
        # The values in scope come last. After them, only the editor's own work is under way.
        in_tie = f"{text[middle.start() - 20 : middle.end()]}^"
        wait_until(lambda: "not yet computed" not in editor.completions(name, in_tie).values(), 300)
        yield "Keystroke, to a drift", keystrokes(middle.start(1), "9", "number-drift")

        hovers, completions = [], []
        for index in range(runs):
            tie = ties[index % len(ties)]
            at = f"{text[tie.start() - 20 : tie.start(1)]}^{tie[1]}"
            editor.append(name, "\n")  # Nothing is left over from the hover before.
            shows()
            hovers.append(milliseconds(lambda at=at: editor.hover(name, at) or sys.exit(at)))
            completions.append(milliseconds(lambda: editor.completions(name, in_tie)))
        yield "Hover, right after a keystroke", hovers
        yield "Completion in a tie", completions

        if "geomsan-book" not in project.read("mkdocs.yml"):  # Only that typesets formulas.
            return
        editor.append(name, "\n$\\alpha$\n")
        shows()
        yield (
            "Keystroke, to a bad formula",
            keystrokes(len(editor.texts[name]) - 2, "x", "bad-formula"),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200, help="of the long book; 0 for none")
    parser.add_argument("--runs", type=int, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        books = {"Our largest section": Path(scratch, "ours")}
        for name in ("docs", "snippets", "references"):
            shutil.copytree(REPOSITORY / name, Path(scratch, "ours", name))
        for name in ("mkdocs.yml", "matplotlibrc"):
            shutil.copy(REPOSITORY / name, Path(scratch, "ours"))
        if options.pages:
            long = books[f"{options.pages} pages"] = Path(scratch, "long")
            pages = [make_page(index, "light", 1) for index in range(options.pages)]
            write_book(DIALECTS["geomsan"], pages, long)
        print("| Book | Case | Median | 95th percentile |\n|---|---|---|---|")
        for title, root in books.items():
            for case, times in measure(Project(root), options.runs):
                slow = (
                    f"{quantiles(times, n=20, method='inclusive')[-1]:.0f} ms" if times[1:] else ""
                )
                print(f"| {title} | {case} | {median(times):.0f} ms | {slow} |", flush=True)


if __name__ == "__main__":
    main()
