"""Filling the holes in a board with pieces from a table."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from . import _native
from ._answers import _Drawn
from ._checks import listed, whole


class Match(NamedTuple):
    """A piece in a hole, as cells (x, y): the hole's, the piece's in the table, and those that it fills."""

    hole: list[tuple[int, ...]]
    piece: list[tuple[int, ...]]
    placed: list[tuple[int, ...]]


@dataclass(frozen=True)
class Filling(_Drawn):
    """The most cells that can be filled, and how. It prints as letters, and shows as a picture in a notebook."""

    filled: int
    matches: list[Match]


def fill(
    board: Iterable[Iterable[int]], table: Iterable[Iterable[int]], *, flip: bool = False, loose: bool = False
) -> Filling:
    """Holes are the connected 0s of `board`, and pieces the connected 1s of `table`. A piece may be turned.

    `flip` allows mirror images, and `loose` lets a piece lie inside a larger hole.
    """
    record, text, svg = _native.fill(_grid(board, "board"), _grid(table, "table"), bool(flip), bool(loose))
    answer = json.loads(record)
    matches = [
        Match(*([tuple(cell) for cell in match[key]] for key in Match._fields)) for match in answer["matches"]
    ]
    return Filling(answer["filled"], matches, _text=text, _svg=svg)


def _grid(rows: Iterable[Iterable[int]], name: str) -> list[list[int]]:
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    return [
        [whole(cell, f"a cell of {name}", 0, 1) for cell in listed(row, f"a row of {name}")]
        for row in listed(rows, name)
    ]
