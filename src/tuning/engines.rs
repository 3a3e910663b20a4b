//! Thresholds of the engines, and of the analysis that comes before them.

use super::group::thresholds;
use crate::cpu::Processor;

thresholds! {
    /// Finding an order of the items.
    Order {
        /// Entries to look at, over all the orders tried. It keeps ordering well below a second.
        effort: usize = 8_000_000,
        /// Corners to measure distances from. A box has eight.
        corners: usize = 8,
        /// Items kept as the most similar to each item. No lattice has more neighbours that matter.
        similar_items: usize = 10,
        /// Share of the median similarity below which an item is a hub, as a piece is among cells.
        hub_similarity: f32 = 0.5,
        /// Pairs of entries in one option, for each item, above which the items are too close for orders other than a grid's.
        most_pairs_per_item: u64 = 60,
        /// The same for elimination, which soon gives up by itself.
        most_eliminated_pairs: u64 = 400,
        /// Neighbours of an eliminated item. With more, even the few states of a colouring seldom fit in memory.
        most_separator: usize = 100,
        /// Ticks of looking for a better elimination tree, for each state that the best so far has: a few percent of its time.
        effort_per_state: f64 = 2.0,
        /// Ticks at most for that, or for one round of looking for an order. Neither can pause.
        most_ticks: f64 = 3e8,
        /// Times fewer states that an order must promise than the one in use. The promise is rough.
        least_gain: f64 = 1.5,
        /// Ticks for each entry that a sweep takes before it looks for symmetries or a better order, which start it afresh.
        first_design_per_entry: u64 = 100,
        /// Times its ticks so far that a sweep must still have to go for a fresh start to be worth it.
        least_restart_gain: f64 = 5.0,
        /// Times as many ticks after which a sweep looks for an order again.
        replanning_growth: u64 = 6,
        /// Share of its forecast that a sweep or an elimination may spend on each look for a better order.
        replanning_share: f64 = 0.02,
    }
}

thresholds! {
    /// The bitset engine.
    Bitset {
        /// Options from which a problem stays on dancing cells if a choice leaves fewer options than a set has words.
        /// A bit matrix would take quadratic time there.
        least_collapsing_options: usize = 4096,
        /// Levels that the kernels may recurse. It bounds the stack; deeper searches begin on dancing cells.
        most_depth: usize = 1024,
        /// Words in one bit matrix. At 32 MB, a scan has long since lost to dancing cells.
        most_words: usize = 1 << 22,
        /// Words in a scan that is cheap whatever dancing cells would cost.
        cheap_scan_words: usize = 4096,
        /// Live options above which a search stays on dancing cells. Tests lower it to reach the handover.
        most_options: usize = usize::MAX,
        /// Options in a column up to which its folded count is trusted. Above it, bits collide too often.
        trusted_folded_count: u32 = 12,
        /// Exact items from which a narrow node's children go untested: they seldom die, and their first scan tells.
        untested_children_items: usize = 40,
        /// Times that an expected saving must outweigh the cost of a repack. Measured; it also converts units.
        repack_margin: usize = 200,
        /// Likewise for pruning.
        pruning_margin: f32 = 10.0,
        /// Options in a column that pruning still looks at. More seldom all clash with the same option.
        most_pruned_column: u32 = 48,
        /// Bytes in each thread's memo. A larger one loses more to the cache than it gains in hits.
        memo_bytes: usize = 1 << 20,
        /// Misses of the memo that one hit makes up for: a hit saves a subtree, and a miss costs a hash.
        memo_misses_per_hit: i32 = 20,
        /// Misses beyond those after which the memo is switched off, since hashing then costs more than it saves.
        memo_most_misses: i32 = 1000,
        /// Nodes for which it stays off, so that trying it again costs about 3%.
        memo_backoff: u32 = 30_000,
        /// Ticks of search before a leaf solver is worth trying.
        leaf_delay: u64 = 1_500_000,
        /// Nodes after which the top-left solver gives up, since it cannot hand its work back; and ticks for the sliced one.
        leaf_most_nodes: u64 = 300_000,
        sliced_most_ticks: u64 = 10_000_000,
        /// Ticks of search for each tick that may go to trials which a leaf solver loses.
        leaf_ticks_per_lost_tick: u64 = 25,
        /// The instructions to use, if not the fastest. Tests set it to reach each kind.
        processor: Option<Processor> = None,
        /// Words in the narrowest kernel to use. Tests raise it to reach the wide ones.
        least_words: usize = 1,
        /// Whether to prune and repack at every node, even where it does not pay. For tests.
        always_repacks: bool = false,
        /// Ticks that the top-left solver and the sliced one get at every node, even where they do not pay. For tests.
        forced_leaf_ticks: [Option<u64>; 2] = [None; 2],
    }
}

