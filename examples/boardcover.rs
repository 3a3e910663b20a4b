//! Tiling a board with L-trominoes: `cargo run --example boardcover -- "#.....#/#.....#/##..###"`

use polycover::{Board, Piece, Puzzle};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let board = Board::parse(&std::env::args().nth(1).unwrap_or("6x8".into()), None)?;
    let tromino = Piece::new("L", [[0, 0], [0, 1], [1, 1]]).count(..);
    let tiler = Puzzle::new(board).pieces([tromino]).tiler()?;

    match (tiler.solver().solve()?, tiler.obstacle()) {
        (Some(solution), _) => println!("{}", tiler.tiling(&solution).picture()),
        (None, Some(reason)) => println!("{reason}"),
        (None, None) => println!("the search found nothing"),
    }
    println!("{} tilings", tiler.solver().count()?);
    Ok(())
}
