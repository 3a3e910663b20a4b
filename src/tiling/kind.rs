//! Pieces, checked and with the puzzle's defaults applied.

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};

use super::board::checked;
use super::keys::Apart;
use super::{Piece, Puzzle, letters, pattern};
use crate::error::{Error, Remedy, Result, quoted};
use crate::geometry::{Brick, Cell, Lattice, Motion, Region, Seams, balls, bounding_box};
use crate::limits;

#[derive(Debug)]
pub(crate) struct Kind {
    pub name: String,
    /// Its own letter first.
    pub letters: Vec<char>,
    /// Normalised and all different, beginning with the one that was given.
    pub orientations: Vec<Vec<Cell>>,
    /// For each of those, the patterns that it can show on its cells; none if it has no pattern.
    pub faces: Vec<Vec<Vec<char>>>,
    pub rotates: bool,
    pub flips: bool,
    /// The fewest and the most copies, placed ones included.
    pub count: (u32, u32),
    pub cost: i64,
    /// `None` also if there is only one copy.
    pub apart: Option<Apart>,
    pub colour: Option<[u8; 3]>,
    /// If it stands for a cell that is left out, the cells that it may be, in order.
    pub choice: Option<Vec<Cell>>,
}

/// An error, with the index of the piece and the key at fault.
pub(crate) type Fault = (usize, &'static str, Error);

impl Kind {
    pub fn size(&self) -> usize {
        self.orientations[0].len()
    }

    /// Whether an orientation can lie with its first cell on `anchor`; if so, `covered` holds the numbers of its cells.
    pub fn fits(&self, puzzle: &Puzzle, region: &Region, pose: Pose, covered: &mut Vec<u32>) -> bool {
        self.lies_on(puzzle, region, pose, covered) && !self.overlaps_itself(pose.0, region.seams)
    }

    /// As [`Self::fits`], but the orientation may overlap itself.
    fn lies_on(
        &self,
        puzzle: &Puzzle,
        region: &Region,
        (orientation, anchor): Pose,
        covered: &mut Vec<u32>,
    ) -> bool {
        if !region.fits(&self.orientations[orientation], anchor, covered) {
            return false;
        }
        let agrees = |face: &Vec<char>| {
            let board = covered.iter().map(|&cell| puzzle.board.letter(region.cell(cell)));
            face.iter().zip(board).all(|(&own, board)| puzzle.dialect.agreement.allows(own, board))
        };
        let faces = &self.faces[orientation];
        (faces.is_empty() || faces.iter().any(agrees))
            && self.choice.as_ref().is_none_or(|cells| cells.binary_search(&anchor).is_ok())
    }

    /// Whether an orientation meets itself across the seams, wherever it lies.
    fn overlaps_itself(&self, orientation: usize, seams: Seams) -> bool {
        let shape = &self.orientations[orientation];
        !seams.is_plain()
            && HashSet::from_iter(shape.iter().map(|&cell| seams.wrapped(cell))).len() < shape.len()
    }

    fn add_orientation(&mut self, lattice: Lattice, cells: Vec<Cell>, pattern: Option<&Vec<char>>) {
        let mut lettered = Vec::from_iter(cells.iter().copied().zip(pattern.into_iter().flatten().copied()));
        lettered.sort_unstable();
        let shape = lattice.normalised(Motion::IDENTITY, &cells);
        let index = self.orientations.iter().position(|known| *known == shape).unwrap_or_else(|| {
            self.orientations.push(shape);
            self.faces.push(Vec::new());
            self.faces.len() - 1
        });
        let face = Vec::from_iter(lettered.into_iter().map(|cell| cell.1));
        if pattern.is_some() && !self.faces[index].contains(&face) {
            self.faces[index].push(face);
        }
    }
}

/// An orientation, and the place of its first cell.
type Pose = (usize, Cell);

/// Goes through placements, and passes over any that has come before. That happens only across seams.
pub(super) struct Placer<'a> {
    puzzle: &'a Puzzle,
    region: &'a Region,
    /// By a kind's number and the cells, the last pose that was found to cover them.
    seen: HashMap<(usize, Vec<u32>), Pose>,
    repeats: Option<Repeats>,
    /// The cells of the last that fitted.
    pub covered: Vec<u32>,
}

