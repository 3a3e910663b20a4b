//! A program that uses the finders, seeds and refutations.

use std::time::Duration;

use polycover::{Event, Model, Puzzle, Reason, Refutation, Result, Solver, StopReason, Strategy};

#[test]
fn finders_seeds_and_refutations() -> Result<()> {
    let finders: &[Strategy] = Strategy::FINDERS;
    assert!(
        finders.contains(&Strategy::Learn) && finders.contains(&"beam".parse()?) && Strategy::ALL.len() == 6
    );

    let ring = Model::from_dlx(
        "a b c d e f g\na b\nb c\nc d\nd e\ne f\nf g\ng a\na d\nb e\nc f\nd g\ne a\nf b\ng c\n",
    )?;
    let stop = Solver::new(&ring).strategy(Strategy::Beam).solve().unwrap_err();
    assert_eq!(stop.stop_reason(), Some(StopReason::GaveUp));
    let (sender, receiver) = std::sync::mpsc::channel::<Refutation>();
    let solver = Solver::new(&ring).seed(3u64).observe(move |event| {
        if let Event::Refuted(why) = event {
            let _ = sender.send(why.clone());
        }
    });
    assert!(solver.solve()?.is_none());
    assert!(receiver.try_recv().is_ok_and(|why| format!("{why:#}").len() >= why.to_string().len()));
    let is_reliable: bool = solver.estimate(Duration::from_secs(60))?.is_reliable;
    assert!(is_reliable);

    let frame = "board = '4x4'\npieces = 'I2:any'\n[[piece]]\nname = 'O'\nshape = '###/#.#/###'";
    let tiler = Puzzle::from_toml(frame)?.tiler()?;
    assert!(matches!(tiler.obstacle(), Some(Reason::UnfillableHole { name, .. }) if name == "O"));
    Ok(())
}
