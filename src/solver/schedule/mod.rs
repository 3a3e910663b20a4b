//! The scheduler: one loop that shares a run's time among the methods of a task.
//!
//! Each method has a *weight*, and its fair share of the ticks is in proportion to that. The loop picks the method that
//! is furthest behind its share, and lets it work for one *time slice*. The first method to have an answer ends the loop.
//!
//! ```text
//! method   weight   ticks so far   next slice   level = (ticks + slice) / weight
//! search      1          80            10              90     the lowest level, so the search runs next
//! sweep      0.1          8             4             120
//! ```
//!
//! The level counts the next slice too. So a method with a costly first step, such as a sweep that must order the items,
//! waits until the others have had their share of that cost.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::runtime::{Checkpointer, Deadline, Runtime, Snapshot, Standing};
use crate::engine::Budget;
use crate::error::Result;
use crate::sort;

/// A method with this weight runs before all others, so it must soon give up or lower its weight.
pub(crate) const FIRST: f64 = 1e9;

/// A way to get an answer of the type `A`, a slice at a time. Only the first two functions are required.
pub(crate) trait Method<A> {
    /// The method's name in the table that `--verbose` ends with.
    fn name(&self) -> &'static str;

    /// Works for about the slice's ticks, and records them with [`Budget::spend`] on the run's deadline.
    fn advance(&mut self, slice: Slice) -> Result<Step<A>>;

    /// The factor by which the method's progress changes its first weight. At 0, it waits while any other can run.
    fn weight(&self) -> f64 {
        1.0
    }

    /// The ticks that the method still needs, if it can tell. Methods that forecast more than another lose weight.
    fn forecast(&self) -> Option<f64> {
        None
    }

    /// The ticks of the method's next step, if that step cannot be cut short. It is charged at least so many.
    fn least_slice(&self) -> u64 {
        0
    }

    /// Whether the method has become needless, as a finder has once a solution is known.
    fn is_needless(&self) -> bool {
        false
    }

    /// The work of a method that uses only one thread. The scheduler runs this work, perhaps beside that of other
    /// methods, and then calls [`Self::advance`] only to learn what came of it.
    fn serial(&mut self) -> Option<&mut dyn Serial> {
        None
    }

    /// How far the run has got, for a progress report. Working that out may take the given time.
    fn standing(&mut self, _time: Duration) -> Option<Standing> {
        None
    }

    /// Brings the method's part of the checkpoint's record up to date.
    fn save(&self, _checkpoint: &Checkpointer) {}

    /// The states that a sweep would save after the record. They can be large, so only the leading method is asked.
    fn snapshot(&self) -> Option<Snapshot<'_>> {
        None
    }
}

/// Work that any one thread can do.
pub(crate) trait Serial: Send {
    /// Works for about so many ticks. Returns whether there is now an answer, which ends the work beside it.
    fn work(&mut self, ticks: u64, budget: &dyn Budget) -> bool;
}

/// A method's time slice, and what the method may want to know of the others.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    pub ticks: u64,
    /// The lowest forecast of any other method; infinite if none has a forecast.
    pub rival_forecast: f64,
    /// The ticks that the other methods with a forecast have taken.
    pub rival_ticks: u64,
    /// Whether no other method is left.
    pub is_alone: bool,
}

/// How a slice ended.
pub(crate) enum Step<A> {
    Unfinished,
    /// A report or a save is due, or the run has ended. The method gets the rest of its slice afterwards.
    Paused,
    Answered(A),
    /// The method leaves without an answer. The text is its ending in the table.
    GaveUp(&'static str),
}

struct Entry<'a, A> {
    method: Box<dyn Method<A> + 'a>,
    first_weight: f64,
    /// The ticks that the method has been charged.
    ticks: u64,
    /// These three are worked out afresh before each slice.
    forecast: Option<f64>,
    weight: f64,
    slice: u64,
}

impl<A> Entry<'_, A> {
    fn level(&self) -> f64 {
        self.ticks.saturating_add(self.slice) as f64 / self.weight
    }
}

pub(crate) struct Schedule<'a, A> {
    runtime: &'a Runtime,
    entries: Vec<Entry<'a, A>>,
    /// The ticks that all methods have been charged, those that have left included.
    ticks: u64,
}

