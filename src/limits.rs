//! The sizes past which input is refused. `docs/formats.md` lists them.

pub(crate) const ITEMS: usize = 50_000_000;
pub(crate) const OPTIONS: usize = 50_000_000;
/// Entries in all options together. Engines index them with `u32`.
pub(crate) const ENTRIES: usize = 400_000_000;
/// Up to here, a double holds every integer, so costs survive JSON.
pub(crate) const TOTAL_COST: i64 = 1 << 53;
/// Decimal places in a cost.
pub(crate) const PLACES: u32 = 9;
/// Cells in one board, grid or shape.
pub(crate) const CELLS: usize = 16_000_000;
/// The size of a coordinate. Moved and subtracted, it must still fit an `i32`.
pub(crate) const COORDINATE: i32 = 100_000_000;
/// Copies that could lie on the board of a puzzle of bricks which has no model.
pub(crate) const COPIES: usize = 16_000_000;
/// Piece entries in one puzzle.
pub(crate) const PIECES: usize = 20_000;
/// Puzzles in one family.
pub(crate) const MEMBERS: usize = 100_000_000;
/// Positions tried when placing pieces: orientations times cells.
pub(crate) const POSITIONS: usize = 200_000_000;
/// Variables that count in a CNF export: for each item, its options times its bound.
pub(crate) const COUNTERS: u64 = 500_000_000;
/// Elements in a group whose classes are counted. A listing of classes, and a checkpoint, go through them all.
pub(crate) const SYMMETRIES: usize = 10_000;
/// Options in all of those elements together.
pub(crate) const SYMMETRY_IMAGES: usize = 1 << 27;
/// Cells in the pieces that are printed or cut, or in their tray; and along an axis of one of them.
pub(crate) const MADE_CELLS: usize = 1_000_000;
pub(crate) const MADE_SPAN: i32 = 100_000;
/// Bytes in a BurrTools file once it is unpacked, and the depth of its elements.
pub(crate) const UNPACKED_BYTES: u64 = 128 << 20;
pub(crate) const NESTING: usize = 64;
