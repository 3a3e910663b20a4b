//! Beam search: the top-left rule breadth first, keeping only the most promising states of each layer.
//!
//! Exact items that have neighbours are *cells*. A layer is the states that have covered equally many cells, and a state
//! scores by the pairs of neighbours that it leaves open, so a short frontier wins. Any other item with bounds is a
//! *stock*, and using up an awkward one earns credit. It proves nothing, so it can tell states apart by their hashes.

mod credits;
mod moves;
mod pass;

use credits::Credits;
use moves::Moves;
use pass::{Ending, Pass};

use crate::engine::roles::{Budget, Engine, Finder, FinderKind, FinderSetup, Outcome, in_steps};

pub(in crate::engine) struct Beam;

impl Engine for Beam {
    fn name(&self) -> &'static str {
        "beam"
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&FinderKind {
            name: "beam",
            start_per_entry: 10,
            copies: 2,
            needs_presolve: true,
            weight: |_, tuning| tuning.beam.weight,
            new: |setup| Box::new(Search::new(setup)),
        })
    }
}

/// Passes that grow wider, each with the credits that the last has taught.
struct Search<'m> {
    setup: FinderSetup<'m>,
    moves: Moves<'m>,
    credits: Credits,
    pass: Pass,
    width: f64,
    rng: fastrand::Rng,
    nodes: u64,
    /// About how many options the last pass was short of a solution.
    shortfall: Option<f64>,
}

impl<'m> Search<'m> {
    fn new(setup: FinderSetup<'m>) -> Self {
        let moves = Moves::new(&setup.problem.matrix, setup.graph);
        let mut rng = fastrand::Rng::with_seed(setup.seed);
        let width = setup.tuning.beam.first_width;
        Self {
            setup,
            credits: Credits::new(&moves, &setup.tuning.beam),
            pass: Pass::new(&moves, width, rng.u64(..), &setup.tuning.beam),
            moves,
            width,
            rng,
            nodes: 0,
            shortfall: None,
        }
    }

    fn step(&mut self, ticks: &mut u64) -> Option<Outcome> {
        let FinderSetup { problem, bytes, tuning, .. } = self.setup;
        let tuning = &tuning.beam;
        self.nodes += 1;
        match self.pass.step(&mut self.moves, &mut self.credits, ticks) {
            Some(Ending::Solved(options)) => return Some(Outcome::found(problem, options)),
            Some(Ending::Died { was_exhaustive: true }) => return Some(Outcome::GaveUp),
            Some(Ending::Died { .. }) => {
                self.shortfall = Some(self.pass.shortfall(&self.moves));
                self.credits.learn(&self.moves, self.pass.last_states());
                self.width *= tuning.growth;
                self.pass = Pass::new(&self.moves, self.width, self.rng.u64(..), tuning);
            }
            None => {}
        }
        (self.pass.bytes() > bytes.min(tuning.most_bytes)).then_some(Outcome::GaveUp)
    }
}

impl Finder for Search<'_> {
    fn advance(&mut self, ticks: u64, budget: &dyn Budget) -> Option<Outcome> {
        in_steps(ticks, budget, self.setup.tuning, |spent| self.step(spent))
    }

    fn nodes(&self) -> u64 {
        self.nodes
    }

    fn promise(&self) -> f64 {
        let tuning = &self.setup.tuning.beam;
        let promise = self.shortfall.map_or(1.0, |shortfall| tuning.usual_shortfall / shortfall);
        let promise = promise.min(tuning.most_promise) / (self.width / tuning.usual_width).max(1.0);
        // A narrow pass dies early on any large board, which says little, and the next few are cheap.
        let promise = promise.max((tuning.early_width / self.width).min(1.0));
        // Without neighbours, scores say nothing.
        let promise = if self.moves.has_frontier() { promise } else { 0.0 };
        promise.clamp(tuning.least_promise, tuning.most_promise)
    }
}
