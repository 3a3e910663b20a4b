"""Pickles that earlier releases wrote."""

import pickle
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[3] / "tests" / "compat"


def unpickled(name):
    return pickle.loads((SAMPLES / name).read_bytes())


@pytest.mark.parametrize("version", [1, 2])
def test_every_kind_of_object_keeps_opening(version):
    model, solution, tiling, grid, example, filling = unpickled(f"python-{version}.pickle")
    assert (model.count(), model.option("first")) == (2, {"a": None, ("x", 1): "red"})
    assert (solution.options, solution.cost) == (["first"], 5)
    assert (tiling.pieces[0].cells, grid.grid) == ([(0, 0), (1, 0)], "1234341221434321")
    assert (example.count(), filling.filled) == (92, 1)


def test_texts_of_version_1_keep_their_meaning():
    """They are dominoes given as `[[1, 1], [1, 0]]`, a matrix that begins `0,1`, and UTF-16 with no mark."""
    assert [problem.count() for problem in unpickled("python-1-readings.pickle")] == [3, 2, 2]


def test_a_packing_with_no_model_keeps_opening():
    packing = unpickled("python-2-bricks.pickle")
    assert packing.bricks == [("20000x30000", (0, 0), (30000, 20000))]
    assert (packing.pieces[0].cells, packing.cost) == ([], 20000)
    assert pickle.loads(pickle.dumps(packing)) == packing
    with pytest.raises(ValueError, match="bricks"):
        _ = packing.positions


def test_a_model_with_weights_keeps_opening():
    model = unpickled("python-2-weights.pickle")
    assert (model.count(), model.weights("long"), model.best()[0].cost) == (3, {"hours": 8}, 0.1)


def test_the_answers_to_questions_keep_opening():
    hint, challenge, heat, coverage, best, lock, move, symmetric = unpickled("python-2-answers.pickle")
    assert (hint.lift, hint.place) == ([("I2", [(1, 0), (2, 0)])], ("I2", [(0, 0), (1, 0)]))
    assert (str(hint).strip(), hint.svg()[:4]) == ("II..", "<svg")
    assert (challenge.given, len(challenge.pieces)) == ([("I2", [(1, 0), (1, 1)])], 3)
    assert (heat.total, heat.cells[0, 0]) == (3, {"I2": 3})
    assert coverage == ({"I2": 3}, 1, 1, 3, 3)
    assert ([solution.cost for solution in best], best.lower_bound) == ([2.75, 3], None)
    assert (lock.level[0], move.pieces, move.by) == (5, [3], (0, -1, 0))
    assert symmetric.count() == 120
