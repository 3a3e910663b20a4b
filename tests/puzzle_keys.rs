//! Random mixes of all the keys of a puzzle on squares, and of placed copies, against brute force that shares no code with them.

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

/// A motion, its shift, and each kind's image.
type Action = (usize, Point, Vec<usize>);

const NAMES: [&str; 3] = ["a", "b", "c"];
const SYMMETRIES: [(&str, usize); 5] =
    [("half-turn", 2), ("quarter-turn", 1), ("left-right", 4), ("top-bottom", 6), ("diagonal", 7)];

struct Kind {
    cost: i64,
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
    /// The cells that may stay empty.
    optional: Shape,
    overlap: bool,
    /// As a kind's `reach`, for any two copies.
    spacing: i32,
    /// By axis and line.
    totals: BTreeMap<(usize, i32), usize>,
    groups: BTreeSet<(BTreeSet<usize>, (usize, usize))>,
    /// The motions that a tiling must have.
    symmetry: Vec<usize>,
    tatami: bool,
    fault_free: bool,
    kinds: Vec<Kind>,
    placed: Tiling,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// The covered cells in a column (axis 0) or a row.
fn covered(tiling: &Tiling, (axis, line): (usize, i32)) -> usize {
    Shape::from_iter(
        tiling.iter().flat_map(|copy| &copy.1).copied().filter(|point| [point.0, point.1][axis] == line),
    )
    .len()
}

impl Case {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let symmetry = Vec::from_iter(
            (0..pick(rng, &[0, 0, 0, 0, 1, 1, 2])).map(|_| SYMMETRIES[pick(rng, &[0, 1, 1, 1, 2, 3, 4])]),
        );
        let mut sides = pick(rng, &[(1, 4), (2, 2), (3, 2), (2, 4), (3, 3), (3, 3), (4, 3), (5, 2), (4, 4)]);
        let mut wrap = pick(rng, &["", "", "", "", "", "x", "y", "xy", "xy"]);
        // Few boards have a motion that exchanges the axes, unless they are made for it.
        if symmetry.iter().any(|named| named.1 % 2 == 1) && rng.u8(..8) > 0 {
            (sides, wrap) = (pick(rng, &[(2, 2), (2, 2), (3, 3), (4, 4)]), pick(rng, &["", "", "xy"]));
        }
        let overlap = sides.0 * sides.1 <= 9 && rng.u8(..5) == 0;
        let spacing = if overlap { 0 } else { pick(rng, &[0, 0, 0, 0, 0, 0, 1, 2]) };
        let gaps = !overlap && (spacing > 0 || sides.0 * sides.1 < 10) && rng.u8(..8) < 3 + 2 * spacing as u8;
        let has_optional = !gaps && rng.u8(..5) == 0;
        let [tatami, fault_free] =
            [2, 4].map(|odds| wrap.is_empty() && !gaps && !has_optional && rng.u8(..odds) == 0);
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
        let optional = Shape::from_iter(
            board.keys().copied().filter(|point| gaps || has_optional && (point.1 == 0 || rng.u8(..9) == 0)),
        );
        let mut text = format!("gaps = {gaps}\noverlap = {overlap}\nrules = [{}]\n", rules.concat());
        text += ["", "spacing = 'sides'\n", "spacing = 'corners'\n"][spacing as usize];
        if !symmetry.is_empty() {
            text += &format!("symmetry = {:?}\n", Vec::from_iter(symmetry.iter().map(|named| named.0)));
        }
        text += &if wrap.is_empty() { String::new() } else { format!("wrap = '{wrap}'\n") };
        text += &if painting < 3 { format!("pattern = '{pattern}'\n") } else { String::new() };
        let wraps = (wrap.contains('x'), wrap.contains('y'));
        let mut case = Self {
            text,
            sides,
            wraps,
            board,
            optional,
            overlap,
            spacing,
            totals: BTreeMap::new(),
            groups: BTreeSet::new(),
            symmetry: symmetry.iter().map(|named| named.1).collect(),
            tatami,
            fault_free,
            kinds: Vec::new(),
            placed: Tiling::new(),
        };
        if rng.u8(..4) == 0 {
            // Twins have the same keys, and shapes that a diagonal exchanges.
            case.add_piece(&mut rng.clone(), painting < 3, true);
            case.add_piece(rng, painting < 3, false);
        }
        (case.kinds.len()..rng.usize(1..4)).for_each(|_| case.add_piece(rng, painting < 3, false));
        for _ in 0..pick(rng, &[0, 0, 0, 0, 1, 1, 2]) {
            let kinds = BTreeSet::from_iter((0..3).map(|_| rng.usize(..case.kinds.len())));
            let count @ (lo, hi) = pick(rng, &[(0, 2), (1, 3), (2, 2), (3, 3), (4, 4), (2, 99)]);
            let names = Vec::from_iter(kinds.iter().map(|&kind| NAMES[kind]));
            let hi = if hi == 99 { String::new() } else { hi.to_string() };
            case.text += &format!("[[group]]\npieces = {names:?}\ncount = '{lo}..{hi}'\n");
            case.groups.insert((kinds, count));
        }

