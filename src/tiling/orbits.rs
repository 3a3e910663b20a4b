//! The model of a puzzle with `symmetry`, in which an option is a whole orbit of placements or of empty cells.

use foldhash::{HashMap, HashSet};

use super::layout::{Layout, numbered};
use super::symmetry::Numbered;
use crate::count::gcd;
use crate::error::Result;
use crate::model::matrix::{Entry, Item};
use crate::model::{Model, ModelBuilder};

/// A *placement* here is an option of the model that has no symmetry.
#[derive(Debug)]
pub(super) struct Orbits {
    /// For each option, its placements, ascending. Options are in the order of their first placements.
    pub members: Vec<Vec<u32>>,
    /// For each placement, its option, unless no symmetric tiling can have it.
    pub options: Vec<Option<u32>>,
    /// For each item, its number in the model that has no symmetry.
    pub items: Vec<usize>,
}

/// The options that have an item, each with its entry's mark.
type Column = Vec<(u32, u32)>;

impl Orbits {
    /// `placements` has the stock and the cells of each option of `plain`.
    pub fn new(layout: &Layout, plain: &Model, placements: &[Numbered]) -> Result<(Self, Model)> {
        let (whole, matrix) = (layout.whole(), plain.matrix());
        let placed = Vec::from_iter(layout.placed.iter().map(|(kind, cells)| numbered(&whole, *kind, cells)));
        let numbers: HashMap<&Numbered, u32> = placements.iter().chain(&placed).zip(0..).collect();
        // The images that are not on the board already; `None` if one cannot lie there.
        let orbit = |copy: &Numbered| {
            let images = layout.symmetry.iter().map(|action| numbers.get(&action.image(copy)).copied());
            let mut images: Vec<u32> = images.collect::<Option<_>>()?;
            images.retain(|&image| (image as usize) < placements.len());
            images.sort_unstable();
            images.dedup();
            Some(images)
        };
        let mut own = Self { members: Vec::new(), options: vec![None; placements.len()], items: Vec::new() };
        let mut columns = Vec::from_iter(matrix.items.iter().map(|&item| (item, Column::new())));
        for (first, copy) in (0..).zip(placements) {
            let Some(members) = orbit(copy).filter(|members| members[0] == first) else { continue };
            let mut entries =
                Vec::from_iter(members.iter().flat_map(|&member| matrix.option(member)).copied());
            if matrix.join(&mut entries) {
                let option = own.members.len() as u32;
                entries.iter().for_each(|entry| columns[entry.item()].1.push((option, entry.mark)));
                members.iter().for_each(|&member| own.options[member as usize] = Some(option));
                own.members.push(members);
            }
        }
        // Each placed copy whose images are not all placed has an item that only they cover.
        for images in placed.iter().map(orbit).filter(|images| images != &Some(Vec::new())) {
            let option = images.and_then(|images| own.options[images[0] as usize]);
            columns.push((Item::EXACT, Vec::from_iter(option.map(|option| (option, 1)))));
        }

        let (mut builder, mut rows) = (ModelBuilder::new(), vec![Vec::new(); own.members.len()]);
        columns.iter_mut().for_each(|(item, column)| reduce(item, column));
        // A cell and its images now say the same, and one of them is enough.
        let mut seen = HashSet::default();
        for (number, both @ (item, column)) in columns.iter().enumerate() {
            if (item.need() > 0 || !column.is_empty()) && seen.insert(both) {
                let name = match number.checked_sub(matrix.items.len()) {
                    None => plain.item_name(number).into(),
                    Some(copy) => format!("image={}", copy + 1),
                };
                let item = builder.declare(&name, *item)?;
                column.iter().for_each(|&(option, mark)| rows[option as usize].push(Entry { item, mark }));
                own.items.push(number);
            }
        }
        for (entries, members) in rows.iter().zip(&own.members) {
            let option = builder.push(entries)?;
            builder.set_cost(
                option,
                members.iter().map(|&member| layout.cost(placements[member as usize].0)).sum(),
            )?;
        }
        builder.set_fixed_cost(layout.placed_cost());
        Ok((own, builder.build()?))
    }

    /// What a permutation of the placements does to the options, if it carries each orbit onto one.
    pub fn permutation(&self, images: &[usize]) -> Option<Vec<usize>> {
        let image = |members: &Vec<u32>| {
            let mut options = members.iter().map(|&member| self.options[images[member as usize]]);
            let first = options.next()??;
            let is_whole = self.members[first as usize].len() == members.len();
            (is_whole && options.all(|option| option == Some(first))).then_some(first as usize)
        };
        self.members.iter().map(image).collect()
    }
}

/// Makes an item's weights as small as they can be, since the engines are quickest where all are 1.
fn reduce(item: &mut Item, column: &mut Column) {
    let Item::Primary { lo, hi } = item else { return };
    let sum = |column: &Column| column.iter().map(|entry| u64::from(entry.1)).sum::<u64>();
    if sum(column) <= u64::from(*hi) {
        column.iter_mut().for_each(|entry| entry.1 = entry.1.min(*lo).max(1));
        *hi = (sum(column) as u32).max(*lo);
    }
    let unit = column.iter().fold(0, |unit, entry| gcd(unit, entry.1)).max(1);
    if lo.div_ceil(unit) <= *hi / unit {
        (*lo, *hi) = (lo.div_ceil(unit), *hi / unit);
        column.iter_mut().for_each(|entry| entry.1 /= unit);
    } else {
        column.clear();
    }
}
