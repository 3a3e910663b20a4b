//! Thresholds of the adapters.

use std::time::Duration;

use super::group::thresholds;

thresholds! {
    /// The tiling adapter's own searches.
    Tiling {
        /// Entries from which a model of bricks is built only if it is read. Fewer take next to no time.
        least_deferred_entries: usize = 100_000,
        /// Tilings that are listed to tell their collections of pieces, rather than counted for each.
        most_tallied: u64 = 200_000,
        /// Tilings that are listed in about the time that one collection on one member of a family takes to count.
        tilings_per_count: u64 = 2000,
        /// Ticks for counting a range of collections, to see whether it is empty or small.
        range_ticks: u64 = 100_000_000,
        /// Ticks and bytes for finding the steps of a picture that comes with no moves.
        step_ticks: u64 = 3_000_000_000,
        step_bytes: usize = 256 << 20,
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
