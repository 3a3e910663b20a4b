//! A program written against release 0.1. It names every public item, with its types spelt out.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use polycover::{
    Board, Cell, Count, Distinct, Error, ErrorKind, Estimate, Event, Export, Fill, Filling, Format,
    JobFolder, Lattice, Match, Model, ModelBuilder, Picture, Piece, Placement, Progress, Puzzle, Reason,
    Result, Shortage, Solution, Solutions, Solver, Stopper, Strategy, Tiler, Tiling, Violation,
};

#[test]
fn types_keep_their_traits() {
    fn shared<T: Clone + Debug + Send + Sync + 'static>() {}
    fn name<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
    fn word<T: FromStr<Err = Error> + Display + PartialEq + Debug>(word: &str, value: T) {
        assert_eq!((word.parse::<T>().unwrap(), &*value.to_string()), (value, word));
    }
    fn value<T: Clone + Debug + Ord + Hash + Send + Sync>() {}
    fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
    fn sent<T: Debug + Send + 'static>() {}
    let _ = (
        shared::<Model>,
        shared::<ModelBuilder>,
        shared::<Solver>,
        shared::<Stopper>,
        shared::<Progress>,
        shared::<Estimate>,
    );
    let _ = (
        shared::<Board>,
        shared::<Piece>,
        shared::<Puzzle>,
        shared::<Tiler>,
        shared::<Tiling>,
        shared::<Reason>,
    );
    let _ = (
        shared::<Picture>,
        shared::<Fill>,
        shared::<Filling>,
        shared::<Match>,
        sent::<Solutions>,
        sent::<JobFolder>,
    );
    let _ =
        (name::<Strategy>, name::<Lattice>, name::<Format>, name::<Export>, name::<Distinct>, name::<Cell>);
    let _ = (value::<Count>, value::<Solution>, value::<Cell>, error::<Error>, error::<Violation>);

    let strategies = [
        Strategy::Auto,
        Strategy::Bitset,
        Strategy::First,
        Strategy::Sweep,
        Strategy::Sparse,
        Strategy::Links,
    ];
    for (name, strategy) in
        ["auto", "bitset", "first", "sweep", "sparse", "links"].into_iter().zip(strategies)
    {
        word(name, strategy);
        assert!(Strategy::ALL.contains(&strategy) && strategy.name() == name);
    }
    let lattices = [Lattice::Square, Lattice::Cube, Lattice::Hex, Lattice::Triangle];
    ["square", "cube", "hex", "triangle"]
        .into_iter()
        .zip(lattices)
        .for_each(|(name, lattice)| word(name, lattice));
    let formats = [Format::Dlx, Format::Puzzle, Format::Matrix, Format::Orlib];
    ["dlx", "puzzle", "matrix", "orlib"]
        .into_iter()
        .zip(formats)
        .for_each(|(name, format)| word(name, format));
    assert_eq!(
        ["dlx", "lp", "cnf"].map(|name| name.parse::<Export>().unwrap()),
        [Export::Dlx, Export::Lp, Export::Cnf]
    );
    assert_eq!(
        (Strategy::default(), Lattice::default(), Lattice::Hex.coordinates()),
        (Strategy::Auto, Lattice::Square, 2)
    );
}

fn model() -> Result<Model> {
    let mut builder = ModelBuilder::new();
    builder.primary("a")?;
    builder.bounded(String::from("b"), 1..=2)?;
    builder.secondary("x")?;
    let first: usize = builder.coloured_option(["a"], [("x", "red")])?;
    builder.coloured_option(vec!["b"], vec![("x", "red")])?;
    builder.option(["b"])?;
    builder.option(["x"])?;
    builder.set_cost(first, 5)?;
    builder.set_cost(1, -2)?;
    builder.set_cost(2, 1)?;
    builder.build()
}

