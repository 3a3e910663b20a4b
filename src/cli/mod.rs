//! The `polycover` command, which the program and the Python package both call. Of the library it uses only the
//! public API and the shared plumbing.

mod args;
mod commands;
mod failure;
mod input;
mod invocation;
mod limits;
mod listing;
mod output;
mod progress;
mod run;
mod signals;
mod spreadsheet;
mod terminal;
mod watchdog;

pub use failure::report_device_panics;
pub use run::run;
