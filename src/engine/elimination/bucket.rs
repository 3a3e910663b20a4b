//! The work at one item: multiplying the tables of its subtrees and of its own options, and summing it out.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::packing::{Packing, State};
use crate::engine::roles::{Budget, Halt};

/// The ticks that trying a pair of states takes, and that a pair which fits takes besides those for its limbs.
pub(super) const TRIAL_COST: u64 = 2;
pub(super) const PRODUCT_COST: u64 = 100;

/// States, each with the number of ways to reach it.
pub(super) type Table = Vec<(State, BigUint)>;

/// About the memory that a table takes for a count like this one.
pub(super) fn state_bytes(count: &BigUint) -> usize {
    2 * size_of::<(State, BigUint)>() + 16 + count.bits() as usize / 8
}

pub(super) struct Bucket {
    /// The item's own field comes first.
    packing: Packing,
    width: u32,
    least: State,
    /// The product of the factors that are done.
    product: Table,
    /// The others. The last is being multiplied in: `sums` has the products of so many of its states.
    factors: Vec<Table>,
    sums: HashMap<State, BigUint>,
    done: usize,
    /// For odds, the two tables of each multiplication that is done.
    stages: Option<Vec<[Table; 2]>>,
    stage_states: usize,
}

impl Bucket {
    /// The item's field has so many bits, and must end with at least that value. The last factor goes first.
    pub fn new(packing: Packing, (width, least): (u32, State), mut factors: Vec<Table>, keeps: bool) -> Self {
        let one = || vec![(0, BigUint::from(1u8))];
        let product = if factors.len() > 1 { factors.pop() } else { None }.unwrap_or_else(one);
        factors.extend(factors.is_empty().then(one));
        let stages = keeps.then(Vec::new);
        Self {
            packing,
            width,
            least,
            product,
            factors,
            sums: HashMap::default(),
            done: 0,
            stages,
            stage_states: 0,
        }
    }

    pub fn bytes(&self) -> usize {
        let states = self.product.len() + self.sums.len() + self.factors.iter().map(Vec::len).sum::<usize>();
        self.product.first().map_or(0, |state| (states + self.stage_states) * state_bytes(&state.1))
    }

    /// Multiplies the product by one more state, and adds the ticks for that. When all is done, it returns the table
    /// over the separator.
    pub fn step(&mut self, ticks: &mut u64) -> Option<Table> {
        let is_last = self.factors.len() == 1;
        let Some((state, ways)) = self.factors.last()?.get(self.done) else {
            let stage =
                [std::mem::replace(&mut self.product, self.sums.drain().collect()), self.factors.pop()?];
            if let Some(stages) = &mut self.stages {
                self.stage_states += stage[0].len() + stage[1].len();
                stages.push(stage);
            }
            self.done = 0;
            return is_last.then(|| {
                if self.stages.is_some() { self.product.clone() } else { std::mem::take(&mut self.product) }
            });
        };
        self.done += 1;
        let is_one = ways.bits() == 1;
        *ticks += TRIAL_COST * self.product.len() as u64;
        for (other, other_ways) in &self.product {
            let Some(both) = self.combine([*state, *other], is_last) else { continue };
            let sum = self.sums.entry(both).or_default();
            if is_one {
                *sum += other_ways
            } else {
                *sum += other_ways * ways
            }
            *ticks += PRODUCT_COST + (1 + ways.bits() / 64) * (1 + other_ways.bits() / 64);
        }
        None
    }

    /// The state after two others, unless they clash. The last multiplication sums the item out.
    #[inline(always)]
    fn combine(&self, [first, second]: [State; 2], is_last: bool) -> Option<State> {
        let (width, least) = if is_last { (self.width, self.least) } else { (0, 0) };
        self.packing
            .combine(first, second)
            .filter(|both| both & ((1 << width) - 1) >= least)
            .map(|both| both >> width)
    }

    /// Given the *completions* of each state of a finished bucket's table, which are the ways to decide all that is outside
    /// it, returns those of each factor's states, in the order in which the factors came.
    pub fn into_completions(
        mut self,
        mut outer: Vec<BigUint>,
        budget: &dyn Budget,
    ) -> Result<Vec<Vec<BigUint>>, Halt> {
        let mut all = Vec::new();
        let mut result = std::mem::take(&mut self.product);
        for [product, factor] in self.stages.take().unwrap_or_default().into_iter().rev() {
            let live = result.iter().map(|state| state.0).zip(outer).filter(|state| state.1 != BigUint::ZERO);
            let live = HashMap::from_iter(live);
            outer = vec![BigUint::ZERO; product.len()];
            let mut own = vec![BigUint::ZERO; factor.len()];
            for ((state, ways), own) in factor.iter().zip(&mut own) {
                let mut ticks = TRIAL_COST * product.len() as u64;
                for ((other, other_ways), outer) in product.iter().zip(&mut outer) {
                    if let Some(rest) =
                        self.combine([*state, *other], all.is_empty()).and_then(|both| live.get(&both))
                    {
                        *own += rest * other_ways;
                        *outer += rest * ways;
                        ticks += 2 * PRODUCT_COST
                            + (1 + rest.bits() / 64) * (2 + (ways.bits() + other_ways.bits()) / 64);
                    }
                }
                budget.spend(ticks);
                if budget.must_stop() {
                    return Err(Halt::Stopped);
                }
            }
            all.push(own);
            result = product;
        }
        all.push(outer);
        Ok(all)
    }
}
