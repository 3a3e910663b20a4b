//! Pictures of tilings and fillings: plain letters, terminal colours and SVG.

mod compose;
mod letters;
mod making;
mod outline;
mod palette;
mod picture;
pub(crate) mod rules;
mod shading;
pub(crate) mod svg;
mod terminal;
mod xml;

pub use making::{Kit, Mesh};
pub use picture::Picture;
#[cfg(feature = "cli")]
pub(crate) use xml::Escaped;
