//! Making every move from one list. A move is worked out once for the outline, and then filters the entries.

use super::hubs::{Effect, Hubs, INDEX_BITS, NEVER};
use super::output::Output;
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::Transitions;
use crate::tuning;

/// The ticks that a move takes for an outline, and for an entry that leaves the lists.
const MOVE_COST: u64 = 30;

pub(in crate::engine::frontier::sweep) struct Expansion<'a, const N: usize> {
    pub transitions: &'a Transitions<N>,
    pub hubs: &'a Hubs<N>,
    pub tuning: &'a tuning::Frontier,
    pub position: u32,
}

impl<const N: usize> Expansion<'_, N> {
    /// Each new list goes into the slot that says how many positions ahead it lies.
    pub fn expand(&self, outline: Key<N>, entries: &[u64], output: &mut Output<N>) {
        let Self { transitions, hubs, tuning, position } = *self;
        output.shortages.clear();
        output.shortages.extend(entries.iter().map(|&entry| hubs.shortages(entry)));
        let common = output.shortages.iter().fold(!0, |common, shortages| common & shortages);
        let known = outline.or(hubs.known_bits(common));
        let depth = tuning.lookahead_entries.iter().filter(|&&least| entries.len() >= least).count();
        for page in transitions.pages(position) {
            // Whether a move leads anywhere cannot be predicted, so those that do are gathered without a branch.
            let mut live = 0;
            let mut fitting = transitions.fitting(page, known);
            while fitting != 0 {
                let index = fitting.trailing_zeros();
                fitting &= fitting - 1;
                output.ticks += MOVE_COST * N as u64;
                let Some((next, key)) = self.follow(position, page, index, known) else { continue };
                output.moves[live % 64] = (index, next, key);
                live += usize::from(transitions.has_move(next, key) | (next >= hubs.tail));
            }
            for number in 0..live {
                let (index, next, key) = output.moves[number % 64];
                let effect = hubs.effects[transitions.number(page, index)];
                if effect.barred & common != 0 {
                    continue;
                } else if next >= hubs.tail {
                    let fitting = entries.iter().filter(|&&entry| hubs.shortages(entry) & effect.barred == 0);
                    fitting.for_each(|&entry| self.spill(page, index, outline, entry, output));
                } else {
                    let is_short = entries.len() < tuning.least_pruned_entries;
                    let fatal = if is_short {
                        NEVER
                    } else {
                        self.fatal_shortages(next, key, depth, &mut output.ticks)
                    };
                    let len = filter(entries, effect, fatal, output);
                    if len > 0 {
                        output.push((next - position) as usize, key.without(hubs.mask), 0..len);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn follow(&self, position: u32, page: u32, index: u32, key: Key<N>) -> Option<(u32, Key<N>)> {
        self.transitions.advance(position, self.transitions.make(page, index, key)?, self.hubs.tail)
    }

    /// Shortages such that an entry which has them all is dead: one that bars each move, or else [`NEVER`]. Only moves
    /// after which the outline allows `depth` more are counted.
    #[inline(always)]
    fn fatal_shortages(&self, position: u32, key: Key<N>, depth: usize, ticks: &mut u64) -> u32 {
        let mut fatal = 0;
        self.transitions.for_each_fit(position, key, |page, index| {
            let barred = self.hubs.effects[self.transitions.number(page, index)].barred | NEVER;
            let shortage = barred & barred.wrapping_neg();
            if depth == 0
                || fatal & shortage == 0 && self.leads_on(position, (page, index), key, depth, ticks)
            {
                fatal |= shortage;
            }
        });
        fatal
    }

    /// Whether so many more moves may follow one.
    fn leads_on(
        &self,
        position: u32,
        (page, index): (u32, u32),
        key: Key<N>,
        depth: usize,
        ticks: &mut u64,
    ) -> bool {
        *ticks += MOVE_COST / 2 * N as u64;
        let Some((position, key)) = self.follow(position, page, index, key) else { return false };
        position >= self.hubs.tail
            || self.transitions.pages(position).any(|page| {
                let mut fitting = self.transitions.fitting(page, key);
                while fitting != 0 && depth > 1 {
                    if self.leads_on(position, (page, fitting.trailing_zeros()), key, depth - 1, ticks) {
                        break;
                    }
                    fitting &= fitting - 1;
                }
                fitting != 0
            })
    }

    /// Makes a move that fits an entry on its whole key.
    fn spill(&self, page: u32, index: u32, outline: Key<N>, entry: u64, output: &mut Output<N>) {
        let Self { transitions, hubs, position, .. } = *self;
        output.ticks += MOVE_COST * N as u64;
        if let Some((next, key)) = transitions.follow(position, page, index, hubs.key(outline, entry))
            && (next == transitions.end() || transitions.has_move(next, key))
        {
            output.spill(next, key, entry >> INDEX_BITS);
        }
    }
}

/// Puts the entries that a move fits, and that do not then have all the fatal shortages, in the scratch. Returns their number.
#[inline(always)]
fn filter<const N: usize>(entries: &[u64], effect: Effect, fatal: u32, output: &mut Output<N>) -> usize {
    let fatal = fatal & !effect.caused;
    if fatal == 0 {
        return 0;
    }
    let scratch = &mut output.scratch[..entries.len()];
    let mut len = 0;
    for (&entry, &shortages) in entries.iter().zip(&output.shortages) {
        scratch[len] = entry + u64::from(effect.added);
        len += usize::from((shortages & effect.barred == 0) & (shortages & fatal != fatal));
    }
    output.ticks += 2 * entries.len() as u64;
    len
}
