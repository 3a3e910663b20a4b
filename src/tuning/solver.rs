//! Thresholds of the runtime, the portfolio, the tasks and the adapters.

use std::time::Duration;

use super::group::thresholds;

thresholds! {
    /// Threads, memory, progress and checkpoints.
    Runtime {
        /// Threads. More only slow a search down.
        most_threads: usize = 1024,
        /// Bytes of address space that glibc's allocator sets aside for each thread.
        thread_heap_bytes: u64 = 64 << 20,
        /// Share of `ulimit -v` or `-d` that threads may set aside. The default memory limit takes half.
        reserved_share: f64 = 0.25,
        /// Bytes of the caller's stack that a search may use. Below it, starting a thread is most of the time.
        caller_stack_bytes: usize = 256 << 10,
        /// Ticks between a worker's looks at the deadline and the queue.
        quantum: u64 = 50_000,
        /// Quanta for which a listing stays on one thread, so that a short one always has the same order.
        solo_quanta: u64 = 20,
        /// Quanta that a job runs before it shares its work, so that sharing is a small part of the time.
        unshared_quanta: u64 = 4,
        /// Starts of a job that it runs for besides, for the same reason.
        unshared_starts: u64 = 10,
        /// Options in a batch of solutions: enough to hide the cost of passing it to the caller's thread.
        batch_options: usize = 1 << 12,
        /// Batches by which a listing may run ahead of its caller.
        queued_batches: usize = 8,
        /// Bytes that a run takes whatever its problem: tables, stacks and buffers.
        overhead_bytes: u64 = 4 << 20,
        /// Bytes that a system which does not tell is taken to have.
        assumed_machine_bytes: u64 = 8 << 30,
        /// Time between reports of progress: as often as a person reads them.
        report_every: Duration = Duration::from_secs(1),
        /// Share of that time which the first estimate of the remaining work takes.
        first_estimate_share: f64 = 0.025,
        /// Share that later ones take. They are averaged, so each can be rough.
        estimate_share: f64 = 0.008,
        /// Times as long as its snapshot took to write that a sweep runs before the next.
        sweep_time_per_save: u32 = 4,
        /// Whether a save waits for the disk. Tests save thousands of times, and cut no power.
        syncs_files: bool = true,
        /// Time between tries for a lock that another process holds.
        lock_retry: Duration = Duration::from_millis(20),
    }
}

