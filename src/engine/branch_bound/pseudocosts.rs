//! Pseudocosts: what each decision has added to the bound in strong branching, for each unit by which it moved the
//! relaxed solution. They tell which splits are worth another trial.

use foldhash::HashMap;

use super::node::Decision;
use crate::sort;
use crate::tuning;

/// Two decisions that share a node's solutions between them, the likelier first. Each closes an open option.
pub(super) type Split = [Decision; 2];

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub split: Split,
    /// How much of the relaxed solution goes against each decision.
    pub moves: [f64; 2],
}

/// For each decision, the mean of its trials, and their number.
#[derive(Default)]
pub(super) struct Pseudocosts(HashMap<Decision, (f64, u32)>);

impl Pseudocosts {
    pub fn record(&mut self, Candidate { split, moves }: Candidate, gains: [f64; 2]) {
        for side in 0..2 {
            let (mean, trials) = self.0.entry(split[side]).or_default();
            *trials += 1;
            *mean += (gains[side] / moves[side] - *mean) / f64::from(*trials);
        }
    }

    /// The known candidates that promise most, and then the first few of the others.
    pub fn shortlist(&self, mut all: Vec<Candidate>, tuning: &tuning::BranchBound) -> Vec<Candidate> {
        let promise = |Candidate { split, moves }: &Candidate| {
            Some(self.0.get(&split[0])?.0 * moves[0] * self.0.get(&split[1])?.0 * moves[1])
        };
        let mut known = Vec::from_iter(all.extract_if(.., |candidate| promise(candidate).is_some()));
        sort::by(&mut known, |a, b| promise(b).unwrap_or(0.0).total_cmp(&promise(a).unwrap_or(0.0)));
        known.truncate(tuning.known_candidates);
        known.extend(all.into_iter().take(tuning.new_candidates));
        known
    }
}
