//! Puzzle files, in TOML.

use toml::de::{DeTable, DeValue};

use super::fields::{Field, Table};
use super::text::decode;
use super::{drawing, shape, toml_syntax};
use crate::error::{Error, Result, quoted};
use crate::geometry::Lattice;
use crate::tiling::{Board, Piece, Puzzle, placed_copies};

/// The newest format of puzzle file that this release reads.
pub(crate) const VERSION: i64 = 1;

const TOP_KEYS: &[&str] = &[
    "name",
    "lattice",
    "board",
    "labels",
    "pieces",
    "piece",
    "gaps",
    "gap_cost",
    "rotate",
    "flip",
    "wrap",
    "pattern",
    "apart",
    "spacing",
    "rules",
    "row_totals",
    "column_totals",
    "group",
    "overlap",
    "symmetry",
    "leave",
    "version",
];
const PIECE_KEYS: &[&str] = &[
    "name", "shape", "cells", "count", "rotate", "flip", "letter", "cost", "pattern", "back", "apart",
    "colour",
];
const GROUP_KEYS: &[&str] = &["pieces", "count"];

impl Puzzle {
    /// Reads a puzzle file.
    ///
    /// ```
    /// let puzzle = polycover::Puzzle::from_toml("board = '2x3'\npieces = 'L3:2'")?;
    /// assert_eq!(puzzle.tiler()?.solver().count()?, 2);
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn from_toml(text: impl AsRef<[u8]>) -> Result<Self> {
        parse(&decode(text.as_ref())?, None)
    }
}

/// Whether some line gives a value to a key of a puzzle, which marks a text as meant for a puzzle.
pub(super) fn has_known_key(text: &str) -> bool {
    let keys = text.lines().filter_map(|line| line.split_once('='));
    let mut keys =
        keys.filter(|(_, value)| value.trim_start().starts_with(['"', '\'', '[']) || value.starts_with(' '));
    keys.any(|(key, _)| [TOP_KEYS, PIECE_KEYS].concat().contains(&key.trim().trim_matches(['"', '\''])))
}

/// `leave` has the labels that replace those of the key `leave`.
pub(super) fn parse(text: &str, leave: Option<&[String]>) -> Result<Puzzle> {
    let (puzzle, own) = read(text, true)?;
    let puzzle = match leave {
        Some(labels) => labels.iter().try_fold(puzzle, |puzzle, label| puzzle.leave(label)),
        None => own.into_iter().try_fold(puzzle, |puzzle, (label, span)| {
            puzzle.leave(&label).map_err(|error| error.at(text, span))
        }),
    }?;
    // The cells that are left out decide which motions the board has.
    puzzle.check_symmetry().map_err(|error| {
        let place = DeTable::parse(text).ok().and_then(|top| Some(top.get_ref().get("symmetry")?.span()));
        error.at(text, place.unwrap_or(0..0))
    })?;
    Ok(puzzle)
}

/// A label of the key `leave`, and its place in the text.
type Label = (String, std::ops::Range<usize>);

