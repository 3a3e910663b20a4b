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


def test_odds_limits_and_conflicts_match_a_listing():
    rng, conflicts = random.Random(2), 0
    for _ in range(150):
        options = {f"o{number}": rng.sample(range(5), rng.randint(1, 3)) for number in range(7)}
        exclude = rng.sample(list(options), 1)

        def covers(items, options=options, exclude=exclude):
            names = [name for name in options if name not in exclude]
            sets = (own for size in range(6) for own in itertools.combinations(names, size))
            return [
                own for own in sets if all(sum(item in options[name] for name in own) == 1 for item in items)
            ]

        model, solutions = polycover.Model.from_options(options, primary=range(5)), covers(range(5))
        assert model.counts_by_option(exclude=exclude) == {
            name: sum(name in own for own in solutions) for name in options
        }
        assert model.count(limit=2, exclude=exclude) == min(2, len(solutions))
        conflict = model.conflict(exclude=exclude)
        assert (conflict is None) == bool(solutions)
        if conflict:
            assert not covers(conflict)
            assert all(covers(set(conflict) - {item}) for item in conflict)
            assert "exhaustive" not in model.reason(exclude=exclude)
            conflicts += 1
    assert conflicts > 20


def test_a_conflict_that_is_cut_short_is_not_returned_as_minimal():
    with pytest.raises(polycover.Stopped) as stop:
        Puzzle("21x21", "I2:any").conflict(tick_limit=1_000_000)
    assert stop.value.reason == "ticks"
    assert len(stop.value.conflict) > 400


def test_a_heat_map_has_counts_and_a_picture():
    heat = Puzzle("1x3", "I2", gaps=True).heat_map()
    assert (heat.total, heat.cells) == (2, {(0, 0): {"I2": 1}, (1, 0): {"I2": 2}, (2, 0): {"I2": 1}})
    assert str(heat) == "I2\n5*5"
    assert ">50<" in heat.svg()


def test_a_gap_leaves_a_true_lower_bound():
    rng = random.Random(3)
    options = [rng.sample(range(60), 4) for _ in range(900)] + [[item] for item in range(60)]
    model = polycover.Model.from_options(options, costs=[rng.randint(100, 900) / 4 for _ in options])
    near, least = model.best(1, gap=0.9, threads=1), model.best(1)
    assert least.lower_bound is None
    assert 0.1 * near[0].cost <= near.lower_bound <= least[0].cost <= near[0].cost
    with pytest.raises(ValueError, match="share"):
        model.best(1, gap=5)


def test_a_separable_solid_has_moves():
    lock = polycover.example("lock")
    tiling = lock.solve(separable=True)
    assert tiling.level[0] == 5
    assert [move.away is None for move in tiling.moves[:5]] == [True] * 4 + [False]
    assert sum(map(abs, tiling.moves[0].by)) == 1
    assert lock.count(separable=True, distinct=True) == 1
    cage = Puzzle("3x3x3", "I1", piece=[{"name": "cage", "shape": "###/###/###//###/#.#/###//###/###/###"}])
    assert cage.solve().moves is None
    assert list(cage.solutions(separable=True)) == []
    assert "apart" in cage.reason(separable=True)
    with pytest.raises(ValueError, match="cubes"):
        Puzzle("1x2", "I2").solve(separable=True)
