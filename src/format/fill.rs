//! The spellings of a fill problem: a JSON object, two arrays in brackets or braces, or two plain grids.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::located;
use super::text::decode;
use crate::error::{Error, Result, quoted};
use crate::fill::Fill;

/// Rows, still as slices of the text so that a fault in one can be pointed at.
type Rows<'a> = Vec<&'a RawValue>;

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    game_board: Rows<'a>,
    #[serde(borrow)]
    table: Rows<'a>,
}

impl Fill {
    /// Reads `{"game_board": [[...]], "table": [[...]]}`, or the two bare arrays one after the
    /// other, in brackets or braces, or two grids of 0 and 1 with a blank line between.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        let text = decode(text.as_ref())?;
        // Comments are blanked, so that lines keep their numbers and a comment parts no grids.
        let text = &if text.contains("//") { without_comments(&text) } else { text.into_owned() };
        let is_braced = text.split_once('{').is_some_and(|(_, rest)| rest.trim_start().starts_with('{'));
        let mut grids: Vec<Vec<&str>> = match text.trim_start().chars().next() {
            _ if is_braced => braced(text)?,
            Some('{') => {
                let Object { game_board, table } =
                    serde_json::from_str(text).map_err(|fault| located(text, text, &fault))?;
                vec![slices(&game_board), slices(&table)]
            }
            Some('[') => arrays(text)?,
            _ => {
                let lines: Vec<&str> = text.lines().filter(|&line| line != COMMENT).map(str::trim).collect();
                lines
                    .split(|line| line.is_empty())
                    .filter(|rows| !rows.is_empty())
                    .map(<[_]>::to_vec)
                    .collect()
            }
        };
        let opening = text.split('{').next().unwrap_or_default().to_lowercase();
        if is_braced && opening.contains("table") && !opening.contains("board") {
            grids.reverse();
        }
        let is_json = !is_braced && text.trim_start().starts_with(['{', '[']);
        let read: Vec<_> = grids.iter().map(|rows| grid(text, rows, is_json)).collect::<Result<_>>()?;
        let [game_board, table] = &read[..] else {
            let error = Error::input(format!(
                "there must be two grids, the board and the table with a blank line between, not {}",
                grids.len()
            ));
            return Err(error.on(
                text,
                grids.get(2).and_then(|rows| rows.first()).unwrap_or(&&text[text.trim_end().len()..]),
            ));
        };
        Self::new(game_board, table)
    }
}

/// What a comment is replaced by: white space to JSON, and unlike any line that `decode` gives.
const COMMENT: &str = "\r ";

fn without_comments(text: &str) -> String {
    text.lines()
        .flat_map(|line| [if line.trim_start().starts_with("//") { COMMENT } else { line }, "\n"])
        .collect()
}

fn slices<'a>(rows: &Rows<'a>) -> Vec<&'a str> {
    rows.iter().map(|row| row.get()).collect()
}

fn arrays(text: &str) -> Result<Vec<Vec<&str>>> {
    let (mut rest, mut grids) = (text, Vec::new());
    loop {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Rows>();
        let Some(rows) = stream.next() else { return Ok(grids) };
        grids.push(slices(&rows.map_err(|fault| located(text, rest, &fault))?));
        rest = rest[stream.byte_offset()..].trim_start();
        rest = rest.strip_prefix(',').unwrap_or(rest);
    }
}

/// The insides of the inner braces of each array, as in Java or C++. What stands between arrays, such as a
/// declaration, is passed over.
fn braced(text: &str) -> Result<Vec<Vec<&str>>> {
    let mut grids = Vec::new();
    let mut rows = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (at, brace) in text.match_indices(['{', '}']) {
        let between = &text[start..at];
        let is_separator = |line: &str| {
            line.split("//").next().unwrap_or_default().chars().all(|c| c == ',' || c.is_whitespace())
        };
        match (depth, brace) {
            (1, _) if !between.lines().all(is_separator) => {
                return Err(Error::input("each row needs braces of its own").on(text, between.trim_start()));
            }
            (0 | 1, "{") => {}
            (2, "}") => rows.push(between),
            (1, _) => grids.push(std::mem::take(&mut rows)),
            _ => return Err(Error::input("this brace has no place in an array of rows").on(text, brace)),
        }
        depth += if brace == "{" { 1 } else { -1 };
        start = at + 1;
    }
    if depth > 0 {
        return Err(Error::input("the input ends before its braces are closed").at(text, start - 1..start));
    }
    Ok(grids)
}

fn grid(text: &str, rows: &[&str], is_json: bool) -> Result<Vec<Vec<u8>>> {
    let mut grid: Vec<Vec<u8>> = Vec::new();
    for &line in rows {
        let row = row(text, line, is_json)?;
        if let Some(first) = grid.first().filter(|first| first.len() != row.len()) {
            let cause = format!("this row has {} cells, but the first has {}", row.len(), first.len());
            return Err(Error::input(cause).on(text, line));
        }
        grid.push(row);
    }
    Ok(grid)
}

fn row(text: &str, line: &str, is_json: bool) -> Result<Vec<u8>> {
    let inside =
        if is_json { line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) } else { Some(line) };
    let inside = inside.ok_or_else(|| Error::input("a row must be an array of 0 and 1").on(text, line))?;
    let words: Vec<&str> = inside
        .split(|c: char| c.is_whitespace() || ",;".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let cell = |word: &str| match word {
        "0" | "0.0" => Ok(0),
        "1" | "1.0" => Ok(1),
        _ => Err(Error::input(format!("a cell is 0 or 1, not {}", quoted(word))).on(text, word)),
    };
    match words[..] {
        [unspaced] if !is_json => unspaced.split_inclusive(|_| true).map(cell).collect(),
        _ => words.into_iter().map(cell).collect(),
    }
}