/// The puzzle with all its cells, and the labels to leave. Unless it must be whole, it may have no pieces, or pieces that
/// do not go with its board.
pub(crate) fn read(text: &str, must_be_whole: bool) -> Result<(Puzzle, Vec<Label>)> {
    let document = toml_syntax::parse(text)?;
    let top = Table { text, entries: document.get_ref() };
    if let Some(version) = top.get("version")
        && version.integer()? != VERSION
    {
        return Err(version.fault(format!("this release reads puzzle files of version {VERSION} only")));
    }
    top.check_keys(TOP_KEYS, PIECE_KEYS, "in a [[piece]] table")?;

    let tables = top.get("piece").map(|pieces| pieces.tables("piece")).transpose()?.unwrap_or_default();
    for (_, table) in &tables {
        table.check_keys(PIECE_KEYS, TOP_KEYS, "above the first [[piece]]")?;
    }
    let groups = top.get("group").map(|groups| groups.tables("group")).transpose()?.unwrap_or_default();
    for (_, table) in &groups {
        table.check_keys(GROUP_KEYS, TOP_KEYS, "above the first [[group]]")?;
    }

    let drawn = top
        .get("board")
        .ok_or_else(|| Error::input("the puzzle has no `board`, such as `board = \"6x10\"`"))?;
    let lattice = top.get("lattice").map(Field::word).transpose()?;
    let mut board = match drawn.value.get_ref() {
        DeValue::String(_) => drawn.drawing(|text, drawing| drawing::board(text, drawing, lattice))?,
        _ => drawn
            .placed(Board::new(lattice.unwrap_or_default(), drawn.cells(lattice.unwrap_or_default())?))?,
    };
    if let Some(labels) = top.get("labels") {
        board = labels.placed(board.labels(labels.rows()?.into_iter().flat_map(str::split_whitespace)))?;
    }
    if let Some(pattern) = top.get("pattern") {
        board = pattern.placed(board.pattern(&pattern.rows()?.concat()))?;
    }
    let lattice = board.lattice();
    let mut puzzle = Puzzle::new(board);
    puzzle = top.apply("name", Field::string, puzzle, Puzzle::name)?;
    puzzle = top.apply("gaps", Field::boolean, puzzle, Puzzle::gaps)?;
    puzzle = top.apply("gap_cost", Field::cost, puzzle, Puzzle::gap_cost)?;
    puzzle = top.apply("rotate", Field::boolean, puzzle, Puzzle::rotate)?;
    puzzle = top.apply("flip", Field::boolean, puzzle, Puzzle::flip)?;
    puzzle = top.apply("wrap", Field::word, puzzle, Puzzle::wrap)?;
    puzzle = top.apply("apart", Field::word, puzzle, Puzzle::apart)?;
    puzzle = top.apply("spacing", Field::word, puzzle, Puzzle::spacing)?;
    puzzle = top.apply("overlap", Field::boolean, puzzle, Puzzle::overlap)?;
    puzzle = top.apply("row_totals", Field::totals, puzzle, Puzzle::row_totals)?;
    puzzle = top.apply("column_totals", Field::totals, puzzle, Puzzle::column_totals)?;
    puzzle = top.get("symmetry").into_iter().try_fold(puzzle, with_symmetry)?;
    puzzle = groups.iter().try_fold(puzzle, with_group)?;
    puzzle = top.get("rules").into_iter().try_fold(puzzle, with_rules)?;
    puzzle.check_keys().map_err(|(key, error)| error.at(text, top.get(key).unwrap_or(drawn).value.span()))?;

    let leave = top.get("leave").map(labels).transpose()?.unwrap_or_default();
    let mut pieces = Vec::new();
    if let Some(list) = top.get("pieces") {
        if list.array().is_some() {
            return Err(list.fault("built-in pieces are one text, as in `pieces = \"L3:2,O4\"`; a piece of your own begins with `[[piece]]`"));
        }
        pieces.extend(list.placed(Piece::built_in(list.string()?))?.into_iter().map(|piece| (piece, list)));
    }
    for (field, table) in &tables {
        pieces.push((piece(*field, table, lattice)?, *field));
    }
    if !must_be_whole {
        return Ok((puzzle.pieces(pieces.into_iter().map(|piece| piece.0)), leave));
    } else if pieces.is_empty() {
        return Err(Error::input(
            "the puzzle has no pieces: give `pieces = \"pentominoes\"`, say, or a [[piece]] table",
        ));
    }
    let (pieces, places): (Vec<Piece>, Vec<Field>) = pieces.into_iter().unzip();
    let puzzle = puzzle.pieces(pieces);
    let kinds = puzzle.checked_kinds().map_err(|(piece, key, error)| {
        let own =
            places[piece].value.get_ref().as_table().and_then(|entries| Table { text, entries }.get(key));
        error.at(text, own.or(top.get(key)).unwrap_or(places[piece]).value.span())
    })?;
    puzzle.checked_groups().map_err(|(group, error)| {
        let (whole, table) = &groups[group];
        error.at(text, table.get("pieces").unwrap_or(*whole).value.span())
    })?;
    if puzzle.board.has_placed_pieces() {
        placed_copies(&puzzle, &kinds).map_err(|(letter, error)| {
            let at = drawn.value.span().start + text[drawn.value.span()].find(letter).unwrap_or(0);
            error.at(text, at..at + letter.len_utf8())
        })?;
    }
    Ok((puzzle, leave))
}

