//! A file that is whole or absent, and that shows damage.
//!
//! A line `polycover KIND VERSION`, a line of JSON, any number of little-endian words, and the XXH3
//! of all that in 16 hexadecimal digits.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

use super::disk::{Disk, failed, refused};
use crate::error::Result;
use crate::files::{create_draft, folder_of, resolved};

/// Version 1 differs only in the kinds of sweep that it can hold.
const VERSION: u32 = 2;
const CHECKSUM: u64 = 16;

/// The words after the JSON.
pub(crate) struct Attachment {
    words: io::Take<BufReader<File>>,
    /// Where they lie in the file.
    span: Range<u64>,
}

impl Attachment {
    pub fn word(&mut self) -> Option<u64> {
        let mut bytes = [0; 8];
        self.words.read_exact(&mut bytes).ok().map(|()| u64::from_le_bytes(bytes))
    }

    /// Goes back to the first word. That works even once the file has been replaced.
    pub fn rewind(&mut self) -> io::Result<()> {
        self.words.set_limit(self.span.end - self.span.start);
        self.words.get_mut().seek(SeekFrom::Start(self.span.start)).map(drop)
    }

    pub fn copy_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.rewind()?;
        io::copy(&mut self.words, out).map(drop)
    }
}

/// Hashes what passes through it.
pub(super) struct Hashed<W>(pub W, pub Box<Xxh3>);

impl<W> Hashed<W> {
    pub fn checksum(&self) -> String {
        format!("{:016x}", self.1.digest())
    }
}

impl<W: Write> Write for Hashed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&written| self.1.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Replaces a file in one step, or else leaves it as it was. A symbolic link is written through.
pub(crate) fn write(
    disk: Disk,
    path: &Path,
    kind: &str,
    record: &impl Serialize,
    attach: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let real = &resolved(path);
    let folder = folder_of(real);
    let prefix = format!(".{}.", real.file_name().unwrap_or_default().display());
    remove_drafts(folder, &prefix);
    let draft =
        folder.join(format!("{prefix}{:016x}.draft", fastrand::u64(..) ^ u64::from(std::process::id())));
    let fill = || {
        let file = create_draft(&draft, real)?;
        let _ = file.try_lock();
        let mut out = BufWriter::with_capacity(1 << 16, Hashed(&file, Box::default()));
        writeln!(out, "polycover {kind} {VERSION}")?;
        serde_json::to_writer(&mut out, record)?;
        writeln!(out)?;
        attach(&mut out)?;
        out.flush()?;
        (&file).write_all(out.get_ref().checksum().as_bytes())?;
        disk.sync(&file)?;
        fs::rename(&draft, real)
    };
    fill().map_err(|cause| {
        let _ = fs::remove_file(&draft);
        failed(&format!("write the {kind}"), path, &cause)
    })?;
    disk.sync_folder(folder);
    Ok(())
}

/// Removes what a killed writer left. A live one holds a lock, or made its draft only just now; where
/// there are no locks, it has written lately.
fn remove_drafts(folder: &Path, prefix: &str) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft = name
            .to_str()
            .and_then(|name| name.strip_prefix(prefix)?.strip_suffix(".draft"))
            .is_some_and(|id| id.len() == 16);
        let is_left = || {
            let age = entry.metadata().and_then(|data| data.modified()).ok()?.elapsed().ok()?.as_secs();
            Some(match File::open(entry.path()).ok()?.try_lock() {
                Ok(()) => age >= 1,
                Err(TryLockError::WouldBlock) => false,
                Err(_) => age >= 600,
            })
        };
        if is_draft && is_left() == Some(true) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// `None` if there is no such file.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<Option<(T, Attachment)>> {
    let unreadable = |cause: io::Error| failed(&format!("read the {kind}"), path, &cause);
    let refuse = |cause: String| Err(refused(path, cause));
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => BufReader::with_capacity(1 << 16, file.map_err(unreadable)?),
    };
    let mut line = Vec::new();
    let head = (&mut file).take(64).read_until(b'\n', &mut line).map_err(unreadable)? as u64;
    let version = str::from_utf8(&line)
        .ok()
        .and_then(|line| line.strip_prefix(&format!("polycover {kind} "))?.trim_end().parse::<u32>().ok());
    match version {
        Some(1..=VERSION) => {}
        Some(other) => {
            return refuse(format!(
                "this {kind} has version {other}, and this release reads versions up to {VERSION}"
            ));
        }
        None => return refuse(format!("this is not a polycover {kind}")),
    }

    let length = file.get_ref().metadata().map_err(unreadable)?.len().saturating_sub(CHECKSUM).max(head);
    let (mut hashed, mut stated) = (Hashed(io::sink(), Box::default()), Vec::new());
    file.rewind().and_then(|()| io::copy(&mut (&mut file).take(length), &mut hashed)).map_err(unreadable)?;
    file.read_to_end(&mut stated).and_then(|_| file.seek(SeekFrom::Start(head))).map_err(unreadable)?;
    if stated != hashed.checksum().as_bytes() {
        return refuse(format!("this {kind} is damaged: its checksum is wrong"));
    }
    let mut body = file.take(length - head);
    line.clear();
    body.read_until(b'\n', &mut line).map_err(unreadable)?;
    match serde_json::from_slice(&line) {
        Ok(record) => Ok(Some((record, Attachment { span: length - body.limit()..length, words: body }))),
        Err(fault) => {
            refuse(format!("this {kind} is damaged: {}", crate::escape::printable(&fault.to_string())))
        }
    }
}
