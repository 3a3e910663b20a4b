//! The layers that a count keeps, for a [trace](super::trace) or for [odds](super::odds).

use num_bigint::BigUint;

use super::blocks::Part;
use super::join::Join;
use crate::engine::roles::Purpose;

pub(super) struct Kept<const N: usize> {
    pub purpose: Purpose,
    /// The layers from this position on.
    pub first: u32,
    pub layers: Vec<KeptLayer<N>>,
    pub layer_bytes: usize,
    /// The memory that the pass back holds while layers are made again.
    pub live_bytes: usize,
    /// For odds, a stack of all the states that were still to be expanded at some positions. Layers that memory had no room
    /// for are made again from these. The last is at `first`.
    pub restarts: Vec<(u32, Part<N>)>,
    /// The first position at which a state has a whole key.
    pub first_whole: u32,
    pub middle: Option<Middle<N>>,
}

#[derive(Default)]
pub(super) struct KeptLayer<const N: usize> {
    /// Its merged lists, and a block for each shard. A state may be in both, and then its counts add up.
    pub part: Part<N>,
    /// No move from this layer or an earlier one leads past this position to a state that has a move.
    pub reach: u32,
}

/// Where a count met in the middle.
pub(super) struct Middle<const N: usize> {
    pub join: Join,
    pub states: Part<N>,
    /// The first halves that are whole solutions.
    pub finished: BigUint,
}

impl<const N: usize> Kept<N> {
    pub fn new(purpose: Purpose, start: Part<N>) -> Self {
        Self {
            purpose,
            first: 0,
            layers: Vec::new(),
            layer_bytes: 0,
            live_bytes: 0,
            restarts: vec![(0, start)],
            first_whole: u32::MAX,
            middle: None,
        }
    }

    pub fn bytes(&self) -> usize {
        self.layer_bytes + self.restarts.iter().map(|restart| restart.1.bytes()).sum::<usize>()
    }

    /// The position after its last layer.
    pub fn end(&self) -> u32 {
        self.first + self.layers.len() as u32
    }

    /// Adds states to the layer at a position, which is the last or the next.
    pub fn add(&mut self, position: u32, part: Part<N>) {
        self.layers.resize_with((position - self.first) as usize + 1, KeptLayer::default);
        if part.states.iter().any(|block| !block.words.is_empty()) {
            self.first_whole = self.first_whole.min(position);
        }
        self.layer_bytes += part.bytes();
        self.layers[(position - self.first) as usize].part.append(part);
    }

    /// Takes its layers out. The next that it gets is at this position.
    pub fn take_layers(&mut self, next: u32) -> Vec<KeptLayer<N>> {
        (self.first, self.layer_bytes) = (next, 0);
        std::mem::take(&mut self.layers)
    }
}
