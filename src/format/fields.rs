//! The tables and values of a puzzle file, each with its place there.

use std::str::FromStr;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::pieces;
use crate::error::{Error, Result, quoted, suggestion};
use crate::geometry::{Cell, Lattice};

pub(super) struct Table<'a> {
    pub text: &'a str,
    pub entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        self.entries.get(key).map(|value| Field { text: self.text, value })
    }

    /// Gives a key's value, if the table has it, to one of `target`'s setters.
    pub fn apply<T, V>(
        &self,
        key: &str,
        read: fn(Field<'a>) -> Result<V>,
        target: T,
        set: impl FnOnce(T, V) -> T,
    ) -> Result<T> {
        Ok(match self.get(key) {
            Some(field) => set(target, read(field)?),
            None => target,
        })
    }

    pub fn check_keys(&self, known: &[&str], others: &[&str], their_place: &str) -> Result<()> {
        let Some(key) = self.entries.keys().find(|key| !known.contains(&&**key.get_ref())) else {
            return Ok(());
        };
        let word = &**key.get_ref();
        let cause = if others.contains(&word) {
            format!("the key {} belongs {their_place}", quoted(word))
        } else {
            let offer = suggestion(word, known.iter().copied());
            let offer = offer.unwrap_or_else(|| format!("; the keys are {}", known.join(", ")));
            format!("there is no key {}{offer}", quoted(word))
        };
        Err(Error::input(cause).at(self.text, key.span()))
    }
}

/// A value, and its place in the file.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub text: &'a str,
    pub value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    pub fn fault(self, cause: impl Into<String>) -> Error {
        Error::input(cause).at(self.text, self.value.span())
    }

    pub fn placed<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.moved_to(self.text, self.value.span()))
    }

    pub fn string(self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.fault("this must be text in quotes"))
    }

    pub fn boolean(self) -> Result<bool> {
        self.value
            .get_ref()
            .as_bool()
            .ok_or_else(|| self.fault("this must be `true` or `false`, without quotes"))
    }

    pub fn integer(self) -> Result<i64> {
        let number =
            self.value.get_ref().as_integer().and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok());
        number.ok_or_else(|| self.fault("this must be a whole number of at most 18 digits, without quotes"))
    }

    pub fn cost(self) -> Result<i64> {
        let within = |cost: &i64| cost.unsigned_abs() <= crate::limits::TOTAL_COST.unsigned_abs();
        Some(self.integer()?).filter(within).ok_or_else(|| self.fault("a cost must be within ±2^53"))
    }

    pub fn word<T: FromStr<Err = Error>>(self) -> Result<T> {
        // Whatever else it is, the word's own error says what it may be.
        self.placed(self.value.get_ref().as_str().unwrap_or(&self.text[self.value.span()]).trim().parse())
    }

    /// One text, or an array of them as rows.
    pub fn rows(self) -> Result<Vec<&'a str>> {
        self.array()
            .map_or_else(|| self.string().map(|rows| vec![rows]), |rows| rows.map(Self::string).collect())
    }

    pub fn colour(self) -> Result<[u8; 3]> {
        let digits: Option<Vec<u8>> = self
            .string()?
            .trim()
            .strip_prefix('#')
            .and_then(|hex| hex.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect());
        match digits.as_deref() {
            Some(&[red, green, blue]) => Ok([red, green, blue].map(|digit| 17 * digit)),
            Some(digits @ [_, _, _, _, _, _]) => Ok([0, 2, 4].map(|at| 16 * digits[at] + digits[at + 1])),
            _ => Err(self.fault("a colour is `#` and three or six hexadecimal digits, such as \"#d33\"")),
        }
    }

    pub fn letter(self) -> Result<char> {
        self.string()?.parse().map_err(|_| self.fault("a letter is one character"))
    }

    pub fn count(self) -> Result<(u32, u32)> {
        // Making an error takes a pass over the file, so none is made in vain.
        let written = match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            _ => self
                .integer()
                .map_or_else(|_| self.text[self.value.span()].into(), |number| number.to_string()),
        };
        self.placed(pieces::count(&written))
    }

    pub fn array(self) -> Option<impl Iterator<Item = Self>> {
        Some(self.value.get_ref().as_array()?.iter().map(move |value| Self { value, ..self }))
    }

    /// The tables that begin with `[[key]]`, each with its own place.
    pub fn tables(self, key: &str) -> Result<Vec<(Self, Table<'a>)>> {
        let fault = |field: Self| field.fault(format!("each {key} is a table that begins with `[[{key}]]`"));
        let table = |field: Self| {
            let entries = field.value.get_ref().as_table().ok_or_else(|| fault(field))?;
            Ok((field, Table { text: self.text, entries }))
        };
        self.array().ok_or_else(|| fault(self))?.map(table).collect()
    }

    pub fn totals(self) -> Result<Vec<Option<u32>>> {
        let total = |field: Self| {
            if field.value.get_ref().as_str() == Some("?") {
                return Ok(None);
            }
            let total = field.integer().ok().and_then(|total| u32::try_from(total).ok());
            total.map(Some).ok_or_else(|| field.fault("a total is a number of cells, or \"?\" for any"))
        };
        self.array()
            .ok_or_else(|| self.fault("totals are a list, such as `[4, 0, \"?\"]`"))?
            .map(total)
            .collect()
    }

    pub fn cells(self, lattice: Lattice) -> Result<Vec<Cell>> {
        let cell = |field: Self| {
            let axes: Vec<i64> =
                field.array().into_iter().flatten().map(Self::integer).collect::<Result<_>>()?;
            // A flat list of cells works in a box.
            if axes.len() != lattice.coordinates() && (lattice, axes.len()) != (Lattice::Cube, 2) {
                return Err(field.fault(format!(
                    "a cell of the `{lattice}` lattice is an array of {} numbers; a size or a drawing is one text in quotes",
                    lattice.coordinates()
                )));
            }
            let axis = |axis: usize| {
                i32::try_from(*axes.get(axis).unwrap_or(&0))
                    .map_err(|_| field.fault("this cell is too far out"))
            };
            Ok(Cell::new(axis(0)?, axis(1)?, axis(2)?))
        };
        let cells: Vec<Cell> = self.array().into_iter().flatten().map(cell).collect::<Result<_>>()?;
        if cells.is_empty() {
            return Err(self.fault("there is no cell here: give a drawing with `#` and `.` in quotes, or an array of coordinates"));
        }
        Ok(cells)
    }

    /// Reads a drawing where it stands in the file, so that a fault is shown on its own line.
    pub fn drawing<T>(self, read: impl Fn(&str, &str) -> Result<T>) -> Result<T> {
        let (drawing, written) = (self.string()?, &self.text[self.value.span()]);
        match written.rfind(drawing) {
            Some(at) => read(self.text, &written[at..at + drawing.len()]),
            None => self.placed(read(drawing, drawing)),
        }
    }
}
