//! The rows that a command line asks for.

use crate::{Board, Error, Format, Problem, Problems, Puzzle};
use serde_json::Value;

use crate::cli::failure::{Failure, Result};
use crate::cli::{args, input};

pub enum Family {
    /// A file that has no board.
    File {
        problems: Problems,
        is_sudoku: bool,
    },
    Puzzles(Box<Puzzles>),
}

/// Every combination of a board and a label from each list, the last varying fastest.
pub struct Puzzles {
    puzzle: Puzzle,
    lattice: Option<crate::Lattice>,
    boards: Option<Boards>,
    pub leave: Vec<Vec<String>>,
}

enum Boards {
    One(String),
    /// For each side, its least length and the number of lengths.
    Sizes(Vec<(usize, usize)>),
}

/// The fields that say which row this is, in their order.
pub type Key = Vec<(&'static str, Value)>;

impl Family {
    pub fn new(args: &args::Table) -> Result<Self> {
        let reading = args::Reading { leave: Vec::new(), ..args.reading.clone() };
        let boards = reading.board.as_deref().map(Boards::parse).transpose()?;
        let source = input::source(&args::Problem {
            file: args.file.clone(),
            example: args.example.clone(),
            reading,
        })?;
        let (puzzle, lattice) = match (source, &boards) {
            (Some(source), _) => {
                let source = if args.reading.leave.is_empty() { source } else { source.leave_none() };
                let problems = source.load_all()?;
                let first = input::warn_of(problems.load(0)?);
                match first.tiler() {
                    Some(tiler) => (tiler.puzzle().clone(), Some(tiler.lattice())),
                    None if boards.is_some() || !args.reading.leave.is_empty() || args.by.is_some() => {
                        return Err(Failure::error(
                            "--board, --leave and --by need a puzzle with a board, and this problem has none",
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
            (None, boards) => (
                input::puzzle(
                    &boards.as_ref().map(|boards| boards.name(0)).unwrap_or_default(),
                    &args.reading,
                )?,
                args.reading.lattice,
            ),
        };
        let mut puzzles = Puzzles { puzzle, lattice, boards, leave: Vec::new() };
        let first = puzzles.on_board(0)?;
        puzzles.leave =
            args.reading.leave.iter().map(|labels| list(labels, &first)).collect::<Result<_>>()?;
        puzzles
            .sizes()
            .try_fold(1, usize::checked_mul)
            .ok_or_else(|| Failure::error("the table has too many rows"))?;
        Ok(Self::Puzzles(puzzles.into()))
    }

    /// Some may be passed over.
    pub fn rows(&self) -> usize {
        match self {
            Self::File { problems, .. } => problems.count(),
            Self::Puzzles(puzzles) => puzzles.sizes().product(),
        }
    }

    /// `None` for a row that names a cell twice.
    pub fn key(&self, row: usize) -> Option<Key> {
        let puzzles = match self {
            Self::File { is_sudoku, .. } => {
                return Some(Vec::from_iter(is_sudoku.then(|| ("sudoku", (row + 1).into()))));
            }
            Self::Puzzles(puzzles) => puzzles,
        };
        let (board, labels) = puzzles.choices(row);
        let board = puzzles.boards.as_ref().map(|boards| ("board", boards.name(board).into()));
        let is_sound = (0..labels.len()).all(|index| !labels[..index].contains(&labels[index]));
        is_sound.then(|| {
            board.into_iter().chain((!labels.is_empty()).then(|| ("leave", labels.into()))).collect()
        })
    }

    pub fn problem(&self, row: usize) -> Result<Problem> {
        match self {
            Self::File { problems, .. } => Ok(problems.load(row)?),
            Self::Puzzles(puzzles) => {
                let board = puzzles
                    .boards
                    .as_ref()
                    .map(|boards| format!("with --board {}", boards.name(puzzles.choices(row).0)));
                Ok(puzzles
                    .puzzle(row)?
                    .tiler()
                    .map_err(|error| board.into_iter().fold(error, Error::in_file))?
                    .into())
            }
        }
    }
}

impl Puzzles {
    fn sizes(&self) -> impl DoubleEndedIterator<Item = usize> {
        let sides = if let Some(Boards::Sizes(sides)) = &self.boards { &sides[..] } else { &[] };
        sides.iter().map(|side| side.1).chain(self.leave.iter().map(Vec::len))
    }

    /// The number of a row's board, and its labels.
    pub fn choices(&self, row: usize) -> (usize, Vec<&str>) {
        let (board, positions) = digits(row, self.leave.iter().map(Vec::len));
        (board, self.leave.iter().zip(positions).map(|(labels, position)| &*labels[position]).collect())
    }

    pub fn on_board(&self, board: usize) -> Result<Puzzle> {
        let Some(boards) = &self.boards else { return Ok(self.puzzle.clone()) };
        Ok(self.puzzle.clone().board(
            Board::parse(&boards.name(board), self.lattice).map_err(|error| error.in_file("--board"))?,
        ))
    }

    pub fn puzzle(&self, row: usize) -> Result<Puzzle> {
        let (board, labels) = self.choices(row);
        Ok(labels.into_iter().try_fold(self.on_board(board)?, Puzzle::leave)?)
    }
}

/// A number's digits in mixed bases, after what is left above them.
pub fn digits(mut number: usize, bases: impl DoubleEndedIterator<Item = usize>) -> (usize, Vec<usize>) {
    let mut digits = Vec::new();
    for base in bases.rev() {
        digits.insert(0, number % base);
        number /= base;
    }
    (number, digits)
}

impl Boards {
    fn parse(text: &str) -> Result<Self> {
        let is_sizes = text.contains(|c: char| c.is_ascii_digit())
            && text.contains(['x', 'X', '×', '*'])
            && text.contains("..");
        if !is_sizes || !text.chars().all(|c| c.is_ascii_digit() || "xX×*.= ".contains(c)) {
            return Ok(Self::One(text.into()));
        }
        let side = |side: &str| {
            let (first, last) = side.split_once("..").unwrap_or((side, side));
            let [first, last] =
                [first, last.trim_start_matches('=')].map(|end| end.trim().parse::<u32>().ok());
            first
                .zip(last)
                .filter(|&(first, last)| 0 < first && first <= last)
                .map(|(first, last)| (first as usize, (last - first) as usize + 1))
        };
        let sides: Option<Vec<_>> = text.split(['x', 'X', '×', '*']).map(side).collect();
        sides.map(Self::Sizes).ok_or_else(|| {
            Failure::error("--board: a side is a number from 1, or a rising range such as `1..12`")
        })
    }

    fn name(&self, board: usize) -> String {
        match self {
            Self::One(text) => text.clone(),
            Self::Sizes(sides) => {
                let lengths = digits(board, sides.iter().map(|side| side.1)).1.into_iter().zip(sides);
                Vec::from_iter(lengths.map(|(above, side)| (side.0 + above).to_string())).join("x")
            }
        }
    }
}

/// The labels that one `--leave` names. A label that is spelled as a list or a range is itself.
fn list(text: &str, puzzle: &Puzzle) -> Result<Vec<String>> {
    let all = Vec::from_iter(puzzle.labels());
    let position = |label: &str| {
        puzzle.clone().leave(label)?;
        Result::Ok(all.iter().position(|own| *own == label).unwrap_or(0))
    };
    let mut labels = Vec::new();
    for part in if all.contains(&text) { vec![text] } else { text.split(',').map(str::trim).collect() } {
        let (first, last) = part.split_once("..").filter(|_| !all.contains(&part)).unwrap_or((part, part));
        let range = position(first.trim())?..=position(last.trim())?;
        if range.is_empty() {
            return Err(Failure::error(format_args!(
                "--leave {}: a range goes in reading order",
                part.escape_debug()
            )));
        }
        all[range].iter().try_for_each(|label| position(label).map(|_| labels.push((*label).to_owned())))?;
    }
    Ok(labels)
}
