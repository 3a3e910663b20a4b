//! A stream, or a file whose content only a finished run replaces.
//!
//! Results for FILE go to `FILE.partial`, which takes the name FILE when the run has finished. If FILE has no content
//! to lose, that happens at the first flush, and later results are appended.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use same_file::Handle;

use crate::cli::terminal::say;
use crate::files::{create_draft, folder_of, has_content, partial_of, resolved, sync_folder};
use crate::sync::lock;

/// Every partial file, and whether results have been flushed to it. The watchdog's exit runs no destructors.
static PARTIALS: Mutex<Vec<(PathBuf, bool)>> = Mutex::new(Vec::new());

/// For a run that did not finish: names the partial files that hold results, and removes the others.
pub fn settle_partials() {
    for (partial, has_results) in lock(&PARTIALS).drain(..) {
        if has_results {
            say(format_args!("the results so far are in {}", partial.display()));
        } else {
            let _ = fs::remove_file(partial);
        }
    }
}

pub enum Target {
    Stdout,
    /// A pipe or a device.
    Stream(File),
    Untouched(PathBuf),
    Partial {
        file: File,
        partial: PathBuf,
        path: PathBuf,
    },
    Replaced(File),
}

impl Target {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(match fs::metadata(path) {
            Ok(data) if !data.is_file() => Self::Stream(File::options().write(true).open(path)?),
            Ok(_)
                if Handle::from_path(path)
                    .is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file)) =>
            {
                Self::Stdout
            }
            _ => Self::Untouched(path.into()),
        })
    }

    pub fn may_be_pipe(&self) -> bool {
        match self {
            Self::Stdout => {
                !Handle::stdout().and_then(|out| out.as_file().metadata()).is_ok_and(|data| data.is_file())
            }
            other => matches!(other, Self::Stream(_)),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Self::Stream(file) | Self::Replaced(file) | Self::Partial { file, .. } => file.write_all(bytes),
            Self::Untouched(path) => {
                *self = Self::begin(path)?;
                self.write(bytes)
            }
        }
    }

    fn begin(path: &Path) -> io::Result<Self> {
        // Whoever opened `/dev/fd/3` will read through that descriptor, and not by name.
        if path.starts_with("/dev/fd") || path.starts_with("/proc") || path == Path::new("/dev/stderr") {
            return File::options().append(true).open(path).map(Self::Replaced);
        }
        let mut partials = lock(&PARTIALS);
        let partial = partial_of(path);
        let _ = fs::remove_file(&partial);
        // A file can be writable in a folder that is not, and its name can be too long to add to.
        let (file, partial) = match create_draft(&partial, path) {
            Ok(file) => (file, partial),
            Err(cause) if cause.kind() == io::ErrorKind::StorageFull => return Err(cause),
            Err(_) => tempfile::NamedTempFile::with_suffix(".partial")?.keep()?,
        };
        partials.push((partial.clone(), false));
        Ok(Self::Partial { file, partial, path: resolved(path) })
    }

    /// Keeps what has been written, however the run ends.
    pub fn commit(&mut self, is_finished: bool) -> io::Result<()> {
        let Self::Partial { file, partial, path } = self else { return Ok(()) };
        let mut partials = lock(&PARTIALS);
        partials.iter_mut().filter(|known| known.0 == *partial).for_each(|known| known.1 = true);
        if is_finished || !has_content(path) {
            let replaced = replace(file, partial, path)?;
            partials.retain(|known| known.0 != *partial);
            *self = Self::Replaced(replaced);
        }
        Ok(())
    }
}

fn replace(file: &mut File, partial: &Path, path: &Path) -> io::Result<File> {
    let had_content = has_content(path);
    if had_content {
        file.sync_all()?;
    }
    // Another run for the same file may have taken the partial file's name.
    let own = Handle::from_file(file.try_clone()?)?;
    let is_own = Handle::from_path(partial).is_ok_and(|named| named == own);
    if is_own && folder_of(partial) == folder_of(path) && fs::rename(partial, path).is_ok() {
        if had_content {
            sync_folder(folder_of(path));
        }
        return file.try_clone();
    }
    // A file that is mounted by itself, as in a container, can be written but not renamed over.
    let mut copy = File::create(path)?;
    file.rewind()?;
    io::copy(file, &mut copy)?;
    if is_own {
        let _ = fs::remove_file(partial);
    }
    Ok(copy)
}
