//! A program that asks for the strategy `gpu`, whether or not this build has it.

use polycover::{ErrorKind, Event, Model, Solver, Strategy};

#[test]
fn the_gpu_counts_or_is_unsupported() -> polycover::Result<()> {
    assert_eq!(("gpu".parse::<Strategy>()?, Strategy::Gpu.name()), (Strategy::Gpu, "gpu"));
    let solver =
        Solver::new(&Model::from_dlx("a b\na\nb\na b\n")?).strategy(Strategy::Gpu).observe(|event| {
            if let Event::Device(name) = event {
                assert!(!name.is_empty());
            }
        });
    match solver.count() {
        Ok(count) => assert_eq!(count, 2),
        Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported),
    }
    Ok(())
}