thresholds! {
    /// The search for a first solution with restarts.
    Restarts {
        /// Failures in the shortest run. Fewer would spend most of the time on going down again.
        failures: u64 = 200,
        /// Further failures for each level of depth, for the same reason.
        failures_per_level: u64 = 4,
        /// Clashes of a usual option from which this finder's weight falls below 1, in proportion. It removes each one.
        few_clashes: f64 = 5000.0,
        /// The least that this finder's weight falls to.
        least_weight: f64 = 0.25,
    }
}

thresholds! {
    /// The top-left rule, depth first and as a sweep.
    Frontier {
        /// Fit tables in all, at 2 KB each. Further moves are tested one by one, which is slower but takes no memory.
        most_fit_tables: usize = 2048,
        /// Slots of a layer that a worker takes at a time: enough to hide the cost of taking them.
        stretch_slots: usize = 4096,
        /// States that go to a shard under one lock.
        batch_states: usize = 256,
        /// Moves that a worker makes, for each shard, before it sends their states on. They must stay in the cache.
        pending_moves: u64 = 2048,
        /// States in a layer below which waking other threads costs more than they save.
        least_shared_states: usize = 3000,
        /// Bytes of tables from which slots are prefetched. Smaller tables are in the cache anyway.
        prefetch_bytes: usize = 1 << 19,
        /// Values of the hubs together from which a count keeps its states in lists. With fewer, the lists are too short to pay.
        least_indices: u32 = 16,
        /// Values at most, which is the length of the array that merges lists. Further hubs stay in the outline.
        most_indices: usize = 1 << 20,
        /// Times those arrays that the memory must hold.
        memory_per_merger: usize = 8,
        /// The largest count in a list, if an entry has room for it. States with more go to the hash tables.
        most_listed_count: u64 = u64::MAX,
        /// Lists in a bucket, which a worker takes at a time. Their table must stay in the cache.
        bucket_lists: usize = 1024,
        /// Entries in a bucket, so that a layer of few long lists is shared too.
        bucket_entries: usize = 1 << 15,
        /// Entries in a block of lists: enough to hide the cost of allocating it.
        block_entries: usize = 1 << 13,
        /// Entries in a list from which it repays dropping those that no move will fit.
        least_pruned_entries: usize = 2,
        /// Entries from which that looks one move further for a dead outline, two moves, and so on.
        lookahead_entries: [usize; 4] = [32, 256, 2048, 16384],
        /// Share of the memory that a count's tables may fill. Parking takes room, and cannot reuse what helpers allocated.
        table_memory_share: f64 = 0.8,
        /// The same once it has blocks, which leave gaps between them.
        block_memory_share: f64 = 0.65,
        /// Parts that states are parked in. More cut the lists too short.
        parts: usize = 16,
        /// Parts for each job of a split. They are not neighbours, so that their errors cancel.
        parts_per_job: usize = 1,
        /// States that are parked between looks at the deadline.
        parked_at_once: usize = 1 << 18,
        /// Share of the free memory that the parts which are swept together should fill.
        part_memory_share: f64 = 0.8,
        /// Bytes that those get even when parked states fill the memory.
        least_room: usize = 1 << 16,
        /// Bytes by which that may pass the limit. It is within what a run is allowed anyway.
        most_excess: usize = 1 << 20,
        /// The first weight of the search with a table of dead frontiers.
        dead_weight: f64 = 2.5,
        /// That weight grows by this power of what the table saves. Where states meet at all, as in tilings, the search tends to win.
        dead_gain_power: i32 = 16,
        /// The most that the weight is multiplied by.
        most_dead_promise: f64 = 8.0,
        /// Bytes in that table. A larger one is slower to read than most states are to search again.
        most_dead_bytes: usize = 1 << 26,
        /// Nodes under a dead state from which it is worth a slot.
        least_dead_nodes: f64 = 10.0,
        /// Nodes before that search first restarts. Each run is as long as all before it.
        first_restart_nodes: u64 = 10_000,
    }
}

