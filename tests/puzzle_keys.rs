//! Random mixes of `wrap`, patterns, `apart`, `rules` and placed copies, against brute force that shares no code with them.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use polycover::{Cell, Distinct, Export, Model, Puzzle, Solver, Tiler};

type Point = (i32, i32);
type Shape = BTreeSet<Point>;
type Tiling = BTreeSet<(usize, Shape)>;

/// A quarter turn so many times, after a flip from the fourth on.
fn moved(motion: usize, (x, y): Point) -> Point {
    (0..motion % 4).fold((if motion < 4 { x } else { -x }, y), |(x, y), _| (-y, x))
}

struct Kind {
    count: (usize, usize),
    /// How far apart two copies' cells may not be, in steps along and across; 0 for no rule.
    reach: i32,
    placements: BTreeSet<Shape>,
}

struct Case {
    text: String,
    sides: Point,
    wraps: (bool, bool),
    /// Each cell's letter.
    board: BTreeMap<Point, char>,
    gaps: bool,
    tatami: bool,
    fault_free: bool,
    kinds: Vec<Kind>,
    placed: Tiling,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Case {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let sides = pick(rng, &[(1, 4), (2, 2), (3, 2), (2, 4), (3, 3), (3, 3), (4, 3), (5, 2), (4, 4)]);
        let wrap = pick(rng, &["", "", "", "x", "y", "xy", "xy"]);
        let gaps = sides.0 * sides.1 < 9 && rng.u8(..4) == 0;
        let [tatami, fault_free] = [2, 4].map(|odds| wrap.is_empty() && !gaps && rng.u8(..odds) == 0);
        let wall = (rng.u8(..4) == 0).then(|| (rng.i32(..sides.0).rem_euclid(sides.0), sides.1 / 2));
        let painting = rng.u8(..6);
        let letter = |(x, y): Point| match painting {
            0 | 1 => ['B', 'W'][(x + y) as usize % 2],
            2 => ['B', '*'][x as usize % 2],
            _ => '*',
        };
        let points = (0..sides.1).flat_map(|y| (0..sides.0).map(move |x| (x, y)));
        let board = BTreeMap::from_iter(
            points.clone().filter(|&point| Some(point) != wall).map(|point| (point, letter(point))),
        );
        let pattern = String::from_iter(points.filter_map(|point| board.get(&point)));
        let rules = [("tatami", tatami), ("fault-free", fault_free)]
            .map(|(rule, has)| if has { format!("'{rule}',") } else { String::new() });
        let mut text = format!("gaps = {gaps}\nrules = [{}]\n", rules.concat());
        text += &if wrap.is_empty() { String::new() } else { format!("wrap = '{wrap}'\n") };
        text += &if painting < 3 { format!("pattern = '{pattern}'\n") } else { String::new() };
        let wraps = (wrap.contains('x'), wrap.contains('y'));
        let mut case = Self {
            text,
            sides,
            wraps,
            board,
            gaps,
            tatami,
            fault_free,
            kinds: Vec::new(),
            placed: Tiling::new(),
        };
        (0..rng.usize(1..4)).for_each(|_| case.add_piece(rng, painting < 3));

        let first = case.kinds[0].placements.iter().nth(rng.usize(..8)).filter(|_| rng.u8(..3) == 0);
        case.placed.extend(first.map(|cells| (0, cells.clone())));
        let mark = |point| {
            if first.is_some_and(|cells| cells.contains(&point)) {
                'a'
            } else if Some(point) == wall {
                '#'
            } else {
                '.'
            }
        };
        let rows =
            Vec::from_iter((0..sides.1).map(|y| String::from_iter((0..sides.0).map(|x| mark((x, y))))));
        case.text = format!("board = '{}'\n{}", rows.join("/"), case.text);
        case
    }