thresholds! {
    /// The turns of the depth-first search, the sweep and the finders.
    Portfolio {
        /// Ticks of plain search before anything else is worth setting up.
        warm_up: u64 = 300_000,
        /// Starts of a job that the warm-up gets besides, so that a large problem gets past its start.
        warm_up_starts: u64 = 3,
        /// Warm-ups in the first turn of the search for a first solution.
        first_turn_warm_ups: u64 = 10,
        /// Further ticks for each entry in that turn: enough for a few descents.
        finding_per_entry: u64 = 40,
        /// The second turn, which all finders get, as a share of the first.
        second_turn: f64 = 0.3,
        /// Times that each later turn is as long as the last. With little growth, little is wasted after the winning turn.
        turn_growth: f64 = 1.3,
        /// Ticks for each entry that simplifying and ordering a problem take.
        preparing_per_entry: u64 = 100,
        /// Ticks for each byte of the model that an adapter's own search has to itself: about what building that takes.
        own_start_per_byte: u64 = 2,
        /// Its turn after that, as a multiple of a plain one. It knows more than any other.
        own_share: f64 = 15.0,
        /// Options of a first solution, near each other, that a listing frees first.
        vicinity: usize = 100,
        /// Turns in a row without a solution after which it leaves that first one's surroundings for a race.
        vain_turns: u32 = 5,
        /// Seeds that one kind of finder runs with, on as many threads.
        most_seeds: usize = 64,
        /// Ticks of starting jobs above which no plain search comes before the finders.
        most_opening: u64 = 30_000_000,
        /// Ticks of turns that the finders have to themselves before a race is set up, which cannot pause.
        race_start: u64 = 5_000_000,
        /// Further ticks for each entry.
        race_start_per_entry: u64 = 200,
        /// Times all turns so far within which the search's forecast puts its end in reach.
        race_reach: f64 = 30.0,
        /// The race's turn then, as a multiple of a plain one, if it searches on bitsets from the top.
        race_share_in_reach: f64 = 6.0,
        /// Its turn if it does neither. Then it is much like the finder with restarts.
        least_race_share: f64 = 0.3,
        /// Ticks that a count may find nothing for before the finders get turns.
        first_doubt: u64 = 100_000_000,
        /// Ticks in the last of the count's turns after which they do. What they have not settled by then, they seldom will.
        last_doubt: u64 = 8_000_000_000,
        /// Share of such a turn that each finder gets, and of one in a search for the best that has found nothing.
        doubt_share: f64 = 0.03,
        /// Ticks that looking for a short reason takes at most, once a search has found nothing.
        explaining: u64 = 3_000_000,
        /// Ticks for each entry that its rival must take before a sweep is worth planning, if the tree
        /// is shallow: few states merge there.
        planning_per_entry_shallow: f64 = 30_000.0,
        /// The same if the tree is deep or the order is long: about what finding an order costs.
        planning_per_entry_deep: f64 = 1500.0,
        /// Forks on one path that make a tree deep.
        deep_forks: usize = 12,
        /// Share of its rival's ticks that a sweep gets whatever its forecast, which is at its worst while
        /// the first layers grow.
        sweep_trust: f64 = 0.007,
        /// That share if the two forecasts are equal. It falls as the sweep's rises, which is seldom 30 times too high.
        trust_at_par: f64 = 2.0,
        /// The most that it comes to.
        most_trust: f64 = 0.03,
        /// The same if the order is long.
        most_trust_if_long: f64 = 0.3,
        /// Times as long as a usual item is in play, from which an order is long. For pentominoes, that is nine rows.
        long_order: f64 = 2.2,
        /// Ticks in a turn of a count from which the search's forecast is made again, by probes.
        first_reforecast: u64 = 50_000_000,
        /// Times that forecast within which the sweep's must be for that. Past it, the search's own ticks soon tell.
        most_forecast_error: f64 = 30.0,
        /// Share of such a turn that this takes.
        reforecast_share: f64 = 0.04,
        /// Ticks that it takes at most.
        most_reforecast: u64 = 500_000_000,
        /// Ticks for each entry that a sweep takes before it looks for symmetries or a better order, which start it afresh.
        plain_sweep_per_entry: u64 = 100,
        /// Times its ticks so far that it must still have to go for that to be worth it.
        least_restart_gain: f64 = 5.0,
        /// Times as many ticks after which it looks for an order again.
        replanning_growth: u64 = 6,
        /// Share of its forecast that each look may take, if that is less than it has taken so far.
        replanning_share: f64 = 0.02,
        /// Items in a usual option up to which a count tries elimination at once, as in a graph's matchings.
        sparse_option_length: usize = 2,
        /// Otherwise, times the ticks of planning a sweep that a turn must reach first.
        dense_elimination_delay: f64 = 8.0,
        /// Elimination's ticks in all, as a multiple of the race's turn, while even its worst case is forecast to win.
        elimination_share_ahead: f64 = 8.0,
        /// Its ticks otherwise, or up to a whole turn while the race has far to go. Where few states are reached, that worst case is far too high.
        elimination_share_behind: f64 = 0.01,
        /// That least share if the search is hopeless, and the problem is no grid. On a grid, a sweep wins.
        elimination_share_irregular: f64 = 0.4,
        /// Ticks for each entry below which looking for smaller separators would not get through one try.
        replanning_per_entry: u64 = 500,
        /// Share of the spare memory that a sweep's tables may take. The allocator keeps some of what is freed.
        sweep_memory_share: f64 = 0.75,
        /// Times that symmetry is assumed to speed a search up, until the group is known.
        assumed_symmetry_gain: f64 = 16.0,
        /// Share of the search's forecast that goes to finding symmetries.
        detection_share: f64 = 0.1,
        /// Ticks for that at least, which small problems need.
        least_detection: f64 = 4e6,
        /// Ticks for that at most. What a second does not find is seldom there.
        most_detection: f64 = 1e9,
        /// Spare bytes that using symmetry needs: the largest group, and its jobs.
        symmetry_bytes: u64 = 32 << 20,
        /// Further bytes for each option: the graph that detection refines.
        symmetry_bytes_per_option: u64 = 200,
        /// Ticks that no use of symmetry could bring within reach: thirty years.
        hopeless: f64 = 1e18,
        /// Solutions that a listing sends before it sets up symmetry, so that the first come at once.
        opening_solutions: usize = 32,
        /// The same for classes. It is more, since telling them apart later may be slow.
        opening_classes: usize = 2000,
        /// Options in all those solutions, which are remembered.
        opening_options: usize = 1 << 24,
    }
}

