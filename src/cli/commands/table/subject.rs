//! The rows that a command line asks for.

use crate::{Family, Format, Problem, Problems};

use super::rows::Row;
use crate::cli::failure::{Failure, Result};
use crate::cli::{args, input};

pub enum Subject {
    /// A file that has no board.
    File {
        problems: Problems,
        is_sudoku: bool,
    },
    Family(Box<Family>),
}

impl Subject {
    pub fn new(args: &args::Table) -> Result<Self> {
        let reading = args::Reading { leave: Vec::new(), ..args.reading.clone() };
        let boards = input::boards(&reading, args.n.as_deref())?;
        let source = input::source(&args::Problem {
            file: args.file.clone(),
            example: args.example.clone(),
            reading,
        })?;
        let puzzle = match source {
            Some(source) => {
                let source = if args.reading.leave.is_empty() { source } else { source.leave_none() };
                let problems = source.load_all()?;
                let first = input::warn_of(args.sliding.apply(problems.load(0)?)?);
                match first.tiler() {
                    Some(tiler) => tiler.puzzle().clone(),
                    None if boards.is_some()
                        || !args.reading.leave.is_empty()
                        || args.by == Some(args::By::Pieces) =>
                    {
                        return Err(Failure::error(
                            "--board, --leave and `--by pieces` need a puzzle with a board, and this problem has none",
                        ));
                    }
                    None => {
                        return Ok(Self::File {
                            problems,
                            is_sudoku: first.format() == Some(Format::Sudoku),
                        });
                    }
                }
            }
            None => {
                let first = boards.as_ref().map(|boards| boards.name(0));
                input::puzzle(&first.unwrap_or_default(), &args.reading)?
            }
        };
        let puzzle = puzzle.separable(args.sliding.separable);
        let family = match boards {
            Some(boards) => Family::on_boards(puzzle, boards).map_err(|error| error.in_file("--board"))?,
            None => Family::new(puzzle),
        };
        Ok(Self::Family(
            args.reading.leave.iter().try_fold(family, |family, list| family.leave(list))?.into(),
        ))
    }

    /// Some may be passed over.
    pub fn rows(&self) -> usize {
        match self {
            Self::File { problems, .. } => problems.count(),
            Self::Family(family) => family.count(),
        }
    }

    /// The fields that say which row this is; `None` for a row that names a cell twice.
    pub fn key(&self, row: usize) -> Option<Row> {
        match self {
            Self::File { is_sudoku, .. } => {
                Some(Vec::from_iter(is_sudoku.then(|| ("sudoku", (row + 1).into()))))
            }
            Self::Family(family) => {
                let labels = family.labels(row)?;
                let board = family.board(row).map(|name| ("board", name.into()));
                Some(
                    board.into_iter().chain((!labels.is_empty()).then(|| ("leave", labels.into()))).collect(),
                )
            }
        }
    }

    pub fn problem(&self, row: usize) -> Result<Problem> {
        match self {
            Self::File { problems, .. } => Ok(problems.load(row)?),
            Self::Family(family) => Ok(family.tiler(row)?.into()),
        }
    }
}
