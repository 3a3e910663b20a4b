//! A sheet of outlines to cut, as SVG whose unit is the millimetre.

use std::fmt::Write;

use super::shape::Shape;
use crate::render::outline::{Point, boundary, edge, extent, in_plane};
use crate::render::xml::Escaped;

/// The room between two outlines, and around them all.
const GAP: f64 = 3.0;

/// Closed paths in a box whose least corner is the origin.
struct Outline {
    paths: Vec<Vec<Point>>,
    size: Point,
}

impl Outline {
    /// With a `rim`, it is a frame of that width around the shape.
    fn new(shape: &Shape, size: f64, rim: f64) -> Self {
        let point = |corner| in_plane(shape.lattice, corner).map(|along| along * size / edge(shape.lattice));
        let paths = boundary(shape.lattice, &shape.cells);
        let (low, inner) = extent(paths.iter().flatten().copied().map(point));
        let placed = |corner| [0, 1].map(|axis| point(corner)[axis] - low[axis] + rim);
        let mut paths = Vec::from_iter(paths.into_iter().map(|path| path.into_iter().map(placed).collect()));
        let [width, height] = inner.map(|side| side + 2.0 * rim);
        paths.extend((rim > 0.0).then(|| vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]));
        Self { paths, size: [width, height] }
    }
}

/// Each piece has a name, a flat shape and a number of copies. They lie in rows, after the tray, on a sheet that is roughly square.
pub(super) fn sheet(pieces: &[(&str, Shape, u32)], board: Option<&Shape>, size: f64) -> String {
    let tray = board.map(|board| ("tray", Outline::new(board, size, size), 1));
    let pieces = pieces.iter().map(|(name, shape, copies)| (*name, Outline::new(shape, size, 0.0), *copies));
    let parts = Vec::from_iter(tray.into_iter().chain(pieces));
    let copies = || parts.iter().flat_map(|part| std::iter::repeat_n(part, part.2 as usize));
    let area: f64 = copies().map(|part| (part.1.size[0] + GAP) * (part.1.size[1] + GAP)).sum();
    let row_length = copies().map(|part| part.1.size[0]).fold(1.2 * area.sqrt(), f64::max) + GAP;

    let (mut body, mut at, mut end) = (String::new(), [GAP; 2], [GAP; 2]);
    for (name, outline, _) in copies() {
        if at[0] + outline.size[0] > row_length {
            at = [GAP, end[1]];
        }
        body += "<path d=\"";
        for path in &outline.paths {
            for (index, [x, y]) in path.iter().enumerate() {
                let _ =
                    write!(body, "{}{} {}", if index == 0 { 'M' } else { 'L' }, mm(at[0] + x), mm(at[1] + y));
            }
            body.push('Z');
        }
        let _ = writeln!(body, "\"><title>{}</title></path>", Escaped(name));
        end = [0, 1].map(|axis| end[axis].max(at[axis] + outline.size[axis] + GAP));
        at[0] += outline.size[0] + GAP;
    }
    let [width, height] = end.map(mm);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}mm\" height=\"{height}mm\" viewBox=\"0 0 {width} {height}\">\n\
         <g fill=\"none\" stroke=\"#f00\" stroke-width=\"0.1\">\n{body}</g>\n</svg>\n"
    )
}

/// A length to the nearest micrometre.
fn mm(length: f64) -> f64 {
    (length * 1000.0).round() / 1000.0
}
