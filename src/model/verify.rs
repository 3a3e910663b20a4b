//! The checker: the definition of a solution, sharing no code with the search.

use std::fmt;

use fixedbitset::FixedBitSet;

use super::definition::Model;
use super::matrix::{Item, NO_COLOUR, NO_TOP};
use crate::error::quoted;
use crate::solution::Solution;

/// Why something is not a solution. Display it for the rule that is broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation(pub(crate) String);

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Violation {}

impl Model {
    /// The solution that has the options at these positions, in any order, if they are one.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b\na |2\nb |3\na b\n")?;
    /// assert_eq!(model.total_cost(&model.solution(&[1, 0])?), 5);
    /// assert!(model.solution(&[0]).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solution(&self, options: &[usize]) -> Result<Solution, Violation> {
        self.verify(options)?;
        Ok(Solution::new(options.iter().map(|&option| option as u32)))
    }

    /// Checks that the options at these positions, in any order, are a solution.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("a b\na\nb\na b\n")?;
    /// assert!(model.verify(&[0, 1]).is_ok());
    /// assert!(model.verify(&[0, 2]).is_err());
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn verify(&self, options: &[usize]) -> Result<(), Violation> {
        self.check_size().map_err(|error| Violation(error.to_string()))?;
        let matrix = self.matrix();
        let name = |item| quoted(self.item_name(item));
        let mut chosen = FixedBitSet::with_capacity(self.option_count());
        let mut times = vec![0u64; self.item_count()];
        let mut claims = vec![None; self.item_count()];
        for &option in options {
            if option >= self.option_count() {
                return Err(Violation(format!("there is no option {option}")));
            }
            if chosen.put(option) {
                return Err(Violation(format!("option {option} is used twice")));
            }
            if !matrix.is_choosable(option as u32) {
                return Err(Violation(format!("option {option} has no primary item")));
            }
            for &entry in matrix.option(option as u32) {
                if matrix.is_primary(entry) {
                    times[entry.item()] += u64::from(entry.mark);
                } else if let Some((other, colour)) = claims[entry.item()].replace((option, entry.mark))
                    && (colour == NO_COLOUR || colour != entry.mark)
                {
                    let item = name(entry.item());
                    return Err(Violation(format!("options {other} and {option} clash on item {item}")));
                }
            }
        }
        for (item, (&kind, times)) in matrix.items.iter().zip(times).enumerate() {
            if let Item::Primary { lo, hi } = kind
                && !(lo.into()..=hi.into()).contains(&times)
            {
                let wanted = match hi {
                    _ if lo == hi => lo.to_string(),
                    NO_TOP => format!("at least {lo}"),
                    _ => format!("{lo} to {hi}"),
                };
                return Err(Violation(format!("item {} is covered {times} times, not {wanted}", name(item))));
            }
        }
        Ok(())
    }
}
