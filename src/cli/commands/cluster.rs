//! `split`, `work` and `merge`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Format, JobFolder, Solver};
use serde::{Deserialize, Serialize};

use super::count::write_count;
use crate::cli::failure::{Failure, Result};
use crate::cli::invocation::Invocation;
use crate::cli::limits::Limits;
use crate::cli::listing::{Costs, Flow, check_drawing, explain, write_all};
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::terminal::say;
use crate::cli::watchdog::Watchdog;
use crate::cli::{args, input};

/// Slurm's default limit on the size of an array.
const MOST_TASKS: u32 = 1000;

const OWN_FILES: [&str; 5] = ["plan", "jobs", "problem.json", "problem.txt", "slurm.sh"];

/// How to load a folder's problem again, to print its solutions. Its file, if it has one, is beside this.
#[derive(Serialize, Deserialize)]
struct SavedProblem {
    version: u32,
    format: String,
    header: bool,
    /// From version 2.
    #[serde(default)]
    no_header: bool,
    board: Option<String>,
    pieces: Option<String>,
    lattice: Option<String>,
    leave: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    problem: Option<u32>,
}

pub fn split(args: &args::Split) -> Result {
    let limits = Limits::enforce(&args.search.resources);
    let source = input::source(&args.problem)?;
    let problem = input::load_from(&args.problem, source.as_ref())?;
    let solver = limits.configure(args.search.apply(args.classes.solver(&problem)?));
    if args.all {
        solver.split_listing(&args.out, args.jobs as usize)
    } else {
        solver.split(&args.out, args.jobs as usize)
    }?;
    limits.lift_memory_limit();
    limits.lift_time_limit();

    let args::Reading { header, no_header, board, pieces, lattice, leave, problem: number, .. } =
        args.problem.reading.clone();
    let saved = SavedProblem {
        version: 2,
        format: problem.format().unwrap_or(Format::Puzzle).to_string(),
        header,
        no_header,
        board,
        pieces,
        lattice: lattice.map(|lattice| lattice.to_string()),
        leave,
        problem: number,
    };
    let write = |name: &str, bytes: &[u8]| {
        let written = fs::File::create(args.out.join(name))
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
        written.map_err(|cause| {
            // The folder was empty, and is left so.
            for name in OWN_FILES {
                let _ =
                    fs::remove_file(args.out.join(name)).or_else(|_| fs::remove_dir_all(args.out.join(name)));
            }
            Failure::writing(args.out.join(name).display(), &cause)
        })
    };
    source.map_or(Ok(()), |source| write("problem.txt", source.bytes()))?;
    write("problem.json", &serde_json::to_vec(&saved).map_err(Failure::error)?)?;
    write("slurm.sh", &script(&args.out, args.jobs)?)?;
    crate::files::sync_folder(&args.out);
    say(instructions(&args.out, args.jobs));
    Ok(())
}

fn instructions(folder: &Path, jobs: u32) -> String {
    let dashless = Path::new(if folder.to_string_lossy().starts_with('-') { "." } else { "" }).join(folder);
    let plain =
        dashless.to_str().filter(|path| path.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c)));
    let folder = plain.map_or_else(|| String::from_utf8_lossy(&quoted(&dashless)).into_owned(), String::from);
    // Jobs that run side by side share the memory that one run would have.
    let slots = std::thread::available_parallelism().map_or(1, usize::from).min(jobs as usize);
    let megabytes = (Solver::default_memory_limit() / slots as u64) >> 20;
    // The folder's name stays out of GNU parallel's command, where `{}` has a meaning. By default it kills a job
    // 350 ms after asking it to stop, which is too soon for a save.
    let parallel = format!(
        "parallel -j {slots} --termseq TERM,60000,KILL,25 polycover work . --threads 1 --memory-limit {megabytes}M --job {{}}"
    );
    format!(
        "wrote {jobs} jobs; run them with either of\n  sbatch {folder}/slurm.sh\n  (cd {folder} && seq 0 {} | {parallel})\nand then\n  polycover merge {folder}",
        jobs - 1
    )
}

/// A path as one word of shell.
fn quoted(path: &Path) -> Vec<u8> {
    let parts: Vec<&[u8]> = path.as_os_str().as_encoded_bytes().split(|&byte| byte == b'\'').collect();
    [b"'", &parts.join(&b"'\\''"[..])[..], b"'"].concat()
}

