//! Thresholds of the search for the cheapest solutions.

use std::time::Duration;

use super::group::thresholds;

thresholds! {
    /// The search for the cheapest solutions.
    Optimiser {
        /// Ticks in the first slice of branch and bound: enough to finish an easy problem alone.
        first_slice: u64 = 20_000_000,
        /// Further ticks of that slice for each entry, for the root's relaxation.
        first_slice_per_entry: u64 = 200,
        /// Times as long as in `solve` that an adapter's own searches are alone. They do not run beside the others.
        own_head_starts: u64 = 20,
        /// Ticks at which slices stop doubling, since the helpers do not pause to report or save.
        longest_slice: u64 = 4_000_000_000,
        /// Bytes of waiting nodes above which the search goes depth first to the end.
        open_list_bytes: u64 = 256 << 20,
        /// Time for handing over the incumbents of a stopped run. Of millions, the costliest are left out.
        time_after_stop: Duration = Duration::from_millis(30),
        /// How many times as long as the last one each round should take. Measured; 3 and 15 are not much worse.
        round_growth: f64 = 8.0,
        /// Ticks of branch and bound before cuts are tried. A search that ends sooner would not repay them.
        cuts_after: u64 = 100_000_000,
        /// Further ticks that cuts may take where there are weights. They then close most of the gap, so they come at once.
        knapsack_cutting: u64 = 300_000_000,
        /// The heuristics' first weight. It grows while they find better solutions.
        first_heuristic_weight: f64 = 0.25,
        /// The factor on the finders' weight where the relaxation beats the area bound, and so guides branch and bound well.
        finder_weight_with_relaxation: f64 = 0.1,
        /// The least that the weights of the heuristics and the finders fall to, so that they never stop.
        least_helper_weight: f64 = 0.05,
        /// Ticks for each entry in one descent to a solution. A heuristic can find nothing in fewer.
        descent_per_entry: u64 = 40,
        /// Ticks for each entry, besides four first slices, before symmetry is looked for. Using it starts the search afresh.
        symmetry_per_entry: u64 = 1000,
        /// Ticks for each entry that one more job costs: a relaxation of its own.
        job_per_entry: u64 = 500,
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
