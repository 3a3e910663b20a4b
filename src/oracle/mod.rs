//! For tests: seeded problems, and solvers too plain to be wrong.

mod boards;
mod problems;
mod solvers;
mod structured;

pub(crate) use boards::*;
pub(crate) use problems::*;
pub(crate) use solvers::*;
pub(crate) use structured::*;
