//! The recursive search, generic over the processor and the width of a set.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cpu::{Cpu, MOST_OPTIONS};
use super::pack::Pack;
use super::rules::Rules;
use super::scratch::{Class, Scratch};
use super::set::Set;
use super::{Root, Settings};
use crate::engine::job::Step;
use crate::engine::{Meter, Trail};

/// A node. Chosen options stay in `live`, so a covered item never looks like one with no options.
#[derive(Clone)]
struct Node<S> {
    live: S,
    chosen: S,
}

/// Counts of folded columns are trusted up to here.
const FOLDED: u32 = 12;

/// An item with more options than this seldom has one that they all clash with.
const PRUNED_COLUMN: u32 = 48;

/// With this many items on a narrow set, children seldom die, and their own first scan will tell.
const MANY_ITEMS: usize = 40;

/// `Break` unwinds the search, and each level adds its part to the trail.
type Flow = ControlFlow<()>;

/// Where in a root's tree to begin.
pub(super) struct Start<'a> {
    /// Decisions about the root's options.
    pub steps: &'a [Step],
    /// Options that the caller has chosen, and its numbers for the root's options if they differ.
    pub path: Vec<u32>,
    pub origin: Option<&'a [u32]>,
}

pub(super) struct Kernel<'a, 'h, C> {
    cpu: C,
    settings: Settings,
    rules: &'a Rules,
    origin: Option<&'a [u32]>,
    meter: &'a mut Meter<'h>,
    scratch: Scratch,
    /// Options chosen above the current pack, kept only when listing.
    path: Vec<u32>,
    /// Filled from the bottom up.
    trail: Trail,
    /// The root's words, if counts are memoised.
    memo_words: Option<usize>,
    /// Passes over the columns so far.
    scans: u64,
}

