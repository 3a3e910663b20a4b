//! The problems of `bench --suite`. All are bare models, so that no strategy knows more than a peer does.

use crate::Task;

use crate::cli::failure::{Failure, Result};
use crate::generators::*;

pub type Generator = fn() -> String;
type Entry = (&'static str, Task, Generator);

const RAGGED: &str = "#......#/......../......../......../......../......../#......./.....#..";

fn board(board: &str, pieces: &str) -> String {
    tiling(&format!("board = '{board}'\npieces = '{pieces}'"))
}

/// Without two opposite corners.
fn mutilated(side: usize) -> String {
    let rows = Vec::from_iter((0..side).map(|y| {
        String::from_iter((0..side).map(|x| if x == y && x % (side - 1) == 0 { '#' } else { '.' }))
    }));
    board(&rows.join("/"), "I2:any")
}

const SUITE: &[Entry] = &[
    ("pentominoes", Task::Count, || board("6x10", "pentominoes")),
    ("ragged-board", Task::Count, || board(RAGGED, "pentominoes")),
    ("queens", Task::Count, || queens(14)),
    ("langford-12", Task::Count, || langford(12)),
    ("open-sudoku", Task::Count, || latin_square(9, Some(3), 60, 1)),
    ("word-square", Task::Count, || word_square(5, 400, 12, 1)),
    ("dominating-queens", Task::Count, || dominating_queens(8, 5)),
    ("dominoes", Task::Count, || board("16x16", "I2:any")),
    ("tree-matchings", Task::Count, || matchings(1000, random_tree(1000, 1), false)),
    ("large-sudoku", Task::Solve, || latin_square(25, Some(5), 350, 1)),
    ("many-queens", Task::Solve, || queens(200)),
    ("y-rectangle", Task::Solve, || board("15x15", "Y5:any")),
    ("hexominoes", Task::Solve, || tiling("board = '8x27'\npieces = 'hexominoes'\ngaps = true")),
    ("three-colours", Task::Solve, || colourings(300, 720, 3, 1)),
    ("mutilated-board", Task::Solve, || mutilated(40)),
    ("langford-17", Task::Solve, || langford(17)),
    ("priced-pentominoes", Task::Best, || priced(&board("6x10", "pentominoes"), 1)),
    ("priced-strip", Task::Best, || priced(&board("8x60", "I2:any,L3:any"), 1)),
    ("crews", Task::Best, || crews(45, 600, 1)),
];

/// The entries with these names, or all if none is given, that have this task.
pub fn choose(names: &[String], task: Option<Task>) -> Result<Vec<&'static Entry>> {
    let find = |name: &String| {
        SUITE.iter().find(|entry| entry.0 == name).ok_or_else(|| {
            let all = Vec::from_iter(SUITE.iter().map(|entry| entry.0)).join(", ");
            Failure::error(format_args!("the suite has no problem `{}`; it has {all}", name.escape_debug()))
        })
    };
    let mut chosen = if names.is_empty() {
        SUITE.iter().collect()
    } else {
        names.iter().map(find).collect::<Result<Vec<_>>>()?
    };
    chosen.retain(|entry| task.is_none_or(|task| task == entry.1));
    if chosen.is_empty() {
        Err(Failure::error("none of these problems of the suite has that task"))
    } else {
        Ok(chosen)
    }
}
