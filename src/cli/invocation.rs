//! How the command was started. In the Python package, that is not how the process was.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Default)]
pub struct Invocation {
    /// The file that starts the command again.
    pub program: PathBuf,
    /// Its name, and then its arguments.
    pub words: Vec<OsString>,
}

static OWN: OnceLock<Invocation> = OnceLock::new();

impl Invocation {
    pub fn remember(self) -> &'static Self {
        OWN.get_or_init(|| self)
    }

    pub fn own() -> &'static Self {
        OWN.get_or_init(Self::default)
    }
}
