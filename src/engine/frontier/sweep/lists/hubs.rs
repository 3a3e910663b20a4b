//! A key in two parts: the *hubs*, such as how often each piece is used, and the *outline*, which is all the rest.
//!
//! An *entry* is one word. Its low bits are an *index*, in which each hub is a digit, the one with the lowest bits in a
//! key least. A count is above that. Saved sweeps depend on this.
//!
//! A *shortage* is that a hub has no room for so many more covers. An entry's shortages, as bits, say which moves fit it.

use crate::engine::frontier::key::Key;
use crate::engine::frontier::layout::{Field, Role, StateLayout};
use crate::engine::frontier::transitions::{Move, Transitions};

pub(in crate::engine::frontier::sweep) const INDEX_BITS: u32 = 20;
pub(in crate::engine::frontier::sweep) const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;

pub(in crate::engine::frontier::sweep) fn sort_by_index(entries: &mut [u64]) {
    entries.iter_mut().for_each(|entry| *entry = entry.rotate_right(INDEX_BITS));
    entries.sort_unstable();
    entries.iter_mut().for_each(|entry| *entry = entry.rotate_left(INDEX_BITS));
}
/// A shortage that no entry has.
pub(super) const NEVER: u32 = 1 << 31;

/// What a [`Move`] does to an entry.
#[derive(Clone, Copy, Default)]
pub(in crate::engine::frontier::sweep) struct Effect {
    /// The shortages that bar it, and those that any entry has after it.
    pub barred: u32,
    pub caused: u32,
    /// What it adds to the index.
    pub added: u32,
}

#[derive(Clone, Copy)]
struct Digit {
    /// Its field in a key.
    bit: u32,
    width: u32,
    radix: u32,
    stride: u32,
}

impl Digit {
    fn of(self, index: u32) -> u32 {
        index / self.stride % self.radix
    }

    fn covers<const N: usize>(self, step: &Move<N>) -> u32 {
        step.set.or(step.added).field(self.bit, self.width) as u32
    }
}

/// Hubs of one bit that are next to each other in a key. So are their shortages.
struct Span {
    bit: u32,
    shortage: u32,
    width: u32,
}

pub(in crate::engine::frontier::sweep) struct Hubs<const N: usize> {
    /// Their bits in a key.
    pub mask: Key<N>,
    /// The first position at which one is settled. States from there on have whole keys.
    pub tail: u32,
    /// The number of indices.
    pub indices: u32,
    /// By [`Transitions::number`].
    pub effects: Vec<Effect>,
    digits: Vec<Digit>,
    spans: Vec<Span>,
    /// The shortages of an index's low digits, and of its high ones. Two small tables stay in the cache.
    low: Vec<u32>,
    high: Vec<u32>,
    /// 2^40 over the length of `low`, rounded up, which divides any index exactly.
    reciprocal: u64,
}

/// The values that a field can have, if it can be a digit.
fn radix(field: &Field) -> Option<u32> {
    match field.role {
        Role::Once => Some(2),
        Role::Counter { hi } => hi.checked_add(1),
        _ => None,
    }
}

fn field_mask<const N: usize>(bit: u32, width: u32) -> Key<N> {
    Key::with(bit, (1 << width) - 1)
}

impl<const N: usize> Hubs<N> {
    /// The bits of as many hubs as have no more than so many indices. No other item may ever use those bits.
    pub fn choose(layout: &StateLayout, most_indices: usize) -> Key<N> {
        let mut users = vec![0; 64 * N];
        layout.fields.iter().filter_map(|field| field.bit).for_each(|bit| users[bit as usize] += 1);
        let mut spare = most_indices.min(1 << INDEX_BITS) as u32;
        let mut mask = Key::ZERO;
        for field in layout.fields.iter().filter(|field| field.is_hub) {
            if let Some((bit, radix)) = field.bit.zip(radix(field))
                && users[bit as usize] == 1
                && radix <= spare
            {
                spare /= radix;
                mask = mask.or(field_mask(bit, field.width));
            }
        }
        mask
    }

