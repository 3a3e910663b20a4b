//! From the adapters' answers to pictures.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::palette::{self, Colour};
use super::picture::{Figure, Margins, Panel, Picture, Scene, Subject, Tile};
use super::rules::count_in_words;
use crate::error::{Error, Result};
use crate::fill::Filling;
use crate::geometry::{Brick, Cell, Lattice, Region, balls};
use crate::limits;
use crate::sliding::{Disassembly, Move};
use crate::tiling::pattern::WILD;
use crate::tiling::{Challenge, Hint, Kind, Mark, Piece, Puzzle, Tiling, less, letters};

/// An empty layer between others is part of the shape, unless there are more layers than this.
const MOST_LAYERS: i32 = 256;
/// Bricks are drawn to scale, with no cells, on a board of at least so many cells, and so many for each piece.
const FINE_BOARD: usize = 2000;
const FINE_CELLS: usize = 30;
/// Past so many cells, such bricks are listed in text too, and not shown as letters.
const MOST_LETTERS: u128 = 250_000;

impl Tiling {
    /// The tiling as a picture. A solid is shown layer by layer.
    pub fn picture(&self) -> Picture {
        self.picture_with(&|_| None)
    }

    /// The same, with steps that follow these moves backwards.
    pub(crate) fn picture_with_moves(&self, disassembly: &Disassembly) -> Picture {
        let seen =
            |own: &Move| Move { by: as_seen(&self.layout().puzzle, own.by.into()).axes(), ..own.clone() };
        Picture { moves: Some(disassembly.moves().iter().map(seen).collect()), ..self.picture() }
    }

    /// The same, with other tiles on some cells.
    pub(super) fn picture_with(&self, instead: &dyn Fn(Cell) -> Option<Tile>) -> Picture {
        let (layout, board) = (self.layout(), &self.layout().puzzle.board);
        let is_coarse = |board: &Brick| {
            !self.has_cells() || board.volume() >= (FINE_CELLS * self.copies().len()).max(FINE_BOARD) as u128
        };
        let scene = self.boxed_board().filter(is_coarse).map(|whole| Scene {
            lattice: board.lattice,
            board: whole,
            bricks: self.bricks().flatten().collect(),
        });
        let title = layout.puzzle.name.clone();
        if scene.is_some() && (!self.has_cells() || board.cells.volume() > MOST_LETTERS) {
            let figures = self.copies().map(|(kind, _)| figure(&layout.kinds[kind], kind));
            return Picture {
                title,
                subject: Subject::Tiling,
                figures: figures.collect(),
                scene,
                ..Picture::default()
            };
        }
        // Pieces that overlap go in different parts. Each part has the figure on each of its cells.
        let mut parts = vec![HashMap::<Cell, usize>::default()];
        let (mut figures, mut contrasts, mut tints) = (Vec::<Figure>::new(), Vec::new(), Vec::new());
        for (number, cells) in self.copies() {
            let has_room = |part: &HashMap<Cell, usize>| {
                !layout.puzzle.overlap || cells.iter().all(|cell| !part.contains_key(cell))
            };
            let part = parts.iter().position(has_room).unwrap_or(parts.len());
            parts.resize_with(parts.len().max(part + 1), HashMap::default);
            let earlier = touching(&layout.free, cells, &parts[part]);
            parts[part].extend(cells.iter().map(|&cell| (cell, figures.len())));
            let kind = &layout.kinds[number];
            let is_free = |mark: &&char| earlier.iter().all(|&other| figures[other].mark != **mark);
            let mut own = figure(kind, number);
            own.mark = *kind.letters.iter().find(is_free).unwrap_or(&kind.letters[0]);
            let contrast = palette::pick(number, earlier.iter().map(|&other| contrasts[other]));
            let is_unused = |tint: &usize| earlier.iter().all(|&other| tints[other] != (number, *tint));
            let tint = (0..earlier.len()).find(is_unused).unwrap_or(earlier.len());
            if kind.colour.is_none() {
                (own.colour, own.contrast) = (own.colour.tint(tint), Colour::of_palette(contrast));
            }
            contrasts.push(contrast);
            tints.push((number, tint));
            figures.push(own);
        }

        let labels: HashMap<usize, &str> = board.labelled().collect();
        let drawn = |owners: &HashMap<Cell, usize>| {
            let tiles = board.cells.iter().enumerate().filter_map(|(index, &(cell, mark))| {
                let tile = match (owners.get(&cell), mark) {
                    (_, Mark::Wall) => return None,
                    (Some(&figure), _) => Tile::Figure(figure),
                    (None, Mark::Left) => Tile::Left(labels[&index].into()),
                    _ if parts.iter().any(|part| part.contains_key(&cell)) => Tile::Elsewhere,
                    (None, Mark::Optional) => Tile::Empty('?'),
                    (None, _) => Tile::Empty('.'),
                };
                Some((
                    as_seen(&layout.puzzle, cell),
                    instead(cell).unwrap_or(tile),
                    if mark == Mark::Left { WILD } else { board.letter(cell) },
                ))
            });
            in_layers(board.lattice, tiles, '#')
        };
        let mut picture = Picture::default();
        match &parts[..] {
            [only] => picture = drawn(only),
            _ => parts
                .iter()
                .zip(1..)
                .for_each(|(part, number)| picture.append(drawn(part), &format!("part {number}"))),
        }
        let (seams, margins) = (layout.free.seams, margins(&layout.puzzle));
        Picture { title, subject: Subject::Tiling, seams, scene, figures, margins, ..picture }
    }
}

