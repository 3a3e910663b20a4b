//! The tiling adapter against brute force that shares no geometry with it, on every lattice.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use polycover::{Board, Cell, Distinct, Lattice, Piece, Puzzle, Strategy, Tiler};

/// A cell's centre, in coordinates on which every motion permutes axes and changes signs.
type Point = [i32; 3];
type Shape = BTreeSet<Point>;
type Tiling = BTreeSet<(usize, Shape)>;

const LATTICES: [Lattice; 5] =
    [Lattice::Square, Lattice::Cube, Lattice::Hex, Lattice::Triangle, Lattice::Sphere];

fn point(lattice: Lattice, Cell { x, y, z }: Cell) -> Point {
    match lattice {
        Lattice::Hex => [x, y, -x - y],
        Lattice::Triangle => [3 * x + 1 + z, 3 * y + 1 + z, -3 * (x + y) - 2 - 2 * z],
        _ => [x, y, z],
    }
}

#[derive(Clone, Copy)]
struct Motion {
    axes: [usize; 3],
    signs: [i32; 3],
    mirrors: bool,
}

fn motions(lattice: Lattice) -> Vec<Motion> {
    let mut motions = Vec::new();
    for (index, axes) in
        [[0, 1, 2], [1, 0, 2], [1, 2, 0], [2, 1, 0], [2, 0, 1], [0, 2, 1]].into_iter().enumerate()
    {
        for signs in (0..8).map(|bits| [0, 1, 2].map(|axis| 1 - 2 * (bits >> axis & 1))) {
            let (odd, inverts) = (index % 2 == 1, signs.iter().product::<i32>() < 0);
            let (keeps, mirrors) = match lattice {
                Lattice::Square => (axes[2] == 2 && signs[2] == 1, odd != inverts),
                Lattice::Cube | Lattice::Sphere => (true, odd != inverts),
                _ => (signs == [signs[0]; 3], odd),
            };
            motions.extend(keeps.then_some(Motion { axes, signs, mirrors }));
        }
    }
    motions
}

/// The map that makes a motion and then slides the least point of `from` to `to`, if cells land on cells.
fn carry(
    lattice: Lattice,
    motion: Motion,
    from: &Shape,
    to: Point,
) -> Option<impl Fn(&Shape) -> Shape + use<>> {
    let turn = move |point: &Point| [0, 1, 2].map(|axis| motion.signs[axis] * point[motion.axes[axis]]);
    let least = from.iter().map(turn).min()?;
    let slide = move |point: Point| [0, 1, 2].map(|axis| point[axis] - least[axis] + to[axis]);
    (lattice != Lattice::Triangle || (to[0] - least[0]) % 3 == 0)
        .then_some(move |shape: &Shape| shape.iter().map(turn).map(slide).collect())
}

/// For up to four points.
fn is_flat(shape: &Shape) -> bool {
    let &[origin, a, b, c] = &Vec::from_iter(shape)[..] else { return true };
    let [a, b, c] = [a, b, c].map(|point| [0, 1, 2].map(|axis| point[axis] - origin[axis]));
    (0..3).map(|k| a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3])).sum::<i32>()
        == 0
}

struct Case {
    lattice: Lattice,
    puzzle: Puzzle,
    board: Shape,
    gaps: bool,
    /// For each piece, its count and its placements.
    pieces: Vec<((u32, u32), BTreeSet<Shape>)>,
}

