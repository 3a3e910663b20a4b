//! A puzzle file both as TOML and as a puzzle, and writing its board and pieces back.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use super::canvas::{Canvas, Spot};
use crate::error::{Error, Result};
use crate::format::puzzle::read;
use crate::geometry::{Cell, Lattice};
use crate::tiling::pattern::{self, WILD};
use crate::tiling::{ANY, Board, Kind, Mark, Piece, Puzzle, TOTALS, placed_copies};

pub(super) struct Document {
    pub toml: DocumentMut,
    /// Its board has the canvas's coordinates, if there is a canvas.
    pub puzzle: Puzzle,
    pub board: Result<Canvas>,
    /// The labels of the cells that stay uncovered. The puzzle still has those cells.
    pub leave: Vec<String>,
}

/// Sets a key, and keeps the comments around it.
pub(super) fn set(table: &mut Table, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

pub(super) fn count_text((lo, hi): (u32, u32)) -> String {
    match (lo, hi) {
        (0, ANY) => "any".into(),
        (_, ANY) => format!("{lo}.."),
        _ if lo == hi => lo.to_string(),
        _ => format!("{lo}..{hi}"),
    }
}

pub(super) fn count_value(text: &str) -> Value {
    text.trim().parse::<i64>().map_or_else(|_| text.trim().into(), Value::from)
}

impl Document {
    pub fn read(text: &str) -> Result<Self> {
        let (mut puzzle, leave) = read(text, false)?;
        let toml = text.parse().map_err(|_| Error::input("this TOML can be changed only as text"))?;
        let board = board_canvas(&puzzle.board);
        if let Ok(canvas) = &board {
            puzzle.board = board_of(canvas, puzzle.board.has_pattern());
        }
        Ok(Self { toml, puzzle, board, leave: leave.into_iter().map(|label| label.0).collect() })
    }

    pub fn kinds(&self) -> Result<Vec<Kind>> {
        self.puzzle.kinds().map_err(|(.., error)| error)
    }

    /// Each placed copy's kind and cells; `None` if the board's letters make no sense.
    pub fn placed(&self) -> Option<Vec<(usize, Vec<Cell>)>> {
        placed_copies(&self.puzzle, &self.kinds().ok()?).ok()
    }

    pub fn piece(&self, piece: usize) -> Result<&Piece> {
        self.puzzle.pieces.get(piece).ok_or_else(|| Error::input("there is no such piece"))
    }

    /// The number after the last piece's gives an empty canvas.
    pub fn shape(&self, piece: usize) -> Result<Canvas> {
        let lattice = self.puzzle.board.lattice;
        if piece == self.puzzle.pieces.len() {
            return Ok(Canvas { lattice, size: [1; 3], spots: Default::default() });
        }
        let piece = self.piece(piece)?;
        let cells = piece.cells_on(lattice);
        let faces = [&piece.pattern, &piece.back].map(|face| {
            face.as_ref().map(|face| pattern::letters(face, cells.len(), "its pattern")).transpose()
        });
        let faces = [faces[0].clone()?, faces[1].clone()?];
        let spot = |index: usize| Spot {
            mark: '#',
            words: faces.each_ref().map(|face| Some(face.as_ref()?[index].into())),
        };
        Canvas::new(
            lattice,
            cells.into_iter().enumerate().map(|(index, cell)| (cell, Some(spot(index)))).collect(),
        )
    }

    pub fn write_board(&mut self, canvas: &Canvas) -> Result<()> {
        if canvas.spots.is_empty() {
            return Err(Error::input("a board needs at least one cell"));
        }
        let [columns, rows, layers] = canvas.size;
        let is_full =
            canvas.places().all(|place| canvas.spots.get(&place).is_some_and(|spot| spot.mark == '.'));
        let board = match canvas.lattice {
            Lattice::Square if is_full => format!("{rows}x{columns}"),
            Lattice::Cube if is_full => format!("{layers}x{rows}x{columns}"),
            _ => canvas.drawing('#'),
        };
        set(&mut self.toml, "board", board);
        if canvas.lattice != Lattice::Square {
            set(&mut self.toml, "lattice", canvas.lattice.to_string());
        }
        if self.toml.contains_key("labels") {
            set(&mut self.toml, "labels", canvas.words(0, "-", "", " "));
        }
        if self.toml.contains_key("pattern") {
            set(&mut self.toml, "pattern", canvas.words(1, "*", "#", ""));
        }
        // A canvas may begin before the board's first column or row, and may have been resized.
        let old_size = self.board.clone()?.size;
        for (axis, totals) in self.puzzle.totals.iter().enumerate() {
            let Some(totals) = totals else { continue };
            let mut new = vec![None; old_size[axis] as usize - totals.len()];
            new.extend(totals);
            new.resize(canvas.size[axis] as usize, None);
            if new != *totals {
                let value =
                    |total: Option<u32>| total.map_or("?".into(), |total| Value::from(i64::from(total)));
                set(&mut self.toml, TOTALS[axis].0, Array::from_iter(new.into_iter().map(value)));
            }
        }
        Ok(())
    }

    /// Gives a piece a new name in its groups, or takes it out of them. A group that has no piece left goes.
    pub fn rename_in_groups(&mut self, piece: usize, new: Option<&str>) -> Result<()> {
        let old = self.piece(piece)?.name.clone();
        for (index, (names, _)) in
            self.puzzle.groups.iter().enumerate().rev().filter(|group| group.1.0.contains(&old))
        {
            let names =
                Array::from_iter(names.iter().filter_map(|name| if *name == old { new } else { Some(name) }));
            let groups = tables_of(&mut self.toml, "group");
            match groups.get_mut(index) {
                Some(group) if !names.is_empty() => set(group, "pieces", names),
                _ => drop(groups.remove(index)),
            }
        }
        Ok(())
    }

    /// A piece's table. Only a table can hold a change, so any built-in pieces become tables first, in their order.
    pub fn table(&mut self, piece: usize) -> Result<&mut Table> {
        let built_in = self.built_in_count();
        let mut tables = Vec::from_iter(self.tables().iter().cloned());
        if piece < built_in {
            let spelled = (0..built_in).map(|number| self.spelled_out(number)).collect::<Result<Vec<_>>>()?;
            tables.splice(..0, spelled);
            let comments = self.remove_list();
            tables[0].decor_mut().set_prefix(format!("\n{comments}"));
            tables.iter_mut().for_each(|table| table.set_position(None));
            *self.tables() = tables.into_iter().collect();
        }
        let index = if piece < built_in { piece } else { piece - built_in };
        self.tables().get_mut(index).ok_or_else(|| Error::input("there is no such piece"))
    }

    fn spelled_out(&self, number: usize) -> Result<Table> {
        let piece = self.piece(number)?;
        let mut table = Table::new();
        set(&mut table, "name", &piece.name);
        set(&mut table, "shape", self.shape(number)?.drawing('.'));
        if let Some(count) = piece.count.filter(|&count| count != (1, 1)) {
            set(&mut table, "count", count_value(&count_text(count)));
        }
        piece.flip.into_iter().for_each(|flip| set(&mut table, "flip", flip));
        Ok(table)
    }

    /// Removes the key `pieces`, and returns the comments that it had, as lines.
    pub fn remove_list(&mut self) -> String {
        let Some((key, item)) = self.toml.remove_entry("pieces") else { return String::new() };
        let around = [key.leaf_decor().prefix(), item.as_value().and_then(|value| value.decor().suffix())];
        let lines = around.into_iter().flatten().filter_map(|raw| raw.as_str()).flat_map(str::lines);
        lines.map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
    }

    pub fn built_in_count(&mut self) -> usize {
        self.puzzle.pieces.len().saturating_sub(self.tables().len())
    }

    pub fn tables(&mut self) -> &mut ArrayOfTables {
        tables_of(&mut self.toml, "piece")
    }
}

pub(super) fn tables_of<'a>(toml: &'a mut Table, key: &str) -> &'a mut ArrayOfTables {
    // What stood around the key of an inline list would end up within the brackets of a header.
    let decor = toml.get_key_value_mut(key).filter(|entry| entry.1.is_value());
    let decor = decor.map(|(mut key, _)| std::mem::take(key.leaf_decor_mut()));
    let item = toml.entry(key).or_insert(Item::None);
    let mut tables = std::mem::take(item).into_array_of_tables().unwrap_or_default();
    if let Some((first, comments)) = tables.get_mut(0).zip(decor.as_ref().and_then(|decor| decor.prefix())) {
        first.decor_mut().set_prefix(format!("\n{}", comments.as_str().unwrap_or_default()));
    }
    *item = tables.into();
    item.as_array_of_tables_mut().expect("it has just been made one")
}

