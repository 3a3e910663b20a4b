//! A comparison as text.

use std::fmt;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::comparison::{Block, Comparison, Row, time};
use super::measurement::Outcome;
use crate::error::StopReason;
use crate::escape::printable;

const HEADINGS: [&str; 11] = [
    "strategy",
    "answer",
    "time",
    "range",
    "CPU",
    "memory",
    "nodes",
    "ticks",
    "threads",
    "symmetries",
    "speed-up",
];
/// A longer answer is shown by its ends.
const MOST_DIGITS: usize = 24;

type Cells = [Option<String>; HEADINGS.len()];

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blocks = self.blocks();
        let tables = Vec::from_iter(
            blocks.iter().map(|block| Vec::from_iter(block.rows.iter().map(|row| cells(block, row)))),
        );
        // A column with no figure at all is left out.
        let widths: [Option<usize>; HEADINGS.len()] = std::array::from_fn(|column| {
            let cells = tables.iter().flatten().filter_map(|cells| cells[column].as_deref());
            cells.map(str::width).max().map(|width| width.max(HEADINGS[column].len()))
        });
        let line = |cells: &Cells| {
            let padded = cells.iter().zip(widths).enumerate().filter_map(|(column, (cell, width))| {
                let cell = cell.as_deref().unwrap_or("-");
                let padding = " ".repeat(width? - cell.width());
                Some(if column == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") })
            });
            String::from_iter(padded)
        };
        let mut paragraphs = Vec::new();
        for (block, table) in blocks.iter().zip(&tables) {
            let mut lines = Vec::from_iter(
                (blocks.len() > 1).then(|| format!("{} ({})", printable(block.problem), block.task)),
            );
            lines.push(line(&HEADINGS.map(|heading| Some(heading.into()))));
            lines.extend(table.iter().map(line));
            lines.extend(block.rows.iter().filter_map(remark));
            paragraphs.push(lines.join("\n"));
        }
        paragraphs.extend((blocks.len() > 1).then(|| wins(&blocks)));
        f.write_str(&paragraphs.join("\n\n"))
    }
}

fn cells(block: &Block, row: &Row) -> Cells {
    let run = row.shown;
    let answer = match run.outcome.word() {
        long if long.len() > MOST_DIGITS => {
            format!("{}…{} ({} digits)", &long[..6], &long[long.len() - 4..], long.len())
        }
        short => short,
    };
    let has_run = !matches!(run.outcome, Outcome::Unsupported(_));
    let number = |number: Option<u64>| number.filter(|_| has_run).map(|number| number.to_string());
    [
        Some(printable(row.strategy)),
        Some(answer),
        has_run.then(|| format!("{}{}", if row.is_stopped() { ">" } else { "" }, time(row.seconds))),
        (row.runs > 1).then(|| format!("{} to {}", time(row.range[0]), time(row.range[1]))),
        row.cpu_seconds.filter(|_| has_run).map(time),
        row.peak_bytes
            .filter(|_| has_run)
            .map(|bytes| format!("{:.1} MB", bytes as f64 / f64::from(1 << 20))),
        number(run.nodes),
        number(run.ticks),
        number(run.threads),
        number(run.symmetries),
        block.speed_up(row).map(|ratio| format!("{ratio:.1}x")),
    ]
}

/// Why a row has no answer, unless its time says that.
fn remark(row: &Row) -> Option<String> {
    if row.is_unconfirmed() {
        return Some(printable(&format!(
            "{}: not rated, since it printed no answer that a strategy gave",
            row.strategy
        )));
    }
    let reason = row.shown.outcome.reason().filter(|reason| !reason.starts_with(StopReason::Time.cause()))?;
    Some(printable(&format!("{}: {reason}", row.strategy)))
}

/// The problems on which each strategy was the fastest.
fn wins(blocks: &[Block]) -> String {
    let mut wins = IndexMap::<&str, Vec<&str>>::new();
    for block in blocks {
        if let Some(winner) = block.rated().min_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
            wins.entry(winner.strategy).or_default().push(block.problem);
        }
    }
    let lines = wins.iter().map(|(strategy, problems)| {
        // In a run of boards for one problem, only the first has the problem's name.
        let names = problems.iter().enumerate().map(|(index, &name)| match name.rsplit_once(" on ") {
            Some((own, board)) if index > 0 && problems[index - 1].starts_with(&format!("{own} on ")) => {
                board
            }
            _ => name,
        });
        printable(&format!("{strategy} is fastest on {}", Vec::from_iter(names).join(", ")))
    });
    Vec::from_iter(lines).join("\n")
}
