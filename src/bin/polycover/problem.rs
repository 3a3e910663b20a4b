//! Loading the problem that the command line names.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use polycover::{Board, Distinct, Format, Model, Piece, Puzzle, Solver, Tiler};

use crate::failure::{Failure, Result, say};
use crate::{args, examples};

/// The longest that looking for hints takes.
const HINT_TIME: Duration = Duration::from_secs(2);

pub enum Problem {
    Model(Model),
    Puzzle(Tiler),
}

/// A file's content, and its name in messages.
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name_of(path: &Path) -> String {
    if is_stdin(path) { "standard input".into() } else { path.display().to_string() }
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (name_of(path), Vec::new());
        let read = if is_stdin(path) {
            io::stdin().read_to_end(&mut bytes).map(|_| bytes)
        } else {
            std::fs::read(path)
        };
        match read {
            Ok(bytes) => Ok(Self { name, bytes }),
            Err(cause) => Err(Failure::error(format_args!("cannot read {name}: {cause}"))),
        }
    }

    /// Names this file in any error that `read` gives.
    pub fn parse<'a, T>(&'a self, read: impl FnOnce(&'a [u8]) -> polycover::Result<T>) -> Result<T> {
        Ok(read(&self.bytes).map_err(|error| error.in_file(&self.name))?)
    }
}

/// A problem's file, and the path whose extension tells its format; `None` for `--board`.
pub fn source(args: &args::Problem) -> Result<Option<(Source, &Path)>> {
    match (&args.file, &args.example) {
        (Some(path), _) if !path.exists() && examples::has(path) => Err(Failure::error(format_args!(
            "there is no file {0}; for the bundled problem, use `--example {0}`",
            path.display()
        ))),
        (Some(path), _) => Ok(Some((Source::read(path)?, path))),
        (_, name) => name.as_deref().map(examples::problem).transpose(),
    }
}

impl Problem {
    pub fn load(args: &args::Problem) -> Result<Self> {
        Ok(Self::parse(args, source(args)?.as_ref())?.0)
    }

    /// Also returns the format that it was read in.
    pub fn parse(args: &args::Problem, source: Option<&(Source, &Path)>) -> Result<(Self, Format)> {
        let Some((source, path)) = source else {
            let [board, pieces] = [&args.board, &args.pieces].map(|text| text.as_deref().unwrap_or_default());
            let board = Board::parse(board, args.lattice).map_err(|error| error.in_file("--board"))?;
            let pieces = Piece::built_in(pieces).map_err(|error| error.in_file("--pieces"))?;
            return Ok((Self::Puzzle(tiler(Puzzle::new(board).pieces(pieces), args)?), Format::Puzzle));
        };
        let named = match (args.format, path.extension().map(|extension| extension.to_ascii_lowercase())) {
            (Some(format), _) => Some(format),
            (_, Some(extension)) if extension == "dlx" => Some(Format::Dlx),
            (_, Some(extension)) if extension == "toml" => Some(Format::Puzzle),
            (_, Some(extension)) if extension == "csv" || extension == "tsv" => Some(Format::Matrix),
            _ => args.header.then_some(Format::Matrix),
        };
        let format = named.map_or_else(|| source.parse(Format::detect), Ok)?;
        if args.header && format != Format::Matrix {
            return Err(Failure::error(format_args!(
                "--header needs a matrix, and this is read as `{format}`"
            )));
        }
        if format == Format::Puzzle {
            return Ok((Self::Puzzle(source.parse(|text| tiler(Puzzle::from_toml(text)?, args))?), format));
        }
        if !args.leave.is_empty() {
            return Err(needs_puzzle("--leave"));
        }
        let model = source.parse(|text| match format {
            Format::Matrix => Model::from_matrix(text, args.header),
            Format::Orlib => Model::from_orlib(text),
            _ => Model::from_dlx(text),
        });
        let model = model.map_err(|failure| match failure {
            Failure::Error(message) if named.is_none() => Failure::error(format_args!(
                "{message}\nIt was read as `{format}`; `--format` names another format."
            )),
            other => other,
        })?;
        warn_of_idle_options(&model, &source.name);
        Ok((Self::Model(model), format))
    }

    pub fn model(&self) -> &Model {
        match self {
            Self::Model(model) => model,
            Self::Puzzle(tiler) => tiler.model(),
        }
    }

    pub fn solver(&self, distinct: Option<Distinct>) -> Result<Solver> {
        match (self, distinct) {
            (Self::Model(model), None) => Ok(Solver::new(model)),
            (Self::Model(_), Some(_)) => Err(needs_puzzle("--distinct")),
            (Self::Puzzle(tiler), None) => Ok(tiler.solver()),
            (Self::Puzzle(tiler), Some(distinct)) => Ok(tiler.distinct_solver(distinct)),
        }
    }

    /// A quick proof that there is no solution.
    pub fn obstacle(&self) -> Option<String> {
        match self {
            Self::Model(model) => model.uncoverable_item().map(|shortage| shortage.to_string()),
            Self::Puzzle(tiler) => tiler.obstacle().map(ToString::to_string),
        }
    }

    /// Says why a finished search found nothing, with hints if there is time to look for them.
    pub fn explain(&self, time_left: Duration) -> Failure {
        say(format_args!(
            "no solution: {}",
            self.obstacle().as_deref().unwrap_or("the search was exhaustive")
        ));
        if let (Self::Puzzle(tiler), true) = (self, time_left > HINT_TIME) {
            tiler.hints().iter().for_each(|hint| say(format_args!("hint: {hint}")));
        }
        Failure::Negative
    }
}

pub fn needs_puzzle(flag: &str) -> Failure {
    Failure::error(format_args!("{flag} needs a puzzle with a board, and this is a bare exact-cover problem"))
}

fn tiler(puzzle: Puzzle, args: &args::Problem) -> polycover::Result<Tiler> {
    args.leave.iter().try_fold(puzzle, |puzzle, label| puzzle.leave(label))?.tiler()
}

fn warn_of_idle_options(model: &Model, file: &str) {
    let mut idle = model.idle_options();
    if let Some(first) = idle.next() {
        let others = match idle.count() {
            0 => String::new(),
            more => format!("; the same goes for {more} more"),
        };
        say(format_args!(
            "warning: {file}: option {first} (from 0) has no primary item, so it is never chosen{others}"
        ));
    }
}
