//! The recursive search, generic over the processor and the width of a set.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cpu::{Cpu, MOST_OPTIONS};
use super::pack::Pack;
use super::rules::Rules;
use super::scratch::{Class, Scratch};
use super::set::Set;
use super::{Root, Settings};
use crate::engine::job::Step;
use crate::engine::{Branch, Meter, Trail};

/// A node. Chosen options stay in `live`, so a covered item never looks like one with no options.
#[derive(Clone)]
pub(super) struct Node<S> {
    pub live: S,
    pub chosen: S,
}

/// Counts of folded columns are trusted up to here.
const FOLDED: u32 = 12;

/// With this many items on a narrow set, children seldom die, and their own first scan will tell.
const MANY_ITEMS: usize = 40;

/// `Break` unwinds the search, and each level adds its part to the trail.
pub(super) type Flow = ControlFlow<()>;

/// Where in a root's tree to begin.
pub(super) struct Start<'a> {
    /// Decisions about the root's options.
    pub steps: &'a [Step],
    /// Options that the caller has chosen, and its numbers for the root's options if they differ.
    pub path: Vec<u32>,
    pub origin: Option<&'a [u32]>,
}

pub(super) struct Kernel<'a, 'h, C> {
    pub cpu: C,
    pub settings: Settings,
    pub root: &'a Root,
    pub rules: &'a Rules,
    pub origin: Option<&'a [u32]>,
    pub meter: &'a mut Meter<'h>,
    pub scratch: Scratch,
    /// Options chosen above the current pack, kept only when listing.
    pub path: Vec<u32>,
    /// Filled from the bottom up.
    trail: Trail,
    /// The root's words, if counts are memoised.
    pub memo_words: Option<usize>,
    /// Passes over the columns so far.
    pub scans: u64,
    /// The bottom may take nodes with fewer open options than this.
    pub ceiling: usize,
}

