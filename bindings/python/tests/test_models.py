import itertools
import math
import pickle
import random

import numpy
import pandas
import pytest
import scipy.sparse

import polycover
from polycover import Model, Puzzle


def random_model(rng):
    """A model, and its solutions' costs by brute force."""
    primary, secondary = [0, "1", (2,), frozenset([3])], [None, 1]
    bounds = {item: rng.choice([(1, 1), (1, 1), (0, 2), (2, 3)]) for item in primary}
    model, options = Model(primary, secondary, bounds), {}
    for position in range(rng.randrange(11)):
        items = rng.sample(primary, rng.randint(1, 2))
        colours = {item: rng.choice([None, 0, "0", ()]) for item in rng.sample(secondary, rng.randrange(3))}
        cost = rng.randint(-5, 5)
        options[model.add(items, colours, cost, name=rng.choice([None, ("n", position)]))] = (
            items,
            colours,
            cost,
        )
        assert model.option(list(options)[-1]) == dict.fromkeys(items) | colours

    def is_solution(names):
        covers = [item for name in names for item in options[name][0]]
        paints = [
            [options[name][1][item] for name in names if item in options[name][1]] for item in secondary
        ]
        agree = all(len(own) < 2 or (None not in own and len(set(own)) == 1) for own in paints)
        return agree and all(low <= covers.count(item) <= high for item, (low, high) in bounds.items())

    subsets = (names for size in range(len(options) + 1) for names in itertools.combinations(options, size))
    return model, {names: sum(options[name][2] for name in names) for names in subsets if is_solution(names)}


def test_every_question_matches_brute_force():
    solvable = 0
    for seed in range(300):
        model, expected = random_model(random.Random(seed))
        model = pickle.loads(pickle.dumps(model)) if seed % 2 else model
        assert model.count() == len(expected)
        assert {tuple(solution): solution.cost for solution in model.solutions()} == expected
        assert [solution.cost for solution in model.best(3)] == sorted(expected.values())[:3]
        assert bool(model.solve()) == bool(expected) == (model.reason() is None)
        assert all(tuple(drawn) in expected for drawn in itertools.islice(model.samples(seed), 3))
        for name in list(itertools.chain(*expected))[:1]:
            assert model.count(force=[name]) == sum(name in names for names in expected)
            assert model.count(exclude=[name], strategy="sparse:first") == sum(
                name not in names for names in expected
            )
            assert pickle.loads(pickle.dumps(model.solve())) == model.solve()
            solvable += 1
    assert solvable > 50


def test_objects_come_back_as_they_went_in():
    item, name = object(), ["not", "hashable"]
    model = Model([item, "\ud800", 1, "1"])
    model.add([item, "\ud800", 1, "1"], name=name)
    assert model.solve(force=[name]).options[0] is name and next(iter(model.option(name))) is item


def test_an_option_that_is_refused_leaves_no_trace():
    model = Model(["a"])
    for items, cost in [(["a", "a"], 0), (["a"], 2**60), (["b"], 0)]:
        with pytest.raises(ValueError):
            model.add(items, cost=cost)
    assert (model.count(), model.add(["a"]), model.count()) == (0, 0, 1)


