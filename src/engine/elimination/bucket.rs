//! The work at one item: multiplying the tables of its subtrees and of its own options, and summing it out.

use foldhash::HashMap;
use num_bigint::BigUint;

use super::packing::{Packing, State};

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
}

impl Bucket {
    /// The item's field has so many bits, and must end with at least that value. The last factor goes first.
    pub fn new(packing: Packing, (width, least): (u32, State), mut factors: Vec<Table>) -> Self {
        let one = || vec![(0, BigUint::from(1u8))];
        let product = if factors.len() > 1 { factors.pop() } else { None }.unwrap_or_else(one);
        factors.extend(factors.is_empty().then(one));
        Self { packing, width, least, product, factors, sums: HashMap::default(), done: 0 }
    }

    pub fn bytes(&self) -> usize {
        let states = self.product.len() + self.sums.len() + self.factors.iter().map(Vec::len).sum::<usize>();
        self.product.first().map_or(0, |state| states * state_bytes(&state.1))
    }

    /// Multiplies the product by one more state, and adds the ticks for that. When all is done, it returns the table
    /// over the separator.
    pub fn step(&mut self, ticks: &mut u64) -> Option<Table> {
        let is_last = self.factors.len() == 1;
        let Some((state, ways)) = self.factors.last()?.get(self.done) else {
            self.factors.pop();
            self.done = 0;
            self.product = self.sums.drain().collect();
            return is_last.then(|| std::mem::take(&mut self.product));
        };
        self.done += 1;
        let (width, least) = if is_last { (self.width, self.least) } else { (0, 0) };
        let is_one = ways.bits() == 1;
        *ticks += TRIAL_COST * self.product.len() as u64;
        for (other, other_ways) in &self.product {
            let fits = |both: &State| both & ((1 << width) - 1) >= least;
            let Some(both) = self.packing.combine(*state, *other).filter(fits) else { continue };
            let sum = self.sums.entry(both >> width).or_default();
            if is_one {
                *sum += other_ways
            } else {
                *sum += other_ways * ways
            }
            *ticks += PRODUCT_COST + (1 + ways.bits() / 64) * (1 + other_ways.bits() / 64);
        }
        None
    }
}
