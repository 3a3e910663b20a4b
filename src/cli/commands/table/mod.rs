//! `table`.

mod answers;
mod family;
mod in_order;
pub(super) mod rows;

use crate::{Collection, Task};
use serde_json::json;

use self::answers::Answers;
use self::family::Family;
use self::in_order::in_order;
use self::rows::Writer;
use crate::cli::failure::{Failure, Result};
use crate::cli::limits::Limits;
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::terminal::say;
use crate::cli::{args, spreadsheet};

pub fn table(args: &args::Table) -> Result {
    if args.drawing.svg.is_some() {
        return Err(Failure::error("--svg draws a heat map, so it needs `--by cell`"));
    }
    check_paths(args.file.as_deref(), Paths::of(&args.results))?;
    let limits = Limits::enforce(&args.search.resources);
    // The time limit is for each row.
    limits.lift_time_limit();
    let family = Family::new(args)?;
    if (0..family.rows()).all(|row| family.key(row).is_none()) {
        return Err(Failure::error("every row leaves some cell out twice"));
    }
    let mut writer = Writer::new(Output::open(&args.results)?, args.results.json);
    let answers = Answers::new(args, &limits, &family);
    let ended = if args.by == Some(args::By::Pieces) {
        by_pieces(args, &family, &answers, &mut writer)
    } else {
        by_rows(&answers, &limits, &mut writer)
    };
    if ended.is_ok() || writer.written > 0 {
        writer.output.end(ended.is_ok() && writer.unknown == 0)?;
    }
    match writer.unknown {
        0 => ended,
        unknown => {
            ended.and(Err(Failure::Stopped(format!("{unknown} of the {} rows are unknown", writer.written))))
        }
    }
}

fn by_rows(answers: &Answers, limits: &Limits, writer: &mut Writer) -> Result {
    let batches = answers.plan()?;
    in_order(
        batches.count(),
        answers.workers,
        |batch| answers.batch(&batches, batch),
        |rows, is_waiting| {
            let written = rows.and_then(|rows| rows.iter().try_for_each(|row| writer.write(row)));
            let written = written
                .and_then(|()| if is_waiting && writer.written > 0 { writer.output.flush() } else { Ok(()) });
            written.inspect_err(|_| limits.stop())
        },
    )
}

fn by_pieces(args: &args::Table, family: &Family, answers: &Answers, writer: &mut Writer) -> Result {
    let (Family::Puzzles(puzzles), 1, Task::Count) = (family, family.rows(), args.task) else {
        return Err(Failure::error(
            "`--by pieces` counts one puzzle, so it takes no range and no other --task",
        ));
    };
    for collection in puzzles.puzzle(0)?.collections(|solver| answers.configure(solver, 1)) {
        let Collection { pieces, count, .. } = collection?;
        writer.write(&vec![
            ("pieces", json!(pieces)),
            ("count", count.to_string().into()),
            ("complete", true.into()),
        ])?;
        writer.output.flush()?;
    }
    if writer.written == 0 {
        say("no collection of the pieces tiles the board");
        writer.output.write(if args.results.json {
            Vec::new()
        } else {
            spreadsheet::header(["count", "complete"])
        })?;
    }
    Ok(())
}
