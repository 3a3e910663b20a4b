//! The file that a listing writes its solutions to, and goes on with after a stop.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::disk::{Disk, failed, refused};
use super::envelope::Hashed;
use crate::error::{Error, Result};
use crate::escape::printable;
use crate::files::{create_draft, folder_of, has_content, partial_of, resolved};
use crate::store::Bookmark;

pub(crate) struct ListingFile {
    disk: Disk,
    /// Where the solutions go now.
    path: PathBuf,
    /// The file with other content that this one replaces when it is finished.
    replaces: Option<PathBuf>,
    out: BufWriter<Hashed<File>>,
    bookmark: Bookmark,
}

impl ListingFile {
    /// Opens a listing to go on from a bookmark. One that began over other content is in the partial file.
    pub fn open(disk: Disk, wanted: &Path, bookmark: Bookmark) -> Result<Self> {
        let (partial, is_fresh) = (partial_of(wanted), bookmark.bytes == 0);
        let is_aside = if is_fresh { has_content(wanted) } else { Self::read(&partial, &bookmark).is_ok() };
        let path = if is_aside { &partial } else { wanted };
        let unwritable = |cause: io::Error| failed("write", path, &cause);
        if is_aside && is_fresh {
            // One that an earlier run left is locked and cut below.
            let _ = create_draft(path, wanted);
        }
        let file = File::options().read(true).write(true).create(is_fresh).truncate(false).open(path);
        let file = file.map_err(|cause| failed("go on with", path, &cause))?;
        if !file.metadata().map_err(unwritable)?.is_file() || is_aside && path.is_symlink() {
            return Err(refused(path, "a saved listing needs a plain file to write to"));
        } else if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(refused(path, "another run is writing this file"));
        }
        let hasher = Self::check(&file, path, &bookmark)?;
        file.set_len(bookmark.bytes).map_err(unwritable)?;
        disk.sync_folder(folder_of(&resolved(path)));
        Ok(Self {
            disk,
            path: path.into(),
            replaces: is_aside.then(|| resolved(wanted)),
            out: BufWriter::with_capacity(1 << 16, Hashed(file, hasher.1)),
            bookmark,
        })
    }

    /// Checks a listing that has finished. If it was killed before it could take its name, it takes that now.
    pub fn check_finished(disk: Disk, path: &Path, bookmark: Bookmark) -> Result<u64> {
        let partial = partial_of(path);
        let has_length = fs::metadata(&partial).is_ok_and(|data| data.len() == bookmark.bytes);
        if has_length && Self::read(&partial, &bookmark).is_ok() {
            return Self::open(disk, path, bookmark)?.finish();
        }
        Self::read(path, &bookmark).map(|_| bookmark.solutions)
    }

    /// Checks a finished file against its bookmark, and returns its lines as far as that.
    pub fn read(path: &Path, bookmark: &Bookmark) -> Result<impl Iterator<Item = Result<String>> + use<>> {
        let open = || File::open(path).map_err(|cause| failed("read", path, &cause));
        Self::check(&open()?, path, bookmark)?;
        let lines = BufReader::new(open()?.take(bookmark.bytes)).lines();
        let path = path.to_owned();
        Ok(lines.map(move |line| line.map_err(|cause| failed("read", &path, &cause))))
    }

    fn check(file: &File, path: &Path, bookmark: &Bookmark) -> Result<Hashed<io::Sink>> {
        let mut hashed = Hashed(io::sink(), Box::default());
        let bytes = io::copy(&mut file.take(bookmark.bytes), &mut hashed)
            .map_err(|cause| failed("read", path, &cause))?;
        if bytes > 0 && bookmark.checksum != hashed.checksum() || bytes < bookmark.bytes {
            let cause = "this is not the listing that the checkpoint was saved with, or it has been changed";
            return Err(refused(path, cause));
        }
        Ok(hashed)
    }

    /// The solutions in the file.
    pub fn solutions(&self) -> u64 {
        self.bookmark.solutions
    }

    pub fn push(&mut self, record: &[u8]) -> Result<()> {
        self.bookmark.solutions += 1;
        self.bookmark.bytes += record.len() as u64;
        self.out.write_all(record).map_err(|cause| failed("write", &self.path, &cause))
    }

    /// Makes all that has been pushed safe on disk, and says how much that is.
    pub fn mark(&mut self) -> Result<Bookmark> {
        self.out
            .flush()
            .and_then(|()| self.disk.sync(&self.out.get_ref().0))
            .map_err(|cause| failed("write", &self.path, &cause))?;
        self.bookmark.checksum = self.out.get_ref().checksum();
        Ok(self.bookmark.clone())
    }

    /// Returns the number of solutions.
    pub fn finish(mut self) -> Result<u64> {
        self.mark()?;
        if let Some(replaced) = &self.replaces {
            fs::rename(&self.path, replaced).map_err(|cause| failed("replace", replaced, &cause))?;
            self.disk.sync_folder(folder_of(replaced));
        }
        Ok(self.bookmark.solutions)
    }

    /// Keeps what a run that did not finish has found, and has its error say where that is.
    pub fn abandon(mut self, error: Error) -> Error {
        match self.mark() {
            Err(failure) => failure,
            Ok(_) if self.replaces.is_none() => error,
            Ok(Bookmark { solutions: 0, .. }) => {
                let _ = fs::remove_file(&self.path);
                error
            }
            Ok(_) => {
                error.noting(&printable(&format!("the solutions so far are in {}", self.path.display())))
            }
        }
    }
}
