//! The thresholds of the search, each with its unit and its reason. None of them changes an answer.
//!
//! A *tick* is the unit of work: roughly a nanosecond of one core. What an operation costs in ticks is
//! a measurement, not a choice, so it stands beside that operation. So do the sizes of arrays, and an
//! adapter's threshold that one module reads and no test varies.
//!
//! Tests pass `Tuning::tiny`, so that small problems reach every path of the code that ships.

mod adapters;
mod analysis;
mod cheapest;
mod finders;
mod group;
mod searches;
mod solver;

pub(crate) use adapters::*;
pub(crate) use analysis::*;
pub(crate) use cheapest::*;
pub(crate) use finders::*;
use group::thresholds;
pub(crate) use searches::*;
pub(crate) use solver::*;

thresholds! {
    /// All thresholds, by the part that reads them.
    Tuning {
        order: Order = Order::DEFAULT,
        bitset: Bitset = Bitset::DEFAULT,
        sparse: Sparse = Sparse::DEFAULT,
        restarts: Restarts = Restarts::DEFAULT,
        learning: Learning = Learning::DEFAULT,
        repair: Repair = Repair::DEFAULT,
        local: Local = Local::DEFAULT,
        colours: Colours = Colours::DEFAULT,
        refutation: Refutation = Refutation::DEFAULT,
        frontier: Frontier = Frontier::DEFAULT,
        dead_frontiers: DeadFrontiers = DeadFrontiers::DEFAULT,
        beam: Beam = Beam::DEFAULT,
        #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
        gpu: Gpu = Gpu::DEFAULT,
        presolve: Presolve = Presolve::DEFAULT,
        branch_bound: BranchBound = BranchBound::DEFAULT,
        cuts: Cuts = Cuts::DEFAULT,
        symmetry: Symmetry = Symmetry::DEFAULT,
        runtime: Runtime = Runtime::DEFAULT,
        schedule: Schedule = Schedule::DEFAULT,
        methods: Methods = Methods::DEFAULT,
        optimiser: Optimiser = Optimiser::DEFAULT,
        forecast: Forecast = Forecast::DEFAULT,
        tasks: Tasks = Tasks::DEFAULT,
        tiling: Tiling = Tiling::DEFAULT,
        fill: Fill = Fill::DEFAULT,
    }
}

impl Tuning {
    /// For a search on the caller's stack, of which WebAssembly has 1 MB by default.
    pub const SMALL_STACK: Self =
        Self { bitset: Bitset { most_depth: 56, ..Bitset::DEFAULT }, ..Self::DEFAULT };

    /// Thresholds so small that a problem of a few options goes through symmetry, sweeps, restarts,
    /// pauses and several threads.
    #[cfg(test)]
    pub const fn tiny() -> Self {
        use std::time::Duration;

        let mut tiny = Self::DEFAULT;
        tiny.sparse.long_column = 3;
        tiny.restarts.failures = 2;
        tiny.learning.restart_conflicts = 2;
        tiny.learning.reduction_conflicts = 3;
        tiny.learning.lasting_glue = 0;
        tiny.learning.minimisation_depth = 3;
        tiny.repair.smallest_window = 2;
        tiny.local.most_compared = 4;
        tiny.local.steps_per_option = 100;
        (tiny.colours.failures, tiny.colours.head_start_per_entry) = (1, 0);
        tiny.refutation.scattered_options = 2;
        tiny.cuts.least_levels = 0.0;
        tiny.cuts.least_gain = 0.0;
        tiny.branch_bound.least_forced_share = 0.0;
        tiny.refutation.dive_failures = 3;
        tiny.presolve.most_slack_share = 0.6;
        tiny.presolve.least_slack_column = 0;
        tiny.beam.first_width = 1.0;
        tiny.beam.end_widening = 2.0;
        tiny.dead_frontiers.most_bytes = 1000;
        tiny.dead_frontiers.least_nodes = 1.0;
        tiny.dead_frontiers.first_restart_nodes = 2;
        tiny.frontier.stretch_slots = 16;
        tiny.frontier.least_shared_states = 4;
        tiny.frontier.least_indices = 4;
        tiny.frontier.most_indices = 64;
        tiny.frontier.memory_per_merger = 1;
        tiny.frontier.most_listed_count = 5;
        tiny.frontier.bucket_lists = 2;
        tiny.frontier.bucket_entries = 8;
        tiny.frontier.block_entries = 4;
        tiny.frontier.lookahead_entries = [2, 3, 4, 5];
        tiny.frontier.parts = 3;
        tiny.frontier.parked_at_once = 3;
        tiny.frontier.least_room = 400;
        (tiny.gpu.card_lanes, tiny.gpu.integrated_lanes, tiny.gpu.software_lanes) = (4, 4, 4);
        (tiny.gpu.least_steps, tiny.gpu.most_steps) = (3, 12);
        tiny.gpu.least_first_states = 0;
        tiny.gpu.queued_per_lane = 2;
        tiny.gpu.first_states_per_lane = 2;
        tiny.gpu.patience = 6;
        tiny.order.least_gain = 1.0;
        tiny.symmetry.most_open_share = 100.0;
        tiny.tasks.least_divided_seconds = 0.0;
        tiny.tasks.swept_bytes_per_job = 300;
        tiny.tasks.least_swept_bytes = 0;
        tiny.branch_bound.slice = 2000;
        tiny.branch_bound.slice_per_entry = 0;
        tiny.branch_bound.enumerate_every = 3;
        tiny.runtime.quantum = 2000;
        tiny.runtime.report_every = Duration::from_millis(1);
        tiny.runtime.sweep_time_per_save = 0;
        tiny.runtime.syncs_files = false;
        tiny.order.first_design_per_entry = 0;
        tiny.order.least_restart_gain = 0.0;
        (tiny.symmetry.bytes, tiny.symmetry.bytes_per_option) = (0, 0);
        tiny.schedule.shortest_slice = 500;
        tiny.schedule.least_weight = 0.2;
        tiny.schedule.solo_ticks = 0;
        tiny.methods.warm_up = 1;
        (tiny.methods.first_look, tiny.methods.first_look_per_entry) = (10, 1);
        tiny.methods.refuting_delay = 1;
        (tiny.tasks.opening_solutions, tiny.tasks.opening_classes) = (2, 3);
        tiny.tasks.empty_slices = 1;
        tiny.optimiser.first_slice = 1000;
        tiny.optimiser.cuts_after = 0;
        tiny.optimiser.first_slice_per_entry = 0;
        tiny.optimiser.open_list_bytes = 2000;
        tiny.optimiser.symmetry_per_entry = 0;
        tiny.optimiser.job_per_entry = 0;
        tiny.forecast.leaf_ticks = 300;
        tiny.forecast.leaf_starts = 0;
        tiny.tasks.least_saved_time = Duration::ZERO;
        tiny.tasks.easy_component_time = Duration::ZERO;
        tiny.tasks.split_trial = Duration::ZERO;
        tiny.tasks.least_cube_seconds = 0.0;
        tiny.tasks.least_sampled_starts = 0;
        tiny.tasks.sampled_jobs = 3;
        tiny.tasks.small_ticks = 60;
        tiny.tasks.listed_options = 8;
        tiny.tasks.first_replay = 1;
        tiny.tasks.most_listed_limit = 2;
        (tiny.tasks.conflict_trial, tiny.tasks.conflict_trial_per_entry) =
            (Duration::from_micros(1), Duration::ZERO);
        tiny
    }
}
