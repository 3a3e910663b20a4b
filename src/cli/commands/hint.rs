//! `hint`.

use crate::{Hint, Lattice, Picture, Placement};

use crate::cli::failure::{Failure, Result};
use crate::cli::limits::Limits;
use crate::cli::listing::explain;
use crate::cli::output::{Output, Paths, check_paths, write_file};
use crate::cli::terminal::say;
use crate::cli::{args, input};
use crate::escape::printable;

/// A piece of more cells is given by its first and its last.
const MOST_LISTED: usize = 12;

pub fn hint(args: &args::Hint) -> Result {
    check_paths(args.problem.file.as_deref(), Paths::of(&args.results).drawing(&args.drawing))?;
    let limits = Limits::enforce(&args.search.resources);
    let problem = input::load(&args.problem)?;
    let tiler = problem
        .tiler()
        .ok_or_else(|| Failure::error("`hint` needs a puzzle with a board, and this problem has none"))?;
    let hint = tiler.hint(|solver| limits.configure(args.search.apply(solver)))?;
    limits.lift_memory_limit();
    let time_left = limits.lift_time_limit();
    let mut output = Output::open(&args.results)?;
    let Some(hint) = hint else {
        output.finish()?;
        if !tiler.puzzle().board.has_placed_pieces() {
            return Err(explain(&problem, limits.reason(&problem), time_left));
        }
        say("lifting the placed pieces does not help, if the cells under them must be covered");
        return Err(explain(&tiler.puzzle().clone().cleared().tiler()?.into(), None, time_left));
    };
    let text = if args.results.json {
        hint.json()
    } else {
        format!("{}\n\n{}", moves(&hint, tiler.lattice()), output.drawn(&hint.picture()))
    };
    output.write(text + "\n")?;
    output.finish()?;
    args.drawing.svg.iter().try_for_each(|path| write_file(path, Picture::svg(&[hint.picture()]), true))
}

/// A line for each.
fn moves(hint: &Hint, lattice: Lattice) -> String {
    let line = |verb: &str, piece: Placement| {
        let cells = match (piece.cells, piece.brick) {
            (cells, _) if (1..=MOST_LISTED).contains(&cells.len()) => {
                Vec::from_iter(cells.iter().map(|&cell| lattice.show(cell))).join(" ")
            }
            (_, Some(brick)) => {
                let last = brick.at.plus(brick.size.map(|side| side as i32 - 1).into());
                format!("{} to {}", lattice.show(brick.at), lattice.show(last))
            }
            (cells, None) => format!("{} and {} more cells", lattice.show(cells[0]), cells.len() - 1),
        };
        format!("{verb} {} on {cells}", printable(piece.name))
    };
    let last = hint.place().map_or("the puzzle is solved".into(), |piece| line("place", piece));
    let then = if hint.lift().len() > 0 { "then " } else { "" };
    Vec::from_iter(hint.lift().map(|piece| line("lift", piece)).chain([then.to_owned() + &last])).join("\n")
}
