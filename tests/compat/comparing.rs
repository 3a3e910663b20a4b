//! A program that writes a branching rule and compares runs.

use polycover::{Branching, Candidate, Comparison, Count, Measurement, Model, Outcome, Rule, Solver, Task};

#[derive(Clone)]
struct Own(usize);

impl Branching for Own {
    fn score(&mut self, candidate: Candidate<'_>) -> f64 {
        let neighbours: usize = candidate.options().flatten().map(Candidate::item).sum();
        (candidate.branches() + candidate.options().len() + neighbours + self.0) as f64
    }

    fn dead_end(&mut self, item: usize) {
        self.0 += item;
    }
}

#[test]
fn rules_and_comparisons_keep_their_shape() -> polycover::Result<()> {
    let solver = Solver::new(&Model::from_dlx("a b\na |1\nb |1\na b |3\n")?).use_symmetry(false);
    let mut comparison = Comparison::new();
    for rule in Rule::built_in().chain(["weighted".parse()?, Rule::new("own", Own(0))]) {
        let run = Measurement::take(&solver.clone().rule(rule.clone()), "count".parse()?);
        assert_eq!(run.outcome, Outcome::Count("2".parse::<Count>().unwrap()));
        comparison.add("pair", rule.name(), [run]);
    }
    assert_eq!(Measurement::take(&solver, Task::Solve).outcome, Outcome::Solvable(true));
    assert_eq!(Measurement::take(&solver, Task::Best).outcome, Outcome::Cost(Some(2)));
    let reason = String::new;
    let stopped = Outcome::Stopped { reason: reason(), at_least: 1.into() };
    for outcome in [
        stopped,
        Outcome::Finished,
        Outcome::Unsupported(reason()),
        Outcome::Failed(reason()),
        Outcome::Wrong(reason()),
    ] {
        assert_eq!(outcome.reason().is_none(), outcome == Outcome::Finished);
        let mut run = Measurement::new(Task::Count, outcome, 1.0);
        [run.setup_seconds, run.cpu_seconds] = [Some(run.seconds); 2];
        [run.peak_bytes, run.nodes, run.ticks, run.threads, run.symmetries] = [Some(1u64); 5];
        comparison.add("other", &run.task.to_string(), vec![run]);
    }
    assert_eq!(comparison.disagreements().len(), 1);
    assert!(
        comparison.to_string().contains("own")
            && comparison.json().contains("own")
            && comparison.svg().contains("own")
    );
    Ok(())
}
