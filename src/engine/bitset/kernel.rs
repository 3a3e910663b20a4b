//! The recursive search, generic over the processor and the width of a set.

use std::ops::ControlFlow::{self, Break, Continue};

use super::cpu::{BATCH_WORDS, Cpu, MOST_OPTIONS};
use super::pack::Pack;
use super::rules::Rules;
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

/// How far the expected saving must outweigh the cost of a repack. Measured; it also converts units.
const REPACK_MARGIN: usize = 200;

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

/// What a thread keeps from one search to the next.
pub(crate) struct Scratch {
    spare: Vec<Pack>,
    /// Eight times a running mean of the scans under a node, by the size class of its open options.
    effort: [u32; 128],
}

impl Default for Scratch {
    fn default() -> Self {
        Self { spare: Vec::new(), effort: [1 << 10; 128] }
    }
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
            16 => self.start::<[u64; 16]>(pack, steps),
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
            let (Step::Force(bit) | Step::Fork(bit) | Step::Exclude(bit)) = step;
            let (word, mask) = (&mut node.live.as_mut()[bit as usize / 64], 1 << (bit % 64));
            match step.forced() {
                None => *word &= !mask,
                Some(_) if *word & mask == 0 => return Continue(()),
                Some(_) => node = self.choose(pack, &node, bit as usize),
            }
        }
        if !steps.is_empty() && !self.cpu.all_meet(&pack.groups, &node.live) {
            return Continue(());
        }
        self.visit(pack, node)
    }

    #[inline(always)]
    fn visit<S: Set>(&mut self, pack: &Pack, node: Node<S>) -> Flow {
        self.cpu.enter(
            #[inline(always)]
            || self.expand(pack, node),
        )
    }

    /// Searches under a node at which every exact item has a live option.
    #[inline(always)]
    fn expand<S: Set>(&mut self, pack: &Pack, mut node: Node<S>) -> Flow {
        let (open, fewest) = loop {
            let open = node.live.minus(node.chosen.as_ref());
            if open.is_clear() && pack.needs.is_empty() {
                self.record(pack, &node);
                return Continue(());
            }
            self.charge(pack, 4);
            let fewest = self.cpu.fewest(&pack.groups, &open);
            if fewest.count > 1 {
                break (open, fewest);
            }
            // Should two forced options clash, each leaves the other's item with nothing.
            let forced = if open.words() <= BATCH_WORDS {
                fewest.singles
            } else {
                open.and(pack.row(pack.exact[fewest.lane], &open))
            };
            for bit in forced.bits() {
                self.meter.nodes += 1;
                node = self.choose(pack, &node, bit);
            }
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
        let (class, before) = (size_class(size), self.scans);
        if let Some(words) = self.worthwhile_width(pack, &node, size, class) {
            return self.repack(pack, &node, &open, words);
        }
        match needy {
            Some((row, tries)) => self.branch_in_order(pack, &node, open.and(pack.row(row, &open)), tries)?,
            None if branches <= MOST_OPTIONS => {
                self.branch_on_exact(pack, &node, open.and(pack.row(pack.exact[fewest.lane], &open)))?;
            }
            // No item needs anything, so any of the open options may join, or none.
            None => {
                self.branch_in_order(pack, &node, open, size)?;
                self.record(pack, &node);
            }
        }
        let effort = &mut self.scratch.effort[class];
        *effort = *effort - *effort / 8 + (self.scans - before).min(1 << 24) as u32;
        Continue(())
    }

    /// Tries each option of an exact item. Most children die at once, so all are first tested in
    /// a loop with no branch that depends on the outcome.
    #[inline(always)]
    fn branch_on_exact<S: Set>(&mut self, pack: &Pack, node: &Node<S>, column: S) -> Flow {
        let mut viable = S::empty(column.words());
        let mut tried = 0;
        for bit in column.clone().bits() {
            let alive = self.cpu.all_meet(&pack.groups, &self.choose(pack, node, bit).live);
            let mask = u64::from(alive).wrapping_neg();
            viable.merge(S::single(column.words(), bit).as_ref(), |viable, bit| viable | bit & mask);
            tried += 1;
        }
        self.meter.nodes += tried as u64;
        self.charge(pack, tried);
        for bit in viable.bits() {
            if self.meter.must_stop() || self.visit(pack, self.choose(pack, node, bit)).is_break() {
                return self.unwind(pack, column, bit);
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
                && (self.meter.must_stop() || self.visit(pack, child).is_break())
            {
                return self.unwind(pack, column, bit);
            }
            node.live = node.live.minus(S::single(column.words(), bit).as_ref());
        }
        Continue(())
    }

    #[inline(always)]
    fn choose<S: Set>(&self, pack: &Pack, node: &Node<S>, bit: usize) -> Node<S> {
        let option = pack.options[bit];
        let mut chosen = S::single(node.live.words(), bit);
        chosen.merge(node.chosen.as_ref(), |a, b| a | b);
        let mut barred = S::empty(chosen.words());
        for &row in self.rules.exclusive(option) {
            barred.merge(pack.row(row, &chosen), |a, b| a | b);
        }
        if !self.rules.plain {
            let rule = self.rules.of(option);
            for &[item, colour] in rule.coloured.as_chunks::<2>().0 {
                let words = pack.row(item, &chosen).iter().zip(pack.row(colour, &chosen));
                barred
                    .as_mut()
                    .iter_mut()
                    .zip(words)
                    .for_each(|(barred, (all, same))| *barred |= all & !same);
            }
            for &row in rule.shared {
                let column = pack.row(row, &chosen);
                let full = u64::from(chosen.common(column) >= pack.room[row as usize]).wrapping_neg();
                barred.merge(column, |a, b| a | b & full);
            }
        }
        Node { live: node.live.minus(barred.minus(chosen.as_ref()).as_ref()), chosen }
    }

    /// The width to repack to, if the scans expected below this node would repay the work.
    #[inline(always)]
    fn worthwhile_width<S: Set>(
        &self,
        pack: &Pack,
        node: &Node<S>,
        size: usize,
        class: usize,
    ) -> Option<usize> {
        let words = self.settings.width(size);
        let covered = node.chosen.size() as usize * self.rules.exact_per_option / 16;
        let items = pack.exact.len() + 8 * pack.needs.len() + 4 * self.rules.length();
        let saving = (items * pack.words).saturating_sub(items.saturating_sub(covered) * words);
        let cost =
            150 + 2 * size + (pack.rows_in_use() * (pack.words + 2)).min(2 * size * self.rules.length());
        let pays = self.scratch.effort[class] as usize * saving > REPACK_MARGIN * cost;
        (pays | self.settings.always_repack && size < pack.options.len()).then_some(words)
    }

    #[inline(always)]
    fn repack<S: Set>(&mut self, pack: &Pack, node: &Node<S>, open: &S, words: usize) -> Flow {
        let (mut smaller, depth, cpu) =
            (self.scratch.spare.pop().unwrap_or_default(), self.path.len(), self.cpu);
        smaller.words = words;
        cpu.enter(
            #[inline(always)]
            || smaller.shrink(cpu, self.rules, pack, open, &node.chosen),
        );
        self.meter.spend(50 + pack.rows_in_use() * pack.words / 2);
        if self.meter.listing {
            self.path.extend(options(pack, self.origin, &node.chosen));
        }
        let flow = self.enter(&smaller, &[]);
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
    fn unwind<S: Set>(&mut self, pack: &Pack, column: S, bit: usize) -> Flow {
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

/// Four classes to each doubling.
#[inline(always)]
fn size_class(size: usize) -> usize {
    let size = size as u32 + 4;
    let log = size.ilog2();
    (4 * log + (size >> (log - 2) & 3)) as usize % 128
}
