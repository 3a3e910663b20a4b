//! Outlines in few bytes.

use std::fmt::Write;

use crate::render::outline::Corner;

/// Path data, with each point given from the one before.
pub(super) struct Path {
    origin: Corner,
    /// Each is the data of one element. XML parsers refuse an attribute of many megabytes.
    pub parts: Vec<String>,
    pen: Corner,
}

impl Path {
    const PART_BYTES: usize = 1 << 16;

    pub fn new(origin: Corner) -> Self {
        Self { origin, parts: Vec::new(), pen: origin }
    }

    /// Adds a shape with its holes, which must be in one element.
    pub fn add(&mut self, loops: Vec<Vec<Corner>>) {
        if self.parts.last().is_none_or(|part| part.len() > Self::PART_BYTES) {
            self.parts.push(String::new());
            self.pen = self.origin;
        }
        let Some(data) = self.parts.last_mut() else { return };
        for corners in loops {
            let _ = write!(data, "m{} {}", corners[0][0] - self.pen[0], corners[0][1] - self.pen[1]);
            self.pen = corners[0];
            for pair in corners.windows(2) {
                let _ = match [0, 1].map(|axis| pair[1][axis] - pair[0][axis]) {
                    [x, 0] => write!(data, "h{x}"),
                    [0, y] => write!(data, "v{y}"),
                    [x, y] => write!(data, "l{x} {y}"),
                };
            }
            data.push('z');
        }
    }
}
