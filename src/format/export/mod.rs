//! Writing a problem for another solver. In a model's file, users' names stand only in comments, as JSON
//! strings in ASCII, so no name can break a syntax.

mod claims;
mod cnf;
pub(super) mod comments;
mod dlx;
mod lp;
pub(super) mod xmpuzzle;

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
    /// A BurrTools file. It takes a puzzle of cubes or squares, so only [`Problem::export`](crate::Problem::export) writes it.
    Xmpuzzle,
}

impl std::str::FromStr for Export {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.to_ascii_lowercase() {
            "dlx" => Ok(Self::Dlx),
            "lp" => Ok(Self::Lp),
            "cnf" => Ok(Self::Cnf),
            "xmpuzzle" => Ok(Self::Xmpuzzle),
            _ => Err(Error::input(format!(
                "there is no export format {}; use dlx, lp, cnf or xmpuzzle",
                quoted(name)
            ))),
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
        self.check_size().map_err(io::Error::other)?;
        match format {
            Export::Dlx => dlx::write(self, &mut out),
            Export::Lp => lp::write(self, &mut out),
            Export::Cnf => cnf::write(self, &mut out),
            Export::Xmpuzzle => {
                Err(io::Error::other(Error::input("only a puzzle with a board can be a BurrTools file")))
            }
        }
    }
}
