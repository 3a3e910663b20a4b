//! The bundled problems.

use crate::error::{Error, Result, quoted};

/// A problem's file that comes with the library; see [`Source::example`](crate::Source::example).
///
/// ```
/// let soma = polycover::Example::find("soma")?;
/// assert!(polycover::Example::ALL.contains(&soma) && soma.text().contains("3x3x3"));
/// # Ok::<(), polycover::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub(super) file: &'static str,
    /// Its first line is a comment that sums it up.
    text: &'static str,
}

macro_rules! bundle {
    ($($file:literal),* $(,)?) => {
        &[$(Example { file: $file, text: include_str!(concat!("../../examples/problems/", $file)) }),*]
    };
}

impl Example {
    /// Every example. Later releases may add more.
    pub const ALL: &[Self] = bundle![
        "pentominoes.toml",
        "scott.toml",
        "y-pentominoes.toml",
        "calendar.toml",
        "weekdays.toml",
        "chequered.toml",
        "torus.toml",
        "tatami.toml",
        "fleet.toml",
        "battleship.toml",
        "aztec-diamond.toml",
        "packing.toml",
        "inventory.toml",
        "soma.toml",
        "solid-pentominoes.toml",
        "lock.toml",
        "bricks.toml",
        "ball-pyramid.toml",
        "tetrahexes.toml",
        "hexiamonds.toml",
        "sudoku.dlx",
        "queens.dlx",
        "crews.dlx",
        "roster.dlx",
        "boardcover.txt",
        "fill.txt",
    ];

    /// The example with this name, in any case.
    pub fn find(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|example| example.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(Self::name));
            Error::input(format!("there is no example {}; there are {}", quoted(name), names.join(", ")))
        })
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.file.split('.').next().unwrap_or_default()
    }

    /// What it is, in a line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches(['#', '|', '/', ' '])
    }

    /// Its file.
    pub fn text(&self) -> &'static str {
        self.text
    }
}
