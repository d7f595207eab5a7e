//! File formats that have a specification of their own.

pub(crate) mod binary;
mod declared;
pub(crate) mod gml;
pub(crate) mod graphml;
pub(crate) mod lists;
pub(crate) mod matlab;
mod matrix;
pub(crate) mod matrix_market;
pub(crate) mod numpy;
pub(crate) mod pajek;

pub(crate) use matrix::Matrix;
