//! A folder of jobs, to be worked on by any machines that share it, in any order.

use std::io::Write;
use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::facade::Solver;
use super::plan::Task;
use super::request::Request;
use super::runtime::files::{Disk, ListingFile, envelope, refused};
use super::solutions::Solutions;
use super::task::{self, Share};
use crate::count::Count;
use crate::engine::stack_bytes;
use crate::error::{Error, ErrorKind, Result};
use crate::files::folder_of;
use crate::model::matrix::Matrix;
use crate::model::{Model, Solution};
use crate::store::{self, Assignment, Bookmark, Checkpoint, Decimal, Open, Plan, SavedJob};
use crate::tuning::Tuning;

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
    plan: Plan,
    /// The plan's matrices, each with its fingerprint.
    matrices: Vec<(Matrix, String)>,
}

impl Solver {
    /// Cuts the count into so many jobs of about equal work, in a new or empty folder. Some may have no work.
    pub fn split(&self, folder: impl AsRef<Path>, jobs: usize) -> Result<JobFolder> {
        JobFolder::create(&self.0, folder.as_ref(), jobs, false)
    }

    /// The same as [`Self::split`], for the listing of every solution.
    pub fn split_listing(&self, folder: impl AsRef<Path>, jobs: usize) -> Result<JobFolder> {
        JobFolder::create(&self.0, folder.as_ref(), jobs, true)
    }
}

impl JobFolder {
    fn create(request: &Request, path: &Path, jobs: usize, is_listing: bool) -> Result<Self> {
        let disk = Disk::new(&request.settings)?;
        if !(1..=MOST_JOBS).contains(&jobs) {
            return Err(Error::input(format!("the number of jobs must be from 1 to {MOST_JOBS}")));
        } else if !disk.is_vacant(path) {
            return Err(refused(path, "jobs go in a new or empty folder"));
        }
        let id = format!("{:032x}", fastrand::u128(..));
        let mut plan =
            Plan { id, model: store::key(request.model.matrix()), jobs, is_listing, ..Plan::default() };
        let run = request.start(if is_listing { Task::List } else { Task::Count })?;
        let deadline = run.context.runtime.deadline.without_alarm();
        let all_jobs = path.join("jobs");
        // This comes first, so that a place that cannot be written is refused at once.
        disk.make_folder(&all_jobs)?;
        disk.discard_folder(&all_jobs);
        let assignments = run.finish(|context, query| task::split(context, query, &mut plan))?;
        let write = || {
            for assignment in assignments {
                deadline.check()?;
                let folder = all_jobs.join(assignment.job.to_string());
                disk.make_folder(&folder)?;
                envelope::write(disk, &folder.join("job"), "job", &assignment, |_| Ok(()))?;
            }
            [&all_jobs, path, folder_of(path)].into_iter().for_each(|folder| disk.sync_folder(folder));
            // The plan comes last, so a folder that has one is whole.
            envelope::write(disk, &path.join("plan"), "plan", &plan, |_| Ok(()))
        };
        write().inspect_err(|_| disk.discard_folder(&all_jobs))?;
        Self::open(path)
    }

    /// Opens a folder that [`Solver::split`] or [`Solver::split_listing`] made.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let refuse = |cause: &str| refused(&path, cause);
        let (plan, _) = envelope::read::<Plan>(&path.join("plan"), "plan")?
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
        let (Some(matrices), true) = (matrices, is_sound) else { return Err(refuse("the plan is damaged")) };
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

    fn file(&self, job: usize, name: &str) -> PathBuf {
        self.path.join("jobs").join(job.to_string()).join(name)
    }

    fn task(&self, job: usize) -> Checkpoint {
        Checkpoint { task: format!("job {job}"), problem: self.plan.id.clone(), ..Checkpoint::default() }
    }

    fn assignment(&self, job: usize) -> Result<Assignment> {
        let path = self.file(job, "job");
        let fits = |own: &Assignment| {
            own.job == job
                && own.id == self.plan.id
                && own.matrices().all(|matrix| matrix < self.matrices.len())
        };
        let assignment = envelope::read::<Assignment>(&path, "job")?.map(|read| read.0).filter(fits);
        assignment
            .ok_or_else(|| refused(&path, format!("this is absent, or is not job {job} of this folder")))
    }

