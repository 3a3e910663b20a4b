//! Wide multiplication, which hashing needs.

/// The low and the high word of a product.
#[inline(always)]
pub(crate) fn wide_product(a: u64, b: u64) -> (u64, u64) {
    if cfg!(target_pointer_width = "64") { a.carrying_mul(b, 0) } else { by_halves(a, b) }
}

/// A processor with no such instruction would otherwise call a function for all 128 bits of both factors.
#[inline(always)]
pub(super) fn by_halves(a: u64, b: u64) -> (u64, u64) {
    const LOW: u64 = u32::MAX as u64;
    let first = (a >> 32) * (b & LOW) + (((a & LOW) * (b & LOW)) >> 32);
    let second = (a & LOW) * (b >> 32) + (first & LOW);
    (a.wrapping_mul(b), (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32))
}
