//! A proof that there is no solution, in its problem's own terms.

use std::fmt;

use super::loaded::Problem;
use crate::render::Picture;
use crate::solver::Refutation;
use crate::tiling::Tiler;

/// The marks of the values that have no digit or sign to stand for them.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

impl Problem {
    /// A refutation of this problem's model, as the command prints it. On a puzzle, the cells' values are drawn on the board.
    /// With `{:#}`, no list is cut short.
    pub fn explain(&self, refutation: &Refutation) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.tiler().and_then(|tiler| drawn(tiler, refutation, f.alternate())) {
            Some(text) => f.write_str(&text),
            None => fmt::Display::fmt(refutation, f),
        })
    }
}

/// `None` if no cell has a value, or the values are too many to mark.
fn drawn(tiler: &Tiler, refutation: &Refutation, is_whole: bool) -> Option<String> {
    let cells = tiler.cell_items()?;
    let is_cell = |item: u32| (item as usize) < cells.len();
    let (on_cells, others): (Vec<_>, Vec<_>) =
        refutation.values().into_iter().partition(|own| is_cell(own.0));
    let highest = on_cells.first()?.1;
    let (mut marks, mut legend, mut letters) = (vec!['.'; cells.len()], Vec::new(), LETTERS.chars());
    for alike in on_cells.chunk_by(|a, b| a.1 == b.1) {
        let mark = match alike[0].1 {
            -1 => '-',
            1 if highest == 1 => '+',
            digit @ 1..=9 => char::from(b'0' + digit as u8),
            _ => letters.next()?,
        };
        legend.extend((!mark.is_ascii_digit()).then(|| format!("`{mark}` is {}", alike[0].1)));
        alike.iter().for_each(|own| marks[own.0 as usize] = mark);
    }

    let describe = |items: &[u32]| {
        let (marked, named): (Vec<u32>, Vec<u32>) = items.iter().partition(|&&item| is_cell(item));
        let mut own = Vec::from_iter(marked.iter().map(|&item| marks[item as usize]));
        own.dedup();
        let subject = match marked.len() {
            0 => return refutation.name_some(&named),
            1 => "the cell".into(),
            count => format!("the {count} cells"),
        };
        let rest = if named.is_empty() {
            String::new()
        } else {
            format!(" together with {}", refutation.name_some(&named))
        };
        format!("{subject} marked `{}`{rest}", String::from_iter(own))
    };
    let mut text = refutation.argument(&describe);
    text += &refutation.table(&others, is_whole);
    let picture = Picture::of_marks(tiler.puzzle(), cells.into_iter().zip(marks)).to_string();
    picture.lines().for_each(|line| text.extend(["\n", if line.is_empty() { "" } else { "  " }, line]));
    if refutation.has_values() && !legend.is_empty() {
        text.extend(["\nwhere ", &legend.join(", ")]);
    }
    Some(text)
}