    /// Runs a job to its end, from wherever it had got to; a finished one takes no time. If another
    /// process is at work on it, this waits for that. `configure` sets threads, limits and the like;
    /// the folder decides the model and the checkpoint's place.
    pub fn work(&self, job: usize, configure: impl FnOnce(Solver) -> Solver) -> Result<()> {
        if job >= self.plan.jobs {
            let last = self.plan.jobs.saturating_sub(1);
            return Err(Error::input(format!("there is no job {job}; they go from 0 to {last}")));
        }
        let assignment = self.assignment(job)?;
        let Assignment { shares, sweeps, .. } = &assignment;
        // A listing has one matrix. For a count, the one that needs the deepest stack stands for all.
        let matrices = assignment.matrices().map(|matrix| &self.matrices[matrix].0);
        let deepest = matrices.max_by_key(|matrix| stack_bytes(matrix, &Tuning::DEFAULT));
        let model = Model::nameless(deepest.cloned().unwrap_or_default());
        let Request { strategy, settings, .. } = configure(Solver::new(&model)).0;
        let request =
            Request { strategy, settings, is_unsolvable: deepest.is_none(), ..Request::new(&model) };
        let mut run = request.start(if self.plan.is_listing { Task::List } else { Task::Count })?;
        if !sweeps.is_empty() {
            run.allow_saved_sweep()?;
        }
        let runtime = &run.context.runtime;
        // Where the file system has no locks, two runs of a job only waste time: each checkpoint is whole,
        // and a listing that they garble fails its checksum.
        let _lock = Disk::new(run.settings)?.lock(&self.file(job, "lock"), &runtime.deadline)?;

        let mut fresh = self.task(job);
        if self.plan.is_listing {
            fresh.open = shares.iter().filter_map(|share| self.search(share)).collect();
            fresh.group = self.plan.group.clone();
        }
        run.open_checkpoint(&self.file(job, "checkpoint"), fresh)?;
        let runtime = &run.context.runtime;
        if self.plan.is_listing {
            if !shares.is_empty() {
                let classes = store::load_classes(&self.plan.classes, model.matrix());
                run.query.classes = Some(classes.ok_or_else(|| runtime.checkpoint.damaged())?.into());
            }
            let line = |out: &mut dyn Write, solution: &Solution, _| {
                serde_json::to_writer(&mut *out, solution.options())?;
                writeln!(out)
            };
            Solutions::write(run, &self.file(job, "solutions"), line).map(drop)
        } else if runtime.checkpoint.result().is_none() {
            let searches =
                shares.iter().map(|share| (share.0, self.search(share).map_or(Share::Whole, Share::Search)));
            let sweeps = sweeps.iter().map(|share| (share.0, Share::Sweep(&share.1)));
            let shares =
                searches.chain(sweeps).map(|(matrix, share)| (matrix, &self.matrices[matrix].0, share));
            run.finish(|context, _| task::count_shares(context, shares))
        } else {
            Ok(())
        }
    }

    /// A matrix's number and some jobs in it, as a search that has begun. A whole matrix needs none, and is free to be swept.
    fn search(&self, (matrix, jobs): &(usize, Vec<SavedJob>)) -> Option<Open> {
        let is_whole = matches!(&jobs[..], [only] if only.is_whole());
        let matrix = self.matrices[*matrix].1.clone();
        (!is_whole).then(|| Open { matrix, jobs: jobs.clone(), is_share: true, ..Open::default() })
    }

    /// A job's checkpoint, if it has finished.
    fn result(&self, job: usize) -> Result<Option<Checkpoint>> {
        let (path, own) = (self.file(job, "checkpoint"), self.task(job));
        match envelope::read::<Checkpoint>(&path, "checkpoint").map_err(|error| error.noting(REDO))? {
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

    /// Whether the jobs were split from this model.
    pub fn is_for(&self, model: &Model) -> bool {
        store::key(model.matrix()) == self.plan.model
    }

    /// Every solution of a listing, which must have been split from this model. Fails with
    /// [`ErrorKind::Stopped`] while a job is missing.
    pub fn solutions(&self, model: &Model) -> Result<impl Iterator<Item = Result<Solution>> + use<>> {
        if self.plan.is_listing && !self.is_for(model) {
            return Err(refused(&self.path, "these jobs are for another problem"));
        }
        self.solutions_below(model.option_count())
    }

    /// As [`Self::solutions`] without the model, so only the numbers of the options are known.
    pub fn numbered_solutions(&self) -> Result<impl Iterator<Item = Result<Solution>> + use<>> {
        self.solutions_below(usize::MAX)
    }

    fn solutions_below(&self, options: usize) -> Result<impl Iterator<Item = Result<Solution>> + use<>> {
        if !self.plan.is_listing {
            return Err(refused(&self.path, "these jobs count solutions, and do not list them"));
        }
        let file = |(job, result): (usize, Checkpoint)| (self.file(job, "solutions"), result.bookmark);
        let files: Vec<(PathBuf, Bookmark)> = self.results()?.into_iter().enumerate().map(file).collect();
        // All are checked first, so that a damaged one does not end a listing half way.
        files
            .iter()
            .try_for_each(|(path, bookmark)| ListingFile::read(path, bookmark).map(drop))
            .map_err(|error| error.noting(REDO))?;
        Ok(files.into_iter().flat_map(move |(path, bookmark)| {
            let solution = move |line: String| {
                let chosen = serde_json::from_str::<Vec<u32>>(&line).ok()?;
                chosen.iter().all(|&option| (option as usize) < options).then(|| Solution::new(chosen))
            };
            let lines = ListingFile::read(&path, &bookmark);
            let unreadable = lines.as_ref().err().cloned().map(Err);
            let lines = unreadable.into_iter().chain(lines.into_iter().flatten());
            lines.map(move |line| solution(line?).ok_or_else(|| refused(&path, "this listing is damaged")))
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
