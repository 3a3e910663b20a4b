//! A folder of jobs, to be worked on by any machines that share it, in any order.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::Solver;
use crate::count::Count;
use crate::error::{Error, ErrorKind, Result};
use crate::model::matrix::Matrix;
use crate::model::{Model, Solution};
use crate::store::{self, Assignment, Bookmark, Checkpoint, Decimal, ListingFile, Plan, failed, refused};

/// The most jobs in a folder.
const MOST_JOBS: usize = 100_000;
const REDO: &str = "to run the job again, delete its `checkpoint`";

/// A count or a listing that has been cut into jobs. The folder has all that they need.
///
/// ```
/// use polycover::{JobFolder, Model, Solver};
///
/// # let scratch = tempfile::tempdir().unwrap();
/// # let path = scratch.path().join("jobs");
/// let model = Model::from_dlx("a b\na\nb\na b\n")?;
/// Solver::new(&model).split(&path, 3)?;
///
/// let folder = JobFolder::open(&path)?;
/// for job in folder.missing()? {
///     folder.work(job, |solver| solver.threads(1))?;
/// }
/// assert_eq!(folder.count()?, 2);
/// # Ok::<(), polycover::Error>(())
/// ```
pub struct JobFolder {
    path: PathBuf,
    pub(super) plan: Plan,
    /// The plan's matrices, each with its fingerprint.
    pub(super) matrices: Vec<(Matrix, String)>,
}

impl JobFolder {
    pub(super) fn create(solver: &Solver, path: &Path, jobs: usize, is_listing: bool) -> Result<Self> {
        if !(1..=MOST_JOBS).contains(&jobs) {
            return Err(Error::input(format!("the number of jobs must be from 1 to {MOST_JOBS}")));
        } else if fs::read_dir(path).map_or(path.exists(), |mut entries| entries.next().is_some()) {
            return Err(refused(path, "jobs go in a new or empty folder"));
        }
        let (plan, assignments) = solver.run(None, |run| run.plan(jobs, is_listing))?;
        for assignment in &assignments {
            let folder = path.join("jobs").join(assignment.job.to_string());
            fs::create_dir_all(&folder).map_err(|cause| failed("make", &folder, &cause))?;
            store::write(&folder.join("job"), "job", assignment, |_| {})?;
        }
        // The plan comes last, so a folder that has one is whole.
        store::write(&path.join("plan"), "plan", &plan, |_| {})?;
        Self::open(path)
    }

