//! Estimating the solutions and the time in some jobs, from random probes (Knuth, 1975).
//!
//! A probe ends where the real engine can finish within `leaf_ticks`, so the times are that engine's own. It
//! follows the engine's own branches while the engine tells them, and those of dancing cells after that.

use crate::engine::{Budget, Host, Probe, ProbeNode, Report, Scratch, Search};
use crate::job::{Job, Step};
use crate::model::matrix::Matrix;
use crate::presolve::reduce;
use crate::solver::runtime::{Deadline, SearchState};
use crate::tuning::{self, Tuning};

/// Samples of a quantity, as natural logarithms, since they can outgrow a float.
#[derive(Default)]
pub(crate) struct Logarithms(Vec<f64>);

impl Logarithms {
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
        (squares / (self.0.len() as f64 * (self.0.len() - 1) as f64)).sqrt()
    }
}

/// One estimate from each probe.
#[derive(Default)]
pub(crate) struct Samples {
    pub solutions: Logarithms,
    /// For one thread.
    pub seconds: Logarithms,
}

impl Samples {
    /// The mean of the seconds, kept finite.
    pub fn likely_seconds(&self) -> f64 {
        self.seconds.mean().map_or(0.0, |mean| mean.min(600.0).exp())
    }

    pub fn append(&mut self, other: Self) {
        self.solutions.0.extend(other.solutions.0);
        self.seconds.0.extend(other.seconds.0);
    }
}

/// What lies under the end of a probe.
#[derive(Default)]
struct Leaf {
    solutions: u64,
    seconds: f64,
}

pub(crate) struct TreeEstimator<'a> {
    matrix: &'a Matrix,
    search: &'a dyn Search,
    tuning: &'static tuning::Forecast,
    scratch: Scratch,
    /// What a real search has learnt. Probes are too short for the engine to learn from.
    teacher: Scratch,
    rng: fastrand::Rng,
    /// The engine is tried with up to this many options left. It follows the successes and the failures.
    leaf_options: f64,
    /// The ticks that the engine gets at the end of a probe.
    leaf_ticks: u64,
    /// Whether a tick counts as a nanosecond, whatever the clock says.
    is_in_ticks: bool,
}

impl<'a> TreeEstimator<'a> {
    pub fn new(matrix: &'a Matrix, search: &'a dyn Search, tuning: &'static Tuning, seed: u64) -> Self {
        Self {
            matrix,
            search,
            tuning: &tuning.forecast,
            scratch: Scratch::default(),
            teacher: Scratch::default(),
            rng: fastrand::Rng::with_seed(seed),
            leaf_options: tuning.forecast.first_leaf_options,
            leaf_ticks: tuning.forecast.leaf_ticks,
            is_in_ticks: false,
        }
    }

    /// Makes the estimator go by ticks, so that its forecasts are the same in every run.
    pub fn in_ticks(self) -> Self {
        Self { is_in_ticks: true, ..self }
    }

    /// Makes the engine behave as it does in a search that is under way.
    pub fn learn_from(&mut self, state: &SearchState) {
        if let Some(scratch) = state.scratches.first() {
            self.search.imitate(&mut self.teacher, scratch);
        }
    }

    /// Takes at least one sample of all the jobs together, and more until the deadline.
    pub fn estimate(&mut self, jobs: &[Job], deadline: &Deadline) -> Samples {
        self.estimate_within(jobs, u64::MAX, deadline)
    }

    /// As [`Self::estimate`], but for at most about so many ticks.
    pub fn estimate_within(&mut self, jobs: &[Job], ticks: u64, deadline: &Deadline) -> Samples {
        let end = deadline.clock().ticks().saturating_add(ticks);
        // A short estimate still needs a dozen probes or so.
        self.leaf_ticks = (ticks / 16).clamp(self.tuning.leaf_ticks / 20, self.tuning.leaf_ticks);
        let plain: Vec<Job> =
            jobs.iter().flat_map(|job| job.clone().into_plain().take(self.tuning.most_plain_jobs)).collect();
        // A job with fewer choices made is likely to be larger.
        let depths: Vec<i32> = plain.iter().map(|job| job.forced().count() as i32).collect();
        let least = depths.iter().copied().min().unwrap_or(0);
        let odds: Vec<f64> =
            depths.iter().map(|depth| 0.3f64.powi(depth - least) + 0.1 / plain.len() as f64).collect();
        let total: f64 = odds.iter().sum();
        let mut samples = Samples::default();
        // Draws are spread evenly over the odds, by the golden ratio.
        let mut draw = self.rng.f64();
        while !plain.is_empty()
            && (samples.seconds.0.is_empty() || !deadline.must_stop() && deadline.clock().ticks() < end)
        {
            draw = (draw + 0.618_033_988_749_895).fract();
            let mut left = draw * total;
            let passes = |odds: &f64| {
                left -= odds;
                left < 0.0
            };
            let index = odds.iter().position(passes).unwrap_or(0);
            self.sample(&plain[index], (total / odds[index]).ln(), &mut samples, deadline);
        }
        samples
    }

