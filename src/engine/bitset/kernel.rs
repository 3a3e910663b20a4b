//! The recursive search, generic over the processor and the width of a set.

use std::ops::ControlFlow::{self, Break, Continue};

use super::bit_matrix::BitMatrix;
use super::conflicts::ConflictRows;
use super::memo::NarrowKey;
use super::root::Root;
use super::scan::{self, MOST_OPTIONS};
use super::scratch::{Class, Workspace};
use super::set::Set;
use crate::cpu::Cpu;
use crate::engine::meter::{Meter, Trail};
use crate::engine::roles::Branch;
use crate::job::Step;
use crate::tuning;

/// A node. Chosen options stay in `live`, so a covered item never looks like one with no options.
#[derive(Clone)]
pub(super) struct Node<S> {
    pub live: S,
    pub chosen: S,
}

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
    /// A copy, so that a threshold is one load away.
    pub tuning: tuning::Bitset,
    pub root: &'a Root,
    pub conflicts: &'a ConflictRows,
    pub origin: Option<&'a [u32]>,
    pub meter: &'a mut Meter<'h>,
    pub workspace: Workspace,
    /// Options chosen above the current bit matrix, kept only when listing.
    pub path: Vec<u32>,
    /// Filled from the deepest level up.
    trail: Trail,
    /// The root's words, if counts are memoised.
    pub memo_words: Option<usize>,
    /// Passes over the columns so far.
    pub scans: u64,
    /// Each leaf solver may take nodes with fewer open options than its ceiling.
    pub ceilings: [usize; 2],
}

