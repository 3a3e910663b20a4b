//! What a sweep keeps for each state, and how it merges two arrivals.

use num_bigint::BigUint;

use super::table::{add, to_big};
use crate::engine::frontier::SKIP;

pub(crate) trait Tally: Sync + 'static {
    /// What a move brings to a state.
    type Load<'a>: Copy;

    /// What the first state holds.
    const START: u64;

    /// The load of a move from a state that holds `held`; `None` drops the move.
    fn load<'a>(&self, held: &'a [u64], option: impl FnOnce() -> u32) -> Option<Self::Load<'a>>;

    /// A new state holds zeros. Returns whether there is a carry out of the top limb.
    fn merge(held: &mut [u64], load: Self::Load<'_>) -> bool;

    /// Takes a move that ends in a solution.
    fn arrive(count: &mut BigUint, load: Self::Load<'_>);
}

/// The number of ways to reach a state.
pub(crate) struct Ways;

impl Tally for Ways {
    type Load<'a> = &'a [u64];
    const START: u64 = 1;

    #[inline(always)]
    fn load<'a>(&self, held: &'a [u64], _: impl FnOnce() -> u32) -> Option<&'a [u64]> {
        Some(held)
    }

    #[inline(always)]
    fn merge(held: &mut [u64], load: &[u64]) -> bool {
        add(held, load)
    }

    fn arrive(count: &mut BigUint, load: &[u64]) {
        *count += to_big(load);
    }
}

/// The least price at which a state is reached, held as its complement. Dearer states are dropped.
pub(crate) struct Outlay {
    pub prices: Vec<u64>,
    pub allowance: u64,
}

impl Tally for Outlay {
    type Load<'a> = u64;
    const START: u64 = !0;

    #[inline(always)]
    fn load(&self, held: &[u64], option: impl FnOnce() -> u32) -> Option<u64> {
        let price =
            Some(option()).filter(|&option| option != SKIP).map_or(0, |option| self.prices[option as usize]);
        Some(held[0].saturating_sub(price)).filter(|&left| !left <= self.allowance)
    }

    #[inline(always)]
    fn merge(held: &mut [u64], load: u64) -> bool {
        held[0] = held[0].max(load);
        false
    }

    fn arrive(_: &mut BigUint, _: u64) {}
}
