//! `table --smallest`.

use crate::{Family, StopReason, Task};
use serde_json::Value;

use super::answers::Answers;
use super::rows::Writer;
use crate::cli::failure::{Failure, Result};
use crate::cli::terminal::say;
use crate::cli::{args, progress};

/// A row for each board that has a solution, and for each that a limit leaves unknown.
pub fn smallest(args: &args::Table, family: &Family, answers: &Answers, writer: &mut Writer) -> Result {
    let name = |member| family.board(member).unwrap_or_default();
    let configure = |solver, member| {
        let stage = format!("trying {}", crate::escape::printable(&name(member)));
        progress::show_stage(&stage, answers.configure(solver, 1))
    };
    // The area of the first board that is unknown, and why it is.
    let mut doubt = None;
    for contender in family.contenders(configure)? {
        let answer = match contender.answer {
            Ok(()) if args.task == Task::Solve => vec![("solvable", true.into()), ("complete", true.into())],
            Ok(()) => answers.answer(contender.member, 1)?,
            Err(error) if error.stop_reason().is_some_and(|reason| reason != StopReason::Cancelled) => {
                doubt.get_or_insert((contender.area, format!("on {}, {error}", name(contender.member))));
                let fields = answers.fields(false).iter().map(|&field| (field, Value::Null));
                fields.chain([("complete", false.into())]).collect()
            }
            Err(error) => return Err(error.into()),
        };
        let mut row = [vec![("board", name(contender.member).into())], answer].concat();
        // A board is not known to be the smallest while a smaller one is unknown.
        if doubt.as_ref().is_some_and(|doubt| doubt.0 < contender.area) {
            row.pop();
            row.push(("complete", false.into()));
        }
        writer.write(&row)?;
        writer.output.flush()?;
    }
    match doubt {
        Some((_, cause)) => Err(Failure::Stopped(cause)),
        None if writer.written > 0 => Ok(()),
        None => {
            say("no solution on any of the boards");
            Err(Failure::Negative)
        }
    }
}
