//! Exports against the models that they come from.

use polycover::{Decimal, Export, Model, ModelBuilder, Solver};

use crate::common;

/// Bounds, colours, costs, idle options, in every third weights and decimal costs, and names that would break any syntax.
fn awkward(seed: u64) -> Model {
    let (mut rng, mut builder) = (fastrand::Rng::with_seed(seed), ModelBuilder::new());
    let names = ["a", "End\n\\ p cnf", "x|y:z", "_0", "가로 \"", ""];
    let primary = rng.usize(1..5);
    for name in &names[..primary] {
        let lo = rng.u32(0..3);
        let bounds = [1..=1, 1..=1, lo..=lo + rng.u32(0..4), lo..=[5, u32::MAX][rng.usize(..2)]];
        builder.bounded(name, rng.choice(bounds).unwrap()).unwrap();
    }
    names[primary..].iter().for_each(|name| builder.secondary(name).unwrap());
    for _ in 0..rng.usize(..14) {
        let (mut plain, mut coloured) = (Vec::new(), Vec::new());
        for (item, name) in names.iter().enumerate() {
            match rng.u32(..8) {
                0..2 if item >= primary => coloured.push((name, ["red", "r\n"][rng.usize(..2)])),
                0..3 => plain.push(name),
                _ => {}
            }
        }
        let option = builder.coloured_option(plain, coloured).unwrap();
        let is_weighted = seed % 3 == 2;
        builder.set_decimal_cost(option, Decimal::new(rng.i64(-5..9), is_weighted.into()).unwrap()).unwrap();
        // This fails where the option lacks the item.
        (0..primary)
            .filter(|_| is_weighted)
            .for_each(|item| drop(builder.set_weight(option, item, rng.u32(1..4))));
    }
    builder.build().unwrap()
}

fn exported(model: &Model, format: Export) -> String {
    let mut bytes = Vec::new();
    model.export(format, &mut bytes).unwrap();
    assert!(bytes.is_ascii());
    String::from_utf8(bytes).unwrap()
}

fn costs(model: &Model) -> Vec<f64> {
    let solutions = Solver::new(model).threads(1).solutions().unwrap();
    let mut costs = Vec::from_iter(solutions.map(|solution| model.total_cost(&solution.unwrap())));
    costs.sort_unstable();
    costs.into_iter().map(|cost| model.amount(cost).to_f64()).collect()
}

#[test]
fn dlx_keeps_solutions_and_costs_within_knuths_limits() {
    let many_colours =
        (0..200).fold("a b | x\n".to_owned(), |text, k| text + &format!("a x:c{k}\nb x:c{}\n", 2 * k));
    let placed = polycover::Puzzle::from_toml(
        "board = 'D../D..'\n[[piece]]\nname = 'D'\nshape = '##'\ncount = 'any'\ncost = 4",
    );
    let placed = placed.unwrap().tiler().unwrap().model().clone();
    assert_eq!(costs(&placed), [12.0, 12.0]);
    for model in (0..300).map(awkward).chain([common::model(&many_colours), placed]) {
        let text = exported(&model, Export::Dlx);
        let copy = common::model(&text);
        assert_eq!(costs(&copy), costs(&model), "{text}");
        let mut entries = (0..copy.option_count()).flat_map(|option| copy.option(option));
        assert!(
            entries.all(|(name, colour)| name.len() <= 8 && colour.is_none_or(|colour| colour.len() == 1)),
            "{text}"
        );
    }
}

/// Counts the models that extend an assignment to the first variables.
fn models(clauses: &[Vec<i64>], variables: usize, values: &mut Vec<bool>) -> u64 {
    let is_false = |literal: &i64| values.get(literal.unsigned_abs() as usize - 1) == Some(&(*literal < 0));
    if clauses.iter().any(|clause| clause.iter().all(is_false)) {
        return 0;
    } else if values.len() == variables {
        return 1;
    }
    let with = |value| {
        values.push(value);
        let count = models(clauses, variables, values);
        values.pop();
        count
    };
    [false, true].map(with).iter().sum()
}

#[test]
fn cnf_has_one_model_for_each_solution() {
    let long = common::model(&format!("a 2:4|b\n{}", "a b\nb\n".repeat(4) + &"a\n".repeat(6)));
    for model in (0..150).map(awkward).chain([long]) {
        let text = exported(&model, Export::Cnf);
        let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<i64>>();
        let mut lines = text.lines().filter(|line| !line.starts_with('c')).map(numbers);
        let header = lines.next().unwrap();
        let clauses: Vec<Vec<i64>> = lines.map(|line| line[..line.len() - 1].to_vec()).collect();
        assert_eq!(clauses.len() as i64, header[1]);
        assert_eq!(
            Solver::new(&model).count().unwrap(),
            models(&clauses, header[0] as usize, &mut Vec::new()),
            "{text}"
        );
    }
}

#[test]
fn lp_has_a_row_for_each_rule() {
    let text = exported(&common::model("End 1:2|b | x\nEnd x:r |-3\nb x:r\nb x |1\nx\n"), Export::Lp);
    let expected = [
        "Minimize",
        " cost: - 3 x0 + 0 x1 + x2 + 0 x3 + 0 one",
        "Subject To",
        " fixed: + one = 1",
        " i0: + x0 = 1",
        " i1_lo: + x1 + x2 >= 1",
        " i1_hi: + x1 + x2 <= 2",
        " i2_0: + x0 - c0 <= 0",
        " i2_1: + x1 - c0 <= 0",
        " i2: + x2 + c0 <= 1",
        " never3: + x3 = 0",
        "Binary",
    ];
    assert!(text.contains(&expected.join("\n")) && text.contains("\\ i0 = \"End\"\n"), "{text}");
}

#[test]
fn lp_has_weights_decimal_costs_and_open_bounds() {
    let text = exported(&common::model("3:|a\n2|a |0.25\na |-1\n"), Export::Lp);
    let expected =
        " cost: + 0.25 x0 - x1 + 0 one\nSubject To\n fixed: + one = 1\n i0_lo: + 2 x0 + x1 >= 3\nBinary";
    assert!(text.contains(expected), "{text}");
}