impl<'h, C: Cpu> Kernel<'_, 'h, C> {
    pub fn search(
        cpu: C,
        root: &Root,
        start: Start,
        scratch: &mut Scratch,
        meter: &mut Meter<'h>,
    ) -> Option<Trail> {
        let (Root { settings, rules, pack }, Start { steps, path, origin }) = (root, start);
        // A root of the caller's own making is not the one that the memo was filled for.
        let memo_words = (origin.is_none() && pack.room.is_empty()).then_some(pack.words);
        let (settings, trail) = (*settings, Trail::new());
        let mut kernel = Kernel {
            cpu,
            settings,
            rules,
            origin,
            meter,
            scratch: std::mem::take(scratch),
            path,
            trail,
            memo_words,
            scans: 0,
        };
        let flow = kernel.enter(pack, steps);
        *scratch = kernel.scratch;
        kernel.trail.reverse();
        flow.is_break().then_some(kernel.trail)
    }

    /// Searches a fresh pack in the kernel of its width.
    fn enter(&mut self, pack: &Pack, steps: &[Step]) -> Flow {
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
    fn visit<S: Set>(&mut self, pack: &Pack, node: Node<S>, may_prune: bool) -> Flow {
        self.cpu.enter(
            #[inline(always)]
            || self.expand(pack, node, may_prune),
        )
    }

    /// Searches under a node. Unless its sets are narrow, every exact item must have a live option.
    #[inline(always)]
    fn expand<S: Set>(&mut self, pack: &Pack, mut node: Node<S>, may_prune: bool) -> Flow {
        let (open, fewest) = loop {
            if S::IS_NARROW && !self.settle(pack, &mut node) {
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
        if let Some(words) = self.worthwhile_width(pack, &node, size, class) {
            return self.repack(pack, &node, &open, words);
        }
        match needy {
            Some((row, tries)) => self.branch_in_order(pack, &node, open.and(pack.row(row, &open)), tries)?,
            None if branches <= MOST_OPTIONS => {
                let column = open.and(pack.row(pack.exact[fewest.lane], &open));
                if S::WORDS == Some(1) && pack.room.is_empty() && !self.settings.always_repack {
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
        if !S::IS_NARROW || pack.exact.len() < MANY_ITEMS {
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
                return self.unwind(pack, column, viable, bit);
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

    /// Drops the options that clash with every option of some exact item, and searches on. Each
    /// would be found out as a child anyway, but again and again, and it widens every scan.
    #[inline(never)]
    fn prune<S: Set>(&mut self, pack: &Pack, mut node: Node<S>, size: usize) -> Flow {
        let mut tried = pack.exact.len() / 2 + 1;
        let is_alive = self.cpu.enter(
            #[inline(always)]
            || {
                for &item in &pack.exact {
                    let open = node.live.minus(node.chosen.as_ref());
                    let column = open.and(pack.row(item, &open));
                    if !(1..=PRUNED_COLUMN).contains(&column.size()) {
                        continue;
                    }
                    let mut fatal = open.minus(column.as_ref());
                    for bit in column.bits() {
                        fatal.merge(pack.clashes(self.cpu, self.rules, bit, &open).as_ref(), |a, b| a & b);
                        tried += 1;
                        if fatal.is_clear() {
                            break;
                        }
                    }
                    node.live = node.live.minus(fatal.as_ref());
                }
                self.meter.spend(tried * (4 + pack.words));
                self.cpu.all_meet(&pack.groups, &node.live)
            },
        );
        let left = if is_alive { node.live.minus(node.chosen.as_ref()).size() } else { 0 };
        let scans = 1 + tried * self.rules.length() / (pack.exact.len() / 4 + self.rules.length()).max(1);
        self.scratch.learn_pruning(Class::of(size), 1.0 - left as f32 / size.max(1) as f32, scans);
        if is_alive { self.visit(pack, node, false) } else { Continue(()) }
    }

    /// The width to repack to, if the scans expected below this node would repay the work.
    #[inline(always)]
    fn worthwhile_width<S: Set>(
        &self,
        pack: &Pack,
        node: &Node<S>,
        size: usize,
        class: Class,
    ) -> Option<usize> {
        let words = self.settings.width(size);
        let covered = node.chosen.size() as usize * self.rules.exact_per_option / 16;
        let items = pack.exact.len() + 8 * pack.needs.len() + 4 * self.rules.length();
        let saving = (items * pack.words).saturating_sub(items.saturating_sub(covered) * words);
        let cost =
            150 + 2 * size + (pack.rows_in_use() * (pack.words + 2)).min(2 * size * self.rules.length());
        let pays = self.scratch.repacking_pays(class, saving, cost);
        (pays | self.settings.always_repack && size < pack.options.len()).then_some(words)
    }

    /// Searches on in a smaller pack, unless the memo knows the answer.
    #[inline(never)]
    fn repack<S: Set>(&mut self, pack: &Pack, node: &Node<S>, open: &S, words: usize) -> Flow {
        let (mut smaller, cpu) = (self.scratch.spare.pop().unwrap_or_default(), self.cpu);
        let (depth, before) = (self.path.len(), self.meter.found);
        cpu.enter(
            #[inline(always)]
            || smaller.select(pack, open, words),
        );
        self.meter.spend(50 + smaller.options.len());
        let memo_words = self.memo_words.filter(|_| self.scratch.memo.is_awake());
        let known = memo_words.and_then(|words| self.scratch.memo.enter(&smaller.options, words));
        // Known counts must leave room for all that can be found one at a time.
        let known = known
            .filter(|&count| count == 0 || !self.meter.listing && before.saturating_add(count) < 1 << 63);
        let flow = if let Some(count) = known {
            self.meter.found += count;
            Continue(())
        } else {
            cpu.enter(
                #[inline(always)]
                || smaller.shrink(cpu, self.rules, pack, open, &node.chosen),
            );
            self.meter.spend(pack.rows_in_use() * (pack.words + 2) / 2);
            if self.meter.listing {
                self.path.extend(options(pack, self.origin, &node.chosen));
            }
            self.enter(&smaller, &[])
        };
        if let Some(words) = memo_words {
            let count = (flow.is_continue() && known.is_none()).then(|| self.meter.found - before);
            self.scratch.memo.leave(count, words, self.settings.memo_bytes);
        }
        self.path.truncate(depth);
        self.scratch.spare.push(smaller);
        flow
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

    /// Notes that the options of `column` before `bit` are done. Forced options follow from the
    /// branches, so the trail leaves them out.
    #[cold]
    fn unwind<S: Set>(&mut self, pack: &Pack, column: S, viable: S, bit: usize) -> Flow {
        self.meter.ascend(viable.clone().bits().take_while(|&done| done < bit).count() as u32, viable.size());
        let option = |bit: usize| renumbered(pack, self.origin, bit);
        self.trail.push(Step::Fork(option(bit)));
        self.trail
            .extend(column.bits().take_while(|&done| done < bit).map(|done| Step::Exclude(option(done))));
        Break(())
    }
}

/// The caller's number for an option.
fn renumbered(pack: &Pack, origin: Option<&[u32]>, bit: usize) -> u32 {
    origin.map_or(pack.options[bit], |origin| origin[pack.options[bit] as usize])
}

fn options<S: Set>(pack: &Pack, origin: Option<&[u32]>, set: &S) -> impl Iterator<Item = u32> {
    set.clone().bits().map(move |bit| renumbered(pack, origin, bit))
}
