"""The answers to questions that only a puzzle has, and what all answers with a picture share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ._solutions import Placement


@dataclass(frozen=True, kw_only=True)
class _Drawn:
    _text: str = field(repr=False)
    _svg: str = field(repr=False)

    def svg(self) -> str:
        return self._svg

    def _repr_svg_(self) -> str:
        return self._svg

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True)
class Hint(_Drawn):
    """The fewest placed pieces that must go, and then one to place, or None if those that stay are a solution.

    It prints as the board after the move, which pastes back as a `board`.
    """

    lift: list[Placement]
    place: Placement | None


@dataclass(frozen=True)
class Challenge(_Drawn):
    """The pieces that are `given`, and the `pieces` of the only solution that has them.

    It prints as the starting position, which pastes back as a `board`.
    """

    given: list[Placement]
    pieces: list[Placement]
    difficulty: int


@dataclass(frozen=True)
class HeatMap(_Drawn):
    """Of the `total` solutions, how many have each piece on each of the `cells`. It prints each share in tenths."""

    total: int
    cells: dict[tuple[int, ...], dict[str, int]] = field(repr=False)


class Coverage(NamedTuple):
    """A collection of pieces, which solves so many `of` the puzzles, with from `least` to `most` tilings each."""

    pieces: dict[str, int]
    solvable: int
    of: int
    least: int
    most: int
