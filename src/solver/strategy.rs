//! The strategies by name.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, quoted};

/// A way to search. All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Let the solver choose.
    #[default]
    Auto,
    /// Algorithm X on bitsets that shrink with the problem.
    Bitset,
    /// The top-left rule with fit tables, depth first.
    First,
    /// The top-left rule, breadth first, with equal states merged: counts without listing.
    Sweep,
    /// Dancing cells, in memory linear in the model, with restarts until a first solution is found.
    Sparse,
    /// Classic dancing links: the baseline.
    Links,
    /// Clause learning. It finds one solution or proves that there is none, and does not count or list.
    Learn,
    /// Beam search. It finds one solution or [gives up](crate::StopReason::GaveUp), and does not count or list.
    Beam,
    /// Greedy choices, and small searches where those fail. It suits large, easy problems, and only finds, as `Beam` does.
    Repair,
    /// Local search with item weights. It suits loose packings and designs, and only finds, as `Beam` does.
    Local,
    /// Branches on the colours of secondary items. It suits word grids, and treats other problems as `Sparse` does.
    Colours,
    /// A sweep whose states a graphics card searches under. It only counts. Without the cargo feature `gpu` or a
    /// device, and past its limits, it fails as [`Unsupported`](crate::ErrorKind::Unsupported).
    Gpu,
}

impl Strategy {
    /// Every strategy. [`Task::strategies`](crate::Task::strategies) has those that can do a task.
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Bitset,
        Self::First,
        Self::Sweep,
        Self::Sparse,
        Self::Links,
        Self::Learn,
        Self::Beam,
        Self::Repair,
        Self::Local,
        Self::Colours,
        Self::Gpu,
    ];

    /// The name that `--strategy` and [`FromStr`] take.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Bitset => "bitset",
            Self::First => "first",
            Self::Sweep => "sweep",
            Self::Sparse => "sparse",
            Self::Links => "links",
            Self::Learn => "learn",
            Self::Beam => "beam",
            Self::Repair => "repair",
            Self::Local => "local",
            Self::Colours => "colours",
            Self::Gpu => "gpu",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = || Self::ALL.iter().copied();
        all().find(|strategy| strategy.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Vec::from_iter(all().map(Self::name)).join(", ");
            Error::input(format!("there is no strategy {}; use one of {names}", quoted(name)))
        })
    }
}
