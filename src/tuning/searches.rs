//! Thresholds of the engines that visit every solution, depth first or as a sweep.

use std::time::Duration;

use super::group::thresholds;
use crate::cpu::Processor;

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
        /// Times that an expected saving must outweigh the cost of pruning.
        pruning_margin: f32 = 10.0,
        /// Options in a column that pruning still looks at. More seldom all clash with the same option.
        most_pruned_column: u32 = 48,
        /// Bytes in each thread's memo. A larger one loses more to the cache than it gains in hits.
        memo_bytes: usize = 1 << 20,
        /// Misses of the memo that one hit makes up for: a hit saves a subtree, and a miss costs a hash.
        memo_misses_per_hit: i32 = 20,
        /// Misses, less those that hits make up for, after which the memo is switched off as not worth its hashing.
        memo_most_misses: i32 = 1000,
        /// Nodes for which the memo stays off, so that trying it again costs about 3%.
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
    /// The search on dancing cells.
    Sparse {
        /// Options that make a column long enough to hide once for many siblings.
        long_column: usize = 256,
        /// Share of an item's options that must be siblings, to repay sorting them out.
        least_sibling_share: f64 = 0.05,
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
        /// Values of the hubs at most, which is the length of the array that merges lists. Further hubs stay in the outline.
        most_indices: usize = 1 << 20,
        /// Times the mergers' arrays that the memory must hold.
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
        /// Entries from which pruning looks one move further for a dead outline, two moves, and so on.
        lookahead_entries: [usize; 4] = [32, 256, 2048, 16384],
        /// Share of the memory that a count's tables may fill. Parking takes room, and cannot reuse what helpers allocated.
        table_memory_share: f64 = 0.8,
        /// Share of the memory that a count may fill once it has blocks, which leave gaps between them.
        block_memory_share: f64 = 0.65,
        /// Parts that states are parked in. More cut the lists too short.
        parts: usize = 16,
        /// States that are parked between looks at the deadline.
        parked_at_once: usize = 1 << 18,
        /// Share of the free memory that the parts which are swept together should fill.
        part_memory_share: f64 = 0.8,
        /// Bytes that the parts being swept get even when parked states fill the memory.
        least_room: usize = 1 << 16,
        /// Bytes by which a count that has parked states may pass the limit. It is within what a run is allowed anyway.
        most_excess: usize = 1 << 20,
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
        round_time: Duration = Duration::from_millis(80),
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
        /// If fewer lanes finish, the share of the positions that are left by which later tasks begin deeper.
        deepening: f64 = 0.25,
        /// Bytes in a buffer, if the device allows so many.
        most_buffer_bytes: u64 = 1 << 29,
    }
}