    /// Adds a sample of one plain job, times the exponential of `weight`.
    pub fn sample(&mut self, job: &Job, weight: f64, samples: &mut Samples, deadline: &Deadline) {
        let (leaf, path_weight) = self.probe(job.steps.clone(), deadline);
        samples
            .solutions
            .0
            .push(weight + path_weight + (leaf.solutions as f64 * job.images.len() as f64).ln());
        samples.seconds.0.push(weight + path_weight + leaf.seconds.ln());
    }

    /// The jobs at a plain job's first real branch; none if there is none.
    pub fn children(&mut self, job: &Job, deadline: &Deadline) -> Vec<Job> {
        let child = |steps: &mut dyn Iterator<Item = Step>| Job {
            steps: job.steps.iter().copied().chain(steps).collect(),
            images: job.images.clone(),
        };
        if self.search.is_dense()
            && let Some(branch) = self.run(&job.steps, None, deadline).0.branch
        {
            return branch
                .options
                .iter()
                .map(|&option| child(&mut [Step::Force(option)].into_iter()))
                .collect();
        }
        let Some(rest) = reduce(self.matrix, &job.steps) else { return Vec::new() };
        let mut probe = Probe::new(&rest);
        let mut forced = 0;
        while probe.node() == ProbeNode::Branches(1) {
            probe.take(0);
            forced += 1;
        }
        let ProbeNode::Branches(branches) = probe.node() else { return Vec::new() };
        let take = |branch| {
            probe.restart();
            std::iter::repeat_n(0, forced).chain([branch]).for_each(|branch| probe.take(branch));
            child(&mut probe.steps())
        };
        (0..branches).map(take).collect()
    }

    /// The end of a random path, and the logarithm of the product of the branches along it.
    fn probe(&mut self, mut steps: Vec<Step>, deadline: &Deadline) -> (Leaf, f64) {
        let mut weight = 0.0;
        while self.search.is_dense() {
            let branch = match self.run(&steps, None, deadline) {
                (Report { rest: None, found, .. }, seconds) => {
                    return (Leaf { solutions: found, seconds }, weight);
                }
                (Report { branch: Some(branch), .. }, _) => branch,
                _ => break,
            };
            if let Some(leaf) = self.try_to_finish(branch.open, || steps.clone(), deadline) {
                return (leaf, weight);
            }
            weight += (branch.options.len() as f64).ln();
            steps.push(Step::Force(branch.options[self.rng.usize(..branch.options.len())]));
        }
        deadline.spend(Probe::cost(self.matrix));
        let Some(rest) = reduce(self.matrix, &steps) else { return (Leaf::default(), 0.0) };
        let mut probe = Probe::new(&rest);
        loop {
            let branches = match probe.node() {
                ProbeNode::Branches(branches) => branches,
                end => {
                    let leaf = Leaf { solutions: (end == ProbeNode::Solution).into(), seconds: 1e-7 };
                    return (leaf, weight + probe.weight);
                }
            };
            let path = || steps.iter().copied().chain(probe.steps()).collect();
            if branches > 1
                && let Some(leaf) = self.try_to_finish(probe.live(), path, deadline)
            {
                return (leaf, weight + probe.weight);
            }
            probe.take(self.rng.u32(..branches));
        }
    }

    /// What lies under a node with so many open options, if the engine finishes it within `leaf_ticks`.
    fn try_to_finish(
        &mut self,
        open: usize,
        steps: impl FnOnce() -> Vec<Step>,
        deadline: &Deadline,
    ) -> Option<Leaf> {
        if open as f64 > self.leaf_options {
            return None;
        }
        let ticks = self.leaf_ticks + self.tuning.leaf_starts * self.search.start_cost();
        let (report, seconds) = self.run(&steps(), Some(ticks), deadline);
        if report.rest.is_some() {
            self.leaf_options = (0.85 * self.leaf_options).min(1.2 * open as f64);
            return None;
        }
        if report.spent < ticks / 4 && self.leaf_options < 1e9 {
            self.leaf_options *= 1.04;
        }
        Some(Leaf { solutions: report.found, seconds })
    }

    /// Runs the engine for so many ticks. The seconds leave out its start, which a real search does not make at each node.
    fn run(&mut self, steps: &[Step], ticks: Option<u64>, deadline: &Deadline) -> (Report, f64) {
        self.search.imitate(&mut self.scratch, &self.teacher);
        let job = Job { steps: steps.into(), images: Vec::new() };
        let (report, time) = deadline.clock().time(|| {
            let report = self.search.run(job, &mut self.scratch, &mut OneGrant(ticks));
            let ticks = report.spent + self.search.start_cost();
            (report, ticks)
        });
        let own = report.spent.max(100) as f64;
        let seconds = time.as_secs_f64() * own / (own + self.search.start_cost() as f64);
        (report, if self.is_in_ticks { own / 1e9 } else { seconds })
    }
}

/// A host that counts, and grants ticks once at most.
struct OneGrant(Option<u64>);

impl Host for OneGrant {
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
