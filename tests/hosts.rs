//! What a host builds on: loading, reading a model back, records and declared symmetries.

use std::collections::HashSet;

use polycover::{ErrorKind, Example, Format, Model, ModelBuilder, Problem, Solver, Source, Symmetries};

use crate::common::{self, model, statistics};

fn examples() -> impl Iterator<Item = Problem> {
    let names = Example::ALL.iter().map(Example::name).filter(|name| !["boardcover", "fill"].contains(name));
    names.map(|name| {
        let source = Source::example(name).unwrap();
        let labels = match name {
            "calendar" => vec!["May", "4"],
            "weekdays" => vec!["May", "4", "Mon"],
            _ => Vec::new(),
        };
        labels.into_iter().fold(source, Source::leave).load().unwrap()
    })
}

#[test]
fn a_model_that_is_read_back_builds_the_same_model() {
    let texts = [common::word_square(3, 9, 3, 1), common::dominating_queens(4, 2)];
    for model in examples().map(|problem| problem.model().clone()).chain(texts.map(|text| model(&text))) {
        let mut builder = ModelBuilder::new();
        for item in 0..model.item_count() {
            let name = model.item_name(item);
            assert_eq!((model.find_item(name), builder.item_count()), (Some(item), item));
            match model.item_bounds(item) {
                Some(bounds) => builder.bounded(name, bounds).unwrap(),
                None => builder.secondary(name).unwrap(),
            }
        }
        for option in 0..model.option_count() {
            assert_eq!(builder.numbered_option(model.numbered_option(option)).unwrap(), option);
            builder.set_decimal_cost(option, model.amount(model.cost(option))).unwrap();
            for ((item, _), weight) in
                model.numbered_option(option).zip(model.weights(option)).filter(|entry| entry.1 > 1)
            {
                builder.set_weight(option, item, weight).unwrap();
            }
        }
        builder.set_fixed_cost(model.fixed_cost());
        assert_eq!(format!("{:?}", builder.build().unwrap()), format!("{model:?}"));
    }
}

#[test]
fn a_numbered_option_is_checked_like_a_named_one() {
    let mut builder = ModelBuilder::new();
    builder.primary("a").unwrap();
    for (items, cause) in [
        (&[(1, None)][..], "no item 1"),
        (&[(0, None), (0, None)], "`a` is twice"),
        (&[(0, Some("red"))], "`a` is primary"),
    ] {
        let error = builder.numbered_option(items.iter().copied()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(builder.build().unwrap().option_count(), 0);
}

#[test]
fn a_record_reads_back_as_its_solution() {
    let gaps = ["square", "hex", "triangle", "cube"].map(|lattice| {
        let text = format!("lattice = '{lattice}'\nboard = '2x3'\ngaps = true\n[[piece]]\nname = '\"'\nshape = [[0, 0, 0], [1, 0, 0]]\ncount = 'any'");
        if matches!(lattice, "square" | "hex") { text.replace(", 0]", "]") } else { text }
    });
    let placed = "board = 'LL.?/L...'\npieces = 'L3:1..,I1:any'".to_owned();
    let puzzles = gaps.into_iter().chain([placed]).map(|text| Source::new("p.toml", text).load().unwrap());
    for problem in examples().chain(puzzles) {
        let solutions = Vec::from_iter(problem.solver().solutions().unwrap().take(20).map(Result::unwrap));
        assert!(!solutions.is_empty());
        for solution in solutions {
            let record = problem.record(&solution).unproved(-5).json();
            assert_eq!(problem.read_json(&record).unwrap().unwrap(), solution, "{record}");
        }
    }
}

#[test]
fn a_name_wins_over_an_extension_and_that_over_the_content() {
    let format = |source: Source| source.load().map(|problem| problem.format().unwrap());
    let both = "0 1\n1 0\n";
    assert_eq!(format(Source::new("p.DLX", both)).unwrap(), Format::Dlx);
    assert_eq!(format(Source::new("p.dlx", both).format(Format::Matrix)).unwrap(), Format::Matrix);
    assert_eq!(format(Source::new("p", "a\na\n")).unwrap(), Format::Dlx);
    assert!(format(Source::new("p", both)).unwrap_err().to_string().starts_with("p: this is valid both"));
    assert_eq!(Source::open("absent.dlx").unwrap_err().kind(), ErrorKind::System);
}

/// Each of so many rows takes a column of its own.
fn permutations(side: usize) -> Model {
    let items: String = (0..side).map(|line| format!("r{line} c{line} ")).collect();
    let options: String =
        (0..side * side).map(|cell| format!("\nr{} c{}", cell / side, cell % side)).collect();
    model(&(items + &options))
}

#[test]
fn a_found_group_of_over_1200_elements_gives_way_to_a_subgroup() {
    // Its group has 6 * 120^3 elements.
    let solver = Solver::new(&model(&common::latin_squares(5))).strategy(polycover::Strategy::Bitset);
    let (count, statistics) = statistics(solver, Solver::count);
    assert_eq!(count.unwrap(), 161_280);
    assert!((100..=1200).contains(&statistics.symmetries), "{statistics:?}");
}

#[test]
fn classes_are_counted_under_a_declared_group_of_5040_elements() {
    // Renaming rows and columns alike conjugates a permutation, so the classes are the partitions of 7.
    let model = permutations(7);
    let renaming = |name: [usize; 7]| (0..49).map(move |cell| 7 * name[cell / 7] + name[cell % 7]);
    let group =
        Symmetries::new(&model, [[1, 0, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6, 0]].map(renaming)).unwrap();
    let solver = Solver::new(&model).symmetries(&group);
    assert_eq!(solver.count().unwrap(), 5040);
    assert_eq!(solver.clone().distinct(&group).count().unwrap(), 15);

    let cycle_lengths = |solution: polycover::Result<polycover::Solution>| {
        let images = Vec::from_iter(solution.unwrap().options().iter().map(|cell| cell % 7));
        let length = |start| {
            (1..)
                .scan(start, |at, steps| {
                    *at = images[*at];
                    Some((steps, *at))
                })
                .find(|step| step.1 == start)
                .unwrap()
                .0
        };
        let mut lengths = Vec::from_iter((0..7).map(length));
        lengths.sort_unstable();
        lengths
    };
    let listed = Vec::from_iter(solver.distinct(&group).solutions().unwrap().map(cycle_lengths));
    assert_eq!([listed.len(), HashSet::<Vec<u8>>::from_iter(listed).len()], [15; 2]);
}

#[test]
fn a_group_that_is_too_large_for_classes_still_cuts_a_search() {
    let model = permutations(8);
    let rows = |name: [usize; 8]| (0..64).map(move |cell| 8 * name[cell / 8] + cell % 8);
    let group =
        Symmetries::new(&model, [[1, 0, 2, 3, 4, 5, 6, 7], [1, 2, 3, 4, 5, 6, 7, 0]].map(rows)).unwrap();
    assert_eq!(Solver::new(&model).symmetries(&group).count().unwrap(), 40_320);
    assert_eq!(Solver::new(&model).distinct(&group).count().unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn a_checkpoint_is_for_its_own_forced_options() {
    let folder = tempfile::tempdir().unwrap();
    let solver = Solver::new(&permutations(4)).checkpoint(folder.path().join("saved"));
    assert_eq!(solver.clone().force([0, 1]).count().unwrap(), 0);
    for other in [solver.clone(), solver.clone().force([0]), solver.clone().exclude([0])] {
        assert!(other.count().unwrap_err().to_string().contains("another problem"));
    }
    assert!(solver.force([16]).solve().unwrap_err().to_string().contains("option 16"));
}