fn labels(leave: Field) -> Result<Vec<Label>> {
    let labels = leave
        .array()
        .ok_or_else(|| leave.fault("`leave` is a list of labels, such as `[\"Dec\", \"25\"]`"))?;
    let label = |label: Field| match label.value.get_ref() {
        DeValue::Integer(_) => label.integer().map(|number| number.to_string()),
        _ => label.string().map(String::from),
    };
    labels.map(|own| Ok((label(own)?, own.value.span()))).collect()
}

fn with_rules(puzzle: Puzzle, rules: Field) -> Result<Puzzle> {
    let mut rules = rules.array().ok_or_else(|| rules.fault("`rules` is a list, such as `[\"tatami\"]`"))?;
    rules.try_fold(puzzle, |puzzle, rule| match &*rule.string()?.to_ascii_lowercase() {
        "tatami" => Ok(puzzle.tatami(true)),
        "fault-free" => Ok(puzzle.fault_free(true)),
        other => Err(rule.fault(format!("there is no rule {}; use `tatami` or `fault-free`", quoted(other)))),
    })
}

fn with_symmetry(puzzle: Puzzle, names: Field) -> Result<Puzzle> {
    let names = names.array().map_or_else(|| vec![names], Iterator::collect);
    names.into_iter().try_fold(puzzle, |puzzle, name| Ok(puzzle.symmetry(name.word()?)))
}

fn with_group(puzzle: Puzzle, (field, table): &(Field, Table)) -> Result<Puzzle> {
    let required = |key| table.get(key).ok_or_else(|| field.fault(format!("this group has no `{key}`")));
    let (pieces, (lo, hi)) = (required("pieces")?, required("count")?.count()?);
    if pieces.array().is_none() {
        return Err(pieces.fault("a group's `pieces` is a list of names, such as `[\"T4\", \"L4\"]`"));
    }
    Ok(puzzle.group(pieces.rows()?, lo..=hi))
}

fn piece(field: Field, table: &Table, lattice: Lattice) -> Result<Piece> {
    let required = |key| table.get(key).ok_or_else(|| field.fault(format!("this piece has no `{key}`")));
    let name = required("name")?.string()?;
    let mut piece = match (table.get("cells"), table.get("shape")) {
        (Some(cells), Some(_)) => return Err(cells.fault("a piece has `shape` or `cells`, and not both")),
        (Some(cells), None) => Piece::new(name, cells.cells(lattice)?),
        (None, Some(drawn)) if drawn.value.get_ref().is_str() => {
            drawn.drawing(|text, drawing| drawing::piece(text, name.into(), drawing, lattice))?
        }
        _ => Piece::new(name, shape::cells(required("shape")?, lattice)?),
    };
    piece = table.apply("count", Field::count, piece, |piece, (lo, hi)| piece.count(lo..=hi))?;
    piece = table.apply("rotate", Field::boolean, piece, Piece::rotate)?;
    piece = table.apply("flip", Field::boolean, piece, Piece::flip)?;
    piece = table.apply("letter", Field::letter, piece, Piece::letter)?;
    piece = table.apply("pattern", Field::rows, piece, |piece, rows| piece.pattern(&rows.concat()))?;
    piece = table.apply("back", Field::rows, piece, |piece, rows| piece.back(&rows.concat()))?;
    piece = table.apply("apart", Field::word, piece, Piece::apart)?;
    piece = table.apply("colour", Field::colour, piece, Piece::colour)?;
    table.apply("cost", Field::cost, piece, Piece::cost)
}
