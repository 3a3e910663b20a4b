//! A puzzle as a BurrTools file with one problem. Shape 0 is the result, and the pieces follow.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::error::{Error, Result, quoted};
use crate::geometry::{Cell, Lattice, bounding_box};
use crate::limits;
use crate::tiling::pattern::WILD;
use crate::tiling::{Kind, Mark, Puzzle};

const MOST_COLOURS: usize = 63;

/// A cell, `#` if it is filled or `+` if it may be, and its letter in a pattern.
type Voxel = (Cell, char, char);

pub(crate) fn write(puzzle: &Puzzle) -> Result<String> {
    let (mut kinds, board) = (Vec::from_iter(checked_kinds(puzzle)?.into_iter().enumerate()), &puzzle.board);
    // BurrTools itself never lists a shape that has no copies.
    kinds.retain(|(_, kind)| kind.count.1 > 0);
    let cells = board.cells.iter().filter(|cell| matches!(cell.1, Mark::Open | Mark::Optional));
    let result = cells.map(|&(cell, mark)| {
        (cell, if puzzle.gaps || mark == Mark::Optional { '+' } else { '#' }, board.letter(cell))
    });
    let mut shapes = vec![("board", Vec::from_iter(result))];
    for (_, kind) in &kinds {
        let letter = |index: usize| kind.faces[0].first().map_or(WILD, |face| face[index]);
        let voxels = kind.orientations[0].iter().enumerate().map(|(index, &cell)| (cell, '#', letter(index)));
        shapes.push((&kind.name, voxels.collect()));
    }
    let letters =
        shapes.iter().flat_map(|shape| &shape.1).map(|voxel| voxel.2).filter(|&letter| letter != WILD);
    let colours = Vec::from_iter(BTreeSet::from_iter(letters));
    let volume = |voxels: &[Voxel]| frame(voxels).1.map(|side| side as u128).iter().product::<u128>();
    if colours.len() > MOST_COLOURS {
        return Err(refusal(format!("patterns of more than {MOST_COLOURS} letters")));
    } else if shapes[0].1.is_empty() || kinds.is_empty() {
        return Err(refusal("a puzzle with no cell, or no piece"));
    } else if shapes.iter().map(|shape| volume(&shape.1)).sum::<u128>() > limits::CELLS as u128 {
        return Err(too_large());
    }

    let mut file =
        String::from("<?xml version=\"1.0\"?>\n<puzzle version=\"2\">\n<gridType type=\"0\"/>\n<colors>\n");
    for number in 1..=colours.len() {
        let [red, green, blue] = [97, 173, 59].map(|step| number * step % 256);
        let _ = writeln!(file, "<color red=\"{red}\" green=\"{green}\" blue=\"{blue}\"/>");
    }
    file += "</colors>\n<shapes>\n";
    for (name, voxels) in &shapes {
        file += &shape(name, voxels, &colours, puzzle.dialect.is_y_up);
    }
    let holes = puzzle.dialect.most_gaps.map(|most| format!(" maxHoles=\"{most}\"")).unwrap_or_default();
    let name = escaped(&puzzle.name);
    let _ = writeln!(file, "</shapes>\n<problems>\n<problem name=\"{name}\" state=\"0\"{holes}>\n<shapes>");
    for (id, (index, kind)) in (1..).zip(&kinds) {
        // BurrTools keeps room for every copy. A range stays one, since only then does it heed `maxHoles`.
        let (lo, hi) = kind.count;
        let hi = hi.min(lo.saturating_add(1).max((shapes[0].1.len() / kind.size()) as u32));
        let count = if lo == hi { format!("count=\"{lo}\"") } else { format!("min=\"{lo}\" max=\"{hi}\"") };
        let bond = puzzle.dialect.bonds.get(*index).copied().flatten();
        let group = bond.map(|group| format!(" group=\"{group}\"")).unwrap_or_default();
        let _ = writeln!(file, "<shape id=\"{id}\" {count}{group}/>");
    }
    file += "</shapes>\n<result id=\"0\"/>\n<bitmap>\n";
    for (piece, &own) in colours.iter().enumerate() {
        for result in
            (0..colours.len()).filter(|&result| puzzle.dialect.agreement.allows(own, colours[result]))
        {
            let _ = writeln!(file, "<pair piece=\"{piece}\" result=\"{result}\"/>");
        }
    }
    Ok(file + "</bitmap>\n</problem>\n</problems>\n<comment/>\n</puzzle>\n")
}

