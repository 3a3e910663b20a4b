//! Solutions by number, or at random. With each state's count replaced by its number of completions, any solution
//! can be reached by its rank, with no dead ends.

use num_bigint::BigUint;

use super::backward::Layers;
use super::tally::Tally;
use crate::count::below;
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::SKIP;
use crate::engine::roles::{Budget, Halt, Index};
use crate::job::Step;

/// A position and a key.
type State<const N: usize> = (u32, Key<N>);

/// Its layers hold a [`Tally`] of each state's completions.
pub(super) struct Unranker<const N: usize>(Layers<N>);

fn completions<const N: usize>(layers: &Layers<N>, (position, key): State<N>) -> Tally {
    Tally(layers.get(position, key).map_or(1, |value| value.first().copied().unwrap_or(0)))
}

impl<const N: usize> Unranker<N> {
    const START: State<N> = (0, Key::ZERO);

    pub fn new(mut layers: Layers<N>, budget: &dyn Budget) -> Result<Self, Halt> {
        layers.pass_backward(budget, |layers, position, key, value| {
            let mut sum = Tally(0);
            layers.transitions.for_each_move(position, key, |_, next, key| {
                sum = sum.plus(completions(layers, (next, key)));
            });
            value[0] = sum.0;
        })?;
        Ok(Self(layers))
    }

    /// Calls `visit` with each move that leads to a solution: its page and index, its state and that one's completions.
    fn for_each_way(&self, (position, key): State<N>, visit: &mut dyn FnMut((u32, u32), State<N>, Tally)) {
        self.0.transitions.for_each_move(position, key, |made, next, key| {
            let completions = completions(&self.0, (next, key));
            if completions != Tally(0) {
                visit(made, (next, key), completions);
            }
        });
    }

    /// Calls `visit` with the position, page and index of each move of a state's completion.
    fn follow(&self, mut state: State<N>, rank: BigUint, visit: &mut dyn FnMut(u32, u32, u32)) {
        let mut rank = u64::try_from(rank).expect("the rank is below 2^63");
        while state.0 < self.0.transitions.end() {
            let mut taken = None;
            self.for_each_way(state, &mut |made, next, Tally(completions)| match taken {
                None if rank < completions => taken = Some((made, next)),
                None => rank -= completions,
                Some(_) => {}
            });
            let ((page, index), next) = taken.expect("the rank is below the count");
            visit(state.0, page, index);
            state = next;
        }
    }

    /// Adds the options of a state's completion, and drops the moves that have none.
    fn completed(&self, mut options: Vec<u32>, state: State<N>, rank: BigUint) -> Vec<u32> {
        self.follow(state, rank, &mut |_, page, index| options.push(self.0.transitions.option(page, index)));
        options.retain(|&option| option != SKIP);
        options
    }

    /// Each move's chance is the next state's tally over this one's. So whatever the rounding, every solution's chance
    /// is one over the first state's tally. The tiny chance that is left is of `None`.
    fn try_draw(&self, rng: &mut fastrand::Rng) -> Option<Vec<u32>> {
        let (mut state, mut tally) = (Self::START, completions(&self.0, Self::START));
        let (mut options, mut ways, mut tallies) = (Vec::new(), Vec::new(), Vec::new());
        while !tally.is_exact() {
            ways.clear();
            tallies.clear();
            self.for_each_way(state, &mut |(page, index), next, completions| {
                ways.push((self.0.transitions.option(page, index), next));
                tallies.push(completions);
            });
            let way = tally.pick(&tallies, rng)?;
            options.push(ways[way].0);
            (state, tally) = (ways[way].1, tallies[way]);
        }
        Some(self.completed(options, state, below(&tally.0.into(), rng)))
    }
}

impl<const N: usize> Index for Unranker<N> {
    fn solution(&self, rank: BigUint) -> Vec<u32> {
        self.completed(Vec::new(), Self::START, rank)
    }

    fn rest(&self, rank: BigUint) -> Vec<Step> {
        let mut steps = Vec::new();
        self.follow(Self::START, rank, &mut |position, page, index| {
            steps.extend(self.0.transitions.steps(position, page, index))
        });
        steps
    }

    fn draw(&self, rng: &mut fastrand::Rng) -> Vec<u32> {
        loop {
            if let Some(options) = self.try_draw(rng) {
                return options;
            }
        }
    }
}
