"""Time geomsan beside Zensical and MkDocs with markdown-exec, and print medians and ratios.

The builders take turns within each case, so that a noisy machine slows them alike.
"""

import argparse
import os
import platform
import sys
from collections.abc import Callable
from functools import partial
from statistics import median

from builders import (
    DOCSTRINGS,
    PACKAGES,
    REPOSITORY,
    AppliedBook,
    Book,
    OurBook,
    install,
    install_applied,
)

Measure = Callable[[Book], float]


def require_same_numbers(books: list[Book]) -> None:
    ours, *others = (book.numbers() for book in books)
    is_complete = len(ours) == books[0].pages and all(ours.values())
    if not is_complete or any(ours != other for other in others):
        sys.exit("the builders do not show the same numbers")


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options

    def books(self, pages: int, profile: str = "light") -> list[Book]:
        return [Book(builder, pages, profile, self.options.seed) for builder in PACKAGES]

    def compare(self, case: str, books: list[Book], measure: Measure, runs: int) -> None:
        times: dict[str, list[float]] = {book.builder: [] for book in books}
        for run in range(runs):
            for book in books:
                # One run is enough for a peer that is far behind the other, or takes very long.
                own, peers = times[book.builder], [t for b, t in times.items() if b != "geomsan"]
                if not run or book.builder == "geomsan" or min(own) < min(20, 2 * min(min(peers))):
                    times[book.builder].append(measure(book))
        self.row(case, {builder: median(seconds) for builder, seconds in times.items()})

    def row(self, case: str, medians: dict[str, float]) -> None:
        peers = [seconds for builder, seconds in medians.items() if builder != "geomsan"]
        cells = [f"{medians[builder]:.2f} s" if builder in medians else "" for builder in PACKAGES]
        ratio = f"{min(peers) / medians['geomsan']:.2f}×" if peers else ""
        print(f"| {case} | {' | '.join(cells)} | {ratio} |", flush=True)

    def cold(self, pages: int, profile: str, runs: int) -> list[Book]:
        books = self.books(pages, profile)
        self.compare(f"cold, {pages} {profile} pages", books, Book.cold, runs)
        require_same_numbers(books)
        return books

    def served(self, case: str, books: list[Book], kinds: dict[str, str], runs: int) -> None:
        medians: dict[str, dict[str, float]] = {kind: {} for kind in kinds}
        for book in books:
            with book.serving():
                for kind in kinds:
                    times = [book.save_to_served(kind)]
                    if book.builder == "geomsan" or times[0] < 5:
                        times += [book.save_to_served(kind) for _ in range(runs - 1)]
                    medians[kind][book.builder] = median(times)
        for kind, words in kinds.items():
            self.row(f"{case}save to served, {words}", medians[kind])

    def light(self) -> None:
        # MkDocs keeps nothing between builds, so each would take as long as the cold one.
        books = self.cold(self.options.pages, "light", self.options.runs)[:2]
        runs = 2 * self.options.runs + 1

        def check(book: Book) -> float:
            if book.builder == "geomsan":
                return book.time(str(book.bin / "geomsan"), "check")
            return book.build()

        for book in books:  # Zensical's first rebuild is as slow as a cold build.
            book.build()
        self.compare("rebuild after a prose edit", books, lambda b: b.rebuild("prose"), runs)
        self.compare("rebuild after a code edit", books, lambda b: b.rebuild("code"), runs)
        self.compare("rebuild with nothing changed", books, Book.build, runs)
        self.compare("`geomsan check` against that rebuild", books, check, runs)
        self.served("", books, {"prose": "prose edit"}, self.options.runs)

    def applied(self) -> None:
        install_applied()
        pages, runs = self.options.applied_pages, self.options.runs
        books: list[Book] = [AppliedBook(b, pages, "applied", self.options.seed) for b in PACKAGES]
        self.compare(f"applied: cold, {pages} pages", books, Book.cold, runs)
        require_same_numbers(books)
        books = books[:2]
        for book in books:
            book.build()
        self.compare("applied: rebuild with nothing changed", books, Book.build, runs)
        kinds = {"prose": "prose edit on the slow page", "code": "edit of a late block of it"}
        for kind, words in kinds.items():
            rebuild = partial(Book.rebuild, kind=kind)
            self.compare(f"applied: rebuild, {words}", books, rebuild, min(runs, 2))
        require_same_numbers(books)
        self.served("applied: ", books, kinds, runs)

    def custom(self) -> None:
        """Zensical runs no hooks."""
        pages, seed = self.options.pages // 5, self.options.seed
        books = [Book(builder, pages, "light", seed) for builder in ("geomsan", "mkdocs")]
        for book in books:
            install(book.builder, *DOCSTRINGS)
            book.customise()
        case = f"`custom_dir`, a hook and mkdocstrings, {pages} pages"
        self.compare(f"{case}: cold", books, Book.cold, self.options.runs)
        require_same_numbers(books)
        self.compare(f"{case}: prose edit", books, lambda b: b.rebuild("prose"), self.options.runs)

    def ours(self) -> None:
        install("ours", str(REPOSITORY), f"--requirement={REPOSITORY / 'requirements.txt'}")
        book: Book = OurBook("geomsan", 0, "ours", 0)
        self.compare("our own book: cold", [book], Book.cold, 1)
        self.compare("our own book: nothing changed", [book], Book.build, self.options.runs)

    def heavy(self) -> None:
        self.cold(self.options.pages // 5, "heavy", self.options.runs)

    def small(self) -> None:
        self.cold(3, "light", 2 * self.options.runs + 1)

    def book(self) -> None:
        book = Book("geomsan", self.options.pages, "light", self.options.seed)
        book.add_plugin("geomsan-book")
        runs = self.options.runs
        self.compare("with `geomsan-book`: cold", [book], Book.cold, runs)
        self.compare("with `geomsan-book`: prose edit", [book], lambda b: b.rebuild("prose"), runs)
        with book.serving():
            self.compare("with `geomsan-book`: save to served", [book], Book.save_to_served, runs)

    def scale(self) -> None:
        for pages in (self.options.pages, 10 * self.options.pages):
            seconds, peak = Book("geomsan", pages, "light", self.options.seed).cold_with_memory()
            self.row(f"cold, {pages:,} pages, peak {peak / 1e9:.2f} GB", {"geomsan": seconds})


def main() -> None:
    cases = ["light", "heavy", "small", "book", "applied", "custom", "ours", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases[:-1])
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--applied-pages", type=int, default=24)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="for slow cases; quick ones get more")
    options = parser.parse_args()
    for name in PACKAGES:
        install(name)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| case | geomsan | Zensical | MkDocs | against the faster |\n|" + " --- |" * 5)
    for case in options.cases:
        getattr(Benchmark(options), case)()


if __name__ == "__main__":
    main()
