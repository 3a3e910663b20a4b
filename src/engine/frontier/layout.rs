//! Where each item lives in a key.
//!
//! A key's low bits are a *window* that slides along the exact items: bit `k` says that the item
//! `k` positions ahead is covered. Any other item, and an exact one that is touched from further
//! back than the window reaches, has a *field* for as long as it is in play.

use std::collections::BTreeSet;

use crate::engine::roles::Unsuited;
use crate::model::matrix::{Entry, Item, Matrix};
use crate::model::pairs::Pairs;
use crate::sort;

/// The widest key.
const MOST_BITS: u32 = 1024;

/// Evaluates `$body` with `$words` as a constant: the words in a key, if it needs so many.
macro_rules! with_words {
    ($needed:expr, $words:ident => $body:expr) => {
        match $needed {
            // Each width adds a twentieth to the web page, so that has only two.
            #[cfg(not(target_family = "wasm"))]
            1 => with_words!(@ $words = 1, $body),
            #[cfg(not(target_family = "wasm"))]
            3 | 4 => with_words!(@ $words = 4, $body),
            ..=2 => with_words!(@ $words = 2, $body),
            _ => with_words!(@ $words = 16, $body),
        }
    };
    (@ $words:ident = $count:literal, $body:expr) => {{
        const $words: usize = $count;
        $body
    }};
}
pub(super) use with_words;

/// A step of the order, at which exactly one move is made unless its item is already covered.
pub(super) struct Position {
    /// An exact item, or `None` for the choice whether to take one option that has no exact item.
    pub item: Option<u32>,
    /// The options that begin here.
    pub options: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// No choice of options can break its bounds.
    Idle,
    /// Covered at most once.
    Once,
    /// Covered any number of times, but at least once.
    Some,
    /// A count, under a guard bit that is reached by passing `hi`.
    Counter { hi: u32 },
    /// A code for its colour; see [`StateLayout::code`].
    Colour,
}

/// An item's place in a key.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub role: Role,
    pub width: u32,
    /// The first position whose options have the item, and the one before which it is settled.
    pub from: u32,
    pub until: u32,
    /// An exact item's own position.
    pub position: Option<u32>,
    /// Where its bits begin, unless it lives in the window or needs none.
    pub bit: Option<u32>,
    /// Options have it at many positions, and it is in play until near the last of them, as a piece is.
    pub is_hub: bool,
}

pub(super) struct StateLayout {
    pub(super) positions: Vec<Position>,
    pub(super) fields: Vec<Field>,
    pub(super) window: u32,
    bits: u32,
    /// Numbered in the order of the positions. Saved sweeps depend on that.
    colours: Pairs,
}

impl StateLayout {
    /// `rank` orders the items. The matrix must be a residual one. Fails if a key would be too wide.
    pub fn new(matrix: &Matrix, rank: impl Fn(u32) -> u32) -> Result<Self, Unsuited> {
        Self::with_window(matrix, rank, None)
    }

    /// A layout whose window has this width, if one is given.
    pub fn with_window(
        matrix: &Matrix,
        rank: impl Fn(u32) -> u32,
        window: Option<u32>,
    ) -> Result<Self, Unsuited> {
        let positions = positions(matrix, rank);
        let entries =
            positions.iter().flat_map(|position| &position.options).flat_map(|&option| matrix.option(option));
        let colours = Pairs::new(entries.copied().filter(|&entry| matrix.is_coloured(entry)));
        let fields = fields(matrix, &positions, &colours);
        let mut layout = Self { positions, fields, window: 0, bits: 0, colours };
        let window = window.unwrap_or_else(|| layout.best_window()).clamp(1, MOST_BITS);
        if layout.allocate(window) <= MOST_BITS {
            Ok(layout)
        } else {
            Err(Unsuited(format!("the problem's frontier needs more than {MOST_BITS} bits")))
        }
    }

    /// The one with the fewest words; then the widest that has no hub, since fields cost more to keep up.
    fn best_window(&mut self) -> u32 {
        let local = self.fields.iter().filter(|field| !field.is_hub);
        let reaches = local.filter_map(|field| Some(field.position? - field.from + 1));
        let mut windows: Vec<u32> = reaches.filter(|&reach| reach <= MOST_BITS).chain([1]).collect();
        windows.sort_unstable();
        windows.reverse();
        windows.dedup();
        let mut best = (u32::MAX, 1);
        for &window in windows.iter().step_by(1 + windows.len() * self.fields.len() / 200_000) {
            let words = self.allocate(window).div_ceil(64).next_power_of_two();
            if words < best.0 {
                best = (words, window);
            }
            if words == 1 {
                break;
            }
        }
        best.1
    }

    pub fn words(&self) -> usize {
        self.bits.div_ceil(64) as usize
    }

    /// Numbers that differ whenever the meaning of a key does. The first is the version of that meaning.
    pub fn signature(&self) -> impl Iterator<Item = u64> {
        let first = |position: &Position| {
            [
                position.item.map_or(u64::MAX, u64::from),
                position.options.first().map_or(u64::MAX, |&option| option.into()),
            ]
        };
        let field = |field: &Field| [field.bit.map_or(u64::MAX, u64::from), field.width.into()];
        [1, self.window.into(), self.bits.into()]
            .into_iter()
            .chain(self.positions.iter().flat_map(first))
            .chain(self.fields.iter().flat_map(field))
    }

