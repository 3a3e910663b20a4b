//! What generic code may ask of a processor.

use super::vector::Vector;

/// One set of instructions.
pub(crate) trait Cpu: Copy {
    /// Four words.
    type Vector: Vector;

    /// Whether it is worth compiling a kernel for each width. It is not for a fallback that few processors need.
    const IS_COMMON: bool = true;

    /// Runs `work` with these instructions. They reach only code that is inlined into it.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The `pext` instruction, if there is a fast one.
    #[inline(always)]
    fn extractor(self) -> Option<impl Fn(u64, u64) -> u64> {
        None::<fn(u64, u64) -> u64>
    }

    /// The `pdep` instruction. A processor has a fast one just if it has a fast `pext`.
    #[inline(always)]
    fn depositor(self) -> Option<impl Fn(u64, u64) -> u64> {
        None::<fn(u64, u64) -> u64>
    }
}

/// Work that any [`Cpu`] can do.
pub(crate) trait Work {
    type Output;

    fn run(self, cpu: impl Cpu) -> Self::Output;
}