impl<'a, A> Schedule<'a, A> {
    pub fn new(runtime: &'a Runtime) -> Self {
        Self { runtime, entries: Vec::new(), ticks: 0 }
    }

    /// Of two methods at the same level, the one that was added first runs first.
    pub fn add(&mut self, first_weight: f64, method: Box<dyn Method<A> + 'a>) {
        self.entries.push(Entry { method, first_weight, ticks: 0, forecast: None, weight: 0.0, slice: 0 });
    }

    /// Runs the methods until one answers; `None` if all give up. The one that answered leaves, and the others can be
    /// run again.
    pub fn run(&mut self) -> Result<Option<A>> {
        self.run_within(u64::MAX)
    }

    /// As [`Self::run`], but the result is also `None` once the methods have taken so many ticks in all.
    pub fn run_within(&mut self, most: u64) -> Result<Option<A>> {
        while self.ticks < most {
            self.entries.retain(|entry| !entry.method.is_needless());
            self.weigh();
            let turns = self.next_turns(most - self.ticks);
            if turns.is_empty() {
                break;
            }
            self.run_serial_work(&turns);
            // Later entries go first, so that one which leaves does not move those still to come.
            for &(index, ticks) in turns.iter().rev() {
                if let Some(answer) = self.advance(index, ticks)? {
                    return Ok(Some(answer));
                }
            }
            self.pause_if_due()?;
        }
        Ok(None)
    }

    /// Sets each method's forecast, weight and shortest slice.
    fn weigh(&mut self) {
        let tuning = &self.runtime.tuning.schedule;
        self.entries.iter_mut().for_each(|entry| entry.forecast = entry.method.forecast());
        let lowest = self.entries.iter().filter_map(|entry| entry.forecast).fold(f64::INFINITY, f64::min);
        for entry in &mut self.entries {
            let grown = (entry.ticks as f64 * tuning.slice_growth) as u64;
            entry.slice =
                grown.clamp(tuning.shortest_slice, tuning.longest_slice).max(entry.method.least_slice());
            let lag =
                entry.forecast.map_or(0.0, |own| lag(own, lowest, entry.ticks.max(tuning.shortest_slice)));
            let factor = tuning.least_weight.powf((lag / tuning.sure_lag).min(1.0));
            entry.weight = entry.first_weight * entry.method.weight() * factor;
        }
    }

    /// The methods to run now, in the order of the entries, each with its ticks. There are several only if each uses one thread.
    fn next_turns(&mut self, ticks_left: u64) -> Vec<(usize, u64)> {
        let tuning = &self.runtime.tuning.schedule;
        let mut order = Vec::from_iter(0..self.entries.len());
        sort::by(&mut order, |&a, &b| self.entries[a].level().total_cmp(&self.entries[b].level()));
        let Some(first) = order.first().map(|&index| &self.entries[index]) else { return Vec::new() };
        // A slice goes on until the next method is due, but at most doubles the method's ticks, since weights change.
        let until_next = order.get(1).map_or(u64::MAX, |&next| {
            ((self.entries[next].level() * first.weight) as u64).saturating_sub(first.ticks).min(first.ticks)
        });
        let ticks = until_next.min(tuning.longest_slice).max(first.slice).min(ticks_left);
        let mut turns = vec![(order[0], ticks)];
        if self.ticks >= tuning.solo_ticks && self.entries[order[0]].method.serial().is_some() {
            let can_join = |&index: &usize| {
                let Entry { method, weight, .. } = &mut self.entries[index];
                *weight > 0.0 && method.least_slice() <= ticks && method.serial().is_some()
            };
            let others = order[1..].iter().copied().filter(can_join).take(self.runtime.workers.count() - 1);
            turns.extend(others.map(|index| (index, ticks)));
        }
        sort::by_key(&mut turns, |turn| turn.0);
        turns
    }