thresholds! {
    /// The turns of a search for the cheapest solutions.
    Optimiser {
        /// Ticks in the first turn: enough for branch and bound to finish an easy problem alone.
        first_turn: u64 = 20_000_000,
        /// Further ticks for each entry, for the root's relaxation.
        first_turn_per_entry: u64 = 200,
        /// Ticks at which turns stop growing, since the heuristics do not pause to report or save.
        longest_turn: u64 = 4_000_000_000,
        /// Bytes of waiting nodes above which the search goes depth first to the end.
        open_list_bytes: u64 = 256 << 20,
        /// Time for handing over the incumbents of a stopped run. The dearer of millions are left out.
        time_after_stop: Duration = Duration::from_millis(30),
        /// Times the last round that each should take. Measured; 3 and 15 are not much worse.
        round_growth: f64 = 8.0,
        /// Ticks of branch and bound before cuts are tried. A search that ends sooner would not repay them.
        cuts_after: u64 = 100_000_000,
        /// Share of a turn that the heuristics get at first. It grows while they find better solutions.
        first_heuristic_share: f64 = 0.25,
        /// The same for the finders.
        first_finder_share: f64 = 1.0,
        /// Times as much that they get where the relaxation beats the area bound, and so guides branch and bound well.
        finder_weight_with_relaxation: f64 = 0.1,
        /// The least that theirs shrinks to.
        least_finder_share: f64 = 0.02,
        /// The least that it shrinks to, so that they never stop.
        least_heuristic_share: f64 = 0.06,
        /// Ticks for each entry in one descent to a solution. A heuristic can find nothing in fewer.
        descent_per_entry: u64 = 40,
        /// First turns after which symmetry is looked for, since using it starts the search afresh.
        symmetry_after_turns: u64 = 4,
        /// Further ticks before that for each entry.
        symmetry_per_entry: u64 = 1000,
        /// Ticks for each entry that one more job costs: a relaxation of its own.
        job_per_entry: u64 = 500,
    }
}

thresholds! {
    /// Estimates of the size of a tree.
    Forecast {
        /// Ticks that the engine gets at the end of a probe. More give fewer probes, and fewer give noisier ones.
        leaf_ticks: u64 = 400_000,
        /// Starts of a job that it gets besides.
        leaf_starts: u64 = 5,
        /// Open options with which the engine is first tried. That then follows the successes and failures.
        first_leaf_options: f64 = 200.0,
        /// Plain jobs taken from each job. The deeper ones are small, and all would take quadratic memory.
        most_plain_jobs: usize = 200,
        /// Relative standard error above which a few probes make up the mean, and the error itself is unknown.
        most_error: f64 = 0.4,
        /// Times that a sweep's forecast may be off, either way, once its layers have stopped growing.
        sweep_error: f64 = 10.0,
        /// Times that a sweep which may outgrow memory must beat the search. By less, its states are hardly merging.
        least_risky_sweep_gain: f64 = 1e4,
    }
}

