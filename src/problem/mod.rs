//! Problems in any format, and their solutions as text and JSON: what a host needs beside the solver.

mod conflict;
mod example;
mod explanation;
mod json;
mod loaded;
mod moves;
mod record;
mod source;

pub use example::Example;
pub use loaded::Problem;
pub use record::Record;
pub use source::{Problems, Source};
