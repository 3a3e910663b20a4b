//! Algorithm X on shrinking bitsets.
//!
//! The state of a node is two sets of options, `live` and `chosen`. Choosing an option clears the
//! rows of its items from `live`; undo is the parent's own copy. As options die, the rows are
//! repacked onto the survivors, and the search goes on in a kernel made for fewer words.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bottom;
mod cpu;
mod kernel;
mod memo;
mod pack;
mod rules;
mod scratch;
mod set;
mod shrink;
mod trials;

use std::sync::OnceLock;

use super::job::Step;
use super::{Meter, Trail};
use crate::model::matrix::Matrix;
use bottom::Bottom;
use cpu::{Cpu, Portable};
use kernel::{Kernel, Start};
use pack::Pack;
use rules::Rules;
pub(super) use scratch::Scratch;

/// The most levels that the kernels recurse. Deeper searches begin on dancing cells.
const DEPTH: usize = 1024;
/// Stack enough for [`DEPTH`] levels.
pub(crate) const STACK_BYTES: usize = if cfg!(debug_assertions) { 128 << 20 } else { 16 << 20 };
/// The most words in one bit matrix.
const MATRIX_WORDS: usize = 1 << 22;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Processor {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Processor {
    /// The paths that this machine can run, the fastest last.
    pub fn available() -> Vec<Self> {
        let paths = [Self::Portable].into_iter();
        #[cfg(target_arch = "x86_64")]
        let paths = paths.chain(avx2::Avx2::available().map(Self::Avx2));
        paths.collect()
    }
}

/// How the search runs. None of this changes its answers; tests vary it to reach every path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub processor: Processor,
    /// Use no kernel of fewer words.
    pub least_words: usize,
    /// Prune and repack at every node, whether or not it pays.
    pub always_repack: bool,
    /// Stay on dancing cells while more options are live.
    pub most_options: usize,
    /// The size of each thread's memo. A larger one loses more to the cache than it gains in hits.
    pub memo_bytes: usize,
    /// Try the bottom at every node, whether or not it pays, for so many nodes of its own.
    pub bottom_nodes: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        static FASTEST: OnceLock<Processor> = OnceLock::new();
        let processor = *FASTEST.get_or_init(|| Processor::available().pop().unwrap_or(Processor::Portable));
        Self {
            processor,
            least_words: 1,
            always_repack: false,
            most_options: usize::MAX,
            memo_bytes: 1 << 20,
            bottom_nodes: None,
        }
    }
}

impl Settings {
    /// The words of the narrowest kernel that holds so many options.
    #[inline(always)]
    fn width(self, options: usize) -> usize {
        let words = options.div_ceil(64).max(self.least_words);
        match words {
            ..=set::NARROW => words,
            17..32 => 32,
            _ => words.next_multiple_of(4),
        }
    }
}

/// The bit matrix of a problem that a [`Gate`] admits.
pub(super) struct Root {
    settings: Settings,
    rules: Rules,
    pack: Pack,
    /// The problem, if it suits a bottom, and that once a search has run long enough to want it.
    bottom: Option<(Matrix, OnceLock<Option<Bottom>>)>,
}

impl Root {
    pub fn new(matrix: &Matrix, settings: Settings) -> Self {
        let rules = Rules::new(matrix);
        Self {
            settings,
            pack: Pack::new(matrix, &rules, settings.width(matrix.option_count())),
            rules,
            bottom: None,
        }
    }

    /// A root for many jobs, which is worth more preparation.
    pub fn lasting(matrix: Matrix, settings: Settings) -> Self {
        let root = Self::new(&matrix, settings);
        Self { bottom: Bottom::suits(&matrix).then(|| (matrix, OnceLock::new())), ..root }
    }

    fn bottom(&self, cpu: impl Cpu) -> Option<&Bottom> {
        let (matrix, bottom) = self.bottom.as_ref()?;
        bottom.get_or_init(|| Bottom::new(cpu, matrix)).as_ref()
    }

    /// Searches a plain job. Its steps are in the model's numbering, which `origin` gives for each
    /// of this problem's options.
    pub fn search(
        &self,
        steps: &[Step],
        origin: &[u32],
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Option<Trail> {
        let mut known = Vec::with_capacity(steps.len());
        for &step in steps {
            let option = step.option();
            let found = if origin.get(option as usize) == Some(&option) {
                Ok(option as usize)
            } else {
                origin.binary_search(&option)
            };
            match found {
                Ok(bit) => known.push(step.map(|_| bit as u32)),
                Err(_) if step.forced().is_some() => return None,
                Err(_) => {}
            }
        }
        self.run(Start { steps: &known, path: Vec::new(), origin: None }, scratch, meter)
    }

    /// Searches the whole problem for a caller that has chosen `path`. `origin` gives the caller's
    /// number for each option.
    pub fn search_below(
        &self,
        path: Vec<u32>,
        origin: &[u32],
        scratch: &mut Scratch,
        meter: &mut Meter,
    ) -> Option<Trail> {
        self.run(Start { steps: &[], path, origin: Some(origin) }, scratch, meter)
    }

    fn run(&self, start: Start, scratch: &mut Scratch, meter: &mut Meter) -> Option<Trail> {
        match self.settings.processor {
            Processor::Portable => Kernel::search(Portable, self, start, scratch, meter),
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2(cpu) => Kernel::search(cpu, self, start, scratch, meter),
        }
    }
}

/// Decides in constant time whether what is left of a problem suits a bit matrix.
pub(super) struct Gate {
    most_options: usize,
    options: usize,
    needy: usize,
    rows: usize,
    /// The most options in one solution.
    depth: usize,
    /// Entries per option, rounded up.
    length: usize,
}

impl Gate {
    pub fn new(matrix: &Matrix, settings: Settings) -> Self {
        Self {
            most_options: if matrix.has_multiplicities() { 0 } else { settings.most_options },
            options: matrix.option_count(),
            needy: matrix.items.iter().filter(|item| item.need() > 0).count(),
            rows: matrix.items.len() + rules::colour_rows(matrix).len(),
            depth: matrix.most_chosen(),
            length: matrix.entries().len().div_ceil(matrix.option_count().max(1)),
        }
    }

    pub fn admits_all(&self) -> bool {
        self.admits(self.options, self.needy)
    }

    pub fn admits(&self, live: usize, needy: usize) -> bool {
        let words = live.div_ceil(64);
        // A node costs a scan of every column here, and a visit to each dying option on cells.
        let on_cells = 8 * self.length * self.length * (live * self.length / needy.max(1)).min(live);
        live <= self.most_options
            && live.min(self.depth) <= DEPTH
            && self.rows.min(2 * live * self.length) * words <= MATRIX_WORDS
            && needy < 1 << cpu::LANE_BITS
            && needy * words <= on_cells.max(4096)
    }
}