/// What is known of one orientation, by which a pose is passed over with no look at its cells.
struct Repeats {
    /// The kind's number, and the orientation.
    of: (usize, usize),
    overlaps_itself: bool,
    /// Shifts that carry it onto itself.
    periods: Vec<Cell>,
    /// The anchors at which it covers cells that were seen.
    anchors: FixedBitSet,
}

impl<'a> Placer<'a> {
    pub fn new(puzzle: &'a Puzzle, region: &'a Region) -> Self {
        Self { puzzle, region, seen: HashMap::default(), repeats: None, covered: Vec::new() }
    }

    /// `number` tells the kind from others.
    pub fn is_new_fit(&mut self, number: usize, kind: &Kind, pose @ (orientation, anchor): Pose) -> bool {
        let Self { puzzle, region, .. } = *self;
        if region.seams.is_plain() {
            return kind.lies_on(puzzle, region, pose, &mut self.covered);
        }
        self.repeats.take_if(|repeats| repeats.of != (number, orientation));
        let repeats = self.repeats.get_or_insert_with(|| Repeats {
            of: (number, orientation),
            overlaps_itself: kind.overlaps_itself(orientation, region.seams),
            periods: Vec::new(),
            anchors: FixedBitSet::with_capacity(region.len()),
        });
        let Some(place) = region.number(anchor).filter(|_| !repeats.overlaps_itself) else { return false };
        let mut equals = repeats.periods.iter().filter_map(|&period| region.number(anchor.minus(period)));
        let is_repeat = equals.any(|equal| repeats.anchors.contains(equal as usize));
        if !is_repeat && !kind.lies_on(puzzle, region, pose, &mut self.covered) {
            return false;
        }
        repeats.anchors.insert(place as usize);
        !is_repeat && {
            self.covered.sort_unstable();
            let earlier = self.seen.insert((number, self.covered.clone()), pose);
            let alike = earlier.filter(|earlier| earlier.0 == orientation);
            repeats.periods.extend(alike.map(|earlier| anchor.minus(earlier.1)));
            earlier.is_none()
        }
    }

    /// Gives `visit` the cells of each of a kind's placements.
    pub fn each(&mut self, number: usize, kind: &Kind, visit: &mut dyn FnMut(&[u32])) {
        for orientation in 0..kind.orientations.len() {
            for anchor in self.region.cells() {
                if self.is_new_fit(number, kind, (orientation, anchor)) {
                    visit(&self.covered);
                }
            }
        }
    }

    /// The cells of each of a kind's placements, as a list.
    pub fn all(&mut self, number: usize, kind: &Kind) -> Vec<Vec<u32>> {
        let mut all = Vec::new();
        self.each(number, kind, &mut |cells| all.push(cells.to_vec()));
        all
    }
}

impl Puzzle {
    /// One for each piece, and then one for each choice.
    pub(crate) fn kinds(&self) -> Result<Vec<Kind>, Fault> {
        if self.pieces.len() > limits::PIECES {
            return Err((
                limits::PIECES,
                "",
                Error::input(format!("there are more than {} pieces", limits::PIECES)),
            ));
        }
        let mut cells = 0;
        if let Some(index) = self.pieces.iter().position(|piece| {
            cells += piece.cells.volume();
            cells > limits::CELLS as u128 && cells > piece.cells.volume()
        }) {
            return Err((
                index,
                "",
                Error::input(format!("the pieces have more than {} cells", limits::CELLS)),
            ));
        }
        let mut names = HashSet::default();
        if let Some(index) = self.pieces.iter().position(|piece| !names.insert(&piece.name)) {
            let name = quoted(&self.pieces[index].name);
            return Err((
                index,
                "",
                Error::input(format!("two pieces are called {name}; for copies, give one a count")),
            ));
        }
        let assign =
            || letters::assign(self.board.lattice, &self.pieces).map_err(|(index, error)| (index, "", error));
        let letters = self.letters.clone().map_or_else(assign, Ok)?;
        let kind = |(index, letters)| {
            self.kind(&self.pieces[index], letters).map_err(|(key, error)| (index, key, error))
        };
        let mut kinds = letters.into_iter().enumerate().map(kind).collect::<Result<Vec<_>, _>>()?;
        for (index, cells) in self.choices.iter().enumerate() {
            // The marker may turn, since triangles point both ways.
            let marker = Piece::new(format!("\0{index}"), cells.first().copied()).rotate(true);
            let kind = self.kind(&marker, vec!['#']).map_err(|(key, error)| (0, key, error))?;
            let mut cells = cells.clone();
            crate::sort::by(&mut cells, Ord::cmp);
            kinds.push(Kind { choice: Some(cells), ..kind });
        }
        Ok(kinds)
    }