        let first = case.kinds[0].placements.iter().nth(rng.usize(..8)).filter(|_| rng.u8(..3) == 0);
        case.placed.extend(first.map(|cells| (0, cells.clone())));
        case.optional.retain(|point| first.is_none_or(|cells| !cells.contains(point)));
        let mark = |point| {
            if first.is_some_and(|cells| cells.contains(&point)) {
                'a'
            } else if Some(point) == wall {
                '#'
            } else if !gaps && case.optional.contains(&point) {
                '?'
            } else {
                '.'
            }
        };
        let rows =
            Vec::from_iter((0..sides.1).map(|y| String::from_iter((0..sides.0).map(|x| mark((x, y))))));
        case.text = format!("board = '{}'\n{}", rows.join("/"), case.text);
        case
    }

    /// Those of one tiling, now and then off by one.
    fn add_totals(&mut self, rng: &mut Rng, tiling: &Tiling) {
        for (axis, key, lines) in [(0, "column_totals", self.sides.0), (1, "row_totals", self.sides.1)] {
            let odds = rng.u8(..4);
            let total = |line: i32| {
                if rng.u8(..3) >= odds {
                    return "'?'".to_string();
                }
                let total = covered(tiling, (axis, line)).saturating_sub((rng.u8(..20) == 0).into());
                self.totals.insert((axis, line), total);
                total.to_string()
            };
            let totals = Vec::from_iter((0..lines).map(total)).join(", ");
            self.text = format!("{key} = [{totals}]\n{}", self.text);
        }
    }