fn script(folder: &Path, jobs: u32) -> Result<Vec<u8>> {
    let folder = fs::canonicalize(folder).map_err(|cause| Failure::writing(folder.display(), &cause))?;
    let program = &Invocation::own().program;
    let text = include_str!("slurm.sh").replace("@LAST@", &(jobs.min(MOST_TASKS) - 1).to_string());
    let text =
        text.replace("@JOBS@", &jobs.to_string()).replace("@TASKS@", &jobs.min(MOST_TASKS).to_string());
    let (head, tail) = text.split_once("@PATHS@").unwrap_or_default();
    Ok([head.as_bytes(), b"folder=", &quoted(&folder), b"\npolycover=", &quoted(program), tail.as_bytes()]
        .concat())
}

pub fn work(args: &args::Work) -> Result {
    let limits = Limits::enforce(&args.search.resources);
    // The folder decides where the checkpoint is.
    let saving =
        args::Saving { checkpoint: Some(args.folder.clone()), checkpoint_every: args.checkpoint_every };
    let configure = |solver: Solver| limits.saving(limits.configure(args.search.apply(solver)), &saving);
    Ok(JobFolder::open(&args.folder)?.work(args.job, configure)?)
}

pub fn merge(args: &args::Merge) -> Result {
    check_paths(None, Paths::of(&args.results).drawing(&args.drawing))?;
    Watchdog::start();
    let folder = JobFolder::open(&args.folder)?;
    let own = OWN_FILES.map(|name| fs::canonicalize(args.folder.join(name)));
    let is_own = |path: &&PathBuf| {
        fs::canonicalize(path).is_ok_and(|path| own.iter().flatten().any(|own| path.starts_with(own)))
    };
    if let Some(path) = args.results.output.iter().chain(&args.drawing.svg).find(is_own) {
        return Err(Failure::error(format_args!(
            "cannot write {}: it is part of the folder of jobs",
            path.display()
        )));
    }
    if !folder.is_listing() && args.drawing.svg.is_some() {
        return Err(Failure::error("--svg needs a listing, and these jobs only count"));
    } else if !folder.is_listing() {
        let mut output = Output::open(&args.results)?;
        write_count(Ok(folder.count()?), &mut output, args.results.json)?;
        return output.finish();
    }
    let problem = input::load(&saved_problem(&args.folder)?);
    let Some(problem) = problem.ok().filter(|problem| folder.is_for(problem.model())) else {
        return merge_by_number(args, &folder);
    };
    check_drawing(&problem, &args.drawing)?;
    match write_all(
        &problem,
        &args.results,
        &args.drawing,
        Costs::Hidden,
        folder.solutions(problem.model())?.map(|solution| Ok(solution?)),
        Flow::Stored,
    )? {
        0 => Err(explain(&problem, None, Duration::ZERO)),
        _ => Ok(()),
    }
}

/// The jobs hold their own model, so their solutions outlive a change in how the problem's text is read.
fn merge_by_number(args: &args::Merge, folder: &JobFolder) -> Result {
    const CAUSE: &str = "the problem's text no longer reads as the model that was split";
    if args.drawing.svg.is_some() {
        return Err(Failure::error(format_args!("{CAUSE}, so --svg has nothing to draw")));
    }
    let (mut solutions, mut output) = (folder.numbered_solutions()?.peekable(), Output::open(&args.results)?);
    if solutions.peek().is_none() {
        say("no solution: the search was exhaustive");
        return output.finish().and(Err(Failure::Negative));
    }
    say(format_args!("{CAUSE}, so each solution is given as the numbers of its options, from 0"));
    for solution in solutions {
        let numbers = Vec::from_iter(solution?.options().iter().map(usize::to_string));
        output.write(match args.results.json {
            true => format!("{{\"options\": [{}]}}\n", numbers.join(", ")),
            false => numbers.join(" ") + "\n",
        })?;
    }
    output.finish()
}

fn saved_problem(folder: &Path) -> Result<args::Problem> {
    let file = input::read(&folder.join("problem.json"))?;
    let saved = serde_json::from_slice::<SavedProblem>(file.bytes())
        .ok()
        .filter(|saved| (1..=2).contains(&saved.version));
    let SavedProblem { format, header, no_header, board, pieces, lattice, leave, problem, .. } = saved
        .ok_or_else(|| {
            Failure::error(format_args!("{} is damaged, or is from a later release", file.name()))
        })?;
    let file = board.is_none().then(|| folder.join("problem.txt"));
    let (format, lattice) = (Some(format.parse()?), lattice.map(|lattice| lattice.parse()).transpose()?);
    let reading = args::Reading { format, lattice, header, no_header, board, pieces, leave, problem };
    Ok(args::Problem { file, example: None, reading })
}