fn refusal(what: impl std::fmt::Display) -> Error {
    Error::input(format!("a BurrTools file cannot express {what}"))
}

fn too_large() -> Error {
    Error::input(format!("the boxes around the board and the pieces have more than {} cells", limits::CELLS))
}

/// The puzzle's kinds, once BurrTools is known to have the same rules.
fn checked_kinds(puzzle: &Puzzle) -> Result<Vec<Kind>> {
    let lattice = puzzle.board.lattice;
    let volume = puzzle.pieces.iter().map(|piece| piece.cells.volume()).sum::<u128>();
    if !matches!(lattice, Lattice::Square | Lattice::Cube) {
        return Err(Error::input(format!(
            "only squares and cubes are exported to BurrTools, and this is `{lattice}`"
        )));
    } else if let Some(key) = puzzle.further_key() {
        return Err(refusal(format!("the key `{key}`")));
    } else if puzzle.board.has_placed_pieces() {
        return Err(refusal("pieces that are placed on the board"));
    } else if puzzle.dialect.has_split_bonds {
        return Err(Error::input("a group that has only some copies of a piece cannot be exported"));
    } else if volume + puzzle.board.cells.volume() > limits::CELLS as u128 {
        return Err(too_large());
    }
    // BurrTools turns a piece every way in space. That turns a flat one over, and mirrors no other.
    let mut turned = puzzle.clone();
    for piece in &mut turned.pieces {
        (piece.rotate, piece.flip, piece.back) = (Some(true), Some(lattice == Lattice::Square), None);
    }
    let [kinds, turned] = [puzzle, &turned].map(|puzzle| puzzle.kinds().map_err(|(.., error)| error));
    let kinds = kinds?;
    for (kind, turned) in kinds.iter().zip(turned?) {
        let (key, cause) = if kind.cost != 0 {
            ("cost", "")
        } else if kind.apart.is_some() {
            ("apart", "")
        } else if poses(kind) == poses(&turned) {
            continue;
        } else if !kind.rotates {
            ("rotate = false", ": it turns every piece")
        } else if lattice == Lattice::Cube {
            ("flip = true", ": it mirrors no piece")
        } else if !kind.flips {
            ("flip = false", ": it turns every flat piece over")
        } else {
            ("back", ": a cell has one colour")
        };
        return Err(refusal(format!("`{key}` for piece {}{cause}", quoted(&kind.name))));
    }
    Ok(kinds)
}

/// Each orientation with the patterns that it shows, in an order that does not depend on the kind's motions.
fn poses(kind: &Kind) -> BTreeSet<(&Vec<Cell>, BTreeSet<&Vec<char>>)> {
    kind.orientations.iter().zip(kind.faces.iter().map(BTreeSet::from_iter)).collect()
}

/// The least corner and the sides of the box around some voxels.
fn frame(voxels: &[Voxel]) -> (Cell, [usize; 3]) {
    let (low, high) = bounding_box(voxels.iter().map(|voxel| voxel.0));
    (low, high.minus(low).axes().map(|extent| extent as usize + 1))
}

/// In BurrTools y runs up, so rows that run down are reversed. Otherwise it would show a mirror image.
fn shape(name: &str, voxels: &[Voxel], colours: &[char], is_y_up: bool) -> String {
    let (low, [columns, rows, layers]) = frame(voxels);
    let mut marks = vec![('_', WILD); columns * rows * layers];
    for &(cell, mark, letter) in voxels {
        let [x, y, z] = cell.minus(low).axes().map(|along| along as usize);
        marks[(z * rows + if is_y_up { y } else { rows - 1 - y }) * columns + x] = (mark, letter);
    }
    let mut text =
        format!("<voxel x=\"{columns}\" y=\"{rows}\" z=\"{layers}\" name=\"{}\" type=\"0\">", escaped(name));
    for (mark, letter) in marks {
        text.push(mark);
        text.extend(colours.binary_search(&letter).map(|colour| (colour + 1).to_string()));
    }
    text + "</voxel>\n"
}

fn escaped(name: &str) -> String {
    let name = crate::escape::printable(name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    quick_xml::escape::escape(name).into()
}
