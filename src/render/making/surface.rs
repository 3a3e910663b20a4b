//! The surface of some cells, with each face moved inward. Triangles meet only in whole edges.

use foldhash::{HashMap, HashSet};

use super::shape::Shape;
use crate::geometry::{Cell, Lattice};
use crate::render::outline::{Corner, Point, edge, exact_corners, in_plane};

/// Anticlockwise from outside, if the axes are right-handed.
pub(super) type Triangle = [[f64; 3]; 3];

/// `size` is a cell's edge, and `inset` at most an eighth of it. The surface is a manifold unless `inset` is 0 and the
/// shape [is pinched](is_pinched).
pub(super) fn of(shape: &Shape, size: f64, inset: f64) -> Vec<Triangle> {
    if shape.lattice == Lattice::Cube {
        of_cubes(&shape.cells, size, inset)
    } else {
        of_prisms(shape, size, inset)
    }
}

/// Whether the shape's surface touches itself, along an edge or at a corner.
pub(super) fn is_pinched(shape: &Shape) -> bool {
    if shape.lattice != Lattice::Cube {
        let (sides, mut corners) = (sides(shape), HashSet::default());
        return sides.keys().any(|&[from, to]| !sides.contains_key(&[to, from]) && !corners.insert(from));
    }
    // Of the eight cubes around a point, those of the shape must be joined by faces, and so must the others.
    let is_joined = |set: u8| {
        let grown =
            |part: u8, (step, low): (u8, u8)| (part | (part & low) << step | part >> step & low) & set;
        [(1, 0x55), (2, 0x33), (4, 0x0f)].into_iter().cycle().take(24).fold(set & set.wrapping_neg(), grown)
            == set
    };
    let cells = HashSet::from_iter(shape.cells.iter().copied());
    shape.cells.iter().flat_map(|&cell| Lattice::Cube.corners(cell)).any(|point| {
        let around = Lattice::Cube.corners(point.minus(Cell::new(1, 1, 1)));
        let set = around.fold(0, |set, cell| set << 1 | u8::from(cells.contains(&cell)));
        !is_joined(set) || !is_joined(!set)
    })
}

/// Space is cut along each axis into the cubes' cores, numbered `2c`, and the joints between them, `2c + 1`. A box of
/// that grid is solid if all the cubes that it lies in are. So a solid joint has solid boxes on both sides, and two solid
/// boxes never meet only along an edge or at a corner.
fn of_cubes(cells: &[Cell], size: f64, inset: f64) -> Vec<Triangle> {
    let set = HashSet::from_iter(cells.iter().copied());
    let is_solid = |at: [i32; 3]| {
        let [xs, ys, zs] = at.map(|k| k >> 1..=(k + 1) >> 1);
        zs.into_iter().all(|z| ys.clone().all(|y| xs.clone().all(|x| set.contains(&Cell::new(x, y, z)))))
    };
    let start = |k: i32| f64::from((k + 1) >> 1) * size + if k & 1 == 0 { inset } else { -inset };
    let boxes = cells.iter().flat_map(|&cell| Lattice::Cube.corners(cell.plus(cell))).map(Cell::axes);
    let mut triangles = Vec::new();
    for at in boxes.filter(|&at| is_solid(at)) {
        for (axis, far) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let (u, v) = ((axis + 2 - far) % 3, (axis + 1 + far) % 3);
            let mut beyond = at;
            beyond[axis] += 2 * far as i32 - 1;
            // With no inset, joints have no width.
            if inset == 0.0 && (at[u] | at[v]) & 1 == 1 || is_solid(beyond) {
                continue;
            }
            triangles.extend(halves([[0, 0], [1, 0], [1, 1], [0, 1]].map(|[along, across]| {
                let mut steps = [far as i32; 3];
                (steps[u], steps[v]) = (along, across);
                [0, 1, 2].map(|k| start(at[k] + steps[k]))
            })));
        }
    }
    triangles
}

fn halves([a, b, c, d]: [[f64; 3]; 4]) -> [Triangle; 2] {
    [[a, b, c], [a, c, d]]
}

/// For each side of each cell, the cell's corners before it and after it.
fn sides(shape: &Shape) -> HashMap<[Corner; 2], [Corner; 2]> {
    let mut sides = HashMap::default();
    for &cell in &shape.cells {
        let corners = Vec::from_iter(exact_corners(shape.lattice, cell));
        let at = |k: usize| corners[k % corners.len()];
        sides.extend((0..corners.len()).map(|k| ([at(k + 1), at(k + 2)], [at(k), at(k + 3)])));
    }
    sides
}

