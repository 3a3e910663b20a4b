//! A problem's moves as the tables that `kernel.wgsl` reads. Its structs say what each word is.

use foldhash::HashMap;

use crate::engine::frontier::fits::fit_table;
use crate::engine::frontier::key::Key;
use crate::engine::frontier::transitions::{Event, Move, Transitions};
use crate::model::matrix::{Item, Matrix};

/// A table that no key fits. The pages `PASS` and [`DEAD`] have it.
const NO_FITS: u32 = 0;
/// The page of a position with no moves.
const DEAD: u32 = 1;
/// The most positions that the kernel slides a window by at once.
const MOST_REACH: u32 = 31;

pub(super) struct Program {
    pub positions: Vec<u32>,
    pub pages: Vec<u32>,
    pub moves: Vec<u32>,
    pub tables: Vec<u64>,
    pub window: [u32; 4],
    pub end: u32,
    /// No search has more nodes on its stack.
    pub depth: u32,
    pub is_wide: bool,
    pub has_counters: bool,
}

/// A key of one word or two, as the kernel has it.
pub(super) fn halves<const N: usize>(key: Key<N>) -> [u32; 4] {
    std::array::from_fn(|half| key.0.get(half / 2).map_or(0, |word| (word >> (32 * (half % 2))) as u32))
}

impl Program {
    /// `None` if one of its tables would take more than so many bytes.
    pub fn new<const N: usize>(
        matrix: &Matrix,
        transitions: &Transitions<N>,
        most_bytes: usize,
    ) -> Option<Self> {
        let end = transitions.end();
        let mut program = Self {
            positions: Vec::new(),
            pages: [[0, NO_FITS, 0]; 2].concat(),
            // The move of the page `PASS`.
            moves: vec![0; 16],
            tables: vec![0; 8 * N * 256],
            window: halves(transitions.window()),
            end,
            depth: most_moves(matrix, end),
            is_wide: N > 1,
            has_counters: transitions.has_counters(),
        };
        let mut known = HashMap::default();
        for position in 0..=end {
            let pages = transitions.pages(position);
            let first = if pages.is_empty() { DEAD } else { program.pages.len() as u32 / 3 };
            program.add_position::<N>(first, transitions.to_event(position), transitions.events(position));
            for page in pages.clone() {
                let moves = transitions.moves_on(page);
                let place = *known.entry(moves).or_insert_with(|| program.add_moves(moves));
                program.pages.extend([place.0, place.1, u32::from(page + 1 < pages.end)]);
                if size_of_val(&program.tables[..]).max(size_of_val(&program.positions[..])) > most_bytes {
                    return None;
                }
            }
        }
        Some(program)
    }

    fn add_position<const N: usize>(&mut self, page: u32, to_event: u32, events: &[Event]) {
        let all = |bits: fn(&Event) -> u64| {
            halves(events.iter().map(|event| Key::<N>::with(event.bit, bits(event))).fold(Key::ZERO, Key::or))
        };
        // A counter's value is below its top bit, and reaches that with the bias just if it is enough.
        fn top(event: &Event) -> u64 {
            if event.least == 0 { 0 } else { event.mask / 2 + 1 }
        }
        self.positions.extend([page, to_event.min(MOST_REACH), u32::from(!events.is_empty()), 0]);
        self.positions.extend(all(|event| top(event).saturating_sub(event.least)));
        self.positions.extend(all(top));
        self.positions.extend(all(|event| event.joins.into()));
        self.positions.extend(all(|event| event.mask));
    }

    /// Returns where they begin, and where their fit tables do.
    fn add_moves<const N: usize>(&mut self, moves: &[Move<N>]) -> (u32, u32) {
        let place = (self.moves.len() as u32 / 16, self.tables.len() as u32);
        for step in moves {
            self.moves.extend([step.set, step.added, step.bias, step.guard].into_iter().flat_map(halves));
        }
        let all = u64::MAX >> (64 - moves.len());
        for byte in 0..8 * N {
            let table = fit_table(moves.iter().map(|step| step.barred.byte(byte) as u8));
            self.tables.extend(table.map(|fits| fits & all));
        }
        place
    }
}

/// The most moves in a solution. A position that is no exact item takes one, and any other move covers some exact items.
fn most_moves(matrix: &Matrix, positions: u32) -> u32 {
    let is_exact = |item: &Item| *item == Item::EXACT;
    let exact = matrix.items.iter().filter(|item| is_exact(item)).count() as u32;
    let covered = matrix
        .options()
        .map(|option| option.iter().filter(|entry| is_exact(&matrix.items[entry.item()])).count());
    let fewest = covered.filter(|&covered| covered > 0).min().unwrap_or(1) as u32;
    exact / fewest + positions - exact
}
