"""A Python program, and pickles, that every release must accept."""

import pickle
from pathlib import Path

import pytest

import polycover

HERE = Path(__file__).parent


def test_the_interface_keeps_its_shape(tmp_path):
    model = polycover.Model(primary=["a", "b"], secondary=["x"], bounds={"b": (1, 2)})
    assert model.add(items=["a", "b"], colours={"x": "red"}, cost=5, name="first") == "first"
    assert model.add(["b"]) == 1 and model.option("first") == {"a": None, "b": None, "x": "red"}
    settings = {"strategy": "bitset", "symmetry": False, "threads": 1, "time_limit": 60, "tick_limit": 10**9}
    settings |= {"memory_limit": 10**9, "force": ["first"], "exclude": [1], "progress": print}
    assert model.count(distinct=False, checkpoint=tmp_path / "saved", **settings) == 1
    solution = model.solve(seed=1, **settings)
    assert (solution.options, solution.positions, solution.cost, list(solution), len(solution)) == (
        ["first"],
        [0],
        5,
        ["first"],
        1,
    )
    assert [*model.solutions(**settings), next(model.samples(seed=1, **settings))] == model.best(
        limit=3, **settings
    ) * 2
    assert model.reason() is None and "x0" in model.export("lp") and isinstance(solution, polycover.Solution)
    shared = {"secondary": [1], "bounds": {0: 1}, "costs": [2]}
    assert polycover.Model.from_options(options=[[0, 1]], primary=[0], **shared).best()[0].cost == 2
    assert polycover.Model.from_matrix(matrix=[[1, 1]], **shared).count() == 1

    puzzle = polycover.Puzzle(board="1x3", pieces="I2", labels="a b c", leave=["a"])
    tiling = puzzle.solve()
    assert tiling.pieces == [polycover.Placement(name="I2", cells=[(1, 0), (2, 0)])] and tiling.svg()
    assert isinstance(tiling, polycover.Tiling) and puzzle.count(distinct="rotations") == 1
    grid = polycover.Sudoku(grid=[[1, 2, 3, 4], [3, 4, 1, 2], [2, 1, 4, 3], [4, 3, 2, 0]]).solve()
    assert isinstance(grid, polycover.Grid) and (grid.grid[-1], grid.rows[0]) == ("1", "1234")
    with pytest.warns(UserWarning):
        burrtools = polycover.load(
            path=HERE / "designs" / "two.xmpuzzle", format="xmpuzzle", header=False, problem=2, leave=()
        )
    assert isinstance(burrtools, polycover.Puzzle) and isinstance(
        polycover.loads(data="a\na"), polycover.Problem
    )
    assert polycover.example(name="queens").count() == 92 and "soma" in polycover.examples()
    filling = polycover.fill(board=[[0]], table=[[1]], flip=True, loose=True)
    assert isinstance(filling, polycover.Filling) and filling.filled == 1 and filling.svg()
    assert filling.matches == [polycover.Match(hole=[(0, 0)], piece=[(0, 0)], placed=[(0, 0)])]
    with pytest.raises(polycover.Stopped) as caught:
        polycover.example("pentominoes").count(tick_limit=0)
    stop = caught.value
    assert (stop.reason, stop.partial_count, stop.best, stop.lower_bound) == ("ticks", 0, [], None)
    assert polycover.Progress._fields[:6] == (
        "elapsed",
        "share",
        "remaining",
        "solutions",
        "best_cost",
        "lower_bound",
    )


def test_pickles_keep_opening():
    model, solution, tiling, grid, example, filling = pickle.loads((HERE / "python.pickle").read_bytes())
    assert (model.count(), model.option("first"), solution.options, solution.cost) == (
        2,
        {"a": None, ("x", 1): "red"},
        ["first"],
        5,
    )
    assert (tiling.pieces[0].cells, grid.grid, example.count(), filling.filled) == (
        [(0, 0), (1, 0)],
        "1234341221434321",
        92,
        1,
    )
