//! Stored runs name matrices by their fingerprints, so each way of cutting one from another must go on
//! giving just what it gave in release 0.1.

use serde::Deserialize;

use super::{SavedJob, SavedMatrix, key, load_classes};
use crate::presolve::{components, reduce};
use crate::symmetry::fixed_by;

#[derive(Deserialize)]
struct Sample {
    matrix: SavedMatrix,
    job: SavedJob,
    group: Vec<Vec<u32>>,
    residual: Option<String>,
    components: Vec<String>,
    /// For each conjugacy class but the identity's: the matrix of what it fixes, and its size.
    fixed: Vec<(String, usize)>,
}

#[test]
fn derived_matrices_keep_their_fingerprints() {
    let lines = include_str!("../../tests/compat/numbering/matrices.jsonl").lines();
    let samples: Vec<Sample> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(samples.len(), 90);
    for (line, sample) in (1..).zip(samples) {
        let matrix = sample.matrix.load().unwrap();
        let rest = reduce(&matrix, &sample.job.load(&matrix, 1).unwrap().steps);
        assert_eq!(rest.as_ref().map(|rest| key(&rest.matrix)), sample.residual, "line {line}");
        let parts = rest.and_then(|rest| components(&rest.matrix)).unwrap_or_default();
        assert_eq!(Vec::from_iter(parts.iter().map(key)), sample.components, "line {line}");
        let group = load_classes(&sample.group, &matrix).unwrap();
        // A family's term is that of its first conjugacy class, and has the weight of them all.
        let (mut classes, mut total) = (sample.fixed.iter(), 0);
        for (images, weight) in group.families().skip(1) {
            let fixed = key(&fixed_by(&matrix, &images));
            assert!(classes.any(|class| class.0 == fixed && weight % class.1 == 0), "line {line}");
            total += weight;
        }
        assert_eq!(total, sample.fixed.iter().map(|class| class.1).sum::<usize>(), "line {line}");
    }
}
