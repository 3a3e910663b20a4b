//! A puzzle file that is being drawn or played, for `bindings/web`. It is no part of the public API.
//!
//! Text is the only state. A view is made from it, and an edit changes just the keys that it is about, so comments and
//! keys that no drawing shows are kept. A player's *position* is a copy of the text with more letters on its board.

mod canvas;
mod document;
mod edit;
mod labels;
mod pictures;
mod placing;
mod play;
mod reading;
#[cfg(test)]
mod tests;
mod texts;
mod title;
mod view;

pub use edit::edit;
pub use pictures::{heat_maps, picture, sudoku_grid, thumbnail};
pub use play::{game, hint, moved};
pub use reading::{Reading, check_size};
pub use texts::{migrated, untitled, versioned};
pub use view::{has_costs, lattice, view};