fn random_case(lattice: Lattice, seed: u64) -> Case {
    let mut rng = Rng::with_seed(seed);
    let (reach, layers) = match lattice {
        Lattice::Cube => (-1..=1, -1..=1),
        Lattice::Sphere => (-2..=2, -2..=2),
        Lattice::Triangle => (-2..=1, 0..=1),
        _ => (-2..=2, 0..=0),
    };
    let mut cells: Vec<Cell> = Vec::new();
    for (x, y) in reach.clone().flat_map(|x| reach.clone().map(move |y| (x, y))) {
        cells.extend(layers.clone().map(|z| Cell::from([x, y, z])));
    }
    cells.retain(|cell| lattice != Lattice::Sphere || (cell.x + cell.y + cell.z) % 2 == 0);
    // Cells near a centre, so that most boards are symmetric, in many different ways.
    let centre = [0, 1, 2].map(|axis| {
        if layers.clone().count() == 1 && lattice == Lattice::Square && axis == 2 { 0 } else { rng.i32(0..2) }
    });
    let distance =
        |cell: &Cell| (0..3).map(|axis| (2 * point(lattice, *cell)[axis] - centre[axis]).pow(2)).sum::<i32>();
    cells.sort_by_key(distance);
    let radius = distance(&cells[rng.usize(3..11)]);
    let mut board: Vec<Cell> =
        cells.iter().copied().filter(|cell| distance(cell) <= radius).take(13).collect();
    board.truncate(board.len() - usize::from(rng.u8(0..6) == 0));
    let points: Shape = board.iter().map(|&cell| point(lattice, cell)).collect();

    let gaps = board.len() < 9 && rng.bool();
    let mut puzzle = Puzzle::new(Board::new(lattice, board.iter().copied()).unwrap()).gaps(gaps);
    let mut pieces = Vec::new();
    for index in 0..rng.usize(1..4) {
        let mut near = cells[..7].to_vec();
        rng.shuffle(&mut near);
        let shape = &near[..[1, 2, 2, 2, 3, 3, 4][rng.usize(usize::from(board.len() > 8)..7)]];
        let count =
            [(1, 1), (2, 2), (0, 2), (1, 4), (0, u32::MAX), (0, u32::MAX), (0, u32::MAX)][rng.usize(0..7)];
        let (rotate, flip) = [(true, true), (true, true), (true, false), (false, false)][rng.usize(0..4)];
        puzzle = puzzle.pieces([Piece::new(index.to_string(), shape.iter().copied())
            .count(count.0..=count.1)
            .rotate(rotate)
            .flip(flip)]);
        let shape: Shape = shape.iter().map(|&cell| point(lattice, cell)).collect();
        let flip = flip || rotate && lattice == Lattice::Sphere && is_flat(&shape);
        let allowed = motions(lattice)
            .into_iter()
            .take(if rotate { 48 } else { 1 })
            .filter(|motion| flip || !motion.mirrors);
        let placed = allowed.flat_map(|motion| points.iter().map(move |&to| (motion, to)));
        let placed = placed.filter_map(|(motion, to)| Some(carry(lattice, motion, &shape, to)?(&shape)));
        pieces.push((count, placed.filter(|placed| placed.is_subset(&points)).collect()));
    }
    Case { lattice, puzzle, board: points, gaps, pieces }
}

impl Case {
    fn tilings(&self, mut open: Shape, so_far: &Tiling, found: &mut BTreeSet<Tiling>) {
        let copies = |piece: usize| so_far.iter().filter(|copy| copy.0 == piece).count() as u32;
        let Some(&first) = open.first() else {
            let enough = self.pieces.iter().enumerate().all(|(piece, (count, _))| copies(piece) >= count.0);
            return found.extend(enough.then(|| so_far.clone()));
        };
        for (piece, (count, placements)) in self.pieces.iter().enumerate() {
            for cells in placements
                .iter()
                .filter(|cells| cells.contains(&first) && cells.is_subset(&open) && copies(piece) < count.1)
            {
                self.tilings(&open - cells, &(so_far | &Tiling::from([(piece, cells.clone())])), found);
            }
        }
        if self.gaps {
            open.remove(&first);
            self.tilings(open, so_far, found);
        }
    }

    /// Each tiling's least image under the motions that apply.
    fn leaders(&self, tilings: &BTreeSet<Tiling>, mirrors: bool) -> BTreeMap<Tiling, Tiling> {
        let mut leaders: BTreeMap<_, _> =
            tilings.iter().map(|tiling| (tiling.clone(), tiling.clone())).collect();
        for motion in motions(self.lattice).into_iter().filter(|motion| mirrors || !motion.mirrors) {
            let moved = carry(self.lattice, motion, &self.board, *self.board.first().unwrap());
            let Some(moved) = moved.filter(|moved| moved(&self.board) == self.board) else { continue };
            let mut images = Vec::new();
            for (count, placements) in &self.pieces {
                let wanted = (*count, placements.iter().map(&moved).collect());
                images.extend(
                    (0..self.pieces.len())
                        .find(|piece| !images.contains(piece) && self.pieces[*piece] == wanted),
                );
            }
            for (tiling, leader) in leaders.iter_mut().filter(|_| images.len() == self.pieces.len()) {
                *leader = leader
                    .clone()
                    .min(tiling.iter().map(|(piece, cells)| (images[*piece], moved(cells))).collect());
            }
        }
        leaders
    }