thresholds! {
    /// The beam search. Scores are in units of one pair of neighbours that are both still open.
    Beam {
        /// The beam's weight before its progress is known.
        weight: f64 = 2.0,
        /// States that the first pass keeps in a layer.
        first_width: f64 = 4.0,
        /// Times that each pass is as wide as the last.
        growth: f64 = 1.3,
        /// Times that the last layers are as wide as the first. Few ways are left there, and each may be the only one.
        end_widening: f64 = 30.0,
        /// Candidates that a layer holds for each state that it keeps, since many are alike or dead.
        candidates_per_state: usize = 4,
        /// States in a layer that may have the same frontier. More would all die together.
        most_alike: u32 = 4,
        /// Open pairs that are worth a factor of e in the number of ways to go on.
        pairs_per_nat: f32 = 2.0,
        /// What a stock's credit gains when a pass ends with it left over.
        leftover_credit: f32 = 0.5,
        /// What is left of such gains after each pass.
        credit_decay: f32 = 0.9,
        /// The random part of a score, which breaks ties.
        noise: f32 = 0.3,
        /// Options short of a solution at which a pass leaves the beam's weight as it is. Nearer ones raise it.
        usual_shortfall: f64 = 4.0,
        /// Width up to which the beam keeps its first weight, however its passes end.
        early_width: f64 = 16.0,
        /// Width from which the beam's weight falls. Most of what it finds at all, it finds with less.
        usual_width: f64 = 30.0,
        /// The most that its progress may multiply its weight by.
        most_promise: f64 = 4.0,
        /// The least.
        least_promise: f64 = 0.2,
        /// Bytes of states in one pass, at which it gives up.
        most_bytes: usize = 1 << 28,
    }
}

thresholds! {
    /// Simplifying a problem before the finders get it.
    Presolve {
        /// Live options of an item up to which it is probed. More seldom all clash with the same option.
        most_probed: usize = 48,
        /// Entries that probing looks at, for each entry of the problem.
        probing_per_entry: usize = 10,
        /// Further entries, so that a small problem is probed to the end.
        least_probing: usize = 1_000_000,
        /// Options with the same needed items that each is compared with.
        most_rivals: usize = 16,
        /// Share of the optional items that may stay uncovered, up to which their slack becomes options.
        most_slack_share: f64 = 0.2,
        /// Options of a usual needed item from which a count or a listing does that too. With fewer, as for stars in rows, it is ten times slower.
        least_slack_column: usize = 40,
    }
}

thresholds! {
    /// The work on one node of a branch and bound, and the primal heuristics.
    BranchBound {
        /// Ticks after which an unfinished relaxation is put back, so that a run can pause. An enumeration
        /// at the root or under a weak bound gets as many.
        slice: u64 = 30_000_000,
        /// Further ticks of a relaxation for each entry, so that a slice repays its factorisation.
        slice_per_entry: u64 = 200,
        /// Passes over a relaxation, besides those for its rows, after which the simplex method is taken to cycle.
        cycling_passes: u64 = 20_000,
        /// Further passes for each row.
        cycling_passes_per_row: u64 = 500,
        /// Share of the gap below which a branch's gain is weak, and enumeration beats further relaxations.
        weak_gain: f64 = 0.04,
        /// Branches under a weak bound between those that measure the gain again.
        remeasure_every: u64 = 32,
        /// Nodes between attempts at enumeration. Tests raise it, or small problems would never branch.
        enumerate_every: u64 = 1,
        /// Ticks between an enumeration's looks at the incumbent and the budget.
        quantum: u64 = 20_000,
        /// Times its ticks that an enumeration may take, once it looks like ending within that.
        overtime: u64 = 8,
        /// Covers that items with bounds above 1 need in all, from which enumeration is no match for relaxations.
        most_counted_covers: u64 = 200,
        /// Share of the gap that a paced enumeration holds back at its root. More is quicker, and misses more.
        pace_reserve: f64 = 0.85,
        /// Candidates for strong branching at a node, with pseudocosts and without. More seldom find a better one.
        known_candidates: usize = 3,
        new_candidates: usize = 4,
        /// Ticks of strong branching for each entry of the relaxation: a few pivots.
        trial_per_entry: u64 = 20,
        /// Pairs of items in an option above which it proposes no candidates, since they take quadratic time.
        most_pairs: usize = 4096,
        /// Share of the granularity that the perturbations of one basis add up to. Without them the simplex
        /// method stalls on ties; larger ones weaken the bound.
        perturbation: f64 = 0.02,
        /// Share of the options within a gap that must be forced for the rest to be worth a search of their own.
        least_forced_share: f64 = 0.2,
        /// Steps at most in which the finders count reduced costs up to a gap.
        target_steps: f64 = 60.0,
        /// Ticks for one neighbourhood, and for one with weights, which needs cuts. Many small ones find more than a few large ones.
        neighbourhood_ticks: [u64; 2] = [4_000_000, 16_000_000],
        /// Options that are drawn where a neighbourhood with weights grows by the cheapest.
        neighbour_draws: usize = 3,
        /// Options that the first neighbourhood frees. Later ones adapt.
        first_freed: f64 = 8.0,
    }
}

