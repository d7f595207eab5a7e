//! Balances sparse odds so that rows and columns compete for each other.

use rayon::prelude::*;

use crate::{Csr, Real, Result, check_size};

/// Column sums are taken in this many parts, whatever the number of threads.
const SHARDS: usize = 4;

/// Sinkhorn's scaling with slack: a row or column may keep part of its unit mass to itself.
///
/// Each row's own slack has odds 1, and each column's `slack`. After `steps` alternations the chance
/// of an entry is `odds · u · price`, and every row and column of the result sums to at most 1.
/// `prices` holds the start, such as ones or an earlier result, and is left at the columns' scales.
///
/// # Errors
///
/// If there is not a price for each column.
///
/// # Complexity
///
/// `O(nnz + columns)` a step, on up to four threads.
pub fn sinkhorn<T: Real>(odds: &Csr<T>, slack: T, prices: &mut [T], steps: usize) -> Result<Csr<T>> {
    check_size("the number of prices", prices.len(), odds.columns())?;
    let scale = |row: usize, prices: &[T]| {
        odds.entries(row).fold(T::one(), |sum, (column, odds)| sum + odds * prices[column as usize]).recip()
    };
    let band = odds.rows().div_ceil(SHARDS).max(1024);
    let mut scales = vec![T::zero(); odds.rows()];
    let mut demands = vec![vec![T::zero(); odds.columns()]; odds.rows().div_ceil(band)];
    for step in (0..=steps).rev() {
        scales.par_chunks_mut(band).zip(&mut demands).enumerate().for_each(|(shard, (scales, demand))| {
            demand.fill(T::zero());
            for (row, own) in (shard * band..).zip(scales) {
                *own = scale(row, prices);
                odds.entries(row).for_each(|(column, odds)| demand[column as usize] += odds * *own);
            }
        });
        prices.par_iter_mut().enumerate().with_min_len(1 << 14).for_each(|(column, price)| {
            let demand = demands.iter().fold(T::zero(), |sum, shard| sum + shard[column]);
            // The last step only lowers prices, which keeps the rows' sums within 1 too.
            *price = if step > 0 { (slack + demand).recip() } else { price.min(demand.recip()) };
        });
    }
    Ok(odds.map(|row, column, odds| odds * scales[row] * prices[column]))
}
