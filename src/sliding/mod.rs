//! Taking solids of cubes apart by straight slides along the axes. Only the pieces are in each other's way.
//!
//! A *group* is pieces that are still together, and a *parting* slides some of them away from the others for good. Any slide
//! can be undone, and fewer pieces are never harder to part, so no parting is ever a mistake.

mod body;
mod check;
mod parting;
mod relation;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use body::Body;
pub(crate) use check::replay;
pub(crate) use parting::{comes_apart, disassemble};

/// One slide of a [`Disassembly`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The pieces that slide together, by their positions in [`Tiling::pieces`](crate::Tiling::pieces), ascending.
    pub pieces: Vec<usize>,
    /// How far they go along x, y and z. Two of these are 0.
    pub by: [i32; 3],
    /// Whether they go on in that direction, and so leave the rest of their group for good.
    pub is_away: bool,
}

/// Slides that leave every piece of a solid alone; see [`Tiling::disassembly`](crate::Tiling::disassembly).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembly(pub(crate) Vec<Move>);

impl Disassembly {
    /// Each move is within one group of pieces that have not been parted, and goes on from where those lie.
    pub fn moves(&self) -> &[Move] {
        &self.0
    }

    /// The moves that each parting takes, the one that goes away included. The first is the fewest possible.
    pub fn level(&self) -> Vec<usize> {
        self.0.split_inclusive(|own| own.is_away).map(<[_]>::len).collect()
    }
}

/// What a search may take.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    /// Records ticks, and returns whether to go on.
    pub spend: &'a dyn Fn(u64) -> bool,
    pub bytes: usize,
}

/// A search has run out of ticks or of memory.
#[derive(Debug)]
pub(crate) struct Undecided;

impl Effort<'_> {
    fn take(self, ticks: usize, bytes: usize) -> Result<(), Undecided> {
        if (self.spend)(ticks as u64) && bytes <= self.bytes { Ok(()) } else { Err(Undecided) }
    }
}