impl<'h, C: Cpu> Kernel<'_, 'h, C> {
    /// The kernel owns the thread's workspace during the search, so that each field of it is one load away.
    pub fn search(
        cpu: C,
        root: &Root,
        start: Start,
        workspace: &mut Option<Workspace>,
        meter: &mut Meter<'h>,
    ) -> Option<Trail> {
        // A root of the caller's own making is not the one that the memo was filled for.
        let uses_memo = start.origin.is_none() && root.packed.room.is_empty() && !meter.has_cost_bound();
        let needs_solutions = meter.listing && !meter.is_tallying();
        let ceilings = if meter.has_cost_bound() { [0; 2] } else { root.ceilings(needs_solutions) };
        let mut kernel = Kernel {
            cpu,
            tuning: root.settings.tuning.bitset,
            root,
            conflicts: &root.conflicts,
            origin: start.origin,
            meter,
            workspace: workspace.take().unwrap_or_default(),
            path: start.path,
            trail: Trail::new(),
            memo_words: uses_memo.then_some(root.packed.words),
            scans: 0,
            ceilings,
        };
        let flow = kernel.enter(&root.packed, start.steps);
        kernel.workspace.earlier += kernel.meter.spent();
        *workspace = Some(kernel.workspace);
        kernel.trail.reverse();
        flow.is_break().then_some(kernel.trail)
    }

    /// Searches a fresh bit matrix in the kernel of its width.
    pub fn enter(&mut self, packed: &BitMatrix, steps: &[Step]) -> Flow {
        match packed.words {
            1 => self.start::<[u64; 1]>(packed, steps),
            2 => self.start::<[u64; 2]>(packed, steps),
            4 => self.start::<[u64; 4]>(packed, steps),
            _ if !C::IS_COMMON => self.start::<Vec<u64>>(packed, steps),
            8 => self.start::<[u64; 8]>(packed, steps),
            12 => self.start::<[u64; 12]>(packed, steps),
            16 => self.start::<[u64; 16]>(packed, steps),
            32 => self.start::<[u64; 32]>(packed, steps),
            _ => self.start::<Vec<u64>>(packed, steps),
        }
    }

    fn start<S: Set>(&mut self, packed: &BitMatrix, steps: &[Step]) -> Flow {
        let mut node = Node { live: S::empty(packed.words), chosen: S::empty(packed.words) };
        for (index, word) in node.live.as_mut().iter_mut().enumerate() {
            let bits = packed.options.len().saturating_sub(64 * index);
            *word = if bits >= 64 { !0 } else { (1 << bits) - 1 };
        }
        if !steps.is_empty()
            && !self.cpu.enter(
                #[inline(always)]
                || self.take_steps(packed, &mut node, steps),
            )
        {
            return Continue(());
        }
        self.visit(packed, node, !steps.is_empty() || self.scans == 0)
    }

    /// Returns whether a solution may be left.
    #[inline(always)]
    fn take_steps<S: Set>(&mut self, packed: &BitMatrix, node: &mut Node<S>, steps: &[Step]) -> bool {
        for &step in steps {
            let bit = step.option();
            let (word, mask) = (&mut node.live.as_mut()[bit as usize / 64], 1 << (bit % 64));
            match step.forced() {
                None => *word &= !mask,
                Some(_) if *word & mask == 0 => return false,
                Some(_) => *node = self.choose(packed, node, bit as usize),
            }
        }
        packed.is_coverable::<C>(&node.live)
    }

    #[inline(always)]
    pub fn visit<S: Set>(&mut self, packed: &BitMatrix, node: Node<S>, may_prune: bool) -> Flow {
        self.cpu.enter(
            #[inline(always)]
            || self.expand(packed, node, may_prune),
        )
    }

    /// Searches under a node. Unless its sets are narrow, every exact item must have a live option.
    #[inline(always)]
    fn expand<S: Set>(&mut self, packed: &BitMatrix, mut node: Node<S>, may_prune: bool) -> Flow {
        let (open, fewest) = loop {
            if S::IS_NARROW && !self.propagate(packed, &mut node)
                || self.meter.has_cost_bound() && !self.prune_by_cost(packed, &mut node)
            {
                return Continue(());
            }
            let open = node.live.minus(node.chosen.as_ref());
            if open.is_clear() && packed.needs.is_empty() {
                self.record(packed, &node);
                return Continue(());
            }
            if S::IS_NARROW && self.recalls(NarrowKey::new(packed.stamp, open.as_ref())) {
                return Continue(());
            }
            self.charge(packed, 2);
            let mut fewest = scan::fewest::<C::Vector, S, true>(&packed.groups, &open);
            if open.words() > 1 && fewest.count > self.tuning.trusted_folded_count {
                fewest = scan::fewest::<C::Vector, S, false>(&packed.groups, &open);
            }
            if S::IS_NARROW || fewest.count > 1 {
                break (open, fewest);
            }
            let column = open.and(packed.row(packed.exact[fewest.lane], &open));
            let (1, Some(bit)) = (column.size(), column.bits().next()) else { break (open, fewest) };
            self.meter.nodes += 1;
            node = self.choose(packed, &node, bit);
            if !packed.is_coverable::<C>(&node.live) {
                return Continue(());
            }
        };

        let (mut needy, mut branches) = (None, fewest.count);
        for &(row, need) in &packed.needs {
            let column = packed.row(row, &open);
            let Some(slack) = node.live.common(column).checked_sub(need) else { return Continue(()) };
            let rank = (slack + 1).min(MOST_OPTIONS);
            if (rank < branches) & (node.chosen.common(column) < need) {
                (needy, branches) = (Some((row, slack as usize + 1)), rank);
            }
        }
        self.meter.spend(packed.needs.len() * open.words());

        let size = open.size() as usize;
        let (class, before, found) = (Class::of(size), self.scans, self.meter.found);
        if may_prune & (self.workspace.pruning_pays(&self.tuning, class) | self.tuning.always_repacks) {
            self.prune(packed, node, size)?;
            self.workspace.learn_effort(class, self.scans - before);
            return Continue(());
        }
        if S::WORDS != Some(1)
            && let Some(flow) = self.offer_to_leaf_solvers(packed, &node, size)
        {
            return flow;
        }
        if let Some(words) = self.worthwhile_width(packed, &node, size, class) {
            self.repack(packed, &node, &open, words)?;
            self.remember(packed, &open, found);
            return Continue(());
        }
        match needy {
            Some((row, tries)) => {
                self.branch_in_order(packed, &node, open.and(packed.row(row, &open)), tries)?
            }
            None if branches <= MOST_OPTIONS => {
                let column = open.and(packed.row(packed.exact[fewest.lane], &open));
                if S::WORDS == Some(1)
                    && packed.room.is_empty()
                    && !self.tuning.always_repacks
                    && !self.meter.has_cost_bound()
                {
                    self.branch_on_exact::<S, true>(packed, &node, column)?;
                } else {
                    self.branch_on_exact::<S, false>(packed, &node, column)?;
                }
            }
            // No item needs anything, so any of the open options may join, or none.
            None => {
                self.branch_in_order(packed, &node, open.clone(), size)?;
                self.record(packed, &node);
            }
        }
        self.remember(packed, &open, found);
        self.workspace.learn_effort(class, self.scans - before);
        Continue(())
    }

    /// [`Self::expand`] for a bit matrix of one word and no bounds, where a node is so cheap
    /// that asking whether to prune or shrink would be a large part of it.
    fn expand_small<S: Set>(&mut self, packed: &BitMatrix, mut node: Node<S>) -> Flow {
        self.cpu.enter(
            #[inline(always)]
            move || {
                if !self.propagate(packed, &mut node) {
                    return Continue(());
                }
                let open = node.live.minus(node.chosen.as_ref());
                if open.is_clear() {
                    self.record(packed, &node);
                    return Continue(());
                }
                let (key, before) = (NarrowKey::new(packed.stamp, open.as_ref()), self.meter.found);
                if self.recalls(key) {
                    return Continue(());
                }
                let item = packed.exact[scan::fewest::<C::Vector, S, true>(&packed.groups, &open).lane];
                self.branch_on_exact::<S, true>(packed, &node, open.and(packed.row(item, &open)))?;
                self.remember(packed, &open, before);
                Continue(())
            },
        )
    }

    /// Counts the solutions under a narrow node, if the memo has them.
    #[inline(always)]
    fn recalls(&mut self, key: NarrowKey) -> bool {
        let known = self
            .workspace
            .narrow_memo
            .get(key)
            .filter(|&count| self.may_recall(count) && self.memo_words.is_some());
        self.meter.found += known.unwrap_or(0);
        known.is_some()
    }

    /// Notes the solutions under a node, before which so many were found.
    #[inline(always)]
    fn remember<S: Set>(&mut self, packed: &BitMatrix, open: &S, before: u64) {
        if S::IS_NARROW && self.memo_words.is_some() {
            self.workspace
                .narrow_memo
                .set(NarrowKey::new(packed.stamp, open.as_ref()), self.meter.found - before);
        }
    }

    /// Known counts must leave room for all that can be found one at a time.
    #[inline(always)]
    pub fn may_recall(&self, count: u64) -> bool {
        count == 0 || !self.meter.listing && self.meter.found.saturating_add(count) < 1 << 63
    }

    /// Drops the options that are beyond the gap at a node. `false` means that it has no solution.
    #[inline(always)]
    fn prune_by_cost<S: Set>(&mut self, packed: &BitMatrix, node: &mut Node<S>) -> bool {
        let chosen = self.path.len() + node.chosen.size() as usize;
        let Some(left) = self.meter.cost_bound.left(self.reduced_cost(packed, &node.chosen), chosen) else {
            return false;
        };
        let cut = self.meter.within_gap(left, &packed.options, self.origin);
        for (index, (live, chosen)) in node.live.as_mut().iter_mut().zip(node.chosen.as_ref()).enumerate() {
            *live &= chosen | !u64::MAX.unbounded_shl(cut.saturating_sub(64 * index) as u32);
        }
        self.charge(packed, 1);
        self.meter.spend(80);
        packed.is_coverable::<C>(&node.live)
    }

    #[inline(always)]
    pub fn reduced_cost<S: Set>(&self, packed: &BitMatrix, set: &S) -> i128 {
        let mut cost = 0;
        for bit in set.clone().bits() {
            cost += self.meter.reduced_cost(renumbered(self.origin, packed.options[bit]));
        }
        cost
    }

    /// Takes all forced options of a narrow node. `false` means that it has no solution.
    #[inline(always)]
    fn propagate<S: Set>(&mut self, packed: &BitMatrix, node: &mut Node<S>) -> bool {
        loop {
            self.charge(packed, 2);
            let Some(singles) = scan::singles::<C::Vector, S>(&packed.groups, &node.live) else {
                return false;
            };
            let forced = singles.minus(node.chosen.as_ref());
            if forced.is_clear() {
                return true;
            }
            // Should two forced options clash, each leaves the other's item with nothing.
            for bit in forced.bits() {
                self.meter.nodes += 1;
                *node = self.choose(packed, node, bit);
            }
        }
    }

    /// Tries each option of an exact item. Most children die at once, so all are first tested in
    /// a loop with no branch that depends on the outcome.
    #[inline(always)]
    fn branch_on_exact<S: Set, const SMALL: bool>(
        &mut self,
        packed: &BitMatrix,
        node: &Node<S>,
        column: S,
    ) -> Flow {
        let mut viable = column.clone();
        self.meter.nodes += u64::from(column.size());
        // Under a cost bound, a child is tested once it has dropped the options beyond its gap.
        if (!S::IS_NARROW || packed.exact.len() < self.tuning.untested_children_items)
            && !self.meter.has_cost_bound()
        {
            for bit in column.clone().bits() {
                let is_dead = !packed.is_coverable::<C>(&self.choose(packed, node, bit).live);
                viable.as_mut()[bit / 64] ^= u64::from(is_dead) << (bit % 64);
            }
            self.charge(packed, column.size() as usize);
        }
        let descend = |kernel: &mut Self, child| {
            if SMALL { kernel.expand_small(packed, child) } else { kernel.visit(packed, child, true) }
        };
        for bit in viable.clone().bits() {
            if self.meter.must_stop() || descend(self, self.choose(packed, node, bit)).is_break() {
                return self.unwind_exact(packed, node, column, viable, bit);
            }
        }
        Continue(())
    }

    /// Tries each of the first `tries` options of `column` as the first one of them to be chosen.
    #[inline(always)]
    fn branch_in_order<S: Set>(
        &mut self,
        packed: &BitMatrix,
        node: &Node<S>,
        column: S,
        tries: usize,
    ) -> Flow {
        let mut node = node.clone();
        for bit in column.clone().bits().take(tries) {
            self.meter.nodes += 1;
            self.charge(packed, 1);
            let child = self.choose(packed, &node, bit);
            if packed.is_coverable::<C>(&child.live)
                && (self.meter.must_stop() || self.visit(packed, child, true).is_break())
            {
                return self.unwind(packed, column.clone(), column, bit);
            }
            node.live = node.live.minus(S::single(column.words(), bit).as_ref());
        }
        Continue(())
    }

    #[inline(always)]
    fn choose<S: Set>(&self, packed: &BitMatrix, node: &Node<S>, bit: usize) -> Node<S> {
        let mut chosen = S::single(node.live.words(), bit);
        chosen.merge(node.chosen.as_ref(), |a, b| a | b);
        let mut barred = packed.clashes::<C, S>(self.conflicts, bit, &chosen);
        if !self.conflicts.plain {
            for &row in self.conflicts.of(packed.options[bit]).shared {
                let column = packed.row(row, &chosen);
                let full = u64::from(chosen.common(column) >= packed.room[row as usize]).wrapping_neg();
                barred.merge(column, |a, b| a | b & full);
            }
        }
        barred.merge(chosen.as_ref(), |barred, chosen| barred & !chosen);
        barred.merge(node.live.as_ref(), |barred, live| live & !barred);
        Node { live: barred, chosen }
    }

    #[inline(always)]
    fn charge(&mut self, packed: &BitMatrix, scans: usize) {
        self.scans += scans as u64;
        self.meter.spend(scans * (6 + packed.groups.len() / 4));
    }

    #[inline(always)]
    fn record<S: Set>(&mut self, packed: &BitMatrix, node: &Node<S>) {
        self.meter.record(|| self.path.iter().copied().chain(options(packed, self.origin, &node.chosen)));
    }

    #[cold]
    fn unwind_exact<S: Set>(
        &mut self,
        packed: &BitMatrix,
        node: &Node<S>,
        column: S,
        viable: S,
        bit: usize,
    ) -> Flow {
        let options =
            options(packed, self.origin, &viable).map(|option| self.meter.origin[option as usize]).collect();
        let flow = self.unwind(packed, column, viable, bit);
        self.meter.branch =
            Some(Branch { options, open: node.live.minus(node.chosen.as_ref()).size() as usize });
        flow
    }

    /// Notes that the options of `column` before `bit` are done. Forced options follow from the
    /// branches, so the trail leaves them out.
    #[cold]
    fn unwind<S: Set>(&mut self, packed: &BitMatrix, column: S, viable: S, bit: usize) -> Flow {
        self.meter.ascend(viable.clone().bits().take_while(|&done| done < bit).count() as u32, viable.size());
        self.meter.branch = None;
        let option = |bit: usize| renumbered(self.origin, packed.options[bit]);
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

pub(super) fn options<S: Set>(
    packed: &BitMatrix,
    origin: Option<&[u32]>,
    set: &S,
) -> impl Iterator<Item = u32> {
    set.clone().bits().map(move |bit| renumbered(origin, packed.options[bit]))
}
