//! Which puzzles a family has.

use super::boards::{Boards, checked_product, digits};
use crate::error::{Error, Result, quoted};
use crate::tiling::{Board, Puzzle, Tiler};

/// One puzzle with each combination of a board and a label from each list. These *members* are numbered from 0, with the
/// last list varying fastest.
///
/// ```
/// use polycover::{Example, Family, Puzzle};
///
/// let calendar = Puzzle::from_toml(Example::find("calendar")?.text())?;
/// let dates = Family::new(calendar).leave("Jan..Dec")?.leave("1..31")?;
/// assert_eq!((dates.count(), dates.labels(365)), (372, Some(vec!["Dec", "25"])));
/// assert_eq!(dates.tiler(365)?.solver().count()?, 92);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Family {
    /// The puzzle, on the first of `boards` if there are any.
    pub(super) puzzle: Puzzle,
    pub(super) boards: Option<Boards>,
    pub(crate) lists: Vec<Vec<String>>,
}

impl Family {
    /// The family of just this puzzle.
    pub fn new(puzzle: Puzzle) -> Self {
        Self { puzzle, boards: None, lists: Vec::new() }
    }

    /// The puzzle on each of these boards, which take the place of its own with its labels and pattern.
    pub fn on_boards(puzzle: Puzzle, boards: Boards) -> Result<Self> {
        let first = Board::parse(&boards.name(0), Some(puzzle.board.lattice))?;
        Ok(Self { boards: Some(boards), ..Self::new(puzzle.board(first)) })
    }

    /// Adds a list of labels, each of which is [left out](Puzzle::leave) in turn. It has labels, or ranges in reading order
    /// such as `Jan..Dec`, with commas between. A label that is spelled as a list or a range is itself.
    pub fn leave(mut self, labels: &str) -> Result<Self> {
        let all = Vec::from_iter(self.puzzle.labels());
        let position = |label: &str| {
            self.puzzle.board.find_present(label)?;
            Result::Ok(all.iter().position(|own| *own == label).unwrap_or(0))
        };
        let mut list = Vec::new();
        let parts =
            if all.contains(&labels) { vec![labels] } else { labels.split(',').map(str::trim).collect() };
        for part in parts {
            let (first, last) =
                part.split_once("..").filter(|_| !all.contains(&part)).unwrap_or((part, part));
            let range = position(first.trim())?..=position(last.trim())?;
            if range.is_empty() {
                return Err(Error::input(format!("the range {} must go in reading order", quoted(part))));
            }
            all[range].iter().try_for_each(|&label| position(label).map(|_| list.push(label.to_owned())))?;
        }
        self.lists.push(list);
        checked_product(self.bases()).map(|_| self)
    }

    /// The number of members, with any that name a cell twice.
    pub fn count(&self) -> usize {
        self.bases().product()
    }

    /// The name of a member's board, unless that is the puzzle's own.
    pub fn board(&self, member: usize) -> Option<String> {
        self.boards.as_ref().map(|boards| boards.name(self.choices(member).0))
    }

    /// The labels that a member leaves out. `None` if it names one twice; then the questions pass over it.
    pub fn labels(&self, member: usize) -> Option<Vec<&str>> {
        let labels = self.choices(member).1;
        (0..labels.len()).all(|index| !labels[..index].contains(&labels[index])).then_some(labels)
    }

    /// A member's puzzle.
    pub fn puzzle(&self, member: usize) -> Result<Puzzle> {
        if member >= self.count() {
            return Err(Error::input(format!("the family has no member {member}, from 0")));
        }
        let mut puzzle = self.puzzle.clone();
        if let Some(name) = self.board(member) {
            let board = Board::parse(&name, Some(puzzle.board.lattice));
            puzzle = puzzle.board(board.map_err(|error| self.placing(member, error))?);
        }
        self.choices(member).1.into_iter().try_fold(puzzle, Puzzle::leave)
    }

    /// A member's puzzle, ready to solve.
    pub fn tiler(&self, member: usize) -> Result<Tiler> {
        self.puzzle(member)?.tiler().map_err(|error| self.placing(member, error))
    }

    /// The counts of the members that differ only in so many of the last lists, [in one search](Puzzle::count_leaving).
    #[cfg(feature = "cli")]
    pub(crate) fn count_together(
        &self,
        members: std::ops::Range<usize>,
        lists: usize,
        configure: impl FnOnce(crate::solver::Solver) -> crate::solver::Solver,
    ) -> Result<Vec<u64>> {
        let (mut choices, fixed) = (self.label_lists(), self.lists.len() - lists);
        (0..fixed).zip(self.choices(members.start).1).for_each(|(list, label)| choices[list] = vec![label]);
        let counts = self.puzzle.count_leaving(&choices, configure)?;
        let count = |above| counts.get(&digits(above, choices.iter().map(Vec::len)).1).copied().unwrap_or(0);
        Ok((0..members.len()).map(count).collect())
    }

    pub(super) fn label_lists(&self) -> Vec<Vec<&str>> {
        self.lists.iter().map(|list| list.iter().map(String::as_str).collect()).collect()
    }

    /// Says which board an error in the input is about.
    pub(super) fn placing(&self, member: usize, error: Error) -> Error {
        let board = self.board(member).filter(|_| error.stop_reason().is_none());
        board.into_iter().fold(error, |error, board| error.in_file(format!("on the board {board}")))
    }

    fn bases(&self) -> impl Iterator<Item = usize> {
        self.boards.iter().map(Boards::count).chain(self.lists.iter().map(Vec::len))
    }

    /// The number of a member's board, and its labels.
    fn choices(&self, member: usize) -> (usize, Vec<&str>) {
        let (board, positions) = digits(member, self.lists.iter().map(Vec::len));
        (board, self.lists.iter().zip(positions).map(|(labels, position)| &*labels[position]).collect())
    }
}
