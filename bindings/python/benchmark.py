"""Times polycover beside xcover and exact-cover, with model building included: pip install xcover exact-cover"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import exact_cover
import numpy
import xcover

import polycover

SUDOKU = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"


def seconds(runs: int, *calls: Callable[[], object]) -> list[float]:
    """The median time of each call, in turns."""
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(runs):
        for call, own in zip(calls, times, strict=True):
            start = time.perf_counter()
            call()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def report(name: str, peer: str, runs: int, ours: Callable[[], Any], theirs: Callable[[], Any]) -> None:
    own, other = seconds(runs, ours, theirs)
    print(f"{name:28} polycover {1e3 * own:8.2f} ms  {peer} {1e3 * other:9.2f} ms  {other / own:6.1f}x")


def options_of(problem: polycover.Problem[Any], count: int) -> list[list[str]]:
    return [list(problem.option(position)) for position in range(count)]


def race(name: str, runs: int, options: list[list[str]], secondary: list[str], expected: int) -> None:
    primary = list({item: None for option in options for item in option if item not in secondary})

    def model() -> polycover.Model:
        return polycover.Model.from_options(options, secondary=secondary)

    def theirs() -> int:
        return len(list(xcover.covers(options, primary=primary, secondary=secondary)))

    assert model().count() == theirs() == expected
    report(f"{name}, counted", "xcover", runs, lambda: model().count(threads=1), theirs)
    report(
        f"{name}, listed",
        "xcover",
        runs,
        lambda: [own.options for own in model().solutions(threads=1)],
        theirs,
    )


def main() -> None:
    sudoku = [
        [f"p{y}{x}", f"r{y}{digit}", f"c{x}{digit}", f"b{y // 3}{x // 3}{digit}"]
        for y in range(9)
        for x in range(9)
        for digit in "123456789"
        if SUDOKU[9 * y + x] in ("0", digit)
    ]
    # This compiles xcover's search.
    next(xcover.covers(sudoku))
    report(
        "one sudoku, as options",
        "xcover",
        101,
        lambda: polycover.Model.from_options(sudoku).solve(),
        lambda: next(xcover.covers(sudoku)),
    )
    items = sorted({item for option in sudoku for item in option})
    matrix = numpy.array([[item in option for item in items] for option in sudoku])
    report(
        "one sudoku, as a matrix",
        "exact-cover",
        101,
        lambda: polycover.Model.from_matrix(matrix).solve(),
        lambda: exact_cover.get_exact_cover(matrix),
    )

    queens = [[f"r{y}", f"c{x}", f"u{x + y}", f"d{x - y}"] for y in range(12) for x in range(12)]
    race("12 queens", 11, queens, sorted({item for option in queens for item in option[2:]}), 14200)
    race("pentominoes 6x10", 3, options_of(polycover.Puzzle("6x10", "pentominoes"), 2056), [], 9356)

    large = [
        [number % 500_000, (7 * number + 1) % 500_000 + 500_000, -1 - number % 1000]
        for number in range(10**6)
    ]
    print(f"a million options: {seconds(1, lambda: polycover.Model.from_options(large).option(0))[0]:.1f} s")


if __name__ == "__main__":
    main()