    fn add_piece(&mut self, rng: &mut Rng, may_paint: bool) {
        let shapes: [&[Point]; 8] = [
            &[(0, 0)],
            &[(0, 0), (1, 0)],
            &[(0, 0), (0, 1)],
            &[(1, 0), (0, 0)],
            &[(0, 1), (1, 1), (0, 0)],
            &[(0, 0), (1, 0), (2, 0)],
            &[(0, 0), (1, 1)],
            &[(0, 0), (0, 1), (0, 2), (1, 2)],
        ];
        let shape = shapes[rng.usize(usize::from(self.board.len() > 10)..8)];
        let (count, written) = pick(
            rng,
            &[
                ((0, 99), "'any'"),
                ((0, 99), "'any'"),
                ((0, 99), "'any'"),
                ((1, 1), "1"),
                ((2, 2), "2"),
                ((0, 3), "'0..3'"),
            ],
        );
        let (reach, apart) =
            pick(rng, &[(0, ""), (0, ""), (0, ""), (1, "apart = 'sides'"), (2, "apart = 'corners'")]);
        let (rotate, flip) =
            pick(rng, &[(true, true), (true, true), (true, false), (false, true), (false, false)]);
        let (is_painted, has_back) = (may_paint && rng.bool(), rng.bool());
        let mut face = || {
            String::from_iter(
                shape.iter().map(|_| if is_painted { pick(rng, &['B', 'W', '*']) } else { '*' }),
            )
        };
        let front = face();
        let back = if has_back { face() } else { front.clone() };
        let cells = Vec::from_iter(shape.iter().map(|&(x, y)| [x, y]));
        let name = ["a", "b", "c"][self.kinds.len()];
        self.text += &format!(
            "[[piece]]\nname = '{name}'\nshape = {cells:?}\ncount = {written}\nrotate = {rotate}\nflip = {flip}\n{apart}\n"
        );
        self.text +=
            &if is_painted { format!("pattern = '{front}'\nback = '{back}'\n") } else { String::new() };

        let mut placements = BTreeSet::new();
        for motion in (0..8).filter(|motion| (rotate || motion % 4 == 0) && (flip || *motion < 4)) {
            for shift in (-4..9).flat_map(|x| (-4..9).map(move |y| (x, y))) {
                let cells = Vec::from_iter(shape.iter().map(|&point| self.carried(motion, shift, point)));
                let mut letters = cells.iter().zip(if motion < 4 { front.chars() } else { back.chars() });
                let agrees = letters.all(|(cell, own)| {
                    self.board.get(cell).is_some_and(|&under| own == under || own == '*' || under == '*')
                });
                placements.extend(
                    Some(Shape::from_iter(cells)).filter(|cells| agrees && cells.len() == shape.len()),
                );
            }
        }
        self.kinds.push(Kind { count, reach: if count.1 > 1 { reach } else { 0 }, placements });
    }

    fn carried(&self, motion: usize, shift: Point, point: Point) -> Point {
        let (x, y) = moved(motion, point);
        let wrap = |at: i32, side: i32, wraps: bool| if wraps { at.rem_euclid(side) } else { at };
        (wrap(x + shift.0, self.sides.0, self.wraps.0), wrap(y + shift.1, self.sides.1, self.wraps.1))
    }

    fn keeps_the_rules(&self, tiling: &Tiling) -> bool {
        let owner =
            |point: Point| tiling.iter().position(|copy| copy.1.contains(&self.carried(0, (0, 0), point)));
        let kinds = Vec::from_iter(tiling.iter().map(|copy| copy.0));
        let touches = |&(x, y): &Point| {
            let own = owner((x, y));
            let steps = (-1..=1).flat_map(|a| (-1..=1).map(move |b: i32| (a, b)));
            let mut near = steps.filter(|(a, b): &Point| {
                own.is_some_and(|own| a.abs() + b.abs() <= self.kinds[kinds[own]].reach)
            });
            near.any(|(a, b)| {
                owner((x + a, y + b))
                    .zip(own)
                    .is_some_and(|(other, own)| other != own && kinds[other] == kinds[own])
            })
        };
        let is_crossroads = |&(x, y): &Point| {
            BTreeSet::from_iter(
                [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].into_iter().filter_map(owner),
            )
            .len()
                == 4
        };
        let is_across = |cells: &mut dyn Iterator<Item = &Point>, line: i32, axis: usize| {
            BTreeSet::from_iter(cells.map(|point| [point.0, point.1][axis] < line)).len() == 2
        };
        let is_fault = |(line, axis)| {
            is_across(&mut self.board.keys(), line, axis)
                && !tiling.iter().any(|copy| is_across(&mut copy.1.iter(), line, axis))
        };
        self.kinds
            .iter()
            .enumerate()
            .all(|(kind, own)| kinds.iter().filter(|&&other| other == kind).count() >= own.count.0)
            && !self.board.keys().any(touches)
            && self.board.keys().filter(|_| self.tatami).all(|point| !is_crossroads(point))
            && !(self.fault_free && (1..6).flat_map(|line| [(line, 0), (line, 1)]).any(is_fault))
    }

