//! Seeded problems with the structures that presolve, the refuters and the finders look for.

use fastrand::Rng;

use crate::model::matrix::{Entry, Item, Matrix, NO_COLOUR};

/// So many different items below a bound.
fn some(rng: &mut Rng, count: usize, below: usize) -> Vec<u32> {
    rng.choose_multiple(0..below as u32, count)
}

fn plain(matrix: &Matrix, item: u32) -> Entry {
    Entry { item, mark: if matrix.items[item as usize].is_primary() { 1 } else { NO_COLOUR } }
}

/// Options of one or two items.
fn graph(rng: &mut Rng) -> Matrix {
    let kinds = [Item::Secondary, Item::Primary { lo: 0, hi: 1 }];
    let item = |_| kinds.get(rng.usize(..14)).copied().unwrap_or(Item::EXACT);
    let mut matrix = Matrix::new((0..11).map(item).collect());
    matrix.items.truncate(rng.usize(6..12));
    for _ in 0..rng.usize(8..19) {
        let length = if rng.u32(..25) == 0 { 1 } else { 2 };
        let option = Vec::from_iter(
            some(rng, length, matrix.items.len()).into_iter().map(|item| plain(&matrix, item)),
        );
        matrix.push(option);
    }
    matrix
}

/// Pieces, some of them alike, in cells that they nearly fill.
fn packing(rng: &mut Rng) -> Matrix {
    let cells = rng.usize(6..10);
    let cell = [Item::Secondary, Item::Secondary, Item::EXACT][rng.usize(..3)];
    let mut matrix = Matrix::new(vec![cell; cells]);
    for _ in 0..2 {
        let size = rng.usize(1..4);
        let places = Vec::from_iter((0..rng.usize(3..6)).map(|_| some(rng, size, cells)));
        for _ in 0..rng.usize(1..3) {
            let piece = matrix.items.len() as u32;
            let kinds = [Item::Secondary, Item::Primary { lo: 0, hi: 1 }, Item::Primary { lo: 1, hi: 2 }];
            matrix.items.push(kinds.get(rng.usize(..8)).copied().unwrap_or(Item::EXACT));
            for place in &places {
                let option = Vec::from_iter(place.iter().chain([&piece]).map(|&item| plain(&matrix, item)));
                matrix.push(option);
            }
        }
    }
    matrix
}

/// Short options on exact items, with colours and bounds.
fn tangle(rng: &mut Rng, has_weights: bool) -> Matrix {
    let exact = rng.usize(5..10);
    let mut matrix = Matrix::new(vec![Item::EXACT; exact]);
    let lo = rng.u32(0..4);
    matrix.items.extend([Item::Secondary, Item::Secondary, Item::Primary { lo, hi: lo + rng.u32(0..3) }]);
    for _ in 0..rng.usize(15..30) {
        let length = rng.usize(1..4).max(rng.usize(1..3));
        let mut option = Vec::from_iter(some(rng, length, exact).into_iter().map(Entry::once));
        let marks = [rng.u32(0..4), rng.u32(1..3), if has_weights { rng.u32(1..3) } else { 1 }];
        let extras = (exact as u32..).zip(marks).map(|(item, mark)| Entry { item, mark });
        option.extend(extras.filter(|_| rng.bool()));
        matrix.push(option);
    }
    matrix
}

/// Seeds take turns at graphs, packings and problems that take some search.
pub(crate) fn structured_matrix(seed: u64) -> Matrix {
    let rng = &mut Rng::with_seed(seed);
    match seed % 4 {
        0 => graph(rng),
        1 => packing(rng),
        kind => tangle(rng, kind == 3),
    }
}

/// A problem too large for an oracle, with colours and bounds, and one solution hidden among options like its own.
pub(crate) fn planted_matrix(seed: u64, chosen: usize) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let [exact, coloured, counted] = [3 * chosen, chosen / 2, chosen / 4];
    let colours = Vec::from_iter((0..coloured).map(|_| rng.u32(1..4)));
    let mut counts = vec![0; counted];
    let mut options = Vec::new();
    for number in 0..4 * chosen {
        let is_planted = number < chosen;
        let items = if is_planted {
            Vec::from_iter(3 * number as u32..3 * number as u32 + 3)
        } else {
            some(&mut rng, 3, exact)
        };
        let mut option = Vec::from_iter(items.into_iter().map(Entry::once));
        let (painted, counter) = (rng.usize(..coloured), rng.usize(..counted));
        let colour = if is_planted { colours[painted] } else { rng.u32(0..4) };
        option.extend([
            Entry { item: (exact + painted) as u32, mark: colour },
            Entry::once((exact + coloured + counter) as u32),
        ]);
        counts[counter] += u32::from(is_planted);
        options.push(option);
    }
    let counters = counts
        .into_iter()
        .map(|count| Item::Primary { lo: count - count.min(rng.u32(..2)), hi: count + rng.u32(..2) });
    let items = [vec![Item::EXACT; exact], vec![Item::Secondary; coloured], counters.collect()];
    let mut matrix = Matrix::new(items.concat());
    rng.shuffle(&mut options);
    options.into_iter().for_each(|option| matrix.push(option));
    matrix
}

/// Tables of colours, as in a word grid: each option has one exact item, and colours for that item's own few secondary ones.
pub(crate) fn table_matrix(seed: u64) -> Matrix {
    let mut rng = Rng::with_seed(seed);
    let (tables, variables, values) = (rng.usize(1..6), rng.usize(2..7), rng.u32(1..4));
    let mut matrix = Matrix::new([vec![Item::EXACT; tables], vec![Item::Secondary; variables + 4]].concat());
    let mut options = Vec::new();
    for table in 0..tables as u32 {
        let arity = rng.usize(..4);
        let scope = some(&mut rng, arity, variables);
        for _ in 0..rng.usize(1..9) {
            let mut option = Vec::from_iter(
                scope.iter().map(|own| Entry { item: tables as u32 + own, mark: rng.u32(1..=values) }),
            );
            // The last four items come and go, with a colour or without.
            let side = Entry { item: (tables + variables + rng.usize(..4)) as u32, mark: rng.u32(..3) };
            option.extend([Entry::once(table)].into_iter().chain(rng.bool().then_some(side)));
            rng.shuffle(&mut option);
            options.push(option);
        }
    }
    rng.shuffle(&mut options);
    options.into_iter().for_each(|option| matrix.push(option));
    matrix
}

/// A word in each row and column of a square, from so many made-up ones.
pub(crate) fn word_square(side: u32, words: usize, letters: u32) -> Matrix {
    let mut rng = Rng::with_seed(1);
    let mut letter = || 1 + rng.u32(..letters).min(rng.u32(..letters));
    let words = Vec::from_iter((0..words).map(|_| Vec::from_iter((0..side).map(|_| letter()))));
    let mut matrix = Matrix::new(
        [vec![Item::EXACT; 2 * side as usize], vec![Item::Secondary; (side * side) as usize + words.len()]]
            .concat(),
    );
    for (line, (number, word)) in
        (0..2 * side).flat_map(|line| (0..).zip(&words).map(move |word| (line, word)))
    {
        let cell = |place: u32| {
            2 * side + if line < side { line * side + place } else { place * side + line - side }
        };
        let own = [Entry::once(line), Entry { item: 2 * side + side * side + number, mark: NO_COLOUR }];
        matrix.push((0..).zip(word).map(|(place, &mark)| Entry { item: cell(place), mark }).chain(own));
    }
    matrix
}
