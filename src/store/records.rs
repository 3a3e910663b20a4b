//! The JSON in checkpoints and job folders. Options and items go by the numbers of their own model.

use fixedbitset::FixedBitSet;
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::count::Count;
use crate::job::{Job, Step};
use crate::model::matrix::{Entry, Item, Matrix};
use crate::symmetry::{Generated, Group};

/// The XXH3-128 of a stream of words.
pub(crate) fn fingerprint(words: impl IntoIterator<Item = u64>) -> String {
    let mut hasher = Box::<Xxh3>::default();
    words.into_iter().for_each(|word| hasher.update(&word.to_le_bytes()));
    format!("{:032x}", hasher.digest128())
}

/// The fingerprint that a matrix goes by.
pub(crate) fn key(matrix: &Matrix) -> String {
    fingerprint(words(matrix))
}

/// All that a matrix's solutions depend on, as words.
pub(crate) fn words(matrix: &Matrix) -> impl Iterator<Item = u64> {
    let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    let items = matrix.items.iter().map(move |item| match *item {
        Item::Primary { lo, hi } => pair(lo, hi),
        Item::Secondary => pair(1, 0),
    });
    let option = move |option: &[Entry]| {
        Vec::from_iter(
            [option.len() as u64].into_iter().chain(option.iter().map(|entry| pair(entry.item, entry.mark))),
        )
    };
    [matrix.items.len() as u64, matrix.option_count() as u64]
        .into_iter()
        .chain(items)
        .chain(matrix.options().flat_map(option))
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    /// What is being done, in words that do not change, and the fingerprint of what it is done to.
    pub task: String,
    pub problem: String,
    /// The time that all threads have spent.
    pub seconds: f64,
    /// Set once the task is finished: the count, or else an empty one.
    pub result: Option<Decimal>,
    /// A count is put together from the counts of several matrices, which go by fingerprint.
    pub counted: Vec<(String, Decimal)>,
    pub open: Vec<Open>,
    /// For a job of a folder, the counts of its finished shares, each with its matrix in the plan.
    pub shares: Vec<(usize, Decimal)>,
    /// For a listing, the group that its jobs' images are in, and how far it has got.
    pub group: Vec<Vec<u32>>,
    pub bookmark: Bookmark,
    pub best: Option<Best>,
    /// The fingerprint of the matrix whose sweep is in the attachment.
    pub snapshot: Option<String>,
}

/// A search that has begun.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Open {
    pub matrix: String,
    pub count: Decimal,
    pub jobs: Vec<SavedJob>,
    /// The count and the jobs are only a share of the matrix's solutions.
    pub is_share: bool,
    /// Advice for the methods: a sweep was sending the jobs' solutions, and the ticks of search so far.
    pub is_swept: bool,
    pub ticks: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    pub solutions: u64,
    pub bytes: u64,
    pub checksum: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Best {
    pub solutions: Vec<Vec<u32>>,
    /// Each node's bound and decisions. A decision is 0 to force or 1 to exclude, and an option; or 2
    /// for together or 3 for apart, and two items.
    pub nodes: Vec<(i64, Vec<[u32; 3]>)>,
    /// Advice for the methods: symmetry has been dealt with, and where the rounds stand.
    pub is_symmetric: bool,
    pub rounds: Rounds,
}

/// Where the rounds of a branch and bound stand.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rounds {
    pub target: i64,
    pub stride: i64,
    /// Of the last round, of this one, and in all.
    pub ticks: [u64; 3],
}

/// What the jobs of a folder add up to.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// A number that no other folder has, and the fingerprint of the model.
    pub id: String,
    pub model: String,
    pub jobs: usize,
    pub is_listing: bool,
    pub matrices: Vec<SavedMatrix>,
    /// The count is the sum of the terms over the divisor. A term is a number, times the counts of some matrices.
    pub terms: Vec<(Decimal, Vec<usize>)>,
    pub divisor: u64,
    /// For a listing: the group of the jobs' images, and the group whose orbits count as one.
    pub group: Vec<Vec<u32>>,
    pub classes: Vec<Vec<u32>>,
}

