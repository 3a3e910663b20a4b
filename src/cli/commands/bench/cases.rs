//! The problems that a command line names. A child reads the same line, and so gets the same list.

use crate::Task;

use super::suite::{self, Generator};
use crate::cli::args::{self, Method, Peer};
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{is_dash, name_of};

pub struct Case {
    /// Its place in the list.
    pub number: usize,
    pub name: String,
    pub task: Task,
    pub methods: Vec<Method>,
    pub origin: Origin,
}

pub enum Origin {
    Given(args::Problem),
    Suite(Generator),
}

pub fn cases(args: &args::Bench) -> Result<Vec<Case>> {
    let problems = match &args.suite {
        Some(names) => {
            let chosen = suite::choose(names, args.task)?.into_iter();
            chosen.map(|&(name, task, generator)| (name.into(), task, Origin::Suite(generator))).collect()
        }
        None if args.file.iter().filter(|path| is_dash(path)).count() > 1 => {
            return Err(Failure::error("standard input can be read only once"));
        }
        None => given(args),
    };
    let case = |(number, (name, task, origin)): (usize, (String, Task, Origin))| {
        let methods = if args.strategy.is_empty() {
            task.strategies().map(Method::from).collect()
        } else {
            args.strategy.clone()
        };
        Case { number, name, task, methods, origin }
    };
    Ok(problems.into_iter().enumerate().map(case).collect())
}

fn given(args: &args::Bench) -> Vec<(String, Task, Origin)> {
    let plain = || args::Problem { reading: args.reading.clone(), ..Default::default() };
    let files =
        args.file.iter().map(|path| (name_of(path), args::Problem { file: Some(path.clone()), ..plain() }));
    let examples = args
        .example
        .iter()
        .map(|name| (name.clone(), args::Problem { example: Some(name.clone()), ..plain() }));
    let board = args.reading.board.iter().zip(&args.reading.pieces);
    let board = board.map(|(board, pieces)| (format!("{pieces} on {board}"), plain()));
    let all = files.chain(examples).chain(board);
    all.map(|(name, problem)| (name, args.task.unwrap_or_default(), Origin::Given(problem))).collect()
}

impl Case {
    pub fn is_generated(&self) -> bool {
        matches!(self.origin, Origin::Suite(_))
    }

    /// Refuses a peer whose row could not be told from another.
    pub fn check_peers(&self, peers: &[Peer]) -> Result {
        let mut names = Vec::from_iter(self.methods.iter().map(ToString::to_string));
        for peer in peers {
            if names.contains(&peer.name) {
                return Err(Failure::error(format_args!(
                    "two rows would be called `{}`; rename the peer",
                    peer.name.escape_debug()
                )));
            }
            names.push(peer.name.clone());
        }
        Ok(())
    }
}
