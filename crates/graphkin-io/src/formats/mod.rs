//! File formats that have a specification of their own.

pub(crate) mod binary;
mod matrix;
pub(crate) mod matrix_market;
pub(crate) mod numpy;

pub(crate) use matrix::{Matrix, Values};
