//! Why a graph could not be made.

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a graph or an embedding could not be made or used.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An edge's weight is negative, NaN or infinite.
    #[error("the edge {from:?} - {to:?} has weight {weight}, but weights must be finite and not negative")]
    Weight {
        /// The edge's first node.
        from: String,
        /// The edge's second node.
        to: String,
        /// What was given.
        weight: f64,
    },
    /// A feature is NaN, or too large for an `f32`.
    #[error("the feature in row {row}, column {column} (counted from 0) is not a finite 32-bit number")]
    Feature {
        /// The value's row.
        row: usize,
        /// The value's column.
        column: usize,
    },
    /// There are not as many feature rows as things that they describe.
    #[error("there are {rows} rows of features for {named} {what}")]
    FeatureRows {
        /// Rows given.
        rows: usize,
        /// Nodes or edges named.
        named: usize,
        /// `"nodes"` or `"edges"`.
        what: &'static str,
    },
    /// Two rows of features, or two petgraph nodes, have one id.
    #[error("the id {0:?} is given twice")]
    RepeatedId(String),
    /// Features were given, but none of them for anything in the graph.
    #[error("none of the {what} that have features is in the graph (the first is {example}); check the ids")]
    NothingJoined {
        /// `"nodes"` or `"edges"`.
        what: &'static str,
        /// The first that has features.
        example: String,
    },
    /// A feature matrix has no ids, and the graph's ids are not its row numbers.
    #[error(
        "row i of a feature matrix describes the node named i, from 0, but the node {id:?} is none of its {rows} rows"
    )]
    NotARow {
        /// A node that has no row.
        id: String,
        /// The matrix's height.
        rows: usize,
    },
    /// A vector holds NaN or infinity.
    #[error("the vector of {0:?} is not finite")]
    Vector(String),
    /// An id has no vector.
    #[error("there is no vector for {0:?}")]
    UnknownId(String),
    /// Nothing that was to be measured has a vector.
    #[error("none of the {0} has vectors; check the ids")]
    NoVectors(&'static str),
    /// Times cannot be cut as asked.
    #[error("{0}")]
    Time(String),
    /// A size or parameter is out of range.
    #[error(transparent)]
    Numeric(#[from] graphkin_linalg::Error),
}
