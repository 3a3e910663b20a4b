//! Thresholds of the analysis that comes before a search: orders, presolve and symmetry.

use super::group::thresholds;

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
        /// Such pairs for each item above which elimination is not tried. It is higher, since elimination soon gives up by itself.
        most_eliminated_pairs: u64 = 400,
        /// Neighbours of an eliminated item. With more, even the few states of a colouring seldom fit in memory.
        most_separator: usize = 100,
        /// Ticks of looking for a better elimination tree, for each state that the best so far has: a few percent of its time.
        effort_per_state: f64 = 2.0,
        /// Ticks at most for one round of looking for an elimination tree or an order. Neither can pause.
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
    /// Simplifying a problem before the finders get it.
    Presolve {
        /// Live options of an item up to which it is probed. More seldom all clash with the same option.
        most_probed: usize = 48,
        /// Entries that probing looks at, for each entry of the problem.
        probing_per_entry: usize = 10,
        /// Further entries that probing looks at, so that a small problem is probed to the end.
        least_probing: usize = 1_000_000,
        /// Options with the same needed items that each is compared with.
        most_rivals: usize = 16,
        /// Share of the optional items that may stay uncovered, up to which their slack becomes options.
        most_slack_share: f64 = 0.2,
        /// Options of a usual needed item from which a count or a listing adds slack too.
        /// With fewer, as for stars in rows, it is ten times slower.
        least_slack_column: usize = 40,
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
        /// Entries to look at over all cuts, which raises `least_share` for a large problem.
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
