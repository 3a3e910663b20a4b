//! How hard a challenge is. The search is its own, so that the measure follows no engine.

use super::encoding::Encoding;

const MOST: u64 = 100_000;

/// See [`Challenge::difficulty`](crate::Challenge::difficulty).
pub(super) fn difficulty(encoding: &Encoding, given: &[usize]) -> u64 {
    let (matrix, free) = (encoding.model.matrix(), &encoding.layout.free);
    let mut room = Vec::from_iter(matrix.items.iter().map(|item| item.bounds().1));
    let items = |option: u32| matrix.option(option).iter().map(|entry| entry.item());
    given.iter().flat_map(|&option| items(option as u32)).for_each(|item| room[item] -= 1);

    // A level has the options that still fit, and those of its cell that are yet to be tried.
    let level = |live: &[u32], room: &[u32]| {
        let live =
            Vec::from_iter(live.iter().copied().filter(|&option| items(option).all(|item| room[item] > 0)));
        let mut ways = vec![0; room.len()];
        live.iter().flat_map(|&option| items(option)).for_each(|item| ways[item] += 1);
        let open = (0..free.len()).filter(|&cell| room[cell] > 0);
        let cell = open.min_by_key(|&cell| (ways[cell], free.lattice.reading_order(free.cell(cell as u32))));
        let untried = Vec::from_iter(
            live.iter().copied().filter(|&option| items(option).any(|item| Some(item) == cell)),
        );
        (live, untried)
    };
    let mut levels = vec![level(&Vec::from_iter(0..matrix.option_count() as u32), &room)];
    let mut path = Vec::new();
    let mut tried = 0;
    while tried < MOST
        && let Some((live, untried)) = levels.last_mut()
    {
        if let Some(option) = untried.pop() {
            tried += 1;
            items(option).for_each(|item| room[item] -= 1);
            path.push(option);
            let next = level(live, &room);
            levels.push(next);
        } else {
            levels.pop();
            path.pop().into_iter().flat_map(items).for_each(|item| room[item] += 1);
        }
    }
    tried
}