#[test]
fn models() -> Result<()> {
    let model = model()?;
    assert_eq!((model.item_count(), model.option_count(), model.cost(1)), (3usize, 4usize, -2i64));
    assert_eq!(Vec::from_iter(model.option(0)), [("a", None), ("x", Some("red"))]);
    assert_eq!(Vec::from_iter(model.idle_options()), [3usize]);
    assert!(model.verify(&[0, 1]).is_ok() && model.verify(&[0]).is_err());
    let mut text = Vec::<u8>::new();
    model.export(Export::Dlx, &mut text).unwrap();
    assert_eq!(
        (Format::detect(&text)?, Solver::new(&Model::from_dlx(&text)?).count()?),
        (Format::Dlx, Count::from(3))
    );
    assert_eq!(Model::from_matrix("1,0\n0,1", true)?.option_count(), 1);
    let short = Model::from_orlib("2 1 5 1 1")?;
    assert!(matches!(short.uncoverable_item(), Some(Shortage { item: "2", needed: 1, options: 0, .. })));
    let error: Error = Model::from_dlx("a\nb").unwrap_err().in_file("p.dlx");
    assert_eq!((error.kind(), error.line()), (ErrorKind::Input, Some(2usize)));
    Ok(())
}

#[test]
fn solvers() -> Result<()> {
    let (model, stopper, second) = (model()?, Stopper::new(), Duration::from_secs(1));
    let solver = Solver::new(&model)
        .strategy(Strategy::Bitset)
        .threads(2usize)
        .time_limit(1000 * second)
        .memory_limit(Solver::default_memory_limit().max(1u64 << 30))
        .stopper(&stopper)
        .observe(|event: Event| match event {
            Event::Decision(words) => assert!(!words.is_empty()),
            Event::Ended { nodes, .. } => assert!(nodes < u64::MAX),
            other => assert!(!matches!(other, Event::Saving | Event::Saved)),
        })
        .on_progress(|progress: &Progress| {
            let _: (Duration, Option<f64>, Option<Duration>) =
                (progress.elapsed, progress.share, progress.remaining);
            let _: (&Count, Option<i64>, Option<i64>) =
                (&progress.solutions, progress.best_cost, progress.lower_bound);
        });
    let mut count: Count = solver.count()?;
    count += Count::default();
    assert!(count == 3 && count.to_u64() == Some(3) && count.to_f64() == 3.0 && count.to_string() == "3");
    let all: HashSet<Solution> = solver.solutions()?.collect::<Result<_>>()?;
    assert!(
        all.len() == 3
            && all.contains(&solver.solve()?.unwrap())
            && all.contains(&solver.samples(7u64)?.next().unwrap()?)
    );
    let best: Vec<Solution> = solver.best(2usize)?;
    assert_eq!(
        (best[0].options(), model.total_cost(&best[0]), model.total_cost(&best[1])),
        (&[0usize, 1][..], 3i64, 4)
    );
    assert_eq!(solver.clone().strategy(Strategy::Links).best(1).unwrap_err().kind(), ErrorKind::Unsupported);

    let Estimate { is_exact, count, count_range, seconds, seconds_range, .. } =
        solver.estimate(1000 * second)?;
    let (count_range, seconds_range): (Option<RangeInclusive<Count>>, RangeInclusive<f64>) =
        (count_range, seconds_range);
    assert!(is_exact && count_range.unwrap().contains(&count) && seconds_range.contains(&seconds));

    stopper.stop();
    let error = solver.count().unwrap_err();
    let _: (Option<&Count>, &[Solution], Option<i64>) =
        (error.partial_count(), error.best_so_far(), error.lower_bound());
    assert_eq!(error.kind(), ErrorKind::Stopped);
    Ok(())
}

#[test]
fn long_runs() -> Result<()> {
    let (model, scratch) = (model()?, tempfile::tempdir().unwrap());
    let path = |name: &str| scratch.path().join(name);
    let solver = Solver::new(&model).checkpoint_every(Duration::from_secs(5));
    assert_eq!(
        solver.clone().checkpoint(path("absent/saved")).count().unwrap_err().kind(),
        ErrorKind::System
    );
    let saving = solver.clone().checkpoint(path("saved"));
    assert_eq!((saving.solutions()?.count(), saving.solutions()?.earlier()), (3, 3u64));
    let line =
        |out: &mut dyn std::io::Write, solution: &Solution, index: u64| writeln!(out, "{index} {solution:?}");
    assert_eq!(solver.write_solutions(path("all"), "debug", line)?, 3u64);

    for folder in [solver.split(path("count"), 2usize)?, solver.split_listing(path("list"), 2)?] {
        assert_eq!((folder.job_count(), folder.missing()?), (2usize, vec![0usize, 1]));
        (0..2).try_for_each(|job| folder.work(job, |solver: Solver| solver.threads(1)))?;
        assert_eq!(folder.count()?, 3);
    }
    let folder = JobFolder::open(path("list"))?;
    assert!(folder.is_listing() && folder.solutions(&model)?.collect::<Result<Vec<Solution>>>()?.len() == 3);
    Ok(())
}

