//! `pieces`.

use crate::{Format, Kit, Picture, Piece};
use unicode_width::UnicodeWidthStr;

use crate::cli::failure::{Failure, Result};
use crate::cli::output::{Output, Paths, check_paths, write_file};
use crate::cli::terminal::say;
use crate::cli::{args, input};
use crate::escape::printable;

const GUTTER: usize = 3;

pub fn pieces(args: &args::Pieces) -> Result {
    let list = list(&args.problem).transpose()?;
    let file = args.problem.file.as_deref().filter(|_| list.is_none());
    let paths = Paths::of(&args.results).drawing(&args.drawing).cutting(args.cut.as_deref());
    check_paths(file, paths)?;
    let kit = list.map_or_else(|| kit(&args.problem), |list| Ok(Kit::new(list)))?;
    let kit = args.clearance.into_iter().fold(args.size.into_iter().fold(kit, Kit::size), Kit::clearance);

    // Whatever can be refused is refused before a file is written.
    let sheet = args.cut.as_ref().map(|path| kit.cutting_sheet().map(|svg| (path, svg))).transpose()?;
    let mut meshes = Vec::new();
    if let Some(folder) = &args.stl {
        meshes.extend(kit.meshes()?.into_iter().map(|mesh| (folder.join(mesh.file_name()), mesh)));
        std::fs::create_dir_all(folder).map_err(|cause| Failure::writing(folder.display(), &cause))?;
        meshes.iter().try_for_each(|(path, _)| check_paths(file, paths.printing(path)))?;
    }
    let pictures = Picture::of_pieces(kit.pieces())?;
    if args.stl.is_some() || args.cut.is_some() {
        for name in kit.loose_pieces()?.iter().map(|piece| printable(piece.name())) {
            say(format_args!(
                "warning: piece `{name}` would fall into loose parts: not all its cells are joined by faces"
            ));
        }
    }

    meshes.iter().try_for_each(|(path, mesh)| write_file(path, mesh.stl(), true))?;
    sheet.into_iter().try_for_each(|(path, svg)| write_file(path, svg, true))?;
    let mut output = Output::open(&args.results)?;
    if args.results.json {
        kit.pieces().iter().try_for_each(|piece| output.write(piece.json() + "\n"))?;
    } else {
        output.write(side_by_side(&pictures, output.screen.map_or(80, |screen| screen.columns)))?;
    }
    output.finish()?;
    args.drawing.svg.iter().try_for_each(|path| write_file(path, Picture::svg(&pictures), true))
}

/// The argument as a list of built-in pieces; `None` if it names a file or an example. What could be both is a list.
fn list(args::Problem { file, reading, .. }: &args::Problem) -> Option<crate::Result<Vec<Piece>>> {
    let has_flags =
        reading.format.is_some() || reading.problem.is_some() || reading.header || reading.no_header;
    let path =
        file.as_deref().filter(|path| !input::is_dash(path) && !has_flags && reading.leave.is_empty())?;
    let text = path.to_string_lossy();
    let list = Piece::built_in(&text);
    let is_file = path.exists() && !path.is_dir()
        || text.contains('/')
        || Format::of_file(&text).is_some()
        || input::check_not_example(path).is_err();
    (list.is_ok() || !is_file).then_some(list)
}

fn kit(args: &args::Problem) -> Result<Kit> {
    let Some(source) = input::source(args)? else {
        return Ok(Kit::of_puzzle(&input::puzzle_of_flags(&args.reading)?)?);
    };
    Ok(Kit::of_puzzle(&source.puzzle()?).map_err(|error| error.in_file(source.name()))?)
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