fn margins(puzzle: &Puzzle) -> Option<Margins> {
    let word = |total: &Option<u32>| total.map_or("?".into(), |total| total.to_string());
    puzzle.has_totals().then(|| Margins {
        bounds: puzzle.bounds().into(),
        totals: puzzle.totals.each_ref().map(|totals| totals.iter().flatten().map(word).collect()),
    })
}

impl Challenge {
    /// The starting position. As plain letters, it pastes back as a board.
    pub fn picture(&self) -> Picture {
        Picture { subject: Subject::Challenge, ..self.given.picture() }
    }

    /// Each kind of piece that may still be placed, named with its number of copies.
    pub(super) fn loose_pictures(&self) -> Vec<Picture> {
        let layout = self.given.layout();
        let picture = |(number, kind): (usize, &Kind)| {
            let given = self.given.copies().filter(|copy| copy.0 == number).count() as u32;
            let copies = match less(kind.count, given)? {
                (_, 0) => return None,
                (1, 1) => String::new(),
                count => format!(" × {}", count_in_words(count)),
            };
            Some(Picture { title: kind.name.clone() + &copies, ..posed(&layout.puzzle, number, kind, 0) })
        };
        layout.kinds.iter().enumerate().filter_map(picture).collect()
    }
}

impl Hint {
    /// The board after the move. As plain letters, it pastes back as the board of the same puzzle.
    pub fn picture(&self) -> Picture {
        Picture { subject: Subject::Challenge, keeps_labels: true, ..self.after.picture() }
    }
}

impl Picture {
    /// Some cells of a puzzle's board, each with a mark. All else is walls.
    pub(crate) fn of_marks(puzzle: &Puzzle, marks: impl Iterator<Item = (Cell, char)>) -> Self {
        let tiles = marks.map(|(cell, mark)| (as_seen(puzzle, cell), Tile::Empty(mark), WILD));
        in_layers(puzzle.board.lattice, tiles, '#')
    }

    /// A picture of each piece. As plain letters, it is the piece's name and its letter among these, and then a
    /// drawing of its shape. Fails if two have one letter.
    pub fn of_pieces(pieces: &[Piece]) -> Result<Vec<Self>> {
        let cells = pieces.iter().map(|piece| piece.cells.volume()).sum::<u128>();
        if cells > limits::CELLS as u128 {
            return Err(Error::input(format!("the pieces have more than {} cells", limits::CELLS)));
        }
        let letters = letters::assign(pieces.first().map(Piece::own_lattice).unwrap_or_default(), pieces)
            .map_err(|(_, error)| error)?;
        let picture = |(number, piece): (usize, &Piece)| {
            let letter = letters[number][0];
            let colour = piece.colour.map_or(Colour::of_palette(number), Colour);
            let tiles = piece.cells.iter().map(|&cell| (cell, Tile::Figure(0), WILD));
            let figures =
                vec![Figure { name: piece.name.clone(), letter, mark: '#', colour, contrast: colour }];
            Self {
                title: format!("{} ({letter})", piece.name),
                subject: Subject::Piece,
                figures,
                ..in_layers(piece.own_lattice(), tiles, '.')
            }
        };
        Ok(pieces.iter().enumerate().map(picture).collect())
    }
}