#[test]
fn puzzles() -> Result<()> {
    let board = Board::new(Lattice::Square, (0..6).map(|n| [n % 3, n / 3]))?
        .labels(["a", "b", "c", "d", "e", "f"])?;
    let bar = Piece::new("bar", [Cell { x: 0, y: 0, z: 0 }, Cell::from([1, 0, 0])])
        .count(1..)
        .rotate(true)
        .flip(false)
        .letter('=')
        .cost(-1i64);
    assert_eq!((board.lattice(), bar.name(), bar.cells().len()), (Lattice::Square, "bar", 2));
    let puzzle =
        Puzzle::new(board).name("n").pieces([bar]).gaps(false).gap_cost(1i64).rotate(true).flip(true);
    let tiler: Tiler = puzzle.tiler()?;
    assert_eq!(
        (tiler.lattice(), tiler.model().option_count(), tiler.solver().count()?),
        (Lattice::Square, 7, 3.into())
    );
    assert_eq!(
        [Distinct::All, Distinct::Rotations].map(|motions| tiler.distinct_solver(motions).count().unwrap()),
        [2, 2]
    );
    let tiling: Tiling = tiler.tiling(&tiler.solver().solve()?.unwrap());
    assert_eq!(tiling.pieces().len(), 3);
    assert!(tiler.verify(tiling.pieces().map(|Placement { name, cells, .. }| (name, cells))).is_ok());
    let picture: Picture = tiling.picture();
    assert!(
        picture.to_string().contains('=')
            && !picture.ansi(80usize).is_empty()
            && Picture::svg(&[picture]).contains("<svg")
    );

    let odd = puzzle.leave("a")?.tiler()?;
    assert!(matches!(
        odd.obstacle(),
        Some(Reason::Area { required: 5, optional: 0, least: 2, most: None, .. })
    ));
    let reason = |board: &str, pieces: &str| {
        Ok::<_, Error>(
            Puzzle::new(Board::parse(board, None)?)
                .pieces(Piece::built_in(pieces)?)
                .tiler()?
                .obstacle()
                .cloned(),
        )
    };
    assert!(matches!(reason("2x2", "I4")?, Some(Reason::UnplaceablePiece { name, .. }) if name == "I4"));
    assert!(matches!(
        reason(".#...", "I2:any")?,
        Some(Reason::UncoverableCell { cell: Cell { x: 0, .. }, lattice: Lattice::Square, .. })
    ));
    assert!(
        matches!(reason("...#...", "I2:any")?, Some(Reason::Region { cells, lattice: Lattice::Square, .. }) if cells.len() == 3)
    );
    let Some(Reason::Colouring { shaded, pattern, pieces_cover, .. }) =
        reason("#.../..../..../...#", "I2:any")?
    else {
        panic!()
    };
    let _: (Vec<Cell>, String, String) = (shaded, pattern, pieces_cover);
    let handed = Puzzle::new(Board::parse("..#/#..", Some(Lattice::Square))?).pieces([Piece::parse(
        "S",
        ".##/##.",
        Lattice::Square,
    )?]);
    assert!(handed.flip(false).tiler()?.hints().contains(&Reason::NeedsFlips));
    assert!(
        Puzzle::from_toml("board = '##.'\npieces = 'I2'")?.tiler()?.hints().contains(&Reason::SwappedMarks)
    );
    assert_eq!(Puzzle::from_boardcover(b"1\n2 3\n...\n...")?[0].tiler()?.solver().count()?, 2);
    Ok(())
}

#[test]
fn fills() -> Result<()> {
    let filling: Filling = Fill::new(&[[0, 0, 0]], &[vec![1], vec![1]])?.flip(true).loose(true).solve();
    let [Match { hole, piece, placed, .. }] = filling.matches() else { panic!() };
    assert_eq!((filling.filled(), [hole, piece, placed].map(Vec::<Cell>::len)), (2usize, [3, 2, 2]));
    assert!(!filling.picture().to_string().is_empty());
    assert_eq!(Fill::parse("[[0]] [[1]]")?.solve().filled(), 1);
    Ok(())
}
