//! The `polycover` command. It uses only the library's public API. The Python package includes this file as a module.

pub(crate) mod args;
pub(crate) mod commands;
pub(crate) mod failure;
pub(crate) mod input;
pub(crate) mod invocation;
pub(crate) mod limits;
pub(crate) mod listing;
pub(crate) mod output;
pub(crate) mod progress;
pub(crate) mod run;
pub(crate) mod signals;
pub(crate) mod spreadsheet;
pub(crate) mod terminal;
pub(crate) mod watchdog;

fn main() -> std::process::ExitCode {
    failure::report_device_panics();
    let program = std::env::current_exe().unwrap_or_else(|_| "polycover".into());
    run::run(invocation::Invocation { program, words: std::env::args_os().collect() }).into()
}
