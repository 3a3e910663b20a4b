//! `fill`.

use std::io::{self, IsTerminal};

use crate::{Fill, Picture};

use crate::cli::args;
use crate::cli::failure::Result;
use crate::cli::input;
use crate::cli::limits::Limits;
use crate::cli::output::{Output, Paths, check_paths, write_file};
use crate::cli::terminal::{Screen, draw};

/// A picture of more characters than this is shown only on request.
const SCREENFUL: usize = 6000;

pub fn fill(args: &args::Fill) -> Result {
    check_paths([&*args.file], Paths::of(&args.results).drawing(&args.drawing))?;
    let limits = Limits::enforce(&args.resources);
    let filling =
        input::parse(&args.file, |bytes| Fill::parse(bytes))?.flip(args.flip).loose(args.loose).solve();
    limits.lift_memory_limit();
    if args.resources.verbose || io::stderr().is_terminal() && !args.results.json {
        let picture = filling.picture();
        if args.resources.verbose || picture.to_string().len() <= SCREENFUL {
            draw(&match Screen::of(&io::stderr()) {
                Some(Screen { columns, has_colour: true }) => picture.ansi(columns),
                Some(Screen { columns, has_colour: false }) => picture.plain(columns),
                None => picture.to_string(),
            });
        }
    }
    let record = if args.results.json { filling.json() } else { filling.filled().to_string() };
    let mut output = Output::open(&args.results)?;
    output.write(record + "\n")?;
    output.finish()?;
    args.drawing
        .svg
        .as_ref()
        .map_or(Ok(()), |path| write_file(path, Picture::svg(&[filling.picture()]), true))
}
