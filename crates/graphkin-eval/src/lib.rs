//! Measures an alignment against known true pairs.

mod conservation;
mod ranks;

pub use conservation::Conservation;
pub use ranks::Ranks;
