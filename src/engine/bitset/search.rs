//! Running jobs: on a bit matrix from the start if the problem suits one, or else on dancing cells until it does.

use super::gate::Gate;
use super::kernel::{Kernel, Start};
use super::root::Root;
use super::scratch::Workspace;
use super::settings::Settings;
use crate::cpu::{Cpu, Work};
use crate::engine::cost_bound::CostBound;
use crate::engine::meter::{JOB_START_COST, Meter, Trail, residual_start_cost, search_residual};
use crate::engine::roles::{Host, Report, Scratch, Search, SearchSetup};
use crate::engine::sparse::{self, Subsolver};
use crate::job::{Job, Step};
use crate::model::matrix::Matrix;
use crate::presolve::{Residual, reduce};

pub(in crate::engine) struct BitsetSearch<'m> {
    matrix: &'m Matrix,
    settings: Settings,
    cost_bound: CostBound<'m>,
    /// If the whole problem suits a bit matrix: that, and the matrix's number for each of its options.
    root: Option<(Root, Vec<u32>)>,
}

impl<'m> BitsetSearch<'m> {
    pub fn new(
        SearchSetup { matrix, tuning, cache_bytes }: SearchSetup<'m>,
        cost_bound: CostBound<'m>,
    ) -> Self {
        assert!(cost_bound.reduced_costs.is_sorted());
        let settings = Settings::new(tuning, cache_bytes);
        let whole = if Gate::new(matrix, tuning).admits_all() { reduce(matrix, &[]) } else { None };
        let root = whole.map(|whole| (Root::lasting(whole.matrix, settings), whole.origin));
        Self { matrix, settings, cost_bound, root }
    }
}

impl Search for BitsetSearch<'_> {
    fn description(&self) -> &'static str {
        if self.is_dense() { "bitset" } else { "sparse, and bitset where few options are left" }
    }

    fn start_cost(&self) -> u64 {
        if self.is_dense() { JOB_START_COST } else { residual_start_cost(self.matrix) }
    }

    fn run(&self, job: Job, scratch: &mut Scratch, host: &mut dyn Host) -> Report {
        let workspace = scratch.get_or_default();
        let Some((root, origin)) = &self.root else {
            return search_residual(self.matrix, job, host, self.cost_bound, |rest, meter| {
                let gate = Gate::new(&rest.matrix, self.settings.tuning);
                sparse::search(
                    &rest.matrix,
                    sparse::Variant::HandingOver(&mut Handover { gate, settings: self.settings, workspace }),
                    meter,
                    &self.settings.tuning.sparse,
                )
            });
        };
        let mut meter = Meter::new(host, origin, self.cost_bound);
        let trail = renumbered(&job.steps, origin).and_then(|steps| {
            run_kernel(root, Start { steps: &steps, path: Vec::new(), origin: None }, workspace, &mut meter)
        });
        meter.into_report(job, trail)
    }

    fn is_dense(&self) -> bool {
        self.root.is_some()
    }

    fn imitate(&self, scratch: &mut Scratch, teacher: &Scratch) {
        let own = scratch.get_or_default::<Option<Workspace>>().get_or_insert_default();
        own.imitate(teacher.get().and_then(Option::as_ref).unwrap_or(&Workspace::default()));
    }
}

/// A job's steps in the numbering of a root; `None` if it forces an option that the root lacks.
fn renumbered(steps: &[Step], origin: &[u32]) -> Option<Vec<Step>> {
    let mut known = Vec::with_capacity(steps.len());
    for &step in steps {
        let option = step.option();
        let is_unmoved = origin.get(option as usize) == Some(&option);
        match if is_unmoved { Ok(option as usize) } else { origin.binary_search(&option) } {
            Ok(bit) => known.push(step.map(|_| bit as u32)),
            Err(_) if step.forced().is_some() => return None,
            Err(_) => {}
        }
    }
    Some(known)
}

fn run_kernel(
    root: &Root,
    start: Start,
    workspace: &mut Option<Workspace>,
    meter: &mut Meter,
) -> Option<Trail> {
    root.settings.processor.run(KernelSearch { root, start, workspace, meter })
}

struct KernelSearch<'a, 'h> {
    root: &'a Root,
    start: Start<'a>,
    workspace: &'a mut Option<Workspace>,
    meter: &'a mut Meter<'h>,
}

impl Work for KernelSearch<'_, '_> {
    type Output = Option<Trail>;

    fn run(self, cpu: impl Cpu) -> Option<Trail> {
        Kernel::search(cpu, self.root, self.start, self.workspace, self.meter)
    }
}

/// Takes nodes over from dancing cells, once they suit a bit matrix.
struct Handover<'a> {
    gate: Gate,
    settings: Settings,
    workspace: &'a mut Option<Workspace>,
}

impl Subsolver for Handover<'_> {
    fn takes(&self, live: usize, needy: usize) -> bool {
        self.gate.admits(live, needy)
    }

    fn search(&mut self, rest: &Residual, path: Vec<u32>, meter: &mut Meter) -> Option<Trail> {
        meter.spend(10 * rest.matrix.entries().len());
        let start = Start { steps: &[], path, origin: Some(&rest.origin) };
        run_kernel(&Root::new(&rest.matrix, self.settings), start, self.workspace, meter)
    }
}
