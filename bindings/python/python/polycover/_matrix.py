"""Matrices of 0 and 1 from lists, numpy, scipy and pandas. Those are never imported: whoever has one has done so."""

import sys
from collections.abc import Hashable
from typing import Any, NamedTuple

from ._checks import listed, shown


class Rows(NamedTuple):
    """The columns of each row's ones, end to end."""

    columns: list[Hashable]
    ones: list[int]
    lengths: list[int]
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


def _fault(row: int, column: int, value: object) -> ValueError:
    return ValueError(f"row {row}, column {column} of the matrix is {shown(value)}; a cell is 0 or 1")


def _check_dimensions(matrix: Any) -> None:
    if matrix.ndim != 2:
        raise ValueError(f"a matrix has two dimensions, and this has {matrix.ndim}")


def _of_lists(rows: list[list[Any]]) -> Rows:
    width = len(rows[0]) if rows else 0
    ones: list[int] = []
    lengths = []
    for number, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"row {number} of the matrix has {len(row)} cells, but the first has {width}")
        try:
            length = row.count(1)
            is_sound = length + row.count(0) == width
        except TypeError:
            raise ValueError(f"row {number} of the matrix has a missing value; a cell is 0 or 1") from None
        if not is_sound:
            raise next(_fault(number, column, cell) for column, cell in enumerate(row) if cell not in (0, 1))
        column = -1
        for _ in range(length):
            column = row.index(1, column + 1)
            ones.append(column)
        lengths.append(length)
    return Rows(list(range(width)), ones, lengths)


def _of_array(numpy: Any, array: Any) -> Rows:
    _check_dimensions(array)
    if array.dtype.kind not in "biuf":
        return _of_lists(array.tolist())._replace(columns=list(range(array.shape[1])))
    # numpy finds the ones of a flat array of booleans many times as fast as those of any other.
    rows, columns = numpy.divmod(numpy.flatnonzero(array != 0), max(array.shape[1], 1))
    return _of_ones(numpy, array.shape, rows, columns, array[rows, columns])


def _of_sparse(numpy: Any, matrix: Any) -> Rows:
    _check_dimensions(matrix)
    own = matrix.tocsr(copy=True)
    own.sum_duplicates()
    own.eliminate_zeros()
    rows = numpy.repeat(numpy.arange(own.shape[0]), numpy.diff(own.indptr))
    return _of_ones(numpy, own.shape, rows, own.indices, own.data)


def _of_ones(numpy: Any, shape: tuple[int, int], rows: Any, columns: Any, values: Any) -> Rows:
    for wrong in numpy.flatnonzero(values != 1)[:1]:
        raise _fault(rows[wrong], columns[wrong], values[wrong].item())
    return Rows(list(range(shape[1])), columns.tolist(), numpy.bincount(rows, minlength=shape[0]).tolist())
