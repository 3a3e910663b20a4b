//! Plain letters, in the syntax of a board.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthChar;

use super::picture::{Margins, Picture, Scene, Subject, Tile};
use crate::geometry::{Cell, Lattice, bounding_box};

impl Picture {
    /// The plain letters for a terminal that is so many columns wide. If some letters are wide, all take two
    /// columns. A picture that is too wide comes in strips, from left to right.
    pub fn plain(&self, columns: usize) -> String {
        let text = self.to_string();
        if self.is_scattered() {
            return text;
        }
        let mark_width = text.chars().filter_map(char::width).fold(1, usize::max);
        let padded = |marks: &[char]| -> String {
            let padding = |mark: char| std::iter::repeat_n(' ', mark_width - mark.width().unwrap_or(0));
            let line: String =
                marks.iter().flat_map(|&mark| std::iter::once(mark).chain(padding(mark))).collect();
            line.trim_end().into()
        };
        let step = (columns / mark_width).max(1);
        let mut strips = Vec::new();
        for panel in text.split("\n\n") {
            let rows = Vec::from_iter(panel.lines().map(|row| Vec::from_iter(row.chars())));
            let count = rows.iter().map(|row| row.len().div_ceil(step)).max().unwrap_or(0);
            for strip in 0..count {
                let note = (count > 1).then(|| format!("{}/{count}", strip + 1));
                let lines = rows.iter().map(|row| padded(row.chunks(step).nth(strip).unwrap_or_default()));
                strips.push(Vec::from_iter(note.into_iter().chain(lines)).join("\n"));
            }
        }
        strips.join("\n\n")
    }

    /// Where a cell stands in a drawing.
    fn spot(&self, cell: Cell) -> Cell {
        let column = match self.lattice {
            Lattice::Hex | Lattice::Triangle => 2 * cell.x + cell.y + cell.z,
            _ => cell.x,
        };
        Cell::new(column, cell.y, 0)
    }

    fn mark(&self, cell: Cell, tile: &Tile) -> char {
        match *tile {
            Tile::Figure(_) if (self.subject, self.lattice) == (Subject::Piece, Lattice::Triangle) => {
                ['v', '^'][cell.z as usize]
            }
            Tile::Figure(figure) => self.figures[figure].mark,
            Tile::Empty(mark) => mark,
            Tile::Left(_) if self.keeps_labels => '.',
            Tile::Left(_) => '#',
            Tile::Elsewhere => '+',
            Tile::Shaded(ref shade) => shade.mark,
        }
    }

    fn spots(&self) -> impl Iterator<Item = Cell> {
        self.extremes().map(|cell| self.spot(cell))
    }

    /// Whether the cells are too many to draw, or lie too far apart to draw the space between them.
    pub(super) fn is_scattered(&self) -> bool {
        let (low, high) = bounding_box(self.spots());
        let area =
            i128::from(high.x - low.x + 1) * i128::from(high.y - low.y + 1) * self.panels.len() as i128;
        self.panels.is_empty() && self.scene.is_some() || area > 100_000 + 64 * self.spots().count() as i128
    }

    fn list(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Scene { lattice, bricks, .. }) = &self.scene {
            for (index, (brick, figure)) in bricks.iter().zip(&self.figures).enumerate() {
                let last = brick.at.plus(brick.size.map(|side| side as i32 - 1).into());
                let (name, [first, last]) =
                    (crate::escape::printable(&figure.name), [brick.at, last].map(|cell| lattice.show(cell)));
                write!(f, "{}{name} from {first} to {last}", if index > 0 { "\n" } else { "" })?;
            }
            return f.write_str(if bricks.is_empty() { "no piece is placed" } else { "" });
        }
        let mut lines =
            self.panels.iter().flat_map(|panel| panel.tiles.iter().map(move |tile| (panel, tile))).peekable();
        while let Some((panel, (cell, tile))) = lines.next() {
            let line = format!("{} {} {}", self.mark(*cell, tile), self.lattice.show(*cell), panel.caption);
            write!(f, "{}{}", line.trim_end(), if lines.peek().is_some() { "\n" } else { "" })?;
        }
        Ok(())
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.subject == Subject::Piece {
            writeln!(f, "{}", crate::escape::printable(&self.title))?;
        }
        if self.is_scattered() {
            return self.list(f);
        }
        let (mut low, high) = bounding_box(self.spots());
        // A drawing's first triangle points up, so one that points down gets a wall before it.
        let first = self.panels.first().and_then(|panel| panel.tiles.first()).map(|tile| tile.0);
        let wall = first
            .filter(|cell| self.lattice == Lattice::Triangle && cell.z == 0 && self.subject != Subject::Piece)
            .map(|cell| self.spot(cell).minus([1, 0].into()));
        low.x = wall.map_or(low.x, |wall| low.x.min(wall.x));
        let (width, height) = ((high.x - low.x + 1) as usize, (high.y - low.y + 1) as usize);
        for (index, panel) in self.panels.iter().enumerate() {
            let is_square = self.lattice == Lattice::Square;
            let mut rows = vec![vec![if is_square { panel.background } else { ' ' }; width]; height];
            let marks = panel.tiles.iter().map(|(cell, tile)| (self.spot(*cell), self.mark(*cell, tile)));
            for (spot, mark) in marks.chain(wall.map(|wall| (wall, '#'))) {
                rows[(spot.y - low.y) as usize][(spot.x - low.x) as usize] = mark;
            }
            f.write_str(if index > 0 { "\n\n" } else { "" })?;
            if self.solid.is_none() && !panel.caption.is_empty() {
                writeln!(f, "{}", crate::escape::printable(&panel.caption))?;
            }
            for (y, row) in (low.y..).zip(&mut rows) {
                // Holes are walls, and an empty row has one, since a blank line would begin a layer.
                let start =
                    row.iter().position(|&mark| mark != ' ').unwrap_or((low.x - y).rem_euclid(2) as usize);
                let end = row.iter().rposition(|&mark| mark != ' ').unwrap_or(start) + 1;
                row.resize(end, ' ');
                let places =
                    row[start..].iter_mut().step_by(if self.lattice == Lattice::Hex { 2 } else { 1 });
                places.filter(|mark| **mark == ' ').for_each(|mark| *mark = panel.background);
                f.write_str(if y > low.y { "\n" } else { "" })?;
                row.iter().try_for_each(|&mark| f.write_char(mark))?;
                if let Some(margins) = &self.margins {
                    write!(f, "|{}", margins.totals[1].get((y - low.y) as usize).map_or("", String::as_str))?;
                }
            }
            if let Some(Margins { totals: [totals, _], .. }) = &self.margins {
                write!(f, "\n{}+", "-".repeat(width))?;
                // A column's total reads downwards.
                for digit in 0..totals.iter().map(String::len).max().unwrap_or(0) {
                    let row =
                        String::from_iter(totals.iter().map(|total| total.get(digit..=digit).unwrap_or(" ")));
                    write!(f, "\n{}", row.trim_end())?;
                }
            }
        }
        Ok(())
    }
}