    /// Every way to cover the cells, whatever the rules say; `false` if there are too many.
    fn coverings(&self, mut open: Shape, so_far: &Tiling, found: &mut Vec<Tiling>) -> bool {
        let Some(&first) = open.first() else {
            found.push(so_far.clone());
            return found.len() < 1500;
        };
        let is_left =
            |&(kind, own): &(usize, &Kind)| so_far.iter().filter(|copy| copy.0 == kind).count() < own.count.1;
        self.kinds.iter().enumerate().filter(is_left).all(|(kind, own)| {
            let mut fitting =
                own.placements.iter().filter(|cells| cells.contains(&first) && cells.is_subset(&open));
            fitting.all(|cells| {
                self.coverings(&open - cells, &(so_far | &Tiling::from([(kind, cells.clone())])), found)
            })
        }) && (!self.gaps || open.remove(&first) && self.coverings(open, so_far, found))
    }

    fn classes(&self, tilings: &BTreeSet<Tiling>, motions: usize) -> usize {
        let mut leaders = BTreeMap::from_iter(tilings.iter().map(|tiling| (tiling, tiling.clone())));
        let keeps_seams = |motion: &usize| {
            motion.is_multiple_of(2)
                || self.wraps == (false, false)
                || self.wraps == (true, true) && self.sides.0 == self.sides.1
        };
        for (motion, x, y) in (0..motions)
            .filter(keeps_seams)
            .flat_map(|motion| (-1..7).flat_map(move |x| (-1..7).map(move |y| (motion, x, y))))
        {
            let carry = |cells: &Shape| {
                Shape::from_iter(cells.iter().map(|&point| self.carried(motion, (x, y), point)))
            };
            if self
                .board
                .iter()
                .any(|(&point, letter)| self.board.get(&self.carried(motion, (x, y), point)) != Some(letter))
            {
                continue;
            }
            let mut images = Vec::new();
            for own in &self.kinds {
                let is_like = |other: &Kind| {
                    (other.count, other.reach, &other.placements)
                        == (own.count, own.reach, &own.placements.iter().map(carry).collect())
                };
                images.extend(
                    (0..self.kinds.len()).find(|kind| !images.contains(kind) && is_like(&self.kinds[*kind])),
                );
            }
            let image = |tiling: &Tiling| {
                Tiling::from_iter(tiling.iter().map(|(kind, cells)| (images[*kind], carry(cells))))
            };
            if images.len() == self.kinds.len() && image(&self.placed) == self.placed {
                leaders.iter_mut().for_each(|(tiling, leader)| *leader = image(tiling).min(leader.clone()));
            }
        }
        BTreeSet::from_iter(leaders.into_values()).len()
    }
}

fn verifies(tiler: &Tiler, tiling: &Tiling) -> bool {
    let cells = Vec::from_iter(
        tiling
            .iter()
            .map(|(kind, cells)| (*kind, Vec::from_iter(cells.iter().map(|&(x, y)| Cell::from([x, y]))))),
    );
    let solution = tiler.solution(cells.iter().map(|(kind, cells)| (["a", "b", "c"][*kind], &cells[..])));
    solution.is_ok_and(|solution| tiler.model().verify(solution.options()).map(|()| true).unwrap())
}

