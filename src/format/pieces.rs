//! Lists of built-in pieces, and counts.

use foldhash::HashMap;

use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::tiling::{ANY, Piece, catalogue};

impl Piece {
    /// Built-in pieces from a list of `NAME` or `NAME:COUNT`, such as `pentominoes,O4`,
    /// `L3:any` or `tetrominoes:0..2`.
    pub fn built_in(list: &str) -> Result<Vec<Self>> {
        let (mut pieces, mut uses) = (Vec::new(), HashMap::<String, usize>::default());
        for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let (name, copies) = entry.split_once(':').unwrap_or((entry, "1"));
            let (lo, hi) = count(copies)?;
            for mut piece in catalogue::look_up(name.trim())? {
                let uses = uses.entry(piece.name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
                if *uses > 1 {
                    piece.name = format!("{}-{uses}", piece.name);
                }
                pieces.push(piece.count(lo..=hi));
            }
            if pieces.len() > limits::PIECES {
                return Err(Error::input(format!("there are more than {} pieces", limits::PIECES)));
            }
        }
        if pieces.is_empty() {
            return Err(Error::input(
                "the list of pieces is empty; it reads like `pentominoes,O4` or `L3:any`",
            ));
        }
        Ok(pieces)
    }
}

/// The fewest and the most copies in `3`, `any`, `0..2`, `1..` or `..2`.
pub(super) fn count(text: &str) -> Result<(u32, u32)> {
    let end = |digits: &str, open: u32| {
        if digits.trim().is_empty() { Some(open) } else { digits.trim().parse().ok() }
    };
    let range = match text.split_once("..") {
        Some((lo, hi)) => end(lo, 0).zip(end(hi.trim_start_matches('='), ANY)),
        None if text.trim().eq_ignore_ascii_case("any") => Some((0, ANY)),
        None => text.trim().parse().ok().map(|count| (count, count)),
    };
    range.filter(|(lo, hi)| lo <= hi).ok_or_else(|| {
        Error::input(format!(
            "{} is not a count; use a number up to {ANY}, `any`, or a range such as `0..2`",
            quoted(text)
        ))
    })
}
