//! Whether a permutation of the options is a symmetry.
//!
//! An item constrains a solution only through its bounds, its options, and which of those agree on its colour.
//! So if a permutation carries each such *column* onto a column, it carries solutions onto solutions.

use foldhash::HashSet;

use crate::model::matrix::{Item, Matrix};
use crate::model::pairs::Pairs;

/// An item whose column has no image; `None` for a symmetry. `images` must be a permutation.
pub(crate) fn broken_item(matrix: &Matrix, images: &[u32]) -> Option<usize> {
    let mut sources = vec![0; images.len()];
    (0..).zip(images).for_each(|(option, &image)| sources[image as usize] = option);
    let own = Columns::new(matrix, &Vec::from_iter(0..images.len() as u32));
    let own: HashSet<_> = own.iter().collect();
    Columns::new(matrix, &sources).iter().position(|column| !own.contains(&column))
}

/// An option's number, and its weight or its colour. Each item numbers its colours as they first come.
type Cell = (u32, u32);

struct Columns<'m> {
    matrix: &'m Matrix,
    ends: Vec<usize>,
    cells: Vec<Cell>,
}

impl<'m> Columns<'m> {
    /// The columns once the options are renumbered to be in this order.
    fn new(matrix: &'m Matrix, order: &[u32]) -> Self {
        let entries = || {
            (0..)
                .zip(order)
                .flat_map(|(number, &option)| matrix.option(option).iter().map(move |&entry| (number, entry)))
        };
        let colours =
            Pairs::new(entries().map(|(_, entry)| entry).filter(|&entry| matrix.is_coloured(entry)));
        // Each end begins at its column's start, and moves up as the column is filled.
        let starts = matrix
            .column_sizes()
            .into_iter()
            .scan(0, |start, size| Some(std::mem::replace(start, *start + size as usize)));
        let mut ends: Vec<usize> = starts.collect();
        let mut cells = vec![(0, 0); matrix.entries().len()];
        for (number, entry) in entries() {
            cells[ends[entry.item()]] =
                (number, colours.rank(entry).map_or(entry.mark, |rank| rank as u32 + 1));
            ends[entry.item()] += 1;
        }
        Self { matrix, ends, cells }
    }

    fn iter(&self) -> impl Iterator<Item = (Item, &[Cell])> {
        let spans = std::iter::once(&0).chain(&self.ends).zip(&self.ends);
        self.matrix.items.iter().copied().zip(spans.map(|(&start, &end)| &self.cells[start..end]))
    }
}
