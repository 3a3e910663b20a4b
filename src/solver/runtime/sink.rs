//! From what an engine finds to what the caller gets: images under symmetry, one of each class,
//! and nothing twice.
//!
//! A listing has two stages. The *opening* uses no symmetry, so that the first solutions come at
//! once, and remembers what it sends. The main stage may then start afresh and pass over those.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashSet;

use crate::model::Solution;
use crate::symmetry::{Generated, Group};
use crate::sync::lock;
use crate::tuning::Tuning;

/// Takes solutions to the caller. It may wait while the caller is behind, which keeps a listing lazy.
pub(crate) type Outlet<'a> = &'a (dyn Fn(Vec<Solution>) + Sync);

/// Solutions that have been sent, in canonical form if classes are listed.
pub(crate) type Sent = HashSet<Vec<u32>>;

pub(crate) struct Sink<'a> {
    outlet: Outlet<'a>,
    batch_options: usize,
    /// Only one solution from each orbit of this group is wanted.
    classes: Option<&'a Group>,
    stage: Stage<'a>,
}

enum Stage<'a> {
    Opening { sent: Mutex<Sent>, wanted: usize, is_full: AtomicBool },
    Main { sent: &'a Sent, group: &'a Group },
}

impl<'a> Sink<'a> {
    /// A sink that is full after about `wanted` solutions.
    pub fn opening(
        outlet: Outlet<'a>,
        classes: Option<&'a Generated>,
        wanted: usize,
        tuning: &Tuning,
    ) -> Self {
        Self {
            outlet,
            batch_options: tuning.runtime.batch_options,
            classes: classes.map(Generated::listed),
            stage: Stage::Opening { sent: Mutex::default(), wanted, is_full: false.into() },
        }
    }

    /// The sink that follows an opening. Jobs name their images in `group`.
    pub fn main<'b>(&'b self, sent: &'b Sent, group: &'b Group) -> Sink<'b> {
        Sink { stage: Stage::Main { sent, group }, ..*self }
    }

    pub fn is_full(&self) -> bool {
        matches!(&self.stage, Stage::Opening { is_full, .. } if is_full.load(Relaxed))
    }

    pub fn has_classes(&self) -> bool {
        self.classes.is_some()
    }

    pub fn take_sent(&self) -> Sent {
        match &self.stage {
            Stage::Opening { sent, .. } => std::mem::take(&mut lock(sent)),
            Stage::Main { .. } => Sent::default(),
        }
    }

    pub fn batch(&self) -> Batch<'_> {
        Batch { sink: self, solutions: Vec::new(), options: 0, image: Vec::new() }
    }
}

/// One worker's solutions that have not been sent yet.
pub(crate) struct Batch<'a> {
    sink: &'a Sink<'a>,
    solutions: Vec<Solution>,
    options: usize,
    image: Vec<u32>,
}

impl Batch<'_> {
    /// Takes a solution of a job with these images. `false` means that the sink is full.
    pub fn push(&mut self, options: &[u32], images: &[u32]) -> bool {
        let classes = self.sink.classes;
        match &self.sink.stage {
            Stage::Opening { sent, wanted, is_full } => {
                let key = classes.unwrap_or(&Group::default()).canonical(options);
                let mut sent = lock(sent);
                let is_new = sent.insert(key);
                is_full.store(sent.len() >= *wanted, Relaxed);
                drop(sent);
                if is_new {
                    self.add(Solution::new(options.iter().copied()));
                }
            }
            Stage::Main { sent, group } => {
                let mut image = std::mem::take(&mut self.image);
                for &element in images {
                    group.set_to_image(&mut image, element, options);
                    if classes.is_none_or(|classes| classes.is_canonical(&image)) && !sent.contains(&image) {
                        self.add(Solution::sorted(&image));
                    }
                }
                self.image = image;
            }
        }
        !self.sink.is_full()
    }

    fn add(&mut self, solution: Solution) {
        self.options += solution.options().len() + 1;
        self.solutions.push(solution);
        if self.options >= self.sink.batch_options {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if std::mem::take(&mut self.options) > 0 {
            let room = Vec::with_capacity(self.solutions.len());
            (self.sink.outlet)(std::mem::replace(&mut self.solutions, room));
        }
    }
}
