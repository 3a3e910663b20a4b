//! The files and the problem that the command line names.

use std::io::{self, Read};
use std::path::Path;

use crate::{Board, Boards, Example, Piece, Problem, Puzzle, Source};

use crate::cli::args;
use crate::cli::failure::{Failure, Result};
use crate::cli::terminal::say;

/// Whether a path stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name_of(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<Source> {
    if !is_dash(path) {
        return Ok(Source::open(path)?);
    }
    let mut bytes = Vec::new();
    match io::stdin().read_to_end(&mut bytes) {
        Ok(_) => Ok(Source::new(name_of(path), bytes)),
        Err(cause) => Err(Failure::error(format_args!("cannot read standard input: {cause}"))),
    }
}

/// Reads a file with `parse`, and names it in any error.
pub fn parse<T>(path: &Path, parse: impl FnOnce(&[u8]) -> crate::Result<T>) -> Result<T> {
    Ok(parse(read(path)?.bytes()).map_err(|error| error.in_file(name_of(path)))?)
}

pub fn load(args: &args::Problem) -> Result<Problem> {
    load_sliding(args, &args::Sliding::default())
}

pub fn load_sliding(args: &args::Problem, sliding: &args::Sliding) -> Result<Problem> {
    Ok(warn_of(sliding.apply(read_problem(args, source(args)?.as_ref())?)?))
}

/// A problem's file; `None` for `--board`.
pub fn source(args: &args::Problem) -> Result<Option<Source>> {
    let source = match (&args.file, &args.example) {
        (Some(path), _) => check_not_example(path).and_then(|()| read(path))?,
        (None, Some(name)) => Source::example(name)?,
        (None, None) => return Ok(None),
    };
    Ok(Some(with_flags(source, args)))
}

pub fn check_not_example(path: &Path) -> Result {
    if path.exists() || Example::find(&path.to_string_lossy()).is_err() {
        return Ok(());
    }
    Err(Failure::error(format_args!(
        "there is no file {0}; for the bundled problem, use `--example {0}`",
        path.display()
    )))
}

pub fn with_flags(source: Source, args::Problem { reading, .. }: &args::Problem) -> Source {
    let source = reading.format.into_iter().fold(source, Source::format).header(reading.header);
    let source = if reading.no_header { source.no_header() } else { source };
    let source = reading.problem.into_iter().fold(source, |source, number| source.problem(number as usize));
    reading.leave.iter().fold(source, Source::leave)
}

pub fn load_from(args: &args::Problem, source: Option<&Source>) -> Result<Problem> {
    read_problem(args, source).map(warn_of)
}

fn read_problem(args: &args::Problem, source: Option<&Source>) -> Result<Problem> {
    match source {
        Some(source) => Ok(source.load()?),
        None => Ok(puzzle_of_flags(&args.reading)?.tiler()?.into()),
    }
}

/// The puzzle of `--board`, `--pieces` and `--leave`.
pub fn puzzle_of_flags(args: &args::Reading) -> Result<Puzzle> {
    let puzzle = puzzle(args.board.as_deref().unwrap_or_default(), args)?;
    Ok(args.leave.iter().try_fold(puzzle, |puzzle, label| puzzle.leave(label))?)
}

/// The pieces of `--pieces` on a board.
pub fn puzzle(board: &str, args: &args::Reading) -> Result<Puzzle> {
    let board = Board::parse(board, args.lattice).map_err(|error| error.in_file("--board"))?;
    let pieces = Piece::built_in(args.pieces.as_deref().unwrap_or_default())
        .map_err(|error| error.in_file("--pieces"))?;
    Ok(Puzzle::new(board).pieces(pieces))
}

/// The boards of `--board` and `--n`, if there are any.
pub fn boards(args: &args::Reading, n: Option<&str>) -> Result<Option<Boards>> {
    let parse = |text: &str| {
        Boards::parse(text, n).map_err(|error| {
            let lacks_n = n.is_none() && Boards::parse(text, Some("1")).is_ok();
            let flags = if n.is_some() { "--board and --n" } else { "--board" };
            Failure::error(format_args!(
                "{flags}: {error}{}",
                if lacks_n { "\nGive it with --n." } else { "" }
            ))
        })
    };
    args.board.as_deref().map(parse).transpose()
}

pub fn warn_of(problem: Problem) -> Problem {
    problem.warnings().for_each(|warning| say(format_args!("warning: {warning}")));
    problem
}
