//! A permutation group that is known by its generators. Listing one that moves each option to many places, as
//! the shifts of a ring do, would take the square of the options.

use std::sync::OnceLock;

use indexmap::IndexSet;

use super::group::Group;
use crate::count::gcd;
use crate::presolve::leader;
use crate::sort;

/// A value for each element.
type Table = Vec<u32>;

const UNREACHED: u32 = u32::MAX;

/// Elements go by index; 0 is the identity.
pub(crate) struct Generated {
    generators: Vec<Vec<u32>>,
    /// Options whose images tell all elements apart, and each element's images of those.
    base: Vec<u32>,
    elements: IndexSet<Vec<u32>, foldhash::fast::RandomState>,
    /// For each generator, the products that do it after each element, and those that do it before.
    after: Vec<Table>,
    before: Vec<Table>,
    /// For each orbit of several options, the images of its first.
    orbits: Vec<Table>,
    /// For each option in one of those, the orbit and an element that takes its first option there.
    sources: Vec<Option<(u32, u32)>>,
    listed: OnceLock<Group>,
}

/// Gives the identity a value, and follows each step from an element with the matching move from its value.
/// `None` if two ways to one element disagree.
fn carry(order: usize, steps: &[Table], moves: &[Vec<u32>], first: u32) -> Option<Table> {
    let mut values = vec![UNREACHED; order];
    values[0] = first;
    let mut waiting = vec![0];
    while let Some(element) = waiting.pop() {
        for (step, images) in steps.iter().zip(moves) {
            let (next, value) = (step[element] as usize, images[values[element] as usize]);
            match std::mem::replace(&mut values[next], value) {
                UNREACHED => waiting.push(next),
                known if known != value => return None,
                _ => {}
            }
        }
    }
    Some(values)
}

