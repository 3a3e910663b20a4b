//! `table`.

mod answers;
mod by_pieces;
mod in_order;
mod odds;
mod rows;
mod smallest;
mod subject;

use std::time::Instant;

use self::answers::Answers;
use self::by_pieces::by_pieces;
use self::in_order::in_order;
use self::rows::Writer;
use self::smallest::smallest;
use self::subject::Subject;
use crate::cli::failure::{Failure, Result};
use crate::cli::limits::Limits;
use crate::cli::output::{Output, Paths, check_paths};
use crate::cli::{args, progress, terminal};

pub fn table(args: &args::Table) -> Result {
    if args.drawing.svg.is_some() && args.by != Some(args::By::Cell) {
        return Err(Failure::error("--svg draws a heat map, so it needs `--by cell`"));
    } else if matches!(args.by, Some(args::By::Option | args::By::Cell)) {
        return odds::odds(args);
    }
    check_paths(args.file.as_deref(), Paths::of(&args.results))?;
    let limits = Limits::enforce(&args.search.resources);
    // The time limit is for each row.
    limits.lift_time_limit();
    let subject = Subject::new(args)?;
    if (0..subject.rows()).all(|row| subject.key(row).is_none()) {
        return Err(Failure::error("every row leaves some cell out twice"));
    }
    let mut writer = Writer::new(Output::open(&args.results)?, args.results.json);
    let answers = Answers::new(args, &limits, &subject);
    let ended = match &subject {
        Subject::Family(family) if args.smallest => smallest(args, family, &answers, &mut writer),
        Subject::Family(family) if args.by == Some(args::By::Pieces) => {
            by_pieces(args, family, &answers, &mut writer)
        }
        _ => by_rows(&answers, &limits, &mut writer),
    };
    // A run that finds no board with a solution has finished too.
    let is_finished = matches!(ended, Ok(()) | Err(Failure::Negative));
    if is_finished || writer.written > 0 {
        writer.output.end(is_finished && writer.unknown == 0)?;
    }
    match writer.unknown {
        0 => ended,
        unknown => {
            ended.and(Err(Failure::Stopped(format!("{unknown} of the {} rows are unknown", writer.written))))
        }
    }
}

fn by_rows(answers: &Answers, limits: &Limits, writer: &mut Writer) -> Result {
    let (start, is_shown) = (Instant::now(), terminal::can_show_status());
    let batches = answers.plan()?;
    let show = |done: usize| {
        if is_shown && done < batches.count() {
            terminal::show_status(&progress::parts_done(done * batches.length, batches.rows, "rows", start));
        }
    };
    let mut done = 0;
    show(done);
    in_order(
        batches.count(),
        answers.workers,
        |batch| answers.batch(&batches, batch),
        |rows, is_waiting| {
            done += 1;
            let written = rows.and_then(|rows| rows.iter().try_for_each(|row| writer.write(row)));
            let written = written
                .and_then(|()| if is_waiting && writer.written > 0 { writer.output.flush() } else { Ok(()) });
            if is_waiting {
                show(done);
            }
            written.inspect_err(|_| limits.stop())
        },
    )
}