/// One job of a folder: shares of some of the plan's matrices.
#[derive(Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub id: String,
    pub job: usize,
    pub shares: Vec<(usize, Vec<SavedJob>)>,
    /// Further shares, each a saved sweep. They are in version 2.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweeps: Vec<(usize, Vec<u64>)>,
}

impl Assignment {
    /// The matrix of each share.
    pub fn matrices(&self) -> impl Iterator<Item = usize> {
        self.shares.iter().map(|share| share.0).chain(self.sweeps.iter().map(|share| share.0))
    }
}

/// A count, in a string.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Decimal(pub Count);

impl From<Decimal> for String {
    fn from(count: Decimal) -> Self {
        count.0.to_string()
    }
}

impl TryFrom<String> for Decimal {
    type Error = num_bigint::ParseBigIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse::<BigUint>().map(|count| Self(Count(count)))
    }
}

/// A step is three times its option, plus 0 to force, 1 to exclude or 2 to fork.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedJob {
    steps: Vec<u32>,
    images: Vec<u32>,
}

impl From<&Job> for SavedJob {
    fn from(job: &Job) -> Self {
        let code = |step: &Step| match *step {
            Step::Force(option) => 3 * option,
            Step::Exclude(option) => 3 * option + 1,
            Step::Fork(option) => 3 * option + 2,
        };
        Self { steps: job.steps.iter().map(code).collect(), images: job.images.clone() }
    }
}

impl SavedJob {
    pub fn is_whole(&self) -> bool {
        self.steps.is_empty() && self.images.len() == 1
    }

    /// `None` unless it is a job for this matrix, with its images in a group of at most this order.
    pub fn load(&self, matrix: &Matrix, order: usize) -> Option<Job> {
        let step = |&code: &u32| [Step::Force, Step::Exclude, Step::Fork][code as usize % 3](code / 3);
        let is_valid = self.steps.iter().all(|&code| (code as usize / 3) < matrix.option_count())
            && self.images.iter().all(|&image| (image as usize) < order);
        is_valid.then(|| Job { steps: self.steps.iter().map(step).collect(), images: self.images.clone() })
    }
}

fn are_permutations(elements: &[Vec<u32>], options: usize) -> bool {
    elements.iter().all(|element| {
        let mut seen = FixedBitSet::with_capacity(options);
        element.len() == options
            && element.iter().all(|&image| (image as usize) < options && !seen.put(image as usize))
    })
}

/// `None` unless each element is a permutation of the options.
pub(crate) fn load_group(elements: &[Vec<u32>], matrix: &Matrix) -> Option<Group> {
    are_permutations(elements, matrix.option_count()).then(|| Group::new(elements.to_vec()))
}

/// Loads a group whose classes are wanted; `None` unless each element is a permutation of the options.
pub(crate) fn load_classes(elements: &[Vec<u32>], matrix: &Matrix) -> Option<Generated> {
    let options = matrix.option_count();
    are_permutations(elements, options).then(|| Generated::new(options, elements, elements.len().max(1)))?
}

/// A primary item is its bounds, and a secondary one is null. An entry is its item and its mark.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedMatrix {
    items: Vec<Option<[u32; 2]>>,
    options: Vec<Vec<[u32; 2]>>,
}

impl From<&Matrix> for SavedMatrix {
    fn from(matrix: &Matrix) -> Self {
        let item = |item: &Item| if let Item::Primary { lo, hi } = *item { Some([lo, hi]) } else { None };
        let option = |option: &[Entry]| option.iter().map(|entry| [entry.item, entry.mark]).collect();
        Self {
            items: matrix.items.iter().map(item).collect(),
            options: matrix.options().map(option).collect(),
        }
    }
}

impl SavedMatrix {
    pub fn load(&self) -> Option<Matrix> {
        let item = |item: &Option<[u32; 2]>| {
            item.map_or(Some(Item::Secondary), |[lo, hi]| (lo <= hi).then_some(Item::Primary { lo, hi }))
        };
        let mut matrix = Matrix::new(self.items.iter().map(item).collect::<Option<_>>()?);
        for option in &self.options {
            option.iter().try_for_each(|entry| self.items.get(entry[0] as usize).map(drop))?;
            matrix.push(option.iter().map(|&[item, mark]| Entry { item, mark }));
        }
        Some(matrix)
    }
}
