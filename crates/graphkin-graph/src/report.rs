//! How a method's run ended, and what it did not use.

use std::fmt;

use graphkin_linalg::Convergence;

use crate::Graph;

/// A part of the input that a method may be unable to use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The edges' weights.
    Weights,
    /// The edges' direction.
    Direction,
    /// The nodes' features.
    NodeFeatures,
    /// The edges' features.
    EdgeFeatures,
    /// The prior scores of an alignment.
    Prior,
}

impl Input {
    /// Whether `graph` has this.
    pub fn is_in(self, graph: &Graph) -> bool {
        match self {
            Self::Weights => graph.is_weighted(),
            Self::Direction => graph.is_directed(),
            Self::NodeFeatures => graph.node_features().is_some(),
            Self::EdgeFeatures => graph.edge_features().is_some(),
            Self::Prior => false,
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Weights => "edge weights",
            Self::Direction => "edge direction",
            Self::NodeFeatures => "node features",
            Self::EdgeFeatures => "edge features",
            Self::Prior => "prior scores",
        })
    }
}

/// How a run ended, and what it did not use.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The iterations, residual and stop reason.
    pub convergence: Convergence,
    /// What the input has and the method ignored.
    pub ignored: Vec<Input>,
}

impl Report {
    /// The report of a method that cannot use `unused`. It lists only those that are `present`.
    pub fn new(convergence: Convergence, unused: &[Input], present: impl Fn(Input) -> bool) -> Self {
        Self { convergence, ignored: unused.iter().copied().filter(|&input| present(input)).collect() }
    }
}

impl Default for Report {
    fn default() -> Self {
        Self { convergence: Convergence::EXACT, ignored: Vec::new() }
    }
}
