//! Every way to end without a result, with its exit status.

use std::fmt::Display;
use std::io;

use crate::{ErrorKind, Remedy};

use crate::cli::signals;
use crate::cli::terminal::say;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// There is no solution, or a given one is wrong. The reason has been said.
    Negative,
    /// Bad usage, bad input, or a failed read or write.
    Error(String),
    /// A limit or a signal ended the run.
    Stopped(String),
    ClosedPipe,
}

impl Failure {
    pub fn error(message: impl Display) -> Self {
        Self::Error(message.to_string())
    }

    pub fn writing(name: impl Display, cause: &io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            // After a hang-up, writing to the terminal fails too, and the signal is the cause.
            _ if signals::received().is_some() => {
                Self::Stopped(format!("the run was interrupted; cannot write {name}: {cause}"))
            }
            _ => Self::Error(format!("cannot write {name}: {cause}")),
        }
    }

    /// Says what happened, and returns the exit status.
    pub fn report(self) -> u8 {
        match self {
            Self::Negative => 1,
            Self::Error(message) => {
                say(format_args!("error: {message}"));
                2
            }
            Self::Stopped(message) => {
                say(format_args!("stopped: {message}"));
                signals::received().map_or(3, |signal| 128 + signal)
            }
            Self::ClosedPipe => 141,
        }
    }
}

/// wgpu panics when a driver loses its device. The library catches that, but a release build aborts before it can.
pub fn report_device_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.location().is_some_and(|place| place.file().contains("wgpu")) {
            let cause =
                Vec::from_iter(panic.payload_as_str().unwrap_or_default().split_whitespace()).join(" ");
            std::process::exit(Failure::error(format_args!("the device failed: {cause}")).report().into());
        }
        usual(panic);
    }));
}

impl From<crate::Error> for Failure {
    fn from(error: crate::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&crate::Error> for Failure {
    fn from(error: &crate::Error) -> Self {
        match (error.kind(), error.partial_count()) {
            (ErrorKind::Stopped, Some(count)) => {
                Self::Stopped(format!("{error}; partial count: at least {count}"))
            }
            (ErrorKind::Stopped, None) => Self::Stopped(error.to_string()),
            _ => match error.remedy() {
                Some(remedy) => Self::Error(format!("{error}\n{}", advice(remedy))),
                None => Self::error(error),
            },
        }
    }
}

/// A remedy in the words of the command line.
fn advice(remedy: Remedy) -> String {
    match remedy {
        Remedy::NameFormat => "Name the format with --format.".into(),
        Remedy::ReadAs(format) => format!("If that is what it is, add `--format {format}`."),
        Remedy::SayHeader => "If this row names the items, add --header.".into(),
        Remedy::SayWhetherHeader => {
            "Add --header if this row names the items, or --no-header if it is an option.".into()
        }
        Remedy::ChooseProblem => "Choose one with --problem N.".into(),
        Remedy::LoadAll => "`polycover table` answers them all.".into(),
        Remedy::NameLattice => {
            "Name it with `lattice` in a puzzle file, or with --lattice beside --board.".into()
        }
        Remedy::MakeOptional => {
            "In DLX, `0:1|item` before the bar in the header makes an item optional.".into()
        }
        Remedy::Omit(flag) => format!("Leave out --{flag}."),
    }
}
