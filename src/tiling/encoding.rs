//! From a layout to a model, and what each option of that means.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::area::{self, Stock};
use super::boxes::{Boxes, Packing, Unbuilt, coded};
use super::constraints::Constraints;
use super::kind::Placer;
use super::layout::{Layout, numbered, too_many};
use super::orbits::Orbits;
use super::piece::ANY;
use super::quotas::Quotas;
use crate::error::Result;
use crate::geometry::{Brick, Cell, Lattice, bounding_box};
use crate::limits;
use crate::model::matrix::{Entry, Item};
use crate::model::{Model, ModelBuilder, Recipe, Solution};
use crate::sort;
use crate::tuning::Tuning;

/// The model, and what its options mean. Item `i` is free cell `i`; items that count copies follow, and then those of any quotas and constraints.
/// With `symmetry`, all that holds of a model that is not kept, and [`Self::orbits`] leads from its numbers to those of the real one.
///
/// Checkpoints and job folders go by these numbers, so a change of order needs a migration.
#[derive(Debug)]
pub(super) struct Encoding {
    pub layout: Arc<Layout>,
    pub model: Model,
    /// In the order of their options.
    pub blocks: Vec<Block>,
    /// By option, the number of its first cell.
    anchors: Vec<u32>,
    /// If the free cells and all pieces are rectangles or bricks.
    pub boxes: Option<Boxes>,
    pub orbits: Option<Orbits>,
}

/// The placements of one orientation, in the order of their first cells' numbers.
#[derive(Debug)]
pub(super) struct Block {
    /// A kind of piece or, one past the last, the empty cell.
    pub stock: usize,
    pub shape: Vec<Cell>,
    pub options: Range<u32>,
}

impl Encoding {
    /// The numbers of the cells that an option of a block covers, in the order of its shape.
    pub fn cells(&self, block: &Block, option: u32) -> impl Iterator<Item = u32> {
        (0..block.shape.len()).map(move |index| self.cell(block, option, index))
    }

    /// The number of the cell at an index of the option's shape.
    pub fn cell(&self, block: &Block, option: u32, index: usize) -> u32 {
        let free = &self.layout.free;
        let offset = free.lattice.offset(free.cell(self.anchor(option)));
        free.number(block.shape[index].plus(offset)).expect("a placement lies on free cells")
    }

    /// The cell that an item of the model is. With `symmetry`, the item stands for that cell's images too.
    pub fn item_cell(&self, item: usize) -> Option<Cell> {
        let number = self.orbits.as_ref().map_or(item, |orbits| orbits.items[item]);
        (number < self.layout.free.len()).then(|| self.layout.free.cell(number as u32))
    }

    /// The number of an option's block.
    pub fn block_of(&self, option: u32) -> usize {
        self.blocks.partition_point(|block| block.options.end <= option)
    }

    pub fn anchor(&self, option: u32) -> u32 {
        self.anchors[option as usize]
    }

    /// The option that puts a stock's normalised shape with its first cell on a free cell.
    pub fn option(&self, stock: usize, shape: &[Cell], anchor: Cell) -> Option<u32> {
        let own = &self.blocks[self.blocks.partition_point(|block| block.stock < stock)..];
        let block = own.iter().take_while(|block| block.stock == stock).find(|block| block.shape == shape)?;
        self.option_at(block, anchor)
    }

    /// The option of a block that has its first cell on a free cell.
    pub fn option_at(&self, block: &Block, anchor: Cell) -> Option<u32> {
        let anchors = &self.anchors[block.options.start as usize..block.options.end as usize];
        Some(block.options.start + anchors.binary_search(&self.layout.free.number(anchor)?).ok()? as u32)
    }

