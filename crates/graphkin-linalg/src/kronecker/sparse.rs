//! The Kronecker step `Z ↦ A Z B` for a sparse `Z`, one row at a time.

use crate::{Buffer, Csr, Real, prefetch};

/// A row of `B` with more entries than this is a hub.
const HUB: usize = 28;
/// The entries that a row may spend on hubs, beyond `HUB` for each entry of its own.
const ALLOWANCE: usize = 256;

/// A sparse row that is being added up, with `N` values in each column.
#[derive(Debug, Clone)]
pub struct RowSums<const N: usize> {
    /// Each column's place in `columns` and `sums`. Place 0 is no column, and holds zeros.
    places: Buffer<u32>,
    columns: Vec<u32>,
    sums: Vec<[f32; N]>,
    used: usize,
}

impl<const N: usize> RowSums<N> {
    /// An empty row of `width` columns.
    pub fn new(width: usize) -> Self {
        Self { places: Buffer::zeros(width), columns: vec![0], sums: vec![[0.0; N]], used: 1 }
    }

    /// Adds `values` to a column. Like slice indexing, it panics past the width.
    #[inline(always)]
    pub fn add(&mut self, column: u32, values: [f32; N]) {
        self.add_all([(column, values)].into_iter());
    }

    #[inline(always)]
    fn add_all(&mut self, columns: impl ExactSizeIterator<Item = (u32, [f32; N])>) {
        if self.sums.len() < self.used + columns.len() {
            self.columns.resize(2 * (self.used + columns.len()), 0);
            self.sums.resize(self.columns.len(), [0.0; N]);
        }
        let (places, listed, sums, mut used) =
            (&mut self.places[..], &mut self.columns[..], &mut self.sums[..], self.used);
        for (column, values) in columns {
            // Whether a column is new cannot be predicted, so there is no branch on it.
            let place = &mut places[column as usize];
            let new = *place == 0;
            *place = std::hint::select_unpredictable(new, used as u32, *place);
            listed[used] = column;
            used += usize::from(new);
            let sum = &mut sums[*place as usize];
            *sum = std::array::from_fn(|lane| sum[lane] + values[lane]);
        }
        self.used = used;
    }

    /// The values in a column: zeros if nothing was added.
    #[inline(always)]
    pub fn get(&self, column: u32) -> [f32; N] {
        self.sums[self.places[column as usize] as usize]
    }

    /// The columns that were added to, in order of first use, with their values.
    #[inline(always)]
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (u32, &[f32; N])> {
        self.columns[1..self.used].iter().copied().zip(&self.sums[1..self.used])
    }

    /// Empties the row, in time linear in its entries.
    #[inline(always)]
    pub fn clear(&mut self) {
        let places = &mut *self.places;
        self.columns[1..self.used].iter().for_each(|&column| places[column as usize] = 0);
        self.sums[..self.used].fill([0.0; N]);
        self.used = 1;
    }
}

/// Multiplies rows of `A Z` by `N` matrices `B` of one pattern, in time that hubs cannot blow up.
///
/// A hub's row of `B` is spread only while a budget lasts. The others are left behind, and are added
/// to just those columns that are [`read`](Self::read). So every value read is exact.
#[derive(Debug, Clone)]
pub struct SparseStep<const N: usize> {
    /// The kind of each entry.
    right: Csr<f32>,
    /// For each column, the hubs that have it.
    hubs: Csr<f32>,
    factors: Vec<[f32; N]>,
}

impl<const N: usize> SparseStep<N> {
    /// The step whose entry number `e` of `pattern` has the values `factors[kinds[e]]`, in the columns
    /// that are `wanted`. All others read as zero. It panics if an entry has no such values.
    pub fn new<T: Real>(
        pattern: &Csr<T>,
        kinds: &[u8],
        factors: Vec<[f32; N]>,
        wanted: impl Fn(u32) -> bool + Sync,
    ) -> Self {
        let right = Csr::from_rows(pattern.rows(), pattern.columns(), |row, out| {
            let entries = pattern.row_indices(row).iter().zip(&kinds[pattern.span(row)]);
            out.extend(
                entries.filter(|entry| wanted(*entry.0)).map(|(&column, &kind)| (column, f32::from(kind))),
            );
        });
        let hubs = Csr::from_rows(right.rows(), right.columns(), |row, out| {
            out.extend(right.entries(row).take_while(|_| right.span(row).len() > HUB));
        });
        Self { right, hubs: hubs.transpose(), factors }
    }

    /// The values of one kind of entry.
    #[inline(always)]
    pub fn factors(&self, kind: u8) -> &[f32; N] {
        &self.factors[usize::from(kind)]
    }

    #[inline(always)]
    fn times(&self, kind: f32, values: [f32; N]) -> [f32; N] {
        let factors = self.factors(kind as u8);
        std::array::from_fn(|lane| values[lane] * factors[lane])
    }

    #[inline(always)]
    fn add_row(&self, row: u32, values: [f32; N], product: &mut RowSums<N>) {
        let places = &*product.places;
        prefetch(self.columns_of(row).iter().map(|&column| places[column as usize]));
        product.add_all(
            self.right.entries(row as usize).map(|(column, kind)| (column, self.times(kind, values))),
        );
    }

    /// The wanted columns in a row of `B`.
    pub fn columns_of(&self, row: u32) -> &[u32] {
        self.right.row_indices(row as usize)
    }

    /// Sets `product` to most of `left · B`, and leaves the rest in `left`. Hubs whose first value is
    /// largest for their length go first.
    #[inline(always)]
    pub fn spread(&self, left: &mut RowSums<N>, product: &mut RowSums<N>) {
        product.clear();
        self.right.prefetch_rows(&left.columns[1..left.used]);
        let (mut budget, mut hubs) = (ALLOWANCE + HUB * left.entries().len(), Vec::new());
        for place in 1..left.used {
            let columns = self.columns_of(left.columns[place]);
            if columns.len() > HUB {
                hubs.push((left.sums[place][0] / columns.len() as f32, place));
            } else {
                budget -= columns.len();
                self.add_row(left.columns[place], left.sums[place], product);
            }
        }
        hubs.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        for (_, place) in hubs {
            let columns = self.columns_of(left.columns[place]);
            let Some(rest) = budget.checked_sub(columns.len()) else { continue };
            budget = rest;
            self.add_row(left.columns[place], std::mem::replace(&mut left.sums[place], [0.0; N]), product);
        }
    }

    /// Brings what [`read`](Self::read) needs for `columns` into the cache.
    #[inline(always)]
    pub fn prefetch_columns(&self, columns: &[u32]) {
        self.hubs.prefetch_rows(columns);
    }

    /// One column of the whole product, after [`spread`](Self::spread).
    #[inline(always)]
    pub fn read(&self, left: &RowSums<N>, product: &RowSums<N>, column: u32) -> [f32; N] {
        let mut sums = product.get(column);
        for (hub, kind) in self.hubs.entries(column as usize) {
            let values = self.times(kind, left.get(hub));
            sums = std::array::from_fn(|lane| sums[lane] + values[lane]);
        }
        sums
    }
}
