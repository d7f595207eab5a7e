//! Measures an alignment against known true pairs.

mod ranks;

pub use ranks::Ranks;
