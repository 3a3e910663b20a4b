//! The schedule of a listing.

use std::cell::OnceCell;
use std::sync::mpsc::SyncSender;

use num_bigint::BigUint;

use super::Strategy;
use super::contest::{Case, Contest};
use super::hunting::Hunters;
use super::pool::Progress;
use super::run::{Run, WARM_UP};
use super::sink::{Sent, Sink};
use super::sweeping::Sweeper;
use crate::engine::hunt::Outcome;
use crate::engine::job::Job;
use crate::error::Result;
use crate::model::Solution;
use crate::symmetry::Group;

/// Solutions that an opening sends; for classes, more, since telling them apart later may be slow.
const OPENING: [usize; 2] = if cfg!(test) { [2, 3] } else { [32, 2000] };

impl Run<'_> {
    /// Sends every solution or, if `one_is_enough`, at least one.
    pub fn list(&self, sender: &SyncSender<Vec<Solution>>, one_is_enough: bool) -> Result<()> {
        let matrix = self.solver.model.matrix();
        let Some(whole) = self.whole(matrix)? else { return Ok(()) };
        let classes = self.solver.classes.as_ref().filter(|_| !one_is_enough).map(|classes| classes());
        let wanted = if one_is_enough {
            1
        } else {
            OPENING[usize::from(classes.is_some())].min(2 + (1 << 24) / (whole.matrix.items.len() + 1))
        };
        let opening = Sink::opening(sender, classes.as_ref(), wanted);
        if self.strategy() == Strategy::Sweep {
            return self.sweep_jobs(&whole, true, |sweeper, steps, rest| {
                let forced = || steps.iter().filter_map(|step| step.forced());
                let widen = |options: Vec<u32>| forced().chain(rest.widen(options)).collect::<Vec<_>>();
                self.send_swept(sweeper, &opening.main(&Sent::default(), &Group::default()), |options| {
                    whole.widen(widen(options)).collect()
                })
            });
        }

        let searcher = self.searcher(matrix)?;
        let case = Case { run: self, searcher: &searcher, whole: &whole, is_model: true };
        let tidy = OnceCell::new();
        let mut hunters = matches!(self.strategy(), Strategy::Auto | Strategy::Sparse)
            .then(|| Hunters::new(self, &whole, &tidy));
        let (mut opened, mut contest) = (Progress::new(vec![Job::default()]), None);
        let mut turn = 10 * WARM_UP + 10 * searcher.start_cost();
        if hunters.is_none() || searcher.is_dense() {
            case.advance(&mut opened, Some(&opening), turn)?;
        }
        // Until something is found, the hunt takes turns with a search that could prove there is nothing.
        while let Some(hunters) = hunters.as_mut().filter(|_| !opened.is_done() && opened.count == 0) {
            match hunters.advance(turn)? {
                Some(Outcome::NoSolution) => return Ok(()),
                Some(Outcome::Found(job)) => {
                    self.note(format_args!(
                        "found a first solution with sparse, by restarts and failure weights"
                    ));
                    opened = Progress::new(vec![job]);
                    while opened.count == 0 {
                        case.advance(&mut opened, Some(&opening), turn)?;
                    }
                }
                None if self.strategy() == Strategy::Auto => {
                    let contest = match &mut contest {
                        Some(contest) => contest,
                        None => contest.insert(Contest::new(case, &case.warm_up()?, true)),
                    };
                    if self.take_turn(case, contest, &opening, &Sent::default(), turn)? {
                        return Ok(());
                    }
                    if contest.search().1.count != 0 {
                        break;
                    }
                }
                None => {}
            }
            turn = turn.saturating_mul(2);
        }
        drop(hunters);
        if opened.is_done() || one_is_enough && opened.count != 0 {
            return Ok(());
        }

        let mut contest =
            contest.map_or_else(|| case.warm_up().map(|warm_up| Contest::new(case, &warm_up, true)), Ok)?;
        let sent = opening.take_sent();
        if opening.is_full() || opened.count >= (OPENING[0] as u64).into() {
            // Solutions come easily, so a sweep has few dead ends to save.
            contest.rule_out_sweep();
            if contest.is_endless() && classes.is_none() {
                return case.advance(&mut opened, Some(&opening.main(&sent, &Group::default())), u64::MAX);
            }
        }
        while !self.take_turn(case, &mut contest, &opening, &sent, u64::MAX)? {}
        Ok(())
    }

    /// Gives the sweep and the search a turn of at most `most` ticks. Returns whether the listing is complete.
    fn take_turn(
        &self,
        case: Case,
        contest: &mut Contest,
        opening: &Sink,
        sent: &Sent,
        most: u64,
    ) -> Result<bool> {
        if let Some(sweeper) = contest.sweep(most as f64)?
            && self.send_swept(sweeper, &opening.main(sent, &Group::default()), |options| {
                case.whole.widen(options).collect()
            })?
        {
            return Ok(true);
        }
        let (turn, (group, progress)) = (contest.turn().min(most), contest.search());
        case.advance(progress, Some(&opening.main(sent, group)), turn)?;
        let (is_done, has_sent) = (progress.is_done(), progress.count != 0);
        // What the search has sent is not remembered, so a sweep would send it again.
        if has_sent {
            contest.rule_out_sweep();
        }
        Ok(is_done)
    }

    /// Sends a finished sweep's solutions, unless there is no memory to number them.
    fn send_swept(
        &self,
        sweeper: Sweeper,
        sink: &Sink,
        widen: impl Fn(Vec<u32>) -> Vec<u32>,
    ) -> Result<bool> {
        let (count, mut rank, mut batch) = (sweeper.count().0, BigUint::ZERO, sink.batch());
        let Some(index) = sweeper.into_index()? else { return Ok(false) };
        while rank < count && !self.watch.has_ended() {
            batch.push(&widen(index.solution(rank.clone())), &[0]);
            rank += 1u8;
        }
        batch.flush();
        if rank < count { self.watch.check().map(|()| true) } else { Ok(true) }
    }
}
