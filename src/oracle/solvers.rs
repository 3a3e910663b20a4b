//! Solvers too plain to be wrong.

use crate::job::Job;
use crate::model::matrix::{Item, Matrix, NO_COLOUR};

pub(crate) type Listing = Vec<Vec<u32>>;

pub(crate) fn sorted(mut listing: Listing) -> Listing {
    listing.iter_mut().for_each(|solution| solution.sort_unstable());
    listing.sort_unstable();
    listing
}

/// Whether a solution is in a plain job.
pub(crate) fn obeys(solution: &[u32], job: &Job) -> bool {
    job.steps.iter().all(|step| solution.contains(&step.option()) == step.forced().is_some())
}

/// The covers that each primary item still needs, or `None` if the options break a rule.
fn needs(matrix: &Matrix, options: &[u32]) -> Option<Vec<u32>> {
    // The sum of a primary item's marks, or a secondary item's colour.
    let mut marks: Vec<Option<u32>> = vec![None; matrix.items.len()];
    for entry in options.iter().flat_map(|&option| matrix.option(option)) {
        marks[entry.item()] = Some(match (matrix.items[entry.item()], marks[entry.item()]) {
            (Item::Primary { hi, .. }, sum) => {
                sum.unwrap_or(0).checked_add(entry.mark).filter(|&n| n <= hi)?
            }
            (Item::Secondary, None) => entry.mark,
            (Item::Secondary, colour) => {
                colour.filter(|&colour| colour != NO_COLOUR && colour == entry.mark)?
            }
        });
    }
    let need = |(item, sum): (&Item, Option<u32>)| match *item {
        Item::Primary { lo, .. } => lo.saturating_sub(sum.unwrap_or(0)),
        Item::Secondary => 0,
    };
    Some(matrix.items.iter().zip(marks).map(need).collect())
}

/// Tries every set of options.
pub(crate) fn by_subsets(matrix: &Matrix) -> Listing {
    let options = 0..matrix.option_count() as u32;
    let subsets = (0..1u32 << options.len())
        .map(|set| options.clone().filter(|o| set >> o & 1 == 1).collect::<Vec<_>>());
    sorted(subsets.filter(|set| is_solution(matrix, set)).collect())
}

/// Tries the options of the first needy item, for problems in which each option has an exact item.
pub(crate) fn by_backtracking(matrix: &Matrix) -> Listing {
    fn extend(matrix: &Matrix, chosen: &mut Vec<u32>, candidates: &[u32], found: &mut Listing) {
        let Some(left) = needs(matrix, chosen) else { return };
        let Some(item) = (0..left.len()).find(|&item| left[item] > 0 && matrix.items[item] == Item::EXACT)
        else {
            return found.extend(left.iter().all(|&need| need == 0).then(|| chosen.clone()));
        };
        let has = |option: u32, item: usize| matrix.option(option).iter().any(|entry| entry.item() == item);
        for &option in candidates.iter().filter(|&&option| has(option, item)) {
            let mut is_taken = vec![false; left.len()];
            for entry in matrix.option(option) {
                is_taken[entry.item()] = matrix.items[entry.item()] == Item::EXACT;
            }
            let is_free = |&other: &u32| !matrix.option(other).iter().any(|entry| is_taken[entry.item()]);
            let rest = Vec::from_iter(candidates.iter().copied().filter(is_free));
            chosen.push(option);
            extend(matrix, chosen, &rest, found);
            chosen.pop();
        }
    }
    let mut found = Vec::new();
    extend(matrix, &mut Vec::new(), &Vec::from_iter(0..matrix.option_count() as u32), &mut found);
    sorted(found)
}

/// Whether some options are a solution.
pub(crate) fn is_solution(matrix: &Matrix, options: &[u32]) -> bool {
    let is_set = options.iter().enumerate().all(|(place, option)| !options[..place].contains(option));
    is_set
        && options.iter().all(|&option| matrix.is_choosable(option))
        && needs(matrix, options).is_some_and(|needs| needs.iter().all(|&need| need == 0))
}

/// Takes each option or leaves it, for as long as no rule is broken.
pub(crate) fn by_decisions(matrix: &Matrix) -> Listing {
    let mut sets = vec![Vec::new()];
    for option in 0..matrix.option_count() as u32 {
        let larger = sets.iter().map(|set| [&set[..], &[option]].concat());
        let fitting = Vec::from_iter(larger.filter(|set| needs(matrix, set).is_some()));
        sets.extend(fitting);
    }
    sorted(sets.into_iter().filter(|set| is_solution(matrix, set)).collect())
}
