//! Thresholds of the runtime, the scheduler and the tasks.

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
        /// Further ticks, as a multiple of the cost of starting a job.
        unshared_starts: u64 = 10,
        /// Options in a batch of solutions: enough to hide the cost of passing it to the caller's thread.
        batch_options: usize = 1 << 12,
        /// Batches by which a listing may run ahead of its caller.
        queued_batches: usize = 8,
        /// Bytes that a run takes whatever its problem: tables, stacks and buffers.
        overhead_bytes: u64 = 4 << 20,
        /// Share of the spare memory that a sweep's tables may take. The allocator keeps some of what is freed.
        sweep_memory_share: f64 = 0.75,
        /// Bytes that a system which does not tell is taken to have.
        assumed_machine_bytes: u64 = 8 << 30,
        /// Time between reports of progress: as often as a person reads them.
        report_every: Duration = Duration::from_secs(1),
        /// Share of `report_every` which the first estimate of the remaining work takes.
        first_estimate_share: f64 = 0.025,
        /// Share of `report_every` that later estimates take. They are averaged, so each can be rough.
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
    /// The scheduler's loop.
    Schedule {
        /// Ticks in the shortest time slice. Changing methods takes a few percent of that.
        shortest_slice: u64 = 200_000,
        /// Ticks in the longest time slice, since finders can report and save only between slices.
        longest_slice: u64 = 250_000_000,
        /// A method's slice as a share of its ticks so far. A method can run ahead of its share by that much.
        slice_growth: f64 = 0.125,
        /// The least that forecasts can multiply a weight by. A wrong forecast slows the winner down by about its inverse.
        least_weight: f64 = 0.02,
        /// The lag, as the scheduler defines it, from which a method has that least weight.
        sure_lag: f64 = 0.5,
        /// Ticks before methods run side by side. An easy problem starts no thread, and gets the same solution every time.
        solo_ticks: u64 = 8_000_000,
    }
}

thresholds! {
    /// The methods' own weights and stages.
    Methods {
        /// Ticks of plain search before any set-up. They settle a tiny problem, and give a first forecast for a larger one.
        warm_up: u64 = 300_000,
        /// Ticks that the plain search and the first finder each get to find one solution, before any set-up.
        first_look: u64 = 1_000_000,
        /// Further ticks of that first look for each entry: enough for a few descents.
        first_look_per_entry: u64 = 40,
        /// Ticks of warm-up from which the search is slow to start. Then `solve` gives it no first look, and less weight in proportion.
        slow_start: u64 = 100_000_000,
        /// The order that a problem's group of symmetries is assumed to have until it is known.
        assumed_symmetries: f64 = 16.0,
        /// Ticks of a search so short that its warm-up forecasts it well.
        short_search: f64 = 1e7,
        /// The power of their agreement, from 0 to 1, by which probes may lower a forecast. At 0, they are always believed.
        probe_agreement_power: f64 = 0.3,
        /// Times that a search may outlive most of its probes before it has no forecast.
        most_overrun: f64 = 10.0,
        /// Ticks that a search may take whatever its probes say, since the first few are often far too low.
        least_overrun_ticks: f64 = 5e8,
        /// A sweep's first forecast, as a multiple of its set-up.
        least_sweep: f64 = 8.0,
        /// The most that a sweep's layers are assumed to grow. Early layers often suggest hundreds, and are seldom right.
        most_assumed_growth: f64 = 8.0,
        /// Clashes of a usual option, times the symmetries, at which the search has the weight 1 in `solve`.
        usual_clashes: f64 = 200.0,
        /// The least and the most weight that clashes and symmetries give the search in `solve`.
        search_weights: [f64; 2] = [0.3, 8.0],
        /// Ticks of probes that forecast the search, as a share of the ticks that its rivals have taken.
        probing_share: f64 = 0.2,
        /// Times the ticks so far within which the end of a search is in reach, and raises its weight in `solve`.
        reach: f64 = 100.0,
        /// The most that being in reach multiplies that weight by.
        most_reach: f64 = 4.0,
        /// Share of its forecast that a search runs as a trial, before a listing or a sample is left to it.
        trial_share: f64 = 0.05,
        /// Ticks after which a trial that has met solutions takes over a listing, whatever the forecasts.
        longest_trial: u64 = 500_000_000,
        /// Share of its memory that a sweep may hold while it is sure to lose, or is losing and will not fit.
        losing_memory_share: f64 = 0.05,
        /// Ticks for which a count or a sample may find nothing before the finders and refuters join it.
        refuting_delay: u64 = 100_000_000,
        /// Ticks of such a count after which their weights have halved.
        refuting_time: f64 = 8e9,
    }
}

