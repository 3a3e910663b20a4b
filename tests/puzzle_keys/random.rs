//! Seeded cases, each with the text of its puzzle file.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::case::{Case, Kind, NAMES, Point, Shape, Tiling, covered};

pub const SYMMETRIES: [(&str, usize); 5] =
    [("half-turn", 2), ("quarter-turn", 1), ("left-right", 4), ("top-bottom", 6), ("diagonal", 7)];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

impl Case {
    pub fn random(seed: u64) -> Self {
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
    pub fn add_totals(&mut self, rng: &mut Rng, tiling: &Tiling) {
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
}