    /// The bits that an entry sets in its item's colour field. All codes of a field have equally
    /// many, so a colour fits just when the field has no bit outside its code.
    pub(super) fn code(&self, entry: Entry) -> Option<u64> {
        Some(nth_half(self.fields[entry.item()].width.into(), self.colours.rank(entry)? as u64))
    }

    /// Gives out fields above a window, reusing those of settled items. Returns the bits used.
    fn allocate(&mut self, window: u32) -> u32 {
        let mut wanting = Vec::new();
        for (item, field) in self.fields.iter_mut().enumerate() {
            field.bit = None;
            if field.role != Role::Idle
                && field.position.is_none_or(|position| position - field.from >= window)
            {
                wanting.push((field.from, item));
            }
        }
        sort::by_key(&mut wanting, |wanting| wanting.0);
        // By width and by the position from which they are free.
        let mut spare = BTreeSet::<(u32, u32, u32)>::new();
        (self.window, self.bits) = (window, window);
        for (from, item) in wanting {
            let Field { width, until, .. } = self.fields[item];
            let free = spare.range((width, 0, 0)..=(width, from, u32::MAX)).next().copied();
            let bit = free.and_then(|field| spare.take(&field).map(|field| field.2)).unwrap_or_else(|| {
                let bit =
                    if self.bits % 64 + width > 64 { self.bits.next_multiple_of(64) } else { self.bits };
                self.bits = bit + width;
                bit
            });
            if self.bits > MOST_BITS {
                break;
            }
            spare.insert((width, until, bit));
            self.fields[item].bit = Some(bit);
        }
        self.bits
    }
}

fn positions(matrix: &Matrix, rank: impl Fn(u32) -> u32) -> Vec<Position> {
    let is_exact = |item: &u32| matrix.items[*item as usize] == Item::EXACT;
    let mut begun = vec![Vec::new(); matrix.items.len()];
    let mut positions = Vec::new();
    for (option, entries) in (0..).zip(matrix.options()) {
        let items = || entries.iter().map(|entry| entry.item);
        match items().filter(is_exact).min_by_key(|&item| rank(item)) {
            Some(item) => begun[item as usize].push(option),
            None => {
                positions.push((items().map(&rank).min(), Position { item: None, options: vec![option] }))
            }
        }
    }
    let exact = (0..).zip(begun).filter(|(item, _)| is_exact(item));
    positions.extend(exact.map(|(item, options)| (Some(rank(item)), Position { item: Some(item), options })));
    sort::by_key(&mut positions, |position| position.0);
    positions.into_iter().map(|position| position.1).collect()
}

fn fields(matrix: &Matrix, positions: &[Position], colours: &Pairs) -> Vec<Field> {
    let blank = Field {
        role: Role::Once,
        width: 1,
        from: u32::MAX,
        until: 0,
        position: None,
        bit: None,
        is_hub: false,
    };
    let mut fields = vec![blank; matrix.items.len()];
    // The positions whose options have each item.
    let mut spreads = vec![0; fields.len()];
    // For a primary item, the sum of its weights; for a secondary one, its colours.
    let mut totals: Vec<u64> = (0..fields.len()).map(|item| colours.count(item) as u64).collect();
    for (index, position) in (0..).zip(positions) {
        for &entry in position.options.iter().flat_map(|&option| matrix.option(option)) {
            let (field, total) = (&mut fields[entry.item()], &mut totals[entry.item()]);
            spreads[entry.item()] += u32::from(field.until <= index);
            (field.from, field.until) = (field.from.min(index), index + 1);
            if matrix.is_primary(entry) {
                *total += u64::from(entry.mark);
            }
        }
        if let Some(item) = position.item {
            let field = &mut fields[item as usize];
            (field.position, field.until) = (Some(index), index);
        }
    }
    let busy = positions.iter().rposition(|position| !position.options.is_empty()).unwrap_or(0) as u32;
    for (field, spread) in fields.iter_mut().zip(spreads) {
        let is_late = field.position.map_or(4 * field.until > 3 * busy, |position| position > busy);
        field.is_hub = is_late && 4 * spread > busy && 2 * (field.until - field.from) > busy;
    }
    for ((field, &item), total) in fields.iter_mut().zip(&matrix.items).zip(totals) {
        (field.role, field.width) = match item {
            Item::EXACT => (Role::Once, 1),
            Item::Secondary if total == 0 => (Role::Once, 1),
            Item::Secondary => {
                (Role::Colour, (2..).find(|&width| choose(width, width / 2) >= total).unwrap_or(64) as u32)
            }
            Item::Primary { lo: 0, hi } if u64::from(hi) >= total => (Role::Idle, 0),
            Item::Primary { lo: 1, hi } if u64::from(hi) >= total => (Role::Some, 1),
            Item::Primary { hi: 1, .. } => (Role::Once, 1),
            Item::Primary { hi, .. } => {
                let hi = u64::from(hi).min(total);
                (Role::Counter { hi: hi as u32 }, hi.ilog2() + 2)
            }
        };
    }
    fields
}

fn choose(n: u64, k: u64) -> u64 {
    (0..k).fold(1, |ways, i| ways * n.saturating_sub(i) / (i + 1))
}

/// The `index`th word of `width` bits that has half of them set.
fn nth_half(width: u64, mut index: u64) -> u64 {
    let mut word = 0u64;
    for bit in (0..width).rev() {
        let wanted = width / 2 - u64::from(word.count_ones());
        if wanted > 0 && index >= choose(bit, wanted) {
            index -= choose(bit, wanted);
            word |= 1 << bit;
        }
    }
    word
}
