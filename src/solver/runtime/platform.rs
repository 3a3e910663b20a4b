//! What the system offers. The runtime can do without each of these.

use crate::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Platform {
    /// Without threads, a run has one worker, and uses the caller's stack.
    pub has_threads: bool,
    /// Without a clock, a tick counts as a nanosecond.
    pub has_clock: bool,
    /// Without files, checkpoints and job folders are refused.
    pub has_files: bool,
}

impl Platform {
    /// The system that this is compiled for.
    pub const NATIVE: Self = {
        let has_system = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        Self { has_threads: !cfg!(target_family = "wasm"), has_clock: has_system, has_files: has_system }
    };

    /// Where the system has none, this is a constant, and the code for threads is left out.
    #[inline(always)]
    pub fn can_spawn(self) -> bool {
        Self::NATIVE.has_threads && self.has_threads
    }

    pub fn require_files(self) -> Result<()> {
        if self.has_files {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Unsupported, "this platform has no files"))
        }
    }
}
