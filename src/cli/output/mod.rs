//! Where results go. Only a finished run replaces the content of a file.

mod check;
mod target;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

pub use check::{Paths, check_appending, check_paths};
use target::Target;
pub use target::settle_partials;

use crate::cli::args::Results;
use crate::cli::failure::{Failure, Result};
use crate::cli::input::is_dash;
use crate::cli::terminal::{self, Screen};

/// A pipe takes a write of up to this many bytes whole or not at all.
const PIPE_BYTES: usize = 4096;
const FILE_BYTES: usize = 1 << 16;

/// Held while results are written.
static WRITING: Mutex<()> = Mutex::new(());

/// Makes ready to end the process: waits so long for the records that are being written, and lets no more be.
pub fn silence(patience: Duration) -> Option<MutexGuard<'static, ()>> {
    let start = Instant::now();
    let tries = std::iter::repeat_with(|| WRITING.try_lock().ok()).take_while(|_| start.elapsed() < patience);
    tries.flatten().next()
}

pub struct Output {
    target: Target,
    name: String,
    buffer: Vec<u8>,
    capacity: usize,
    /// The terminal that results go to, if they do.
    pub screen: Option<Screen>,
}

impl Output {
    pub fn open(results: &Results) -> Result<Self> {
        match &results.output {
            Some(path) if !is_dash(path) => Self::file(path),
            _ => Ok(Self {
                screen: Screen::of(&io::stdout()),
                ..Self::new(Target::Stdout, "standard output".into())
            }),
        }
    }

    fn file(path: &Path) -> Result<Self> {
        let target = Target::open(path).map_err(|cause| Failure::writing(path.display(), &cause))?;
        Ok(Self::new(target, path.display().to_string()))
    }

    fn new(target: Target, name: String) -> Self {
        let capacity = if target.may_be_pipe() { PIPE_BYTES } else { FILE_BYTES };
        Self { target, name, buffer: Vec::new(), capacity, screen: None }
    }

    /// A picture as its reader's terminal, if any, shows it best.
    pub fn drawn(&self, picture: &crate::Picture) -> String {
        match self.screen {
            Some(Screen { columns, has_colour: true }) => picture.ansi(columns),
            Some(Screen { columns, has_colour: false }) => picture.plain(columns),
            None => picture.to_string(),
        }
    }

    /// Takes whole records only, so that a run that is cut short leaves no half of one.
    pub fn write(&mut self, record: impl AsRef<[u8]>) -> Result {
        self.write_with(|out| out.write_all(record.as_ref()))
    }

    pub fn write_with(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
        write(self).map_err(|cause| Failure::writing(&self.name, &cause))
    }

    /// Lets out the results so far. More may follow.
    pub fn flush(&mut self) -> Result {
        self.end(false)
    }

    /// Lets out the last results. They replace the file's content, even if there are none.
    pub fn finish(&mut self) -> Result {
        self.end(true)
    }

    pub fn end(&mut self, is_finished: bool) -> Result {
        let ended = self.drain().and_then(|()| self.target.commit(is_finished));
        ended.map_err(|cause| Failure::writing(&self.name, &cause))
    }

    fn drain(&mut self) -> io::Result<()> {
        let _writing = WRITING.lock();
        if matches!(self.target, Target::Stdout) && terminal::has_status() && io::stdout().is_terminal() {
            terminal::clear_status();
        }
        self.target.write(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.buffer.is_empty() && self.buffer.len() + bytes.len() > self.capacity {
            self.drain()?;
        }
        self.buffer.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.drain()
    }
}

pub fn write_file(path: &Path, content: impl AsRef<[u8]>, is_finished: bool) -> Result {
    let mut output = Output::file(path)?;
    output.write(content)?;
    output.end(is_finished)
}