    fn add_piece(&mut self, rng: &mut Rng, may_paint: bool, is_mirrored: bool) {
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
        let shape = Vec::from_iter(shape.iter().map(|&(x, y)| if is_mirrored { (y, x) } else { (x, y) }));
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
        let (name, cost) = (NAMES[self.kinds.len()], rng.i64(-2..4));
        self.text += &format!(
            "[[piece]]\nname = '{name}'\nshape = {cells:?}\ncount = {written}\nrotate = {rotate}\nflip = {flip}\ncost = {cost}\n{apart}\n"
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
        self.kinds.push(Kind { cost, count, reach: if count.1 > 1 { reach } else { 0 }, placements });
    }

    fn carried(&self, motion: usize, shift: Point, point: Point) -> Point {
        let (x, y) = moved(motion, point);
        let wrap = |at: i32, side: i32, wraps: bool| if wraps { at.rem_euclid(side) } else { at };
        (wrap(x + shift.0, self.sides.0, self.wraps.0), wrap(y + shift.1, self.sides.1, self.wraps.1))
    }

    fn keeps_the_rules(&self, tiling: &Tiling, symmetry: &[Action]) -> bool {
        let touch = |(one, other): (&(usize, Shape), &(usize, Shape))| {
            let reach = self.spacing.max(if one.0 == other.0 { self.kinds[one.0].reach } else { 0 });
            let steps = (-1..=1).flat_map(|a| (-1..=1).map(move |b: i32| (a, b)));
            let mut near = steps.filter(|(a, b): &Point| reach > 0 && a.abs() + b.abs() <= reach);
            one < other
                && near.any(|step| one.1.iter().any(|&point| other.1.contains(&self.carried(0, step, point))))
        };
        let is_crossroads = |&(x, y): &Point| {
            let square = Shape::from([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
            square.iter().all(|point| self.board.contains_key(point))
                && tiling.iter().all(|copy| (&copy.1 & &square).len() < 2)
        };
        let is_across = |cells: &mut dyn Iterator<Item = &Point>, line: i32, axis: usize| {
            BTreeSet::from_iter(cells.map(|point| [point.0, point.1][axis] < line)).len() == 2
        };
        let is_fault = |(line, axis)| {
            is_across(&mut self.board.keys(), line, axis)
                && !tiling.iter().any(|copy| is_across(&mut copy.1.iter(), line, axis))
        };
        let copies = |kind: usize| tiling.iter().filter(|copy| copy.0 == kind).count();
        self.kinds.iter().enumerate().all(|(kind, own)| copies(kind) >= own.count.0)
            && self
                .groups
                .iter()
                .all(|(kinds, (lo, hi))| (*lo..=*hi).contains(&kinds.iter().copied().map(copies).sum()))
            && self.totals.iter().all(|(&line, &total)| covered(tiling, line) == total)
            && symmetry.iter().all(|action| self.image(action, tiling) == *tiling)
            && !tiling.iter().flat_map(|one| tiling.iter().map(move |other| (one, other))).any(touch)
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
        }) && (!self.optional.contains(&first) || open.remove(&first) && self.coverings(open, so_far, found))
    }

    /// The same where pieces overlap; `None` if there are too many.
    fn overlapping(&self) -> Option<Vec<Tiling>> {
        let mut sets = vec![self.placed.clone()];
        for (kind, own) in self.kinds.iter().enumerate() {
            for copy in own.placements.iter().map(|cells| (kind, cells.clone())) {
                let has_room = |set: &&Tiling| {
                    !set.contains(&copy) && set.iter().filter(|copy| copy.0 == kind).count() < own.count.1
                };
                let added = Vec::from_iter(
                    sets.iter().filter(has_room).map(|set| set | &Tiling::from([copy.clone()])),
                );
                sets.extend(added);
                (sets.len() < 1500).then_some(())?;
            }
        }
        let is_met = |set: &Tiling, point| {
            self.optional.contains(point) || set.iter().any(|copy| copy.1.contains(point))
        };
        sets.retain(|set| self.board.keys().all(|point| is_met(set, point)));
        Some(sets)
    }

    fn cost(&self, tiling: &Tiling) -> i64 {
        let gaps = self.board.len() - Shape::from_iter(tiling.iter().flat_map(|copy| &copy.1).copied()).len();
        gaps as i64 + tiling.iter().map(|copy| self.kinds[copy.0].cost).sum::<i64>()
    }

    /// `None` unless the motion keeps the seams, the cells and the pieces.
    fn action(&self, motion: usize, shift: Point) -> Option<Action> {
        let keeps_seams = motion.is_multiple_of(2)
            || self.wraps == (false, false)
            || self.wraps == (true, true) && self.sides.0 == self.sides.1;
        let carry =
            |cells: &Shape| Shape::from_iter(cells.iter().map(|&point| self.carried(motion, shift, point)));
        (keeps_seams
            && self.board.keys().all(|&point| self.board.contains_key(&self.carried(motion, shift, point))))
        .then_some(())?;
        let mut images = Vec::new();
        for own in &self.kinds {
            let moved = (own.count, own.reach, &own.placements.iter().map(carry).collect());
            let is_like = |other: &Kind| (other.count, other.reach, &other.placements) == moved;
            images.push(
                (0..self.kinds.len()).find(|kind| !images.contains(kind) && is_like(&self.kinds[*kind]))?,
            );
        }
        Some((motion, shift, images))
    }

    /// The motions of `symmetry`, about the middle of the board; `None` if it lacks one.
    fn wanted(&self) -> Option<Vec<Action>> {
        let corner = |motion| {
            let points = || self.board.keys().map(move |&point| moved(motion, point));
            points().map(|point| point.0).min().zip(points().map(|point| point.1).min()).unwrap()
        };
        let action =
            |&motion| self.action(motion, (corner(0).0 - corner(motion).0, corner(0).1 - corner(motion).1));
        self.symmetry.iter().map(action).collect()
    }

    fn image(&self, (motion, shift, kinds): &Action, tiling: &Tiling) -> Tiling {
        let carry = |cells: &Shape| cells.iter().map(|&point| self.carried(*motion, *shift, point)).collect();
        tiling.iter().map(|(kind, cells)| (kinds[*kind], carry(cells))).collect()
    }

    /// Whether an action keeps the marks, the pattern, the totals and the groups.
    fn is_kept_by(&self, action @ (motion, shift, kinds): &Action) -> bool {
        let class = |point: Point, swaps: usize| {
            let totals = [swaps, 1 - swaps].map(|axis| self.totals.get(&(axis, [point.0, point.1][axis])));
            (self.board[&point], self.optional.contains(&point), totals)
        };
        let moved =
            |(own, count): &(BTreeSet<usize>, _)| (own.iter().map(|&kind| kinds[kind]).collect(), *count);
        self.board
            .keys()
            .all(|&point| class(point, 0) == class(self.carried(*motion, *shift, point), motion % 2))
            && self.groups.iter().all(|group| self.groups.contains(&moved(group)))
            && self.image(action, &self.placed) == self.placed
    }

    fn classes(&self, tilings: &BTreeSet<Tiling>, motions: usize, symmetry: &[Action]) -> usize {
        let after = |(motion, shift, _): &Action, points: &Vec<Point>| {
            Vec::from_iter(points.iter().map(|&point| self.carried(*motion, *shift, point)))
        };
        // Each element of the wanted group goes by the images of the cells, and an action must normalise it.
        let group = |start: Vec<Point>| {
            let mut group = BTreeSet::from([start]);
            for action in symmetry.iter().cycle().take(12) {
                group = &group | &group.iter().map(|points| after(action, points)).collect();
            }
            group
        };
        let cells = Vec::from_iter(self.board.keys().copied());
        let is_normal = |action: &Action| {
            group(after(action, &cells))
                == group(cells.clone()).iter().map(|points| after(action, points)).collect()
        };
        let mut leaders = BTreeMap::from_iter(tilings.iter().map(|tiling| (tiling, tiling.clone())));
        let shifts = (-1..7).flat_map(|x| (-1..7).map(move |y| (x, y)));
        let actions =
            shifts.flat_map(|shift| (0..motions).filter_map(move |motion| self.action(motion, shift)));
        for action in actions.filter(|action| self.is_kept_by(action) && is_normal(action)) {
            leaders
                .iter_mut()
                .for_each(|(tiling, leader)| *leader = self.image(&action, tiling).min(leader.clone()));
        }
        BTreeSet::from_iter(leaders.into_values()).len()
    }
}

fn read(tiling: &polycover::Tiling) -> Tiling {
    let shape = |cells: &[Cell]| cells.iter().map(|cell| (cell.x, cell.y)).collect();
    tiling.pieces().map(|piece| ("abc".find(piece.name).unwrap(), shape(piece.cells))).collect()
}

fn verifies(tiler: &Tiler, tiling: &Tiling) -> bool {
    let cells = Vec::from_iter(
        tiling
            .iter()
            .map(|(kind, cells)| (*kind, Vec::from_iter(cells.iter().map(|&(x, y)| Cell::from([x, y]))))),
    );
    let solution = tiler.solution(cells.iter().map(|(kind, cells)| (NAMES[*kind], &cells[..])));
    solution.is_ok_and(|solution| tiler.model().verify(solution.options()).map(|()| true).unwrap())
}

/// A case with its tilings, and some of its coverings, which need not keep the rules.
struct Solved {
    case: Case,
    symmetry: Vec<Action>,
    coverings: Vec<Tiling>,
    tilings: BTreeSet<Tiling>,
    tiler: Tiler,
    context: String,
}

/// `None` if the case is too large, or is rightly refused.
fn solved(seed: u64) -> Option<Solved> {
    let (mut case, rng) = (Case::random(seed), &mut Rng::with_seed(!seed));
    let Some(symmetry) = case.wanted() else {
        let error = Puzzle::from_toml(&case.text).expect_err(&case.text).to_string();
        assert!(error.contains("the symmetry `"), "seed {seed}: {error}");
        return None;
    };
    let mut coverings = if case.overlap { case.overlapping()? } else { Vec::new() };
    let open =
        case.board.keys().copied().filter(|point| !case.placed.iter().any(|copy| copy.1.contains(point)));
    (case.overlap || case.coverings(open.collect(), &case.placed, &mut coverings)).then_some(())?;
    rng.shuffle(&mut coverings);
    let first = coverings.iter().find(|tiling| case.keeps_the_rules(tiling, &symmetry));
    if let Some(first) = first.filter(|_| rng.u8(..if case.optional.is_empty() { 20 } else { 2 }) == 0) {
        case.add_totals(rng, first);
    }
    let context = format!("seed {seed}\n{}", case.text);
    let tiler = Puzzle::from_toml(&case.text)
        .and_then(|puzzle| puzzle.tiler())
        .unwrap_or_else(|error| panic!("{error}\n{context}"));
    let tilings =
        coverings.iter().filter(|tiling| case.keeps_the_rules(tiling, &symmetry)).cloned().collect();
    coverings.truncate(60);
    Some(Solved { case, symmetry, coverings, tilings, tiler, context })
}

#[test]
fn counts_listings_checks_classes_and_costs_match_brute_force() {
    let mut seen = BTreeMap::<&str, usize>::new();
    for seed in 0..8000 {
        let Some(Solved { case, symmetry, coverings, tilings, tiler, context }) = solved(seed) else {
            continue;
        };
        for tiling in coverings.iter().chain(tilings.iter().take(20)) {
            assert_eq!(verifies(&tiler, tiling), tilings.contains(tiling), "{tiling:?}, {context}");
        }
        let strategy = crate::common::LISTERS[seed as usize % crate::common::LISTERS.len()];
        let solver = tiler.solver().strategy(strategy);
        let mut listed =
            Vec::from_iter(solver.solutions().unwrap().map(|found| read(&tiler.tiling(&found.unwrap()))));
        listed.sort();
        assert!(listed.iter().eq(&tilings), "{context}");
        assert_eq!(solver.count().unwrap(), tilings.len() as u64, "{context}");
        let mut exported = Vec::new();
        tiler.model().export(Export::Dlx, &mut exported).unwrap();
        assert_eq!(
            Solver::new(&Model::from_dlx(exported).unwrap()).count().unwrap(),
            tilings.len() as u64,
            "{context}"
        );
        for (distinct, motions) in [(Distinct::All, 8), (Distinct::Rotations, 4)] {
            let (solver, classes) = (
                tiler.distinct_solver(distinct).strategy(strategy),
                case.classes(&tilings, motions, &symmetry),
            );
            assert_eq!(solver.count().unwrap(), classes as u64, "{distinct:?}, {context}");
            assert_eq!(solver.solutions().unwrap().count(), classes, "{distinct:?}, {context}");
        }
        let mut costs = Vec::from_iter(tilings.iter().map(|tiling| case.cost(tiling)));
        costs.sort_unstable();
        let best = tiler.solver().best(3).unwrap();
        assert!(
            best.iter().map(|found| tiler.model().total_cost(found)).eq(costs.into_iter().take(3)),
            "{context}"
        );

        let keys = ["wrap", "back", "apart = 's", "apart = 'c", "tatami", "fault-free", "board = 'a", "?/"];
        let more = ["spacing = 's", "spacing = 'c", "totals", "group", "overlap = true"];
        let keys = keys.into_iter().chain(more).chain(SYMMETRIES.map(|named| named.0));
        for key in keys.filter(|key| tilings.len() > 1 && case.text.contains(key)) {
            *seen.entry(key).or_default() += 1;
        }
    }
    assert!(seen.len() == 18 && seen.values().all(|&cases| cases > 5), "{seen:?}");
}

#[test]
fn collections_and_challenges_match_brute_force() {
    let mut made = 0;
    for Solved { case, tilings, tiler, context, .. } in (8000..9500).filter_map(solved) {
        let mut collections = BTreeMap::<Vec<u32>, u64>::new();
        for tiling in &tilings {
            let copies =
                (0..case.kinds.len()).map(|kind| tiling.iter().filter(|copy| copy.0 == kind).count() as u32);
            *collections.entry(copies.collect()).or_default() += 1;
        }
        let found = tiler.puzzle().collections(|solver| solver).map(Result::unwrap);
        let found =
            found.map(|own| (own.pieces.iter().map(|piece| piece.1).collect(), own.count.to_u64().unwrap()));
        assert!(found.eq(collections), "{context}");

        let extensions =
            |given: &Tiling| Vec::from_iter(tilings.iter().filter(|tiling| tiling.is_superset(given)));
        // It gives up where any piece that is lifted may stay out, which takes hundreds of tries.
        let can_lift = |tiling: &Tiling| {
            (tiling - &case.placed)
                .into_iter()
                .any(|copy| extensions(&(tiling - &Tiling::from([copy]))).len() == 1)
        };
        if tilings.len() < 100 && tilings.iter().any(can_lift) {
            let challenge = tiler.challenges(1).make(&tiler.solver()).expect(&context).unwrap();
            let given = read(&challenge.given);
            assert_eq!(extensions(&given), [&read(&challenge.solution)], "{context}");
            for copy in &given - &case.placed {
                assert!(extensions(&(&given - &Tiling::from([copy]))).len() > 1, "{context}");
            }
            made += 1;
        }
    }
    assert!(made > 100, "{made}");
}

#[test]
fn hints_match_brute_force() {
    let mut lifts = BTreeMap::<usize, usize>::new();
    for Solved { case, tilings, context, .. } in (9500..14000).filter_map(solved) {
        if !case.placed.is_empty() {
            continue;
        }
        // One copy of each kind goes on cells that must be covered, so the cleared board is the case's own.
        let rng = &mut Rng::with_seed(context.len() as u64);
        let (drawn, keys) = case.text.split_once("board = '").unwrap();
        let (board, keys) =
            keys.split_once('\'').map(|(board, rest)| (board, drawn.to_owned() + rest)).unwrap();
        let (mut marks, mut placed) = (Vec::from_iter(board.chars()), Tiling::new());
        for (kind, own) in case.kinds.iter().enumerate() {
            let index = |&(x, y): &Point| (y * (case.sides.0 + 1) + x) as usize;
            let free =
                own.placements.iter().filter(|cells| cells.iter().all(|point| marks[index(point)] == '.'));
            if let Some(cells) = rng.choice(Vec::from_iter(free)) {
                cells.iter().for_each(|point| marks[index(point)] = (b'a' + kind as u8).into());
                placed.insert((kind, cells.clone()));
            }
        }
        let text = format!("board = '{}'\n{keys}", String::from_iter(marks));
        let tiler = match Puzzle::from_toml(&text).and_then(|puzzle| puzzle.tiler()) {
            Err(error) if error.to_string().contains("which `spacing` forbids") => continue,
            tiler => tiler.expect(&text),
        };
        let fewest = tilings.iter().map(|tiling| (&placed - tiling).len()).min();
        let hint = tiler.hint(|solver| solver).unwrap();
        assert_eq!(hint.as_ref().map(|hint| hint.lift().len()), fewest, "{text}");
        let Some(hint) = hint else { continue };
        let copy = |piece: polycover::Placement| {
            ("abc".find(piece.name).unwrap(), piece.cells.iter().map(|cell| (cell.x, cell.y)).collect())
        };
        let mut kept = &placed - &hint.lift().map(copy).collect();
        assert_eq!(kept.len() + hint.lift().len(), placed.len(), "{text}");
        assert_eq!(hint.place().is_none(), tilings.contains(&kept), "{text}");
        assert!(hint.place().is_none_or(|piece| kept.insert(copy(piece))), "{text}");
        assert!(tilings.iter().any(|tiling| tiling.is_superset(&kept)), "{text}");
        *lifts.entry(hint.lift().len()).or_default() += 1;
    }
    assert!((0..3).all(|pieces| lifts[&pieces] > 20), "{lifts:?}");
}

#[test]
fn odds_and_conflicts_match_brute_force() {
    let (mut solvable, mut marked) = (0, 0);
    for Solved { case, tilings, tiler, context, .. } in (12_000..13_200).filter_map(solved) {
        let having = |has: &dyn Fn(&(usize, Shape)) -> bool| {
            tilings.iter().filter(|tiling| tiling.iter().any(has)).count() as u64
        };
        let odds = tiler.solver().odds().unwrap();
        let mut copies = case.placed.len() * tilings.len();
        for own in tiler.placement_odds(&odds) {
            let copy =
                ("abc".find(own.name).unwrap(), own.cells.iter().map(|cell| (cell.x, cell.y)).collect());
            assert_eq!(own.count, having(&|other| *other == copy), "{context}");
            copies += own.count.to_u64().unwrap() as usize;
        }
        assert_eq!(copies, tilings.iter().map(Tiling::len).sum::<usize>(), "{context}");
        let cells = tiler.cell_odds(&odds).unwrap_or_default();
        assert_eq!(cells.len(), if case.overlap { 0 } else { case.board.len() }, "{context}");
        for own in cells {
            let point = (own.cell.x, own.cell.y);
            assert_eq!(own.count, having(&|copy| copy.1.contains(&point)), "{context}");
            for (kind, (_, count)) in own.pieces.iter().enumerate() {
                assert_eq!(*count, having(&|copy| copy.0 == kind && copy.1.contains(&point)), "{context}");
            }
        }
        solvable += usize::from(tilings.len() > 1);

        let conflict = tiler.solver().conflict().unwrap();
        assert_eq!(conflict.is_some(), tilings.is_empty(), "{context}");
        let Some(conflict) = conflict else { continue };
        let model = tiler.model().clone();
        let cells = conflict.items().iter().filter(|&&item| model.item_name(item).starts_with('[')).count();
        let picture = polycover::Problem::from(tiler).conflict_picture(&conflict).unwrap().to_string();
        assert!(case.overlap || picture.matches('!').count() == cells, "{context}\n{picture}");
        marked += usize::from(cells > 1);
    }
    assert!(solvable > 100 && marked > 20, "{solvable} and {marked}");
}
