//! Searching a node to the end under fixed prices, with the `bitset` engine.

use super::node::Domain;
use super::{Podium, Prices, Problem};
use crate::engine::bitset::Settings;
use crate::engine::job::Job;
use crate::engine::{Host, Scratch, Searcher};
use crate::model::matrix::{Entry, Item, Matrix};

const QUANTUM: u64 = 20_000;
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
pub(super) struct Finish<'a> {
    pub problem: &'a Problem<'a>,
    pub podium: &'a Podium,
    pub domain: &'a Domain<'a>,
    pub prices: &'a Prices,
    pub target: i64,
    pub must_stop: &'a dyn Fn() -> bool,
}

impl Finish<'_> {
    /// Returns whether it finished within about so many ticks, and the ticks that it took.
    pub fn run(&self, ticks: u64, settings: Settings, scratch: &mut Scratch) -> (bool, u64) {
        let scan = 10 * (self.prices.options.len() + self.prices.vacancies.len()) as u64;
        let Some(market) = Market::new(self.domain, self.prices, self.target) else { return (true, scan) };
        let mut buyer = Buyer { finish: self, market: &market, granted: 0, ticks };
        let report = Searcher::priced(&market.matrix, &market.prices, settings).run(
            Job::default(),
            scratch,
            &mut buyer,
        );
        let setting_up = scan + 5000 + 60 * market.matrix.entries().len() as u64;
        (report.rest.is_none(), setting_up + buyer.granted - report.unspent)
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
        let ticks = Some((self.ticks - self.granted).min(QUANTUM))
            .filter(|&ticks| ticks > 0 && !(self.finish.must_stop)())?;
        self.granted += ticks;
        Some(ticks)
    }

    fn is_listing(&self) -> bool {
        true
    }

    fn solution(&mut self, options: &[u32]) -> bool {
        let Finish { problem, podium, domain, .. } = self.finish;
        podium.offer(
            problem,
            domain.forced.iter().copied().chain(self.market.widen(options.iter().copied())).collect(),
        );
        true
    }

    fn allowance(&self) -> i128 {
        self.finish.prices.allowance(self.finish.target.min(self.finish.podium.limit()))
    }
}