    /// Runs those of the turns that are serial work, each on a thread of its own.
    fn run_serial_work(&mut self, turns: &[(usize, u64)]) {
        let (deadline, is_answered) = (&self.runtime.deadline, &OnceLock::new());
        let mut works = Vec::new();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            let name = entry.method.name();
            if let Some(&(_, ticks)) = turns.iter().find(|turn| turn.0 == index)
                && let Some(serial) = entry.method.serial()
            {
                works.push((
                    serial,
                    ticks,
                    Account { deadline, is_answered, spent: 0.into() },
                    name,
                    &mut entry.ticks,
                ));
            }
        }
        self.runtime.workers.for_each(&mut works, |(serial, ticks, account, ..)| {
            if serial.work(*ticks, account) {
                is_answered.get_or_init(|| ());
            }
        });
        for (_, _, account, name, charged) in works {
            let spent = account.spent.into_inner();
            self.runtime.events.add_ticks(name, spent);
            *charged += spent;
            self.ticks += spent;
        }
    }

    /// Gives a method its slice, with any pauses that fall in it, and charges it.
    fn advance(&mut self, index: usize, ticks: u64) -> Result<Option<A>> {
        let Runtime { deadline, events, .. } = self.runtime;
        let others = || self.entries.iter().enumerate().filter(|other| other.0 != index).map(|other| other.1);
        let slice = Slice {
            ticks,
            rival_forecast: others().filter_map(|other| other.forecast).fold(f64::INFINITY, f64::min),
            rival_ticks: others().filter(|other| other.forecast.is_some()).map(|other| other.ticks).sum(),
            is_alone: self.entries.len() == 1,
        };
        let (name, least) = (self.entries[index].method.name(), self.entries[index].method.least_slice());
        let mut spent = 0;
        let step = loop {
            let before = deadline.clock().ticks();
            let step = self.entries[index]
                .method
                .advance(Slice { ticks: ticks.saturating_sub(spent).max(1), ..slice });
            let taken = deadline.clock().ticks() - before;
            events.add_ticks(name, taken);
            spent += taken;
            match step? {
                Step::Paused => self.pause_if_due()?,
                step => break step,
            }
        };
        let charge = spent.max(least).max(1);
        self.entries[index].ticks += charge;
        self.ticks += charge;
        let (ending, answer) = match step {
            Step::Unfinished | Step::Paused => return Ok(None),
            Step::Answered(answer) => ("answered", Some(answer)),
            Step::GaveUp(reason) => (reason, None),
        };
        events.set_ending(name, ending);
        self.entries.remove(index);
        Ok(answer)
    }

    /// Reports and saves if either is due, and fails if the run has ended.
    fn pause_if_due(&mut self) -> Result<()> {
        let runtime = self.runtime;
        if !runtime.deadline.must_pause() {
            return Ok(());
        }
        // The leading method is the one with the lowest forecast.
        let mut methods = Vec::from_iter(self.entries.iter_mut().map(|entry| &mut entry.method));
        let forecast = |method: &dyn Method<A>| method.forecast().unwrap_or(f64::INFINITY);
        sort::by(&mut methods, |a, b| forecast(&***a).total_cmp(&forecast(&***b)));
        runtime
            .report(|time| methods.iter_mut().find_map(|method| method.standing(time)).unwrap_or_default());
        let snapshot = methods.first().and_then(|leading| leading.snapshot());
        runtime.end_pause(snapshot, |checkpoint| methods.iter().for_each(|method| method.save(checkpoint)))
    }
}

/// How surely a method will lose to the one with the lowest forecast: 0 if it is that one, and more the surer that is.
///
/// A forecast is an extrapolation from the ticks that the method has spent, and its error grows with the distance. So the
/// gap between the two forecasts is measured against that distance, both as logarithms. A method that forecasts ten
/// times the lowest after 1 ms of a supposed 10 s lags by 0.25. After 1 s, it lags by about 1.
fn lag(forecast: f64, lowest: f64, spent: u64) -> f64 {
    let [forecast, lowest] = [forecast, lowest].map(|ticks| ticks.clamp(1.0, f64::MAX));
    (forecast / lowest).ln() / (forecast / spent as f64).ln_1p()
}

/// The budget of one piece of serial work. It ends early once another piece has an answer.
struct Account<'a> {
    deadline: &'a Deadline,
    is_answered: &'a OnceLock<()>,
    spent: AtomicU64,
}

impl Budget for Account<'_> {
    fn spend(&self, ticks: u64) {
        self.spent.fetch_add(ticks, Relaxed);
        self.deadline.spend(ticks);
    }

    fn must_stop(&self) -> bool {
        self.is_answered.get().is_some() || self.deadline.must_stop()
    }
}

#[cfg(test)]
mod tests;