    /// The options of the blocks that a solution stands for, ascending.
    pub fn placements<'s>(&self, solution: &'s Solution) -> Cow<'s, [usize]> {
        let Some(orbits) = &self.orbits else { return solution.options().into() };
        let members = solution.options().iter().flat_map(|&option| &orbits.members[option]);
        Solution::new(members.copied()).options().to_vec().into()
    }

    /// The model's options that stand for these options of the blocks.
    pub fn options(&self, placements: &[usize]) -> Solution {
        match &self.orbits {
            None => Solution::new(placements.iter().map(|&placement| placement as u32)),
            Some(orbits) => {
                Solution::new(sort::set_of(placements.iter().filter_map(|&own| orbits.options[own])))
            }
        }
    }

    /// A packing of its boxes as a solution of the model.
    pub fn packed(&self, packing: Packing) -> Solution {
        let Layout { free, kinds, oversized, .. } = &*self.layout;
        let Some(boxes) = self.boxes.as_ref().filter(|_| oversized.is_none()) else {
            return coded(packing);
        };
        let (mut options, mut is_empty) = (Vec::new(), self.layout.optional.clone());
        for (kind, brick) in packing {
            let brick = Brick { at: brick.at.plus(boxes.board.at), ..brick };
            let own = &self.blocks[self.blocks.partition_point(|block| block.stock < kind)..];
            let block = own.iter().find(|block| size(&block.shape) == brick.size);
            options.push(
                block.and_then(|block| self.option_at(block, brick.at)).expect("the brick lies on the board"),
            );
            brick
                .cells()
                .take_while(|_| boxes.gaps)
                .filter_map(|cell| free.number(cell))
                .for_each(|cell| is_empty.remove(cell as usize));
        }
        let gaps = self.blocks[self.blocks.partition_point(|block| block.stock < kinds.len())].options.start;
        Solution::new(options.into_iter().chain(is_empty.ones().map(|cell| gaps + cell as u32)))
    }

    /// Large bricks make a huge model, which their own searches do not need. So that is built only when it is read.
    pub fn new(layout: Layout, tuning: &Tuning) -> Result<Self> {
        let layout = Arc::new(layout);
        if let Some(boxes) = layout.oversized.clone() {
            let model = Model::deferred(0, Unbuilt(boxes.clone()));
            return Ok(Self {
                layout,
                model,
                blocks: Vec::new(),
                anchors: Vec::new(),
                boxes: Some(boxes),
                orbits: None,
            });
        }
        let placed_cost = layout.placed_cost();
        let boxes = layout
            .plain_box()
            .and_then(|board| Boxes::new(&layout.puzzle, board, layout.most_gaps() > 0, &layout.remaining()));
        let boxes =
            boxes.map(|boxes| Boxes { fixed_cost: boxes.fixed_cost + i128::from(placed_cost), ..boxes });
        let fits = |shape: &[Cell], at: Cell, covered: &mut Vec<u32>| match &boxes {
            Some(boxes) => boxes.board.contains(Brick { at, size: size(shape) }),
            None => layout.free.fits(shape, at, covered),
        };
        check_size(&layout, fits)?;
        // A deferred model cannot be refused, so it must be well within the limits.
        let costs = Vec::from_iter(layout.kinds.iter().map(|kind| kind.cost).chain([layout.puzzle.gap_cost]));
        let most_cost = costs.iter().map(|cost| cost.unsigned_abs()).max().unwrap_or(0);
        let is_safe = most_cost <= limits::TOTAL_COST as u64 / (layout.puzzle.board.cells.len() as u64 + 1);
        if let Some([options, entries]) = boxes.as_ref().filter(|_| is_safe).map(Boxes::model_size)
            && (tuning.tiling.least_deferred_entries as u128..=limits::ENTRIES as u128).contains(&entries)
            && options <= limits::OPTIONS as u128
        {
            let (blocks, anchors) =
                place(&layout, |_, _, shape, anchor| Ok(fits(shape, anchor, &mut Vec::new())))?;
            let costs = blocks.iter().map(|block| (block.options.end, costs[block.stock])).collect();
            let model =
                Model::deferred(8 * (entries + options) as u64, Deferred { layout: layout.clone(), costs });
            return Ok(Self { layout, model, blocks, anchors, boxes, orbits: None });
        }
        let (model, blocks, anchors) = build(&layout)?;
        let plain = Self { layout, model, blocks, anchors, boxes, orbits: None };
        if plain.layout.symmetry.is_empty() {
            return Ok(plain);
        }
        let mut placements = Vec::new();
        for block in &plain.blocks {
            for option in block.options.clone() {
                let mut cells = Vec::from_iter(plain.cells(block, option));
                cells.sort_unstable();
                placements.push((block.stock, cells));
            }
        }
        let (orbits, model) = Orbits::new(&plain.layout, &plain.model, &placements)?;
        Ok(Self { model, orbits: Some(orbits), ..plain })
    }
}

