//! Filling the holes in a board with pieces from a table: `cargo run --example fill`

use polycover::Fill;

fn main() -> polycover::Result<()> {
    let game_board = [[0, 0, 1, 0, 1], [0, 1, 1, 0, 1], [1, 1, 0, 0, 1]];
    let table = [[1, 1, 1, 0, 1], [1, 0, 0, 0, 0], [0, 0, 1, 1, 0], [1, 0, 0, 1, 0]];

    let filling = Fill::new(&game_board, &table)?.flip(true).solve();
    println!("{}\n", filling.picture());
    for found in filling.matches() {
        let (from, to) = (found.piece[0], found.placed[0]);
        println!("the piece at ({}, {}) goes to ({}, {})", from.x, from.y, to.x, to.y);
    }
    println!("{} cells filled", filling.filled());
    Ok(())
}
