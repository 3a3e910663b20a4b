//! How hard a challenge is. The search is its own, so that the measure follows no engine.

use super::encoding::Encoding;

const MOST: u64 = 100_000;

/// See [`Challenge::difficulty`](crate::Challenge::difficulty). `given` are options of the model.
pub(super) fn difficulty(encoding: &Encoding, given: &[usize]) -> u64 {
    let (matrix, lattice) = (encoding.model.matrix(), encoding.layout.free.lattice);
    let weights = |option: u32| matrix.option(option).iter().map(|entry| (entry.item(), entry.mark.max(1)));
    let mut covers = vec![0; matrix.items.len()];
    given.iter().flat_map(|&option| weights(option as u32)).for_each(|(item, weight)| covers[item] += weight);
    let cell_of = |item: usize| Some((item, lattice.reading_order(encoding.item_cell(item)?)));
    let cells = Vec::from_iter((0..covers.len()).map_while(cell_of));

    // A level has the options that still fit, and those of its cell that are yet to be tried.
    let level = |live: &[u32], covers: &[u32]| {
        let fits = |(item, weight): (usize, u32)| covers[item] + weight <= matrix.items[item].bounds().1;
        let live = Vec::from_iter(live.iter().copied().filter(|&option| weights(option).all(fits)));
        let (mut ways, mut offered) = (vec![0; covers.len()], vec![0; covers.len()]);
        for (item, weight) in live.iter().flat_map(|&option| weights(option)) {
            (ways[item], offered[item]) = (ways[item] + 1, offered[item] + weight);
        }
        // A total bounds its line's empty cells from below too, and the search backs up once too few are left.
        let is_short = |item: usize| covers[item] + offered[item] < matrix.items[item].need();
        if encoding.layout.puzzle.has_totals() && (cells.len()..covers.len()).any(is_short) {
            return (live, Vec::new());
        }
        let open = cells.iter().filter(|cell| covers[cell.0] < matrix.items[cell.0].need());
        let cell = open.min_by_key(|cell| (ways[cell.0], cell.1)).map(|cell| cell.0);
        let untried = Vec::from_iter(
            live.iter().copied().filter(|&option| weights(option).any(|(item, _)| Some(item) == cell)),
        );
        (live, untried)
    };
    let mut levels = vec![level(&Vec::from_iter(0..matrix.option_count() as u32), &covers)];
    let mut path = Vec::new();
    let mut tried = 0;
    while tried < MOST
        && let Some((live, untried)) = levels.last_mut()
    {
        if let Some(option) = untried.pop() {
            tried += 1;
            weights(option).for_each(|(item, weight)| covers[item] += weight);
            path.push(option);
            let next = level(live, &covers);
            levels.push(next);
        } else {
            levels.pop();
            path.pop().into_iter().flat_map(weights).for_each(|(item, weight)| covers[item] -= weight);
        }
    }
    tried
}
