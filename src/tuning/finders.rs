//! Thresholds of the finders and the refuters.

use super::group::thresholds;

thresholds! {
    /// The search for a first solution with restarts.
    Restarts {
        /// Failures in the shortest run. Fewer would spend most of the time on going down again.
        failures: u64 = 200,
        /// Further failures for each level of depth, since a restart has to go down through them again.
        failures_per_level: u64 = 4,
        /// Clashes of a usual option from which this finder's weight falls below 1, in proportion. It removes each one.
        few_clashes: f64 = 5000.0,
        /// The least that this finder's weight falls to.
        least_weight: f64 = 0.25,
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
    /// The search for one solution with a table of dead frontiers.
    DeadFrontiers {
        /// This finder's first weight.
        weight: f64 = 2.5,
        /// The weight grows by this power of what the table saves. Where states meet at all, as in tilings, the search tends to win.
        gain_power: i32 = 16,
        /// The most that the weight is multiplied by.
        most_promise: f64 = 8.0,
        /// Bytes in the table. A larger one is slower to read than most states are to search again.
        most_bytes: usize = 1 << 26,
        /// Nodes under a dead state from which it is worth a slot.
        least_nodes: f64 = 10.0,
        /// Nodes before the search first restarts. Each run is as long as all before it.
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
        /// The least that its progress may multiply its weight by.
        least_promise: f64 = 0.2,
        /// Bytes of states in one pass at which a beam gives up, also the beam on tables of colours.
        most_bytes: usize = 1 << 28,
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
        /// Its weight where most entries are of optional items, which leaves options room to move.
        loose_weight: f64 = 8.0,
        /// The share of the entries from which `loose_weight` applies.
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
        /// Entries from which the relaxation's weight falls in proportion, down to a fifth. Each pivot may pass over them all.
        many_entries: f64 = 500_000.0,
        /// Dead ends after which a dive begins again from the top.
        dive_failures: u32 = 20,
        /// What is left of the relaxation's weight after each such dive. One that works at all seldom needs many.
        dive_decay: f64 = 0.5,
        /// What is left of the relaxation's weight once it has first been solved, which often settles the problem.
        late_promise: f64 = 0.125,
        /// Ticks after which `late_promise` applies even if the relaxation is not solved.
        early_ticks: u64 = 6_000_000,
        /// `early_ticks` for a packing with little room to spare. Whether there is room is just what the relaxation tells.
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
