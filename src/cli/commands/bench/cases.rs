//! The problems that a command line names. A child reads the same line, and so gets the same list.

use std::path::Path;

use crate::Task;

use super::suite::{self, Generator};
use crate::cli::args::{self, Method, Peer};
use crate::cli::failure::{Failure, Result};
use crate::cli::input::{self, is_dash, name_of};

/// Each takes several processes, and every one of those makes the list again.
const MOST_BOARDS: usize = 1000;

pub struct Case {
    /// Its place in the list.
    pub number: usize,
    pub name: String,
    pub task: Task,
    pub methods: Vec<Method>,
    pub origin: Origin,
    /// If it is on one of several boards: the name of the problem, and that of the board.
    pub size: Option<[String; 2]>,
}

pub enum Origin {
    Given(args::Problem),
    Suite(Generator),
}

pub fn cases(args: &args::Bench) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    let mut add = |name, task: Task, origin, size| {
        let methods = if args.strategy.is_empty() {
            task.strategies().map(Method::from).collect()
        } else {
            args.strategy.clone()
        };
        cases.push(Case { number: cases.len(), name, task, methods, origin, size });
    };
    if let Some(names) = &args.suite {
        for &(name, task, generator) in suite::choose(names, args.task)? {
            add(name.into(), task, Origin::Suite(generator), None);
        }
        return Ok(cases);
    }
    let boards = input::boards(&args.reading, args.n.as_deref())?;
    let piped = args.file.iter().filter(|path| is_dash(path)).count();
    if piped > 1 {
        return Err(Failure::error("standard input can be read only once"));
    } else if boards.as_ref().is_some_and(|boards| boards.count() > MOST_BOARDS) {
        return Err(Failure::error(format_args!("--board: `bench` takes at most {MOST_BOARDS} boards")));
    }
    let task = args.task.unwrap_or_default();
    for (name, problem) in given(args) {
        let Some(boards) = &boards else {
            add(name, task, Origin::Given(problem), None);
            continue;
        };
        for board in boards.ascending().map(|(_, board)| boards.name(board)) {
            let mut problem = problem.clone();
            problem.reading.board = Some(board.clone());
            let full_name = format!("{name} on {board}");
            add(full_name, task, Origin::Given(problem), (boards.count() > 1).then(|| [name.clone(), board]));
        }
    }
    Ok(cases)
}

fn given(args: &args::Bench) -> Vec<(String, args::Problem)> {
    let plain = || args::Problem { reading: args.reading.clone(), ..Default::default() };
    let files =
        args.file.iter().map(|path| (name_of(path), args::Problem { file: Some(path.clone()), ..plain() }));
    let examples = args
        .example
        .iter()
        .map(|name| (name.clone(), args::Problem { example: Some(name.clone()), ..plain() }));
    files.chain(examples).chain(args.reading.pieces.iter().map(|pieces| (pieces.clone(), plain()))).collect()
}

impl Case {
    pub fn is_generated(&self) -> bool {
        matches!(self.origin, Origin::Suite(_))
    }

    /// The file that it is read from, if any.
    pub fn file(&self) -> Option<&Path> {
        if let Origin::Given(problem) = &self.origin { problem.file.as_deref() } else { None }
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
