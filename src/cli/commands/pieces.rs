//! `pieces`.

use crate::{Picture, Piece};
use unicode_width::UnicodeWidthStr;

use crate::cli::args;
use crate::cli::failure::Result;
use crate::cli::output::{Output, Paths, check_paths, write_svg};

const GUTTER: usize = 3;

pub fn pieces(args: &args::Pieces) -> Result {
    check_paths(None, Paths::of(&args.results).drawing(&args.drawing))?;
    let pieces = Piece::built_in(&args.list)?;
    let pictures = Picture::of_pieces(&pieces)?;
    let mut output = Output::open(&args.results)?;
    if args.results.json {
        pieces.iter().try_for_each(|piece| output.write(piece.json() + "\n"))?;
    } else {
        output.write(side_by_side(&pictures, output.screen.map_or(80, |screen| screen.columns)))?;
    }
    output.finish()?;
    args.drawing.svg.iter().try_for_each(|path| write_svg(path, Picture::svg(&pictures), true))
}

fn side_by_side(pictures: &[Picture], columns: usize) -> String {
    let texts = Vec::from_iter(pictures.iter().map(ToString::to_string));
    let width = GUTTER + texts.iter().flat_map(|text| text.lines()).map(str::width).max().unwrap_or(0);
    let row = |texts: &[String]| {
        let blocks = Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.lines())));
        let line = |number: usize| {
            let parts = blocks.iter().map(|block| block.get(number).copied().unwrap_or_default());
            String::from_iter(parts.map(|part| part.to_owned() + &" ".repeat(width - part.width())))
                .trim_end()
                .to_owned()
                + "\n"
        };
        String::from_iter((0..blocks.iter().map(Vec::len).max().unwrap_or(0)).map(line))
    };
    Vec::from_iter(texts.chunks(((columns + GUTTER) / width).max(1)).map(row)).join("\n")
}
