//! Many puzzles from one, on other boards or with cells left out, and the questions about them all.

mod boards;
mod collections;
mod members;
mod smallest;

pub use boards::Boards;
pub use collections::Coverage;
pub use members::Family;
