//! Sudoku: `cargo run --example sudoku -- GRID`, with 81 characters and `.` for a blank.

use polycover::{ModelBuilder, Solver};

const GRID: &str = ".65..7.4.7.41......92..6......2...9.6.95.48.2.1...9......4..96......57.8.5.6..42.";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let grid = std::env::args().nth(1).unwrap_or(GRID.into());
    if grid.chars().count() != 81 || !grid.chars().all(|mark| matches!(mark, '.' | '1'..='9')) {
        return Err("a grid is 81 characters, each a digit from 1 to 9 or a dot".into());
    }

    let mut builder = ModelBuilder::new();
    for cell in 0..81 {
        builder.primary(format!("cell{cell}"))?;
        for house in ["row", "column", "box"] {
            builder.primary(format!("{house}{}={}", cell / 9, cell % 9 + 1))?;
        }
    }
    // The digit that each option stands for. They go cell by cell, as a solution's options will.
    let mut digits = Vec::new();
    for (cell, clue) in grid.chars().enumerate() {
        let (y, x) = (cell / 9, cell % 9);
        for digit in ('1'..='9').filter(|&digit| clue == '.' || clue == digit) {
            builder.option([
                format!("cell{cell}"),
                format!("row{y}={digit}"),
                format!("column{x}={digit}"),
                format!("box{}={digit}", y / 3 * 3 + x / 3),
            ])?;
            digits.push(digit);
        }
    }

    let solution = Solver::new(&builder.build()?).solve()?.ok_or("this sudoku has no solution")?;
    for row in solution.options().chunks(9) {
        println!("{}", row.iter().map(|&option| digits[option]).collect::<String>());
    }
    Ok(())
}