thresholds! {
    /// Cuts for the root of a branch and bound.
    Cuts {
        /// Rounds of cuts at most, since later ones gain little; and with weights, where an item gives one cut in a round.
        most_rounds: [usize; 2] = [10, 60],
        /// Cuts in one round.
        most_per_round: usize = 100,
        /// Options in one cut. Longer ones slow every pivot down.
        most_options: usize = 500,
        /// By how much the relaxed solution must break a clique or a zero-half cut, and any cut, in multiples of its largest weight.
        least_excess: f64 = 0.02,
        least_kept_excess: f64 = 0.005,
        /// Fractional options that are looked at. The work grows with their square.
        most_fractional: usize = 3000,
        /// Bits in the sets of options that those clash with.
        most_clash_bits: usize = 1 << 28,
        /// Second members that are tried for each first member of a clique.
        seconds: usize = 4,
        /// Rows in the sum for a zero-half cut.
        most_summed_rows: usize = 40,
        /// Fractional options of one item above which it gives no knapsack cut. They must fit a word.
        most_knapsack_parts: usize = 40,
        /// Packings that the search for one knapsack cut looks at.
        most_packings: usize = 200,
        /// The largest whole profit that a fractional option gets in a knapsack cut.
        most_profit: u32 = 200,
        /// Packings in a front above which lifting gives up.
        most_front: usize = 20_000,
        /// Levels of branching whose gain cuts must match to be kept, since the search then begins again.
        least_levels: f64 = 2.0,
        /// Share of the granularity that they must gain in any case or, where the bound is weak, of the gap.
        least_gain: f64 = 0.3,
    }
}

thresholds! {
    /// Finding and using symmetries.
    Symmetry {
        /// Elements in a group that cuts a search. Each is listed, so a larger group gives way to a subgroup.
        most_elements: usize = 1200,
        /// Options in all of that group's elements together, at four bytes each.
        most_images: usize = 1 << 22,
        /// Elements of a declared group that are used however many the options: all motions of a box.
        least_declared_elements: usize = 48,
        /// Subsets of one orbit that are worth a job each.
        most_subsets: usize = 1000,
        /// Steps in all jobs together, which bounds their memory.
        most_steps: usize = 1 << 22,
        /// Share of the search below which a job is not cut again: it would save less than cutting costs.
        least_share: f64 = 1.0 / 1500.0,
        /// Ticks of a plain search's forecast for each job that cutting may make, and jobs that it may make in any case.
        ticks_per_job: f64 = 400_000.0,
        least_jobs: f64 = 100.0,
        /// Entries to look at over all cuts, which raises that share for a large problem.
        cutting_entries: f64 = 1e7,
        /// Items to try at each cut. The best one may have too many subsets.
        candidate_items: usize = 4,
        /// Symmetries that are tried as the mirror of a sweep. A box has 19 that are their own inverses.
        most_mirrors: usize = 24,
        /// Sets of options that are their own images, above which a sweep is not halved: the join tries each set.
        most_central_sets: usize = 16,
        /// Share of the first half that may come after an item which is left open, times the logarithm of the options for
        /// each item. Those layers are larger than usual, the more so with more options. Measured on boards.
        most_open_share: f64 = 0.7,
        /// Share of a method's forecast that may go to finding symmetries.
        detection_share: f64 = 0.1,
        /// Ticks that finding symmetries may always take, which small problems need.
        least_detection: f64 = 4e6,
        /// Ticks that finding symmetries takes at most. What a second does not find is seldom there.
        most_detection: f64 = 1e9,
        /// Spare bytes that using symmetry needs: the largest group, and its jobs.
        bytes: u64 = 32 << 20,
        /// Further bytes for each option: the graph that detection refines.
        bytes_per_option: u64 = 200,
    }
}

