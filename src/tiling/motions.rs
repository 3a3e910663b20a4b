//! A puzzle's symmetries, as permutations of its options.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::encoding::Encoding;
use super::kind::Placer;
use super::layout::numbered;
use super::pairing::{self, Fingerprint, Profile, fingerprint, word};
use super::{groups, symmetry};
use crate::geometry::{Cell, Motion, Region, bounding_box};

/// Which motions of the board make two tilings the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distinct {
    /// Rotations and reflections.
    All,
    /// Rotations alone; on a flat lattice, those within the plane.
    Rotations,
}

/// What a motion must keep of a cell: whether it is free and whether optional, and its letter.
type Class = (bool, bool, char);

/// What the motions that carry the puzzle onto itself do to the options. With seams, these only generate the
/// group: each turn or reflection comes with one shift, and then come enough shifts alone.
pub(super) fn permutations(encoding: Arc<Encoding>, distinct: Distinct) -> impl Iterator<Item = Vec<usize>> {
    let board = Rc::new(Board::new(encoding));
    let (lattice, seams) = (board.whole.lattice, board.whole.seams);
    let own = board.clone();
    let motions =
        lattice.motions(true, distinct == Distinct::All).filter(move |&motion| seams.are_kept_by(motion));
    let turns = motions.filter_map(move |motion| match motion {
        Motion::IDENTITY => Some((0..own.encoding.model.option_count()).collect()),
        _ => own.shifts(motion).into_iter().find_map(|shift| own.permutation(motion, shift)),
    });

    // Shifts go by where they take the first column and row.
    let mut reached = HashSet::from_iter([seams.corner]);
    let shifts = if seams.is_plain() { Vec::new() } else { board.shifts(Motion::IDENTITY) };
    turns.chain(shifts.into_iter().filter_map(move |shift| {
        let is_new = !reached.contains(&seams.wrapped(seams.corner.plus(shift)));
        let permutation = is_new.then(|| board.permutation(Motion::IDENTITY, shift))??;
        let mut unmoved = Vec::from_iter(reached.iter().copied());
        while let Some(corner) = unmoved.pop() {
            let moved = seams.wrapped(corner.plus(shift));
            unmoved.extend(reached.insert(moved).then_some(moved));
        }
        Some(permutation)
    }))
}

struct Board {
    encoding: Arc<Encoding>,
    whole: Region,
    classes: Vec<Class>,
    /// The numbers of the cells of the rarest class. Most shifts fail on those.
    rarest: Vec<u32>,
    /// Worked out only once some motion keeps the cells.
    unmoved: OnceCell<Unmoved>,
}

struct Unmoved {
    /// With placed copies or totals, each placement on the whole board, and its kind. Otherwise the options are all.
    placements: Option<Vec<(usize, Vec<u32>)>>,
    options: HashMap<(usize, Fingerprint), usize>,
    profiles: Vec<Profile>,
}

impl Board {
    fn new(encoding: Arc<Encoding>) -> Self {
        let layout = &encoding.layout;
        let whole = layout.whole();
        let class = |(number, cell)| {
            (number < layout.free.len(), layout.optional.contains(number), layout.puzzle.board.letter(cell))
        };
        let classes = Vec::from_iter(whole.cells().enumerate().map(class));
        let mut members = BTreeMap::<Class, Vec<u32>>::new();
        if !whole.seams.is_plain() {
            (0..).zip(&classes).for_each(|(number, &class)| members.entry(class).or_default().push(number));
        }
        let rarest = members.into_values().min_by_key(Vec::len).unwrap_or_default();
        Self { encoding, whole, classes, rarest, unmoved: OnceCell::new() }
    }

    /// The shifts after which a motion may have brought the board back.
    fn shifts(&self, motion: Motion) -> Vec<Cell> {
        let Region { lattice, seams, .. } = self.whole;
        let moved = |motion| self.whole.cells().map(move |cell| lattice.apply(motion, cell));
        let Some(&first) = self.rarest.first() else {
            return vec![self.whole.shift_after(motion)];
        };
        let aligned = bounding_box(moved(Motion::IDENTITY)).0.minus(bounding_box(moved(motion)).0);
        let first = lattice.apply(motion, self.whole.cell(first));
        let shifts = self.rarest.iter().map(|&cell| self.whole.cell(cell).minus(first));
        shifts
            .filter(|shift| {
                (0..2).all(|axis| seams.periods[axis] > 0 || shift.axes()[axis] == aligned.axes()[axis])
            })
            .collect()
    }

