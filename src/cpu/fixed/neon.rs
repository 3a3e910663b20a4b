//! 64-bit Arm, with NEON.

use std::arch::aarch64::*;

use crate::cpu::vector::register;

pub(super) const NAME: &str = "NEON (128 bits)";

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(in crate::cpu) struct Register(uint64x2_t);

register! {
    Register, 2;
    fn splat(word: u64) -> Self = Self(vdupq_n_u64(word));
    fn and(self, other: Self) -> Self = Self(vandq_u64(self.0, other.0));
    fn or(self, other: Self) -> Self = Self(vorrq_u64(self.0, other.0));
    fn xor(self, other: Self) -> Self = Self(veorq_u64(self.0, other.0));
    fn minus(self, other: Self) -> Self = Self(vbicq_u64(self.0, other.0));
    fn blend(self, other: Self, mask: Self) -> Self = Self(vbslq_u64(mask.0, other.0, self.0));
    fn add(self, other: Self) -> Self = Self(vaddq_u64(self.0, other.0));
    fn shift_up(self, bits: u32) -> Self = Self(vshlq_u64(self.0, vdupq_n_s64(bits.into())));
    fn shift_down(self, bits: u32) -> Self = Self(vshlq_u64(self.0, vdupq_n_s64(-i64::from(bits))));
    fn zeros(self) -> Self = Self(vceqzq_u64(self.0));
    fn low_popcounts(self) -> Self =
        Self(vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(self.0))))));
    fn low_min(self, other: Self) -> Self =
        Self(vreinterpretq_u64_u32(vminq_u32(vreinterpretq_u32_u64(self.0), vreinterpretq_u32_u64(other.0))));
    fn or_words(self) -> u64 = vgetq_lane_u64(self.0, 0) | vgetq_lane_u64(self.0, 1);
    fn least_low(self) -> u32 = vminv_u32(vmovn_u64(self.0));
    fn is_clear(self) -> bool = vget_lane_u64(vreinterpret_u64_u32(vqmovn_u64(self.0)), 0) == 0;
}