impl<'h, C: Cpu> Kernel<'_, 'h, C> {
    pub fn search(
        cpu: C,
        root: &Root,
        start: Start,
        scratch: &mut Scratch,
        meter: &mut Meter<'h>,
    ) -> Option<Trail> {
        let (Root { settings, rules, pack, .. }, Start { steps, path, origin }) = (root, start);
        // A root of the caller's own making is not the one that the memo was filled for.
        let memo_words =
            (origin.is_none() && pack.room.is_empty() && !meter.is_priced()).then_some(pack.words);
        let (settings, trail) = (*settings, Trail::new());
        let ceiling = if root.bottom.is_some() && !meter.is_priced() { usize::MAX } else { 0 };
        let mut kernel = Kernel {
            cpu,
            settings,
            root,
            rules,
            origin,
            meter,
            scratch: std::mem::take(scratch),
            path,
            trail,
            memo_words,
            scans: 0,
            ceiling,
        };
        let flow = kernel.enter(pack, steps);
        kernel.scratch.trials.earlier += kernel.meter.clock();
        *scratch = kernel.scratch;
        kernel.trail.reverse();
        flow.is_break().then_some(kernel.trail)
    }

    /// Searches a fresh pack in the kernel of its width.
    pub fn enter(&mut self, pack: &Pack, steps: &[Step]) -> Flow {
        match pack.words {
            1 => self.start::<[u64; 1]>(pack, steps),
            2 => self.start::<[u64; 2]>(pack, steps),
            4 => self.start::<[u64; 4]>(pack, steps),
            8 => self.start::<[u64; 8]>(pack, steps),
            12 => self.start::<[u64; 12]>(pack, steps),
            16 => self.start::<[u64; 16]>(pack, steps),
            32 => self.start::<[u64; 32]>(pack, steps),
            _ => self.start::<Vec<u64>>(pack, steps),
        }
    }

    fn start<S: Set>(&mut self, pack: &Pack, steps: &[Step]) -> Flow {
        let mut node = Node { live: S::empty(pack.words), chosen: S::empty(pack.words) };
        for (index, word) in node.live.as_mut().iter_mut().enumerate() {
            let bits = pack.options.len().saturating_sub(64 * index);
            *word = if bits >= 64 { !0 } else { (1 << bits) - 1 };
        }
        for &step in steps {
            let bit = step.option();
            let (word, mask) = (&mut node.live.as_mut()[bit as usize / 64], 1 << (bit % 64));
            match step.forced() {
                None => *word &= !mask,
                Some(_) if *word & mask == 0 => return Continue(()),
                Some(_) => node = self.choose(pack, &node, bit as usize),
            }
        }
        if !steps.is_empty()
            && !self.cpu.enter(
                #[inline(always)]
                || self.cpu.all_meet(&pack.groups, &node.live),
            )
        {
            return Continue(());
        }
        self.visit(pack, node, !steps.is_empty() || self.scans == 0)
    }

    #[inline(always)]
    pub fn visit<S: Set>(&mut self, pack: &Pack, node: Node<S>, may_prune: bool) -> Flow {
        self.cpu.enter(
            #[inline(always)]
            || self.expand(pack, node, may_prune),
        )
    }

    /// Searches under a node. Unless its sets are narrow, every exact item must have a live option.
    #[inline(always)]
    fn expand<S: Set>(&mut self, pack: &Pack, mut node: Node<S>, may_prune: bool) -> Flow {
        let (open, fewest) = loop {
            if S::IS_NARROW && !self.settle(pack, &mut node)
                || self.meter.is_priced() && !self.afford(pack, &mut node)
            {
                return Continue(());
            }
            let open = node.live.minus(node.chosen.as_ref());
            if open.is_clear() && pack.needs.is_empty() {
                self.record(pack, &node);
                return Continue(());
            }
            self.charge(pack, 2);
            let mut fewest = self.cpu.fewest::<S, true>(&pack.groups, &open);
            if open.words() > 1 && fewest.count > FOLDED {
                fewest = self.cpu.fewest::<S, false>(&pack.groups, &open);
            }
            if S::IS_NARROW || fewest.count > 1 {
                break (open, fewest);
            }
            let column = open.and(pack.row(pack.exact[fewest.lane], &open));
            let (1, Some(bit)) = (column.size(), column.bits().next()) else { break (open, fewest) };
            self.meter.nodes += 1;
            node = self.choose(pack, &node, bit);
            if !self.cpu.all_meet(&pack.groups, &node.live) {
                return Continue(());
            }
        };

        let (mut needy, mut branches) = (None, fewest.count);
        for &(row, need) in &pack.needs {
            let column = pack.row(row, &open);
            let Some(slack) = node.live.common(column).checked_sub(need) else { return Continue(()) };
            let rank = (slack + 1).min(MOST_OPTIONS);
            if (rank < branches) & (node.chosen.common(column) < need) {
                (needy, branches) = (Some((row, slack as usize + 1)), rank);
            }
        }
        self.meter.spend(pack.needs.len() * open.words());

        let size = open.size() as usize;
        let (class, before) = (Class::of(size), self.scans);
        if may_prune & (self.scratch.pruning_pays(class) | self.settings.always_repack) {
            self.prune(pack, node, size)?;
            self.scratch.learn_effort(class, self.scans - before);
            return Continue(());
        }
        if !S::IS_NARROW
            && self.ceiling > 0
            && let Some(flow) = self.offer_to_bottom(pack, &node, size)
        {
            return flow;
        }
        if let Some(words) = self.worthwhile_width(pack, &node, size, class) {
            return self.repack(pack, &node, &open, words);
        }
        match needy {
            Some((row, tries)) => self.branch_in_order(pack, &node, open.and(pack.row(row, &open)), tries)?,
            None if branches <= MOST_OPTIONS => {
                let column = open.and(pack.row(pack.exact[fewest.lane], &open));
                if S::WORDS == Some(1)
                    && pack.room.is_empty()
                    && !self.settings.always_repack
                    && !self.meter.is_priced()
                {
                    self.branch_on_exact::<S, true>(pack, &node, column)?;
                } else {
                    self.branch_on_exact::<S, false>(pack, &node, column)?;
                }
            }
            // No item needs anything, so any of the open options may join, or none.
            None => {
                self.branch_in_order(pack, &node, open, size)?;
                self.record(pack, &node);
            }
        }
        self.scratch.learn_effort(class, self.scans - before);
        Continue(())
    }

    /// [`Self::expand`] for a pack of one word and no bounds, where a node is so cheap
    /// that asking whether to prune or shrink would be a large part of it.
    fn expand_small<S: Set>(&mut self, pack: &Pack, mut node: Node<S>) -> Flow {
        self.cpu.enter(
            #[inline(always)]
            move || {
                if !self.settle(pack, &mut node) {
                    return Continue(());
                }
                let open = node.live.minus(node.chosen.as_ref());
                if open.is_clear() {
                    self.record(pack, &node);
                    return Continue(());
                }
                let item = pack.exact[self.cpu.fewest::<S, true>(&pack.groups, &open).lane];
                self.branch_on_exact::<S, true>(pack, &node, open.and(pack.row(item, &open)))
            },
        )
    }

    /// Drops the options that a node of a priced search cannot afford. `false` means that it has no solution.
    #[inline(always)]
    fn afford<S: Set>(&mut self, pack: &Pack, node: &mut Node<S>) -> bool {
        let chosen = self.path.len() + node.chosen.size() as usize;
        let Some(left) = self.meter.purse.left(self.price(pack, &node.chosen), chosen) else { return false };
        let cut = self.meter.affordable(left, &pack.options, self.origin);
        for (index, (live, chosen)) in node.live.as_mut().iter_mut().zip(node.chosen.as_ref()).enumerate() {
            *live &= chosen | !u64::MAX.unbounded_shl(cut.saturating_sub(64 * index) as u32);
        }
        self.charge(pack, 1);
        self.meter.spend(80);
        self.cpu.all_meet(&pack.groups, &node.live)
    }

    #[inline(always)]
    pub fn price<S: Set>(&self, pack: &Pack, set: &S) -> i128 {
        let mut price = 0;
        for bit in set.clone().bits() {
            price += self.meter.price(renumbered(self.origin, pack.options[bit]));
        }
        price
    }

    /// Takes all forced options of a narrow node. `false` means that it has no solution.
    #[inline(always)]
    fn settle<S: Set>(&mut self, pack: &Pack, node: &mut Node<S>) -> bool {
        loop {
            self.charge(pack, 2);
            let Some(singles) = self.cpu.singles(&pack.groups, &node.live) else { return false };
            let forced = singles.minus(node.chosen.as_ref());
            if forced.is_clear() {
                return true;
            }
            // Should two forced options clash, each leaves the other's item with nothing.
            for bit in forced.bits() {
                self.meter.nodes += 1;
                *node = self.choose(pack, node, bit);
            }
        }
    }

    /// Tries each option of an exact item. Most children die at once, so all are first tested in
    /// a loop with no branch that depends on the outcome.
    #[inline(always)]
    fn branch_on_exact<S: Set, const SMALL: bool>(&mut self, pack: &Pack, node: &Node<S>, column: S) -> Flow {
        let mut viable = column.clone();
        self.meter.nodes += u64::from(column.size());
        // A priced child is tested once it has dropped what it cannot afford.
        if (!S::IS_NARROW || pack.exact.len() < MANY_ITEMS) && !self.meter.is_priced() {
            for bit in column.clone().bits() {
                let is_dead = !self.cpu.all_meet(&pack.groups, &self.choose(pack, node, bit).live);
                viable.as_mut()[bit / 64] ^= u64::from(is_dead) << (bit % 64);
            }
            self.charge(pack, column.size() as usize);
        }
        let descend = |kernel: &mut Self, child| {
            if SMALL { kernel.expand_small(pack, child) } else { kernel.visit(pack, child, true) }
        };
        for bit in viable.clone().bits() {
            if self.meter.must_stop() || descend(self, self.choose(pack, node, bit)).is_break() {
                return self.unwind_exact(pack, node, column, viable, bit);
            }
        }
        Continue(())
    }

    /// Tries each of the first `tries` options of `column` as the first one of them to be chosen.
    #[inline(always)]
    fn branch_in_order<S: Set>(&mut self, pack: &Pack, node: &Node<S>, column: S, tries: usize) -> Flow {
        let mut node = node.clone();
        for bit in column.clone().bits().take(tries) {
            self.meter.nodes += 1;
            self.charge(pack, 1);
            let child = self.choose(pack, &node, bit);
            if self.cpu.all_meet(&pack.groups, &child.live)
                && (self.meter.must_stop() || self.visit(pack, child, true).is_break())
            {
                return self.unwind(pack, column.clone(), column, bit);
            }
            node.live = node.live.minus(S::single(column.words(), bit).as_ref());
        }
        Continue(())
    }

    #[inline(always)]
    fn choose<S: Set>(&self, pack: &Pack, node: &Node<S>, bit: usize) -> Node<S> {
        let mut chosen = S::single(node.live.words(), bit);
        chosen.merge(node.chosen.as_ref(), |a, b| a | b);
        let mut barred = pack.clashes(self.cpu, self.rules, bit, &chosen);
        if !self.rules.plain {
            for &row in self.rules.of(pack.options[bit]).shared {
                let column = pack.row(row, &chosen);
                let full = u64::from(chosen.common(column) >= pack.room[row as usize]).wrapping_neg();
                barred.merge(column, |a, b| a | b & full);
            }
        }
        barred.merge(chosen.as_ref(), |barred, chosen| barred & !chosen);
        barred.merge(node.live.as_ref(), |barred, live| live & !barred);
        Node { live: barred, chosen }
    }

    #[inline(always)]
    fn charge(&mut self, pack: &Pack, scans: usize) {
        self.scans += scans as u64;
        self.meter.spend(scans * (6 + pack.groups.len() / 4));
    }

    #[inline(always)]
    fn record<S: Set>(&mut self, pack: &Pack, node: &Node<S>) {
        self.meter.record(|| self.path.iter().copied().chain(options(pack, self.origin, &node.chosen)));
    }

    #[cold]
    fn unwind_exact<S: Set>(
        &mut self,
        pack: &Pack,
        node: &Node<S>,
        column: S,
        viable: S,
        bit: usize,
    ) -> Flow {
        let options =
            options(pack, self.origin, &viable).map(|option| self.meter.origin[option as usize]).collect();
        let flow = self.unwind(pack, column, viable, bit);
        self.meter.branch =
            Some(Branch { options, open: node.live.minus(node.chosen.as_ref()).size() as usize });
        flow
    }

    /// Notes that the options of `column` before `bit` are done. Forced options follow from the
    /// branches, so the trail leaves them out.
    #[cold]
    fn unwind<S: Set>(&mut self, pack: &Pack, column: S, viable: S, bit: usize) -> Flow {
        self.meter.ascend(viable.clone().bits().take_while(|&done| done < bit).count() as u32, viable.size());
        self.meter.branch = None;
        let option = |bit: usize| renumbered(self.origin, pack.options[bit]);
        self.trail.push(Step::Fork(option(bit)));
        self.trail
            .extend(column.bits().take_while(|&done| done < bit).map(|done| Step::Exclude(option(done))));
        Break(())
    }
}

/// The caller's number for an option.
fn renumbered(origin: Option<&[u32]>, option: u32) -> u32 {
    origin.map_or(option, |origin| origin[option as usize])
}

pub(super) fn options<S: Set>(pack: &Pack, origin: Option<&[u32]>, set: &S) -> impl Iterator<Item = u32> {
    set.clone().bits().map(move |bit| renumbered(origin, pack.options[bit]))
}
