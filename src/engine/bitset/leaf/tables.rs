//! The top-left solver's tables for one order of the items.

use crate::engine::frontier::{FitTable, fit_table};
use crate::model::matrix::{Item, Matrix};

/// A key has a bit for each item, and one that is always set after those of the exact items.
pub(super) const KEY_BITS: usize = 128;
pub(super) const KEY_BYTES: usize = KEY_BITS / 8;
/// The moves on a page. Each position has a page of its own number, and may have further ones.
pub(super) const MOVES: usize = 64;
pub(super) const PAGES: usize = 256;
/// The most pages at one position.
pub(super) const CHAIN: usize = 4;
/// The numbers of look-ups for which the search is compiled.
const LOOKUPS: [u8; 6] = [4, 5, 6, 7, 8, 12];

/// A few values of a byte are far commoner than the rest. A line of the cache between the tables keeps those out of the same sets.
#[repr(C)]
pub(super) struct Spaced {
    pub table: FitTable,
    _line: [u64; 8],
}

pub(super) struct Tables {
    /// The position of a solution.
    pub end: usize,
    /// For each option, its move: [`MOVES`] times its page, plus its place there.
    pub moves: Vec<u16>,
    /// For each move, its items and its option.
    pub items: Vec<u128>,
    pub options: Vec<u32>,
    /// For each page, the next one at its position, or 0.
    pub next: [u8; PAGES],
    /// No position from this one on has a further page.
    pub unchained: usize,
    /// For each page, the items of its moves, and the bytes of a key in which earlier moves can cover those.
    pub reached: Vec<u128>,
    pub bytes: Box<[[u8; KEY_BYTES]; PAGES]>,
    /// For each page, a table of the moves that fit for each of those bytes, and room for as many as the first position takes.
    pub fits: Vec<Spaced>,
    /// For each position, which of [`LOOKUPS`] is enough from there on.
    pub lookups: Vec<u8>,
}

/// The pages at a position.
pub(super) fn pages(next: &[u8; PAGES], position: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(position), |&page| Some(next[page].into()).filter(|&next| next != 0))
}

fn used_bytes(items: u128) -> impl Iterator<Item = u8> {
    (0..).zip(items.to_le_bytes()).filter(|byte| byte.1 != 0).map(|byte| byte.0)
}

impl Tables {
    /// `order` has the exact items first. `None` if some position has too many moves, or reaches too many items.
    pub fn new(matrix: &Matrix, order: &[usize]) -> Option<Self> {
        let end = matrix.items.iter().filter(|&&item| item == Item::EXACT).count();
        let mut bits = vec![0u128; order.len()];
        for (rank, &item) in order.iter().enumerate() {
            bits[item] = 1 << (rank + usize::from(rank >= end));
        }
        let (mut items, mut options) = (vec![0; MOVES * PAGES], vec![0; MOVES * PAGES]);
        let (mut moves, mut sizes, mut next, mut reached) =
            (Vec::new(), vec![0; end + 1], [0; PAGES], vec![0; PAGES]);
        for (option, entries) in (0..).zip(matrix.options()) {
            let own = entries.iter().fold(0, |own, entry| own | bits[entry.item()]);
            let mut page = own.trailing_zeros() as usize;
            for _ in 1..CHAIN {
                if sizes[page] == MOVES {
                    if next[page] == 0 {
                        next[page] = u8::try_from(sizes.len()).ok()?;
                        sizes.push(0);
                    }
                    page = next[page].into();
                }
            }
            let made = MOVES * page + Some(sizes[page]).filter(|&size| size < MOVES)?;
            sizes[page] += 1;
            reached[page] |= own & (own - 1);
            (items[made], options[made]) = (own, option);
            moves.push(made as u16);
        }

        // What is covered before the search begins is in no open move, so only earlier moves can bar one.
        let (mut barring, mut earlier) = (vec![0; PAGES], 0);
        for position in 0..end {
            pages(&next, position).for_each(|page| barring[page] = reached[page] & earlier);
            earlier = pages(&next, position).fold(earlier, |earlier, page| earlier | reached[page]);
        }
        let mut lookups = vec![LOOKUPS[0]; end + 1];
        for position in (0..end).rev() {
            let needs = pages(&next, position).map(|page| used_bytes(barring[page]).count() as u8);
            let need = needs.fold(lookups[position + 1], u8::max);
            lookups[position] = LOOKUPS.into_iter().find(|&lookups| lookups >= need)?;
        }
        let unchained = next[..end].iter().rposition(|&next| next != 0).map_or(0, |last| last + 1);
        let stride = usize::from(lookups[0]);
        let (mut bytes, mut fits) =
            (Box::new([[0; KEY_BYTES]; PAGES]), Vec::with_capacity(stride * sizes.len()));
        for (page, &size) in sizes.iter().enumerate() {
            bytes[page].iter_mut().zip(used_bytes(barring[page])).for_each(|(place, byte)| *place = byte);
            let barred = items[MOVES * page..][..size].iter().map(|own| (own & barring[page]).to_le_bytes());
            // A key has the complement of the covered items.
            let table = |&byte: &u8| {
                let mut table = fit_table(barred.clone().map(|key| key[usize::from(byte)]));
                table.reverse();
                Spaced { table, _line: [0; 8] }
            };
            fits.extend(bytes[page][..stride].iter().map(table));
        }
        Some(Self { end, moves, items, options, next, unchained, reached, bytes, fits, lookups })
    }

    /// The key of a node with these open options.
    pub fn key(&self, open: &[u32]) -> u128 {
        let items = |&option: &u32| self.items[self.moves[option as usize] as usize];
        open.iter().map(items).fold(1 << self.end, |all, own| all | own)
    }
}
