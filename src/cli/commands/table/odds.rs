//! `table --by option` and `table --by cell`.

use crate::{Cell, Count, Picture, Task, Tiler};
use serde_json::{Value, json};

use super::rows::{Row, Writer};
use super::subject::Subject;
use crate::cli::args::{self, By};
use crate::cli::failure::{Failure, Result};
use crate::cli::limits::Limits;
use crate::cli::listing::explain;
use crate::cli::output::{Output, Paths, check_paths, write_file};
use crate::cli::terminal::say;

pub fn odds(args: &args::Table) -> Result {
    let is_by_cell = args.by == Some(By::Cell);
    check_paths(args.file.as_deref(), Paths::of(&args.results).drawing(&args.drawing))?;
    let limits = Limits::enforce(&args.search.resources);
    let subject = Subject::new(args)?;
    if subject.rows() != 1 || args.task != Task::Count {
        return Err(Failure::error("odds count one problem, so they take no range and no other --task"));
    }
    let problem = subject.problem(0)?;
    match problem.tiler() {
        Some(tiler) if is_by_cell => tiler.check_cell_odds()?,
        None if is_by_cell => {
            return Err(Failure::error("`--by cell` needs a puzzle with a board; try `--by option`"));
        }
        _ => {}
    }
    let odds = limits.configure(args.search.apply(problem.solver())).odds()?;
    limits.lift_memory_limit();
    let time_left = limits.lift_time_limit();
    let mut writer = Writer::new(Output::open(&args.results)?, args.results.json);
    let number = |count: &Count| Value::from(count.to_string());
    match problem.tiler() {
        None => {
            for (option, count) in odds.options().iter().enumerate() {
                writer.write(&vec![("option", option.into()), ("count", number(count))])?;
            }
        }
        Some(tiler) if is_by_cell => {
            let cells = tiler.cell_odds(&odds)?;
            // A reader that takes only the first rows must not lose the map.
            if let Some(path) = &args.drawing.svg {
                write_file(
                    path,
                    Picture::svg(&[Picture::heat_map(tiler.puzzle(), &cells, odds.total())]),
                    true,
                )?;
            }
            for own in &cells {
                let pieces = own.pieces.iter().map(|(name, count)| json!([name, number(count)])).collect();
                let mut row = cell_fields(tiler, own.cell, args.results.json);
                row.extend([("count", number(&own.count)), ("pieces", pieces)]);
                writer.write(&row)?;
            }
        }
        Some(tiler) => {
            for own in tiler.placement_odds(&odds) {
                let cells = own.cells.iter().map(|&cell| Value::from(axes(tiler, cell)));
                let cells = if args.results.json {
                    cells.collect()
                } else {
                    Vec::from_iter(cells.map(|cell| cell.to_string())).join(" ").into()
                };
                writer.write(&vec![
                    ("name", own.name.into()),
                    ("cells", cells),
                    ("count", number(&own.count)),
                ])?;
            }
        }
    }
    writer.output.finish()?;
    if *odds.total() == 0 {
        explain(&problem, limits.reason(&problem), time_left);
    } else {
        say(format_args!("solutions in all: {}", odds.total()));
    }
    Ok(())
}

fn axes(tiler: &Tiler, cell: Cell) -> Vec<i32> {
    [cell.x, cell.y, cell.z][..tiler.lattice().coordinates()].into()
}

/// In CSV, each coordinate has a column.
fn cell_fields(tiler: &Tiler, cell: Cell, is_json: bool) -> Row {
    let axes = axes(tiler, cell);
    if is_json {
        vec![("cell", axes.into())]
    } else {
        ["x", "y", "z"].into_iter().zip(axes.into_iter().map(Value::from)).collect()
    }
}