    /// Opens a folder that [`Solver::split`] or [`Solver::split_listing`] made.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let refuse = |cause: &str| refused(&path, cause);
        let (plan, _) = store::read::<Plan>(&path.join("plan"), "plan")?
            .ok_or_else(|| refuse("this is not a folder of jobs: it has no `plan`"))?;
        let keyed = |matrix: Matrix| {
            let key = store::key(&matrix);
            (matrix, key)
        };
        let matrices =
            plan.matrices.iter().map(|matrix| matrix.load().map(keyed)).collect::<Option<Vec<_>>>();
        let is_sound = plan.divisor > 0
            && plan.jobs <= MOST_JOBS
            && plan.terms.iter().flat_map(|term| &term.1).all(|&matrix| matrix < plan.matrices.len());
        let matrices = matrices.filter(|_| is_sound).ok_or_else(|| refuse("the plan is damaged"))?;
        Ok(Self { path, plan, matrices })
    }

    /// The number of jobs. They are numbered from 0.
    pub fn job_count(&self) -> usize {
        self.plan.jobs
    }

    /// Whether the jobs list solutions, rather than only count them.
    pub fn is_listing(&self) -> bool {
        self.plan.is_listing
    }

    pub(super) fn file(&self, job: usize, name: &str) -> PathBuf {
        self.path.join("jobs").join(job.to_string()).join(name)
    }

    pub(super) fn task(&self, job: usize) -> Checkpoint {
        Checkpoint { task: format!("job {job}"), problem: self.plan.id.clone(), ..Checkpoint::default() }
    }

    pub(super) fn assignment(&self, job: usize) -> Result<Assignment> {
        let path = self.file(job, "job");
        let fits = |own: &Assignment| {
            own.job == job
                && own.id == self.plan.id
                && own.shares.iter().all(|share| share.0 < self.matrices.len())
        };
        let assignment = store::read::<Assignment>(&path, "job")?.map(|read| read.0).filter(fits);
        assignment
            .ok_or_else(|| refused(&path, format!("this is absent, or is not job {job} of this folder")))
    }

    /// A job's checkpoint, if it has finished.
    fn result(&self, job: usize) -> Result<Option<Checkpoint>> {
        let (path, own) = (self.file(job, "checkpoint"), self.task(job));
        match store::read::<Checkpoint>(&path, "checkpoint").map_err(|error| error.noting(REDO))? {
            Some((record, _))
                if (&record.task, &record.problem) != (&own.task, &own.problem)
                    || record.shares.iter().any(|share| share.0 >= self.matrices.len()) =>
            {
                Err(refused(&path, format!("this is not the checkpoint of job {job} of this folder"))
                    .noting(REDO))
            }
            read => Ok(read.map(|read| read.0).filter(|record| record.result.is_some())),
        }
    }

    /// The jobs that have not finished.
    pub fn missing(&self) -> Result<Vec<usize>> {
        (0..self.plan.jobs)
            .filter_map(|job| self.result(job).map(|result| result.is_none().then_some(job)).transpose())
            .collect()
    }

    fn results(&self) -> Result<Vec<Checkpoint>> {
        let results: Vec<Option<Checkpoint>> =
            (0..self.plan.jobs).map(|job| self.result(job)).collect::<Result<_>>()?;
        let missing: Vec<usize> = (0..results.len()).filter(|&job| results[job].is_none()).collect();
        let span = |run: &[usize]| {
            if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
        };
        results.into_iter().collect::<Option<_>>().ok_or_else(|| {
            let spans = Vec::from_iter(missing.chunk_by(|a, b| a + 1 == *b).map(span)).join(",");
            Error::new(
                ErrorKind::Stopped,
                format!("{} of the {} jobs have not finished: {spans}", missing.len(), self.plan.jobs),
            )
        })
    }

    /// The number of solutions. Fails with [`ErrorKind::Stopped`] while a job is missing.
    pub fn count(&self) -> Result<Count> {
        let (results, mut counts) = (self.results()?, vec![BigUint::ZERO; self.matrices.len()]);
        if self.plan.is_listing {
            return Ok(Count(results.iter().map(|result| BigUint::from(result.bookmark.solutions)).sum()));
        }
        results
            .into_iter()
            .flat_map(|result| result.shares)
            .for_each(|(matrix, count)| counts[matrix] += count.0.0);
        let term = |(known, factors): &(Decimal, Vec<usize>)| {
            &known.0.0 * factors.iter().map(|&matrix| &counts[matrix]).product::<BigUint>()
        };
        Ok(Count(self.plan.terms.iter().map(term).sum::<BigUint>() / self.plan.divisor))
    }

    /// Every solution of a listing, which must have been split from this model. Fails with
    /// [`ErrorKind::Stopped`] while a job is missing.
    pub fn solutions(&self, model: &Model) -> Result<impl Iterator<Item = Result<Solution>> + use<>> {
        let refuse = |cause: &str| Err(refused(&self.path, cause));
        if !self.plan.is_listing {
            return refuse("these jobs count solutions, and do not list them");
        } else if store::key(model.matrix()) != self.plan.model {
            return refuse("these jobs are for another problem");
        }
        let file = |(job, result): (usize, Checkpoint)| (self.file(job, "solutions"), result.bookmark);
        let files: Vec<(PathBuf, Bookmark)> = self.results()?.into_iter().enumerate().map(file).collect();
        // All are checked first, so that a damaged one does not end a listing half way.
        files
            .iter()
            .try_for_each(|(path, bookmark)| ListingFile::read(path, bookmark).map(drop))
            .map_err(|error| error.noting(REDO))?;
        let model = model.clone();
        Ok(files.into_iter().flat_map(move |(path, bookmark)| {
            let (file, options) = (ListingFile::read(&path, &bookmark), model.option_count());
            let (error, lines) = (
                file.as_ref().err().cloned(),
                file.into_iter().flat_map(|file| BufReader::new(file).lines()),
            );
            error.map(Err).into_iter().chain(lines.map(move |line| {
                let chosen =
                    serde_json::from_str::<Vec<u32>>(&line.map_err(|cause| failed("read", &path, &cause))?)
                        .ok();
                let chosen = chosen.filter(|chosen| chosen.iter().all(|&option| (option as usize) < options));
                chosen.map(Solution::new).ok_or_else(|| refused(&path, "this listing is damaged"))
            }))
        }))
    }
}

impl std::fmt::Debug for JobFolder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("JobFolder")
            .field("path", &self.path)
            .field("jobs", &self.plan.jobs)
            .finish_non_exhaustive()
    }
}
