//! The kernel's two ways of making what is left smaller: pruning and repacking.

use std::ops::ControlFlow::Continue;

use super::cpu::Cpu;
use super::kernel::{Flow, Kernel, Node, options};
use super::pack::Pack;
use super::scratch::Class;
use super::set::Set;

/// An item with more options than this seldom has one that they all clash with.
const PRUNED_COLUMN: u32 = 48;

impl<C: Cpu> Kernel<'_, '_, C> {
    /// Drops the options that clash with every option of some exact item, and searches on. Each
    /// would be found out as a child anyway, but again and again, and it widens every scan.
    #[inline(never)]
    pub fn prune<S: Set>(&mut self, pack: &Pack, mut node: Node<S>, size: usize) -> Flow {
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
    pub fn worthwhile_width<S: Set>(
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
    pub fn repack<S: Set>(&mut self, pack: &Pack, node: &Node<S>, open: &S, words: usize) -> Flow {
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
            let price = if self.meter.is_priced() { self.price(pack, &node.chosen) } else { 0 };
            self.meter.purse.paid += price;
            let flow = self.enter(&smaller, &[]);
            self.meter.purse.paid -= price;
            flow
        };
        if let Some(words) = memo_words {
            let count = (flow.is_continue() && known.is_none()).then(|| self.meter.found - before);
            self.scratch.memo.leave(count, words, self.settings.memo_bytes);
        }
        self.path.truncate(depth);
        self.scratch.spare.push(smaller);
        flow
    }
}