ROWS = [[1, 0, 0], [0, 1, 1], [0, 0, 0], [1, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    "matrix",
    [
        ROWS,
        tuple(map(tuple, ROWS)),
        *(numpy.array(ROWS, dtype=kind) for kind in (bool, "uint8", float, object)),
        numpy.asfortranarray(ROWS),
        scipy.sparse.csc_array(ROWS),
        scipy.sparse.coo_matrix(
            ([1, 1, 1, 0, 1, 1, 2, -1], ([0, 1, 1, 2, 3, 3, 4, 4], [0, 1, 2, 0, 0, 1, 2, 2]))
        ),
        pandas.DataFrame(ROWS),
        pandas.DataFrame(ROWS, dtype="Int64"),
    ],
)
def test_every_kind_of_matrix_gives_the_same_model(matrix):
    assert sorted(solution.options for solution in Model.from_matrix(matrix).solutions()) == [[0, 1], [3, 4]]
    assert Model.from_matrix(matrix, secondary=[2], costs=numpy.arange(5.0)).best(2)[1].options == [3]


def test_a_frame_keeps_its_labels():
    frame = pandas.DataFrame(ROWS, index=list("vwxyz"), columns=list("abc"))
    costs = pandas.Series([1, 1, 9], index=list("zyv"))
    assert Model.from_matrix(frame, bounds={"c": (1, 2)}, costs=costs).best()[0].options == ["y", "z"]


def test_a_count_is_exact_at_any_size():
    assert Model.from_options([[item] for item in range(15_000) for _ in range(2)]).count() == 2**15_000


def test_a_stop_keeps_what_it_had(endless):
    with pytest.raises(polycover.Stopped) as caught:
        endless.count(tick_limit=50_000_000, strategy="bitset")
    stop = pickle.loads(pickle.dumps(caught.value))
    assert stop.reason == "ticks" and stop.partial_count > 0
    with pytest.raises(polycover.Stopped):
        list(endless.solutions(tick_limit=5_000_000))
    with pytest.raises(polycover.Stopped) as caught:
        Puzzle("20x20", "X5:any", gaps=True).best(tick_limit=100_000_000)
    assert caught.value.lower_bound <= caught.value.best[0].cost


def test_a_checkpoint_resumes(tmp_path):
    puzzle = polycover.example("pentominoes")
    with pytest.raises(polycover.Stopped):
        puzzle.count(tick_limit=10_000_000, checkpoint=tmp_path / "saved")
    assert (tmp_path / "saved").exists() and puzzle.count(checkpoint=tmp_path / "saved") == 9356


def test_files_and_examples_load_and_pickle(tmp_path):
    (tmp_path / "rows.csv").write_bytes("1,0\r\n0,1\r\n".encode("utf-16"))
    problems = [polycover.example(name) for name in polycover.examples()] + [
        polycover.load(tmp_path / "rows.csv")
    ]
    for problem in [
        *problems,
        Puzzle(numpy.array([[0, 0], [1, 0]]), piece=[{"name": '"\\', "shape": {(5, 5)}, "count": (1, None)}]),
    ]:
        copy, solution = pickle.loads(pickle.dumps((problem, problem.solve())))
        assert repr(copy) == repr(problem) and (solution is None) == (copy.reason() is not None)
        assert not hasattr(solution, "pieces") or solution._repr_svg_().startswith("<svg")
    with pytest.warns(UserWarning, match="never chosen"):
        assert polycover.loads("a | x\na\nx\n").option(0) == {"a": None}


ONE = Model.from_options([["a"]])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Model("ab"), "must be a list"),
        (lambda: Model([1, 1.0]), "declared twice"),
        (lambda: Model([[]]), "hashable"),
        (lambda: Model(["a"], bounds={"b": 1}), "no primary item"),
        (lambda: Model(["a"], bounds={"a": (2, 1)}), "above its upper bound"),
        (lambda: Model(["a"], bounds={"a": (-1, 1)}), "from 0"),
        (lambda: Model(["a"]).add(["a"], {"a": "red"}), "only secondary items"),
        (lambda: Model(["a"]).add(["a"], cost=float("nan")), "must be a number"),
        (lambda: Model(["a"]).add(["a"], cost="1"), "must be a number"),
        (lambda: Model(["a"]).add(["a"], cost=float("inf")), "must be from"),
        (lambda: Model(["a"]).add(weights={"a": 0}), "weight of item 'a' must be from 1"),
        (lambda: Model(["a"]).add(weights={"a": 1.5}), "whole number"),
        (lambda: Model(["a"], ["x"]).add(["a"], weights={"x": 2}), "secondary"),
        (lambda: Model(["a"]).add({"a": 2}), "weights="),
        (lambda: Model.from_matrix([[2**31], [2**31]], bounds={0: (1, None)}).count(), "add up to more"),
        (lambda: Model(["a"]).add(None), "must be a list"),
        (lambda: Model.from_options(["a b"]), "must be a list"),
        (lambda: Model.from_options([["a"]], primary=["b"]), "'a' is not declared"),
        (lambda: Model.from_options([["a"]], costs=[1, 2]), "2 costs for 1"),
        (lambda: Model.from_options([[1], [2]], costs=[2**53] * 2).count(), "total cost"),
        (lambda: Model.from_matrix([[1, 0], [1]]), "row 1 .* 1 cells"),
        (lambda: Model.from_matrix([[1, "1"]]), "column 1"),
        (lambda: Model.from_matrix(numpy.array([[1, numpy.nan]])), "column 1 .* nan"),
        (lambda: Model.from_matrix(numpy.ones(3)), "two dimensions"),
        (lambda: Model.from_matrix(numpy.ma.masked_array([[1, 1]], [[0, 1]])), "masked"),
        (lambda: Model.from_matrix(scipy.sparse.csr_array([[0, -2]])), "column 1 .* -2"),
        (lambda: Model.from_matrix(pandas.DataFrame([[1, None]], dtype="Int64")), "missing value"),
        (lambda: Model.from_matrix([[1]], secondary=[1]), "no column 1"),
        (lambda: ONE.count(strategy="quick"), "no strategy"),
        (lambda: ONE.solutions(strategy="learn"), "only finds"),
        (lambda: ONE.count(threads=0), "threads"),
        (lambda: ONE.count(time_limit=float("nan")), "seconds"),
        (lambda: ONE.count(force=["b"]), "no options have the name"),
        (lambda: ONE.count(distinct=True), "needs a puzzle"),
        (lambda: ONE.samples(-1), "seed"),
        (lambda: ONE.export("pdf"), "no export format"),
        (lambda: Puzzle("6x10", "pentominos"), "nearest is `pentominoes`"),
        (lambda: Puzzle("6x10", "I2", warp="x"), "nearest is `wrap`"),
        (lambda: Puzzle(6.5, "I2"), "board cannot have"),
        (lambda: polycover.loads("a\nb\n"), "line 2"),
        (lambda: polycover.example("soma").option(10**9), "position"),
        (lambda: polycover.fill([[2]], [[1]]), "from 0 to 1"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_slips_that_would_give_a_wrong_answer_are_refused():
    frame = pandas.DataFrame({"items": [["a"], ["b"], ["a", "b"]], "cost": [5, 4, 1]}).sort_values("cost")
    for words, make in {
        "give the option as a dict": lambda: Model.from_options([["a", "x:red"]], secondary=["x"]),
        "no option covers it": lambda: Model.from_options([["night"]], bounds={"nigth": 2}),
        "not the options' positions": lambda: Model.from_options(list(frame["items"]), costs=frame["cost"]),
        "labels of the Series": lambda: Model.from_matrix([[1, 1], [0, 1], [1, 0]], costs=frame["cost"]),
        "no cost with the label": lambda: Model.from_options(frame["items"], costs=frame["cost"][1:]),
        "reads two ways": lambda: polycover.Puzzle("2x3", piece=[{"name": "L", "shape": [[1, 1], [1, 0]]}]),
        "header=False": lambda: polycover.loads("0,1\n1,0\n1,1\n"),
    }.items():
        with pytest.raises(ValueError, match=words):
            make()
    for costs in frame["cost"], frame["cost"].sort_index():
        best = Model.from_options(frame["items"], costs=costs).best()[0]
        assert (best.options, best.cost) == ([0], 1)
    assert Model.from_options([["a"]], primary=["a", "b"], bounds={"b": (0, 1)}).count() == 1
    assert Model.from_options([["9:30", "x"]], secondary=["x"]).count() == 1
    assert [polycover.loads("0,1\n1,0\n1,1\n", header=header).count() for header in (False, True)] == [2, 1]


@pytest.mark.parametrize("scale", [1e-14, 1, 1e9])
def test_weights_and_float_costs_match_brute_force(scale):
    for seed in range(40):
        rng = numpy.random.default_rng(seed)
        matrix, costs = rng.integers(0, 6, (9, 2)) + numpy.array([1, 0]), scale * rng.normal(size=9)
        bounds = {0: (5, 12), 1: (4, None)}
        sets = (numpy.array(bits, bool) for bits in itertools.product([0, 1], repeat=9))
        fitting = (
            chosen for chosen in sets if 5 <= matrix[chosen, 0].sum() <= 12 and matrix[chosen, 1].sum() >= 4
        )
        expected = sorted(math.fsum(costs[chosen]) for chosen in fitting)
        added = Model([0, 1], bounds=bounds)
        for row, cost in zip(matrix, costs, strict=True):
            added.add([0], weights={item: weight for item, weight in enumerate(row) if weight}, cost=cost)
        kinds = [matrix, matrix.tolist(), scipy.sparse.csr_array(matrix)]
        for model in (
            Model.from_matrix(kinds[seed % 3], bounds=bounds, costs=costs),
            pickle.loads(pickle.dumps(added)),
        ):
            assert model.count() == len(expected)
            assert [solution.cost for solution in model.best(3)] == expected[:3]


def test_decimal_costs_come_back_in_the_callers_unit():
    assert polycover.loads("a b\na |0.1\nb |0.2\na b |0.31").best()[0].cost == 0.3
    rng = numpy.random.default_rng(1)
    for unit in 1e-12, 0.25:
        weights = rng.integers(1, 1000, (200, 10))
        bounds = {item: (0, 40_000) for item in range(10)}
        model = Model.from_matrix(
            weights, bounds=bounds, costs=-unit * (weights.sum(axis=1) + rng.random(200))
        )
        with pytest.raises(polycover.Stopped) as caught:
            model.best(tick_limit=200_000_000, threads=1)
        assert 1 <= caught.value.lower_bound / caught.value.best[0].cost < 1.5
