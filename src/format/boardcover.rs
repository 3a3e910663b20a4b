//! The BOARDCOVER problem: cases of a board to tile with L-trominoes.

use super::text::decode;
use crate::error::{Error, Result, quoted};
use crate::geometry::{Cell, Lattice};
use crate::limits;
use crate::tiling::{Board, Mark, Piece, Puzzle};

impl Puzzle {
    /// Reads BOARDCOVER cases: their number, and then for each `H W` and H rows in which `.` is a
    /// cell to cover and `#` a wall. Each becomes a puzzle with any number of L-trominoes.
    pub fn from_boardcover(text: impl AsRef<[u8]>) -> Result<Vec<Self>> {
        let text = &*decode(text.as_ref())?;
        let mut lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        let mut next = |wanted: &dyn Fn() -> String| {
            let end = text.trim_end().len();
            lines
                .next()
                .ok_or_else(|| Error::input(format!("the input ends before {}", wanted())).at(text, end..end))
        };
        let [cases] = numbers(text, next(&|| "the number of cases".into())?, "the number of cases")?;
        let pieces = Piece::built_in("L3:any")?;
        let mut puzzles = Vec::new();
        for case in 1..=cases {
            let size = next(&|| format!("case {case} of {cases}"))?;
            let [height, width] = numbers(text, size, &format!("the height and width of case {case}"))?;
            if height.saturating_mul(width) > limits::CELLS {
                return Err(
                    Error::input(format!("the board has more than {} cells", limits::CELLS)).on(text, size)
                );
            }
            let mut cells = Vec::new();
            for y in 0..if width == 0 { 0 } else { height } {
                let marks = row(text, next(&|| format!("row {} of case {case}", y + 1))?, width)?;
                cells.extend((0..).zip(marks).map(|(x, mark)| (Cell::new(x, y as i32, 0), mark)));
            }
            puzzles.push(Self::new(Board::marked(Lattice::Square, cells)).pieces(pieces.clone()));
        }
        match lines.next() {
            Some(line) => {
                Err(Error::input(format!("the input goes on, but the number of cases is {cases}"))
                    .on(text, line))
            }
            None => Ok(puzzles),
        }
    }
}

fn numbers<const N: usize>(text: &str, line: &str, wanted: &str) -> Result<[usize; N]> {
    let numbers: Option<Vec<usize>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| Error::input(format!("expected {wanted}")).on(text, line))
}

fn row(text: &str, line: &str, width: usize) -> Result<Vec<Mark>> {
    let mark = |mark| match mark {
        "." => Ok(Mark::Open),
        "#" => Ok(Mark::Wall),
        _ => Err(Error::input(format!(
            "a row has only `.` for a cell and `#` for a wall, not {}",
            quoted(mark)
        ))
        .on(text, mark)),
    };
    let marks = line.split_inclusive(|_| true).filter(|mark| !mark.trim().is_empty());
    let marks: Vec<Mark> = marks.map(mark).collect::<Result<_>>()?;
    if marks.len() != width {
        return Err(Error::input(format!(
            "this row has {} cells, but the board is {width} wide",
            marks.len()
        ))
        .on(text, line));
    }
    Ok(marks)
}
