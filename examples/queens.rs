//! N queens: `cargo run --release --example queens -- 12`

use polycover::{ModelBuilder, Solver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(8), |n| n.parse())?;

    let mut builder = ModelBuilder::new();
    for i in 0..n {
        builder.primary(format!("rank{i}"))?;
        builder.primary(format!("file{i}"))?;
    }
    // A diagonal may stay empty, so it is a secondary item.
    for i in 0..2 * n {
        builder.secondary(format!("up{i}"))?;
        builder.secondary(format!("down{i}"))?;
    }
    for (y, x) in (0..n * n).map(|square| (square / n, square % n)) {
        builder.option([
            format!("rank{y}"),
            format!("file{x}"),
            format!("up{}", x + y),
            format!("down{}", n + x - y),
        ])?;
    }

    let solver = Solver::new(&builder.build()?);
    if let Some(solution) = solver.solve()? {
        // Options are numbered as they were added, so each one is its square.
        for square in solution.options() {
            println!("{}Q{}", ". ".repeat(square % n), " .".repeat(n - 1 - square % n));
        }
    }
    println!("{} solutions", solver.count()?);
    Ok(())
}
