//! Writing a model for another solver. Users' names stand only in comments, as JSON strings in
//! ASCII, so no name can break a syntax.

mod cnf;
mod dlx;
mod lp;

use std::io::{self, Write};

use crate::error::{Error, Result, quoted};
use crate::model::Model;

/// A format that other solvers read; see [`Model::export`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Export {
    /// DLX text within the limits of Knuth's programs: names of 8 bytes at most, and colours of one.
    Dlx,
    /// An integer program in CPLEX LP format. Variable `x7` is option 7.
    Lp,
    /// DIMACS CNF, with exactly one model for each solution. Variable 8 is option 7.
    Cnf,
}

impl std::str::FromStr for Export {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "dlx" => Ok(Self::Dlx),
            "lp" => Ok(Self::Lp),
            "cnf" => Ok(Self::Cnf),
            _ => Err(Error::input(format!("there is no export format {}; use dlx, lp or cnf", quoted(name)))),
        }
    }
}

impl Model {
    /// Writes the model for another solver, in many small writes.
    ///
    /// ```
    /// let mut file = Vec::new();
    /// polycover::Model::from_dlx("a\na |3\n")?.export(polycover::Export::Lp, &mut file)?;
    /// assert!(String::from_utf8(file)?.contains("+ 3 x0"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, format: Export, mut out: impl Write) -> io::Result<()> {
        match format {
            Export::Dlx => dlx::write(self, &mut out),
            Export::Lp => lp::write(self, &mut out),
            Export::Cnf => cnf::write(self, &mut out),
        }
    }
}

/// The first line of every export, after the format's comment mark.
pub(super) const BANNER: &str = "polycover export, version 1";
/// In a DLX export, begins a comment with the cost of the option before it.
pub(super) const COST: &str = "| cost ";

/// Comments that say what a short name stands for. Other programs have short lines, so a long name takes several.
fn explain(out: &mut dyn Write, mark: &str, short: &str, name: &str) -> io::Result<()> {
    let units: Vec<u16> = name.encode_utf16().collect();
    for (index, part) in units.chunks(32).chain(units.is_empty().then_some(&[][..])).enumerate() {
        write!(out, "{mark} {short} {} \"", if index == 0 { '=' } else { '+' })?;
        for &unit in part {
            match u8::try_from(unit) {
                Ok(byte @ b' '..=b'~') if !b"\"\\".contains(&byte) => out.write_all(&[byte])?,
                _ => write!(out, "\\u{unit:04x}")?,
            }
        }
        writeln!(out, "\"")?;
    }
    Ok(())
}

/// An item's choosable options, in groups that can share it: one for each colour, and one for each
/// option that has none.
fn claims(model: &Model, options: &[u32], item: usize) -> Vec<Vec<u32>> {
    let matrix = model.matrix();
    let colour = |option: u32| {
        matrix.option(option).iter().find(|entry| entry.item() == item).map_or(0, |entry| entry.mark)
    };
    let mut marked: Vec<(u32, u32)> = options
        .iter()
        .filter(|&&option| matrix.is_choosable(option))
        .map(|&option| (colour(option), option))
        .collect();
    marked.sort_unstable();
    let groups = marked.chunk_by(|a, b| a.0 == b.0 && a.0 != crate::model::matrix::NO_COLOUR);
    groups.map(|group| group.iter().map(|claim| claim.1).collect()).collect()
}
