//! Why something could not be measured.

/// Why an embedding could not be measured.
pub type Error = graphkin_graph::Error;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