impl Generated {
    /// The group that some permutations of so many options generate; `None` if it has over `most` elements.
    pub fn new<'a>(
        options: usize,
        permutations: impl IntoIterator<Item = &'a Vec<u32>>,
        most: usize,
    ) -> Option<Self> {
        let mut group = Self {
            generators: Vec::new(),
            base: Vec::new(),
            elements: IndexSet::from_iter([Vec::new()]),
            after: Vec::new(),
            before: Vec::new(),
            orbits: Vec::new(),
            sources: vec![None; options],
            listed: OnceLock::new(),
        };
        for permutation in permutations {
            if group.contains(permutation) {
                continue;
            }
            group.generators.push(permutation.clone());
            group.multiply(most)?;
            while let Err(option) = group.find_orbits() {
                group.base.push(option);
                group.multiply(most)?;
            }
            group.before = group.after.iter().map(|after| group.products_after(after[0])).collect();
        }
        Some(group)
    }

    fn contains(&self, permutation: &[u32]) -> bool {
        let images = Vec::from_iter(self.base.iter().map(|&option| permutation[option as usize]));
        self.elements.get_index_of(&images).is_some_and(|like| self.permutation(like as u32) == permutation)
    }

    /// Finds the elements as far as the base tells them apart; `None` if there are over `most`.
    fn multiply(&mut self, most: usize) -> Option<()> {
        self.elements = IndexSet::from_iter([self.base.clone()]);
        self.after = vec![Vec::new(); self.generators.len()];
        for element in 0..=most {
            if element == self.order() {
                return Some(());
            }
            for (generator, after) in self.generators.iter().zip(&mut self.after) {
                let images = self.elements[element].iter().map(|&image| generator[image as usize]).collect();
                after.push(self.elements.insert_full(images).0 as u32);
            }
        }
        None
    }

    /// Fails with an option whose image the base does not settle.
    ///
    /// If all that fixes the base also fixes each generator's images of it, that is a normal subgroup. If it
    /// fixes one option of each orbit too, it then fixes all.
    fn find_orbits(&mut self) -> Result<(), u32> {
        for generator in &self.generators {
            self.base.iter().try_for_each(|&option| self.images(generator[option as usize]).map(drop))?;
        }
        self.orbits.clear();
        self.sources.fill(None);
        for first in 0..self.sources.len() {
            let is_moved = || self.generators.iter().any(|generator| generator[first] as usize != first);
            if self.sources[first].is_none() && is_moved() {
                let images = self.images(first as u32)?;
                for (element, &image) in (0..).zip(&images) {
                    self.sources[image as usize] = Some((self.orbits.len() as u32, element));
                }
                self.orbits.push(images);
            }
        }
        Ok(())
    }

    /// Each element's image of an option. Fails with the option, if the base is still too small for that.
    fn images(&self, option: u32) -> Result<Table, u32> {
        carry(self.order(), &self.after, &self.generators, option).ok_or(option)
    }

    /// The products that do each element after this one.
    fn products_after(&self, element: u32) -> Table {
        carry(self.order(), &self.after, &self.after, element).expect("products are associative")
    }

    pub fn order(&self) -> usize {
        self.elements.len()
    }

    /// Each option's image.
    pub fn permutation(&self, element: u32) -> Vec<u32> {
        let products =
            carry(self.order(), &self.before, &self.before, element).expect("products are associative");
        let image = |(option, source): (u32, &Option<(u32, u32)>)| {
            source.map_or(option, |(orbit, by)| self.orbits[orbit as usize][products[by as usize] as usize])
        };
        (0..).zip(&self.sources).map(image).collect()
    }

    /// The same group with every element listed, under other indices.
    pub fn listed(&self) -> &Group {
        self.listed.get_or_init(|| {
            let mut elements = vec![Vec::from_iter(0..self.sources.len() as u32)];
            // The elements were numbered in the order in which this meets them.
            for element in 0..self.order() {
                for (generator, after) in self.generators.iter().zip(&self.after) {
                    if after[element] as usize == elements.len() {
                        elements
                            .push(elements[element].iter().map(|&image| generator[image as usize]).collect());
                    }
                }
            }
            Group::new(elements)
        })
    }

    /// As [`Group::permutations`].
    pub fn permutations(&self) -> &[Vec<u32>] {
        self.listed().permutations()
    }

    /// The elements in the order of their permutations.
    fn sorted(&self) -> Vec<u32> {
        let mut elements = Vec::from_iter(0..self.order() as u32);
        let (mut fixing, mut keys) = (elements.clone(), vec![Vec::new(); self.order()]);
        // Two elements first differ at the first option that is moved by those which fix all before it.
        while let Some(option) = self.first_moved(&fixing) {
            let images = self.images(option).expect("the base is complete");
            fixing.retain(|&element| images[element as usize] == option);
            keys.iter_mut().zip(images).for_each(|(key, image)| key.push(image));
        }
        sort::by_key(&mut elements, |&element| &keys[element as usize]);
        elements
    }

    /// The first option that a subgroup moves. Only elements that earlier ones do not generate are looked at.
    fn first_moved(&self, subgroup: &[u32]) -> Option<u32> {
        let (mut steps, mut reached, mut firsts) = (Vec::new(), vec![UNREACHED; self.order()], Vec::new());
        for &element in subgroup {
            if reached[element as usize] == UNREACHED {
                firsts.extend((0..).zip(self.permutation(element)).find(|pair| pair.0 != pair.1));
                steps.push(self.products_after(element));
                reached = carry(self.order(), &steps, &steps, 0).expect("each element is its own value");
            }
        }
        firsts.into_iter().map(|pair| pair.0).min()
    }

    /// Sorts the elements into families that generate conjugate subgroups, and so fix equally many solutions. Gives the
    /// least permutation of each, in ascending order, with the family's size. The identity comes first.
    pub fn families(&self) -> impl Iterator<Item = (Vec<u32>, usize)> {
        let mut leaders = Vec::from_iter(0..self.order() as u32);
        for (&after, &before) in self.after.iter().flatten().zip(self.before.iter().flatten()) {
            let root = leader(&mut leaders, after);
            leaders[root as usize] = leader(&mut leaders, before);
        }
        // By leader: the size of a conjugacy class, until a family takes it.
        let mut sizes = vec![0; self.order()];
        (0..self.order() as u32).for_each(|element| sizes[leader(&mut leaders, element) as usize] += 1);
        self.sorted().into_iter().filter_map(move |element| {
            if sizes[leader(&mut leaders, element) as usize] == 0 {
                return None;
            }
            let products = self.products_after(element);
            let next = |&power: &u32| Some(products[power as usize]).filter(|&next| next != 0);
            let powers = Vec::from_iter(std::iter::successors(Some(0), next));
            let generating = (0..).zip(&powers).filter(|power| gcd(power.0, powers.len() as u64) == 1);
            let take = |(_, &power)| std::mem::take(&mut sizes[leader(&mut leaders, power) as usize]);
            Some((self.permutation(element), generating.map(take).sum()))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::symmetry::Closure;

    fn product(second: &[u32], first: &[u32]) -> Vec<u32> {
        first.iter().map(|&option| second[option as usize]).collect()
    }

    /// Elements go together if the least conjugates of the subgroups that they generate are equal.
    fn plain_families(elements: &[Vec<u32>]) -> Vec<(Vec<u32>, usize)> {
        let mut families = BTreeMap::<_, (Vec<u32>, usize)>::new();
        for element in elements {
            let subgroup = |by: &Vec<u32>| {
                let mut conjugate = by.clone();
                by.iter().zip(product(by, element)).for_each(|(&from, to)| conjugate[from as usize] = to);
                let (mut powers, mut power) = (BTreeSet::new(), conjugate.clone());
                while powers.insert(power.clone()) {
                    power = product(&conjugate, &power);
                }
                powers
            };
            families.entry(elements.iter().map(subgroup).min()).or_insert((element.clone(), 0)).1 += 1;
        }
        Vec::from_iter(BTreeSet::from_iter(families.into_values()))
    }

    #[test]
    fn random_generators_give_the_elements_and_families_of_a_plain_closure() {
        let mut large = 0;
        for seed in 0..600 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut names = Vec::from_iter(0..rng.u32(2..13));
            rng.shuffle(&mut names);
            let block = rng.usize(2..7);
            let generator = |_| {
                let (mut moved, mut images) = (names.clone(), names.clone());
                for own in moved.chunks_mut(block) {
                    if rng.bool() { own.rotate_left(rng.usize(..own.len())) } else { rng.shuffle(own) }
                }
                names.iter().zip(moved).for_each(|(&from, to)| images[from as usize] = to);
                images
            };
            let generators = Vec::from_iter((0..1 + seed % 3).map(generator));
            let mut closure = Closure::default();
            let fits = generators.iter().all(|generator| closure.extend(generator.clone(), 72));
            let group = Generated::new(names.len(), &generators, 72);
            assert_eq!(group.is_some(), fits, "seed {seed}");
            if let Some(group) = group.filter(|_| closure.order() > 1) {
                let plain = closure.into_group();
                let sorted = group.sorted().into_iter().map(|element| group.permutation(element));
                assert_eq!(Vec::from_iter(sorted), plain.permutations(), "seed {seed}");
                assert_eq!(group.permutations(), plain.permutations(), "seed {seed}");
                assert_eq!(
                    Vec::from_iter(group.families()),
                    plain_families(plain.permutations()),
                    "seed {seed}"
                );
                large += usize::from(group.order() > 16);
            }
        }
        assert!(large > 50, "{large}");
    }
}
