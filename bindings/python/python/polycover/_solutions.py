"""Solutions in their problems' own terms."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from . import _native
from ._checks import shown


class Owner(Protocol):
    def _cost(self, solution: Solution) -> float: ...
    def _restore(self, positions: list[int]) -> Solution: ...
    def _restore_bricks(self, bricks: list[tuple[str, tuple[int, ...], tuple[int, ...]]]) -> Solution: ...


class Solution(_native.Found):
    """A set of options that solves a problem. It iterates over their names."""

    __slots__ = ()

    _owner: Owner

    @property
    def cost(self) -> float:
        """An int where the costs are whole."""
        return self._owner._cost(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.options)

    def __len__(self) -> int:
        return len(self.positions)

    def __bool__(self) -> bool:
        """True even with no options, so that `if problem.solve():` tells whether there is a solution."""
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution) or type(other) is not type(self):
            return NotImplemented
        return self._numbers() == other._numbers() and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(tuple(self._numbers()))

    def _meaning(self) -> object:
        return self.options

    def __repr__(self) -> str:
        return f"<Solution options={shown(self.options)} cost={self.cost}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._owner._restore, (self.positions,)


class Placement(NamedTuple):
    """One copy of a piece, on cells in the board's coordinates."""

    name: str
    cells: list[tuple[int, ...]]


def placement(piece: dict[str, Any]) -> Placement:
    """From its form in JSON."""
    return Placement(piece["name"], [tuple(cell) for cell in piece.get("cells", [])])


class Brick(NamedTuple):
    """One copy of a rectangle or a brick: its cell with the least coordinates, and its sides along the same axes."""

    name: str
    at: tuple[int, ...]
    size: tuple[int, ...]


class Move(NamedTuple):
    """Some of a tiling's `pieces`, by position, slide `by` a vector, or go `away` along one. The other is None."""

    pieces: list[int]
    by: tuple[int, ...] | None
    away: tuple[int, ...] | None


class Tiling(Solution):
    """A puzzle's solution. It prints as letters, and shows as a picture in a notebook."""

    __slots__ = ()

    @property
    def pieces(self) -> list[Placement]:
        """Every copy on the board, those that it came with included. Past 16 million cells, none has `cells`."""
        return [placement(piece) for piece in json.loads(self._native.json(self))["pieces"]]

    @property
    def bricks(self) -> list[Brick]:
        """Those of the copies that are rectangles or bricks."""
        return [Brick(name, tuple(at), tuple(size)) for name, at, size in self._native.bricks(self)]

    @property
    def moves(self) -> list[Move] | None:
        """Straight slides that take a solid of cubes apart, or None if there are none. Each call searches for them."""
        record = self._native.json_with_moves(self)
        if record is None:
            return None
        moves = json.loads(record)["moves"]
        return [
            Move(own["pieces"], *(tuple(own.get(key, ())) or None for key in ("by", "away"))) for own in moves
        ]

    @property
    def level(self) -> list[int] | None:
        """How many of those moves each parting takes. The first is the fewest possible."""
        record = self._native.json_with_moves(self)
        return None if record is None else list(json.loads(record)["level"])

    def svg(self) -> str:
        return self._native.svg(self)

    def _repr_svg_(self) -> str:
        return self.svg()

    def _meaning(self) -> object:
        return self.pieces if self._native.has_model() else self.bricks

    def __reduce__(self) -> tuple[Any, ...]:
        if self._native.has_model():
            return super().__reduce__()
        return self._owner._restore_bricks, ([tuple(brick) for brick in self.bricks],)

    def __str__(self) -> str:
        return self._native.text(self)

    def __repr__(self) -> str:
        return f"<Tiling pieces={shown([piece.name for piece in self.pieces])} cost={self.cost}>"


class Grid(Solution):
    """A sudoku's solution. It prints in the form that the sudoku came in."""

    __slots__ = ()

    @property
    def grid(self) -> str:
        """The rows joined, with one symbol for each cell."""
        return str(json.loads(self._native.json(self))["grid"])

    @property
    def rows(self) -> list[str]:
        grid = self.grid
        side = math.isqrt(len(grid))
        return [grid[start : start + side] for start in range(0, len(grid), side)]

    def _meaning(self) -> object:
        return self.grid

    def __str__(self) -> str:
        return self._native.text(self)

    def __repr__(self) -> str:
        return f"<Grid {self.grid}>"
