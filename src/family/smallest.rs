//! The boards of least area that have a tiling.

use foldhash::HashMap;

use super::members::Family;
use crate::error::{Error, Result, StopReason};
use crate::geometry::Lattice;
use crate::solver::Solver;

impl Family {
    /// The members of least area that have a tiling; none if no member has one. No larger board is tried.
    /// `configure` is given the solver of each run, and its member. The first run that is stopped ends it all.
    ///
    /// ```
    /// use polycover::{Boards, Family, Puzzle};
    ///
    /// let puzzle = Puzzle::from_toml("board = '1x1'\npieces = 'Y5:any'")?;
    /// let family = Family::on_boards(puzzle, Boards::parse("1..20x1..20", None)?)?;
    /// let members = family.smallest(|solver, _| solver)?;
    /// assert_eq!(Vec::from_iter(members.iter().flat_map(|&member| family.board(member))), ["5x10", "10x5"]);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn smallest(&self, configure: impl Fn(Solver, usize) -> Solver) -> Result<Vec<usize>> {
        self.contenders(configure)?.map(|contender| contender.answer.map(|()| contender.member)).collect()
    }

    /// As [`Self::smallest`], but it goes on past a board that a limit leaves unknown. Any other error is the last item.
    pub(crate) fn contenders(
        &self,
        configure: impl Fn(Solver, usize) -> Solver,
    ) -> Result<impl Iterator<Item = Contender>> {
        let boards = self.boards.as_ref();
        let boards = boards.ok_or_else(|| Error::input("there are no boards to find the smallest of"))?;
        // Faults in the pieces must show, even if no board has their area.
        let kinds = self.puzzle.checked_kinds().map_err(|(.., error)| self.placing(0, error))?;
        let (is_transposable, areas) = (self.puzzle.is_transposable(&kinds), self.puzzle.areas());
        let cells_each = if self.puzzle.board.lattice == Lattice::Triangle { 2 } else { 1 };
        let mut ascending = boards.ascending().map(move |(product, member)| (cells_each * product, member));
        let mut most = areas.most;
        // The answers for the present area, by the sides in order.
        let (mut present, mut answers) = (0, HashMap::<Vec<u64>, Result<bool>>::default());
        Ok(std::iter::from_fn(move || {
            loop {
                let (area, member) = ascending.next().filter(|&(area, _)| area <= most)?;
                let mut lengths = boards.lengths(member);
                if !lengths.is_empty() && !areas.may_have(area) {
                    continue;
                } else if std::mem::replace(&mut present, area) != area {
                    answers.clear();
                }
                if is_transposable {
                    lengths.sort_unstable();
                }
                let answer = answers.entry(lengths).or_insert_with(|| {
                    let tiler = self.tiler(member)?;
                    let solver = configure(tiler.solver(), member);
                    Ok(solver.solve().map_err(|error| self.placing(member, error))?.is_some())
                });
                most = match answer.as_ref().map_err(Error::stop_reason) {
                    Ok(false) => continue,
                    Ok(true) => area,
                    Err(None | Some(StopReason::Cancelled)) => 0,
                    Err(_) => most,
                };
                return Some(Contender { member, area, answer: answer.clone().map(drop) });
            }
        }))
    }
}

/// A board that has a tiling, or for which that is unknown.
pub(crate) struct Contender {
    pub member: usize,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command goes on past a limit"))]
    pub area: u128,
    pub answer: Result<()>,
}
