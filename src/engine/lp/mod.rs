//! Linear programs over 0/1 columns, by the dual simplex method in floating point.
//!
//! Nothing here is trusted: callers turn the duals into a bound in integers, and any duals give a
//! true one. So rounding errors can cost time, but never an answer.

mod factor;
mod program;
mod simplex;

pub(super) use program::Program;
pub(super) use simplex::{Basis, Simplex, Status};

#[cfg(test)]
mod tests {
    use super::*;

    /// Equal primal and dual values certify each other, with no second solver.
    #[test]
    fn optima_and_rays_check_out() {
        let mut outcomes = [0; 2];
        for seed in 0..600 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let rows: Vec<(u32, u32)> =
                (0..rng.usize(1..40)).map(|_| [(1, 1), (1, 1), (0, 1), (1, 3)][rng.usize(..4)]).collect();
            let weight = |column: &[u32], row: u32| 1 + (seed as u32 % 2) * ((row + column.len() as u32) % 3);
            let column = |_| {
                (
                    rng.f64() * 9.0 - 2.0,
                    (0..rows.len() as u32).filter(|_| rng.usize(..rows.len()) < 4).collect(),
                )
            };
            let columns: Vec<(f64, Vec<u32>)> = (0..seed % 150).map(column).collect();
            let program = Program::new(
                rows.iter().map(|&row| (row, 0.0)),
                columns
                    .iter()
                    .map(|column| (column.0, column.1.iter().map(|&row| (row, weight(&column.1, row))))),
            );
            let start = (0..seed as usize % 50)
                .map(|_| (rng.u32(..(rows.len() + columns.len()) as u32), 1.0))
                .collect();
            let mut simplex = Simplex::new(&program, start, std::iter::empty());
            let bound = |duals: &[f64], factor: f64| {
                let sums = rows
                    .iter()
                    .zip(duals)
                    .map(|(row, dual)| dual * f64::from(if *dual > 0.0 { row.0 } else { row.1 }));
                let reduced = |column: &(f64, Vec<u32>)| {
                    let term = |&row: &u32| duals[row as usize] * f64::from(weight(&column.1, row));
                    factor * column.0 - column.1.iter().map(term).sum::<f64>()
                };
                sums.chain(columns.iter().map(|column| reduced(column).min(0.0))).sum::<f64>()
            };
            let status = simplex.solve(f64::INFINITY, u64::MAX, &|| false);
            outcomes[usize::from(status == Status::Optimal)] += 1;
            if let Status::Infeasible(ray) = status {
                assert!(bound(&ray, 0.0) > 1e-9, "seed {seed}");
                continue;
            }
            let support = simplex.support();
            for (number, row) in (0..).zip(&rows) {
                let sum: f64 = support
                    .iter()
                    .filter(|part| columns[part.0].1.contains(&number))
                    .map(|part| part.1 * f64::from(weight(&columns[part.0].1, number)))
                    .sum();
                assert!((f64::from(row.0) - 1e-5..f64::from(row.1) + 1e-5).contains(&sum), "seed {seed}");
            }
            let cost: f64 = support.iter().map(|part| columns[part.0].0 * part.1).sum();
            assert!(
                (cost - bound(&simplex.duals(), 1.0)).abs() < 1e-4
                    && (cost - simplex.objective()).abs() < 1e-4,
                "seed {seed}"
            );
        }
        assert!(outcomes[0] > 50 && outcomes[1] > 200, "{outcomes:?}");
    }
}
