import itertools
import pickle
import random

import pytest

import polycover
from polycover import Puzzle


def test_a_hint_lifts_as_few_as_a_listing_shows():
    pieces = "L3,L4,T4,P5"
    cleared = Puzzle("4x4", pieces)
    tilings = [tiling.pieces for tiling in cleared.solutions()]
    letters = dict(zip(pieces.split(","), "LATP", strict=True))
    rng, lifted = random.Random(1), set()
    for _ in range(60):
        rows, placed = [["."] * 4 for _ in range(4)], []
        for index in range(4):
            piece = rng.choice(tilings)[index]
            if all(rows[y][x] == "." for x, y in piece.cells):
                placed.append(piece)
                for x, y in piece.cells:
                    rows[y][x] = letters[piece.name]
        hint = Puzzle("/".join(map("".join, rows)), pieces).hint()
        assert len(hint.lift) == min(sum(piece not in tiling for piece in placed) for tiling in tilings)
        after = [piece for piece in [*placed, hint.place] if piece and piece not in hint.lift]
        assert any(all(piece in tiling for piece in after) for tiling in tilings)
        assert Puzzle(str(hint), pieces).count() > 0
        lifted.add(len(hint.lift))
    assert {0, 1} <= lifted
    assert Puzzle(".II", "I2:any").hint() is None


def test_challenges_repeat_and_have_one_solution():
    puzzle = Puzzle("4x15", "pentominoes")
    made = puzzle.challenges(3, seed=1, loose=5)
    assert made == puzzle.challenges(3, seed=1, loose=5) == pickle.loads(pickle.dumps(made))
    assert all(a.difficulty <= b.difficulty for a, b in itertools.pairwise(made))
    for challenge in made:
        (only,) = Puzzle(str(challenge), "pentominoes").solutions()
        assert len(challenge.given) == 7 and sorted(only.pieces) == sorted(challenge.pieces)
    assert Puzzle("3x3", "I2:any").challenges(2) == []
    with pytest.raises(polycover.Stopped):
        Puzzle("2x2", "I2:any").challenges(5)


def test_the_time_limit_is_for_all_runs_together():
    with pytest.raises(polycover.Stopped) as stop:
        Puzzle("6x10", "pentominoes").challenges(10**6, time_limit=0.2)
    assert stop.value.reason == "time"


def test_families():
    puzzle = Puzzle("1x1", "I2:any,O4:0..1")
    assert puzzle.smallest("nx3n", n=range(1, 9)) == ["2x6"]
    assert puzzle.smallest("1x3") == []
    assert puzzle.collections("2x1..2") == [
        ({"O4": 1}, 1, 2, 0, 1),
        ({"I2": 1}, 1, 2, 0, 1),
        ({"I2": 2}, 1, 2, 0, 2),
    ]
    dated = polycover.example("calendar", leave=["Dec", "25"])
    assert [row[1:] for row in dated.collections(leave=["Dec", "25"])] == [(1, 1, 92, 92)]
    for bad in [{"board": "nxn"}, {"board": "nxn", "n": range(5)}, {"board": "nxn", "n": [1]}, {"board": 4}]:
        with pytest.raises(ValueError):
            puzzle.smallest(**bad)
    with pytest.raises(TypeError):
        puzzle.hint(force=[0])
