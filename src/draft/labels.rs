//! The labelled cells that stay uncovered.

use toml_edit::{Array, Table};

use super::document::{Document, set};
use crate::geometry::Cell;

pub(super) fn write_leave(table: &mut Table, labels: &[String]) {
    match labels {
        [] => drop(table.remove("leave")),
        _ => set(table, "leave", Array::from_iter(labels)),
    }
}

impl Document {
    /// Each label and its cell, in reading order.
    pub fn labels(&self) -> Vec<(&str, Cell)> {
        let Ok(canvas) = &self.board else { return Vec::new() };
        let label = |place| Some((canvas.spots.get(&place)?.words[0].as_deref()?, canvas.cell_at(place)));
        canvas.places().filter_map(label).filter(|label| label.0 != "-").collect()
    }

    pub fn left_cells(&self) -> Vec<Cell> {
        let labels = self.labels().into_iter();
        labels.filter(|label| self.leave.iter().any(|left| left == label.0)).map(|label| label.1).collect()
    }

    /// The sets of labels of which just one stays uncovered, such as a calendar's months, days and weekdays. They are
    /// the runs of words and of numbers, if the pieces leave as many cells as there are runs. Otherwise there are none.
    pub fn choices(&self) -> Vec<Vec<String>> {
        let labels = Vec::from_iter(self.labels().into_iter().map(|label| label.0.to_owned()));
        let is_number = |label: &String| label.bytes().all(|byte| byte.is_ascii_digit());
        let runs = Vec::from_iter(labels.chunk_by(|a, b| is_number(a) == is_number(b)).map(Vec::from));
        let area = |piece: &crate::tiling::Piece| match piece.count? {
            (least, most) if least == most => Some(piece.cells.volume() * u128::from(least)),
            _ => None,
        };
        let area: Option<u128> = self.puzzle.pieces.iter().map(area).sum();
        let cells = self.board.as_ref().map_or(0, |canvas| canvas.spots.len()) as u128;
        if area.is_some_and(|area| area + runs.len() as u128 == cells) { runs } else { Vec::new() }
    }

    /// Leaves a label's cell uncovered, in place of any other of its choice, or covers it again.
    pub fn toggle_left(&mut self, label: String) {
        let choices = self.choices();
        let choice_of = |label: &String| choices.iter().position(|choice| choice.contains(label));
        if self.leave.extract_if(.., |own| *own == label).count() == 0 {
            self.leave.retain(|own| choice_of(own).is_none() || choice_of(own) != choice_of(&label));
            let later = self.leave.iter().position(|own| choice_of(own) > choice_of(&label));
            self.leave.insert(later.unwrap_or(self.leave.len()), label);
        }
        write_leave(&mut self.toml, &self.leave);
    }
}