impl Symmetry {
    /// The ticks for finding symmetries before work that would take so many without them.
    pub fn detection_ticks(&self, plain_ticks: f64) -> u64 {
        (plain_ticks * self.detection_share).clamp(self.least_detection, self.most_detection) as u64
    }
}

/// Tolerances of the linear programs. They are constants, since the innermost loops read them.
pub(crate) mod tolerance {
    /// How far a variable may be outside its bounds: well above the rounding of sums of 0 and 1.
    pub const FEASIBILITY: f64 = 1e-7;
    /// The least pivot. Dividing by less would blow rounding errors up.
    pub const PIVOT: f64 = 1e-7;
    /// The distance from a whole number within which a value counts as whole.
    pub const INTEGRALITY: f64 = 1e-5;
    /// The size below which an entry of a factor is rounding error, and is dropped.
    pub const ZERO: f64 = 1e-11;
    /// The least share of its column's largest entry that a factor's pivot has, which keeps it stable.
    pub const RELATIVE_PIVOT: f64 = 0.1;
}

thresholds! {
    /// The search on dancing cells.
    Sparse {
        /// Options that make a column long enough to hide once for many siblings.
        long_column: usize = 256,
        /// Share of an item's options that must be siblings, to repay sorting them out.
        least_sibling_share: f64 = 0.05,
    }
}

thresholds! {
    /// Clause learning.
    Learning {
        /// The weight of clause learning where options clash with few others.
        weight: f64 = 25.0,
        /// Clashes of a usual option from which that weight falls in proportion. Each is a literal to assign and explain.
        few_clashes: f64 = 30.0,
        /// The least that the weight falls to.
        least_weight: f64 = 0.6,
        /// Share of the variables within which their first order is random.
        first_noise: f64 = 0.03,
        /// What is left of an activity after each conflict.
        decay: f64 = 0.95,
        /// Conflicts in the shortest run between restarts.
        restart_conflicts: u64 = 100,
        /// Restarts after which the search aims at a new longest assignment.
        restarts_per_target: u64 = 8,
        /// Conflicts before the first deletion. The gaps grow with the root of their number.
        reduction_conflicts: u64 = 1000,
        /// Glue up to which a learnt clause is never deleted.
        lasting_glue: u32 = 2,
        /// Glue up to which a use saves a clause from two deletions, and not one.
        useful_glue: u32 = 6,
        /// Share of the unused clauses that a deletion keeps.
        kept_share: f64 = 0.25,
        /// Reasons that minimisation follows back. It bounds the stack.
        minimisation_depth: u32 = 100,
    }
}

thresholds! {
    /// Proofs that there is no solution.
    Refutation {
        /// The weight of matching. Where it applies at all, it settles the problem.
        matching_weight: f64 = 100.0,
        /// Items above which the relaxation is not tried, since each pivot passes over all of them.
        most_rows: usize = 50_000,
        /// The relaxation's first weight.
        relaxation_weight: f64 = 8.0,
        /// Entries from which that falls in proportion, down to a fifth. Each pivot may pass over them all.
        many_entries: f64 = 500_000.0,
        /// Dead ends after which a dive begins again from the top.
        dive_failures: u32 = 20,
        /// What is left of the relaxation's weight after each such dive. One that works at all seldom needs many.
        dive_decay: f64 = 0.5,
        /// What is left of the relaxation's weight once it has first been solved, which often settles the problem.
        late_promise: f64 = 0.125,
        /// Ticks after which that holds even if it has not.
        early_ticks: u64 = 6_000_000,
        /// The same for a packing with little room to spare. Whether there is room is just what the relaxation tells.
        early_packing_ticks: u64 = 400_000_000,
        /// Items above which congruences are not tried. Their square is the bytes that those take.
        most_congruence_items: usize = 4096,
        /// The weight of the congruences.
        congruence_weight: f64 = 4.0,
        /// Options for each item from which they are taken in a scattered order. Their own order keeps weightings sparse.
        scattered_options: u64 = 16,
        /// Congruences among which the simplest is looked for.
        most_candidates: usize = 64,
    }
}

