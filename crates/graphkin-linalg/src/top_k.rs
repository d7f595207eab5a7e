//! The largest few of many values.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::{Buffer, Csr, LANES, Real, vectorized};

/// Keeps the `k` largest of a stream of `(index, value)` entries.
///
/// Of equal values the one offered first stays. NaN and negative infinity are never kept.
#[derive(Debug, Clone)]
pub struct TopK<T> {
    k: usize,
    kept: Vec<(u32, T)>,
    threshold: T,
}

impl<T: Real> TopK<T> {
    /// An empty selection.
    pub fn new(k: usize) -> Self {
        Self { k, kept: Vec::new(), threshold: T::neg_infinity() }
    }

    /// Offers one entry.
    #[inline(always)]
    pub fn offer(&mut self, index: u32, value: T) {
        if value > self.threshold {
            self.kept.push((index, value));
            if self.kept.len() > self.k.saturating_mul(2).max(LANES) {
                self.prune();
            }
        }
    }

    /// Offers `values`, numbered from `first`. Most are dismissed 16 at a time.
    pub fn offer_all(&mut self, first: u32, values: &[T]) {
        vectorized(
            #[inline(always)]
            || {
                let (groups, rest) = values.as_chunks::<LANES>();
                for (start, group) in (first..).step_by(LANES).zip(groups) {
                    if group.iter().fold(false, |any, &value| any | (value > self.threshold)) {
                        (start..).zip(group).for_each(|(index, &value)| self.offer(index, value));
                    }
                }
                let start = first + (values.len() - rest.len()) as u32;
                (start..).zip(rest).for_each(|(index, &value)| self.offer(index, value));
            },
        );
    }

    /// Removes and returns the selection, largest first, leaving it ready for another stream.
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (u32, T)> + '_ {
        self.prune();
        self.kept.sort_unstable_by(descending);
        self.drain_unsorted()
    }

    /// Like [`drain`](Self::drain), in no particular order.
    pub fn drain_unsorted(&mut self) -> impl ExactSizeIterator<Item = (u32, T)> + '_ {
        self.prune();
        self.threshold = T::neg_infinity();
        self.kept.drain(..)
    }

    fn prune(&mut self) {
        if self.kept.len() > self.k {
            self.threshold = self.kept.select_nth_unstable_by(self.k, descending).1.1;
            self.kept.truncate(self.k);
        }
    }
}

fn descending<T: Real>(a: &(u32, T), b: &(u32, T)) -> Ordering {
    b.1.partial_cmp(&a.1).unwrap_or(Ordering::Equal).then(a.0.cmp(&b.0))
}

/// The `k` largest entries in each row of a matrix that is never stored.
///
/// `fill(first, block)` writes up to `height` whole rows, from row `first`, to `block`. Blocks are
/// made in parallel. A place that holds NaN or negative infinity is left out.
pub fn top_k_rows<T: Real>(
    (rows, columns): (usize, usize),
    k: usize,
    height: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> Csr<T> {
    if columns == 0 {
        return Csr::zeros(rows, 0);
    }
    let height = height.min(rows).max(1);
    let scratch = || (Buffer::zeros(height * columns), TopK::new(k));
    let bands = (0..rows.div_ceil(height)).into_par_iter().map_init(scratch, |(block, best), band| {
        let block = &mut block[..height.min(rows - band * height) * columns];
        fill(band * height, block);
        let select = |row: &[T]| {
            best.offer_all(0, row);
            best.drain().collect::<Vec<_>>()
        };
        let selected: Vec<_> = block.chunks(columns).map(select).collect();
        Csr::from_rows(selected.len(), columns, |row, out| out.extend(&selected[row]))
    });
    Csr::stack(columns, bands.collect())
}