fn board_canvas(board: &Board) -> Result<Canvas> {
    board.cells.check("the board")?;
    let mut labels = board.labelled().map(|label| label.1.to_owned());
    let spot = |&(cell, mark): &(Cell, Mark)| {
        let mark = match mark {
            Mark::Wall => return (cell, None),
            Mark::Optional => '?',
            Mark::Placed(letter) => letter,
            Mark::Open | Mark::Left => '.',
        };
        (
            cell,
            Some(Spot {
                mark,
                words: [
                    labels.next(),
                    Some(board.letter(cell)).filter(|&letter| letter != WILD).map(String::from),
                ],
            }),
        )
    };
    Canvas::new(board.lattice, board.cells.iter().map(spot).collect())
}

fn board_of(canvas: &Canvas, has_pattern: bool) -> Board {
    let mark = |place| match canvas.spots.get(&place).map(|spot| spot.mark) {
        None => Mark::Wall,
        Some('.') => Mark::Open,
        Some('?') => Mark::Optional,
        Some(letter) => Mark::Placed(letter),
    };
    let board = Board::marked(
        canvas.lattice,
        canvas.places().map(|place| (canvas.cell_at(place), mark(place))).collect(),
    );
    let letters = canvas
        .spots
        .iter()
        .filter_map(|(&place, spot)| Some((canvas.cell_at(place), spot.words[1].as_ref()?.chars().next()?)));
    if has_pattern { board.lettered(letters) } else { board }
}
