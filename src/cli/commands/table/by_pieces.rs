//! `table --by pieces`.

use std::time::Instant;

use crate::{Collection, Coverage, Family, Task};
use serde_json::json;

use super::answers::Answers;
use super::rows::Writer;
use crate::cli::failure::{Failure, Result};
use crate::cli::terminal::say;
use crate::cli::{args, progress, spreadsheet};

pub fn by_pieces(args: &args::Table, family: &Family, answers: &Answers, writer: &mut Writer) -> Result {
    if args.task != Task::Count {
        return Err(Failure::error("`--by pieces` counts, so it takes no other --task"));
    }
    let (boards, header) = if family.count() == 1 {
        of_one(family, answers, writer)?;
        ("the board", &["count", "complete"][..])
    } else {
        of_many(family, answers, writer)?;
        ("any of the boards", &["solvable", "of", "least", "most"][..])
    };
    if writer.written == 0 {
        say(format_args!("no collection of the pieces tiles {boards}"));
        let header = spreadsheet::header(header.iter().copied());
        writer.output.write(if args.results.json { Vec::new() } else { header })?;
    }
    Ok(())
}

fn of_one(family: &Family, answers: &Answers, writer: &mut Writer) -> Result {
    let configure = |solver| progress::show_stage("counting collections", answers.configure(solver, 1));
    for collection in family.puzzle(0)?.collections(configure) {
        let Collection { pieces, count, .. } = collection?;
        writer.write(&vec![
            ("pieces", json!(pieces)),
            ("count", count.to_string().into()),
            ("complete", true.into()),
        ])?;
        writer.output.flush()?;
    }
    Ok(())
}

/// Every row depends on every member, so a run that is stopped writes none.
fn of_many(family: &Family, answers: &Answers, writer: &mut Writer) -> Result {
    let (start, all) = (Instant::now(), family.count());
    let rows = family.collections(|solver, member| {
        let stage = match member {
            Some(member) => progress::parts_done(member, all, "puzzles", start),
            None => format!("{all} puzzles at once"),
        };
        progress::show_stage(&stage, answers.configure(solver, 1))
    });
    rows?.into_iter().try_for_each(|Coverage { pieces, solvable, of, least, most, .. }| {
        writer.write(&vec![
            ("pieces", json!(pieces)),
            ("solvable", solvable.into()),
            ("of", of.into()),
            ("least", least.to_string().into()),
            ("most", most.to_string().into()),
        ])
    })
}
