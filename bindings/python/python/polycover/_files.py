"""Problems that the library reads from text: files, bundled examples and puzzles."""

from __future__ import annotations

import json
import os
import random
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import _native
from ._answers import Challenge, Coverage, HeatMap, Hint
from ._checks import listed, shown, text, whole
from ._problem import Problem, _Run
from ._settings import MOST, Settings, for_native
from ._solutions import Grid, Solution, Tiling, placement

if TYPE_CHECKING:
    from typing_extensions import Unpack

T = TypeVar("T")
S_co = TypeVar("S_co", bound=Solution, covariant=True)
_PICKLE_VERSION = 2


class _Source(NamedTuple):
    name: str
    data: bytes | None
    format: str | None = None
    header: bool | None = None
    problem: int | None = None
    leave: tuple[str, ...] = ()


class _Read(Problem[S_co]):
    """Its options' names are their positions. It pickles as its text."""

    _source: _Source
    _problem: _native.Problem
    _names: list[Any] = []  # noqa: RUF012 (it stays empty)

    def _compiled(self) -> _native.Problem:
        return self._problem

    def __repr__(self) -> str:
        leave = f" leave={list(self._source.leave)}" if self._source.leave else ""
        return f"<{type(self).__name__.lstrip('_')} {self._source.name}{leave}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (_PICKLE_VERSION, *self._source)


class _File(_Read[Solution]):
    _kind = Solution

    def __repr__(self) -> str:
        items, options = self._problem.size()
        return f"<Problem {self._source.name} items={items} options={options}>"


class Sudoku(_Read[Grid]):
    """A sudoku of side 4, 6, 8, 9, 12, 16 or 25, as text in any usual form or as rows of numbers with 0 for a blank."""

    _kind = Grid

    def __init__(self, grid: str | Iterable[Iterable[int]]) -> None:
        if not isinstance(grid, str):
            rows = [
                [whole(cell, "a cell", 0, 25) for cell in listed(row, "a row")]
                for row in listed(grid, "a grid")
            ]
            grid = "\n".join(" ".join(map(str, row)) for row in rows)
        self._source = _Source("grid", grid.encode(), "sudoku")
        self._problem = _native.Problem(*self._source)


class Puzzle(_Read[Tiling]):
    """A board and pieces to tile it with. The keywords are the keys of a puzzle file.

    `piece` and `group` are lists of dicts with their keys. A count may also be a pair of the fewest and the most
    copies, and a total may be None for any.
    `leave` takes the cells with these labels off the board.

    `hint`, `challenges`, `smallest` and `collections` take many runs. Their `time_limit` is for all together, and they
    take no `force` or `exclude`.
    """

    _kind = Tiling

    def __init__(
        self, board: Any, pieces: str | None = None, *, leave: Iterable[str] = (), **keys: Any
    ) -> None:
        keys = {"board": board, "pieces": pieces, **keys}
        lines = [f"{_toml(key)} = {_toml(value, key)}" for key, value in keys.items() if value is not None]
        name = " ".join(f"{key}={shown(keys[key])}" for key in ("board", "pieces") if keys[key] is not None)
        self._source = _Source(name, "\n".join(lines).encode(), "puzzle", leave=_labels(leave))
        self._problem = _native.Problem(*self._source)
        for warning in self._problem.warnings():
            warnings.warn(warning, stacklevel=2)

    def heat_map(self, **settings: Unpack[Settings]) -> HeatMap:
        """How many solutions cover each cell, and with what."""
        with _Run(self, settings) as run:
            total, cells, letters, svg = run.search.cell_odds(run.report)
        return HeatMap(total, {tuple(cell): dict(pieces) for cell, pieces in cells}, _text=letters, _svg=svg)

    def hint(self, **settings: Unpack[Settings]) -> Hint | None:
        """A move from the pieces that the board comes with, or None if there is no solution even without them."""
        answer = self._ask(settings, _native.Question.hint)
        if answer is None:
            return None
        move = json.loads(answer[0])
        lift = [placement(piece) for piece in move["lift"]]
        return Hint(lift, move["place"] and placement(move["place"]), _text=answer[1], _svg=answer[2])

    def challenges(
        self,
        limit: int = 1,
        *,
        seed: int | None = None,
        loose: int | None = None,
        **settings: Unpack[Settings],
    ) -> list[Challenge]:
        """So many starting positions with exactly one solution each, from easy to hard; none if there is no solution.

        With `loose`, just that many pieces are left to place. If too few can be found, this raises Stopped.
        """
        arguments = (
            whole(limit, "limit", 0, 2**32 - 1),
            random.getrandbits(64) if seed is None else whole(seed, "seed", 0, MOST),
            None if loose is None else whole(loose, "loose", 1, 2**32 - 1),
        )
        made = []
        for record, board, svg in self._ask(settings, _native.Question.challenges, *arguments):
            fields = json.loads(record)
            given, pieces = ([placement(piece) for piece in fields[key]] for key in ("given", "pieces"))
            made.append(Challenge(given, pieces, fields["difficulty"], _text=board, _svg=svg))
        return sorted(made, key=lambda challenge: challenge.difficulty)

    def smallest(
        self, board: str, *, n: str | range | None = None, **settings: Unpack[Settings]
    ) -> list[str]:
        """Of boards such as "1..20x1..20", or "nx2n" with `n`, those of least area that the pieces tile."""
        return self._ask(settings, _native.Question.smallest, text(board, "board"), _values(n))

    def collections(
        self,
        board: str | None = None,
        *,
        n: str | range | None = None,
        leave: Iterable[str] = (),
        **settings: Unpack[Settings],
    ) -> list[Coverage]:
        """Each collection of the pieces that solves some puzzle of a family.

        The family has boards as for `smallest`, or it leaves out a label from each list in `leave`, such as
        ["Jan..Dec", "1..31"], in place of any that this puzzle leaves out.
        """
        if board is None and n is not None:
            raise ValueError('n needs a board such as "nx2n"')
        lists = [text(labels, "a list in leave") for labels in listed(leave, "leave")]
        arguments = (None if board is None else text(board, "board"), _values(n), lists)
        name, data, format, header, problem, _ = self._source
        native = _native.Problem(name, data, format, header, problem, None) if lists else None
        rows = self._ask(settings, _native.Question.collections, *arguments, native=native)
        return [Coverage({name: copies for name, copies in row[0] if copies}, *row[1:]) for row in rows]

    def _ask(
        self,
        settings: Mapping[str, Any],
        question: Callable[..., T],
        *arguments: object,
        native: _native.Problem | None = None,
    ) -> T:
        for key in settings.keys() & {"force", "exclude"}:
            raise TypeError(f"there is no keyword {key!r} here; draw pieces on the board instead")
        with _Run(self, settings) as run:
            asked = _native.Question(native or self._problem, for_native(settings, self._position))
            return question(asked, *arguments, run.report)


