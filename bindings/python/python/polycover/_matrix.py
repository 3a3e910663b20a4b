"""Matrices from lists, numpy, scipy and pandas. Those are never imported: whoever has one has done so."""

import sys
from collections.abc import Hashable
from typing import Any, NamedTuple

from ._checks import listed, shown, whole

_MOST_WEIGHT = 2**32 - 1
_RULE = f"a cell is 0, 1 or a whole weight up to {_MOST_WEIGHT}"


class Rows(NamedTuple):
    """The columns of each row's filled cells, end to end. A weight above 1 has its row and its column."""

    columns: list[Hashable]
    filled: list[int]
    lengths: list[int]
    weights: list[tuple[int, int, int]]
    names: list[Any] | None = None


def read(matrix: Any) -> Rows:
    pandas, sparse, numpy = (sys.modules.get(name) for name in ("pandas", "scipy.sparse", "numpy"))
    if pandas and isinstance(matrix, pandas.DataFrame):
        return _of_array(numpy, matrix.to_numpy())._replace(
            columns=list(matrix.columns), names=list(matrix.index)
        )
    if sparse and sparse.issparse(matrix):
        return _of_sparse(numpy, matrix)
    if numpy and isinstance(matrix, numpy.ndarray):
        if numpy.ma.is_masked(matrix) if "numpy.ma" in sys.modules else False:
            raise ValueError("the matrix has masked cells")
        return _of_array(numpy, numpy.asarray(matrix))
    return _of_lists([listed(row, "a row of the matrix") for row in listed(matrix, "the matrix")])


def _weight(row: int, column: int, value: object) -> tuple[int, int, int]:
    try:
        return row, column, whole(value, "a weight", 1, _MOST_WEIGHT)
    except ValueError:
        raise ValueError(f"row {row}, column {column} of the matrix is {shown(value)}; {_RULE}") from None


def _check_dimensions(matrix: Any) -> None:
    if matrix.ndim != 2:
        raise ValueError(f"a matrix has two dimensions, and this has {matrix.ndim}")


def _of_lists(rows: list[list[Any]]) -> Rows:
    width = len(rows[0]) if rows else 0
    filled: list[int] = []
    lengths = []
    weights: list[tuple[int, int, int]] = []
    for number, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"row {number} of the matrix has {len(row)} cells, but the first has {width}")
        try:
            length = row.count(1)
            is_plain = length + row.count(0) == width
        except TypeError:
            raise ValueError(f"row {number} of the matrix has a missing value; {_RULE}") from None
        if not is_plain:
            weights += (
                _weight(number, column, cell) for column, cell in enumerate(row) if cell not in (0, 1)
            )
            row = [cell != 0 for cell in row]
            length = row.count(1)
        column = -1
        for _ in range(length):
            column = row.index(1, column + 1)
            filled.append(column)
        lengths.append(length)
    return Rows(list(range(width)), filled, lengths, weights)


def _of_array(numpy: Any, array: Any) -> Rows:
    _check_dimensions(array)
    if array.dtype.kind not in "biuf":
        return _of_lists(array.tolist())._replace(columns=list(range(array.shape[1])))
    # numpy finds the ones of a flat array of booleans many times as fast as those of any other.
    rows, columns = numpy.divmod(numpy.flatnonzero(array != 0), max(array.shape[1], 1))
    return _of_filled(numpy, array.shape, rows, columns, array[rows, columns])


def _of_sparse(numpy: Any, matrix: Any) -> Rows:
    _check_dimensions(matrix)
    own = matrix.tocsr(copy=True)
    own.sum_duplicates()
    own.eliminate_zeros()
    rows = numpy.repeat(numpy.arange(own.shape[0]), numpy.diff(own.indptr))
    return _of_filled(numpy, own.shape, rows, own.indices, own.data)


def _of_filled(numpy: Any, shape: tuple[int, int], rows: Any, columns: Any, values: Any) -> Rows:
    heavy = numpy.flatnonzero(values != 1)
    weights = list(map(_weight, *(part[heavy].tolist() for part in (rows, columns, values))))
    lengths = numpy.bincount(rows, minlength=shape[0]).tolist()
    return Rows(list(range(shape[1])), columns.tolist(), lengths, weights)
