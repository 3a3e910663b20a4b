"""A fast exact-cover solver, with adapters for polyform tiling and hole filling.

>>> Model.from_options({"first": ["a", "b"], "second": ["b"], "third": ["a"]}).count()
2
>>> Puzzle(board="6x10", pieces="pentominoes").count(distinct=True)
2339
"""

from . import _native
from ._answers import Challenge, Coverage, HeatMap, Hint
from ._files import Puzzle, Sudoku, example, examples, load, loads
from ._fill import Filling, Match, fill
from ._model import Model
from ._problem import Best, Problem, Stopped
from ._settings import Progress
from ._solutions import Brick, Grid, Move, Placement, Solution, Tiling

__version__ = _native.VERSION
__all__ = [
    "Best",
    "Brick",
    "Challenge",
    "Coverage",
    "Filling",
    "Grid",
    "HeatMap",
    "Hint",
    "Match",
    "Model",
    "Move",
    "Placement",
    "Problem",
    "Progress",
    "Puzzle",
    "Solution",
    "Stopped",
    "Sudoku",
    "Tiling",
    "example",
    "examples",
    "fill",
    "load",
    "loads",
]

# Tracebacks and pickles then have the public names, which outlast the private modules.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
