//! Sweep or search: the one rule for every task.
//!
//! A sweep challenges a *rival* method, which is forecast to take so many ticks. It is planned only if
//! the rival takes longer than planning would, and runs only while its own forecast is the lower.

use super::context::Context;
use super::sweep_design::Goal;
use super::sweeper::{Rival, Status, Sweeper};
use crate::error::{Error, ErrorKind, Result, StopReason};
use crate::model::matrix::Matrix;
use crate::presolve::{find_order, length_in_frontiers};

pub(crate) struct Challenger<'a> {
    context: &'a Context,
    matrix: &'a Matrix,
    /// Whether the rival's tree is deep, so that many states are likely to merge.
    is_deep: bool,
    state: State<'a>,
    /// Its first order from when that is found until it begins, and whether that is long, so that many states merge.
    ranks: Option<Vec<u32>>,
    is_long: bool,
    has_fallen_behind: bool,
    /// The ticks in all at which it pauses, even if it is ahead.
    pub work_limit: u64,
}

enum State<'a> {
    Unplanned(Goal<'a>),
    Begun(Box<Sweeper<'a>>),
    Out,
}

/// How a turn ended.
pub(crate) enum Verdict<'a> {
    Finished(Box<Sweeper<'a>>),
    /// The rival looks quicker, or the sweep is out already.
    Behind,
    /// The frontier is too wide, or memory is short. It gets no more turns.
    Failed(Error),
}

impl<'a> Challenger<'a> {
    /// A sweep of a residual problem. It is out from the start if the plan has none.
    pub fn new(context: &'a Context, matrix: &'a Matrix, goal: Goal<'a>, is_deep: bool) -> Self {
        let state = if context.plan.sweep.is_some() { State::Unplanned(goal) } else { State::Out };
        Self {
            context,
            matrix,
            is_deep,
            state,
            ranks: None,
            is_long: false,
            has_fallen_behind: false,
            work_limit: u64::MAX,
        }
    }

    pub fn is_worth_planning(context: &Context, matrix: &Matrix, is_deep: bool, rival_ticks: f64) -> bool {
        let tuning = &context.runtime.tuning.portfolio;
        let per_entry =
            if is_deep { tuning.planning_per_entry_deep } else { tuning.planning_per_entry_shallow };
        rival_ticks > per_entry * matrix.entries().len() as f64 || context.runtime.checkpoint.has_snapshot()
    }

    /// Sweeps for as long as that looks quicker than the rival.
    pub fn take_turn(&mut self, rival_ticks: f64) -> Result<Verdict<'a>> {
        let Self { context, matrix, .. } = *self;
        let tuning = &context.runtime.tuning.portfolio;
        if matches!(self.state, State::Unplanned(_))
            && self.ranks.is_none()
            && Self::is_worth_planning(context, matrix, true, rival_ticks)
        {
            if let Err(error) = Sweeper::table_bytes(context, matrix) {
                self.rule_out();
                return Ok(Verdict::Failed(error));
            }
            let ranks = self.ranks.insert(find_order(matrix, context.runtime.tuning));
            self.is_long = length_in_frontiers(matrix, ranks) >= tuning.long_order;
        }
        let is_deep = self.is_deep || self.is_long;
        let mut sweeper = match std::mem::replace(&mut self.state, State::Out) {
            State::Begun(sweeper) => sweeper,
            State::Unplanned(goal) if Self::is_worth_planning(context, matrix, is_deep, rival_ticks) => {
                match Sweeper::new(context, matrix, goal, self.ranks.take()) {
                    Err(error) if error.kind() == ErrorKind::Unsupported => {
                        return Ok(Verdict::Failed(error));
                    }
                    sweeper => Box::new(sweeper?),
                }
            }
            state => {
                (self.state, self.has_fallen_behind) = (state, true);
                return Ok(Verdict::Behind);
            }
        };
        let most_trust = if self.is_long { tuning.most_trust_if_long } else { tuning.most_trust };
        match sweeper.advance(Rival { ticks: rival_ticks, most_trust }, self.work_limit) {
            Ok(Status::Done) => Ok(Verdict::Finished(sweeper)),
            Ok(Status::OutOfMemory) => Ok(Verdict::Failed(Error::stopped(StopReason::Memory))),
            unfinished => {
                self.has_fallen_behind = sweeper.ticks() < self.work_limit;
                self.state = State::Begun(sweeper);
                unfinished.map(|_| Verdict::Behind)
            }
        }
    }

    /// The sweep, if it has begun and may go on.
    pub fn begun(&self) -> Option<&Sweeper<'a>> {
        if let State::Begun(sweeper) = &self.state { Some(sweeper) } else { None }
    }

    pub fn is_at_work_limit(&self) -> bool {
        self.begun().is_some_and(|sweeper| sweeper.ticks() >= self.work_limit)
    }

    /// Whether it has had no turn yet, or only its work limit has held it back.
    pub fn is_ahead(&self) -> bool {
        !self.is_out() && !self.has_fallen_behind
    }

    pub fn is_out(&self) -> bool {
        matches!(self.state, State::Out)
    }

    /// Frees its memory, and gives it no more turns.
    pub fn rule_out(&mut self) {
        self.state = State::Out;
    }
}
