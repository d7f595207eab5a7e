//! Sparse × dense and sparse × sparse products.

use rayon::prelude::*;

use crate::error::check_size;
use crate::{Csr, Real, Result, RowMatrix, prefetch, vectorized};

impl<T: Real> Csr<T> {
    /// The product with a dense matrix.
    ///
    /// # Errors
    ///
    /// If the shapes do not agree.
    ///
    /// # Complexity
    ///
    /// `O(nnz · width)`, on all threads.
    pub fn multiply(&self, dense: &RowMatrix<T>) -> Result<RowMatrix<T>> {
        let mut product = RowMatrix::zeros(self.rows(), dense.columns());
        self.multiply_into(dense.values(), dense.columns(), product.values_mut())?;
        Ok(product)
    }

    /// Writes the product with the row-major matrix `dense`, which is `width` wide, to `product`.
    ///
    /// # Errors
    ///
    /// If the shapes do not agree.
    pub fn multiply_into(&self, dense: &[T], width: usize, product: &mut [T]) -> Result<()> {
        self.multiply_then(dense, width, product, |_, _| {})
    }

    /// Like [`multiply_into`](Self::multiply_into), calling `finish(row, values)` on each row while it is in cache.
    ///
    /// # Errors
    ///
    /// If the shapes do not agree.
    pub fn multiply_then(
        &self,
        dense: &[T],
        width: usize,
        product: &mut [T],
        finish: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<()> {
        check_size("the input's length", dense.len(), self.columns() * width)?;
        check_size("the output's length", product.len(), self.rows() * width)?;
        if width == 0 {
            return Ok(());
        }
        let band = (32_768 / width).clamp(16, 2048);
        product.par_chunks_mut(band * width).enumerate().for_each(|(number, product)| {
            vectorized(
                #[inline(always)]
                || {
                    for (row, out) in (number * band..).zip(product.chunks_exact_mut(width)) {
                        let done = self.multiply_strips::<64>(row, dense, 0, out);
                        let done = self.multiply_strips::<16>(row, dense, done, out);
                        let done = self.multiply_strips::<4>(row, dense, done, out);
                        self.multiply_strips::<1>(row, dense, done, out);
                        finish(row, out);
                    }
                },
            );
        });
        Ok(())
    }

    /// `Σ_t (decay · self)ᵗ start` for `t` from 0 to `steps`, by Horner's rule.
    ///
    /// # Errors
    ///
    /// Unless this matrix is square and as high as `start`.
    pub fn power_series(&self, start: &RowMatrix<T>, decay: T, steps: usize) -> Result<RowMatrix<T>> {
        let [mut sum, mut next] = [(); 2].map(|()| RowMatrix::zeros(start.rows(), start.columns()));
        for step in 0..steps {
            self.multiply_then(
                if step == 0 { start } else { &sum }.values(),
                start.columns(),
                next.values_mut(),
                #[inline(always)]
                |row, out| {
                    for (out, &first) in out.iter_mut().zip(start.row(row)) {
                        *out = decay * *out + first;
                    }
                },
            )?;
            std::mem::swap(&mut sum, &mut next);
        }
        Ok(if steps == 0 { start.clone() } else { sum })
    }

    /// Fills one row of the product from column `start`, in strips that stay in registers.
    #[inline(always)]
    fn multiply_strips<const STRIP: usize>(
        &self,
        row: usize,
        dense: &[T],
        mut start: usize,
        out: &mut [T],
    ) -> usize {
        let width = out.len();
        while start + STRIP <= width {
            let mut sums = [T::zero(); STRIP];
            for (column, weight) in self.entries(row) {
                let strip = &dense[column as usize * width + start..][..STRIP];
                for lane in 0..STRIP {
                    sums[lane] += weight * strip[lane];
                }
            }
            out[start..start + STRIP].copy_from_slice(&sums);
            start += STRIP;
        }
        start
    }

    /// Brings the start of each of `rows` into the cache: see [`prefetch`].
    #[inline(always)]
    pub fn prefetch_rows(&self, rows: &[u32]) {
        let (Some(last), indices, values) = (self.nnz().checked_sub(1), self.indices(), self.values()) else {
            return;
        };
        prefetch(rows.iter().map(|&row| self.span(row as usize).start as u32));
        let starts = rows.iter().map(|&row| self.span(row as usize).start.min(last));
        prefetch(starts.map(|start| indices[start] ^ u32::from(values[start].is_sign_negative())));
    }

    /// The product with another sparse matrix.
    ///
    /// # Errors
    ///
    /// If the shapes do not agree.
    pub fn multiply_sparse(&self, other: &Self) -> Result<Self> {
        check_size("the right factor's height", other.rows(), self.columns())?;
        let zeros = || vec![T::zero(); other.columns()];
        Ok(Self::from_rows_with(self.rows(), other.columns(), zeros, |sums, row, out| {
            for (middle, weight) in self.entries(row) {
                for (column, value) in other.entries(middle as usize) {
                    if sums[column as usize].is_zero() {
                        out.push((column, T::zero()));
                    }
                    sums[column as usize] += weight * value;
                }
            }
            for (column, value) in out {
                *value = std::mem::replace(&mut sums[*column as usize], T::zero());
            }
        }))
    }
}
