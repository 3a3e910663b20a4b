//! A puzzle file that is being drawn, for `bindings/web`. It is no part of the public API.
//!
//! The text is the only state. A view is made from it, and an edit changes just the keys that it is about, so comments and
//! keys that no drawing shows are kept.

mod canvas;
mod document;
mod edit;
#[cfg(test)]
mod tests;
mod view;

pub use edit::{edit, migrated, versioned};
pub use view::{check_size, has_costs, is_puzzle, view};