#[test]
fn counts_listings_checks_and_classes_match_brute_force() {
    let mut seen = BTreeMap::<&str, usize>::new();
    for seed in 0..2500 {
        let case = Case::random(seed);
        let context = format!("seed {seed}\n{}", case.text);
        let open = case
            .board
            .keys()
            .copied()
            .filter(|point| !case.placed.iter().any(|copy| copy.1.contains(point)))
            .collect();
        let mut coverings = Vec::new();
        if !case.coverings(open, &case.placed, &mut coverings) {
            continue;
        }
        let tiler = Puzzle::from_toml(&case.text)
            .and_then(|puzzle| puzzle.tiler())
            .unwrap_or_else(|error| panic!("{error}\n{context}"));
        let tilings =
            BTreeSet::from_iter(coverings.iter().filter(|tiling| case.keeps_the_rules(tiling)).cloned());
        assert!(
            coverings.iter().take(60).all(|tiling| verifies(&tiler, tiling) == tilings.contains(tiling)),
            "{context}"
        );

        let strategy = crate::common::LISTERS[seed as usize % crate::common::LISTERS.len()];
        let read = |solution: polycover::Result<_>| {
            let shape = |cells: &[Cell]| cells.iter().map(|cell| (cell.x, cell.y)).collect();
            tiler
                .tiling(&solution.unwrap())
                .pieces()
                .map(|piece| ("abc".find(piece.name).unwrap(), shape(piece.cells)))
                .collect()
        };
        let mut listed: Vec<Tiling> =
            tiler.solver().strategy(strategy).solutions().unwrap().map(read).collect();
        listed.sort();
        assert!(listed.iter().eq(&tilings), "{context}");
        assert_eq!(tiler.solver().strategy(strategy).count().unwrap(), tilings.len() as u64, "{context}");
        let mut exported = Vec::new();
        tiler.model().export(Export::Dlx, &mut exported).unwrap();
        assert_eq!(
            Solver::new(&Model::from_dlx(exported).unwrap()).count().unwrap(),
            tilings.len() as u64,
            "{context}"
        );
        for (distinct, motions) in [(Distinct::All, 8), (Distinct::Rotations, 4)] {
            let (solver, classes) =
                (tiler.distinct_solver(distinct).strategy(strategy), case.classes(&tilings, motions));
            assert_eq!(solver.count().unwrap(), classes as u64, "{distinct:?}, {context}");
            assert_eq!(solver.solutions().unwrap().count(), classes, "{distinct:?}, {context}");
        }
        let keys = ["wrap", "back", "sides", "corners", "tatami", "fault-free", "board = 'a"].into_iter();
        keys.filter(|key| tilings.len() > 1 && case.text.contains(key))
            .for_each(|key| *seen.entry(key).or_default() += 1);
    }
    assert!(seen.len() == 7 && seen.values().all(|&cases| cases > 10), "{seen:?}");
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let piece = "[[piece]]\nname = 'd'\nshape = '##'\ncount = 2";
    for (text, line, words) in [
        (format!("board = '2x2'\nwrap = 'z'\n{piece}"), 2, "`x`, `y` or `xy`"),
        (format!("board = '1x2x2'\nwrap = 'x'\n{piece}"), 2, "`wrap` needs the `square` lattice"),
        (format!("board = '2x2'\nwrap = 'x'\nrules = ['tatami']\n{piece}"), 3, "does not go with `wrap`"),
        (format!("board = '../.?'\nrules = ['tatami']\n{piece}"), 2, "does not go with `gaps`"),
        (format!("board = '2x2'\nrules = [\n'tatame']\n{piece}"), 3, "no rule `tatame`"),
        (format!("board = '2x2'\nrules = 'tatami'\n{piece}"), 2, "is a list"),
        (format!("board = '1x2x2'\napart = 'corners'\n{piece}"), 2, "needs the `square` lattice"),
        (format!("board = '2x2'\npattern = 'BW/B'\n{piece}"), 2, "3 letters for 4 cells"),
        (format!("board = '2x2'\n{piece}\npattern = 'BW'"), 6, "the board has none"),
        (
            format!("board = '2x2'\npattern = 'BWWB'\n{piece}\npattern = 'BW'\nback = 'B'"),
            8,
            "1 letters for 2 cells",
        ),
        (format!("board = '2x2'\npattern = 'BWWB'\n{piece}\nback = 'BW'"), 7, "no `pattern`"),
        (
            format!("board = '1x2x2'\npattern = 'BWWB'\n{piece}\npattern = 'BW'\nback = 'BW'"),
            8,
            "needs a flat lattice",
        ),
        (format!("board = 'dd/..'\npattern = 'BBWW'\n{piece}\npattern = 'BW'"), 1, "with its pattern"),
        (format!("board = 'dd/aa'\n{piece}\napart = 'sides'"), 1, "`apart` forbids"),
        (format!("board = '2x2'\n{piece}\ncolour = 'red'"), 6, "hexadecimal"),
        (format!("board = 'pyramid 0'\n{piece}"), 1, "a side from 1"),
        (format!("lattice = 'cube'\nboard = 'pyramid 2'\n{piece}"), 2, "`sphere` lattice"),
        (format!("lattice = 'sphere'\nboard = [[0, 0, 1]]\n{piece}"), 2, "even sum"),
        ("board = '2x2'\npieces = 'O4,-X5'".into(), 2, "no such piece before it"),
        ("board = '2x2'\npieces = '2x0'".into(), 2, "a side cannot be 0"),
        ("board = '2x2'\npieces = '2x2x2'".into(), 2, "`cube` lattice"),
    ] {
        let error = Puzzle::from_toml(&text).map(drop).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(words), "{text}\n{error}");
    }
}

#[test]
fn a_pattern_follows_the_order_of_coordinates() {
    let count = |board: &str, pattern: &str| {
        let text = format!(
            "board = {board}\npattern = '{pattern}'\npieces = 'I1'\n[[piece]]\nname = 'p'\nshape = [[1, 0], [0, 0]]\npattern = 'AB'\nrotate = false"
        );
        Puzzle::from_toml(text).unwrap().tiler().unwrap().solver().count().unwrap()
    };
    assert_eq!(
        [count("'...'", "BAC"), count("'...'", "ABC"), count("[[2, 0], [1, 0], [0, 0]]", "ABC")],
        [1, 0, 1]
    );
}
