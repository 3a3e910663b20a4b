//! Random mixes of all the keys of a puzzle on squares, and of placed copies, against brute force that shares no code with them.

mod case;
mod random;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use polycover::{Cell, Distinct, Export, Model, Puzzle, Solver, Tiler};

use case::{Action, Case, NAMES, Point, Shape, Tiling};
use random::SYMMETRIES;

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
