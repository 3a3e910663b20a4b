//! The tables as tries.
//!
//! The variables are put in a fixed order, and each table's rows then form a trie. A node has a mask of the values that can come
//! next. So the values of a variable that suit all its tables are the AND of their masks, and one step moves each table to a child.

use std::collections::BinaryHeap;
use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::tables::{Table, Tables};
use crate::sort;

/// A node's child for a value is at `first` plus that value, modulo 2^32. A leaf has the rows from `first` to `mask` instead.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub mask: u64,
    pub first: u32,
}

impl Node {
    #[inline(always)]
    pub fn child(self, value: u32) -> u32 {
        self.first.wrapping_add(value)
    }
}

/// One decision on the way to a solution: a variable's value or, once a table has all of those, one of the rows of its leaf.
pub(super) struct Level {
    pub table: usize,
    pub is_leaf: bool,
    /// A search keeps a *cursor* for each depth of each trie. These are the ones that the decision reads, and it sets the next after each.
    pub cursors: Vec<usize>,
    /// The table of each of those.
    pub tables: Vec<usize>,
}

pub(super) struct Trie {
    /// Its nodes that are no leaves. The root is the first, and the leaves follow the last.
    pub inner: Range<usize>,
    pub rows: Range<usize>,
    /// The places of the table's variables, in order.
    places: Vec<usize>,
}

pub(super) struct Tries {
    pub tables: Tables,
    pub tries: Vec<Trie>,
    pub nodes: Vec<Node>,
    /// The rows of all tries, in the order of their leaves: each one's table, and its place there.
    pub rows: Vec<(u32, u32)>,
    pub levels: Vec<Level>,
    /// Each cursor at its trie's root.
    pub cursors: Vec<u32>,
}

/// The tables in order, each with the variables that it is the first to have.
///
/// Early pruning matters most. So the next table is the one whose open variables lie in the tightest other tables, which are those
/// with the fewest rows expected to fit. On a square grid that goes row by row, and takes half the steps of rows and columns in turn.
fn order(tables: &Tables) -> Vec<(usize, Vec<u32>)> {
    let mut is_set = vec![false; tables.sizes.len()];
    let mut log_rows = Vec::from_iter(tables.tables.iter().map(|table| (table.options.len() as f64).log2()));
    let looseness = |log_rows: &[f64], variable: u32, table: usize| {
        let others = tables.uses[variable as usize].iter().filter(|own| own.0 as usize != table);
        others.map(|own| log_rows[own.0 as usize]).fold(32.0, f64::min)
    };
    let key = |log_rows: &[f64], is_set: &[bool], table: usize| {
        let open = tables.tables[table].variables.iter().filter(|&&variable| !is_set[variable as usize]);
        let (count, sum) = open
            .fold((0.0, 0.0), |own, &variable| (own.0 + 1.0, own.1 + looseness(log_rows, variable, table)));
        let mean = if count > 0.0 { sum / count + OWN_SHARE * log_rows[table] } else { f64::MIN };
        ((-1024.0 * mean) as i64, !table)
    };
    let mut queue = BinaryHeap::from_iter((0..log_rows.len()).map(|table| key(&log_rows, &is_set, table)));
    let (mut order, mut is_done) = (Vec::new(), vec![false; log_rows.len()]);
    while let Some(popped) = queue.pop() {
        let table = !popped.1;
        if is_done[table] {
            continue;
        } else if key(&log_rows, &is_set, table) < popped {
            queue.push(key(&log_rows, &is_set, table));
            continue;
        }
        is_done[table] = true;
        let mut variables = tables.tables[table].variables.clone();
        variables.retain(|&variable| !std::mem::replace(&mut is_set[variable as usize], true));
        sort::by(&mut variables, |&a, &b| {
            looseness(&log_rows, a, table).total_cmp(&looseness(&log_rows, b, table))
        });
        let mut crossing = Vec::new();
        for &variable in &variables {
            for &(other, _) in &tables.uses[variable as usize] {
                log_rows[other as usize] -= (tables.sizes[variable as usize] as f64).log2();
                crossing.push(other as usize);
            }
        }
        let open = crossing
            .iter()
            .flat_map(|&other| &tables.tables[other].variables)
            .filter(|&&own| !is_set[own as usize]);
        let near = open
            .flat_map(|&variable| tables.uses[variable as usize].iter().take(MOST_NEAR))
            .map(|own| own.0 as usize);
        queue.extend(near.chain(crossing.iter().copied()).map(|other| key(&log_rows, &is_set, other)));
        order.push((table, variables));
    }
    order
}

/// The weight of a table's own tightness in the order, against that of the tables which it crosses.
const OWN_SHARE: f64 = 0.5;
/// The tables of one variable whose places in the order are reconsidered at once. It keeps ordering quick where a variable has thousands.
const MOST_NEAR: usize = 8;