    /// What a motion and a shift do to the options, if they carry the puzzle onto itself.
    fn permutation(&self, motion: Motion, shift: Cell) -> Option<Vec<usize>> {
        let Self { encoding, whole, classes, .. } = self;
        let layout = &encoding.layout;
        let image = |cell: u32| {
            let image = whole.image(cell, motion, shift)?;
            let [mut own, other] = [cell, image].map(|cell| layout.totals.at(whole.cell(cell)));
            own.rotate_left(motion.swaps_axes().into());
            (classes[image as usize] == classes[cell as usize] && own == other).then_some(image)
        };
        self.rarest.iter().try_for_each(|&cell| image(cell).map(drop))?;
        let images: Vec<u32> = (0..whole.len() as u32).map(image).collect::<Option<_>>()?;
        symmetry::are_kept(&layout.symmetry, &images).then_some(())?;
        let words = Vec::from_iter(images.into_iter().map(|image| word(image.into())));
        let unmoved = self.unmoved.get_or_init(|| self.unmoved());
        let moved = self.options(&words);
        let stocks =
            pairing::images(&unmoved.profiles, &self.profiles(&words, &unmoved.placements, &moved)).ok()?;
        groups::are_kept(&layout.groups, &stocks).then_some(())?;

        let placed = Vec::from_iter(layout.placed.iter().map(|(kind, cells)| numbered(whole, *kind, cells)));
        let own_words = Vec::from_iter((0..if placed.is_empty() { 0 } else { whole.len() as u64 }).map(word));
        let copies = HashSet::from_iter(
            placed.iter().map(|(kind, cells)| (*kind, fingerprint(&own_words, cells.iter().copied()))),
        );
        for (kind, cells) in &placed {
            copies.get(&(stocks[*kind], fingerprint(&words, cells.iter().copied())))?;
        }
        // A collision of fingerprints could at worst give a permutation that is refused, since the solver checks each.
        let image = |(stock, cells): (usize, _)| unmoved.options.get(&(stocks[stock], cells)).copied();
        let images: Vec<usize> = moved.into_iter().map(image).collect::<Option<_>>()?;
        match &encoding.orbits {
            Some(orbits) => orbits.permutation(&images),
            None => Some(images),
        }
    }

    fn unmoved(&self) -> Unmoved {
        let layout = &self.encoding.layout;
        let placements = (!layout.placed.is_empty() || layout.puzzle.has_totals()).then(|| {
            let mut placer = Placer::new(&layout.puzzle, &self.whole);
            let kinds = layout.kinds.iter().enumerate();
            kinds
                .flat_map(|(number, kind)| {
                    placer.all(number, kind).into_iter().map(move |cells| (number, cells))
                })
                .collect()
        });
        let words = Vec::from_iter((0..self.whole.len() as u64).map(word));
        let options = self.options(&words);
        let profiles = self.profiles(&words, &placements, &options);
        Unmoved { placements, options: options.into_iter().zip(0..).collect(), profiles }
    }

    /// Each option's stock and fingerprint.
    fn options(&self, words: &[u64]) -> Vec<(usize, Fingerprint)> {
        let matrix = self.encoding.model.matrix();
        let options = self.encoding.blocks.iter().flat_map(|block| {
            // Unless it is an orbit, an option's cells are its first items.
            let items = |option| matrix.option(option)[..block.shape.len()].iter().map(|entry| entry.item);
            block.options.clone().map(move |option| match self.encoding.orbits {
                None => (block.stock, fingerprint(words, items(option))),
                Some(_) => (block.stock, fingerprint(words, self.encoding.cells(block, option))),
            })
        });
        options.collect()
    }

    fn profiles(
        &self,
        words: &[u64],
        placements: &Option<Vec<(usize, Vec<u32>)>>,
        options: &[(usize, Fingerprint)],
    ) -> Vec<Profile> {
        let whole = placements
            .iter()
            .flatten()
            .map(|(kind, cells)| (*kind, fingerprint(words, cells.iter().copied())));
        let mut all = whole.chain(options.iter().copied().filter(|_| placements.is_none()));
        pairing::profiles(&self.encoding.layout.kinds, &mut all)
    }
}
