//! Stacked balls, and the flat ways of packing them.

use super::Cell;

#[rustfmt::skip]
pub(super) const STEPS: [[i32; 3]; 12] = [
    [1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0],
    [1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1],
    [0, 1, 1], [0, 1, -1], [0, -1, 1], [0, -1, -1],
];

/// The ball at a column, row and layer. Layers are packed in squares, and a ball lies in the hollow to the
/// right of and below the one with its column and row in the layer before.
pub(crate) fn from_layers(Cell { x, y, z }: Cell) -> Cell {
    Cell::new(x + y + z, x - y, z)
}

/// Undoes [`from_layers`].
pub(crate) fn in_layers(Cell { x, y, z }: Cell) -> Cell {
    Cell::new((x + y - z).div_euclid(2), (x - y - z).div_euclid(2), z)
}

pub(crate) fn from_hexagons(Cell { x, y, .. }: Cell) -> Cell {
    Cell::new(x + y, x, y)
}

pub(crate) fn pyramid(side: i32) -> impl Iterator<Item = Cell> {
    let layer =
        move |z: i32| (0..(side - z).pow(2)).map(move |k| Cell::new(k % (side - z), k / (side - z), z));
    (0..side).flat_map(layer).map(from_layers)
}

pub(crate) fn tetrahedron(side: i32) -> impl Iterator<Item = Cell> {
    let row = move |a: i32, b: i32| (0..side - a - b).map(move |c| Cell::new(a + b, a + c, b + c));
    (0..side).flat_map(move |a| (0..side - a).flat_map(move |b| row(a, b)))
}

/// Whether some cells lie in one plane.
pub(crate) fn is_flat(cells: &[Cell]) -> bool {
    let mut offsets = cells.iter().map(|cell| cell.minus(cells[0]).axes().map(i128::from));
    let first = offsets.find(|offset| *offset != [0; 3]).unwrap_or_default();
    let cross = |other: [i128; 3]| {
        [1, 2, 3].map(|k| first[k % 3] * other[(k + 1) % 3] - first[(k + 1) % 3] * other[k % 3])
    };
    let normal = offsets.by_ref().map(cross).find(|normal| *normal != [0; 3]).unwrap_or_default();
    offsets.all(|offset| (0..3).map(|axis| offset[axis] * normal[axis]).sum::<i128>() == 0)
}

/// A piece after a sixth of a turn about each diagonal of the axes, where its balls still lie on the lattice. The
/// lattice itself has no such motion. The cells keep their order.
pub(crate) fn twisted(cells: &[Cell]) -> impl Iterator<Item = Vec<Cell>> {
    [[1, 1, 1], [-1, 1, 1], [1, -1, 1], [1, 1, -1]].into_iter().filter_map(|signs: [i32; 3]| {
        let turn = |cell: &Cell| {
            let offset = [0, 1, 2].map(|axis| signs[axis] * cell.minus(cells[0]).axes()[axis]);
            let thirds =
                [0, 1, 2].map(|k| signs[k] * (2 * offset[k] - offset[(k + 1) % 3] + 2 * offset[(k + 2) % 3]));
            thirds.iter().all(|third| third % 3 == 0).then(|| thirds.map(|third| third / 3).into())
        };
        cells.iter().map(turn).collect()
    })
}
