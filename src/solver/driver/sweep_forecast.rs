//! Forecasting a sweep from the sizes of its layers so far or, once it has parked states, from the parts that are done.

use crate::engine::{Shares, Sweep};

/// The layers that a snapshot keeps: the two longest spans that a trend looks at.
const RECENT: usize = 2 * LONGEST_SPAN;
const LONGEST_SPAN: usize = 16;
/// Layers shrink towards the end, so the rest of a sweep takes about this share of what its present ones suggest.
const TAPER: f64 = 0.5;
/// The weight that earlier layers or parts keep whenever more have ended.
const MEMORY: f64 = 0.8;
/// Parts with less than this share, such as a device's tasks, outweigh the earlier ones only in proportion.
const TELLING_SHARE: f64 = 1.0 / 16.0;

#[derive(Default)]
pub(super) struct History {
    /// The states in each layer.
    layers: Vec<usize>,
    states: u64,
    ticks: u64,
    /// `states` and `ticks` with the later layers counting for more, since a state costs less in a longer list.
    recent_states: f64,
    recent_ticks: f64,
    /// The ticks that this run has spent on it, and the seconds that those took.
    timed_ticks: u64,
    seconds: f64,
    parts: Option<Parts>,
}

/// What this run has seen of a sweep that has parked states.
struct Parts {
    shares: Shares,
    /// The ticks since parts last ended.
    ticks: f64,
    /// The ticks that the parts before took, and their share. The later ones count for more, since the first are swept
    /// in smaller sets and merge less.
    ended_ticks: f64,
    ended_share: f64,
}

impl Parts {
    fn add_work(&mut self, ticks: u64, shares: Shares) {
        self.ticks += ticks as f64;
        let ended = shares.done - self.shares.done;
        if ended > 0.0 {
            let kept = MEMORY.powf((ended / TELLING_SHARE).min(1.0));
            self.ended_ticks = kept * self.ended_ticks + std::mem::take(&mut self.ticks);
            self.ended_share = kept * self.ended_share + ended;
        }
        self.shares = shares;
    }

    /// Until some have ended, those under way are taken to be half done.
    fn ticks_left(&self) -> f64 {
        let Shares { done, active } = self.shares;
        let per_share = match self.ended_share {
            0.0 if active == 0.0 => 0.0,
            0.0 => 2.0 * self.ticks / active,
            ended => (self.ended_ticks / ended).max((self.ended_ticks + self.ticks) / (ended + active)),
        };
        (per_share * (1.0 - done) - self.ticks).max(0.0)
    }
}

/// The mean states in the last span of layers, and in the one before.
struct Trend {
    span: f64,
    last: f64,
    before: f64,
}

impl History {
    pub fn add_work(&mut self, ticks: u64, seconds: f64, shares: Option<Shares>) {
        if let Some(shares) = shares {
            let fresh = Parts { shares, ticks: 0.0, ended_ticks: 0.0, ended_share: 0.0 };
            self.parts.get_or_insert(fresh).add_work(ticks, shares);
        }
        self.ticks += ticks;
        self.recent_ticks += ticks as f64;
        self.timed_ticks += ticks;
        self.seconds += seconds;
    }

    pub fn has_parked(&self) -> bool {
        self.parts.is_some()
    }

    pub fn add_layer(&mut self, states: usize) {
        self.layers.extend(self.parts.is_none().then_some(states));
        self.states += states as u64;
        self.recent_states = MEMORY * (self.recent_states + states as f64);
        self.recent_ticks *= MEMORY;
    }

    pub fn ticks_per_state(&self) -> f64 {
        self.recent_ticks / self.recent_states.max(1.0)
    }

    /// The ticks that are still to come if the layers stay as they are; if they are growing, more.
    pub fn ticks_left(&self, sweep: &dyn Sweep) -> f64 {
        if let Some(parts) = &self.parts {
            return parts.ticks_left();
        }
        let states = self.present_states(sweep) * self.growth(sweep);
        TAPER * (sweep.end() - sweep.position()) as f64 * states * self.ticks_per_state()
    }

    /// For people, so it also trusts that layers which shrink after the middle go on shrinking.
    pub fn seconds_left(&self, sweep: &dyn Sweep) -> f64 {
        let tick = self.seconds / self.timed_ticks.max(1) as f64;
        if self.has_parked() {
            return self.ticks_left(sweep) * tick;
        }
        let Trend { span, last, before } = self.trend(sweep);
        let is_shrinking = sweep.position() > sweep.end() / 2 && last < 0.9 * before;
        let layers_left = (sweep.end() - sweep.position() + 1) as f64;
        let share = if is_shrinking { span * last / (before - last) / layers_left } else { 1.0 };
        share.min(1.0) * self.ticks_left(sweep) / TAPER * tick
    }

    /// The factor by which the layers are still to grow, if their growth falls evenly to none at the middle.
    pub fn growth(&self, sweep: &dyn Sweep) -> f64 {
        if self.has_parked() {
            return 1.0;
        }
        let Trend { span, before, .. } = self.trend(sweep);
        let spans_to_middle = ((sweep.end() as f64 + span) / 2.0 - sweep.position() as f64).max(0.0) / span;
        (self.present_states(sweep) / before.max(1.0)).clamp(1.0, 8.0).powf((spans_to_middle / 2.0).min(3.0))
    }

    fn present_states(&self, sweep: &dyn Sweep) -> f64 {
        self.trend(sweep).last.max(sweep.states() as f64 / 2.0)
    }

    fn trend(&self, sweep: &dyn Sweep) -> Trend {
        let span = (sweep.end() / 10).clamp(1, LONGEST_SPAN);
        let mut means =
            self.layers.rchunks(span).map(|layers| layers.iter().sum::<usize>() as f64 / span as f64);
        Trend { span: span as f64, last: means.next().unwrap_or(0.0), before: means.next().unwrap_or(0.0) }
    }

    /// Its part of a snapshot: the states, the ticks, the number of recent layers, and their sizes.
    pub fn words(&self) -> impl Iterator<Item = u64> {
        let recent = &self.layers[self.layers.len().saturating_sub(RECENT)..];
        [self.states, self.ticks, recent.len() as u64]
            .into_iter()
            .chain(recent.iter().map(|&states| states as u64))
    }

    pub fn from_words(words: &mut impl Iterator<Item = u64>) -> Option<Self> {
        let states = words.next()?;
        let ticks = words.next()?;
        let layers =
            (0..words.next()?).map(|_| words.next().map(|states| states as usize)).collect::<Option<_>>()?;
        Some(Self {
            layers,
            states,
            ticks,
            recent_states: states as f64,
            recent_ticks: ticks as f64,
            ..Self::default()
        })
    }
}
