//! Estimating the solutions and the time in some jobs, from random paths. A path ends where the real
//! engine can finish within a moment, so the times are that engine's own.

use std::time::Instant;

use super::watch::Watch;
use crate::engine::job::Job;
use crate::engine::reduce::reduce;
use crate::engine::walk::Walk;
use crate::engine::{Host, Scratch, Searcher};

/// The ticks that the engine gets at the end of a path.
const MOMENT: u64 = if cfg!(test) { 300 } else { 400_000 };

/// Samples of a quantity, as natural logarithms, since they can outgrow a float.
#[derive(Default)]
pub(super) struct Samples(pub Vec<f64>);

impl Samples {
    /// The logarithm of the mean; `None` if there are no samples.
    pub fn mean(&self) -> Option<f64> {
        let top = self.0.iter().copied().reduce(f64::max)?;
        let sum: f64 = self.0.iter().map(|sample| (sample - top).exp()).sum();
        Some(if top.is_finite() { top + (sum / self.0.len() as f64).ln() } else { top })
    }

    /// The standard error of the mean, as a share of it. Near 1, one sample makes up most of the mean.
    pub fn error(&self) -> f64 {
        let Some(mean) = self.mean().filter(|mean| mean.is_finite() && self.0.len() > 1) else { return 1.0 };
        let squares: f64 = self.0.iter().map(|sample| ((sample - mean).exp() - 1.0).powi(2)).sum();
        (squares / (self.0.len() * (self.0.len() - 1)) as f64).sqrt()
    }
}

#[derive(Default)]
pub(super) struct Survey {
    pub solutions: Samples,
    /// For one thread.
    pub seconds: Samples,
}

pub(super) struct Surveyor<'a> {
    searcher: &'a Searcher<'a>,
    scratch: Scratch,
    rng: fastrand::Rng,
    /// The engine is tried with up to this many options left. It follows the successes and the failures.
    reach: f64,
}

impl<'a> Surveyor<'a> {
    pub fn new(searcher: &'a Searcher<'a>, seed: u64) -> Self {
        Self { searcher, scratch: Scratch::default(), rng: fastrand::Rng::with_seed(seed), reach: 200.0 }
    }

    /// Takes at least one sample of all the jobs together, and more until the watch ends.
    pub fn survey(&mut self, jobs: &[Job], watch: &Watch) -> Survey {
        // Spelt out, the forks of a very deep job would take quadratic memory, and the deep ones are small.
        let plain: Vec<Job> = jobs.iter().flat_map(|job| job.clone().into_plain().take(200)).collect();
        // A job with fewer choices made is likely to be larger.
        let depths: Vec<i32> = plain
            .iter()
            .map(|job| job.steps.iter().filter(|step| step.forced().is_some()).count() as i32)
            .collect();
        let least = depths.iter().copied().min().unwrap_or(0);
        let odds: Vec<f64> =
            depths.iter().map(|depth| 0.3f64.powi(depth - least) + 0.1 / plain.len() as f64).collect();
        let (total, mut survey) = (odds.iter().sum::<f64>(), Survey::default());
        // Draws are spread evenly over the odds, by the golden ratio.
        let mut draw = self.rng.f64();
        while !plain.is_empty() && (survey.seconds.0.is_empty() || !watch.has_ended()) {
            draw = (draw + 0.618_033_988_749_895).fract();
            let mut left = draw * total;
            let passes = |odds: &f64| {
                left -= odds;
                left < 0.0
            };
            let index = odds.iter().position(passes).unwrap_or(0);
            self.sample(&plain[index], (total / odds[index]).ln(), 1, &mut survey);
        }
        survey
    }

    /// Adds so many samples of one plain job, each times the exponential of `weight`.
    pub fn sample(&mut self, job: &Job, weight: f64, samples: usize, survey: &mut Survey) {
        let rest = reduce(self.searcher.matrix(), &job.steps);
        let mut walk = rest.as_ref().map(Walk::new);
        for _ in 0..samples {
            let (found, seconds, path) = walk.as_mut().map_or((0, 0.0, 0.0), |walk| self.descend(job, walk));
            survey.solutions.0.push(weight + path + (found as f64 * job.images.len() as f64).ln());
            survey.seconds.0.push(weight + path + seconds.ln());
        }
    }

    /// The solutions and the seconds at the end of a random path, and its weight.
    fn descend(&mut self, job: &Job, walk: &mut Walk) -> (u64, f64, f64) {
        walk.restart();
        loop {
            let branches = match walk.branches() {
                Ok(branches) => branches,
                Err(is_solved) => return (is_solved.into(), 1e-7, walk.weight),
            };
            let live = walk.live() as f64;
            if branches > 1 && live <= self.reach {
                let (part, start) = (
                    Job {
                        steps: job.steps.iter().copied().chain(walk.steps()).collect(),
                        images: Vec::new(),
                    },
                    Instant::now(),
                );
                let ticks = MOMENT + if cfg!(test) { 0 } else { 5 * self.searcher.start_cost() };
                let mut moment = Moment(Some(ticks));
                let report = self.searcher.run(part, &mut self.scratch, &mut moment);
                let own =
                    if moment.0.is_some() { 1000 } else { ticks.saturating_sub(report.unspent).max(1000) }
                        as f64;
                if report.rest.is_none() {
                    self.reach *= if own < ticks as f64 / 4.0 { 1.04 } else { 1.0 };
                    // A real search does not start afresh at each node.
                    return (
                        report.found,
                        start.elapsed().as_secs_f64() * own / (own + self.searcher.start_cost() as f64),
                        walk.weight,
                    );
                }
                self.reach = (0.85 * self.reach).min(1.2 * live);
            }
            walk.take(self.rng.u32(..branches));
        }
    }
}

struct Moment(Option<u64>);

impl Host for Moment {
    fn grant(&mut self) -> Option<u64> {
        self.0.take()
    }

    fn is_listing(&self) -> bool {
        false
    }

    fn solution(&mut self, _: &[u32]) -> bool {
        true
    }
}
