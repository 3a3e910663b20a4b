//! A program that uses the further puzzle keys, families of puzzles and challenges.

use polycover::{
    Apart, Board, Challenge, Challenges, Collection, Format, Lattice, Picture, Piece, Problems, Puzzle,
    Source, Wrap,
};

#[test]
fn designs_keep_their_shape() -> polycover::Result<()> {
    let board = Board::parse("2x2", None)?.pattern("BW/WB")?.labels(["a", "b", "c", "d"])?;
    let piece =
        Piece::parse("bar", "1x2", Lattice::Square)?.count(..).pattern("BW").back("WB").colour([9; 3]);
    let puzzle =
        Puzzle::new(board.clone()).pieces([piece.clone()]).tatami(true).fault_free(false).board(board);
    let tiler = puzzle.tiler()?;
    assert!(tiler.solver().count()? == 2 && tiler.puzzle().labels().eq(["a", "b", "c", "d"]));
    let plain = puzzle.clone().tatami(false);
    assert_eq!(
        plain
            .clone()
            .wrap(Wrap::X)
            .wrap(Wrap::Y)
            .wrap("xy".parse()?)
            .apart(Apart::Sides)
            .tiler()?
            .solver()
            .count()?,
        0
    );
    assert_eq!(
        plain
            .count_leaving(&[vec!["a"], vec!["b", "d"]], |solver| solver)?
            .into_iter()
            .collect::<Vec<(Vec<usize>, u64)>>(),
        [(vec![0, 0], 1)]
    );
    let Collection { pieces, count, .. } = puzzle.collections(|solver| solver).next().unwrap()?;
    assert_eq!((pieces, count), (vec![("bar".to_owned(), 2u32)], 2.into()));

    let mut maker: Challenges = tiler.challenges(1).loose(1);
    let challenge: Challenge = maker.make(&tiler.solver())?.unwrap();
    assert_eq!(
        (challenge.given.pieces().len(), challenge.solution.pieces().len(), challenge.difficulty),
        (1, 2, 1u64)
    );
    assert!(challenge.json().contains("given") && challenge.picture().to_string().contains('.'));
    assert!(Challenge::booklet(&[challenge]).starts_with("<svg"));
    assert!(
        piece.json().contains("bar")
            && Picture::of_pieces(&[piece.apart(Apart::Corners).apart("sides".parse()?)])?.len() == 1
    );

    let problems: Problems = Source::new("two", include_str!("designs/two.xmpuzzle"))
        .format(Format::Xmpuzzle)
        .problem(1)
        .load_all()?;
    assert!(
        problems.count() == 1
            && problems.load(0)?.solver().count()? == 2
            && Lattice::Sphere.is_solid()
            && Wrap::XY != Wrap::X
    );
    Ok(())
}