/// A kind of piece in one of its orientations, with no name.
pub(super) fn posed(puzzle: &Puzzle, number: usize, kind: &Kind, orientation: usize) -> Picture {
    let letters =
        kind.faces[orientation].first().into_iter().flatten().copied().chain(std::iter::repeat(WILD));
    let tiles = kind.orientations[orientation]
        .iter()
        .zip(letters)
        .map(|(&cell, letter)| (as_seen(puzzle, cell), Tile::Figure(0), letter));
    let figures = vec![figure(kind, number)];
    Picture { subject: Subject::Piece, figures, ..in_layers(puzzle.board.lattice, tiles, '.') }
}

fn figure(kind: &Kind, number: usize) -> Figure {
    let colour = kind.colour.map_or(Colour::of_palette(number), Colour);
    Figure {
        name: kind.name.clone(),
        letter: kind.letters[0],
        mark: kind.letters[0],
        colour,
        contrast: colour,
    }
}

pub(super) fn as_seen(puzzle: &Puzzle, cell: Cell) -> Cell {
    if puzzle.dialect.is_y_up { Cell { y: -cell.y, ..cell } } else { cell }
}

/// A picture with no figures yet. Each tile comes with its letter in the pattern.
pub(super) fn in_layers(
    lattice: Lattice,
    tiles: impl Iterator<Item = (Cell, Tile, char)>,
    background: char,
) -> Picture {
    let solid = lattice.is_solid().then_some(lattice);
    let mut layers = BTreeMap::<i32, Panel>::new();
    for (cell, tile, letter) in tiles {
        let cell = if lattice == Lattice::Sphere { balls::in_layers(cell) } else { cell };
        let (layer, cell) = if solid.is_some() { (cell.z, Cell { z: 0, ..cell }) } else { (0, cell) };
        let panel = layers.entry(layer).or_default();
        panel.tiles.push((cell, tile));
        panel.pattern.extend((letter != WILD).then_some((cell, letter)));
    }
    if let (Some(&first), Some(&last)) = (layers.keys().next(), layers.keys().next_back()) {
        (first..last)
            .take_while(|_| last - first < MOST_LAYERS)
            .for_each(|layer| layers.entry(layer).or_default().tiles.reserve(0));
    }
    let panels = layers.into_iter().map(|(layer, panel)| Panel {
        caption: if solid.is_some() { format!("z = {layer}") } else { String::new() },
        layer,
        background,
        ..panel
    });
    Picture {
        lattice: solid.map_or(lattice, |_| Lattice::Square),
        panels: panels.collect(),
        solid,
        ..Picture::default()
    }
}

impl Filling {
    /// The board beside the table, with each piece marked alike in both.
    pub fn picture(&self) -> Picture {
        let mut letters = ('A'..='Z').chain('a'..='z').cycle();
        let figure = |(index, letter): (usize, char)| Figure {
            name: letter.into(),
            letter,
            mark: letter,
            colour: Colour::of_palette(index),
            contrast: Colour::of_palette(index),
        };
        let figures = (0..self.matches().len()).zip(&mut letters).map(figure).collect();
        let [holes, pieces] = self.grids();
        let panel = |caption: &str,
                     grid: &crate::fill::Grid,
                     owners: HashMap<Cell, usize>,
                     [spare, background]: [char; 2]| {
            let tile =
                |cell| (cell, owners.get(&cell).map_or(Tile::Empty(spare), |&figure| Tile::Figure(figure)));
            Panel {
                caption: caption.into(),
                tiles: grid.marked().map(tile).collect(),
                background,
                ..Panel::default()
            }
        };
        let panels = vec![
            panel("board", holes, owners(self.matches().iter().map(|found| &found.placed[..])), ['.', '#']),
            panel("table", pieces, owners(self.matches().iter().map(|found| &found.piece[..])), ['#', '.']),
        ];
        Picture { title: format!("{} cells filled", self.filled()), panels, figures, ..Picture::default() }
    }
}

fn owners<'a>(figures: impl Iterator<Item = &'a [Cell]>) -> HashMap<Cell, usize> {
    figures.enumerate().flat_map(|(figure, cells)| cells.iter().map(move |&cell| (cell, figure))).collect()
}

/// The figures that share a side with these cells.
fn touching(board: &Region, cells: &[Cell], owners: &HashMap<Cell, usize>) -> Vec<usize> {
    let around =
        cells.iter().flat_map(|&cell| board.lattice.neighbours(cell)).map(|cell| board.seams.wrapped(cell));
    let mut earlier: Vec<usize> = around.filter_map(|cell| owners.get(&cell).copied()).collect();
    crate::sort::by(&mut earlier, Ord::cmp);
    earlier.dedup();
    earlier
}