def _values(n: str | range | None) -> str | None:
    if isinstance(n, range) and n.step == 1:
        return f"{n.start}..{n.stop - 1}"
    if n is None or isinstance(n, str):
        return n
    raise ValueError(f'n must be a range with a step of 1, or a text such as "1..8", not {shown(n)}')


def _toml(value: Any, key: str = "") -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if key == "count" and isinstance(value, (tuple, list)) and len(value) == 2:
        value = "..".join("" if end is None else str(end) for end in value)
    if key.endswith("_totals") and isinstance(value, (tuple, list)):
        value = ["?" if total is None else total for total in value]
    if isinstance(value, (str, bool)):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Integral):
        return str(whole(value, key or "a number", -(2**63), 2**63 - 1))
    if isinstance(value, Mapping):
        fields = (
            f"{_toml(text(name, 'a key'))} = {_toml(own, name)}"
            for name, own in value.items()
            if own is not None
        )
        return "{ " + ", ".join(fields) + " }"
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return "[" + ", ".join(map(_toml, value)) + "]"
    raise ValueError(f"{key or 'a puzzle'} cannot have {shown(value)}")


def _labels(leave: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, listed(leave, "leave")))


def _open(source: _Source, warns: bool = True) -> Problem[Any]:
    native = _native.Problem(*source)
    kind: type[_Read[Any]] = (
        Puzzle if native.is_puzzle() else Sudoku if native.format() == "sudoku" else _File
    )
    problem = kind.__new__(kind)
    problem._source, problem._problem = source, native
    for warning in native.warnings() if warns else ():
        warnings.warn(warning, stacklevel=3)
    return problem


def _unpickle(version: int, *fields: Any) -> Problem[Any]:
    """Pickles name this function, so it stays where it is."""
    if version > _PICKLE_VERSION:
        raise ValueError("this problem was pickled by a later release of polycover")
    source = _Source(*fields)
    if version == 1 and source.data is not None:
        source = source._replace(data=_migrated(source.data))
    return _open(source, warns=False)


def _migrated(data: bytes) -> bytes:
    """In version 1, UTF-16 needed no mark, and an array in a `shape` was always a list of cells."""
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    if 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        return _native.migrate_shapes(data.decode(encoding)).encode()
    except UnicodeDecodeError:
        return data


def _source(
    name: str, data: bytes, format: str | None, header: bool | None, problem: int | None, leave: Iterable[str]
) -> _Source:
    number = None if problem is None else whole(problem, "problem", 1, 2**32 - 1)
    format = None if format is None else text(format, "format")
    return _Source(name, data, format, None if header is None else bool(header), number, _labels(leave))


def load(
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    header: bool | None = None,
    problem: int | None = None,
    leave: Iterable[str] = (),
) -> Problem[Any]:
    """Reads a file in any format that the command reads, with its flags as keywords.

    A puzzle or a BurrTools file gives a Puzzle, and a sudoku a Sudoku.
    """
    if not isinstance(path, (str, os.PathLike)):
        raise ValueError(f"path must be a path, not {shown(path)}; `loads` reads a file's content")
    with open(path, "rb") as file:
        data = file.read()
    return _open(_source(os.fsencode(path).decode(errors="replace"), data, format, header, problem, leave))


def loads(
    data: str | bytes,
    *,
    format: str | None = None,
    header: bool | None = None,
    problem: int | None = None,
    leave: Iterable[str] = (),
) -> Problem[Any]:
    """The same as `load`, from a file's content."""
    return _open(
        _source(
            "text",
            data if isinstance(data, bytes) else text(data, "data").encode(),
            format,
            header,
            problem,
            leave,
        )
    )


def examples() -> dict[str, str]:
    """The names that `example` takes, each with a summary."""
    return {name: summary for name, summary, _ in _native.examples() if name not in ("boardcover", "fill")}


def example(name: str, *, leave: Iterable[str] = ()) -> Problem[Any]:
    """A bundled problem."""
    return _open(_Source(text(name, "name"), None, leave=_labels(leave)))
