//! A branching rule of your own, in one table with the built-in ones: `cargo run --release --example branching`

use polycover::{Branching, Candidate, Comparison, Measurement, Rule, Source, Task};

/// Among the items with the fewest branches, takes the one whose options clash with the most others.
#[derive(Clone)]
struct MostConstraining;

impl Branching for MostConstraining {
    fn score(&mut self, candidate: Candidate) -> f64 {
        let clashes: usize = candidate.options().flatten().map(|item| item.options().len()).sum();
        candidate.branches() as f64 + 1.0 / (1.0 + clashes as f64)
    }
}

fn main() -> polycover::Result<()> {
    let solver = Source::example("queens")?.load()?.solver().threads(1).use_symmetry(false);
    let mut comparison = Comparison::new();
    for rule in Rule::built_in().chain([Rule::new("mine", MostConstraining)]) {
        let run = Measurement::take(&solver.clone().rule(rule.clone()), Task::Count);
        comparison.add("8 queens", rule.name(), [run]);
    }
    println!("{comparison}");
    println!("{} disagreements", comparison.disagreements().len());
    Ok(())
}
