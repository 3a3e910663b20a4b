//! A kind of processor for which no vectors have been written.

use super::Work;

#[derive(Clone, Copy, Debug)]
pub(super) enum Vectors {}

impl Vectors {
    pub fn all() -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    pub fn bits(self) -> u32 {
        match self {}
    }

    pub fn name(self) -> &'static str {
        match self {}
    }

    pub fn run<W: Work>(self, _: W) -> W::Output {
        match self {}
    }
}