thresholds! {
    /// Estimates of the size of a tree.
    Forecast {
        /// Ticks that the engine gets at the end of a probe. More give fewer probes, and fewer give noisier ones.
        leaf_ticks: u64 = 400_000,
        /// Further ticks, as a multiple of the cost of starting a job.
        leaf_starts: u64 = 5,
        /// Ticks of the probes that choose between two engines, for each engine and entry.
        comparing_per_entry: u64 = 50,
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
        /// Solutions that a listing sends before it sets up symmetry, so that the first come at once.
        opening_solutions: usize = 32,
        /// Solutions in the opening of a listing of classes. They are more, since telling classes apart later may be slow.
        opening_classes: usize = 2000,
        /// Options in all the solutions of that opening, which are remembered.
        opening_options: usize = 1 << 24,
        /// Options of a first solution, near each other, that the opening frees first.
        vicinity: usize = 100,
        /// Slices in a row without a solution after which the opening ends.
        empty_slices: u32 = 5,
        /// Ticks of a listing that no use of symmetry could bring to an end: thirty years. It just goes on from its opening.
        endless_listing: f64 = 1e18,
        /// A count with a limit of no more than this lists its solutions.
        most_listed_limit: u64 = 1000,
        /// The first time for each trial of a conflict, and more for each entry. Most are settled far sooner, or not for long.
        conflict_trial: Duration = Duration::from_millis(20),
        conflict_trial_per_entry: Duration = Duration::from_micros(2),
        /// Ticks that looking for a short reason takes at most, once a search has found nothing.
        explaining: u64 = 10_000_000,
        /// A problem with fewer entries gets a first search with next to no set-up, which is most of its time otherwise.
        small_entries: usize = 4000,
        /// Ticks for that search: about what the usual set-up takes.
        small_ticks: u64 = 200_000,
        /// Times the ticks of a count that tracing samples back through its layers may take.
        most_tracing: f64 = 20.0,
        /// Jobs that a search for sampling is cut into, so that a draw has to count only a small one again.
        sampled_jobs: usize = 64,
        /// The least that each such job should take, as a multiple of the cost of starting a job.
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
        /// Further cubes in all, so that a split into few jobs can still go deep.
        spare_cubes: usize = 2000,
        /// Seconds below which a cube is not cut again, since starting one takes about as long.
        least_cube_seconds: f64 = 0.002,
        /// Probes for each cube. Many rough cubes balance better than a few exact ones.
        probes_per_cube: usize = 2,
        /// Seconds from which a sweep is worth dividing among jobs.
        least_divided_seconds: f64 = 0.2,
        /// Bytes of states that a sweep is divided at, for each job. The later that is, the more of them have merged.
        swept_bytes_per_job: usize = 1 << 18,
        /// The fewest such bytes for all jobs together, which take a second to make.
        least_swept_bytes: usize = 16 << 20,
        /// The most such bytes, since they go into the folder.
        most_swept_bytes: usize = 128 << 20,
        /// Seconds that writing one solution takes, which a sweep does not save.
        seconds_per_solution: f64 = 2e-6,
    }
}
