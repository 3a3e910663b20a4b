//! Lists of built-in pieces, and counts.

use foldhash::HashMap;

use super::drawing;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::tiling::{ANY, Piece, catalogue};

impl Piece {
    /// Built-in pieces from a list of `NAME` or `NAME:COUNT`, such as `pentominoes,O4`,
    /// `L3:any` or `tetrominoes:0..2`. A name may be a size such as `2x3`, and `-X5` takes a piece out again.
    pub fn built_in(list: &str) -> Result<Vec<Self>> {
        let (mut pieces, mut uses) = (Vec::new(), HashMap::<String, usize>::default());
        let mut cells = 0;
        for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            if let Some(name) = entry.strip_prefix('-') {
                take_out(name.trim(), &mut pieces, &mut uses)?;
                continue;
            }
            let (name, copies) = entry.split_once(':').unwrap_or((entry, "1"));
            let (lo, hi) = count(copies)?;
            for mut piece in look_up(name.trim())? {
                cells += if piece.cells.brick().is_some() { 0 } else { piece.cells.len() };
                let uses = uses.entry(piece.name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
                if *uses > 1 {
                    piece.name = format!("{}-{uses}", piece.name);
                }
                pieces.push(piece.count(lo..=hi));
            }
            if pieces.len() > limits::PIECES {
                return Err(Error::input(format!("there are more than {} pieces", limits::PIECES)));
            } else if cells > limits::CELLS {
                return Err(Error::input(format!("the pieces have more than {} cells", limits::CELLS)));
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

fn look_up(name: &str) -> Result<Vec<Piece>> {
    match drawing::sides(name) {
        Some(sides) => Ok(vec![drawing::brick(sides.join("x"), &sides)?]),
        None => catalogue::look_up(name),
    }
}

/// Removes a piece, or the members of a set. One that is named again later gets its name back.
fn take_out(name: &str, pieces: &mut Vec<Piece>, uses: &mut HashMap<String, usize>) -> Result<()> {
    if name.contains(':') {
        return Err(Error::input(format!(
            "{} takes out every copy, so it has no count",
            quoted(&format!("-{name}"))
        )));
    }
    let listed = pieces.iter().find(|piece| piece.name.eq_ignore_ascii_case(name));
    for unwanted in listed.map_or_else(|| look_up(name), |piece| Ok(vec![piece.clone()]))? {
        let Some(index) = pieces.iter().position(|piece| piece.name == unwanted.name) else {
            return Err(Error::input(format!(
                "cannot take out {}: the list has no such piece before it",
                quoted(&unwanted.name)
            )));
        };
        pieces.remove(index);
        if uses.get(&unwanted.name) == Some(&1) {
            uses.remove(&unwanted.name);
        }
    }
    Ok(())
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
