//! A conflict in its problem's own terms.

use foldhash::HashSet;

use super::loaded::Problem;
use crate::escape::{self, printable};
use crate::geometry::Cell;
use crate::render::Picture;
use crate::solver::Conflict;

/// The letters of names after which a line is broken.
const LINE: usize = 100;

impl Problem {
    /// A conflict of this problem's model as the command prints it, with no line break at the end. A puzzle's cells are
    /// marked `!` on its board.
    pub fn conflict_text(&self, conflict: &Conflict) -> String {
        let (cells, mut text) = (self.conflict_cells(conflict).len(), self.conflict_title(conflict));
        let mut room = 0;
        for name in conflict.items()[cells..]
            .iter()
            .map(|&item| format!("`{}`", printable(self.model().item_name(item))))
        {
            if room <= name.len() {
                (text, room) = (text + "\n ", LINE);
            }
            text.extend([" ", &name]);
            room = room.saturating_sub(1 + name.len());
        }
        if cells > 0
            && let Some(picture) = self.conflict_picture(conflict)
        {
            text += &format!("\n\n{picture}");
        }
        text
    }

    /// A conflict as one line of JSON, with the names of all its items.
    pub fn conflict_json(&self, conflict: &Conflict) -> String {
        let names = conflict.items().iter().map(|&item| escape::json(&self.model().item_name(item).into()));
        let label = if conflict.is_minimal() { "" } else { ", \"minimal\": false" };
        format!("{{\"conflict\": [{}]{label}}}", Vec::from_iter(names).join(", "))
    }

    /// The board with the conflict's cells marked, if the problem is a puzzle.
    pub fn conflict_picture(&self, conflict: &Conflict) -> Option<Picture> {
        let cells = self.conflict_cells(conflict);
        let others = &conflict.items()[cells.len()..];
        let mut title = self.conflict_title(conflict);
        others.iter().take(12).for_each(|&item| title.extend([" ", self.model().item_name(item)]));
        title.extend((others.len() > 12).then(|| format!(" and {} more", others.len() - 12)));
        Some(self.tiler()?.start().conflict_picture(&cells, title))
    }

    /// The conflict's cells, which are its first items.
    fn conflict_cells(&self, conflict: &Conflict) -> HashSet<Cell> {
        let cell = |&item: &usize| self.tiler()?.item_cell(item);
        conflict.items().iter().map_while(cell).collect()
    }

    /// A conflict's first line. The names of the items that are not cells can follow it.
    fn conflict_title(&self, conflict: &Conflict) -> String {
        let cells = self.conflict_cells(conflict).len();
        let others = conflict.items().len() - cells;
        let marked =
            if cells == 1 { "the cell marked `!`".into() } else { format!("the {cells} cells marked `!`") };
        let named = if others == 1 { "this item".into() } else { format!("these {others} items") };
        let together = if cells + others == 1 { "" } else { " together" };
        let label = if conflict.is_minimal() { "conflict" } else { "conflict, perhaps not minimal" };
        match (cells, others) {
            (0, 0) => format!("{label}: an option is forced that can never be chosen"),
            (0, _) => format!("{label}: {named} cannot be satisfied{together}:"),
            (_, 0) => format!("{label}: {marked} cannot be satisfied{together}"),
            _ => format!("{label}: {marked} and {named} cannot be satisfied together:"),
        }
    }
}
