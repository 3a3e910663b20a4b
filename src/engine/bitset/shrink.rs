//! The kernel's two ways of making what is left smaller: pruning and repacking.

use std::ops::ControlFlow::Continue;

use super::bit_matrix::BitMatrix;
use super::kernel::{Flow, Kernel, Node, options};
use super::scratch::Class;
use super::set::Set;
use super::settings::width;
use crate::cpu::Cpu;

impl<C: Cpu> Kernel<'_, '_, C> {
    /// Drops the options that clash with every option of some exact item, and searches on. Each
    /// would be found out as a child anyway, but again and again, and it widens every scan.
    #[inline(never)]
    pub fn prune<S: Set>(&mut self, packed: &BitMatrix, mut node: Node<S>, size: usize) -> Flow {
        let mut tried = packed.exact.len() / 2 + 1;
        let is_alive = self.cpu.enter(
            #[inline(always)]
            || {
                for &item in &packed.exact {
                    let open = node.live.minus(node.chosen.as_ref());
                    let column = open.and(packed.row(item, &open));
                    if !(1..=self.tuning.most_pruned_column).contains(&column.size()) {
                        continue;
                    }
                    let mut fatal = open.minus(column.as_ref());
                    for bit in column.bits() {
                        fatal
                            .merge(packed.clashes::<C, S>(self.conflicts, bit, &open).as_ref(), |a, b| a & b);
                        tried += 1;
                        if fatal.is_clear() {
                            break;
                        }
                    }
                    node.live = node.live.minus(fatal.as_ref());
                }
                self.meter.spend(tried * (4 + packed.words));
                packed.is_coverable::<C>(&node.live)
            },
        );
        let left = if is_alive { node.live.minus(node.chosen.as_ref()).size() } else { 0 };
        let scans =
            1 + tried * self.conflicts.length() / (packed.exact.len() / 4 + self.conflicts.length()).max(1);
        self.workspace.learn_pruning(Class::of(size), 1.0 - left as f32 / size.max(1) as f32, scans);
        if is_alive { self.visit(packed, node, false) } else { Continue(()) }
    }

    /// The width to repack to, if the scans expected below this node would repay the work.
    #[inline(always)]
    pub fn worthwhile_width<S: Set>(
        &self,
        packed: &BitMatrix,
        node: &Node<S>,
        size: usize,
        class: Class,
    ) -> Option<usize> {
        let words = width(&self.tuning, size);
        let covered = node.chosen.size() as usize * self.conflicts.exact_per_option / 16;
        let items = packed.exact.len() + 8 * packed.needs.len() + 4 * self.conflicts.length();
        let saving = (items * packed.words).saturating_sub(items.saturating_sub(covered) * words);
        let cost = 150
            + 2 * size
            + (packed.rows_in_use() * (packed.words + 2)).min(2 * size * self.conflicts.length());
        let pays = self.workspace.repacking_pays(&self.tuning, class, saving, cost);
        (pays | self.tuning.always_repacks && size < packed.options.len()).then_some(words)
    }

    /// Searches on in a smaller bit matrix, unless the memo knows the answer.
    #[inline(never)]
    pub fn repack<S: Set>(&mut self, packed: &BitMatrix, node: &Node<S>, open: &S, words: usize) -> Flow {
        let mut smaller = self.workspace.spare.pop().unwrap_or_default();
        let cpu = self.cpu;
        let depth = self.path.len();
        let before = self.meter.found;
        cpu.enter(
            #[inline(always)]
            || smaller.select(packed, open, words),
        );
        self.meter.spend(50 + smaller.options.len());
        let uses_memo = self.memo_words.is_some() && self.workspace.memo.is_on(&self.tuning);
        let memo_words = if uses_memo { self.memo_words } else { None };
        let known =
            memo_words.and_then(|words| self.workspace.memo.enter(&self.tuning, &smaller.options, words));
        let known = known.filter(|&count| self.may_recall(count));
        let flow = if let Some(count) = known {
            self.meter.found += count;
            Continue(())
        } else {
            cpu.enter(
                #[inline(always)]
                || smaller.shrink(cpu, self.conflicts, packed, open, &node.chosen),
            );
            self.meter.spend(packed.rows_in_use() * (packed.words + 2) / 2);
            if self.meter.listing {
                self.path.extend(options(packed, self.origin, &node.chosen));
            }
            self.workspace.repacks += 1;
            smaller.stamp = self.workspace.repacks;
            let cost = if self.meter.has_cost_bound() { self.reduced_cost(packed, &node.chosen) } else { 0 };
            self.meter.cost_bound.used += cost;
            let flow = self.enter(&smaller, &[]);
            self.meter.cost_bound.used -= cost;
            flow
        };
        if let Some(words) = memo_words {
            let count = (flow.is_continue() && known.is_none()).then(|| self.meter.found - before);
            self.workspace.memo.leave(count, words, self.root.settings.memo_bytes);
        }
        self.path.truncate(depth);
        self.workspace.spare.push(smaller);
        flow
    }
}
