//! A linear program: minimise `cost · x`, with each `x` from 0 to 1 and each row's weighted sum within bounds.

/// Variables are the rows' sums and then the columns. A sum's own column is -1 in its row. Each row is scaled so that
/// its largest entry is 1, which lets one tolerance serve for all.
#[derive(Clone)]
pub(crate) struct Program {
    pub(super) rows: usize,
    pub(super) costs: Vec<f64>,
    pub(super) lower: Vec<f64>,
    pub(super) upper: Vec<f64>,
    /// What each row was multiplied by.
    scales: Vec<f64>,
    by_column: Lists,
    by_row: Lists,
}

#[derive(Clone, Default)]
struct Lists {
    starts: Vec<u32>,
    members: Vec<u32>,
    /// By member. Empty if all are 1.
    values: Vec<f64>,
}

impl Lists {
    /// Visits each member of a list with its value, and returns their number.
    #[inline(always)]
    fn for_each(&self, index: usize, mut visit: impl FnMut(usize, f64)) -> usize {
        let span = self.starts[index] as usize..self.starts[index + 1] as usize;
        let members = self.members[span.clone()].iter();
        match self.values.get(span.clone()) {
            Some(values) => members.zip(values).for_each(|(&member, &value)| visit(member as usize, value)),
            None => members.for_each(|&member| visit(member as usize, 1.0)),
        }
        span.len()
    }
}

impl Program {
    /// Each row is its bounds and the cost of its sum; each column is its cost, and its rows with their weights.
    pub fn new<C: Iterator<Item = (u32, u32)>>(
        rows: impl Iterator<Item = ((u32, u32), f64)>,
        columns: impl Iterator<Item = (f64, C)>,
    ) -> Self {
        let (bounds, mut costs): (Vec<(u32, u32)>, Vec<f64>) = rows.unzip();
        let mut by_column = Lists { starts: vec![0], ..Lists::default() };
        let mut heavy = Vec::new();
        for (cost, column) in columns {
            costs.push(cost);
            column.for_each(|(row, weight)| {
                heavy.extend((weight > 1).then_some((by_column.members.len(), f64::from(weight))));
                by_column.members.push(row);
            });
            by_column.starts.push(by_column.members.len() as u32);
        }
        Self::scaled(&bounds, costs, by_column, &heavy)
    }

    /// `heavy` has the places and the weights of the entries that are above 1.
    fn scaled(
        bounds: &[(u32, u32)],
        mut costs: Vec<f64>,
        mut by_column: Lists,
        heavy: &[(usize, f64)],
    ) -> Self {
        let rows = bounds.len();
        let mut scales = vec![1.0f64; rows];
        if !heavy.is_empty() {
            let row = |place: usize| by_column.members[place] as usize;
            heavy
                .iter()
                .for_each(|&(place, weight)| scales[row(place)] = scales[row(place)].min(weight.recip()));
            by_column.values = by_column.members.iter().map(|&row| scales[row as usize]).collect();
            heavy.iter().for_each(|&(place, weight)| by_column.values[place] *= weight);
            costs.iter_mut().zip(&scales).for_each(|(cost, scale)| *cost /= scale);
        }

        // Each start begins at its row's end, and moves down as the row is filled backwards.
        let mut by_row = Lists { starts: vec![0; rows + 1], ..by_column.clone() };
        by_column.members.iter().for_each(|&row| by_row.starts[row as usize] += 1);
        (1..=rows).for_each(|row| by_row.starts[row] += by_row.starts[row - 1]);
        for variable in (rows..costs.len()).rev() {
            by_column.for_each(variable - rows, |row, value| {
                by_row.starts[row] -= 1;
                by_row.members[by_row.starts[row] as usize] = variable as u32;
                by_row.values.get_mut(by_row.starts[row] as usize).into_iter().for_each(|own| *own = value);
            });
        }
        let (lower, upper) = (vec![0.0; costs.len()], vec![1.0; costs.len()]);
        Self { rows, costs, lower, upper, scales, by_column, by_row }.with_rows(bounds.iter().copied())
    }

    /// This program with other bounds on its rows.
    pub fn with_rows(mut self, bounds: impl Iterator<Item = (u32, u32)>) -> Self {
        for (row, (lo, hi)) in bounds.enumerate() {
            (self.lower[row], self.upper[row]) =
                (f64::from(lo) * self.scales[row], f64::from(hi) * self.scales[row]);
        }
        self
    }

    /// A measure of the work in one pass over it.
    pub fn size(&self) -> usize {
        self.by_row.members.len() + self.costs.len()
    }

    /// Duals of the scaled rows as those of the rows that were given.
    pub(super) fn unscaled(&self, duals: impl Iterator<Item = f64>) -> Vec<f64> {
        duals.zip(&self.scales).map(|(dual, scale)| dual * scale).collect()
    }

    /// Calls `visit` with the row and the value of each entry of a variable's column.
    #[inline(always)]
    pub(super) fn for_each_entry(&self, variable: usize, mut visit: impl FnMut(usize, f64)) {
        match variable.checked_sub(self.rows) {
            None => visit(variable, -1.0),
            Some(column) => drop(self.by_column.for_each(column, visit)),
        }
    }

    /// Sets each variable's product with a vector over the rows, and returns the entries read.
    pub(super) fn multiply(&self, vector: &[f64], products: &mut [f64]) -> usize {
        products.fill(0.0);
        let mut read = 0;
        for (row, &value) in vector.iter().enumerate().filter(|(_, value)| value.abs() > 1e-12) {
            products[row] = -value;
            read += self.by_row.for_each(row, |variable, entry| products[variable] += value * entry);
        }
        read
    }
}