    /// `None` unless the mask is of whole fields that an index has room for.
    pub fn new(layout: &StateLayout, transitions: &Transitions<N>, mask: Key<N>) -> Option<Self> {
        let fields = layout.fields.iter().filter_map(|field| Some((field.bit?, field)));
        let mut fields =
            Vec::from_iter(fields.filter(|&(bit, field)| mask.meets(field_mask(bit, field.width))));
        crate::sort::by_key(&mut fields, |field| field.0);
        let tail = fields.iter().map(|field| field.1.until).min()?;
        let (mut digits, mut indices) = (Vec::new(), 1u32);
        for &(bit, field) in &fields {
            digits.push(Digit { bit, width: field.width, radix: radix(field)?, stride: indices });
            indices = indices.checked_mul(radix(field)?).filter(|&indices| indices <= 1 << INDEX_BITS)?;
        }

        // Each is a digit's place, and the covers that it has no room for.
        let mut shortages = Vec::from_iter((0..digits.len()).map(|place| (place, 1)));
        let mut effects = Vec::new();
        for step in transitions.moves() {
            let mut effect = Effect::default();
            for (place, digit) in digits.iter().enumerate().filter(|(_, digit)| digit.covers(step) > 0) {
                let shortage = (place, digit.covers(step));
                shortages.extend((!shortages.contains(&shortage)).then_some(shortage));
                let number =
                    shortages.iter().position(|&other| other == shortage).filter(|&number| number < 31)?;
                effect.barred |= 1 << number;
                effect.caused |= u32::from(shortage.1 + 1 >= digit.radix) << place;
                effect.added += shortage.1 * digit.stride;
            }
            effects.push(effect);
        }
        let shortages_of = |index: u32| {
            let is_short =
                |&(place, covers): &(usize, u32)| digits[place].of(index) + covers >= digits[place].radix;
            shortages.iter().rev().fold(0, |bits, shortage| bits << 1 | u32::from(is_short(shortage)))
        };
        let split = digits
            .iter()
            .map(|digit| digit.stride)
            .find(|&stride| stride >= indices.isqrt())
            .unwrap_or(indices);
        let is_whole =
            digits.iter().fold(Key::ZERO, |all, digit| all.or(field_mask(digit.bit, digit.width))) == mask;
        is_whole.then(|| Self {
            mask,
            tail,
            indices,
            effects,
            spans: spans(&digits),
            low: (0..split).map(shortages_of).collect(),
            high: (0..indices).step_by(split as usize).map(shortages_of).collect(),
            reciprocal: (1u64 << (2 * INDEX_BITS)).div_ceil(split.into()),
            digits: digits.clone(),
        })
    }

    #[inline(always)]
    pub fn shortages(&self, entry: u64) -> u32 {
        let index = entry & INDEX_MASK;
        let high = ((index * self.reciprocal) >> (2 * INDEX_BITS)) as usize;
        self.high[high] | self.low[index as usize - high * self.low.len()]
    }

    /// The bits of a key that these shortages tell.
    #[inline(always)]
    pub(super) fn known_bits(&self, shortages: u32) -> Key<N> {
        let bits = |span: &Span| {
            Key::with(span.bit, u64::from(shortages >> span.shortage & ((1 << span.width) - 1)))
        };
        self.spans.iter().map(bits).fold(Key::ZERO, Key::or)
    }

    /// The whole key of an entry.
    pub fn key(&self, outline: Key<N>, entry: u64) -> Key<N> {
        let field = |digit: &Digit| Key::with(digit.bit, digit.of((entry & INDEX_MASK) as u32).into());
        self.digits.iter().map(field).fold(outline, Key::or)
    }
}

fn spans(digits: &[Digit]) -> Vec<Span> {
    let mut spans = Vec::<Span>::new();
    for (shortage, &Digit { bit, .. }) in (0..).zip(digits).filter(|digit| digit.1.width == 1) {
        match spans.last_mut() {
            Some(span) if span.bit + span.width == bit && bit % 64 != 0 => span.width += 1,
            _ => spans.push(Span { bit, shortage, width: 1 }),
        }
    }
    spans
}
