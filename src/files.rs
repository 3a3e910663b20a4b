//! Replacing a file in one step. The new content is written to a draft beside it, which then takes its name.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The file that a path names, whether or not it exists, past any symbolic links.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(40).last().unwrap_or_default()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where the results for a file go until the run has finished.
pub(crate) fn partial_of(path: &Path) -> PathBuf {
    resolved(path).with_added_extension("partial")
}

pub(crate) fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|data| data.is_file() && data.len() > 0)
}

/// Makes a new file with the owner and the permissions of the one that it is to replace, as far as that is allowed.
pub(crate) fn create_draft(draft: &Path, replaced: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create_new(true).open(draft)?;
    if let Ok(old) = fs::metadata(replaced) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        let _ = file.set_permissions(old.permissions());
    }
    Ok(file)
}

/// Waits until the names in a folder would survive a power cut. Where a system cannot, an older file may come back.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
