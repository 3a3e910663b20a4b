//! Pictures that shade a board's cells: heat maps and conflicts.

use foldhash::HashSet;

use super::compose::{as_seen, in_layers};
use super::palette::Colour;
use super::picture::{Picture, Shade, Subject, Tile};
use crate::count::Count;
use crate::geometry::Cell;
use crate::tiling::pattern::WILD;
use crate::tiling::{CellOdds, Puzzle, Tiling};

const NEVER: Colour = Colour([0xff; 3]);
/// The colours of the least, a middling and the greatest share in a map. They darken steadily, so they print in grey too.
const HEAT: [[u8; 3]; 3] = [[0xff, 0xf4, 0xc4], [0xf7, 0x8c, 0x3c], [0x8c, 0x0a, 0x22]];
const CONFLICT: Colour = Colour([0xc8, 0x1e, 0x1e]);

impl Picture {
    /// Maps of the share of all tilings that cover each cell: one for any piece, unless every cell is always covered, and
    /// one for each piece. Each map is darkest where its own share is greatest. As plain letters, a cell is its
    /// whole tenths, `.` for never or `*` for always.
    pub fn heat_map(puzzle: &Puzzle, cells: &[CellOdds], total: &Count) -> Self {
        Self::of_heat_maps(Self::heat_maps(puzzle, cells, total), total)
    }

    /// The maps of [`Self::heat_map`] one by one, each with its piece's name.
    pub(crate) fn heat_maps<'a>(
        puzzle: &Puzzle,
        cells: &[CellOdds<'a>],
        total: &Count,
    ) -> Vec<(&'a str, Self)> {
        let pieces = cells.first().map_or(&[][..], |first| &first.pieces);
        let has_gaps = cells.iter().any(|own| own.count != *total);
        let any = (has_gaps && pieces.len() > 1)
            .then(|| ("any piece", cells.iter().map(|own| &own.count).collect()));
        let each = pieces
            .iter()
            .enumerate()
            .map(|(kind, piece)| (piece.0, cells.iter().map(|own| &own.pieces[kind].1).collect()));
        let mut maps = Vec::new();
        for (name, counts) in any.into_iter().chain(each) {
            let counts: Vec<&Count> = counts;
            let shares = Vec::from_iter(counts.iter().map(|count| count.share_of(total)));
            let possible = || shares.iter().copied().filter(|&share| share > 0.0);
            let (least, most) = (possible().fold(1.0, f64::min), possible().fold(0.0, f64::max));
            let tiles = cells.iter().zip(counts).zip(&shares).map(|((own, count), &share)| {
                let heat = if most > least { (share - least) / (most - least) } else { share };
                (as_seen(puzzle, own.cell), Tile::Shaded(shade(count, total, heat).into()), WILD)
            });
            let map = in_layers(puzzle.board.lattice, tiles, '#');
            maps.push((name, Self { subject: Subject::HeatMap, solid: None, ..map }));
        }
        maps
    }

    pub(crate) fn of_heat_maps(maps: Vec<(&str, Self)>, total: &Count) -> Self {
        let mut picture = Self::default();
        maps.into_iter().for_each(|(name, map)| picture.append(map, name));
        let digits = total.to_string();
        let all = if digits.len() > 20 {
            format!("{}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1)
        } else {
            digits
        };
        let title = format!("Percentage of solutions that cover each cell, of {all} in all");
        Self { title, subject: Subject::HeatMap, ..picture }
    }
}

/// A rounded share never reads as never or always.
fn shade(count: &Count, total: &Count, heat: f64) -> Shade {
    let share = count.share_of(total);
    let word = match 100.0 * share {
        _ if *count == 0 => return Shade { colour: NEVER, word: String::new(), mark: '.' },
        _ if count == total => "100".into(),
        ..0.05 => "<0.1".into(),
        percent @ ..9.95 => format!("{percent:.1}"),
        percent @ ..99.5 => format!("{percent:.0}"),
        _ => ">99".into(),
    };
    let mark = if count == total { '*' } else { char::from(b'0' + ((10.0 * share) as u8).min(9)) };
    let ([from, to], way) = if heat < 0.5 { ([0, 1], 2.0 * heat) } else { ([1, 2], 2.0 * heat - 1.0) };
    Shade { colour: Colour(HEAT[from]).mixed(Colour(HEAT[to]), way), word, mark }
}

impl Tiling {
    /// Its picture as a starting position, with some empty cells marked `!`.
    pub(crate) fn conflict_picture(&self, cells: &HashSet<Cell>, title: String) -> Picture {
        let mark = Tile::Shaded(Shade { colour: CONFLICT, word: "!".into(), mark: '!' }.into());
        let picture = self.picture_with(&|cell| cells.contains(&cell).then(|| mark.clone()));
        Picture { title, subject: Subject::Challenge, solid: None, scene: None, ..picture }
    }
}
