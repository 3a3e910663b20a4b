//! `examples`: the problems inside the binary.

use std::path::Path;

use crate::args;
use crate::failure::{Failure, Result};
use crate::output::Output;
use crate::problem::Source;

struct Example {
    file: &'static str,
    /// Its first line is a comment that sums it up.
    text: &'static str,
}

macro_rules! bundle {
    ($($file:literal),* $(,)?) => {
        &[$(Example { file: $file, text: include_str!(concat!("../../../examples/problems/", $file)) }),*]
    };
}

const EXAMPLES: &[Example] = bundle![
    "pentominoes.toml",
    "scott.toml",
    "y-pentominoes.toml",
    "calendar.toml",
    "aztec-diamond.toml",
    "packing.toml",
    "inventory.toml",
    "soma.toml",
    "solid-pentominoes.toml",
    "tetrahexes.toml",
    "hexiamonds.toml",
    "sudoku.dlx",
    "queens.dlx",
    "crews.dlx",
    "boardcover.txt",
    "fill.txt",
];

impl Example {
    fn name(&self) -> &'static str {
        self.file.split('.').next().unwrap_or_default()
    }

    fn find(name: &str) -> Result<&'static Self> {
        EXAMPLES.iter().find(|example| example.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = names().collect();
            Failure::error(format_args!("there is no example {name:?}; there are {}", names.join(", ")))
        })
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    EXAMPLES.iter().map(Example::name)
}

pub fn has(name: &Path) -> bool {
    name.to_str().is_some_and(|name| Example::find(name).is_ok())
}

/// An example's text, and a path whose extension tells its format.
pub fn problem(name: &str) -> Result<(Source, &'static Path)> {
    let example = Example::find(name)?;
    if example.file.ends_with(".txt") {
        let name = example.name();
        return Err(Failure::error(format_args!(
            "this example has a command of its own: polycover examples {name} | polycover {name}"
        )));
    }
    Ok((
        Source { name: format!("example {}", example.name()), bytes: example.text.into() },
        Path::new(example.file),
    ))
}

pub fn examples(args: &args::Examples) -> Result {
    let mut output = Output::open(&args::Results::default())?;
    match &args.name {
        Some(name) => output.write(Example::find(name)?.text)?,
        None => {
            for example in EXAMPLES {
                let summary =
                    example.text.lines().next().unwrap_or_default().trim_start_matches(['#', '|', '/', ' ']);
                output.write(format!("{:19}{summary}\n", example.name()))?;
            }
        }
    }
    output.flush()
}
