//! The list of commands, each with its summary and its examples.

use clap::{Parser, Subcommand};

use super::contests::{Boardcover, Fill};
use super::families::{Bench, Table};
use super::files::{Examples, Export, Verify};
use super::long_runs::{Estimate, Merge, Split, Work};
use super::puzzles::{Challenge, Hint, Pieces};
use super::searches::{Best, Count, Sample, Solve};

/// A fast exact-cover solver, with adapters for polyform tiling and hole filling.
#[derive(Parser)]
#[command(name = "polycover", version, max_term_width = 110)]
#[command(
    after_help = "Examples:\n  polycover solve --board 6x10 --pieces pentominoes\n  polycover count --example queens"
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Find one, some or all solutions
    #[command(after_help = "Example:\n  polycover solve --example soma --limit 2 --svg soma.svg")]
    Solve(Solve),
    /// Count the solutions exactly
    #[command(after_help = "Example:\n  polycover count --board 6x10 --pieces pentominoes --distinct")]
    Count(Count),
    /// Find the cheapest solutions, and prove them optimal
    #[command(after_help = "Example:\n  polycover best --example inventory")]
    Best(Best),
    /// Draw independent, exactly uniform random solutions
    #[command(after_help = "Example:\n  polycover sample --board 14x14 --pieces I2:any --seed 1")]
    Sample(Sample),
    /// Tabulate answers over sizes, dates, pieces, options or cells, as CSV
    #[command(
        after_help = "Examples:\n  polycover table --board 4x1..12 --pieces I2:any\n  polycover table --example calendar --leave Jan..Dec --leave 1..31\n  polycover table --board 1..20x1..20 --pieces Y5:any --smallest\n  polycover table --example scott --by cell --svg heat.svg"
    )]
    Table(Table),
    /// Make starting positions that have exactly one solution each
    #[command(
        after_help = "Example:\n  polycover challenge --example pentominoes --limit 12 --seed 1 --svg booklet.svg"
    )]
    Challenge(Challenge),
    /// Say which placed pieces must go, and give one move that leads to a solution
    #[command(after_help = "Example:\n  polycover hint --board \"II../..../..../....\" --pieces I2:any")]
    Hint(Hint),
    /// Draw the pieces of a list or a puzzle, or write files to print or cut them
    #[command(
        after_help = "Examples:\n  polycover pieces pentominoes,-X5,2x3\n  polycover pieces --example soma --stl soma --size 15"
    )]
    Pieces(Pieces),
    /// Time strategies and other solvers side by side, and check that they agree
    #[command(
        after_help = "Example:\n  polycover bench --example soma --strategy bitset,links,sparse:first --repeat 3 --svg chart.svg"
    )]
    Bench(Bench),
    /// Estimate the number of solutions, and the time to count them
    #[command(after_help = "Example:\n  polycover estimate --board 5x18 --pieces one-sided-pentominoes")]
    Estimate(Estimate),
    /// Cut a count or a listing into a folder of jobs, with a Slurm script
    #[command(after_help = "Example:\n  polycover split --example pentominoes --jobs 12 --out jobs")]
    Split(Split),
    /// Run one job of a folder, or resume it
    #[command(
        after_help = "Example:\n  seq 0 11 | xargs -n 1 -P 4 polycover work jobs --threads 1 --memory-limit 1G --job"
    )]
    Work(Work),
    /// Add up the results in a folder of jobs, or name the jobs that are missing
    #[command(after_help = "Example:\n  polycover merge jobs")]
    Merge(Merge),
    /// Check solutions in JSON, with their costs and moves
    #[command(
        after_help = "Example:\n  polycover solve --example queens --all --json | polycover verify --example queens --solutions -"
    )]
    Verify(Verify),
    /// Write a problem for another solver, or a puzzle for BurrTools
    #[command(after_help = "Example:\n  polycover export --example soma --to cnf --output soma.cnf")]
    Export(Export),
    /// Count the L-tromino tilings of each board in a BOARDCOVER file
    #[command(after_help = "Example:\n  polycover examples boardcover | polycover boardcover")]
    Boardcover(Boardcover),
    /// Fill the holes in a board with pieces from a table, and count the cells filled
    #[command(after_help = "Example:\n  polycover examples fill | polycover fill --verbose")]
    Fill(Fill),
    /// List the bundled problems, or print one's file to start from
    #[command(after_help = "Example:\n  polycover examples calendar > calendar.toml")]
    Examples(Examples),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(polycover completions bash)")]
    Completions { shell: clap_complete::Shell },
}