thresholds! {
    /// The count on a device. These are reasoned from cards' sizes, and have not been tuned on one.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    Gpu {
        /// Searches at once on a card, on a processor's own graphics, and in software.
        card_lanes: usize = 1 << 17,
        integrated_lanes: usize = 1 << 14,
        software_lanes: usize = 1 << 10,
        /// Time that a dispatch should take. Desktop drivers reset a card that takes two seconds over one.
        round_time: std::time::Duration = std::time::Duration::from_millis(80),
        /// Steps of each lane in the first dispatch, and the most in any. All lanes' steps must number less than 2^32.
        least_steps: u32 = 64,
        most_steps: u32 = 1 << 14,
        /// Tasks in the queue for each lane, which should last for a round.
        queued_per_lane: usize = 8,
        /// States in a layer, for each lane, at which the sweep first parks; and at which it parks again for an idle device.
        /// Both are over 1, so that tasks which were taken back are cut smaller before they return.
        first_states_per_lane: usize = 16,
        states_per_lane: usize = 2,
        /// States in a layer before which it never parks. So few are swept sooner than they are searched under.
        least_first_states: usize = 1 << 17,
        /// Rounds in which half the lanes should finish a task. A checkpoint loses what unfinished ones have done.
        patience: u32 = 16,
        /// If they do not, the share of the positions that are left by which later tasks begin deeper.
        deepening: f64 = 0.25,
        /// Bytes in a buffer, if the device allows so many.
        most_buffer_bytes: u64 = 1 << 29,
    }
}

thresholds! {
    /// Window repair.
    Repair {
        /// Items in the first window at a place.
        smallest_window: usize = 8,
        /// Items at which windows stop growing. A search seldom settles a larger one.
        largest_window: usize = 300,
        /// Times as many items as the last window that the next has.
        window_growth: f64 = 1.4,
        /// Ticks for searching a window, for each of its entries. They double with every second round.
        ticks_per_entry: u64 = 100,
        /// Rounds of windows at one place after which it gives up.
        most_rounds: u32 = 24,
        /// Its weight on a problem of many windows. While it advances, no other method is likely to finish first.
        most_weight: f64 = 32.0,
        /// Ticks for each entry after which its weight falls in proportion. What it solves at all, it mostly solves sooner.
        easy_ticks_per_entry: u64 = 150,
        /// The least that its progress multiplies its weight by.
        least_promise: f64 = 0.01,
    }
}

thresholds! {
    /// Local search with item weights.
    Local {
        /// Its weight once only one option is missing.
        weight: f64 = 1.0,
        /// The same where most entries are of optional items, which leaves options room to move.
        loose_weight: f64 = 8.0,
        /// The share of the entries from which that holds.
        loose_share: f64 = 0.75,
        /// Steps with no progress after which its weight has halved.
        patience: f64 = 20_000.0,
        /// The least that its progress multiplies its weight by.
        least_promise: f64 = 0.05,
        /// Options that a step compares. Of an item with more, it draws so many.
        most_compared: usize = 1000,
        /// The most steps for which an evicted option stays out, so that two do not just take turns.
        tabu_steps: u32 = 8,
        /// Steps with no progress, for each option, after which it gives up.
        steps_per_option: u64 = 2000,
    }
}

thresholds! {
    /// Branching on colours.
    Colours {
        /// The finder's weight on long tables, where it is often a hundred times as fast as the others.
        weight: f64 = 64.0,
        /// Failures in the shortest run between restarts.
        failures: u64 = 200,
        /// Ticks for each entry before the beam joins in. They settle most crosswords.
        head_start_per_entry: u64 = 50,
        /// Bytes of states in one pass of the beam, at which it leaves.
        most_beam_bytes: usize = 1 << 28,
    }
}
