//! A small permutation group, with every element listed.

use foldhash::{HashMap, HashSet};

use crate::sort;

/// Elements go by index; 0 is the identity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    elements: Vec<Vec<u32>>,
    /// Options whose images tell all elements apart, and the element that has each list of images.
    base: Vec<u32>,
    by_images: HashMap<Vec<u32>, u32>,
}

impl Group {
    /// `elements` must be closed under products. Repeats are dropped.
    pub fn new(mut elements: Vec<Vec<u32>>) -> Self {
        sort::by(&mut elements, Ord::cmp);
        elements.dedup();
        // In sorted order, two elements first differ where some pair of neighbours does.
        let first_difference = |pair: &[Vec<u32>]| pair[0].iter().zip(&pair[1]).position(|(a, b)| a != b);
        let base: HashSet<u32> =
            elements.windows(2).filter_map(first_difference).map(|option| option as u32).collect();
        let base = Vec::from_iter(base);
        let images = |element: &Vec<u32>| base.iter().map(|&option| element[option as usize]).collect();
        Self { by_images: elements.iter().map(images).zip(0..).collect(), base, elements }
    }

    /// The elements that have a property, which products must keep.
    pub fn subgroup(&self, has: impl Fn(&[u32]) -> bool) -> Self {
        Self::new(self.elements.iter().filter(|element| has(element)).cloned().collect())
    }

    /// Every element; none for the group of the identity alone.
    pub fn permutations(&self) -> &[Vec<u32>] {
        if self.order() == 1 { &[] } else { &self.elements }
    }

    pub fn order(&self) -> usize {
        self.elements.len().max(1)
    }

    pub fn elements(&self) -> std::ops::Range<u32> {
        0..self.order() as u32
    }

    pub fn apply(&self, element: u32, option: u32) -> u32 {
        if element == 0 { option } else { self.elements[element as usize][option as usize] }
    }

    /// The image of a set of options, sorted.
    pub fn image(&self, element: u32, options: &[u32]) -> Vec<u32> {
        let mut image = Vec::new();
        self.set_to_image(&mut image, element, options);
        image
    }

    pub fn set_to_image(&self, image: &mut Vec<u32>, element: u32, options: &[u32]) {
        image.clear();
        image.extend(options.iter().map(|&option| self.apply(element, option)));
        sort::distinct(image);
    }

    /// The least image of a set of options, which stands for its class.
    pub fn canonical(&self, options: &[u32]) -> Vec<u32> {
        self.elements().map(|element| self.image(element, options)).min().unwrap_or_default()
    }

    /// Whether a sorted set of options is its own [`Self::canonical`] form.
    pub fn is_canonical(&self, options: &[u32]) -> bool {
        let least = |element| options.iter().map(|&option| self.apply(element, option)).min();
        self.elements().skip(1).all(|element| match least(element).cmp(&options.first().copied()) {
            std::cmp::Ordering::Equal => *self.image(element, options) >= *options,
            order => order.is_gt(),
        })
    }

    /// The element that does `first` and then `second`.
    pub fn product(&self, second: u32, first: u32) -> u32 {
        if second == 0 || first == 0 {
            return second + first;
        }
        let images: Vec<u32> =
            self.base.iter().map(|&option| self.apply(second, self.apply(first, option))).collect();
        self.by_images[&images]
    }
}