/// The sides of a normalised brick.
fn size(shape: &[Cell]) -> [u32; 3] {
    shape[shape.len() - 1].minus(shape[0]).axes().map(|extent| extent as u32 + 1)
}

struct Deferred {
    layout: Arc<Layout>,
    /// For each block, the end of its options and their cost.
    costs: Vec<(u32, i64)>,
}

impl Recipe for Deferred {
    fn build(&self) -> Model {
        build(&self.layout).expect("its size and its costs are within the limits").0
    }

    fn total_cost(&self, solution: &Solution) -> i64 {
        let block =
            |option: usize| self.costs.get(self.costs.partition_point(|block| block.0 as usize <= option));
        let costs = solution.options().iter().filter_map(|&option| block(option)).map(|block| block.1);
        costs.fold(self.layout.placed_cost(), i64::saturating_add)
    }
}

/// The blocks and the anchors. `fits` is asked of each stock, orientation, its shape and first cell, in the order of the options.
fn place(
    layout: &Layout,
    mut fits: impl FnMut(usize, usize, &[Cell], Cell) -> Result<bool>,
) -> Result<(Vec<Block>, Vec<u32>)> {
    let gaps = [0, 1].map(|z| vec![Cell::new(0, 0, z)]);
    let gaps = &gaps[..if layout.lattice() == Lattice::Triangle { 2 } else { 1 }];
    let stocks = layout.kinds.iter().map(|kind| &kind.orientations[..]).chain([gaps]);
    let (mut blocks, mut anchors) = (Vec::new(), Vec::new());
    let (free, board) = (&layout.free, bounding_box(layout.free.cells()));
    for (stock, shapes) in stocks.enumerate() {
        for (orientation, shape) in shapes.iter().enumerate() {
            let first = anchors.len() as u32;
            // A large piece sticks out of the board's box nearly everywhere, and that is quick to see.
            let own = bounding_box(shape.iter().copied());
            let [least, most] = [board.0.minus(own.0), board.1.minus(own.1)].map(Cell::axes);
            let is_within = |anchor: Cell| {
                let offset = free.lattice.offset(anchor).axes();
                !free.seams.is_plain()
                    || (0..3).all(|axis| (least[axis]..=most[axis]).contains(&offset[axis]))
            };
            for (number, anchor) in layout.free.cells().enumerate() {
                if (stock < layout.kinds.len() || layout.optional[number])
                    && is_within(anchor)
                    && fits(stock, orientation, shape, anchor)?
                {
                    anchors.push(number as u32);
                }
            }
            blocks.push(Block { stock, shape: shape.clone(), options: first..anchors.len() as u32 });
        }
    }
    Ok((blocks, anchors))
}

