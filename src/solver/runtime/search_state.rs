//! A depth-first search that is under way.

use crate::count::Count;
use crate::engine::Scratch;
use crate::job::Job;

/// What is done, and what is not.
#[derive(Default)]
pub(crate) struct SearchState {
    /// The jobs that are left, as a stack.
    pub jobs: Vec<Job>,
    /// Jobs that are held back until `jobs` are done. Only forecasts look at them.
    pub later: Vec<Job>,
    pub count: Count,
    /// For odds, the solutions so far that have each option, each counted for all its images. Otherwise it is empty.
    pub odds: Vec<u64>,
    pub nodes: u64,
    pub ticks: u64,
    /// A guess at the share that was done of the last job to be handed back.
    pub share: f64,
    /// The fingerprint of its matrix, if it is to be saved.
    pub key: Option<String>,
    /// Whether the search is for only a share of the matrix's solutions.
    pub is_share: bool,
    /// Its jobs are the rest of a listing that a sweep was sending.
    pub is_swept: bool,
    /// What the threads have learnt, from one time slice to the next.
    pub scratches: Vec<Scratch>,
}

impl SearchState {
    /// A search of these jobs, the first of them first. It is saved if it has a key.
    pub fn new(mut jobs: Vec<Job>, key: Option<&str>) -> Self {
        jobs.reverse();
        Self { jobs, key: key.map(String::from), ..Self::default() }
    }

    /// A search of all of a matrix.
    pub fn whole(key: Option<&str>) -> Self {
        Self::new(vec![Job::default()], key)
    }

    /// A first guess at the ticks that a short search of a whole problem would take to the end. A search whose first branches
    /// fail early sees little of a huge tree, but the many forks on the path where it stopped show the size.
    pub fn forecast(&self) -> f64 {
        let by_forks =
            100.0 * self.jobs.iter().map(|job| 2f64.powi(job.forks().min(500) as i32)).sum::<f64>();
        let share = if self.is_done() { 1.0 } else { self.share };
        (self.ticks as f64 / share).max(by_forks).min(1e300)
    }

    pub fn is_done(&self) -> bool {
        self.jobs.is_empty()
    }
}
