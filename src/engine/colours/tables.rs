//! A problem as tables of colours.
//!
//! That needs every option to have one primary item, which is exact. Such an item's options are a *table*. A *variable* is a secondary item
//! that always has a colour, and that each table has in all of its options or in none. Other secondary items are *side items*.
//!
//! ```text
//! across  x:c y:a z:t  cat        a table over the variables x, y and z
//! across  x:d y:o z:g  dog        `cat` and `dog` are side items, which keep a word from being used twice
//! ```

use crate::model::matrix::{Entry, Item, Matrix};

/// A variable's values are the bits of a word.
const MOST_VALUES: usize = 64;
/// The mean number of options in a table from which branching on colours wins. With fewer, a branch on a table is as narrow.
const LONG: usize = 64;

/// Its rows are sorted, so that those which a value leaves lie close together.
#[derive(Clone)]
pub(super) struct Table {
    pub options: Vec<u32>,
    pub variables: Vec<u32>,
    /// For each option in turn, its value of each variable.
    values: Vec<u8>,
}

impl Table {
    /// The values of the option at a place in the table.
    pub fn row(&self, row: usize) -> &[u8] {
        &self.values[row * self.variables.len()..][..self.variables.len()]
    }

    /// Its rows, sorted by their values at these places.
    pub fn sorted(&self, places: &[usize]) -> Vec<u32> {
        let mut rows = Vec::from_iter(0..self.options.len() as u32);
        let mut buckets = vec![Vec::new(); MOST_VALUES];
        for &place in places.iter().rev() {
            rows.drain(..).for_each(|row| buckets[self.row(row as usize)[place] as usize].push(row));
            buckets.iter_mut().for_each(|bucket| rows.append(bucket));
        }
        rows
    }

    fn reordered(&self, rows: &[u32]) -> Self {
        Self {
            options: rows.iter().map(|&row| self.options[row as usize]).collect(),
            variables: self.variables.clone(),
            values: rows.iter().flat_map(|&row| self.row(row as usize)).copied().collect(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Tables {
    pub tables: Vec<Table>,
    /// For each variable, its tables, each with the variable's place there.
    pub uses: Vec<Vec<(u32, u32)>>,
    /// For each variable, the number of its values.
    pub sizes: Vec<usize>,
    /// Each option's entries of side items.
    pub sides: Matrix,
}

/// For each exact item in turn, its options; `None` unless those share out all options and primary items.
fn partition(matrix: &Matrix) -> Option<Vec<Vec<u32>>> {
    matrix.items.iter().all(|&item| item == Item::EXACT || !item.is_primary()).then_some(())?;
    matrix.items.contains(&Item::Secondary).then_some(())?;
    let mut columns = vec![Vec::new(); matrix.items.len()];
    for (option, entries) in (0..).zip(matrix.options()) {
        let mut primary = entries.iter().filter(|&&entry| matrix.is_primary(entry));
        let (Some(entry), None) = (primary.next(), primary.next()) else { return None };
        columns[entry.item()].push(option);
    }
    columns.retain(|column| !column.is_empty());
    (!columns.is_empty()).then_some(columns)
}

/// For each item, its colours if it is a variable, and else none.
fn variables(matrix: &Matrix, tables: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let mut is_variable = vec![true; matrix.items.len()];
    let (mut colours, mut uses) = (vec![Vec::new(); is_variable.len()], vec![0; is_variable.len()]);
    for table in tables {
        let entries = || table.iter().flat_map(|&option| matrix.option(option));
        for &entry in entries() {
            let own = &mut colours[entry.item()];
            uses[entry.item()] += 1;
            is_variable[entry.item()] &= matrix.is_coloured(entry) && own.len() <= MOST_VALUES;
            if is_variable[entry.item()] && !own.contains(&entry.mark) {
                own.push(entry.mark);
            }
        }
        for entry in entries() {
            is_variable[entry.item()] &= [0, table.len()].contains(&std::mem::take(&mut uses[entry.item()]));
        }
    }
    let kept = |(colours, is_variable): (Vec<u32>, bool)| {
        if is_variable && colours.len() <= MOST_VALUES { colours } else { Vec::new() }
    };
    colours.into_iter().zip(is_variable).map(kept).collect()
}

/// Whether the problem is long tables whose entries are mostly of variables.
pub(super) fn are_long(matrix: &Matrix) -> bool {
    let Some(tables) = partition(matrix).filter(|tables| LONG * tables.len() <= matrix.option_count()) else {
        return false;
    };
    let colours = variables(matrix, &tables);
    2 * matrix.entries().iter().filter(|entry| !colours[entry.item()].is_empty()).count()
        >= matrix.entries().len()
}

impl Tables {
    /// The matrix must be a residual one.
    pub fn new(matrix: &Matrix) -> Option<Self> {
        let partition = partition(matrix)?;
        let colours = variables(matrix, &partition);
        let (mut numbers, mut sizes) = (Vec::new(), Vec::new());
        for colours in &colours {
            numbers.push(sizes.len() as u32);
            sizes.extend((!colours.is_empty()).then_some(colours.len()));
        }
        let is_variable = |entry: &&Entry| !colours[entry.item()].is_empty();
        let (mut uses, mut tables) = (vec![Vec::new(); sizes.len()], Vec::new());
        let mut places = vec![0; colours.len()];
        for options in partition {
            let mut variables = Vec::new();
            for entry in matrix.option(options[0]).iter().filter(is_variable) {
                places[entry.item()] = variables.len();
                uses[numbers[entry.item()] as usize].push((tables.len() as u32, variables.len() as u32));
                variables.push(numbers[entry.item()]);
            }
            let mut values = vec![0; options.len() * variables.len()];
            for (row, &option) in options.iter().enumerate() {
                for entry in matrix.option(option).iter().filter(is_variable) {
                    let value = colours[entry.item()].iter().position(|&colour| colour == entry.mark);
                    values[row * variables.len() + places[entry.item()]] =
                        value.expect("all were listed") as u8;
                }
            }
            let table = Table { options, variables, values };
            tables.push(table.reordered(&table.sorted(&Vec::from_iter(0..table.variables.len()))));
        }
        let mut sides = Matrix::new(matrix.items.clone());
        for option in matrix.options() {
            sides.push(
                option.iter().filter(|entry| !matrix.is_primary(**entry) && !is_variable(entry)).copied(),
            );
        }
        Some(Self { tables, uses, sizes, sides })
    }
}

/// The positions of the bits that are set, lowest first.
pub(super) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
