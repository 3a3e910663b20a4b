//! Classic dancing links, with colours and bounds: the baseline.

mod search;

use super::meter::{residual_start_cost, search_residual};
use super::roles::{Engine, Host, NewSearch, Report, Scratch, Search, SearchSetup};
use super::sparse;
use crate::job::Job;

pub(super) struct Links;

impl Engine for Links {
    fn name(&self) -> &'static str {
        "links"
    }

    fn search(&self) -> Option<NewSearch> {
        Some(|setup| Ok(Box::new(LinksSearch(setup))))
    }
}

struct LinksSearch<'m>(SearchSetup<'m>);

impl Search for LinksSearch<'_> {
    fn description(&self) -> &'static str {
        if self.0.matrix.has_weights() { "sparse, since links take no weights" } else { "links" }
    }

    fn start_cost(&self) -> u64 {
        residual_start_cost(self.0.matrix)
    }

    fn run(&self, job: Job, _: &mut Scratch, host: &mut dyn Host) -> Report {
        search_residual(self.0.matrix, job, host, Default::default(), |rest, meter| {
            if rest.matrix.has_weights() {
                sparse::search(&rest.matrix, sparse::Variant::Plain, meter, &self.0.tuning.sparse)
            } else {
                search::search(&rest.matrix, meter)
            }
        })
    }
}