fn build(layout: &Layout) -> Result<(Model, Vec<Block>, Vec<u32>)> {
    let free = &layout.free;
    let mut builder = ModelBuilder::new();
    for cell in free.cells() {
        builder.primary(layout.lattice().show(cell).replace(' ', ""))?;
    }
    let declare = |(stock, bounds): (usize, Option<Item>)| {
        let name = layout.kinds.get(stock).map_or("gaps".into(), |kind| format!("piece={}", kind.name));
        bounds.map(|item| builder.declare(&name, item)).transpose()
    };
    let overlap = layout.puzzle.overlap;
    let counters = if overlap {
        let counter = |(lo, hi)| ((lo, hi) != (0, ANY)).then_some(Item::Primary { lo, hi });
        layout.remaining().into_iter().map(counter).chain([None]).collect()
    } else {
        counters(&layout.stocks(), free.len(), layout.optional.count_ones(..))
    };
    let counters: Vec<Option<u32>> = counters.into_iter().enumerate().map(declare).collect::<Result<_>>()?;
    let mut quotas = Quotas::declare(layout, &mut builder)?;
    let mut constraints =
        Constraints::declare(&layout.puzzle, &layout.kinds, &layout.placed, free, &mut builder)?;
    let mut placer = Placer::new(&layout.puzzle, free);
    let mut entries = Vec::new();
    // Where pieces overlap, the placements that the board has already, and the number of others on each cell.
    let placed = layout.placed.iter().filter(|_| overlap);
    let placed = HashSet::from_iter(placed.map(|(kind, cells)| numbered(free, *kind, cells)));
    let mut covers = vec![0; if overlap { free.len() } else { 0 }];
    let (blocks, anchors) = place(layout, |stock, orientation, shape, anchor| {
        let kind = layout.kinds.get(stock);
        let fits = match kind {
            Some(kind) => placer.is_new_fit(stock, kind, (orientation, anchor)),
            None => free.fits(shape, anchor, &mut placer.covered),
        };
        if !fits
            || !placed.is_empty() && placed.contains(&(stock, sort::set_of(placer.covered.iter().copied())))
        {
            return Ok(false);
        }
        entries.clear();
        entries.extend(placer.covered.iter().copied().chain(counters[stock]).map(Entry::once));
        if !quotas.extend(&mut entries, stock, &placer.covered)
            || kind.is_some() && !constraints.extend(&mut entries, stock, &placer.covered, &mut builder)?
        {
            return Ok(false);
        }
        if overlap && kind.is_some() {
            placer.covered.iter().for_each(|&cell| covers[cell as usize] += 1);
        } else if overlap {
            // An empty cell takes all the room of its item, so that no piece lies there.
            entries[0].mark = covers[entries[0].item()].max(1);
        }
        let option = builder.push(&entries)?;
        builder.set_cost(option, layout.cost(stock)).map(|()| true)
    })?;
    for (cell, covers) in covers.into_iter().enumerate() {
        builder
            .redeclare(cell as u32, Item::Primary { lo: (!layout.covered[cell]).into(), hi: covers.max(1) });
    }
    constraints.finish(&mut builder);
    builder.set_fixed_cost(layout.placed_cost());
    Ok((builder.build()?, blocks, anchors))
}

/// Refuses a model that would pass the limits, before memory is spent on it.
fn check_size(layout: &Layout, fits: impl Fn(&[Cell], Cell, &mut Vec<u32>) -> bool) -> Result<()> {
    // Besides its cells, a placement has an entry for its count and one for each of its groups.
    let mut extras = vec![1; layout.kinds.len()];
    layout.groups.iter().flat_map(|group| &group.kinds).for_each(|&kind| extras[kind] += 1);
    let shapes = || {
        let kinds = layout.kinds.iter().zip(&extras);
        kinds
            .flat_map(|(kind, extra)| kind.orientations.iter().map(move |shape| (shape, shape.len() + extra)))
    };
    let cells = layout.free.len();
    let mut spare = (limits::OPTIONS, limits::ENTRIES);
    if shapes().count() * cells > spare.0 || shapes().map(|shape| shape.1 * cells).sum::<usize>() > spare.1 {
        let mut covered = Vec::new();
        for (shape, length) in shapes() {
            for _ in layout.free.cells().filter(|&anchor| fits(shape, anchor, &mut covered)) {
                let Some(options) = spare.0.checked_sub(1) else {
                    return Err(too_many("placements", limits::OPTIONS));
                };
                let Some(entries) = spare.1.checked_sub(length) else {
                    return Err(too_many("cells in its placements", limits::ENTRIES));
                };
                spare = (options, entries);
            }
        }
    }
    Ok(())
}

/// For each stock, the item that counts its copies, unless no count could break its bounds.
fn counters(stocks: &[Stock], area: usize, optional: usize) -> Vec<Option<Item>> {
    let narrowed =
        if area::covers(stocks, area) { area::narrowed(stocks, area as u64) } else { stocks.to_vec() };
    let in_use = stocks.iter().filter(|stock| stock.hi > 0).count();
    let counter = |(index, (given, narrow)): (usize, (&Stock, Stock))| {
        let is_gap = index + 1 == stocks.len();
        let is_free =
            given.lo == 0 && given.hi >= if is_gap { optional as u64 } else { area as u64 / given.size };
        // A forced count prunes the search, unless it is the only one and so follows from the area.
        let needless = if narrow.lo == narrow.hi {
            in_use == 1 && narrow.lo * narrow.size == area as u64 && given.hi > 0 || is_gap && optional == 0
        } else {
            is_free
        };
        (!needless).then_some(Item::Primary { lo: narrow.lo as u32, hi: narrow.hi as u32 })
    };
    stocks.iter().zip(narrowed).enumerate().map(counter).collect()
}