impl Tries {
    pub fn new(tables: Tables) -> Self {
        let order = order(&tables);
        let mut ranks = vec![0; tables.sizes.len()];
        order
            .iter()
            .flat_map(|table| &table.1)
            .enumerate()
            .for_each(|(rank, &own)| ranks[own as usize] = rank);
        let (mut tries, mut nodes, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let (mut cursors, mut next_cursors, mut levels) = (Vec::new(), Vec::new(), Vec::new());
        for (number, table) in (0..).zip(&tables.tables) {
            let mut places = Vec::from_iter(0..table.variables.len());
            sort::by_key(&mut places, |&place| ranks[table.variables[place] as usize]);
            let (first_node, first_row) = (nodes.len(), rows.len());
            next_cursors.push(cursors.len());
            cursors.resize(cursors.len() + places.len() + 1, first_node as u32);
            let (own_rows, first_leaf) = add_trie(table, &places, first_row, &mut nodes);
            rows.extend(own_rows.into_iter().map(|row| (number, row)));
            tries.push(Trie { inner: first_node..first_leaf, rows: first_row..rows.len(), places });
        }
        for (table, variables) in order {
            for variable in variables {
                let crossing =
                    Vec::from_iter(tables.uses[variable as usize].iter().map(|own| own.0 as usize));
                let cursors = Vec::from_iter(crossing.iter().map(|&own| next_cursors[own]));
                crossing.iter().for_each(|&own| next_cursors[own] += 1);
                levels.push(Level { table, cursors, tables: crossing, is_leaf: false });
            }
            levels.push(Level {
                table,
                cursors: vec![next_cursors[table]],
                tables: vec![table],
                is_leaf: true,
            });
        }
        Self { tables, tries, nodes, rows, levels, cursors }
    }

    pub fn option(&self, row: usize) -> u32 {
        let (table, row) = self.rows[row];
        self.tables.tables[table as usize].options[row as usize]
    }

    /// For each node, the logarithm of the rows under it; 0 at a leaf.
    pub fn log_rows(&self) -> Vec<f32> {
        let mut rows = vec![0u32; self.nodes.len()];
        for &(table, row) in &self.rows {
            let (trie, values) =
                (&self.tries[table as usize], self.tables.tables[table as usize].row(row as usize));
            trie.places.iter().fold(trie.inner.start, |at, &place| {
                rows[at] += 1;
                self.nodes[at].child(values[place].into()) as usize
            });
        }
        rows.into_iter().map(|rows| (rows.max(1) as f32).ln()).collect()
    }

    /// Sets the masks of a table's nodes to the paths of the rows that are not `dead`.
    pub fn prune(&self, table: usize, nodes: &mut [Node], dead: &FixedBitSet) {
        let trie = &self.tries[table];
        nodes[trie.inner.clone()].iter_mut().for_each(|node| node.mask = 0);
        for row in trie.rows.clone().filter(|&row| !dead[row]) {
            let values = self.tables.tables[table].row(self.rows[row].1 as usize);
            trie.places.iter().fold(trie.inner.start, |at, &place| {
                nodes[at].mask |= 1 << values[place];
                nodes[at].child(values[place].into()) as usize
            });
        }
    }
}

/// Adds the nodes of a table whose variables come in the order of these places. Returns its rows in the order of the leaves,
/// and the first leaf.
fn add_trie(
    table: &Table,
    places: &[usize],
    mut first_row: usize,
    nodes: &mut Vec<Node>,
) -> (Vec<u32>, usize) {
    let rows = table.sorted(places);
    let mut layer = vec![(nodes.len() as u32, &rows[..])];
    nodes.push(Node::default());
    for &place in places {
        let value = |row: &u32| u32::from(table.row(*row as usize)[place]);
        for (at, rows) in std::mem::take(&mut layer) {
            let (least, most) = (value(&rows[0]), value(&rows[rows.len() - 1]));
            let mask = rows.iter().fold(0, |mask, row| mask | 1 << value(row));
            let node = Node { mask, first: (nodes.len() as u32).wrapping_sub(least) };
            nodes[at as usize] = node;
            nodes.resize(node.child(most) as usize + 1, Node::default());
            layer.extend(
                rows.chunk_by(|a, b| value(a) == value(b)).map(|rows| (node.child(value(&rows[0])), rows)),
            );
        }
    }
    let first_leaf = layer[0].0 as usize;
    for (at, rows) in layer {
        nodes[at as usize] = Node { mask: (first_row + rows.len()) as u64, first: first_row as u32 };
        first_row += rows.len();
    }
    (rows, first_leaf)
}
