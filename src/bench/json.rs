//! A comparison as JSON Lines.

use serde_json::json;

use super::comparison::{Block, Comparison, Row};
use super::measurement::{Outcome, Task};

impl Comparison {
    /// A line for each row, as `polycover bench --json` writes them.
    pub fn json(&self) -> String {
        self.blocks().iter().flat_map(|block| block.rows.iter().map(move |row| line(block, row))).collect()
    }
}

fn line(block: &Block, row: &Row) -> String {
    let run = row.shown;
    let mut record = json!({
        "problem": block.problem,
        "task": block.task.to_string(),
        "strategy": row.strategy,
        "complete": row.is_finished(),
        "reason": run.outcome.reason(),
        "runs": row.runs,
        "seconds": row.seconds,
        "seconds_low": row.range[0],
        "seconds_high": row.range[1],
        "setup_seconds": run.setup_seconds,
        "cpu_seconds": row.cpu_seconds,
        "peak_bytes": row.peak_bytes,
        "nodes": run.nodes,
        "ticks": run.ticks,
        "threads": run.threads,
        "symmetries": run.symmetries,
        "confirmed": row.confirmed,
        "speedup": block.speed_up(row),
    });
    let (count, solvable, cost) = match run.outcome {
        Outcome::Count(ref count) => (Some(count.to_string()), None, None),
        Outcome::Solvable(solvable) => (None, Some(solvable), None),
        Outcome::Cost(_) | Outcome::DecimalCost(_) => {
            (None, Some(run.outcome.cost().is_some()), run.outcome.cost())
        }
        _ => (None, None, None),
    };
    match block.task {
        Task::Count => record["count"] = count.into(),
        Task::Solve => record["solvable"] = solvable.into(),
        Task::Best => (record["solvable"], record["cost"]) = (solvable.into(), cost.into()),
    }
    crate::escape::json(&record) + "\n"
}
