//! Symmetries of a model, as permutations of its options, and what they save.

mod anchor;
mod burnside;
mod check;
mod closure;
mod detect;
mod generated;
mod group;
mod mirror;
mod orbits;
mod recast;
mod shortcut;

pub(crate) use burnside::fixed_by;
pub(crate) use check::broken_item;
pub(crate) use closure::Closure;
pub(crate) use detect::detect;
pub(crate) use generated::Generated;
pub(crate) use group::Group;
pub(crate) use orbits::split;
pub(crate) use shortcut::Shortcut;