    fn kind(&self, piece: &Piece, letters: Vec<char>) -> Result<Kind, (&'static str, Error)> {
        let (lattice, owner) = (self.board.lattice, format!("piece {}", quoted(&piece.name)));
        let fault = |key, cause: String| Err((key, Error::input(cause)));
        if let Some(own) = piece.lattice.filter(|_| !piece.suits(lattice)) {
            let cause =
                format!("{owner} is for the `{own}` lattice, but the board's `lattice` is `{lattice}`");
            return Err(("shape", Error::input(cause).with_remedy(Remedy::NameLattice)));
        }
        piece.cells.check(&owner).map_err(|error| ("", error))?;
        // A plain brick is turned by its two far corners, so that its cells are never sorted.
        let brick = piece.cells.brick().filter(|_| piece.pattern.is_none() && lattice != Lattice::Sphere);
        let far = |brick: Brick| Cell::from(brick.size.map(|side| side as i32 - 1));
        let cells = brick.map_or_else(|| piece.cells_on(lattice), |brick| vec![brick.at, far(brick)]);
        if brick.is_none() && checked(lattice, cells.clone(), &owner).map_err(|error| ("", error))?.is_empty()
        {
            return fault("", format!("{owner} has no cell; in a shape, `#` is a cell and `.` is none"));
        }
        let Some(count) = piece.count else {
            return fault("", format!("the count of {owner} is an empty range"));
        };
        let apart = piece.apart.or(self.apart);
        if apart == Some(Apart::Corners) && lattice != Lattice::Square {
            return fault(
                "apart",
                format!("`apart = \"corners\"` needs the `square` lattice, and this is `{lattice}`"),
            );
        } else if piece.pattern.is_some() && !self.board.has_pattern() {
            return fault("pattern", format!("{owner} has a `pattern`, but the board has none"));
        } else if piece.back.is_some() && piece.pattern.is_none() {
            return fault("back", format!("{owner} has a `back`, but no `pattern` for its front"));
        } else if piece.back.is_some() && lattice.is_solid() {
            return fault("back", format!("`back` needs a flat lattice, and this is `{lattice}`"));
        }
        let [front, back] = [("pattern", &piece.pattern), ("back", &piece.back)].map(|(key, text)| {
            let letters = text
                .as_ref()
                .map(|text| pattern::letters(text, cells.len(), &format!("the `{key}` of {owner}")));
            letters.transpose().map_err(|error| (key, error))
        });
        let (front, back) = (front?, back?);

        let rotate = piece.rotate.unwrap_or(self.rotate);
        let is_turned_over = rotate && lattice == Lattice::Sphere && balls::is_flat(&cells);
        let flips = is_turned_over || piece.flip.or(self.flip).unwrap_or(rotate && !lattice.is_solid());
        let mut kind = Kind {
            name: piece.name.clone(),
            letters,
            orientations: Vec::new(),
            faces: Vec::new(),
            rotates: rotate,
            flips,
            count,
            cost: piece.cost,
            apart: apart.filter(|_| count.1 > 1),
            colour: piece.colour,
            choice: None,
        };
        let twists = if self.dialect.twists && lattice == Lattice::Sphere {
            balls::twisted(&cells).collect()
        } else {
            Vec::new()
        };
        let turns = lattice.motions(rotate, false).count();
        for cells in std::iter::once(&cells).chain(&twists) {
            for (index, motion) in lattice.motions(rotate, flips).enumerate() {
                let face = back.as_ref().filter(|_| index >= turns).or(front.as_ref());
                let moved = cells.iter().map(|&cell| lattice.apply(motion, cell));
                let corners = brick.map(|_| <[Cell; 2]>::from(bounding_box(moved.clone())));
                kind.add_orientation(lattice, corners.map_or_else(|| moved.collect(), Vec::from), face);
            }
        }
        for shape in kind.orientations.iter_mut().filter(|_| brick.is_some()) {
            let (low, high) = bounding_box(shape.iter().copied());
            *shape = Brick::sized(high.minus(low).axes().map(|extent| extent as u32 + 1)).cells().collect();
        }
        Ok(kind)
    }
}