/// Each cell is a prism, `size` high. A corner on the boundary moves to where the two sides that bound its fan of cells
/// meet once they are moved in. Fans that share only the corner thus part.
fn of_prisms(shape: &Shape, size: f64, inset: f64) -> Vec<Triangle> {
    let (sides, scale) = (sides(shape), size / edge(shape.lattice));
    let point = |corner| in_plane(shape.lattice, corner).map(|along| along * scale);
    let inward = |from, to| {
        let [[a, b], [c, d]] = [from, to].map(point);
        [(b - d) / size, (c - a) / size]
    };
    // The first corner of a side.
    let moved = |[corner, next]: [Corner; 2]| -> Point {
        let (mut before, mut after) = (sides[&[corner, next]][0], next);
        while let Some(&[_, further]) = sides.get(&[after, corner]) {
            if further == next {
                return point(corner);
            }
            after = further;
        }
        while let Some(&[further, _]) = sides.get(&[corner, before]) {
            before = further;
        }
        let [m, n] = [inward(before, corner), inward(corner, after)];
        [0, 1].map(|k| point(corner)[k] + inset * (m[k] + n[k]) / (1.0 + m[0] * n[0] + m[1] * n[1]))
    };
    let [bottom, top] = [inset, size - inset].map(|z| move |[x, y]: Point| [x, y, z]);
    let mut triangles = Vec::new();
    for &cell in &shape.cells {
        let corners = exact_corners(shape.lattice, cell);
        let own = Vec::from_iter(corners.clone().zip(corners.cycle().skip(1)));
        let points = Vec::from_iter(own.iter().map(|&side| moved(side.into())));
        for pair in points[1..].windows(2) {
            triangles
                .extend([[points[0], pair[0], pair[1]].map(top), [points[0], pair[1], pair[0]].map(bottom)]);
        }
        for (k, _) in own.iter().enumerate().filter(|(_, side)| !sides.contains_key(&[side.1, side.0])) {
            let [from, to] = [points[k], points[(k + 1) % points.len()]];
            triangles.extend(halves([bottom(from), bottom(to), top(to), top(from)]));
        }
    }
    triangles
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The winding number, by solid angles.
    fn is_inside(surface: &[Triangle], point: [f64; 3]) -> bool {
        let dot = |a: [f64; 3], b: [f64; 3]| (0..3).map(|k| a[k] * b[k]).sum::<f64>();
        let angle = |triangle: &Triangle| {
            let [a, b, c] = triangle.map(|at| {
                let ray = [0, 1, 2].map(|k| at[k] - point[k]);
                ray.map(|part| part / dot(ray, ray).sqrt())
            });
            let cross = [[1, 2], [2, 0], [0, 1]].map(|[i, j]| b[i] * c[j] - b[j] * c[i]);
            dot(a, cross).atan2(1.0 + dot(a, b) + dot(b, c) + dot(c, a))
        };
        surface.iter().map(angle).sum::<f64>() > std::f64::consts::PI
    }

    #[test]
    fn neighbours_keep_the_clearance_and_no_more() {
        for (lattice, layers) in
            [(Lattice::Square, 1), (Lattice::Hex, 1), (Lattice::Triangle, 2), (Lattice::Cube, 3)]
        {
            let mut contacts = 0;
            for seed in 0..12 {
                let mut rng = fastrand::Rng::with_seed(seed);
                let cells = (0..9 * layers).map(|k| Cell::new(k % 3, k / 3 % 3, k / 9));
                let (own, other): (Vec<_>, Vec<_>) = cells.partition(|_| rng.u8(..3) > 0);
                let [own, other] = [own, other].map(|cells| of(&Shape { lattice, cells }, 8.0, 1.0));
                for &at in own.iter().flatten() {
                    let way = [(); 3].map(|()| rng.f64() - 0.5);
                    let length = way[0].hypot(way[1]).hypot(way[2]);
                    let reaches =
                        |far: f64| is_inside(&other, [0, 1, 2].map(|k| at[k] + far * way[k] / length));
                    assert!(!reaches(1.99), "{lattice}, seed {seed}");
                    contacts += u32::from(reaches(2.8));
                }
            }
            assert!(contacts > 0, "{lattice}");
        }
    }
}
