//! The states of a few items, packed in two words. Zero is the state in which none is covered.

use crate::model::matrix::{Entry, Item, Matrix};
use crate::model::pairs::Pairs;

pub(super) type State = u128;

/// What must be known of an item to tell whether its bounds hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Nothing, since they cannot be broken.
    Idle,
    /// Whether it is covered, which it may be once.
    Once,
    /// Whether it is covered, which it may be any number of times.
    Any,
    /// The times that it is covered, up to so many.
    Counter(u32),
    /// Which of so many colours it has. The value after them says that one option has it to itself.
    Colour(u32),
}

impl Kind {
    pub fn of_items(matrix: &Matrix, colours: &Pairs) -> Vec<Self> {
        let mut totals = vec![0u64; matrix.items.len()];
        matrix.entries().iter().for_each(|entry| totals[entry.item()] += u64::from(entry.mark));
        let kind = |(item, total): (usize, u64)| match matrix.items[item] {
            Item::Secondary if total > 0 => Self::Colour(colours.count(item) as u32),
            Item::Primary { lo: 0, hi } if u64::from(hi) >= total => Self::Idle,
            Item::Secondary | Item::Primary { hi: 1, .. } => Self::Once,
            Item::Primary { lo: 1, hi } if u64::from(hi) >= total => Self::Any,
            Item::Primary { hi, .. } => Self::Counter(total.min(hi.into()) as u32),
        };
        totals.into_iter().enumerate().map(kind).collect()
    }

    /// The values that it can have.
    pub fn values(self) -> f64 {
        match self {
            Self::Idle => 1.0,
            Self::Once | Self::Any => 2.0,
            Self::Counter(most) => f64::from(most) + 1.0,
            Self::Colour(colours) => f64::from(colours) + 2.0,
        }
    }

    /// Its bits. A counter has a guard bit on top.
    pub fn width(self) -> u32 {
        match self {
            Self::Idle => 0,
            Self::Once | Self::Any => 1,
            Self::Counter(most) => most.ilog2() + 2,
            Self::Colour(colours) => (colours + 1).ilog2() + 1,
        }
    }

    /// Its value once an entry has covered it.
    pub fn value(self, entry: Entry, colours: &Pairs) -> State {
        match self {
            Self::Idle => 0,
            Self::Once | Self::Any => 1,
            Self::Counter(_) => entry.mark.into(),
            Self::Colour(count) => 1 + colours.rank(entry).map_or(count.into(), |rank| rank as State),
        }
    }
}

/// Fields for some items, from the low bits up.
#[derive(Default)]
pub(super) struct Packing {
    /// Each item, and where its field begins.
    fields: Vec<(u32, u32)>,
    once: State,
    counters: State,
    /// Adding `bias` to the counters reaches a `guard` bit if a bound is passed.
    bias: State,
    guard: State,
    /// The bits of each colour's field, and their value for an option that has the item to itself.
    colours: Vec<(State, State)>,
}

impl Packing {
    /// The fields must fit in a [`State`], with a bit to spare.
    pub fn new(items: impl Iterator<Item = u32>, kinds: &[Kind]) -> Self {
        let mut packing = Self::default();
        let mut bit = 0;
        for item in items {
            let kind = kinds[item as usize];
            let all: State = (1 << kind.width()) - 1;
            match kind {
                Kind::Idle | Kind::Any => {}
                Kind::Once => packing.once |= 1 << bit,
                Kind::Counter(most) => {
                    packing.counters |= all << bit;
                    packing.bias |= (all / 2 - State::from(most)) << bit;
                    packing.guard |= (all / 2 + 1) << bit;
                }
                Kind::Colour(colours) => packing.colours.push((all << bit, State::from(colours + 1) << bit)),
            }
            packing.fields.push((item, bit));
            bit += kind.width();
        }
        packing
    }

    /// Where an item's field begins. An item that has none must have the value 0.
    pub fn bit(&self, item: u32) -> u32 {
        self.fields.iter().find(|field| field.0 == item).map_or(0, |field| field.1)
    }

    /// The state after the options of two states, unless they clash.
    #[inline(always)]
    pub fn combine(&self, first: State, second: State) -> Option<State> {
        if first & second & self.once != 0 {
            return None;
        }
        let counts = (first & self.counters) + (second & self.counters);
        let agree = |&(field, sole): &(State, State)| {
            let (first, second) = (first & field, second & field);
            first == 0 || second == 0 || first == second && first != sole
        };
        let fits = (counts + self.bias) & self.guard == 0 && self.colours.iter().all(agree);
        fits.then_some((first | second) & !self.counters | counts)
    }
}