    fn listed(&self, tiler: &Tiler, solver: &polycover::Solver) -> Vec<Tiling> {
        let read = |solution: polycover::Result<_>| {
            let tiling = tiler.tiling(&solution.unwrap());
            tiler.solution(tiling.pieces().map(|piece| (piece.name, piece.cells))).unwrap();
            let shape = |cells: &[Cell]| cells.iter().map(|&cell| point(self.lattice, cell)).collect();
            tiling.pieces().map(|piece| (piece.name.parse().unwrap(), shape(piece.cells))).collect()
        };
        let mut listed: Vec<Tiling> = solver.solutions().unwrap().map(read).collect();
        listed.sort();
        listed
    }
}

#[test]
fn counts_listings_and_classes_match_brute_force() {
    for lattice in LATTICES {
        let (mut with_symmetric_tilings, mut refuted, mut too_many) = (0, 0, 0);
        for seed in 0..350 {
            let case = random_case(lattice, seed);
            let tiler = case.puzzle.tiler().unwrap();
            let strategy = crate::common::LISTERS[seed as usize % crate::common::LISTERS.len()];
            let context = format!("{lattice}, seed {seed}, {strategy}");
            // Brute force would be too slow for these, so the plainest engine stands in for it.
            let plain = polycover::Solver::new(tiler.model()).strategy(Strategy::Links).count().unwrap();
            if plain > 3000.into() {
                assert_eq!(tiler.solver().strategy(strategy).count().unwrap(), plain, "{context}");
                too_many += 1;
                continue;
            }
            let mut tilings = BTreeSet::new();
            case.tilings(case.board.clone(), &Tiling::new(), &mut tilings);
            refuted += usize::from(tiler.obstacle().is_some());
            let solver = tiler.solver().strategy(strategy);
            assert_eq!(solver.count().unwrap(), tilings.len() as u64, "{context}");
            assert_eq!(
                polycover::Solver::new(tiler.model()).count().unwrap(),
                tilings.len() as u64,
                "{context}"
            );
            assert_eq!(case.listed(&tiler, &solver), Vec::from_iter(tilings.iter().cloned()), "{context}");

            for (distinct, mirrors) in [(Distinct::All, true), (Distinct::Rotations, false)] {
                let leaders = case.leaders(&tilings, mirrors);
                let classes = Vec::from_iter(BTreeSet::from_iter(leaders.values()));
                let solver = tiler.distinct_solver(distinct).strategy(strategy);
                assert_eq!(solver.count().unwrap(), classes.len() as u64, "{context}, {distinct:?}");
                let mut listed: Vec<_> =
                    case.listed(&tiler, &solver).iter().map(|tiling| &leaders[tiling]).collect();
                listed.sort();
                assert_eq!(listed, classes, "{context}, {distinct:?}");
                let sizes = BTreeSet::from_iter(
                    classes.iter().map(|&class| leaders.values().filter(|&leader| leader == class).count()),
                );
                with_symmetric_tilings += usize::from(sizes.len() > 1);
            }
        }
        assert!(
            with_symmetric_tilings > 20 && refuted > 20 && too_many < 35,
            "{lattice}: {with_symmetric_tilings}, {refuted} and {too_many}"
        );
    }
}

#[test]
fn a_printed_tiling_pastes_back_as_its_own_only_solution() {
    for (lattice, board, pieces) in [
        (Lattice::Square, "6x10", "pentominoes"),
        (Lattice::Square, "..#.../......./?.....", "I2:any,L3:2"),
        (Lattice::Cube, "2x3x4", "I2:any"),
        (Lattice::Sphere, "pyramid 3", "I2:any"),
        (Lattice::Sphere, "tetrahedron 4", "tetrahexes:0..1"),
        (Lattice::Hex, "4x7", "tetrahexes"),
        (Lattice::Triangle, "6x6", "hexiamonds"),
    ] {
        let tiler = |board: &str| {
            Puzzle::new(Board::parse(board, Some(lattice)).unwrap())
                .pieces(Piece::built_in(pieces).unwrap())
                .tiler()
                .unwrap()
        };
        let whole = tiler(board);
        for solution in whole.solver().solutions().unwrap().take(20) {
            let tiling = whole.tiling(&solution.unwrap());
            let picture = tiling.picture().to_string();
            let pasted = tiler(&picture);
            assert_eq!(pasted.solver().count().unwrap(), 1, "\n{picture}");
            assert_eq!(
                pasted.tiling(&pasted.solver().solve().unwrap().unwrap()).pieces().len(),
                tiling.pieces().len()
            );
        }
    }
}
