//! File formats that have a specification of their own.

pub(crate) mod matrix_market;

use std::path::Path;

use graphkin_linalg::{Csr, ensure_fits};

use crate::{Error, Result};

/// The most rows or columns that a header may claim.
const LONGEST_SIDE: u64 = 1 << 31;
/// What a row costs once it is a node, even with no entries.
const BYTES_A_ROW: f64 = 100.0;

/// A matrix as a file gives it.
#[derive(Debug, Clone)]
pub(crate) struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub entries: Vec<(u32, u32, f64)>,
}

impl Matrix {
    /// An empty matrix, if the shape that a header claims is within the limits.
    pub fn claimed(rows: u64, columns: u64) -> std::result::Result<Self, String> {
        if rows.max(columns) > LONGEST_SIDE {
            return Err(format!("a matrix of {rows} x {columns} is past the limit of {LONGEST_SIDE} a side"));
        }
        ensure_fits(BYTES_A_ROW * rows.max(columns) as f64)
            .map_err(|error| format!("a matrix of {rows} x {columns}: {error}"))?;
        Ok(Self { rows: rows as usize, columns: columns as usize, entries: Vec::new() })
    }

    #[inline]
    pub fn push(&mut self, row: usize, column: usize, value: f64) {
        if value != 0.0 {
            self.entries.push((row as u32, column as u32, value));
        }
    }

    pub fn to_sparse(&self, path: &Path) -> Result<Csr<f32>> {
        let entries = self.entries.iter().map(|&(row, column, value)| (row, column, value as f32));
        Csr::from_triplets(self.rows, self.columns, entries).map_err(|error| Error::new(path, error))
    }
}
