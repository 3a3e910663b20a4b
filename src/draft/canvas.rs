//! A board or a shape on a grid of *places*: columns, rows and layers from 0, as a drawing has them.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::geometry::{Cell, Lattice, balls, bounding_box};
use crate::limits;

const MOST_PLACES: i64 = 3600;
/// Up to so many empty columns, rows or layers before the first cell are kept, so that nothing moves under the pen.
const MOST_MARGIN: i32 = 60;

/// What a place holds. The words are a board's label and letter, or a piece's two letters.
#[derive(Clone)]
pub(super) struct Spot {
    pub mark: char,
    pub words: [Option<String>; 2],
}

#[derive(Clone)]
pub(super) struct Canvas {
    pub lattice: Lattice,
    pub size: [i32; 3],
    /// Walls, and the places outside a shape, are not here.
    pub spots: BTreeMap<Cell, Spot>,
}

fn place_of(lattice: Lattice, cell: Cell) -> Cell {
    match lattice {
        Lattice::Hex => Cell { x: cell.x + cell.y.div_euclid(2), ..cell },
        Lattice::Triangle => Cell::new(2 * cell.x + cell.z + cell.y - 1, cell.y, 0),
        Lattice::Sphere => balls::in_layers(cell),
        _ => cell,
    }
}

fn cell_at(lattice: Lattice, place: Cell) -> Cell {
    match lattice {
        Lattice::Hex => Cell { x: place.x - place.y.div_euclid(2), ..place },
        Lattice::Triangle => {
            Cell::new((place.x - place.y + 1).div_euclid(2), place.y, (place.x - place.y + 1).rem_euclid(2))
        }
        Lattice::Sphere => balls::from_layers(place),
        _ => place,
    }
}

impl Canvas {
    /// A cell with no spot only takes room.
    pub fn new(lattice: Lattice, cells: Vec<(Cell, Option<Spot>)>) -> Result<Self> {
        let is_sound = |cell: Cell| {
            cell.axes().iter().all(|axis| axis.unsigned_abs() <= limits::COORDINATE as u32)
                && lattice.contains(cell)
        };
        if cells.len() > MOST_PLACES as usize || !cells.iter().all(|cell| is_sound(cell.0)) {
            return Err(too_large());
        }
        let (low, high) = bounding_box(cells.iter().map(|cell| place_of(lattice, cell.0)));
        // Staggered rows, and triangles along a row, repeat only after two.
        let steps = [
            if lattice == Lattice::Triangle { 2 } else { 1 },
            if matches!(lattice, Lattice::Hex | Lattice::Triangle) { 2 } else { 1 },
            1,
        ];
        let shift = Cell::from([0, 1, 2].map(|axis| match low.axes()[axis] {
            0..=MOST_MARGIN => 0,
            least => least.div_euclid(steps[axis]) * steps[axis],
        }));
        let spots = cells
            .into_iter()
            .filter_map(|(cell, spot)| Some((place_of(lattice, cell).minus(shift), spot?)))
            .collect();
        let mut canvas = Self { lattice, size: [1; 3], spots };
        canvas.resize(high.minus(shift).axes().map(|last| last + 1)).map(|()| canvas)
    }

    /// Spots beyond the new size are dropped.
    pub fn resize(&mut self, size: [i32; 3]) -> Result<()> {
        if size.iter().any(|&side| side < 1) {
            return Err(Error::input("a board has at least one row, column and layer"));
        } else if size.iter().map(|&side| i128::from(side)).product::<i128>() > MOST_PLACES.into() {
            return Err(too_large());
        }
        self.size = [size[0], size[1], if self.lattice.is_solid() { size[2] } else { 1 }];
        self.spots.retain(|place, _| (0..3).all(|axis| place.axes()[axis] < size[axis]));
        Ok(())
    }

    /// Sets the marks of some places, or removes their spots. A spot that stays keeps its words.
    pub fn paint(&mut self, places: &[[i32; 3]], mark: Option<char>) {
        for place in places
            .iter()
            .filter(|place| place.iter().all(|&axis| (0..1000).contains(&axis)))
            .map(|&place| Cell::from(place))
        {
            match mark {
                Some(mark) => {
                    self.spots.entry(place).or_insert(Spot { mark, words: [None, None] }).mark = mark
                }
                None => drop(self.spots.remove(&place)),
            }
        }
    }

    /// The size that just holds its spots.
    pub fn extent(&self) -> [i32; 3] {
        bounding_box(self.spots.keys().copied()).1.axes().map(|last| last + 1)
    }

    /// In reading order.
    pub fn places(&self) -> impl Iterator<Item = Cell> + use<> {
        let [columns, rows, layers] = self.size;
        (0..columns * rows * layers)
            .map(move |index| Cell::new(index % columns, index / columns % rows, index / columns / rows))
    }

    pub fn cell_at(&self, place: Cell) -> Cell {
        cell_at(self.lattice, place)
    }

    pub fn place_of(&self, cell: Cell) -> Cell {
        place_of(self.lattice, cell)
    }

    /// `blank` is the mark of a place with no spot.
    pub fn drawing(&self, blank: char) -> String {
        let (indent, gap) = if self.lattice == Lattice::Hex { (" ", " ") } else { ("", "") };
        self.rows(|place| self.spots.get(&place).map_or(blank, |spot| spot.mark).into(), gap, indent)
    }

    /// One of the spots' words, laid out as the drawing is. A place with no spot has `blank`.
    pub fn words(&self, which: usize, missing: &str, blank: &str, gap: &str) -> String {
        let word = |place| {
            self.spots
                .get(&place)
                .map_or(blank, |spot| spot.words[which].as_deref().unwrap_or(missing))
                .to_owned()
        };
        self.rows(word, gap, "")
    }

    fn rows(&self, word: impl Fn(Cell) -> String, gap: &str, odd_indent: &str) -> String {
        let places = Vec::from_iter(self.places());
        let row = |row: &[Cell]| {
            let start = if row[0].y % 2 == 1 {
                odd_indent
            } else if row[0].y == 0 && row[0].z > 0 {
                "\n"
            } else {
                ""
            };
            (start.to_owned() + &Vec::from_iter(row.iter().map(|&place| word(place))).join(gap))
                .trim_end()
                .to_owned()
                + "\n"
        };
        let rows = String::from_iter(places.chunks(self.size[0] as usize).map(row));
        if places.len() == self.size[0] as usize { rows.trim_end().into() } else { rows }
    }
}

fn too_large() -> Error {
    Error::input(format!(
        "a drawing here has at most {MOST_PLACES} places; a larger one can be given as text"
    ))
}