thresholds! {
    /// Counting, sampling and splitting.
    Tasks {
        /// Time below which a component's count is not saved: many tiny ones are quicker to count again.
        least_saved_time: Duration = Duration::from_millis(3),
        /// Time within which a component is counted at once, rather than estimated or split.
        easy_component_time: Duration = Duration::from_millis(10),
        /// Options in all the solutions of a branch that sampling lists, rather than counts in halves.
        listed_options: u64 = 1 << 19,
        /// Times the search's forecast that a sweep for sampling may take.
        sampling_sweep_gain: f64 = 1.0,
        /// A problem with fewer entries gets a first search with next to no set-up, which is most of its time otherwise.
        small_entries: usize = 4000,
        /// Ticks for that search: about what the usual set-up takes.
        small_ticks: u64 = 200_000,
        /// Times the ticks of a count that tracing samples back through its layers may take.
        most_tracing: f64 = 20.0,
        /// Jobs that a search for sampling is cut into, so that a draw has to count only a small one again.
        sampled_jobs: usize = 64,
        /// Starts of a job that each of those should take at least.
        least_sampled_starts: u64 = 10,
        /// Solutions in the first batch of an iterator that has no thread. Each later batch is twice as long.
        first_replay: usize = 16,
        /// Time of the trials from which a split takes its scale.
        split_trial: Duration = Duration::from_millis(100),
        /// Ticks for finding symmetries before a split, which is long enough to repay them.
        split_detection: u64 = 200_000_000,
        /// Cubes for each job at least, so that the errors of their estimates cancel.
        cubes_per_job: f64 = 5.0,
        /// Cubes for each job at most, which bounds the time of a split.
        most_cubes_per_job: usize = 100,
        /// Cubes besides those, so that a split into few jobs can still go deep.
        spare_cubes: usize = 2000,
        /// Seconds below which a cube is not cut again, since starting one takes about as long.
        least_cube_seconds: f64 = 0.002,
        /// Probes for each cube. Many rough cubes balance better than a few exact ones.
        probes_per_cube: usize = 2,
        /// Seconds from which a sweep is worth dividing among jobs.
        least_divided_seconds: f64 = 0.2,
        /// Bytes of states that a sweep is divided at, for each job. The later that is, the more of them have merged.
        swept_bytes_per_job: usize = 1 << 18,
        /// The fewest for all jobs together, which take a second to make.
        least_swept_bytes: usize = 16 << 20,
        /// The most, since they go into the folder.
        most_swept_bytes: usize = 128 << 20,
        /// Seconds that writing one solution takes, which a sweep does not save.
        seconds_per_solution: f64 = 2e-6,
    }
}

thresholds! {
    /// The tiling adapter's own searches.
    Tiling {
        /// Entries from which a model of rectangles is built only if it is read. Fewer take next to no time.
        least_deferred_entries: usize = 100_000,
        /// Time for each hint, which a person waits for after the answer is known.
        hint_time: Duration = Duration::from_secs(1),
        /// Positions for the pieces above which there are no hints, since each builds a model.
        hint_positions: usize = 100_000,
        /// Tilings that are listed to tell their collections of pieces, rather than counted for each.
        most_tallied: u64 = 200_000,
        /// Ticks for counting a range of collections, to see whether it is empty or small.
        range_ticks: u64 = 100_000_000,
        /// Tries in a row that give no new challenge, after which there is likely none.
        challenge_tries: u32 = 500,
        /// Time for cutting a board's letters into pieces. Real boards take next to none.
        placed_copies_time: Duration = Duration::from_secs(20),
    }
}

thresholds! {
    /// The index of which pieces fit inside which holes.
    Fill {
        /// Anchors that are few enough to test one by one.
        few_anchors: usize = 8,
        /// Cells of a shape that filter anchors. The rest are tested by whole runs, which suits large shapes.
        most_filtering_cells: usize = 24,
        /// Pairs that fit, for each cell of the holes, up to which they are listed. Past that, they are found on demand.
        fits_per_cell: usize = 128,
    }
}

impl Portfolio {
    /// The ticks for finding symmetries before work that would take so many without them.
    pub fn detection_ticks(&self, plain_ticks: f64) -> u64 {
        (plain_ticks * self.detection_share).clamp(self.least_detection, self.most_detection) as u64
    }
}
