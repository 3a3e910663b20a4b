//! The file system, on a platform that has one.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::escape::printable;
use crate::files;
use crate::solver::runtime::deadline::Deadline;
use crate::solver::runtime::platform::Platform;
use crate::solver::runtime::settings::Settings;

/// Proof that the platform has files.
#[derive(Clone, Copy)]
pub(crate) struct Disk {
    syncs: bool,
    lock_retry: Duration,
}

impl Disk {
    pub fn new(settings: &Settings) -> Result<Self> {
        settings.platform.require_files()?;
        Ok(Self {
            syncs: settings.tuning.runtime.syncs_files,
            lock_retry: settings.tuning.runtime.lock_retry,
        })
    }

    /// Waits until what has been written would survive a power cut.
    pub(super) fn sync(self, file: &File) -> io::Result<()> {
        if self.syncs { file.sync_all() } else { Ok(()) }
    }

    /// Waits until the names in a folder would survive a power cut.
    pub fn sync_folder(self, folder: &Path) {
        if self.syncs {
            files::sync_folder(folder);
        }
    }

    /// Removes a folder that this run has filled, after a failure.
    pub fn discard_folder(self, path: &Path) {
        let _ = fs::remove_dir_all(path);
    }

    /// Whether there is nothing at a path, or only an empty folder.
    pub fn is_vacant(self, path: &Path) -> bool {
        fs::read_dir(path).map_or(!path.exists(), |mut entries| entries.next().is_none())
    }

    pub fn make_folder(self, path: &Path) -> Result<()> {
        fs::create_dir_all(path).map_err(|cause| failed("make", path, &cause))
    }

    /// Waits for a file's lock, which is held until the result is dropped. Where the file system has no
    /// locks, it returns at once.
    pub fn lock(self, path: &Path, deadline: &Deadline) -> Result<File> {
        let file = File::create(path).map_err(|cause| failed("write", path, &cause))?;
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            deadline.check()?;
            std::thread::sleep(self.lock_retry);
        }
        Ok(file)
    }
}

/// The whole of a file.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    Platform::NATIVE.require_files()?;
    fs::read(path).map_err(|cause| failed("read", path, &cause))
}

/// The error for a read or a write that the system refused.
pub(crate) fn failed(verb: &str, path: &Path, cause: &io::Error) -> Error {
    Error::new(
        ErrorKind::System,
        format!("cannot {verb} {}: {cause}", printable(&path.display().to_string())),
    )
}

/// The error for a file or a folder that is not what it must be.
pub(crate) fn refused(path: &Path, cause: impl Into<String>) -> Error {
    Error::input(cause).in_file(path.display().to_string())
}
