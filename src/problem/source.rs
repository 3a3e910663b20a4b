//! From a file to a problem.

use std::fmt;
use std::path::Path;

use super::example::Example;
use super::loaded::{Adapter, Problem};
use crate::error::{Error, Result};
use crate::escape::printable;
use crate::format::{Content, Format, Reader, SudokuGrid};
use crate::model::Model;
use crate::solver::read_file;
use crate::sudoku::Sudoku;
use crate::tiling::Puzzle;

/// A problem's file in any [`Format`], and how to read it. Unless one is named, the format comes from the
/// file's extension, or else from its content.
///
/// ```
/// use polycover::Source;
///
/// assert_eq!(Source::new("rows.csv", "1,0\n0,1\n1,1\n").load()?.solver().count()?, 2);
/// let new_year = Source::example("calendar")?.leave("Jan").leave("1").load()?;
/// assert_eq!(new_year.solver().count()?, 64);
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone)]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
    reader: Reader,
}

impl Source {
    /// A file's content, and its name for messages.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let name = name.into();
        Self {
            reader: Reader { extension: Format::of_file(&name), ..Reader::default() },
            name,
            bytes: bytes.into(),
        }
    }

    /// Reads a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(path.as_ref().display().to_string(), read_file(path.as_ref())?))
    }

    /// A bundled [`Example`]. Fails for `boardcover` and `fill`, which are no single exact-cover problem.
    pub fn example(name: &str) -> Result<Self> {
        let example = Example::find(name)?;
        let name = example.name();
        match Format::of_file(example.file) {
            Some(format) => Ok(Self::new(format!("example {name}"), example.text()).format(format)),
            None => Err(Error::input(format!(
                "this example has a command of its own: polycover examples {name} | polycover {name}"
            ))),
        }
    }

    /// Names the format.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.reader.format = Some(format);
        self
    }

    /// Says that this is a matrix whose first row names the items, even if it has only 0 and 1.
    #[must_use]
    pub fn header(mut self, header: bool) -> Self {
        self.reader.header = header.then_some(true);
        self
    }

    /// Says that this is a matrix whose first row is an option, even if it is `0,1`.
    #[must_use]
    pub fn no_header(mut self) -> Self {
        self.reader.header = Some(false);
        self
    }

    /// Chooses one of the problems in a BurrTools file, from 1. That is needed if there are several.
    #[must_use]
    pub fn problem(mut self, number: usize) -> Self {
        self.reader.problem = Some(number);
        self
    }

    /// Takes the cell with this label off a puzzle's board. The first call sets the file's own key `leave` aside.
    #[must_use]
    pub fn leave(mut self, label: impl Into<String>) -> Self {
        self.reader.leave.get_or_insert_default().push(label.into());
        self
    }

    /// Leaves no cell out, whatever the file's key `leave` says.
    #[must_use]
    pub fn leave_none(mut self) -> Self {
        self.reader.leave = Some(Vec::new());
        self
    }

    /// Its name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads the problem, and builds its model.
    pub fn load(&self) -> Result<Problem> {
        self.read(false)?.load(0)
    }

    /// The same for a file that may have many problems, as one of sudokus may. Their models are built one by one.
    ///
    /// ```
    /// let sudokus = polycover::Source::new("two.txt", format!("5{0}\n7{0}\n", ".".repeat(80))).load_all()?;
    /// assert_eq!(sudokus.count(), 2);
    /// assert!(sudokus.load(1)?.solver().solve()?.is_some());
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn load_all(&self) -> Result<Problems> {
        self.read(true)
    }

    /// Reads a puzzle, and builds no model. Fails for a problem of another kind.
    pub fn puzzle(&self) -> Result<Puzzle> {
        match self.reader.read(&self.bytes).map_err(|error| error.in_file(&self.name))? {
            (_, Content::Puzzle(puzzle)) => Ok(*puzzle),
            (format, _) => {
                let cause = format!("this is read as `{format}`, and is no puzzle with a board and pieces");
                Err(Error::input(cause).in_file(&self.name))
            }
        }
    }

    fn read(&self, may_have_many: bool) -> Result<Problems> {
        let in_file = |error: Error| error.in_file(&self.name);
        let (format, content) = self.reader.read(&self.bytes).map_err(in_file)?;
        let adapter = match content {
            Content::Puzzle(puzzle) => Adapter::Tiler(puzzle.tiler().map_err(in_file)?),
            _ if self.reader.leave.iter().flatten().next().is_some() => {
                return Err(Problem::needs_puzzle("leave"));
            }
            Content::Model(model) => Adapter::Model(model),
            Content::Sudokus(grids) => match grids.surplus {
                Some(surplus) if !may_have_many => return Err(in_file(surplus)),
                _ => return Ok(Problems(Members::Sudokus(grids.all))),
            },
        };
        let warning = match &adapter {
            Adapter::Model(model) => idle_warning(model),
            _ if format == Format::Xmpuzzle => {
                Some("these are assemblies, whether or not they come apart; on cubes, `separable` keeps those that do".into())
            }
            Adapter::Tiler(tiler) => tiler.puzzle().idle_apart(),
            Adapter::Sudoku(..) => None,
        };
        let warnings = Vec::from_iter(warning.map(|warning| format!("{}: {warning}", printable(&self.name))));
        Ok(Problems(Members::One(Problem { adapter, format: Some(format), warnings })))
    }
}

/// The problems in one file; see [`Source::load_all`].
#[derive(Debug)]
pub struct Problems(Members);

#[derive(Debug)]
enum Members {
    One(Problem),
    Sudokus(Vec<SudokuGrid>),
}

impl Problems {
    /// How many there are: one or more.
    pub fn count(&self) -> usize {
        if let Members::Sudokus(grids) = &self.0 { grids.len() } else { 1 }
    }

    /// One of them, from 0.
    pub fn load(&self, index: usize) -> Result<Problem> {
        match &self.0 {
            _ if index >= self.count() => Err(Error::input(format!("there is no problem {index}, from 0"))),
            Members::One(problem) => Ok(problem.clone()),
            Members::Sudokus(grids) => {
                let SudokuGrid { side, clues, form } = &grids[index];
                let adapter = Adapter::Sudoku(Sudoku::new(*side, clues.clone())?.into(), form.clone());
                Ok(Problem { adapter, format: Some(Format::Sudoku), warnings: Vec::new() })
            }
        }
    }
}

fn idle_warning(model: &Model) -> Option<String> {
    let mut idle = model.idle_options();
    let first = idle.next()?;
    let others = match idle.count() {
        0 => String::new(),
        more => format!("; the same goes for {more} more"),
    };
    Some(format!("option {first} (from 0) has no primary item, so it is never chosen{others}"))
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("name", &self.name)
            .field("format", &self.reader.format)
            .finish_non_exhaustive()
    }
}
