//! Every way to end without a result, with its exit status.

use std::fmt::Display;
use std::io;

use polycover::ErrorKind;

use crate::signals;
use crate::terminal::say;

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

impl From<polycover::Error> for Failure {
    fn from(error: polycover::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&polycover::Error> for Failure {
    fn from(error: &polycover::Error) -> Self {
        match (error.kind(), error.partial_count()) {
            (ErrorKind::Stopped, Some(count)) => {
                Self::Stopped(format!("{error}; partial count: at least {count}"))
            }
            (ErrorKind::Stopped, None) => match error.lower_bound() {
                Some(bound) => Self::Stopped(format!("{error}; no solution costs less than {bound}")),
                None => Self::Stopped(error.to_string()),
            },
            _ => Self::error(error),
        }
    }
}
