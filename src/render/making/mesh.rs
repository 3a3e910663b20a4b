//! A piece as an STL file.

use foldhash::HashSet;

use super::shape::Shape;
use super::surface::{self, Triangle};
use crate::tiling::Piece;

/// The least that a face moves in, if it moves at all, in millimetres. Slicers merge vertices that are much nearer.
const LEAST_INSET: f64 = 0.005;
/// The same as a share of the piece's length, so that single precision keeps all vertices apart.
const LEAST_SHARE: f64 = 1e-6;

/// The closed surface of a piece, from [`Kit::meshes`](crate::Kit::meshes). It never touches itself: where cells meet
/// only along an edge or at a corner, the piece gets a clearance of at least 0.01 mm.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(super) shape: Shape,
    pub(super) file_name: String,
    pub(super) size: f64,
    pub(super) clearance: f64,
    pub(super) is_y_up: bool,
}

impl Mesh {
    /// A name made from the piece's, which ends in `.stl`, is safe on any system, and differs from the kit's others.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// Its triangles, anticlockwise from outside. Each coordinate starts at 0, and from above the piece looks as it is drawn.
    pub fn triangles(&self) -> Vec<[[f32; 3]; 3]> {
        let inset = match self.clearance > 0.0 || surface::is_pinched(&self.shape) {
            true => (self.clearance / 2.0)
                .max(LEAST_INSET)
                .max(LEAST_SHARE * self.size * f64::from(self.shape.span())),
            false => 0.0,
        };
        let mut triangles = surface::of(&self.shape, self.size, inset);
        if !self.is_y_up {
            let mirrored = |[a, b, c]: Triangle| [a, c, b].map(|[x, y, z]| [x, -y, z]);
            triangles.iter_mut().for_each(|triangle| *triangle = mirrored(*triangle));
        }
        let low =
            [0, 1, 2].map(|axis| triangles.iter().flatten().map(|at| at[axis]).fold(f64::MAX, f64::min));
        let placed = |at: [f64; 3]| [0, 1, 2].map(|axis| (at[axis] - low[axis]).abs() as f32);
        triangles.into_iter().map(|triangle| triangle.map(placed)).collect()
    }

    /// The same as a binary STL file.
    pub fn stl(&self) -> Vec<u8> {
        let triangles = self.triangles();
        let mut file = format!("{:\0<80}", "polycover, in millimetres").into_bytes();
        file.extend((triangles.len() as u32).to_le_bytes());
        for triangle @ [a, b, c] in triangles {
            let [u, v] = [b, c].map(|to| [0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(a[axis])));
            let normal = [[1, 2], [2, 0], [0, 1]].map(|[i, j]| u[i] * v[j] - u[j] * v[i]);
            let length = normal[0].hypot(normal[1]).hypot(normal[2]);
            let numbers =
                normal.map(|part| (part / length) as f32).into_iter().chain(triangle.into_iter().flatten());
            file.extend(numbers.flat_map(f32::to_le_bytes).chain([0; 2]));
        }
        file
    }
}

/// They differ even where case does not count, and none is a device of Windows or begins as a flag does.
pub(super) fn file_names(pieces: &[Piece]) -> Vec<String> {
    const LONGEST: usize = 40;
    let ports = (0..10).flat_map(|port| [format!("COM{port}"), format!("LPT{port}")]);
    let mut taken =
        HashSet::from_iter(["", "CON", "PRN", "AUX", "NUL"].map(String::from).into_iter().chain(ports));
    let name = |(index, piece): (usize, &Piece)| {
        let is_safe = |at, c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '-' && at > 0;
        let marks = piece.name.chars().take(LONGEST).enumerate();
        let mut stem = String::from_iter(marks.map(|(at, c)| if is_safe(at, c) { c } else { '_' }));
        while !taken.insert(stem.to_lowercase().to_uppercase()) {
            stem += &format!("_{}", index + 1);
        }
        stem + ".stl"
    };
    pieces.iter().enumerate().map(name).collect()
}
