//! Searching a node to the end under fixed reduced costs, with the bitset engine.

use super::globals::Globals;
use super::node::Domain;
use super::reduced_costs::ReducedCosts;
use crate::engine::bitset::BitsetSearch;
use crate::engine::cost_bound::{CostBound, Pace};
use crate::engine::roles::{Host, Scratch, Search, SearchSetup};
use crate::job::Job;
use crate::model::matrix::{Entry, Item, Matrix};

/// The *core* of a node: its options that are within the gap, by ascending reduced cost. An item whose
/// slack has a reduced cost is made exact, with the slack as one more option.
pub(super) struct Core {
    pub matrix: Matrix,
    pub reduced_costs: Vec<u64>,
    /// The problem's number for each option; `None` for a slack.
    origin: Vec<Option<u32>>,
}

/// What an option of a core stands for, in the numbering of the node's residual problem.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Option(u32),
    Slack { item: u32 },
}

impl Core {
    /// `None` if no solution costs as little as `target`.
    pub fn new(domain: &Domain, reduced: &ReducedCosts, target: i64) -> Option<Self> {
        let gap = reduced.gap(target);
        if gap < 0 {
            return None;
        }
        let (options, costs): (Vec<u32>, Vec<u64>) = reduced.within_gap(target).unzip();
        let rest = domain.coverage.residual(options)?;
        let mut matrix = Matrix::new(rest.matrix.items.clone());
        let mut columns: Vec<(u64, Column)> = costs.into_iter().zip((0..).map(Column::Option)).collect();
        for (item, &origin) in (0..).zip(&rest.item_origin) {
            let cost = reduced.slacks[origin as usize];
            if cost > 0 {
                matrix.items[item as usize] = Item::EXACT;
                columns.extend((i128::from(cost) <= gap).then_some((cost, Column::Slack { item })));
            }
        }
        crate::sort::by(&mut columns, Ord::cmp);
        let is_exact: Vec<bool> = matrix.items.iter().map(|&item| item == Item::EXACT).collect();
        let marked = |&entry: &Entry| if is_exact[entry.item()] { Entry::once(entry.item) } else { entry };
        let mut origin = Vec::with_capacity(columns.len());
        for &(_, column) in &columns {
            match column {
                Column::Option(option) => {
                    matrix.push(rest.matrix.option(option).iter().map(marked));
                    origin.push(Some(rest.origin[option as usize]));
                }
                Column::Slack { item } => {
                    matrix.push([Entry::once(item)]);
                    origin.push(None);
                }
            }
        }
        Some(Self { matrix, reduced_costs: columns.iter().map(|column| column.0).collect(), origin })
    }

    /// Options of the core as options of the problem.
    pub fn widen(&self, options: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        options.filter_map(|option| self.origin[option as usize])
    }
}

/// One attempt to find all of a node's solutions that cost no more than `target` and are wanted.
#[derive(Clone, Copy)]
pub(super) struct Enumeration<'a> {
    pub globals: Globals<'a>,
    pub domain: &'a Domain<'a>,
    pub reduced: &'a ReducedCosts,
    pub target: i64,
    /// A paced attempt proves nothing.
    pub pace: Option<Pace>,
}

/// What an attempt did.
pub(super) struct Attempt {
    pub is_done: bool,
    pub ticks: u64,
    pub nodes: u64,
}

impl Enumeration<'_> {
    /// The options that it would search.
    pub fn size(&self) -> f64 {
        self.reduced.within_gap(self.target).count() as f64
    }

    /// Whether a solution has many options that no exact item leads to.
    pub fn is_deep(&self) -> bool {
        let items = self.domain.coverage.items.iter().zip(&self.globals.problem.heaviest);
        let counted =
            items.map(|(item, &heaviest)| u64::from(item.need() / heaviest.max(1))).filter(|&need| need > 1);
        counted.sum::<u64>() > self.globals.tuning.branch_bound.most_counted_covers
    }

    /// The highest cost that is wanted now.
    fn limit(&self) -> i64 {
        self.target.min(self.globals.incumbents.limit())
    }

    /// Searches for so many ticks, and on if by then the end is in sight.
    pub fn run(&self, ticks: u64, scratch: &mut Scratch) -> Attempt {
        let Globals { budget, tuning, .. } = self.globals;
        let scan = 10 * (self.reduced.options.len() + self.reduced.slacks.len()) as u64;
        let Some(core) = Core::new(self.domain, self.reduced, self.limit()) else {
            return Attempt { is_done: true, ticks: scan, nodes: 0 };
        };
        let search = BitsetSearch::new(
            SearchSetup { matrix: &core.matrix, tuning, cache_bytes: 0 },
            CostBound { reduced_costs: &core.reduced_costs, pace: self.pace, ..CostBound::default() },
        );
        let mut host = CoreHost { enumeration: self, core: &core, granted: 0, ticks };
        let mut jobs = vec![Job::default()];
        let mut nodes = 0;
        while let Some(job) = jobs.pop_if(|_| host.granted < host.ticks.max(1) && !budget.must_stop()) {
            let is_first = job.steps.is_empty();
            let (job, rest) = job.split_deep();
            let report = search.run(job, scratch, &mut host);
            jobs.extend(rest.into_iter().chain(report.rest));
            host.granted = host.granted - report.unspent + search.start_cost();
            nodes += report.nodes;
            if is_first && !self.is_deep() && report.share * tuning.branch_bound.overtime as f64 > 1.0 {
                host.ticks *= tuning.branch_bound.overtime;
            }
        }
        let ticks = scan + 60 * core.matrix.entries().len() as u64 + host.granted;
        Attempt { is_done: jobs.is_empty(), ticks, nodes }
    }
}

/// Offers each solution of a core to the incumbents, and narrows the gap as they improve.
struct CoreHost<'a> {
    enumeration: &'a Enumeration<'a>,
    core: &'a Core,
    granted: u64,
    ticks: u64,
}

impl Host for CoreHost<'_> {
    fn grant(&mut self) -> Option<u64> {
        let Globals { budget, tuning, .. } = self.enumeration.globals;
        let ticks = self.ticks.saturating_sub(self.granted).min(tuning.branch_bound.quantum);
        if ticks == 0 || budget.must_stop() {
            return None;
        }
        self.granted += ticks;
        Some(ticks)
    }

    fn is_listing(&self) -> bool {
        true
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        let Enumeration { globals, domain, .. } = self.enumeration;
        let options = domain.forced.iter().copied().chain(self.core.widen(options.iter().copied()));
        globals.incumbents.offer(globals.problem, options.collect());
        true
    }

    fn gap(&self) -> i128 {
        self.enumeration.reduced.gap(self.enumeration.limit())
    }
}
