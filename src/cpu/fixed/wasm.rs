//! WebAssembly, with simd128.

use std::arch::wasm32::*;

use crate::cpu::vector::register;

pub(super) const NAME: &str = "simd128";

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::cpu) struct Register(v128);

register! {
    Register, 2;
    fn splat(word: u64) -> Self = Self(u64x2_splat(word));
    fn and(self, other: Self) -> Self = Self(v128_and(self.0, other.0));
    fn or(self, other: Self) -> Self = Self(v128_or(self.0, other.0));
    fn xor(self, other: Self) -> Self = Self(v128_xor(self.0, other.0));
    fn minus(self, other: Self) -> Self = Self(v128_andnot(self.0, other.0));
    fn blend(self, other: Self, mask: Self) -> Self = Self(v128_bitselect(other.0, self.0, mask.0));
    fn add(self, other: Self) -> Self = Self(u64x2_add(self.0, other.0));
    fn shift_up(self, bits: u32) -> Self = Self(u64x2_shl(self.0, bits));
    fn shift_down(self, bits: u32) -> Self = Self(u64x2_shr(self.0, bits));
    fn zeros(self) -> Self = Self(u64x2_eq(self.0, u64x2_splat(0)));
    fn low_popcounts(self) -> Self = {
        let halves = Self(u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(u8x16_popcnt(self.0))));
        halves.add(halves.shift_down(32))
    };
    fn low_min(self, other: Self) -> Self = Self(u32x4_min(self.0, other.0));
    fn or_words(self) -> u64 = u64x2_extract_lane::<0>(self.0) | u64x2_extract_lane::<1>(self.0);
    fn least_low(self) -> u32 = u32x4_extract_lane::<0>(self.0).min(u32x4_extract_lane::<2>(self.0));
    fn is_clear(self) -> bool = !v128_any_true(self.0);
}
