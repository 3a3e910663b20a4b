//! Colours as variables, for word grids and other problems that are [tables] of colours.
//!
//! The other engines branch on a primary item, such as a slot with thousands of words. These branch on a secondary item, such as
//! a cell with a few letters left. Any other problem goes to dancing cells.

mod beam;
mod compact_table;
mod finder;
mod search;
mod tables;
mod tries;

use self::search::TrieSearch;
use self::tables::Tables;
use self::tries::Tries;
use super::roles::{Engine, FinderKind, NewSearch};
use super::sparse::{Restarts, Sparse};
use crate::model::matrix::Matrix;
use crate::presolve::reduce;

pub(super) struct Colours;

impl Engine for Colours {
    fn name(&self) -> &'static str {
        "colours"
    }

    fn search(&self) -> Option<NewSearch> {
        Some(|setup| {
            match reduce(setup.matrix, &[])
                .and_then(|whole| Some((Tables::new(&whole.matrix)?, whole.origin)))
            {
                Some((tables, origin)) => Ok(Box::new(TrieSearch::new(Tries::new(tables), origin))),
                None => Sparse.search().expect("it searches")(setup),
            }
        })
    }

    fn is_specialist_for(&self, matrix: &Matrix) -> bool {
        tables::are_long(matrix)
    }

    fn finder(&self) -> Option<&'static FinderKind> {
        Some(&FinderKind {
            name: "colours",
            start_per_entry: 20,
            copies: 2,
            needs_presolve: false,
            weight: |matrix, tuning| if tables::are_long(matrix) { tuning.colours.weight } else { 0.0 },
            new: |setup| match Tables::new(&setup.problem.matrix) {
                Some(tables) => Box::new(finder::TableFinder::new(setup, tables)),
                None => Box::new(Restarts::new(setup.problem, setup.seed, setup.tuning)),
            },
        })
    }
}
