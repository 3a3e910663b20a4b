//! Checking every destination before any work is done.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::cli::args::{Drawing, Results, Saving};
use crate::cli::failure::{Failure, Result};
use crate::cli::input::is_dash;
use crate::files::{partial_of, resolved};

/// The files that a run will write.
#[derive(Clone, Copy, Default)]
pub struct Paths<'a> {
    output: Option<&'a Path>,
    svg: Option<&'a Path>,
    cut: Option<&'a Path>,
    mesh: Option<&'a Path>,
    checkpoint: Option<&'a Path>,
}

impl<'a> Paths<'a> {
    pub fn of(results: &'a Results) -> Self {
        Self { output: results.output.as_deref(), ..Self::default() }
    }

    pub fn drawing(self, drawing: &'a Drawing) -> Self {
        Self { svg: drawing.svg.as_deref(), ..self }
    }

    pub fn cutting(self, cut: Option<&'a Path>) -> Self {
        Self { cut, ..self }
    }

    /// One of the meshes. A check keeps its files open, and there may be too many for that.
    pub fn printing(self, mesh: &'a Path) -> Self {
        Self { mesh: Some(mesh), ..self }
    }

    pub fn saving(self, saving: &'a Saving) -> Self {
        Self { checkpoint: saving.checkpoint.as_deref(), ..self }
    }
}

/// Files that were made only to see that they can be.
#[derive(Default)]
struct Trials(Vec<PathBuf>);

impl Drop for Trials {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| drop(fs::remove_file(path)));
    }
}

impl Trials {
    /// Opens a destination without changing it. `None` for a pipe or a device, since opening one can have effects.
    fn open(&mut self, path: &Path) -> io::Result<Option<Handle>> {
        let file = match fs::metadata(path) {
            Ok(data) if !data.is_file() && !data.is_dir() => return Ok(None),
            Ok(_) => File::options().write(true).open(path)?,
            Err(_) => {
                let real = resolved(path);
                File::create_new(&real).inspect(|_| self.0.push(real))?
            }
        };
        Handle::from_file(file).map(Some)
    }

    /// A checkpoint is renamed into place, and a finished one is only read. No trial takes its name: a kill could leave
    /// that file behind, and every later run would refuse it.
    fn open_checkpoint(&mut self, path: &Path) -> io::Result<Option<Handle>> {
        match fs::metadata(path) {
            Ok(data) if data.is_file() => Handle::from_path(path).map(Some),
            Ok(_) => self.open(path),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
            Err(_) => {
                let trial = resolved(path).with_file_name(format!(".polycover.{:016x}", fastrand::u64(..)));
                self.open(&trial).map(|_| None)
            }
        }
    }
}

/// Refuses a file that cannot be written, that is the input, or that is named twice, under whatever names.
pub fn check_paths<'a>(inputs: impl IntoIterator<Item = &'a Path>, paths: Paths) -> Result {
    paths.svg.map_or(Ok(()), |path| check_svg_name("--svg", path))?;
    paths.cut.map_or(Ok(()), |path| check_svg_name("--cut", path))?;
    let inputs = inputs.into_iter().filter_map(|path| match is_dash(path) {
        true => Handle::stdin().ok(),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    });
    let mut taken = Vec::from_iter(inputs);
    let mut trials = Trials::default();
    let output = paths.output.filter(|path| !is_dash(path));
    if output.is_none() && !paths.svg.iter().chain(&paths.cut).any(|path| path.starts_with("/dev")) {
        taken.extend(Handle::stdout().ok());
    }
    let results = || output.into_iter().chain(paths.svg).chain(paths.cut).chain(paths.mesh);
    let written = results().map(|path| (path, false));
    for (path, is_checkpoint) in written.chain(paths.checkpoint.map(|path| (path, true))) {
        let file = if is_checkpoint { trials.open_checkpoint(path) } else { trials.open(path) };
        let file = file.map_err(|cause| Failure::writing(path.display(), &cause))?;
        if file.as_ref().is_some_and(|file| taken.contains(file)) {
            return Err(in_use(path));
        }
        taken.extend(file);
    }
    let is_taken = |partial: &PathBuf| {
        paths.checkpoint.is_some_and(|checkpoint| resolved(checkpoint) == *partial)
            || partial.is_file() && Handle::from_path(partial).is_ok_and(|file| taken.contains(&file))
    };
    results().map(partial_of).find(is_taken).map_or(Ok(()), |partial| Err(in_use(&partial)))
}

fn in_use(path: &Path) -> Failure {
    Failure::error(format_args!("cannot write {}: this run already uses that file", path.display()))
}

/// Refuses the extension of another kind of file. The end of `size-1.5` or of a name from `mktemp` is none.
fn check_svg_name(flag: &str, path: &Path) -> Result {
    const LONGEST_EXTENSION: usize = 8;
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if ending != "svg" && ending.len() <= LONGEST_EXTENSION && ending.contains(char::is_alphabetic) {
        return Err(Failure::error(format_args!(
            "{flag} writes only SVG, and {} is named as another kind of file; end its name with .svg",
            path.display()
        )));
    }
    Ok(())
}

/// Refuses standard output that the shell would empty when a saved listing is resumed.
pub fn check_appending(checkpoint: &Path) -> Result {
    let file = Handle::stdout().and_then(|out| out.as_file().metadata()).ok().filter(|data| data.is_file());
    #[cfg(unix)]
    let is_emptied = |_| {
        use rustix::fs::{OFlags, fcntl_getfl};
        fcntl_getfl(io::stdout()).is_ok_and(|flags| !flags.contains(OFlags::APPEND))
    };
    // Elsewhere `>` and `>>` open a file alike, and only the loss itself shows.
    #[cfg(not(unix))]
    let is_emptied = |data: fs::Metadata| data.len() == 0 && checkpoint.exists();
    if file.is_some_and(is_emptied) {
        return Err(Failure::error(format_args!(
            "`>` empties its file each time that the listing is resumed from {}; use --output FILE, or `>>`",
            checkpoint.display()
        )));
    }
    Ok(())
}
