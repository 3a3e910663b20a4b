//! Giving elimination its turns beside a race.

use super::race::Race;
use super::sweeper::Sweeper;
use crate::count::Count;
use crate::engine::{Budget, Elimination};
use crate::error::Result;
use crate::solver::runtime::Standing;

pub(super) struct Eliminator<'a> {
    /// `None` once it has outgrown the memory.
    elimination: Option<Elimination<'a>>,
    /// Its ticks in all.
    spent: u64,
    replans: u32,
}

impl<'a> Eliminator<'a> {
    /// `None` if the problem has no small separators.
    pub fn new(race: &Race<'a>) -> Option<Self> {
        let elimination = Elimination::new(&race.whole.matrix, 0.0, 0, race.searcher.context.runtime.tuning)?;
        Some(Self { elimination: Some(elimination), spent: 0, replans: 0 })
    }

    pub fn is_out(&self) -> bool {
        self.elimination.is_none()
    }

    /// Takes its share of a turn, in which it may first look for smaller separators. Returns the count if it finishes.
    pub fn take_turn(&mut self, race: &Race<'a>, turn: u64) -> Result<Option<Count>> {
        let Some(elimination) = &mut self.elimination else { return Ok(None) };
        let runtime = &race.searcher.context.runtime;
        let tuning = &runtime.tuning.portfolio;
        // It has one thread, and the race has all.
        let workers = runtime.workers.count() as f64;
        let turn = turn as f64 / workers;
        let rival_ticks = match race.sweep.begun() {
            Some(sweeper) if race.sweep.is_ahead() => {
                sweeper.least_ticks_left().min(race.search_ticks()) / workers
            }
            None if race.sweep.is_ahead() => turn,
            _ => race.search_ticks() / workers,
        };
        let most_ticks = elimination.most_ticks_left();
        let allowance = if most_ticks < rival_ticks {
            tuning.elimination_share_ahead * turn
        } else {
            let is_irregular = race.sweep.begun().is_some_and(Sweeper::is_reordered)
                && race.search_ticks() > tuning.hopeless;
            let least = if is_irregular {
                tuning.elimination_share_irregular
            } else {
                tuning.elimination_share_behind
            };
            (tuning.sweep_trust * rival_ticks).clamp(least * turn, turn)
        };
        let mut ticks = (allowance - self.spent as f64).max(0.0);
        let effort = (ticks / 2.0).min(tuning.replanning_share * most_ticks);
        if effort > (tuning.replanning_per_entry * race.whole.matrix.entries().len() as u64) as f64 {
            self.replans += 1;
            self.spent += effort as u64;
            ticks -= effort;
            runtime.deadline.spend(effort as u64);
            let other = Elimination::new(&race.whole.matrix, effort, self.replans, runtime.tuning);
            if let Some(other) = other.filter(|other| other.most_ticks_left() < most_ticks) {
                *elimination = other;
            }
        }
        self.advance(race, self.spent + ticks as u64)
    }

    /// Goes on until it has spent so many ticks. It is not saved, so its pauses keep what the race has.
    fn advance(&mut self, race: &Race, most: u64) -> Result<Option<Count>> {
        let context = race.searcher.context;
        let runtime = &context.runtime;
        let bytes = Sweeper::table_bytes(context, &race.whole.matrix).unwrap_or(0);
        let bytes = bytes.saturating_sub(race.sweep.begun().map_or(0, Sweeper::bytes)).max(bytes / 4);
        while let Some(elimination) = self.elimination.as_mut().filter(|_| self.spent < most) {
            let before = self.spent;
            let stepped = elimination.step(&mut self.spent, bytes);
            runtime.deadline.spend(self.spent - before);
            match stepped {
                Ok(Some(count)) => {
                    runtime
                        .events
                        .note(format_args!("chose elimination: the problem falls apart at small separators"));
                    return Ok(Some(Count(count)));
                }
                Ok(None) if runtime.deadline.must_pause() => {
                    let seconds = elimination.most_ticks_left().min(race.search_ticks()) / 1e9;
                    runtime.report(|_| {
                        Standing::counting(race.found(), seconds * runtime.workers.count() as f64)
                    });
                    let paused =
                        race.sweep.begun().map_or_else(|| runtime.end_pause(None, |_| {}), Sweeper::pause);
                    paused.map_err(|error| error.map_partial(|_| race.found()))?;
                }
                Ok(None) => {}
                Err(_) => {
                    runtime.events.note(format_args!("gave up elimination: it outgrew the memory limit"));
                    self.elimination = None;
                }
            }
        }
        Ok(None)
    }
}
