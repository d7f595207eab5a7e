//! Dense matrices: a row-major one for the kernels, and `vec` and `unvec` for nalgebra's.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::error::check_size;
use crate::{Buffer, Real, Result};

/// Stacks the columns of `matrix`, so that `(A ⊗ B) vec(X) = vec(B X Aᵀ)`.
pub fn vec<T: Real>(matrix: &DMatrix<T>) -> DVector<T> {
    DVector::from_column_slice(matrix.as_slice())
}

/// The inverse of [`vec()`].
///
/// # Errors
///
/// If `vector` does not hold `rows * columns` values.
pub fn unvec<T: Real>(vector: &DVector<T>, rows: usize, columns: usize) -> Result<DMatrix<T>> {
    check_size("the vector's length", vector.len(), rows.saturating_mul(columns))?;
    Ok(DMatrix::from_column_slice(rows, columns, vector.as_slice()))
}

/// A dense matrix whose rows are contiguous: one row a node.
#[derive(Debug, Clone, PartialEq)]
pub struct RowMatrix<T: Real> {
    rows: usize,
    columns: usize,
    values: Buffer<T>,
}

impl<T: Real> RowMatrix<T> {
    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: Buffer::zeros(rows * columns) }
    }

    /// A matrix whose rows, zero at first, are written in parallel by `fill(row, values)`.
    pub fn from_rows(rows: usize, columns: usize, fill: impl Fn(usize, &mut [T]) + Sync) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        matrix.update_rows(fill);
        matrix
    }

    /// Calls `update(row, values)` on every row, in parallel.
    pub fn update_rows(&mut self, update: impl Fn(usize, &mut [T]) + Sync) {
        let width = self.columns.max(1);
        let rows = self.values.par_chunks_mut(width).with_min_len(8192 / width + 1);
        rows.enumerate().for_each(|(row, values)| update(row, values));
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One row. Like slice indexing, it panics past the end.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// One row, to change. Like slice indexing, it panics past the end.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// All values, row after row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// All values, row after row, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The same matrix as nalgebra's type.
    pub fn to_nalgebra(&self) -> DMatrix<T> {
        DMatrix::from_row_slice(self.rows, self.columns, &self.values)
    }
}

impl<T: Real, S: Real> From<&DMatrix<S>> for RowMatrix<T> {
    fn from(matrix: &DMatrix<S>) -> Self {
        Self::from_rows(matrix.nrows(), matrix.ncols(), |row, values| {
            for (value, given) in values.iter_mut().zip(matrix.row(row).iter()) {
                *value = T::of(given.widen());
            }
        })
    }
}
