"""What can be asked of any problem."""

from __future__ import annotations

import itertools
import json
import os
import random
from collections.abc import Callable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from . import _native
from ._checks import shown, text, whole
from ._settings import MOST, Progress, Settings, for_native
from ._solutions import Solution

if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from typing_extensions import Unpack

S = TypeVar("S", bound=Solution)
S_co = TypeVar("S_co", bound=Solution, covariant=True)
Distinct = bool | Literal["all", "rotations"]


class Stopped(Exception):
    """A limit ended a search, so the answer is unknown.

    `reason` is "time", "memory", "ticks" or "gave up". A count has at least `partial_count` solutions. A search
    for the best leaves what it had in `best`, and no solution costs less than `lower_bound`. A search for
    a conflict may leave one in `conflict` that is perhaps not minimal.
    """

    def __init__(
        self,
        message: str,
        reason: str = "",
        partial_count: int | None = None,
        best: list[Any] | None = None,
        lower_bound: float | None = None,
        conflict: list[Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason
        self.partial_count = partial_count
        self.best: list[Solution] = best or []
        self.lower_bound = lower_bound
        self.conflict = conflict


class Best(list[S]):
    """The cheapest solutions, cheapest first. `lower_bound` is None if they are proved so."""

    lower_bound: float | None = None


class Problem(Generic[S_co]):
    """An exact-cover problem. Make a Model or a Puzzle, or `load` one.

    Every search takes these keywords:

    strategy      "auto", or another name that the command takes
    symmetry      False keeps symmetry from cutting the search
    separable     True keeps to the assemblies of cubes that come apart; it goes with count, solve and solutions
    threads       default: one for each core
    time_limit    in seconds. This limit and the next two raise Stopped
    tick_limit    in units of work, of about a nanosecond each; it stops at the same point every time
    memory_limit  in bytes; default: half of what there is
    force         the names of options that every solution must have
    exclude       the names of options that none may have
    progress      a function that is called with a Progress about once a second
    """

    _kind: type[S_co]
    # By position; empty if the positions are the names.
    _names: list[Any]

    def _compiled(self) -> _native.Problem:
        raise NotImplementedError

    def _position(self, name: Any) -> int:
        return whole(name, "an option's position", 0, self._compiled().size()[1] - 1)

    def _item(self, number: int) -> Any:
        return self._compiled().item_name(number)

    def _cost(self, solution: Solution) -> float:
        return _amount(solution._native, solution._native.cost(solution))

    def _restore(self, positions: list[int]) -> S_co:
        native = self._compiled()
        return self._kind(self, native, native.solution(positions))

    def _restore_bricks(self, bricks: list[tuple[str, tuple[int, ...], tuple[int, ...]]]) -> S_co:
        native = self._compiled()
        pieces = [{"name": name, "at": at, "size": size} for name, at, size in bricks]
        return self._kind(self, native, native.read_json(json.dumps({"pieces": pieces})))

    def count(
        self,
        *,
        limit: int | None = None,
        distinct: Distinct = False,
        checkpoint: str | os.PathLike[str] | None = None,
        **settings: Unpack[Settings],
    ) -> int:
        """The exact number of solutions, or `limit` as soon as there are so many.

        With `distinct`, a puzzle's tilings count as one if a motion of the board, or with "rotations" a turn,
        carries one onto the other. With `checkpoint`, the run saves its work in that file, and resumes from it.
        """
        if limit is not None and checkpoint is not None:
            raise ValueError("a count with a limit takes no checkpoint")
        with _Run(self, settings, distinct=distinct, checkpoint=checkpoint) as run:
            return run.search.count(None if limit is None else whole(limit, "limit", 0, MOST), run.report)

    def counts_by_option(self, **settings: Unpack[Settings]) -> dict[Any, int]:
        """Each option's name, with the number of solutions that have it. It takes a few times as long as a count."""
        names = list(self._names)
        try:
            is_named = len(set(names)) == len(names)
        except TypeError:
            is_named = False
        if not is_named:
            raise ValueError("counts by option need a different, hashable name for each option")
        with _Run(self, settings) as run:
            counts = run.search.odds(run.report)
        return dict(zip(names or range(len(counts)), counts, strict=False))

    def conflict(self, **settings: Unpack[Settings]) -> list[Any] | None:
        """Items that cannot be satisfied together, though any fewer of them can; None if there is a solution."""
        with _Run(self, settings) as run:
            found = run.search.conflict(run.report)
        if found is None:
            return None
        items = [self._item(item) for item in found[0]]
        if found[1]:
            raise Stopped(
                "a limit ended the run, so the conflict is perhaps not minimal", found[1], conflict=items
            )
        return items

    def solve(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> S_co | None:
        """One solution, or None if there is none. With a seed, the search goes in a random order."""
        with _Run(self, settings, seed=seed) as run:
            return next(run.wrap(run.search.solve(run.report)), None)

    def solutions(
        self, *, distinct: Distinct = False, **settings: Unpack[Settings]
    ) -> Generator[S_co, None, None]:
        """Every solution once, lazily and in no fixed order. Dropping the iterator ends the search."""
        run = _Run(self, settings, distinct=distinct)
        return run.each(run.search.listing(None))

    def samples(self, seed: int | None = None, **settings: Unpack[Settings]) -> Generator[S_co, None, None]:
        """Endless independent, exactly uniform solutions. The first takes about as long as a count."""
        run = _Run(self, settings)
        return run.each(
            run.search.listing(random.getrandbits(64) if seed is None else whole(seed, "seed", 0, MOST))
        )

    def best(
        self,
        limit: int = 1,
        *,
        gap: float = 0,
        checkpoint: str | os.PathLike[str] | None = None,
        **settings: Unpack[Settings],
    ) -> Best[S_co]:
        """The cheapest solutions, cheapest first and proved so.

        With a `gap` such as 0.01, it stops once they cost at most that share more than the list's `lower_bound`.
        """
        if not isinstance(gap, Real) or not 0 <= float(gap) <= 1:
            raise ValueError(f"gap must be a share from 0 to 1, such as 0.01, not {shown(gap)}")
        with _Run(self, settings, checkpoint=checkpoint) as run:
            batch, lower_bound = run.search.best(whole(limit, "limit", 0, 2**32 - 1), float(gap), run.report)
            best = Best(run.wrap(batch))
        best.lower_bound = lower_bound and _amount(run.native, lower_bound)
        return best

    def reason(self, **settings: Unpack[Settings]) -> str | None:
        """Why there is no solution, in words, or None if there is one."""
        with _Run(self, settings) as run:
            return run.search.reason(run.report)

    def option(self, name: Any) -> dict[Any, Any]:
        """An option's items, each with its colour or None."""
        return {self._item(item): colour for item, colour in self._compiled().option(self._position(name))}

    def weights(self, name: Any) -> dict[Any, int]:
        """The items that an option covers more than once, each with its weight."""
        return {self._item(item): weight for item, weight in self._compiled().weights(self._position(name))}

    def export(self, format: Literal["dlx", "lp", "cnf", "xmpuzzle"]) -> str:
        """The model as a file for another solver. `xmpuzzle` takes a puzzle of cubes or squares."""
        return self._compiled().export(text(format, "format"))


def _amount(native: _native.Problem, units: int) -> float:
    """A cost or a bound that the search has in whole units."""
    places = native.cost_places()
    return units / int(10**places) if places else units


def _progress(native: _native.Problem, fields: tuple[Any, ...]) -> Progress:
    best_cost, lower_bound = (cost and _amount(native, cost) for cost in fields[-2:])
    return Progress(*fields)._replace(best_cost=best_cost, lower_bound=lower_bound)


class _Run(Generic[S_co]):
    """One search of a problem as it is now. As a context, it turns a native stop into Stopped."""

    __slots__ = ("native", "problem", "report", "search")

    def __init__(self, problem: Problem[S_co], settings: Mapping[str, Any], **own: object) -> None:
        for key in settings.keys() - Settings.__annotations__.keys():
            raise TypeError(
                f"there is no keyword {key!r} here; the settings are {', '.join(Settings.__annotations__)}"
            )
        self.native = native = problem._compiled()
        self.problem = problem
        self.search = _native.Search(self.native, for_native({**settings, **own}, problem._position))
        progress = settings.get("progress")
        self.report: Callable[..., object] | None = progress and (
            lambda *fields: progress(_progress(native, fields))
        )

    def wrap(self, batch: _native.Batch) -> Iterator[S_co]:
        arguments = (self.problem, self.native, batch)
        return itertools.starmap(self.problem._kind, itertools.repeat(arguments, len(batch)))

    def each(self, listing: _native.Listing) -> Generator[S_co, None, None]:
        try:
            with self:
                while batch := listing.next_batch(self.report):
                    yield from self.wrap(batch)
        finally:
            # A traceback would keep it, and with it the search.
            del listing

    def __enter__(self) -> _Run[S_co]:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, _native.Halted):
            message, reason, partial_count, best, lower_bound = error.args
            solutions = [next(self.wrap(self.native.solution(positions))) for positions in best]
            lower_bound = lower_bound and _amount(self.native, lower_bound)
            raise Stopped(message, reason, partial_count, solutions, lower_bound) from None
