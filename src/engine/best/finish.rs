//! Searching a node to the end under fixed prices, with the `bitset` engine.

use super::node::Domain;
use super::{Prices, Quest};
use crate::engine::bitset::Settings;
use crate::engine::job::Job;
use crate::engine::{Engine, Host, Purse, Scratch, Searcher};
use crate::model::matrix::{Entry, Item, Matrix};

const QUANTUM: u64 = 20_000;
/// How many times its ticks a search may take, once it looks like ending within that.
const OVERTIME: u64 = 8;
/// The option of the problem that a vacancy stands for.
const VACANCY: u32 = u32::MAX;

/// A node's affordable options, the cheapest first. An item whose vacancy has a price is made exact,
/// with the vacancy as one more option.
pub(super) struct Market {
    pub matrix: Matrix,
    prices: Vec<u64>,
    origin: Vec<u32>,
}

impl Market {
    /// `None` if no solution costs as little as `target`.
    pub fn new(domain: &Domain, prices: &Prices, target: i64) -> Option<Self> {
        let (allowance, affordable): (_, Vec<(u32, u64)>) =
            (prices.allowance(target), prices.affordable(target).collect());
        let rest = domain.coverage.residual(affordable.iter().map(|option| option.0).collect())?;
        let mut matrix = Matrix::new(rest.matrix.items.clone());
        let mut offers: Vec<(u64, Result<u32, u32>)> =
            (0..).zip(&affordable).map(|(option, offer)| (offer.1, Ok(option))).collect();
        for (item, &origin) in (0..).zip(&rest.item_origin) {
            let price = prices.vacancies[origin as usize];
            if price > 0 {
                matrix.items[item as usize] = Item::EXACT;
                offers.extend((i128::from(price) <= allowance).then_some((price, Err(item))));
            }
        }
        offers.sort_unstable();
        let is_exact: Vec<bool> = matrix.items.iter().map(|&item| item == Item::EXACT).collect();
        let marked = |&entry: &Entry| if is_exact[entry.item()] { Entry::once(entry.item) } else { entry };
        for &(_, offer) in &offers {
            match offer {
                Ok(option) => matrix.push(rest.matrix.option(option).iter().map(marked)),
                Err(item) => matrix.push([Entry::once(item)]),
            }
        }
        let origin = offers
            .iter()
            .map(|offer| offer.1.map_or(VACANCY, |option| rest.origin[option as usize]))
            .collect();
        (allowance >= 0).then(|| Self {
            matrix,
            prices: offers.iter().map(|offer| offer.0).collect(),
            origin,
        })
    }

    /// Options of the market as options of the problem.
    pub fn widen(&self, options: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
        options.map(|option| self.origin[option as usize]).filter(|&option| option != VACANCY)
    }
}

/// One attempt to find all of a node's solutions that cost no more than `target` and are wanted.
#[derive(Clone, Copy)]
pub(super) struct Finish<'a> {
    pub quest: Quest<'a>,
    pub domain: &'a Domain<'a>,
    pub prices: &'a Prices,
    pub target: i64,
    /// See [`Purse::pace`]. A paced attempt proves nothing.
    pub pace: Option<f64>,
}

impl Finish<'_> {
    /// The options that it would search.
    pub fn size(&self) -> f64 {
        self.prices.affordable(self.target).count() as f64
    }

    /// Searches for so many ticks, and on if by then the end is in sight. Returns whether it finished,
    /// the ticks that it took and the nodes.
    pub fn run(&self, ticks: u64, settings: Settings, scratch: &mut Scratch) -> (bool, u64, u64) {
        let scan = 10 * (self.prices.options.len() + self.prices.vacancies.len()) as u64;
        let Some(market) = Market::new(self.domain, self.prices, self.target.min(self.quest.podium.limit()))
        else {
            return (true, scan, 0);
        };
        let mut searcher =
            Searcher::new(Engine::Bitset(settings), &market.matrix).expect("bitset takes any problem");
        searcher.set_purse(Purse { prices: &market.prices, pace: self.pace, ..Purse::default() });
        let mut buyer = Buyer { finish: self, market: &market, granted: 0, ticks };
        let (mut jobs, mut nodes) = (vec![Job::default()], 0);
        while let Some(job) = jobs.pop_if(|_| buyer.granted < buyer.ticks.max(1) && !(self.quest.must_stop)())
        {
            let (is_first, (job, rest)) = (job.steps.is_empty(), job.split_deep());
            let report = searcher.run(job, scratch, &mut buyer);
            jobs.extend(rest.into_iter().chain(report.rest));
            buyer.granted = buyer.granted - report.unspent + searcher.start_cost();
            nodes += report.nodes;
            if is_first && report.share * OVERTIME as f64 > 1.0 {
                buyer.ticks *= OVERTIME;
            }
        }
        (jobs.is_empty(), scan + 60 * market.matrix.entries().len() as u64 + buyer.granted, nodes)
    }
}

struct Buyer<'a> {
    finish: &'a Finish<'a>,
    market: &'a Market,
    granted: u64,
    ticks: u64,
}

impl Host for Buyer<'_> {
    fn grant(&mut self) -> Option<u64> {
        let ticks = Some(self.ticks.saturating_sub(self.granted).min(QUANTUM))
            .filter(|&ticks| ticks > 0 && !(self.finish.quest.must_stop)())?;
        self.granted += ticks;
        Some(ticks)
    }

    fn is_listing(&self) -> bool {
        true
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        let Finish { quest: Quest { problem, podium, .. }, domain, .. } = self.finish;
        podium.offer(
            problem,
            domain.forced.iter().copied().chain(self.market.widen(options.iter().copied())).collect(),
        );
        true
    }

    fn allowance(&self) -> i128 {
        self.finish.prices.allowance(self.finish.target.min(self.finish.quest.podium.limit()))
    }
}
